// The exercises: a lesson, an editor, and what Python makes of the code in it.
// Python is sent only what is in the store, and code from outside gets there only by consent.
import { byId, download, element } from "../dom.js";
import { Interrupted } from "../engine.js";
import { textOf } from "../files.js";
import { dismiss, notify } from "../notices.js";
import { isAgreed, works } from "../store.js";
import { consentBox } from "../teaching/consent.js";
import { Editor } from "../teaching/editor.js";
import { Film, showPictures } from "./pictures.js";
import { addVersion, currentTexts, edit, versionsOf } from "./texts.js";
import { addressOf, showVerdict, showWaiting } from "./verdict.js";
import STYLE from "./view.css" with { type: "text" };
import MARKUP from "./view.html" with { type: "text" };

/**
 * @typedef {object} Exercise See `Tutor.course`.
 * @property {string} name
 * @property {string} title
 * @property {string} lesson
 * @property {string} starter
 * @property {string} hint
 * @property {string} answer The address of its source, in the site.
 * @property {string | null} figure
 *
 * @typedef {{text: string, hold: "link" | "file" | "stored"}} Arrival Code that waits for consent.
 */

const MS_AFTER_TYPING = 350;

export class ExercisesView {
  /** Of the exercise on screen. */
  name = "";
  #playground;
  /** @type {Exercise[]} */
  #course = [];
  /** @type {Promise<boolean> | undefined} */
  #started;
  /** Made by `#build`, once Python has sent the course. */
  #parts = /** @type {{editor: Editor, film: Film, consent: ReturnType<typeof consentBox>}} */ ({});
  /** What the editor's next edit is based on. */
  #work = /** @type {import("../store.js").Draft} */ ({});
  /** @type {Arrival | undefined} */
  #arrival;
  /** The exercises whose code Python was stopped in. They wait for Run. @type {Set<string>} */
  #stopped = new Set();
  /** @type {Record<string, import("./verdict.js").Verdict["status"]>} */
  #statuses = {};
  /** Aborting it abandons the review that is under way. */
  #review = new AbortController();
  /** The exercise of each question that Python has yet to answer, oldest first. @type {string[]} */
  #unanswered = [];
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  #typingTimer;

  /** @param {import("../playground.js").Playground} playground */
  constructor(playground) {
    this.#playground = playground;
    playground.on("restart", ({ cause }) => {
      const [suspect] = this.#unanswered;
      if (suspect && cause !== "request") this.#stopped.add(suspect);
      if (this.#isOnScreen) this.#showCode();
    });
    addEventListener("storage", () => {
      const isChanged = this.#isOnScreen && this.#stored().text !== this.#work.text;
      if (isChanged && !this.#arrival) this.#showCode();
    });
  }

  /** Gives whether the view is ready to be shown. */
  start() {
    return (this.#started ??= this.#playground.attempt("exercises.course").then((course) => {
      if (course) this.#build(course);
      else this.#started = undefined;
      return Boolean(course);
    }));
  }

  /** With no such exercise, the one that was last worked on. @param {unknown} name */
  show(name) {
    const wanted = [name, this.name, works("exercise")[0]?.name];
    const names = this.#course.map((exercise) => exercise.name);
    this.name = String(wanted.find((each) => names.includes(String(each))) ?? names[0]);
    this.#arrival = undefined;
    this.#showLesson();
    this.#showCode();
  }

  leave() {
    this.#abandonReview();
    this.#parts.film?.stop();
    this.#playground.extras.exercise = undefined;
  }

  /** From a link, or from before a reload. @param {any} shared @param {"link" | "reload"} source */
  receive({ name, text }, source) {
    this.show(name);
    if (typeof text !== "string" || name !== this.name || text === this.#work.text) return;
    if (source === "reload" && isAgreed("exercise", text)) return;
    this.#arrival = { text, hold: source === "link" ? "link" : "stored" };
    this.#showCode();
  }

  /** @param {string} text A file from Download. */
  async receiveFile(text) {
    const isReadable = await this.#playground.attempt("exercises.read", text);
    this.show(this.name);
    if (!isReadable) return;
    this.#arrival = { text, hold: "file" };
    this.#showCode();
  }

  get #isOnScreen() {
    return Boolean(this.name) && !byId("exercises").hidden;
  }

