// Keeps what is drawn or pasted in the Game of Life. See `Life.saved`.
import { byId } from "./dom.js";
import { dismiss, notify } from "./notices.js";
import { save, works } from "./store.js";
import { freeName, workList } from "./work-list.js";

/** @typedef {import("./store.js").Work} Work */

/** Browsers store about 5 million. The rest is left for code. */
const MOST_CHARACTERS = 3_000_000;

/** @param {import("./playground.js").Playground} playground */
export function setUpDrawings(playground) {
  /** By Python's name for each drawing. @type {Map<string, Work>} */
  const kept = new Map();
  let latest = "";

  /** @param {Work} work */
  const open = (work) => playground.attempt("open_text", work.text, `${work.name}.drawing`);
  const clear = () => playground.attempt("press", "clear");
  const list = workList("life", "Your drawings", { onOpen: open, onDelete: clear });
  byId("drawings").append(list.row);

  /** @param {string} drawing @param {string} text */
  function keep(drawing, text) {
    const all = works("life");
    const work = kept.get(drawing) ?? all.find((each) => each.text === text);
    if (work?.text === text) return kept.set(drawing, work);
    const others = all.filter((each) => each.id !== work?.id);
    if (others.reduce((sum, each) => sum + each.text.length, text.length) > MOST_CHARACTERS) {
      const advice = "Delete some of your drawings, or use Export RLE.";
      return notify("drawing", "warning", `This board is too large to keep. ${advice}`);
    }
    dismiss("drawing");
    kept.set(drawing, save({ kind: "life", name: freeName("life", "Drawing"), ...work, text }));
  }

  playground.on("report", ({ state }) => {
    byId("drawings").hidden = state.scene !== "life";
    const { drawing, board } = state.life ?? {};
    if (drawing && drawing + board !== latest) keep(drawing, board);
    latest = drawing + board;
    list.select(kept.get(drawing)?.id);
  });

  // Python knows only this visit's drawings.
  byId("pane-scene").addEventListener("change", (/** @type {any} */ { target }) => {
    const [newest] = target.id === "scene-pattern" && kept.size === 0 ? works("life") : [];
    if (newest && target.value === "Your own") open(newest);
  });
}
