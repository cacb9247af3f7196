// The guide's buttons, and its triangle whose corners can be dragged.
import { byId } from "../dom.js";
import { showTab } from "../tabs.js";
import { ARROWS, newestOnly, pixel, svg } from "./drawing.js";
import DEMONSTRATIONS from "./demonstrations.json" with { type: "json" };

/**
 * @typedef {object} Demonstration
 * @property {import("../playground.js").State} state
 * @property {string} tab
 * @property {number[]} [inspect] A place in the picture, from 0 to 1.
 * @property {string} [table] The title of the inspector's table that the text speaks of.
 * @property {string} [reveal] The id of the element that the text speaks of.
 * @property {string} [shader] The name of an example.
 * @property {boolean} [keepsWork] Show the scene as the reader left it, with their edits.
 */

/** @param {import("./index.js").Playground} playground */
function setUpTriangle(playground) {
  const figure = byId("fill-figure");
  const [width, height] = ["width", "height"].map((side) => byId("fill-grid")[side].baseVal.value);
  /** @type {SVGCircleElement[]} */
  const handles = [...figure.querySelectorAll(".handle")];
  const corners = () => handles.map(({ cx, cy }) => [cx.baseVal.value, cy.baseVal.value]);

  const fill = newestOnly(async () => {
    const filled = await playground.attempt("teaching.fill", corners(), width, height);
    if (!filled) return;
    byId("fill-reading").textContent = filled.summary;
    byId("fill-cells").replaceChildren(
      ...filled.cells.map((/** @type {[number, number, string, string]} */ [x, y, fill, tip]) => {
        const cell = pixel(x, y, { fill });
        cell.append(svg("title", {}, tip));
        return cell;
      }),
    );
  });

  /** @param {SVGCircleElement} handle @param {number} x @param {number} y */
  function move(handle, x, y) {
    handle.cx.baseVal.value = Math.min(Math.max(x, 0), width);
    handle.cy.baseVal.value = Math.min(Math.max(y, 0), height);
    byId("fill-outline").setAttribute("points", corners().join(" "));
    fill();
  }

  for (const handle of handles) {
    handle.onpointerdown = (event) => handle.setPointerCapture(event.pointerId);
    // touch-action has no effect inside an SVG.
    handle.addEventListener("touchstart", (event) => event.preventDefault());
    handle.onpointermove = ({ pointerId, clientX, clientY }) => {
      if (!handle.hasPointerCapture(pointerId)) return;
      const at = new DOMPoint(clientX, clientY).matrixTransform(figure.getScreenCTM().inverse());
      move(handle, at.x, at.y);
    };
    handle.onkeydown = (event) => {
      const step = ARROWS[event.key];
      if (!step) return;
      event.preventDefault();
      move(handle, handle.cx.baseVal.value + step[0] / 2, handle.cy.baseVal.value + step[1] / 2);
    };
  }
  new IntersectionObserver(([entry]) => entry.isIntersecting && fill()).observe(figure);
}

/**
 * @param {import("./index.js").Playground} playground
 * @param {(u: number, v: number, table?: string) => Promise<void>} inspect
 * @param {import("./code-pane.js").CodePane} shaders
 */
export function setUpGuide(playground, inspect, shaders) {
  /** The settings that the latest demonstration changed. @type {string[]} */
  let borrowed = [];

  /** Put them back, so that nothing stays broken or slow. */
  function leave() {
    byId("guide-return").hidden = true;
    if (borrowed.length) playground.attempt("forget", borrowed.splice(0));
  }

  /** Unless the reader has gone back already. @param {string} id */
  function scrollToPart(id) {
    if (!byId("guide-return").hidden) byId(id).scrollIntoView({ block: "nearest" });
  }

  /** @param {Demonstration} demonstration @param {HTMLElement} button */
  async function demonstrate(demonstration, button) {
    const { state, tab, inspect: place, table, reveal, shader, keepsWork } = demonstration;
    leave();
    scrollTo({ top: 0 });
    byId("guide-return").hidden = false;
    byId("guide-return").onclick = () => {
      leave();
      button.focus({ preventScroll: true });
      button.scrollIntoView({ block: "center" });
    };
    showTab(tab);
    byId(`tab-${tab}`).focus({ preventScroll: true });
    borrowed = Object.keys(state.settings ?? {});
    if (keepsWork) await playground.attempt("select", state.scene);
    else await playground.attempt("restore", state);
    // Some parts are laid out only once there is a picture.
    if (reveal) playground.on("frame", () => setTimeout(scrollToPart, 0, reveal), { once: true });
    await (shader ? shaders.choose(shader) : shaders.stop());
    if (place) await inspect(place[0], place[1], table);
  }

  /** @type {Record<string, Demonstration>} */
  const demonstrations = DEMONSTRATIONS;
  for (const button of byId("guide").querySelectorAll("button[data-show]")) {
    button.onclick = () => demonstrate(demonstrations[button.dataset.show], button);
  }
  byId("simulation").addEventListener("change", leave);
  playground.on("restore", () => (borrowed = []));
  setUpTriangle(playground);
}
