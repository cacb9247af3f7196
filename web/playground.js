// The page's handle on the Python session. It outlives any one worker.
import { byId } from "./dom.js";
import { Engine, Interrupted } from "./engine.js";
import { dismiss, hideProgress, notify, showProgress } from "./notices.js";

/**
 * @typedef {object} State What a link holds. Python checks it; all but `scene` may be left out.
 * @property {string} scene
 * @property {Record<string, any>} [settings] Those that the user chose.
 * @property {Record<string, any>} [values] Of the scene's own controls.
 * @property {Record<string, any>} [camera]
 * @property {Record<string, any>} [lesson] See `Teaching.saved`.
 * @property {Record<string, any>} [life] See `Life.saved`.
 * @property {string} [tab] The open one. Python ignores it.
 * @property {Record<string, any>} [extras] For other parts of the page; Python never sees them.
 *
 * @typedef {object} Report See `Session.report`.
 * @property {State} state
 * @property {Record<string, any>} settings
 * @property {Record<string, string>} status
 * @property {boolean} isMoving
 * @property {boolean} isStale
 * @property {boolean} isRough
 * @property {import("./panel.js").Layout} [layout]
 * @property {import("./teaching/code-pane.js").Verdict} [ownScene]
 *
 * @typedef {object} Picture See `Session.picture`.
 * @property {number} width
 * @property {number} height
 * @property {number} milliseconds
 * @property {number} samples
 * @property {number} triangles
 * @property {Record<string, number>} timings
 * @property {string[]} notes
 * @property {import("./labels.js").Label[]} labels
 * @property {import("./teaching/index.js").Lesson} lesson
 *
 * @typedef {"crash" | "hang" | "request"} RestartCause
 * @typedef {object} Events
 * @property {Report} report After every answer from Python.
 * @property {import("./panel.js").Layout} layout The scene or its controls have changed.
 * @property {Picture} frame A new picture is on the canvas.
 * @property {{x: number, y: number, u: number, v: number}} click On the picture: its pixel, and 0 to 1.
 * @property {{source: "link" | "reload", extras: Record<string, any>}} restore `extras` has been
 *   replaced with these.
 * @property {{cause: RestartCause}} restart A new worker has the scene, and has not drawn yet.
 * @property {{tab: string}} tab
 */

const SECONDS_UNTIL_BUSY = 3;
const SECONDS_UNTIL_HUNG = 20;
const SECONDS_UNTIL_STALLED = 90;

/** An error of Python's, worded for the user. */
export class Refusal extends Error {}

export class Playground {
  report = BUILD.report;
  layout = /** @type {import("./panel.js").Layout} */ (BUILD.report.layout);
  /** Plain data that rides along in links, reloads and restarts. @type {Record<string, any>} */
  extras = {};
  /** @type {import("./files.js").Holdings} */
  files = { drops: {}, held: {} };
  /** Each may take a .py file that the user opens, and says whether it did. The first is asked first.
   * @type {((text: string, filename: string) => boolean)[]} */
  sourceReaders = [];
  /** Set while a model loads. @type {((fraction: number) => void) | undefined} */
  onLoadProgress;
  #events = new EventTarget();
  #engine = this.#newEngine();
  /** What a restart returns to: the last state that gave a picture. @type {State | undefined} */
  #keptState;
  #restartsSinceFrame = 0;
  #isInterrupted = true;

