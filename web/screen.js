// The frame loop: at most one frame for each refresh of the display, and none if nothing changes.
import { Interrupted } from "./engine.js";
import { Input } from "./input.js";
import { dismiss, notify } from "./notices.js";

const MS_UNTIL_AT_REST = 150;
const MS_OF_A_QUICK_FRAME = 30;
const BLOCKY_BELOW = 0.35;

export class Screen {
  #playground;
  #canvas;
  #context;
  #input;
  #room = [0, 0, 1];
  #isInView = true;
  #isAwaitingRefresh = false;
  #framesInPython = 0;
  #wasQuick = false;
  #lastInputAt = 0;
  /** The display refreshed while Python drew, so the next frame should start without waiting. */
  #isBehind = false;
  #isAtRest = false;
  /** After an error in a frame, only the user's next action tries again. */
  #hasFailed = false;
  /** When the previous frame began, unless the loop has slept since. @type {number | undefined} */
  #lastStart;
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  #restTimer;
  /** Buffers to hand back to the worker. @type {ArrayBuffer[]} */
  #spares = [];

  /** @param {HTMLCanvasElement} canvas @param {import("./playground.js").Playground} playground */
  constructor(canvas, playground) {
    this.#playground = playground;
    this.#canvas = canvas;
    this.#context = /** @type {CanvasRenderingContext2D} */ (
      canvas.getContext("2d", { willReadFrequently: true })
    );
    this.#input = new Input(canvas, playground, () => {
      this.#lastInputAt = performance.now();
      this.#wake();
    });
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
    if (this.#framesInPython === 0) this.#hasFailed = false;
    if (this.#isAwaitingRefresh) return;
    this.#isAwaitingRefresh = true;
    requestAnimationFrame(() => {
      this.#isAwaitingRefresh = false;
      if (this.#hasRoom) this.#drawIfNeeded();
      else this.#isBehind = true;
    });
  }

  /** A second frame in the queue saves Python the wait between frames, but would delay a drag. */
  get #hasRoom() {
    const isHandsOff = performance.now() - this.#lastInputAt > MS_UNTIL_AT_REST;
    const mayQueue = this.#playground.report.isMoving && this.#wasQuick && isHandsOff;
    return this.#framesInPython < (mayQueue ? 2 : 1);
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
    const spare = this.#spares.pop();
    this.#lastStart = now;
    this.#framesInPython++;
    this.#isBehind = this.#isAtRest = false;
    this.#wake();
    try {
      this.#show(await this.#playground.ask({ method: "tick", args, spare }));
    } catch (error) {
      if (!(error instanceof Interrupted)) throw error;
      this.#room = [];
      this.#hasFailed = document.body.dataset.state === "error";
    } finally {
      this.#framesInPython--;
    }
    if (this.#isBehind && this.#hasRoom) this.#drawIfNeeded();
  }

  /** @param {import("./engine.js").Reply} reply */
  #show({ result: picture, pixels, error, warnings }) {
    if (warnings?.length) notify("warning", "warning", warnings);
    if (error !== undefined) {
      this.#hasFailed = true;
      this.#playground.failedToDraw(error);
    }
    if (!pixels) return;
    this.#hasFailed = false;
    dismiss("frame");
    const { width, height } = picture;
    const canvas = this.#canvas;
    if (canvas.width !== width || canvas.height !== height)
      Object.assign(canvas, { width, height });
    this.#context.putImageData(new ImageData(new Uint8ClampedArray(pixels), width, height), 0, 0);
    const isBlocky = this.#playground.layout.isBlocky || height < BLOCKY_BELOW * this.#room[1];
    canvas.classList.toggle("blocky", isBlocky);
    this.#spares = [...this.#spares.slice(-1), pixels];
    this.#wasQuick = picture.milliseconds < MS_OF_A_QUICK_FRAME;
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
