// What one browser tab remembers through a reload. A link can't write here.
import { ifStorageAllows } from "./store.js";

const VERSION = 1;

/** @param {string} topic */
const keyFor = (topic) => `rasterlab tab ${topic} ${location.pathname}${location.search}`;

/** @param {string} topic @param {object} value */
export function remember(topic, value) {
  const record = JSON.stringify({ ...value, version: VERSION });
  ifStorageAllows(() => sessionStorage.setItem(keyFor(topic), record));
}

/** @param {string} topic @returns {any} */
export function recall(topic) {
  const record = ifStorageAllows(() => JSON.parse(sessionStorage.getItem(keyFor(topic)) ?? ""));
  return record?.version === VERSION ? record : undefined;
}
