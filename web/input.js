// Pointer, wheel and keys, gathered for the next frame. Python decides what they mean.
import { Pointers } from "../py/rasterlab/navigation/pointers.js";
import { takesText } from "./dom.js";

const CLICK_SLACK = 4;
const FLIGHT_KEYS = /^Key[WASDQE]$/;
/** @type {Record<string, string>} */
const ZOOM_KEYS = { "+": "+", "=": "+", "-": "-", _: "-" };

export class Input {
  #pointers;
  /** Names for Python, by `event.code`. @type {Map<string, string>} */
  #held = new Map();
  /** A tap that is over before the next frame still counts. @type {Set<string>} */
  #tapped = new Set();
  #isShifted = false;
  #canvas;
  #onInput;

  /**
   * @param {HTMLCanvasElement} canvas
   * @param {import("./playground.js").Playground} playground
   * @param {() => void} onInput
   */
  constructor(canvas, playground, onInput) {
    this.#canvas = canvas;
    this.#onInput = onInput;
    this.#pointers = new Pointers(canvas, onInput);
    this.#listenToClicks(playground);
    this.#listenToKeys(playground);
  }

  get isWaiting() {
    return this.#pointers.contacts.length + this.#held.size + this.#tapped.size > 0;
  }

  /** Everything since the last call. */
  take() {
    const keys = new Set([...this.#held.values(), ...this.#tapped]);
    if (this.#isShifted) keys.add("Shift");
    this.#tapped.clear();
    return { contacts: this.#pointers.contacts.splice(0), keys: [...keys] };
  }

  /** @param {import("./playground.js").Playground} playground */
  #listenToClicks(playground) {
    const canvas = this.#canvas;
    let pressedAt = { clientX: 0, clientY: 0 };
    canvas.addEventListener("pointerdown", (event) => (pressedAt = event));
    canvas.onclick = (event) => {
      const slip = Math.hypot(event.clientX - pressedAt.clientX, event.clientY - pressedAt.clientY);
      const { x: u, y: v } = this.#pointers.place(event);
      if (slip > CLICK_SLACK || Math.min(u, v) < 0 || Math.max(u, v) >= 1) return;
      const [x, y] = [Math.floor(u * canvas.width), Math.floor(v * canvas.height)];
      playground.emit("click", { x, y, u, v });
    };
  }

  /** @param {import("./playground.js").Playground} playground */
  #listenToKeys(playground) {
    /** @param {KeyboardEvent} event */
    const nameOf = ({ target, code, key }) => {
      const isFlying = playground.report.settings.fly && !(target instanceof HTMLSelectElement);
      if (isFlying && FLIGHT_KEYS.test(code)) return code;
      if (target === this.#canvas) return key.startsWith("Arrow") ? key : ZOOM_KEYS[key];
    };
    addEventListener("keydown", (event) => {
      this.#isShifted = event.shiftKey;
      const name = nameOf(event);
      // macOS sends no keyup for a key that is let go while Command is down.
      if (event.metaKey) this.#held.clear();
      if (!name || event.ctrlKey || event.metaKey || event.altKey || takesText(event.target))
        return;
      event.preventDefault();
      this.#held.set(event.code, name);
      this.#tapped.add(name);
      this.#onInput();
    });
    addEventListener("keyup", (event) => {
      this.#isShifted = event.shiftKey;
      this.#held.delete(event.code);
    });
    addEventListener("blur", () => this.#held.clear());
  }
}
