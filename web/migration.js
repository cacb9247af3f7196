// Release 0.1.0 kept a tab's view, with the editor's text, and the last shader that ran.
import { ifStorageAllows, save, works } from "./store.js";
import { remember } from "./tab-memory.js";

/** @param {string} key */
const read = (key) => ifStorageAllows(() => sessionStorage.getItem(key));

/** @param {string} text @param {boolean} needsConsent @returns {import("./store.js").Draft} */
function kept(text, needsConsent) {
  const draft = { kind: /** @type {const} */ ("shader"), name: "My shader", text, needsConsent };
  if (Object.values(BUILD.teaching.examples).includes(text))
    return { ...draft, needsConsent: false };
  return works("shader").find((work) => work.text === text) ?? save(draft);
}

/** Move both to where they are kept now. */
export function migrate() {
  const keys = [`rasterlab ${location.pathname}`, `rasterlab shader ${location.pathname}`];
  const view = ifStorageAllows(() => JSON.parse(read(keys[0]) ?? ""));
  const running = read(keys[1]) ?? "";
  const { text, isOn } = view?.state?.extras?.shader ?? {};
  if (running) kept(running, false);
  if (view) remember("view", { ...view, link: view.fragment });
  if (typeof text === "string") {
    // It did not record whether a text that never ran came in a link.
    const work = kept(text, text !== running);
    remember("shader", { work, isOn, running, hold: work.needsConsent ? "stored" : undefined });
  }
  for (const key of keys) ifStorageAllows(() => sessionStorage.removeItem(key));
}
