// Words that a scene pins to places in its picture.
import { byId, element } from "./dom.js";

/** @typedef {{text: string, u: number, v: number, color: string, side: string}} Label */

/** @param {import("./playground.js").Playground} playground */
export function setUpLabels(playground) {
  const layer = byId("labels");
  let shown = "";
  playground.on("frame", ({ labels, width, height }) => {
    const all = JSON.stringify([labels, labels.length && width / height]);
    if (all === shown) return;
    shown = all;
    layer.style.setProperty("--aspect", String(width / height));
    const spans = labels.map(({ text, u, v, color, side }) => {
      const span = element("span", { className: side }, text);
      Object.assign(span.style, { left: `${100 * u}%`, top: `${100 * v}%`, color });
      return span;
    });
    layer.replaceChildren(element("div", {}, ...spans));
  });
}
