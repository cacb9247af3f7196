// The Pixel tab: a magnified grid around one pixel, and the tables that explain its colour.
import { byId, element } from "../dom.js";
import { showTab } from "../tabs.js";
import { ARROWS, cursor, newestOnly, pixel, svg, swatch, triangle } from "./drawing.js";

/**
 * @typedef {import("./index.js").Point} Point
 * @typedef {{label: string, cells: string[], color: string | null, is_marked: boolean}} Row
 * @typedef {{title: string, note: string, columns: string[], rows: Row[]}} Table
 * @typedef {object} Findings See `tables.findings`.
 * @property {Point} pixel
 * @property {Point} size Of the picture.
 * @property {string} color
 * @property {string} summary
 * @property {[number, number, number, number]} window Left, top, width and height of the magnified part.
 * @property {[number, number, string, boolean][]} cells Place, colour, and whether it is covered.
 * @property {Point[]} corners
 * @property {Table[]} tables
 */

const MS_BETWEEN_LOOKS = 250;
const TABS_THAT_INSPECT = ["pipeline", "pixel"];

/** @param {Table} table */
function tableOf({ title, note, columns, rows }) {
  const heads = columns.map((name) => element("th", { scope: "col" }, name));
  const body = rows.map(({ label, cells, color, is_marked }) =>
    element(
      "tr",
      { className: is_marked ? "marked" : "" },
      element("th", { scope: "row" }, color ? swatch(color) : "", label),
      ...cells.map((cell) => element("td", {}, cell)),
    ),
  );
  return element(
    "section",
    {},
    element("h2", { className: "heading" }, title),
    note ? element("p", { className: "hint" }, note) : "",
    element(
      "table",
      { ariaLabel: title },
      element("thead", {}, element("tr", {}, element("td", {}), ...heads)),
      element("tbody", {}, ...body),
    ),
  );
}

/** @param {Findings} findings */
function show({ pixel: [x, y], size, color, summary, window, cells, corners, tables }) {
  byId("magnifier").setAttribute("viewBox", window.join(" "));
  byId("magnifier").replaceChildren(
    ...cells.map(([x, y, fill]) => pixel(x, y, { class: "cell", fill })),
    ...cells.map(([x, y, , isCovered]) =>
      svg("circle", { class: isCovered ? "covered" : "", cx: x + 0.5, cy: y + 0.5, r: 0.08 }),
    ),
    triangle(corners, 0.55),
    cursor(x, y),
  );
  const viewBox = `0 0 ${size.join(" ")}`;
  const marks = svg("svg", { viewBox }, triangle(corners, size[1] / 40), cursor(...window));
  byId("pixel-marks").replaceChildren(marks);
  byId("pixel-title").replaceChildren(`Pixel ${x}, ${y}`);
  byId("pixel-color").replaceChildren(swatch(color), color);
  byId("pixel-summary").textContent = summary;
  byId("pixel-tables").replaceChildren(...tables.map(tableOf));
}

/**
 * Returns a function that inspects a place, given from 0 to 1, and may bring one table into view.
 * @param {import("./index.js").Playground} playground
 */
export function setUpInspector(playground) {
  /** @type {Findings | null | undefined} */
  let findings;
  const isOn = () => Boolean(playground.report.state.lesson?.inspected);
  /** @type {string | undefined} */
  let wantedTable;
  let lastLook = 0;

  const look = newestOnly(async () => {
    const found = await playground.attempt("teaching.findings");
    findings = isOn() ? found : null;
    lastLook = performance.now();
    byId("pixel-findings").hidden = !findings;
    byId("pixel-invitation").hidden = Boolean(findings);
    if (findings) show(findings);
    else byId("pixel-marks").replaceChildren();
    const tables = [...byId("pixel-tables").querySelectorAll("table")];
    const table = findings && tables.find(({ ariaLabel }) => ariaLabel === wantedTable);
    table?.parentElement.scrollIntoView({ block: "nearest" });
    if (table) wantedTable = undefined;
  });

  /** @param {number} u @param {number} v @param {string} [table] Its title. */
  async function inspect(u, v, table) {
    showTab("pixel");
    await playground.attempt("teaching.inspect", u, v);
    wantedTable = table;
  }

  /** @param {number} x @param {number} y */
  const inspectPixel = (x, y) =>
    findings && inspect((x + 0.5) / findings.size[0], (y + 0.5) / findings.size[1]);

  playground.on("click", ({ u, v }) => {
    const isListening = TABS_THAT_INSPECT.includes(document.body.dataset.tab ?? "");
    if (isListening && playground.layout.isSolid) inspect(u, v);
  });
  playground.on("frame", () => {
    const isDue = !playground.report.isMoving || performance.now() - lastLook > MS_BETWEEN_LOOKS;
    if (isOn() ? isDue : findings) look();
  });
  playground.on("tab", async ({ tab }) => {
    if (!isOn() || tab === "pixel") return;
    await playground.attempt("teaching.stop_inspecting");
    look();
  });

  const magnifier = byId("magnifier");
  byId("pixel-middle").onclick = () => inspect(0.5, 0.5).then(() => byId("pane-pixel").focus());
  magnifier.onclick = (/** @type {MouseEvent} */ { clientX, clientY }) => {
    const at = new DOMPoint(clientX, clientY).matrixTransform(magnifier.getScreenCTM().inverse());
    inspectPixel(Math.floor(at.x), Math.floor(at.y));
  };
  magnifier.onkeydown = (/** @type {KeyboardEvent} */ event) => {
    const step = ARROWS[event.key];
    if (!step || !findings) return;
    event.preventDefault();
    const [x, y] = findings.pixel.map((at, axis) => at + step[axis] * (event.shiftKey ? 10 : 1));
    findings.pixel = [x, y];
    inspectPixel(x, y);
  };
  return inspect;
}
