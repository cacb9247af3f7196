// An editor whose text runs as it is typed, with its examples and the user's stored works.
// Every edit is stored. Whatever else fills the editor takes the place of no stored work.
import { element } from "../dom.js";
import { dismiss, notify } from "../notices.js";
import { downloadWork, isAgreed, save, works } from "../store.js";
import { recall, remember } from "../tab-memory.js";
import { freeName, workList } from "../work-list.js";
import { consentBox, isForeign } from "./consent.js";
import { newestOnly } from "./drawing.js";

/**
 * @typedef {import("../store.js").Draft} Draft
 * @typedef {import("./consent.js").Hold} Hold
 * @typedef {{line: number | null, message: string, severity: "error" | "warning"}} Remark
 * @typedef {{status: string, remarks: Remark[], printed: string[]}} Verdict
 *
 * @typedef {object} Purpose What the code is for.
 * @property {"shader" | "scene"} kind
 * @property {Record<string, string>} examples By name. The first is what a newcomer sees.
 * @property {(text: string, isEdit: boolean) => Promise<boolean | undefined>} use Hands a text to
 *   Python, and gives whether it was accepted. `isEdit`: it is a change to the one before.
 * @property {() => void} onChange After any change of `text`, `isOn` or `hold`.
 * @property {(text: string) => boolean} [divert] Takes an edit that belongs in another editor.
 */

const MS_AFTER_TYPING = 300;
const SHORTEST_WORTH_KEEPING = 40;

/** Whether an edit drops most of a text, as pasting over it does.
 * @param {string} before @param {string} after */
export function replacesMost(before, after) {
  const most = Math.min(before.length, after.length);
  let [start, end] = [0, 0];
  while (start < most && before[start] === after[start]) start++;
  while (start + end < most && before.at(-1 - end) === after.at(-1 - end)) end++;
  return before.length - start - end > Math.max(before.length / 2, SHORTEST_WORTH_KEEPING);
}

export class CodePane {
  isOn = false;
  /** Why the text waits for the Run button. @type {Hold | undefined} */
  hold;
  #purpose;
  /** It has no `id` until it is stored. @type {Draft} */
  #work;
  /** What the editor held before someone else's code arrived. @type {Draft} */
  #displaced;
  /** The last text that Python accepted. */
  #running = "";
  #isEdit = true;
  #isBeingTried = false;
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  #typingTimer;
  /** @type {import("./editor.js").Editor | undefined} */
  #editor;
  /** @type {Verdict | null} */
  #verdict = null;
  #beforeReload;
  #chips;
  #list;
  #consent;
  #box = element("div", { className: "code editor" });
  #status = element("div", { className: "verdict", role: "status", tabIndex: -1 });
  #printed = element("pre", { className: "printed", role: "log", tabIndex: 0, hidden: true });

