// The form element for each kind of control that Python can declare.
import { element } from "./dom.js";
import { matrix } from "./fields/matrix.js";
import { stack } from "./fields/stack.js";

/**
 * @typedef {object} Control See `Control` in scenes/base.py.
 * @property {string} name
 * @property {string} label
 * @property {"slider" | "toggle" | "choice" | "color" | "text" | "button" | "stack" | "matrix"} kind
 * @property {number} low
 * @property {number} high
 * @property {number} step
 * @property {string[]} choices
 * @property {string} unit
 * @property {number | null} is_automatic_at
 *
 * @typedef {(value?: any, isInHand?: boolean) => void} OnChange
 * @typedef {{row: HTMLElement, show: (value: any) => void}} Field
 * @typedef {(control: Control, id: string, onChange: OnChange) => Field} MakeField
 */

/** @param {Control} control @param {HTMLElement} input @param {HTMLElement[]} more */
function labelled({ kind, label }, input, ...more) {
  const caption = element("label", { htmlFor: input.id }, label);
  return element("div", { className: `field ${kind}` }, caption, input, ...more);
}

/** @type {Record<Control["kind"], MakeField>} */
const FIELDS = {
  stack,
  matrix,
  slider(control, id, onChange) {
    const [min, max, step] = [control.low, control.high, control.step].map(String);
    const input = element("input", { id, type: "range", min, max, step });
    const reading = element("span", { className: "reading", ariaHidden: "true" });
    const digits = step.split(".")[1]?.length ?? 0;
    const show = (/** @type {number} */ value) => {
      const number = value.toLocaleString("en", {
        minimumFractionDigits: digits,
        maximumFractionDigits: digits,
      });
      input.valueAsNumber = value;
      input.ariaValueText = value === control.is_automatic_at ? "auto" : number + control.unit;
      input.style.setProperty(
        "--filled",
        String((value - control.low) / (control.high - control.low)),
      );
      reading.textContent = input.ariaValueText;
    };
    input.oninput = () => {
      show(input.valueAsNumber);
      onChange(input.valueAsNumber, true);
    };
    return { row: labelled(control, input, reading), show };
  },
  toggle(control, id, onChange) {
    const input = element("input", { id, type: "checkbox" });
    input.onchange = () => onChange(input.checked);
    return { row: labelled(control, input), show: (value) => (input.checked = value) };
  },
  choice(control, id, onChange) {
    const select = element("select", { id }, ...control.choices.map((c) => new Option(c, c)));
    select.onchange = () => onChange(select.value);
    return { row: labelled(control, select), show: (value) => (select.value = value) };
  },
  color(control, id, onChange) {
    const input = element("input", { id, type: "color" });
    input.oninput = () => onChange(input.value, true);
    return { row: labelled(control, input), show: (value) => (input.value = value) };
  },
  text(control, id, onChange) {
    const input = element("input", { id, type: "text", spellcheck: false, autocomplete: "off" });
    let isBeingTyped = false;
    input.oninput = () => (isBeingTyped = true);
    input.onblur = () => (isBeingTyped = false);
    input.onchange = () => {
      isBeingTyped = false;
      onChange(input.value);
    };
    return {
      row: labelled(control, input),
      show: (value) => isBeingTyped || (input.value = value),
    };
  },
  button(control, id, onChange) {
    return { row: element("button", { id, onclick: () => onChange() }, control.label), show() {} };
  },
};

/** @param {Control} control @param {string} id @param {OnChange} onChange */
export const field = (control, id, onChange) => FIELDS[control.kind](control, id, onChange);
