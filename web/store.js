// What users make, kept in the browser across visits. Each work has a localStorage key of its own,
// so two tabs never write over each other's list, and a write is done before a tab can close.
import { download } from "./dom.js";
import { dismiss, notify } from "./notices.js";

/**
 * @typedef {object} Draft
 * @property {"shader" | "scene" | "exercise" | "life"} kind
 * @property {string} name Need not be unique.
 * @property {string} text
 * @property {any} [data] Any other plain data, such as an exercise's progress.
 * @property {boolean} [needsConsent] Someone else's code, which the user has not agreed to run.
 * @property {string} [id] With `savedAt`: the stored work that this is an edit of.
 * @property {number} [savedAt] Milliseconds since 1970. No two saves of a work share one.
 *
 * @typedef {Draft & {id: string, savedAt: number}} Work
 */

const VERSION = 1;
const PREFIX = "rasterlab work ";

/** Works that the browser refused, by id. They last as long as the page. @type {Map<string, Work>} */
const unsaved = new Map();
const changes = new EventTarget();
let lastSavedAt = 0;

/** Browsers throw when storage is blocked or full. Then the result is `undefined`.
 * @template Result @param {() => Result} use */
export function ifStorageAllows(use) {
  try {
    return use();
  } catch {
    return undefined;
  }
}

/** A record that is damaged, or of a later version, is passed over and left as it is.
 * @param {string} id @returns {Work | undefined} */
function stored(id) {
  const record = ifStorageAllows(() => JSON.parse(localStorage.getItem(PREFIX + id) ?? ""));
  return record?.version === VERSION && typeof record.text === "string" ? record : undefined;
}

/** @param {string} id */
export const workWithId = (id) => unsaved.get(id) ?? stored(id);

/** Newest first. @param {Draft["kind"]} kind */
export function works(kind) {
  const keys = ifStorageAllows(() => Object.keys(localStorage)) ?? [];
  const ids = keys.filter((key) => key.startsWith(PREFIX)).map((key) => key.slice(PREFIX.length));
  return [...new Set([...ids, ...unsaved.keys()])]
    .flatMap((id) => workWithId(id) ?? [])
    .filter((work) => work.kind === kind)
    .sort((a, b) => b.savedAt - a.savedAt);
}

/**
 * Keep a draft, and give the work to base the next edit on: `work = save({ ...work, text })`.
 * A draft with no `id` is a new work. So is an edit of one that another tab has changed since.
 * @param {Draft} draft
 * @returns {Work}
 */
export function save(draft) {
  const isCurrent = draft.id && workWithId(draft.id)?.savedAt === draft.savedAt;
  const id = (isCurrent && draft.id) || crypto.getRandomValues(new Uint32Array(2)).join("-");
  lastSavedAt = Math.max(Date.now(), lastSavedAt + 1, (draft.savedAt ?? 0) + 1);
  const work = { ...draft, id, savedAt: lastSavedAt, version: VERSION };
  unsaved.set(id, work);
  flush();
  return work;
}

/** Only for the user's own "Delete", which offers the way back. @param {Work} work */
export function remove(work) {
  unsaved.delete(work.id);
  ifStorageAllows(() => localStorage.removeItem(PREFIX + work.id));
  flush();
  const undo = () => {
    dismiss("removed");
    unsaved.set(work.id, work);
    flush();
  };
  notify("removed", "warning", `“${work.name}” is deleted.`, { label: "Undo", act: undo });
}

/** Hear of every save and removal, in this tab or another. @param {() => void} listener */
export function onStoreChange(listener) {
  changes.addEventListener("change", listener);
  addEventListener("storage", listener);
}

/** Whether the user wrote this very code, or has agreed to run it.
 * @param {Draft["kind"]} kind @param {string} text */
export const isAgreed = (kind, text) =>
  works(kind).some((work) => work.text === text && !work.needsConsent);

/** @param {Draft} draft */
export function downloadWork({ kind, name, text }) {
  download(`${name}.${kind === "life" ? "rle" : "py"}`, new Blob([text]));
}

/** @param {Event} event */
const askBeforeLeaving = (event) => event.preventDefault();

/** Write all that waits. While anything is refused, the user is told, and asked before leaving. */
function flush() {
  for (const [id, work] of unsaved) {
    ifStorageAllows(() => {
      localStorage.setItem(PREFIX + id, JSON.stringify(work));
      unsaved.delete(id);
    });
  }
  if (unsaved.size === 0) {
    dismiss("store");
    removeEventListener("beforeunload", askBeforeLeaving);
  } else {
    const text =
      "This browser's storage is full or blocked, so your latest work lasts only while this " +
      "page is open.";
    const act = () => unsaved.forEach(downloadWork);
    notify("store", "warning", text, { label: "Download it", act });
    addEventListener("beforeunload", askBeforeLeaving);
  }
  changes.dispatchEvent(new Event("change"));
}
