// Mouse, pen, fingers and wheel over a picture, gathered as the `Contact`s of gestures.py.

const BUTTONS = ["left", "middle", "right"];
const PIXELS_PER_WHEEL_UNIT = [1, 32, 400];

export class Pointers {
  /** Those that have not been taken yet. @type {Record<string, any>[]} */
  contacts = [];
  #picture;
  #onInput;

  /** @param {HTMLCanvasElement | HTMLImageElement} picture @param {() => void} onInput */
  constructor(picture, onInput) {
    this.#picture = picture;
    this.#onInput = onInput;
    picture.onpointerdown = (event) => {
      this.#add("down", event, { button: BUTTONS[event.button] ?? "right" });
      if (event.isTrusted) picture.setPointerCapture(event.pointerId);
    };
    picture.onpointermove = (event) => this.#add("move", event);
    picture.onpointerup = (event) => this.#add("up", event);
    picture.onpointercancel = (event) => this.#add("cancel", event);
    picture.onpointerleave = (event) => this.#add("leave", event);
    picture.oncontextmenu = (event) => event.preventDefault();
    // The middle button would start the browser's own scrolling.
    picture.onmousedown = (event) => void (event.button === 1 && event.preventDefault());
    picture.onwheel = (event) => {
      event.preventDefault();
      // A pinch on a trackpad arrives as a wheel with Ctrl, in much smaller steps.
      const pixels =
        event.deltaY * PIXELS_PER_WHEEL_UNIT[event.deltaMode] * (event.ctrlKey ? 6 : 1);
      this.#add("zoom", event, { zoom: Math.exp(-Math.max(-400, Math.min(pixels, 400)) / 700) });
    };
  }

  /** From 0 to 1 over the picture, which may be narrower than its element. @param {MouseEvent} event */
  place(event) {
    const box = this.#picture.getBoundingClientRect();
    const { width, height } = this.#picture;
    const fit = Math.min(box.width / width, box.height / height);
    return {
      x: 0.5 + (event.clientX - box.x - box.width / 2) / (width * fit),
      y: 0.5 + (event.clientY - box.y - box.height / 2) / (height * fit),
    };
  }

  /** @param {string} action @param {MouseEvent & Partial<PointerEvent>} event @param {object} [more] */
  #add(action, event, more) {
    const last = this.contacts.at(-1);
    const { pointerId: id, pointerType, shiftKey: shift } = event;
    const contact = { action, id, shift, is_touch: pointerType === "touch", ...this.place(event) };
    if (action === "move" && last?.action === "move" && last.id === contact.id) this.contacts.pop();
    this.contacts.push({ ...contact, ...more });
    this.#onInput();
  }
}
