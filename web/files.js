// Files and text that the user drops, picks or pastes. Nothing here uses the network.
import { byId, takesText } from "./dom.js";
import { Interrupted } from "./engine.js";
import { dismiss, hideProgress, notify, showProgress } from "./notices.js";

/**
 * @typedef {{path: string, file: File}} Dropped
 * @typedef {import("./playground.js").Playground} Playground
 *
 * @typedef {object} Holdings The user's files that are still needed.
 * @property {Record<string, Dropped[]>} drops What came with each drop, by its number.
 * @property {Record<string, string[]>} held What each drop is for. See `Held` in opening.py.
 */

const MOST_FILES = 10_000;
const MOST_TEXT_BYTES = 32 * 2 ** 20;
/** A library's parser may not pause to notice a cancel. Then the worker has to go. */
const MS_UNTIL_FORCED_CANCEL = 4000;

let dropsSoFar = 0;

/** @param {FileSystemEntry} entry @param {Dropped[]} found */
async function collect(entry, found) {
  if (found.length > MOST_FILES) return;
  if (entry.isFile) {
    const fileEntry = /** @type {FileSystemFileEntry} */ (entry);
    const file = await new Promise((resolve, reject) => fileEntry.file(resolve, reject));
    found.push({ path: entry.fullPath.slice(1), file });
    return;
  }
  const reader = /** @type {FileSystemDirectoryEntry} */ (entry).createReader();
  for (;;) {
    /** @type {FileSystemEntry[]} */
    const batch = await new Promise((resolve, reject) => reader.readEntries(resolve, reject));
    if (batch.length === 0) return;
    for (const child of batch) await collect(child, found);
  }
}

/** @param {Iterable<File>} files @returns {Dropped[]} */
const listed = (files) =>
  [...files].map((file) => ({ path: file.webkitRelativePath || file.name, file }));

/** @param {DataTransfer} transfer */
async function droppedFiles(transfer) {
  const folders = [...transfer.items].map((item) => item.webkitGetAsEntry());
  if (!folders.some((entry) => entry?.isDirectory)) return listed(transfer.files);
  /** @type {Dropped[]} */
  const found = [];
  for (const entry of folders) if (entry) await collect(entry, found);
  return found;
}

/** Unlike `file.text()`, a FileReader heeds a byte order mark. @param {File} file */
export const textOf = (file) =>
  new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(reader.result);
    reader.onerror = () => reject(reader.error);
    reader.readAsText(file);
  });

/**
 * What to hold on to once Python has said which drops still matter.
 * @param {Holdings["drops"]} drops @param {Holdings["held"]} held @returns {Holdings}
 */
function holdings(drops, held) {
  const names = Object.values(held).flat();
  return { drops: Object.fromEntries(names.map((name) => [name, drops[name]])), held };
}

/** @param {Playground} playground @param {Dropped[]} files */
async function openModel(playground, files) {
  const label = `Reading ${files.length === 1 ? files[0].path : `${files.length} files`}`;
  const ticket = URL.createObjectURL(new Blob());
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  let force;
  const cancel = () => {
    URL.revokeObjectURL(ticket);
    playground.onLoadProgress = () => showProgress("Cancelling");
    playground.onLoadProgress(0);
    force = setTimeout(() => playground.restart("request"), MS_UNTIL_FORCED_CANCEL);
  };
  playground.onLoadProgress = (done) => showProgress(label, done, { label: "Cancel", act: cancel });
  playground.onLoadProgress(0);
  dismiss("load", "warning", "replaced");
  try {
    const newDrop = String(++dropsSoFar);
    const drops = { ...playground.files.drops, [newDrop]: files };
    const job = { drops, held: playground.files.held, newDrop, ticket };
    const { result, error } = await playground.ask({ method: "open_files", args: [job] });
    hideProgress();
    if (error !== undefined) return notify("load", "error", error);
    if (!result) return;
    playground.files = holdings(drops, result.held);
    if (result.isShown) playground.keepThisView();
    const add = { label: "Add files", act: () => byId("files").click() };
    const { warnings, news, lacksFiles } = result;
    if (warnings.length) notify("load", "warning", warnings, lacksFiles ? add : undefined);
    if (news.length) notify("replaced", "news", news);
  } catch (error) {
    if (!(error instanceof Interrupted)) throw error;
  } finally {
    clearTimeout(force);
    URL.revokeObjectURL(ticket);
    playground.onLoadProgress = undefined;
  }
}

/** @param {Playground} playground @param {Dropped[]} files */
async function openFiles(playground, files) {
  if (files.length === 0) return notify("load", "error", "There are no files in that folder.");
  if (files.length > MOST_FILES) {
    return notify("load", "error", `That is more than ${MOST_FILES.toLocaleString("en")} files.`);
  }
  const [{ file }] = files;
  const isSource = /\.py$/i.test(file.name);
  if (files.length > 1 || !(isSource || (await playground.attempt("reads_as_text", file.name)))) {
    return openModel(playground, files);
  }
  if (file.size > MOST_TEXT_BYTES) {
    return notify("load", "error", `${file.name} is over ${MOST_TEXT_BYTES / 2 ** 20} MB.`);
  }
  if (isSource) playground.openSource(await textOf(file), file.name);
  else await playground.attempt("open_text", await textOf(file), file.name);
}

/** @param {Playground} playground */
export function setUpFiles(playground) {
  let earlier = Promise.resolve();
  /** @param {Dropped[] | Promise<Dropped[]>} files */
  const open = (files) => {
    earlier = Promise.all([files, earlier])
      .then(([found]) => openFiles(playground, found))
      .catch((error) => notify("load", "error", `That could not be read. ${error.message}`));
  };
  /** @param {DataTransfer | null} transfer @param {EventTarget | null} target */
  const receive = (transfer, target) => {
    const text = transfer?.getData("text/plain");
    if (transfer?.files.length) open(droppedFiles(transfer));
    else if (text && !takesText(target) && playground.layout.fileTypes.length) {
      playground.attempt("open_text", text, "");
    }
  };

  for (const kind of ["files", "folder"]) {
    const picker = byId(kind);
    byId(`open-${kind}`).onclick = () => picker.click();
    picker.onchange = () => {
      if (picker.files.length) open(listed(picker.files));
      picker.value = "";
    };
  }
  addEventListener("dragover", (event) => {
    const hasFiles = event.dataTransfer?.types.includes("Files");
    if (hasFiles || !takesText(event.target)) event.preventDefault();
    document.body.classList.toggle("dropping", hasFiles);
  });
  addEventListener("dragleave", () => document.body.classList.remove("dropping"));
  addEventListener("drop", (event) => {
    document.body.classList.remove("dropping");
    if (event.defaultPrevented) return;
    if (event.dataTransfer?.files.length || !takesText(event.target)) event.preventDefault();
    receive(event.dataTransfer, event.target);
  });
  addEventListener("paste", (event) => {
    if (!takesText(event.target)) receive(event.clipboardData, event.target);
  });
}
