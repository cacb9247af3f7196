// Helpers for diagrams and readings.
import { element } from "../dom.js";

/** @param {string} tag @param {Record<string, unknown>} attributes @param {(Node | string)[]} children */
export function svg(tag, attributes, ...children) {
  const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, String(value));
  made.append(...children);
  return made;
}

/** @param {number} x @param {number} y @param {Record<string, unknown>} attributes */
export const pixel = (x, y, attributes) =>
  svg("rect", { x, y, width: 1, height: 1, ...attributes });

/** A triangle's outline, with its corners named just outside it.
 * @param {[number, number][]} corners @param {number} letterSize */
export function triangle(corners, letterSize) {
  const [cx, cy] = [0, 1].map((axis) => corners.reduce((sum, at) => sum + at[axis] / 3, 0));
  const names = corners.map(([x, y], n) => {
    const away = letterSize / Math.hypot(x - cx, y - cy);
    const place = { x: x + (x - cx) * away, y: y + (y - cy) * away };
    return svg("text", { ...place, class: "corner", "font-size": letterSize }, "ABC"[n]);
  });
  return svg("g", {}, edged("polygon", { class: "outline", points: corners.join(" ") }), ...names);
}

/** A shape with a dark rim, so that it shows on any colour.
 * @param {string} tag @param {Record<string, unknown>} attributes */
export const edged = (tag, attributes) =>
  svg("g", {}, svg(tag, { ...attributes, class: "rim" }), svg(tag, attributes));

/** @param {number} x @param {number} y */
export const cursor = (x, y, width = 1, height = 1) =>
  edged("rect", { class: "cursor", x, y, width, height });

/** @param {string} color Any CSS colour. */
export function swatch(color) {
  const chip = element("span", { className: "swatch" });
  chip.style.background = color;
  return chip;
}

/**
 * Makes a question to Python that may be asked faster than it is answered. Only the newest waits.
 * @template {any[]} Args @param {(...args: Args) => Promise<unknown>} ask
 */
export function newestOnly(ask) {
  /** @type {Args | undefined} */
  let waiting;
  let isBusy = false;
  return async (/** @type {Args} */ ...args) => {
    waiting = args;
    if (isBusy) return;
    isBusy = true;
    try {
      for (let next; (next = waiting);) {
        waiting = undefined;
        await ask(...next);
      }
    } finally {
      isBusy = false;
    }
  };
}

/** One step for each arrow key. @type {Record<string, [number, number] | undefined>} */
export const ARROWS = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowUp: [0, -1],
  ArrowDown: [0, 1],
};
