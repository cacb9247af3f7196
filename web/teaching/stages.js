// The Pipeline tab: what the chosen stage view means, and what each stage counted and cost.
import { field } from "../controls.js";
import { byId, element } from "../dom.js";
import { newestOnly, swatch } from "./drawing.js";

const MS_BETWEEN_UPDATES = 400;

/** @param {import("./index.js").Lesson["view"]} view */
function explain(view) {
  byId("stage-caption").textContent = view?.caption ?? "";
  byId("legend").replaceChildren(
    ...(view?.legend ?? []).map(([color, label]) => element("li", {}, swatch(color), label)),
  );
}

/** @param {string} label @param {string} reading @param {number} share The length of its bar. */
function row(label, reading, share = 0) {
  const made = element("div", {}, element("dt", {}, label), element("dd", {}, reading));
  made.style.setProperty("--share", String(share));
  return made;
}

/** @param {import("../playground.js").Picture[]} pictures The times are their mean. */
function showTimings(pictures) {
  const { timings } = pictures[pictures.length - 1];
  const mean = (/** @type {string} */ stage) =>
    pictures.reduce((sum, each) => sum + (each.timings[stage] ?? 0), 0) / pictures.length;
  const total = Object.keys(timings).reduce((sum, stage) => sum + mean(stage), 0);
  byId("timings").replaceChildren(
    ...Object.keys(timings).map((s) => row(s, `${mean(s).toFixed(1)} ms`, mean(s) / total || 0)),
  );
}

/**
 * Show a setting of the View tab here too. Python lays out each control only once.
 * @param {import("./index.js").Playground} playground
 * @param {string} name
 * @param {string} label
 */
function repeat(playground, name, label) {
  const controls = playground.layout.groups.flatMap((group) => group.controls);
  const control = /** @type {any} */ ({ ...controls.find((c) => c.name === name), label });
  const choose = newestOnly((...args) => playground.attempt("choose", name, ...args));
  const { row, show } = field(control, `repeated-${name}`, choose);
  byId(`place-for-${name}`).append(row);
  playground.on("report", ({ isStale, settings }) => {
    if (!isStale && !row.matches(":active")) show(settings[name]);
  });
}

/** @param {import("./index.js").Playground} playground */
export function setUpStages(playground) {
  /** @type {import("../playground.js").Picture[]} */
  let pictures = [];
  let since = 0;
  let explained = "";
  repeat(playground, "near", "Near distance");
  repeat(playground, "cull", "Back-face culling");

  const showCounts = newestOnly(async () => {
    if (document.body.dataset.tab !== "pipeline") return;
    const counts = Object.entries((await playground.attempt("teaching.counts")) ?? {});
    byId("counts").replaceChildren(...counts.map(([what, n]) => row(what, n.toLocaleString("en"))));
  });
  playground.on("tab", () => showCounts());
  playground.on("frame", (picture) => {
    const view = JSON.stringify(picture.lesson.view);
    if (view !== explained) explain(picture.lesson.view);
    explained = view;
    pictures.push(picture);
    if (playground.report.isMoving && performance.now() - since < MS_BETWEEN_UPDATES) return;
    showTimings(pictures);
    showCounts();
    pictures = [];
    since = performance.now();
  });
}
