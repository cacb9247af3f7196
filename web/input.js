// Pointer, wheel and keys, gathered for the next frame. Python decides what they mean.
import { takesText } from "./dom.js";

const BUTTONS = ["left", "middle", "right"];
const PIXELS_PER_WHEEL_UNIT = [1, 32, 400];
const CLICK_SLACK = 4;
const FLIGHT_KEYS = /^Key[WASDQE]$/;
/** @type {Record<string, string>} */
const ZOOM_KEYS = { "+": "+", "=": "+", "-": "-", _: "-" };

export class Input {
  /** @type {Record<string, any>[]} */
  #contacts = [];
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
    this.#listenToPointers(playground);
    this.#listenToKeys(playground);
  }

  get isWaiting() {
    return this.#contacts.length + this.#held.size + this.#tapped.size > 0;
  }

  /** Everything since the last call. */
  take() {
    const keys = new Set([...this.#held.values(), ...this.#tapped]);
    if (this.#isShifted) keys.add("Shift");
    this.#tapped.clear();
    return { contacts: this.#contacts.splice(0), keys: [...keys] };
  }

  /** From 0 to 1 over the picture, which may be narrower than its element. @param {MouseEvent} event */
  #place(event) {
    const box = this.#canvas.getBoundingClientRect();
    const { width, height } = this.#canvas;
    const fit = Math.min(box.width / width, box.height / height);
    return {
      x: 0.5 + (event.clientX - box.x - box.width / 2) / (width * fit),
      y: 0.5 + (event.clientY - box.y - box.height / 2) / (height * fit),
    };
  }

  /** @param {string} action @param {MouseEvent & Partial<PointerEvent>} event @param {object} [more] */
  #add(action, event, more) {
    const last = this.#contacts.at(-1);
    const { pointerId: id, pointerType, shiftKey: shift } = event;
    const contact = { action, id, shift, is_touch: pointerType === "touch", ...this.#place(event) };
    if (action === "move" && last?.action === "move" && last.id === contact.id)
      this.#contacts.pop();
    this.#contacts.push({ ...contact, ...more });
    this.#onInput();
  }

  /** @param {import("./playground.js").Playground} playground */
  #listenToPointers(playground) {
    const canvas = this.#canvas;
    let pressedAt = { clientX: 0, clientY: 0 };
    canvas.onpointerdown = (event) => {
      pressedAt = event;
      this.#add("down", event, { button: BUTTONS[event.button] ?? "right" });
      if (event.isTrusted) canvas.setPointerCapture(event.pointerId);
    };
    canvas.onpointermove = (event) => this.#add("move", event);
    canvas.onpointerup = (event) => this.#add("up", event);
    canvas.onpointercancel = (event) => this.#add("cancel", event);
    canvas.onpointerleave = (event) => this.#add("leave", event);
    canvas.oncontextmenu = (event) => event.preventDefault();
    // The middle button would start the browser's own scrolling.
    canvas.onmousedown = (event) => void (event.button === 1 && event.preventDefault());
    canvas.onclick = (event) => {
      const slip = Math.hypot(event.clientX - pressedAt.clientX, event.clientY - pressedAt.clientY);
      const { x: u, y: v } = this.#place(event);
      if (slip > CLICK_SLACK || Math.min(u, v) < 0 || Math.max(u, v) >= 1) return;
      const [x, y] = [Math.floor(u * canvas.width), Math.floor(v * canvas.height)];
      playground.emit("click", { x, y, u, v });
    };
    /** @param {WheelEvent} event */
    const zoom = (event) => {
      event.preventDefault();
      // A pinch on a trackpad arrives as a wheel with Ctrl, in much smaller steps.
      const pixels =
        event.deltaY * PIXELS_PER_WHEEL_UNIT[event.deltaMode] * (event.ctrlKey ? 6 : 1);
      this.#add("zoom", event, { zoom: Math.exp(-Math.max(-400, Math.min(pixels, 400)) / 700) });
    };
    canvas.addEventListener("wheel", zoom, { passive: false });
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
