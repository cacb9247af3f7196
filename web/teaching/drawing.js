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
