// The browser's half of `rl.show`: it passes the pointer to Python, and shows the PNG that comes back.
import { Pointers } from "../navigation/pointers.js";

/**
 * What is used of anywidget's model.
 * @typedef {object} WidgetModel
 * @property {(name: string) => any} get
 * @property {(event: string, listener: (message: any) => void) => void} on
 * @property {(message: object) => void} send
 */

const HINT = "Drag to orbit, Shift-drag to pan, scroll or pinch to zoom, double-click to go back";

/** @param {{model: WidgetModel, el: HTMLElement}} widget */
function render({ model, el }) {
  const canvas = document.createElement("canvas");
  Object.assign(canvas, { className: "rasterlab", role: "img", title: HINT });
  canvas.style.cssText = "display: block; max-width: 100%; cursor: grab; touch-action: none";
  const problem = Object.assign(document.createElement("pre"), { role: "alert", hidden: true });
  el.append(canvas, problem);
  // The right button and Shift pan here, where JupyterLab would open its menu or select cells.
  canvas.dataset.jpSuppressContextMenu = "";
  canvas.addEventListener("pointerdown", (event) => event.shiftKey && event.preventDefault());

  const view = Math.random(); // one widget can be on show in several places
  let isWaiting = false;
  const pointers = new Pointers(canvas, ask);
  canvas.ondblclick = () => {
    pointers.contacts.push({ action: "reset" });
    ask();
  };
  // Hovering moves nothing, so it is kept from the kernel.
  canvas.addEventListener(
    "pointermove",
    (event) => event.buttons || event.stopImmediatePropagation(),
    { capture: true },
  );
  canvas.onpointerleave = null;

  function ask() {
    if (isWaiting || !pointers.contacts.length) return;
    isWaiting = true;
    model.send({ view, contacts: pointers.contacts.splice(0) });
  }

  model.on("msg:custom", (answer) => {
    if (answer.view !== view) return;
    Object.assign(problem, { textContent: answer.problem, hidden: !answer.problem });
    isWaiting = false;
    ask();
  });

  let [received, shown] = [0, 0];
  async function present() {
    const number = ++received;
    const picture = await createImageBitmap(new Blob([model.get("_png")], { type: "image/png" }));
    if (number > shown) {
      shown = number;
      Object.assign(canvas, { width: picture.width, height: picture.height });
      canvas.getContext("2d")?.drawImage(picture, 0, 0);
    }
    picture.close();
  }
  model.on("change:_png", present);
  present();
}

export default { render };
