// Puts Python's pictures on canvases: the three that are compared, and the turning teapot.
import { byId } from "../dom.js";

/**
 * @typedef {{width: number, height: number, rgba: string}} Encoded See `tutor._encoded`.
 * @typedef {object} Pictures
 * @property {Encoded} [yours]
 * @property {Encoded} [expected]
 * @property {Encoded} [difference]
 * @property {number} [differing]
 * @property {string} [problem] Why `yours` is missing.
 */

const FRAMES = 48;
const FRAMES_PER_SECOND = 12;
const FIRST_WIDTH = 80;
const WIDEST = 256;
/** The larger frames are sized to take about this long, so that an edit never waits longer. */
const MS_PER_LARGE_FRAME = 1300;

/** @param {Encoded} picture */
function decoded({ width, rgba }) {
  const bytes = Uint8ClampedArray.from(atob(rgba), (letter) => letter.charCodeAt(0));
  return new ImageData(bytes, width);
}

/** With no image, it is cleared. @param {HTMLCanvasElement} canvas @param {ImageData} [image] */
function paint(canvas, image) {
  Object.assign(canvas, { width: image?.width ?? 4, height: image?.height ?? 3 });
  if (image) canvas.getContext("2d")?.putImageData(image, 0, 0);
}

/** @param {Pictures} pictures */
export function showPictures(pictures) {
  for (const kind of /** @type {const} */ (["yours", "expected", "difference"])) {
    paint(byId(`picture-${kind}`), pictures[kind] && decoded(pictures[kind]));
  }
  const { differing, problem = "" } = pictures;
  byId("picture-count").textContent = differing ? `${differing} px` : differing === 0 ? "none" : "";
  byId("picture-problem").textContent = problem;
}

/** One turn of the teapot. Each frame is shown as it is drawn. Then the turn is replayed, while a
 * larger one is drawn to take its place. */
export class Film {
  #canvas = byId("film").querySelector("canvas");
  #code = "";
  /** A whole turn. @type {ImageData[]} */
  #finished = [];
  /** @type {ImageData[]} */
  #drawing = [];
  /** Of the turn that is being drawn; 0 when there is no more to draw. */
  #width = FIRST_WIDTH;
  #milliseconds = 0;
  #position = 0;
  #isPaused = false;
  /** @type {ReturnType<typeof setInterval> | undefined} */
  #replay;

  constructor() {
    byId("film-pause").onclick = () => this.#pause(!this.#isPaused);
    this.#pause(matchMedia("(prefers-reduced-motion: reduce)").matches);
  }

  get isDrawn() {
    return this.#width === 0;
  }

  /** Frames that other code drew are dropped. @param {string} code */
  start(code) {
    if (code !== this.#code) {
      [this.#code, this.#width, this.#milliseconds] = [code, FIRST_WIDTH, 0];
      [this.#finished, this.#drawing, this.#position] = [[], [], 0];
      byId("film-progress").textContent = "";
      paint(this.#canvas);
    }
    this.#replay ??= setInterval(() => this.#advance(), 1000 / FRAMES_PER_SECOND);
  }

  stop() {
    clearInterval(this.#replay);
    this.#replay = undefined;
  }

  /** @param {(degrees: number, width: number) => Promise<Pictures>} draw */
  async drawFrame(draw) {
    const began = performance.now();
    const { yours, problem } = await draw((this.#drawing.length * 360) / FRAMES, this.#width);
    if (!yours) {
      this.#width = 0;
      if (!this.#finished.length) byId("film-progress").textContent = problem;
      else this.#describe();
      return;
    }
    this.#milliseconds += performance.now() - began;
    const count = this.#drawing.push(decoded(yours));
    if (!this.#finished.length && (count === 1 || !this.#isPaused)) {
      paint(this.#canvas, this.#drawing[(this.#position = count - 1)]);
    }
    if (count === FRAMES) this.#finishTurn();
    this.#describe();
  }

  #finishTurn() {
    const room = Math.sqrt(MS_PER_LARGE_FRAME / (this.#milliseconds / FRAMES));
    const larger = Math.min(4 * Math.floor((FIRST_WIDTH * room) / 4), WIDEST);
    this.#width = this.#finished.length || larger < 1.25 * FIRST_WIDTH ? 0 : larger;
    [this.#finished, this.#drawing] = [this.#drawing, []];
    paint(this.#canvas, this.#finished[this.#position]);
  }

  #describe() {
    const progress = `frame ${this.#drawing.length + 1} of ${FRAMES}`;
    byId("film-progress").textContent = !this.#finished.length
      ? `Drawing ${progress}.`
      : this.#width
        ? `Replaying, while a larger turn is drawn: ${progress}.`
        : `Replaying its ${FRAMES} frames.`;
  }

  #advance() {
    if (this.#isPaused || !this.#finished.length) return;
    this.#position = (this.#position + 1) % FRAMES;
    paint(this.#canvas, this.#finished[this.#position]);
  }

  /** @param {boolean} isPaused */
  #pause(isPaused) {
    this.#isPaused = isPaused;
    byId("film-pause").textContent = isPaused ? "Turn" : "Hold still";
  }
}
