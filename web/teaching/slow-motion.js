// Steps through the reference rasterizer's walk, and marks its place on the picture.
import { byId } from "../dom.js";
import { cursor, newestOnly, svg, triangle } from "./drawing.js";

/**
 * @typedef {object} Moment See `SlowMotion.describe`.
 * @property {number} step
 * @property {number} steps
 * @property {string} place
 * @property {string} verdict
 * @property {import("./index.js").Point[]} corners
 * @property {number[]} box Left, top, width and height.
 * @property {import("./index.js").Point | null} pixel
 * @property {string[]} edges
 */

/** @param {Moment} moment @param {number} width @param {number} height */
function marks({ corners, box: [x, y, across, down], pixel: at }, width, height) {
  const columns = Array.from({ length: across - 1 }, (_, n) => `M${x + n + 1} ${y}v${down}`);
  const rows = Array.from({ length: down - 1 }, (_, n) => `M${x} ${y + n + 1}h${across}`);
  return svg(
    "svg",
    { viewBox: `0 0 ${width} ${height}` },
    svg("path", { class: "lattice", d: [...columns, ...rows].join("") }),
    svg("rect", { class: "box", x, y, width: across, height: down }),
    triangle(corners, height / 36),
    at ? cursor(...at) : "",
  );
}

/** @param {import("./index.js").Playground} playground */
export function setUpSlowMotion(playground) {
  const scrubber = byId("walk-step");
  const seek = newestOnly((step) => playground.attempt("teaching.seek", step));
  scrubber.oninput = () => seek(scrubber.valueAsNumber);
  byId("walk-back").onclick = () => playground.attempt("teaching.step", -1);
  byId("walk-on").onclick = () => playground.attempt("teaching.step", 1);
  byId("walk-skip").onclick = () => playground.attempt("teaching.skip_triangle");

  playground.on("frame", ({ lesson: { walk, isFromCamera }, width, height }) => {
    if (!walk && byId("walk").hidden) return;
    byId("walk").hidden = !walk;
    const isMarked = walk?.pixel && isFromCamera;
    byId("walk-marks").replaceChildren(isMarked ? marks(walk, width, height) : "");
    if (!walk) return;
    scrubber.max = walk.steps;
    if (!scrubber.matches(":active")) scrubber.valueAsNumber = walk.step;
    scrubber.style.setProperty("--filled", String(walk.step / walk.steps || 0));
    byId("walk-count").textContent = [walk.step, walk.steps]
      .map((count) => count.toLocaleString("en"))
      .join(" of ");
    byId("walk-place").textContent = walk.place;
    byId("walk-verdict").textContent = walk.verdict;
    byId("walk-edges")
      .querySelectorAll("dd")
      .forEach((/** @type {HTMLElement} */ cell, /** @type {number} */ n) => {
        cell.textContent = walk.edges[n] ?? "–";
      });
  });
}
