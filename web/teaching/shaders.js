// The Shader tab. Code runs only if the user wrote it, picked it or agreed to it.
import { byId, download, element } from "../dom.js";
import { dismiss, notify } from "../notices.js";
import { withStorage } from "../sharing.js";
import { showTab } from "../tabs.js";
import { newestOnly } from "./drawing.js";

/**
 * @typedef {{line: number | null, message: string, severity: "error" | "warning"}} Remark
 * @typedef {{status: string, remarks: Remark[]}} Verdict See `LiveShader.verdict`.
 */

const MS_AFTER_TYPING = 300;
/** Where this tab keeps the last text that ran. A link can't write here, so it needs no consent. */
const STORAGE_KEY = `rasterlab shader ${location.pathname}`;
const { examples, inputs } = BUILD.teaching;
const STARTER = Object.values(examples)[0];

/** Why a text waits for the Run button. */
const HOLDS = {
  link:
    "This code came in a link, and has not run. It is Python, with access to the network and " +
    "to any model that you open here. Read it, and run it only if you trust it.",
  hang: "Python was stopped while it had this code. Fix it, then run it again.",
  reload:
    "This code was not running when the page was reloaded. If it came in a link, run it " +
    "only if you trust it.",
};

export class Shaders {
  #playground;
  #text = STARTER;
  /** What the editor held before a link's code arrived. */
  #displaced = STARTER;
  #isOn = false;
  /** @type {keyof typeof HOLDS | undefined} */
  #hold;
  /** The last text that Python accepted. */
  #running = "";
  /** @type {import("./editor.js").Editor | undefined} */
  #editor;
  /** @type {Verdict | null} */
  #verdict = null;
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  #typingTimer;
  #isBeingTried = false;

  /** @param {import("./index.js").Playground} playground */
  constructor(playground) {
    this.#playground = playground;
    byId("examples").append(
      ...Object.keys(examples).map((name) =>
        element("button", { onclick: () => this.choose(name) }, name),
      ),
    );
    for (const [letter, described] of Object.entries(inputs)) {
      for (const [name, meaning] of Object.entries(described)) {
        const term = element("dt", {}, `${letter}.${name}`);
        byId("shader-inputs").append(term, element("dd", {}, meaning));
      }
    }
    byId("shader-on").onchange = () => this.#run(byId("shader-on").checked);
    byId("shader-run").onclick = () => this.#run(true);
    byId("shader-discard").onclick = () => this.#discard();
    byId("shader-save").onclick = () => download("shader.py", new Blob([this.#text]));
    playground.on("tab", ({ tab }) => tab === "shader" && this.#loadEditor());
    playground.on("frame", ({ lesson }) => this.#showVerdict(lesson.shader));
    playground.on("restore", ({ source }) => this.#restore(source));
    playground.on("restart", ({ cause }) => this.#resume(cause));
    this.#showState();
  }

  /** Put an example in the editor. @param {string} name */
  choose(name) {
    this.#text = examples[name];
    // Undo must not bring back code that was never agreed to.
    if (this.#hold && this.#hold !== "hang") this.#editor?.reset(this.#text);
    else this.#editor?.replace(this.#text);
    return this.#run(true);
  }

  /** Draw without the shader, and keep its text. */
  switchOff() {
    if (this.#isOn && !this.#hold) return this.#run(false);
  }

  async #loadEditor() {
    const module = await import("./editor.js").catch(() => undefined);
    if (!module) return notify("shader", "error", "The editor could not be downloaded.");
    this.#editor ??= new module.Editor(byId("editor"), this.#text, (text) => this.#edited(text));
    this.#editor.mark(this.#verdict?.remarks ?? []);
  }

  /** @param {string} text */
  #edited(text) {
    this.#text = text;
    this.#isOn = true;
    this.#showState();
    clearTimeout(this.#typingTimer);
    this.#typingTimer = setTimeout(() => this.#hold || this.#send(), MS_AFTER_TYPING);
  }

  /** @param {boolean} isOn */
  #run(isOn) {
    this.#isOn = isOn;
    this.#hold = undefined;
    dismiss("shader");
    this.#showState();
    return this.#send();
  }

  #send = newestOnly(async () => {
    const text = this.#isOn && !this.#hold ? this.#text : "";
    this.#isBeingTried = true;
    const isAccepted = await this.#playground.attempt("teaching.use_shader", text);
    this.#isBeingTried = false;
    if (isAccepted) this.#remember(text);
  });

  /** @param {string} text */
  #remember(text) {
    this.#running = text;
    withStorage((storage) => storage.setItem(STORAGE_KEY, text));
  }

  /** @param {"link" | "reload"} source */
  #restore(source) {
    const { text, isOn } = this.#playground.extras.shader ?? {};
    if (typeof text !== "string") return this.switchOff() ?? this.#showState();
    const lastGood = withStorage((storage) => storage.getItem(STORAGE_KEY)) ?? "";
    if (!this.#hold) this.#displaced = this.#text;
    this.#text = text;
    this.#editor?.reset(text);
    if (source === "reload" && text === lastGood) return this.#run(isOn === true);
    this.#isOn = isOn === true;
    this.#hold = source;
    this.#showState();
    this.#runOnly(source === "reload" && this.#isOn ? lastGood : "");
    if (!this.#isOn) return;
    showTab("shader");
    if (source === "link")
      notify("shader", "warning", "This link's shader runs only if you agree.");
  }

  #discard() {
    this.#text = this.#hold === "hang" ? this.#running || STARTER : this.#displaced;
    this.#editor?.reset(this.#text);
    return this.#run(false);
  }

  /** A new worker has no shader. @param {import("../playground.js").RestartCause} cause */
  #resume(cause) {
    const isSuspect = cause !== "request" && this.#isOn;
    // If no new text was on trial, the one that was running is the suspect.
    this.#runOnly(isSuspect && !this.#isBeingTried ? "" : this.#running);
    if (isSuspect) this.#hold ??= "hang";
    this.#showState();
  }

  /** Run a text that has run here before, whatever the editor holds. @param {string} text */
  #runOnly(text) {
    this.#remember(text);
    this.#playground.attempt("teaching.use_shader", text);
  }

  #showState() {
    const isUntouched = !this.#isOn && this.#text === STARTER;
    const shader = isUntouched ? undefined : { text: this.#text, isOn: this.#isOn };
    this.#playground.extras.shader = shader;
    byId("shader-on").checked = this.#isOn && !this.#hold;
    byId("shader-on").disabled = Boolean(this.#hold);
    byId("consent").hidden = !this.#hold;
    byId("consent-reason").textContent = this.#hold ? HOLDS[this.#hold] : "";
    for (const button of byId("examples").children) {
      button.ariaPressed = String(this.#isOn && examples[button.textContent] === this.#text);
    }
  }

  /** @param {Verdict | null} verdict */
  #showVerdict(verdict) {
    if (JSON.stringify(verdict) === JSON.stringify(this.#verdict)) return;
    this.#verdict = verdict;
    const remarks = verdict?.remarks ?? [];
    byId("shader-status").replaceChildren(
      ...remarks.map(({ line, message, severity }) =>
        element("p", { className: severity }, line ? `Line ${line}: ${message}` : message),
      ),
      element("p", {}, verdict?.status ?? ""),
    );
    this.#editor?.mark(remarks);
  }
}
