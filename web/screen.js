// The frame loop: one frame in Python at a time, and none when nothing would change.
import { Interrupted } from "./engine.js";
import { Input } from "./input.js";
import { dismiss, notify } from "./notices.js";

const MS_UNTIL_AT_REST = 150;
const BLOCKY_BELOW = 0.35;

export class Screen {
  #playground;
  #canvas;
  #context;
  #input;
  #room = [0, 0, 1];
  #isInView = true;
  #isAwaitingRefresh = false;
  #isDrawing = false;
  /** The display refreshed while Python drew, so the next frame should start without waiting. */
  #isBehind = false;
  #isAtRest = false;
  /** After an error in a frame, only the user's next action tries again. */
  #hasFailed = false;
  /** When the previous frame began, unless the loop has slept since. @type {number | undefined} */
  #lastStart;
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  #restTimer;
  /** @type {ArrayBuffer | undefined} */
  #spare;

  /** @param {HTMLCanvasElement} canvas @param {import("./playground.js").Playground} playground */
  constructor(canvas, playground) {
    this.#playground = playground;
    this.#canvas = canvas;
    this.#context = /** @type {CanvasRenderingContext2D} */ (
      canvas.getContext("2d", { willReadFrequently: true })
    );
    this.#input = new Input(canvas, playground, () => this.#wake());
    playground.on("report", () => this.#wake());
    playground.on("restart", () => this.#wake());
    new ResizeObserver(() => this.#wake()).observe(canvas);
    new IntersectionObserver((entries) => {
      this.#isInView = entries.at(-1)?.isIntersecting ?? true;
      this.#wake();
    }).observe(canvas);
    document.addEventListener("visibilitychange", () => {
      this.#lastStart = undefined;
      this.#wake();
    });
  }

  /** The picture at its best, even while it moves. @returns {Promise<Blob | null>} */
  async photograph() {
    this.#show(await this.#playground.ask({ method: "picture", args: [] }));
    return new Promise((resolve) => this.#canvas.toBlob(resolve));
  }

  #roomNow() {
    return [this.#canvas.clientWidth, this.#canvas.clientHeight, devicePixelRatio];
  }

  get #hasWork() {
    const { isMoving, isStale, isRough } = this.#playground.report;
    const isResized = String(this.#roomNow()) !== String(this.#room);
    const isOwed = isStale || isResized || (isRough && this.#isAtRest);
    return isOwed || this.#input.isWaiting || (isMoving && this.#isInView);
  }

  #wake() {
    if (!this.#isDrawing) this.#hasFailed = false;
    if (this.#isAwaitingRefresh) return;
    this.#isAwaitingRefresh = true;
    requestAnimationFrame(() => {
      this.#isAwaitingRefresh = false;
      if (this.#isDrawing) this.#isBehind = true;
      else this.#drawIfNeeded();
    });
  }

  async #drawIfNeeded() {
    if (this.#hasFailed || document.hidden || !this.#hasWork) {
      this.#lastStart = undefined;
      return;
    }
    const now = performance.now();
    const seconds = (now - (this.#lastStart ?? now - 1000 / 60)) / 1000;
    const { contacts, keys } = this.#input.take();
    const args = [seconds, (this.#room = this.#roomNow()), contacts, keys, this.#isAtRest];
    const spare = this.#spare;
    this.#lastStart = now;
    this.#spare = undefined;
    this.#isDrawing = true;
    this.#isBehind = this.#isAtRest = false;
    this.#wake();
    try {
      this.#show(await this.#playground.ask({ method: "tick", args, spare }));
    } catch (error) {
      if (!(error instanceof Interrupted)) throw error;
      this.#room = [];
      this.#hasFailed = document.body.dataset.state === "error";
    } finally {
      this.#isDrawing = false;
    }
    if (this.#isBehind && !this.#hasFailed) this.#drawIfNeeded();
  }

  /** @param {import("./engine.js").Reply} reply */
  #show({ result: picture, pixels, error, warnings }) {
    if (warnings?.length) notify("warning", "warning", warnings);
    if (error !== undefined) {
      this.#hasFailed = true;
      this.#playground.failedToDraw(error);
    }
    if (!pixels) return;
    dismiss("frame");
    const { width, height } = picture;
    const canvas = this.#canvas;
    if (canvas.width !== width || canvas.height !== height)
      Object.assign(canvas, { width, height });
    this.#context.putImageData(new ImageData(new Uint8ClampedArray(pixels), width, height), 0, 0);
    const isBlocky = !this.#playground.layout.isSolid || height < BLOCKY_BELOW * this.#room[1];
    canvas.classList.toggle("blocky", isBlocky);
    this.#spare = pixels;
    this.#restSoon();
    this.#playground.emit("frame", picture);
  }

  #restSoon() {
    clearTimeout(this.#restTimer);
    const { isRough, isMoving } = this.#playground.report;
    if (!isRough || isMoving) return;
    this.#restTimer = setTimeout(() => {
      this.#isAtRest = true;
      this.#wake();
    }, MS_UNTIL_AT_REST);
  }
}