  get #index() {
    return this.#course.findIndex(({ name }) => name === this.name);
  }

  get #isFinale() {
    return this.#index === this.#course.length - 1;
  }

  /** @returns {import("../store.js").Draft} */
  #stored() {
    const { name, starter } = this.#course[this.#index];
    return versionsOf(name)[0] ?? { kind: "exercise", name, text: starter };
  }

  /** @param {Exercise[]} course */
  #build(course) {
    this.#course = course;
    document.head.append(element("style", {}, STYLE));
    byId("exercises").innerHTML = MARKUP;
    const consent = consentBox(
      () => this.#agree(),
      () => this.#discard(),
    );
    byId("exercise-editor").before(consent.box);
    const onEdit = (/** @type {string} */ text) => this.#edited(text);
    const editor = new Editor(byId("exercise-editor"), "", onEdit, "Exercise code");
    this.#parts = { editor, film: new Film(), consent };
    byId("exercise-steps").append(
      ...course.map(({ name, title }, index) => {
        const link = element("a", { href: `#exercises/${name}`, title }, String(index + 1));
        return element("li", {}, link);
      }),
    );
    byId("exercise-restart").onclick = () => this.#replaceWith(this.#course[this.#index].starter);
    const versions = byId("exercise-versions");
    versions.onchange = () => {
      const chosen = versionsOf(this.name).find(({ id }) => id === versions.value);
      if (chosen) this.#replaceWith(chosen.text);
    };
    byId("exercises-download").onclick = async () => {
      const source = await this.#playground.attempt("exercises.write", currentTexts());
      if (source) download("work.py", new Blob([source]));
    };
    const picker = byId("exercises-file");
    byId("exercises-open").onclick = () => picker.click();
    picker.onchange = async () => {
      const [file] = picker.files;
      if (file) await this.receiveFile(await textOf(file));
      picker.value = "";
    };
  }

  #showLesson() {
    const { title, lesson, hint, figure, answer } = this.#course[this.#index];
    byId("exercise-number").textContent = this.#isFinale ? "Finale" : `Exercise ${this.#index + 1}`;
    byId("exercise-title").textContent = title;
    byId("exercise-lesson").innerHTML = lesson;
    const diagram = figure ? element("img", { src: addressOf(figure), alt: "" }) : "";
    byId("exercise-lesson").firstElementChild.after(diagram);
    byId("exercise-hint").open = false;
    byId("exercise-hint").lastElementChild.textContent = hint;
    byId("exercise-answer").href = answer;
    byId("exercises").classList.toggle("finale", this.#isFinale);
    byId("film").hidden = true;
    this.#parts.film.stop();
    showPictures({});
    showWaiting("Checking");
    byId("exercise-title").closest(".lesson").scrollTop = 0;
    byId("exercise-title").focus({ preventScroll: true });
    scrollTo({ top: 0, behavior: "instant" });
  }

  /** Fill the editor, with no Undo that could bring back code that was never agreed to. */
  #showCode() {
    this.#work = this.#stored();
    this.#parts.editor.reset((this.#arrival ?? this.#work).text);
    byId("exercise-editor").querySelector(".cm-scroller").scrollTop = 0;
    this.#showState();
    this.#startReview();
  }

  #showState() {
    const hold = this.#arrival?.hold ?? (this.#stopped.has(this.name) ? "hang" : undefined);
    this.#parts.consent.show(hold);
    byId("exercises").dataset.hold = hold ?? "";
    byId("exercise-tools").hidden = Boolean(this.#arrival);

    const versions = versionsOf(this.name);
    byId("exercise-versions").parentElement.hidden = versions.length < 2;
    byId("exercise-versions").replaceChildren(
      ...versions.map(({ id, savedAt, text }, index) => {
        const when = new Date(savedAt).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });
        const lines = text.trimEnd().split("\n").length;
        return new Option(`${index ? when : "Current"} · ${lines} lines`, id);
      }),
    );

    const { text } = hold === "file" ? this.#work : (this.#arrival ?? this.#work);
    const isUntouched = text === this.#course[this.#index].starter;
    this.#playground.extras.exercise = { name: this.name, text: isUntouched ? undefined : text };
    this.#showProgress();
  }

  #showProgress() {
    this.#course.forEach(({ name, title }, index) => {
      const link = byId("exercise-steps").children[index].firstElementChild;
      const status = this.#statuses[name] ?? "not started";
      link.dataset.status = status;
      link.ariaLabel = `${index + 1}. ${title}: ${status}`;
      link.ariaCurrent = name === this.name ? "step" : null;
    });
    const total = this.#course.length;
    byId("exercise-progress").textContent = `${this.#passed.length} of ${total} passed`;
  }

  get #passed() {
    return this.#course.filter(({ name }) => this.#statuses[name] === "passed");
  }

  /** @param {string} text */
  #edited(text) {
    if (this.#arrival) this.#arrival.text = text;
    else this.#work = edit(this.#work, text);
    this.#showState();
    this.#abandonReview();
    this.#typingTimer = setTimeout(() => this.#startReview(), MS_AFTER_TYPING);
  }

  /** @param {string} text */
  #replaceWith(text) {
    if (text !== this.#work.text) addVersion(this.name, text);
    this.#stopped.delete(this.name);
    this.#showCode();
  }

  async #agree() {
    const arrival = this.#arrival;
    if (arrival?.hold === "file") {
      const texts = await this.#playground.attempt("exercises.read", arrival.text);
      if (!texts) return;
      const current = currentTexts();
      // An exercise that the file leaves undone takes nothing away.
      const taken = this.#course.filter(
        ({ name, starter }) => texts[name] && ![starter, current[name]].includes(texts[name]),
      );
      for (const { name } of taken) addVersion(name, texts[name]);
      const replaced = taken.filter(({ name }) => name in current).length;
      const kept = replaced ? " What they replace is kept under Versions." : "";
      notify("exercises", "news", `Exercises that the file changed: ${taken.length}.${kept}`);
    } else if (arrival) addVersion(this.name, arrival.text);
    this.#arrival = undefined;
    this.#stopped.delete(this.name);
    dismiss("restart");
    this.#showCode();
    byId("exercise-verdict").focus({ preventScroll: true });
  }

  #discard() {
    if (!this.#arrival) return this.#replaceWith(this.#course[this.#index].starter);
    this.#arrival = undefined;
    this.#showCode();
    byId("exercise-verdict").focus({ preventScroll: true });
  }

  #abandonReview() {
    clearTimeout(this.#typingTimer);
    this.#review.abort(new Interrupted());
  }

  #startReview() {
    this.#abandonReview();
    this.#review = new AbortController();
    this.#reviewUntil(this.#review.signal).catch((error) => {
      if (!(error instanceof Interrupted)) notify("exercises", "error", error.message);
    });
  }

  /** One exercise to a question, so that a hang is laid at the right door, and an edit soon heard.
   * @param {AbortSignal} signal */
  async #reviewUntil(signal) {
    const texts = currentTexts();
    for (const name of this.#stopped) texts[name] = "";
    /** @type {(name: string, method: string, ...args: unknown[]) => Promise<any>} */
    const ask = async (name, method, ...args) => {
      this.#unanswered.push(name);
      const result = await this.#playground
        .call(`exercises.${method}`, texts, ...args)
        .finally(() => this.#unanswered.shift());
      signal.throwIfAborted();
      return result;
    };

    const isHeld = Boolean(this.#arrival) || this.#stopped.has(this.name);
    if (isHeld) {
      showWaiting("This code has not run");
      showPictures({});
      byId("film").hidden = true;
    }
    for (const { name } of this.#course) {
      if (!(name in texts) && name !== this.name) continue;
      /** @type {import("./verdict.js").Verdict} */
      const verdict = await ask(name, "check", name);
      this.#statuses[name] = this.#stopped.has(name) ? "failed" : verdict.status;
      this.#showProgress();
      if (name !== this.name || isHeld) continue;
      this.#showVerdict(verdict);
      byId("film").hidden = !this.#isFinale || verdict.status === "failed";
      if (byId("film").hidden) showPictures(await ask(name, "compare", name));
    }
    if (byId("film").hidden) return;

    const { film } = this.#parts;
    byId("film-credit").textContent = this.#credit();
    film.start(JSON.stringify(this.#passed.map(({ name }) => texts[name])));
    while (!film.isDrawn) await film.drawFrame((...view) => ask(this.name, "frame", ...view));
  }

  #credit() {
    const [passed, total] = [this.#passed.length, this.#course.length];
    if (passed === total) return "Drawn wholly by your code.";
    return passed ? "Drawn by your code and the textbook's." : "Drawn by the textbook, so far.";
  }

  /** @param {import("./verdict.js").Verdict} verdict */
  #showVerdict(verdict) {
    const undone = this.#course.find((exercise) => !this.#passed.includes(exercise));
    const next = this.#course[this.#index + 1] ?? undone;
    const href = `#exercises/${next?.name}`;
    const onward = next ? element("a", { className: "onward", href }, `Next: ${next.title}`) : "";
    const praise = next
      ? "Later exercises get your code in place of the textbook's."
      : "You have written a rasterizer. Download keeps all of it as one Python file.";
    showVerdict(verdict, praise, onward);
    const { line, advice: message } = verdict.failure ?? { line: null, advice: "" };
    this.#parts.editor.mark([{ line, message, severity: "error" }]);
  }
}