  /** @param {HTMLElement} parent The parts go at its start. @param {Purpose} purpose */
  constructor(parent, purpose) {
    const { kind, examples } = (this.#purpose = purpose);
    this.#beforeReload = recall(kind);
    this.#work = works(kind).find((work) => !work.needsConsent) ?? this.#example();
    this.#displaced = this.#work;
    this.#chips = Object.keys(examples).map((name) =>
      element("button", { onclick: () => this.choose(name) }, name),
    );
    this.#list = workList(kind, `Your ${kind}s`, {
      onOpen: (work) => this.#open(work, { hold: work.needsConsent ? "stored" : undefined }),
      onDelete: () => this.#open(this.#example(), { isOn: kind === "scene" }),
    });
    this.#list.select(this.#work.id);
    this.#consent = consentBox(
      () => this.#agree(),
      () => this.#discard(),
    );
    this.#status.ariaLabel = `${this.#title} status`;
    Object.assign(this.#printed, { ariaLabel: `${this.#title} output`, ariaLive: "off" });
    const chips = element("div", { className: "chips", role: "group", ariaLabel: "Examples" });
    chips.append(...this.#chips);
    parent.prepend(chips, this.#list.row, this.#consent.box, this.#box);
    this.#box.after(this.#printed, this.#status);
  }

  get text() {
    return this.#work.text;
  }

  get #title() {
    return this.#purpose.kind === "shader" ? "Shader" : "Scene";
  }

  #example(name = Object.keys(this.#purpose.examples)[0]) {
    const { kind, examples } = this.#purpose;
    return { kind, name: `My ${name.toLowerCase()}`, text: examples[name] };
  }

  /** Download CodeMirror, if this is the first need for it. */
  async loadEditor() {
    const module = await import("./editor.js").catch(() => undefined);
    if (!module) return notify("editor", "error", "The editor could not be downloaded.");
    const onEdit = (/** @type {string} */ text) => this.#edited(text);
    this.#editor ??= new module.Editor(this.#box, this.text, onEdit, `${this.#title} code`);
    this.#editor.mark(this.#verdict?.remarks ?? []);
  }

  download() {
    downloadWork({ ...this.#work, name: this.#purpose.kind });
  }

  /** Put an example in the editor, and run it. @param {string} name */
  choose(name) {
    // Undo must not bring back code that was never agreed to.
    return this.#open(this.#example(name), { isUndoable: !isForeign(this.hold) });
  }

  /** Go on with a text that the user was typing elsewhere. @param {string} text */
  async adopt(text) {
    const { kind } = this.#purpose;
    await this.#open(this.#stored({ kind, name: `My ${kind}`, text }));
    await this.loadEditor();
    this.#editor?.focusAtEnd();
  }

  /** Show code from outside. Unless it is known to be safe, it waits for consent.
   * @param {string} text @param {string} name @param {"link" | "file"} source */
  receive(text, name, source, isOn = true) {
    const { kind, examples } = this.#purpose;
    const isSafe =
      Object.values(examples).includes(text) || (source === "file" && isAgreed(kind, text));
    const work = { kind, name, text, needsConsent: !isSafe };
    // A link's settings are for this very code.
    return this.#open(work, { hold: isSafe ? undefined : source, isOn, isEdit: source === "link" });
  }

  /** Leave any code that waits for consent, and run nothing. */
  stop() {
    if (isForeign(this.hold)) return this.#open(this.#displaced, { isOn: false });
    return this.switch(false);
  }

  /** @param {boolean} isOn */
  switch(isOn) {
    this.isOn = isOn;
    this.#showState();
    return this.#send();
  }

  /** Take up where this tab was. The text runs again only if it was the one running. */
  resumeAfterReload() {
    if (!this.#beforeReload) return;
    const { work, displaced, isOn, hold, running } = this.#beforeReload;
    [this.#work, this.#displaced] = [work, displaced ?? this.#displaced];
    this.#editor?.reset(work.text);
    this.isOn = isOn === true;
    this.hold = hold ?? (this.isOn && work.text !== running ? "reload" : undefined);
    this.#runOnly(this.isOn ? running : "");
  }

  /** A new worker has no code. @param {import("../playground.js").RestartCause} cause */
  resumeAfterRestart(cause) {
    const isSuspect = cause !== "request" && this.isOn;
    if (isSuspect) this.hold ??= "hang";
    // If no new text was on trial, the one that was running is the suspect.
    this.#runOnly(!this.isOn || (isSuspect && !this.#isBeingTried) ? "" : this.#running);
  }

  /** @param {Verdict | null} verdict */
  showVerdict(verdict) {
    const earlier = this.#verdict;
    const { status = "", remarks = [], printed = [] } = (this.#verdict = verdict) ?? {};
    if (printed.join("\n") !== this.#printed.textContent) {
      Object.assign(this.#printed, { textContent: printed.join("\n"), hidden: !printed.length });
      this.#printed.scrollTop = this.#printed.scrollHeight;
    }
    const isSame = JSON.stringify(remarks) === JSON.stringify(earlier?.remarks ?? []);
    if (isSame && status === (earlier?.status ?? "")) return;
    this.#status.replaceChildren(
      ...remarks.map(({ line, message, severity }) =>
        element("p", { className: severity }, line ? `Line ${line}: ${message}` : message),
      ),
      element("p", {}, status),
    );
    this.#editor?.mark(remarks);
  }

  /** @param {Draft} work
   * @param {{hold?: Hold, isOn?: boolean, isEdit?: boolean, isUndoable?: boolean}} [how] */
  #open(work, { hold, isOn = true, isEdit = false, isUndoable = false } = {}) {
    if (!isForeign(this.hold)) this.#displaced = this.#work;
    [this.#work, this.hold, this.#isEdit] = [work, hold, isEdit];
    if (isUndoable) this.#editor?.replace(work.text);
    else this.#editor?.reset(work.text);
    dismiss("consent");
    return this.switch(isOn);
  }

  /** @param {Draft} draft */
  #stored(draft) {
    if (draft.id) return save(draft);
    const twin = works(draft.kind).find(
      (work) => work.text === draft.text && !work.needsConsent === !draft.needsConsent,
    );
    return twin ?? save({ ...draft, name: freeName(draft.kind, draft.name) });
  }

  /** @param {string} text */
  #edited(text) {
    const { kind, divert } = this.#purpose;
    if (!isForeign(this.hold) && divert?.(text)) {
      // CodeMirror takes no change while it reports one.
      return queueMicrotask(() => this.#editor?.reset(this.text));
    }
    const { needsConsent } = this.#work;
    const isAnother = replacesMost(this.text, text) || !text.trim();
    const draft = {
      ...(isAnother ? { kind, name: `My ${kind}`, needsConsent } : this.#work),
      text,
    };
    this.#work = text.trim() ? this.#stored(draft) : draft;
    this.isOn = true;
    this.#showState();
    clearTimeout(this.#typingTimer);
    this.#typingTimer = setTimeout(() => this.hold || this.#send(), MS_AFTER_TYPING);
  }

  #agree() {
    if (this.#work.needsConsent) this.#work = this.#stored({ ...this.#work, needsConsent: false });
    this.hold = undefined;
    dismiss("consent");
    this.#status.focus({ preventScroll: true }); // the button that had it is about to go
    return this.switch(true);
  }

  #discard() {
    const { kind } = this.#purpose;
    const { id, name } = this.#work;
    const lastGood = { kind, name: `My ${kind}`, text: this.#running || this.#example().text };
    this.#open(isForeign(this.hold) ? this.#displaced : lastGood, { isOn: kind === "scene" });
    if (id) notify("consent", "news", `“${name}” is still among your ${kind}s.`);
  }

  #send = newestOnly(async () => {
    const text = this.isOn && !this.hold ? this.text : "";
    const isEdit = this.#isEdit;
    if (text) this.#isEdit = true;
    this.#isBeingTried = true;
    const isAccepted = await this.#purpose.use(text, isEdit);
    this.#isBeingTried = false;
    if (!isAccepted) return;
    this.#running = text;
    this.#showState();
  });

  /** Run a text that has run here before, whatever the editor holds. @param {string} text */
  #runOnly(text) {
    this.#running = text;
    this.#showState();
    this.#purpose.use(text, true);
  }

  #showState() {
    const { kind, examples, onChange } = this.#purpose;
    const { isOn, hold } = this;
    const running = this.#running;
    remember(kind, { work: this.#work, displaced: this.#displaced, isOn, hold, running });
    this.#consent.show(hold);
    this.#list.select(this.#work.id);
    for (const chip of this.#chips) {
      chip.ariaPressed = String(isOn && examples[chip.textContent] === this.text);
    }
    onChange();
  }
}
