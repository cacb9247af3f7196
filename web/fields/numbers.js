// What the stack and the matrix share: a value that is rows of words, as in `a 1 2; b 3 4`.
import { element } from "../dom.js";

/** @param {string} text */
export const rowsOf = (text) =>
  text
    .split(";")
    .filter((row) => row.trim())
    .map((row) => row.trim().split(" "));

/** @param {string[][]} rows */
export const textOf = (rows) => rows.map((row) => row.join(" ")).join("; ");

/**
 * A box that reports each number as it is typed, and that takes no other while it is typed in.
 * @param {{id: string, ariaLabel: string, step: string}} properties
 * @param {(number: string) => void} onNumber
 */
export function numberBox(properties, onNumber) {
  const input = element("input", { ...properties, type: "number", autocomplete: "off" });
  let [isBeingTyped, latest] = [false, ""];
  input.oninput = () => {
    isBeingTyped = true;
    if (input.value) onNumber(input.value);
  };
  input.onblur = () => {
    isBeingTyped = false;
    input.value = latest;
  };
  /** @param {string} number */
  function show(number) {
    latest = number;
    if (!isBeingTyped) input.value = number;
  }
  return { input, show };
}

/** @param {import("../controls.js").Control} control @param {string} id @param {Node[]} parts */
export const group = ({ kind, label }, id, ...parts) =>
  element("fieldset", { id, className: `${kind}-field` }, element("legend", {}, label), ...parts);
