// The student's texts in the store. An exercise may have several versions, and the newest counts.
import { save, works } from "../store.js";
import { replacesMost } from "../teaching/code-pane.js";

/** Newest first. @param {string} name */
export const versionsOf = (name) => works("exercise").filter((work) => work.name === name);

/** By exercise, for those that have one. @returns {Record<string, string>} */
export function currentTexts() {
  const oldestFirst = works("exercise").reverse();
  return Object.fromEntries(oldestFirst.map(({ name, text }) => [name, text]));
}

/** Make a text the current one, and keep all the others. @param {string} name @param {string} text */
export function addVersion(name, text) {
  const same = versionsOf(name).find((work) => work.text === text);
  return save(same ?? { kind: "exercise", name, text });
}

/** Pasting over a text leaves it as an earlier version.
 * @param {import("../store.js").Draft} work @param {string} text */
export function edit(work, text) {
  if (replacesMost(work.text, text)) return addVersion(work.name, text);
  return save({ ...work, text });
}