  constructor() {
    this.on("frame", () => {
      this.keepThisView();
      this.#restartsSinceFrame = 0;
      if (!this.#isInterrupted) return;
      this.#isInterrupted = false;
      document.body.dataset.state = "running";
      hideProgress();
    });
  }

  get hasStarted() {
    return this.report !== BUILD.report;
  }

  /** @returns {State} */
  get state() {
    return { ...this.report.state, tab: document.body.dataset.tab, extras: this.extras };
  }

  /**
   * @template {keyof Events} Name
   * @param {Name} name
   * @param {(detail: Events[Name]) => void} listener
   * @param {AddEventListenerOptions} [options]
   */
  on(name, listener, options) {
    const hear = (/** @type {Event} */ event) =>
      listener(/** @type {CustomEvent} */ (event).detail);
    this.#events.addEventListener(name, hear, options);
  }

  /** @template {keyof Events} Name @param {Name} name @param {Events[Name]} detail */
  emit(name, detail) {
    this.#events.dispatchEvent(new CustomEvent(name, { detail }));
  }

  /** The whole reply to a request, errors and warnings included.
   * @param {import("./engine.js").Request} request */
  async ask(request) {
    const reply = await this.#engine.ask(request);
    if (reply.report) {
      this.report = reply.report;
      if (reply.report.layout) this.emit("layout", (this.layout = reply.report.layout));
      this.emit("report", reply.report);
    }
    return reply;
  }

  /**
   * Call a method of the Python session. Rejects with a `Refusal`, or as `Interrupted` by a restart.
   * @param {string} method
   * @param {any[]} args
   */
  async call(method, ...args) {
    const { result, error, warnings } = await this.ask({ method, args });
    if (warnings?.length) notify("warning", "warning", warnings);
    if (error !== undefined) throw new Refusal(error);
    return result;
  }

  /** Like `call`, but a refusal is shown to the user. @param {string} method @param {any[]} args */
  async attempt(method, ...args) {
    try {
      const result = await this.call(method, ...args);
      dismiss("refusal");
      return result;
    } catch (error) {
      if (error instanceof Refusal) notify("refusal", "error", error.message);
      else if (!(error instanceof Interrupted)) throw error;
    }
  }

  /** Replace the whole view. If Python refuses, nothing changes. @param {State} state */
  async restore(state) {
    await this.call("restore", { ...state, extras: undefined });
  }

  /** Show a .py file in the editor that it belongs to. @param {string} text @param {string} filename */
  openSource(text, filename) {
    this.sourceReaders.some((read) => read(text, filename));
  }

  /** Make a restart return to the present view, even before it has been drawn. */
  keepThisView() {
    this.#keptState = this.report.state;
  }

  /** Replace the worker, keeping the scene, settings, camera and model. @param {RestartCause} cause */
  async restart(cause = "request") {
    const state = this.#keptState ?? this.report.state;
    this.#engine.stop();
    this.#engine = this.#newEngine();
    this.#isInterrupted = true;
    document.body.dataset.state = "loading";
    showProgress("Restarting Python", 0);
    // If it fails again before a single picture, the model or the scene is the likely cause.
    const isSuspect = ++this.#restartsSinceFrame > 2;
    if (isSuspect) this.#setAside(state);
    const steps = [
      !isSuspect && this.#reopenFiles(),
      this.attempt("restore", isSuspect ? BUILD.report.state : state),
    ];
    this.emit("restart", { cause });
    await Promise.allSettled(steps);
  }

  /** @param {string} reason */
  failedToDraw(reason) {
    if (this.#isInterrupted) hideProgress();
    notify("frame", "error", `This frame could not be drawn. ${reason}`);
  }

  async #reopenFiles() {
    if (!Object.keys(this.files.drops).length) return;
    const job = { ...this.files, newDrop: null, ticket: "" };
    const { error } = await this.ask({ method: "open_files", args: [job] });
    if (error !== undefined) notify("load", "error", error);
  }

  /** Leave a view that keeps failing, with a way back to it. @param {State} state */
  #setAside(state) {
    const { files } = this;
    this.files = { drops: {}, held: {} };
    const act = () => {
      dismiss("restart");
      [this.files, this.#keptState, this.#restartsSinceFrame] = [files, state, 0];
      this.restart();
    };
    const text = "Python was stopped three times over that view, so here is the first scene.";
    notify("restart", "warning", text, { label: "Try it again", act });
  }

  #newEngine() {
    return new Engine({
      onProgress: (fraction, label) => {
        if (label || !this.onLoadProgress)
          showProgress(label || "Reading your files again", fraction);
        else this.onLoadProgress(fraction);
      },
      onSilence: (seconds) => this.#waitedFor(seconds),
      onFailure: (cause) => this.#recover("crash", cause),
    });
  }

  /** @param {number} seconds */
  #waitedFor(seconds) {
    if (!this.#engine.isReady) {
      if (seconds >= SECONDS_UNTIL_STALLED)
        this.#giveUp("Python has made no progress for a while.");
    } else if (this.onLoadProgress) {
      // A load has a progress bar and a way out of its own.
    } else if (seconds >= SECONDS_UNTIL_HUNG) {
      this.#recover("hang", `Python gave no answer for ${seconds} seconds.`);
    } else if (seconds >= SECONDS_UNTIL_BUSY) {
      showProgress("Python is busy", undefined, { label: "Stop", act: () => this.restart("hang") });
    } else if (seconds === 0 && !this.#isInterrupted) {
      hideProgress();
    }
  }

  /** @param {RestartCause} cause @param {string} reason */
  #recover(cause, reason) {
    if (!this.#engine.isReady || this.#restartsSinceFrame > 2) return this.#giveUp(reason);
    notify("restart", "warning", ["Python was restarted, with your settings.", reason]);
    this.restart(cause);
  }

  /** @param {string} reason */
  #giveUp(reason) {
    this.#engine.stop();
    hideProgress();
    dismiss("restart");
    byId("failure-reason").textContent = reason.trim().split("\n").at(-1);
    document.body.dataset.state = "error";
  }
}
