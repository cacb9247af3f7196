// A list of steps to edit, reorder, add and remove. The control's choices are the new steps.
import { byId, element } from "../dom.js";
import { group, numberBox, rowsOf, textOf } from "./numbers.js";

const AXES = ["x", "y", "z"];

/** @type {import("../controls.js").MakeField} */
export function stack(control, id, onChange) {
  /** Each is a name, and then three numbers or an axis and an angle. @type {string[][]} */
  let steps = [];
  /** @type {((word: string) => void)[][]} */
  let boxes = [];
  const list = element("ol");
  const adders = control.choices.map((text) => {
    const [step] = rowsOf(text);
    const onclick = () => rearrange([...steps, [...step]], `${steps.length}-1`);
    const properties = { id: `${id}-add-${step[0]}`, ariaLabel: `Add ${step[0]}`, onclick };
    return element("button", properties, `+ ${step[0]}`);
  });

  /** @param {string[][]} next @param {string[]} focus Ends of ids. The first usable gets it. */
  function rearrange(next, ...focus) {
    steps = next;
    layOut();
    const candidates = [...focus.map((end) => byId(`${id}-${end}`)), ...adders];
    candidates.find((each) => each && !each.disabled)?.focus();
    onChange(textOf(steps));
  }

  /** @param {number} n @param {number} k The k-th word of the n-th step. */
  function box(n, k) {
    const hasAxis = AXES.includes(steps[n][1]);
    const meaning = hasAxis ? ["axis", "degrees"][k - 1] : AXES[k - 1];
    const named = { id: `${id}-${n}-${k}`, ariaLabel: `Step ${n + 1}, ${steps[n][0]} ${meaning}` };
    const change = (/** @type {string} */ word) => {
      steps[n][k] = word;
      onChange(textOf(steps), true);
    };
    if (meaning !== "axis") return numberBox({ ...named, step: hasAxis ? "5" : "0.1" }, change);
    const input = element("select", named, ...AXES.map((axis) => new Option(axis, axis)));
    input.onchange = () => change(input.value);
    return { input, show: (/** @type {string} */ axis) => void (input.value = axis) };
  }

  /** @param {number} n */
  function buttons(n) {
    /** @type {(name: string, ariaLabel: string, sign: string, act?: () => void) => HTMLElement} */
    const button = (name, ariaLabel, sign, act) => {
      const properties = { id: `${id}-${n}-${name}`, className: "quiet", ariaLabel };
      return element("button", { ...properties, disabled: !act, onclick: act }, sign);
    };
    const others = () => steps.filter((_, k) => k !== n);
    /** @type {(to: number, ...focus: string[]) => (() => void) | undefined} */
    const move = (to, ...focus) =>
      steps[to] &&
      (() => {
        const next = others();
        next.splice(to, 0, steps[n]);
        rearrange(next, ...focus.map((name) => `${to}-${name}`));
      });
    const remove = () => rearrange(others(), `${n}-remove`, `${n - 1}-remove`);
    return [
      button("up", `Move step ${n + 1} up`, "↑", move(n - 1, "up", "down")),
      button("down", `Move step ${n + 1} down`, "↓", move(n + 1, "down", "up")),
      button("remove", `Remove step ${n + 1}`, "×", remove),
    ];
  }

  function layOut() {
    const made = steps.map((step, n) => step.slice(1).map((_, k) => box(n, k + 1)));
    boxes = made.map((row) => row.map((each) => each.show));
    list.replaceChildren(
      ...made.map((row, n) => {
        const words = element("div", {}, ...row.map((each) => each.input));
        return element("li", {}, element("span", {}, steps[n][0]), words, ...buttons(n));
      }),
    );
    for (const adder of adders) adder.disabled = steps.length >= control.high;
    fillIn();
  }

  function fillIn() {
    boxes.forEach((row, n) => row.forEach((show, k) => show(steps[n][k + 1])));
  }

  return {
    row: group(control, id, list, element("div", {}, ...adders)),
    show(text) {
      const names = () => String(steps.map(([name]) => name));
      const before = names();
      steps = rowsOf(text);
      if (names() === before) fillIn();
      else layOut();
    },
  };
}
