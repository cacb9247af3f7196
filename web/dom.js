// Small helpers for the document. Text only ever goes in as text.

/** @param {string} id @returns {any} */
export const byId = (id) => document.getElementById(id);

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Record<string, unknown>} [properties]
 * @param {(Node | string)[]} children
 */
export function element(tag, properties, ...children) {
  const made = document.createElement(tag);
  Object.assign(made, properties);
  made.append(...children);
  return made;
}

/** @param {string} filename @param {Blob} blob */
export function download(filename, blob) {
  const href = URL.createObjectURL(blob);
  element("a", { href, download: filename }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** Whether keys or pasted text aimed at `target` are its own. @param {EventTarget | null} target */
export const takesText = (target) =>
  target instanceof HTMLElement &&
  (target.isContentEditable || target.matches("textarea, input[type=text], input[type=number]"));
