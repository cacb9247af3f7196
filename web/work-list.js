// A menu of the user's stored works of one kind. It stays hidden until there is one.
import { element } from "./dom.js";
import { onStoreChange, remove, works, workWithId } from "./store.js";

/** @typedef {import("./store.js").Work} Work */

const MS_UNTIL_REFRESH = 200;

/** `stem`, or `stem 2` and so on if that is taken. @param {Work["kind"]} kind @param {string} stem */
export function freeName(kind, stem) {
  const taken = new Set(works(kind).map((work) => work.name));
  let name = stem;
  for (let count = 2; taken.has(name); count++) name = `${stem} ${count}`;
  return name;
}

/** @param {Work} work */
function optionFor({ id, name, savedAt }) {
  const when = new Date(savedAt).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });
  return new Option(`${name} · ${when}`, id);
}

/**
 * @param {Work["kind"]} kind
 * @param {string} label
 * @param {{onOpen: (work: Work) => void, onDelete?: () => void}} listener
 */
export function workList(kind, label, { onOpen, onDelete }) {
  const menu = element("select", { id: `${kind}-works` });
  const discard = element("button", { className: "quiet" }, "Delete");
  const caption = element("label", { htmlFor: menu.id }, label);
  const row = element("div", { className: "field works" }, caption, menu, discard);
  let selected = "";
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  let timer;

  function refresh() {
    const all = works(kind);
    const prompt = element("option", { value: "", hidden: true }, `${all.length} saved`);
    row.hidden = all.length === 0;
    menu.replaceChildren(prompt, ...all.map(optionFor));
    menu.value = all.some((work) => work.id === selected) ? selected : "";
    discard.disabled = !menu.value;
  }
  function refreshSoon() {
    clearTimeout(timer);
    timer = setTimeout(refresh, MS_UNTIL_REFRESH);
  }

  menu.onchange = () => {
    const work = workWithId(menu.value);
    if (work) onOpen(work);
  };
  discard.onclick = () => {
    const work = workWithId(selected);
    if (!work) return;
    menu.focus();
    remove(work);
    onDelete?.();
  };
  onStoreChange(refreshSoon);
  refresh();

  /** Show which work is open, if any. @param {string} [id] */
  function select(id = "") {
    if (id === selected) return;
    selected = id;
    refreshSoon();
  }
  return { row, select };
}
