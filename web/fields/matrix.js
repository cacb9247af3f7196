// Sixteen numbers to edit.
import { element } from "../dom.js";
import { group, numberBox, rowsOf, textOf } from "./numbers.js";

/** @type {import("../controls.js").MakeField} */
export function matrix(control, id, onChange) {
  /** @type {string[][]} */
  let rows = [];
  const cells = Array.from({ length: 16 }, (_, n) => {
    const [row, column] = [Math.floor(n / 4), n % 4];
    const ariaLabel = `${control.name} row ${row + 1}, column ${column + 1}`;
    return numberBox({ id: `${id}-${n}`, ariaLabel, step: "0.1" }, (number) => {
      rows[row][column] = number;
      onChange(textOf(rows), true);
    });
  });
  return {
    row: group(control, id, element("div", {}, ...cells.map((cell) => cell.input))),
    show(text) {
      rows = rowsOf(text);
      rows.flat().forEach((number, n) => cells[n].show(number));
    },
  };
}
