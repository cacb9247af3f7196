// The page in someone else's iframe: `?embed`, then a link. It starts Python only when asked.
import { byId, element } from "./dom.js";
import { fragmentOf, stateIn } from "./link.js";

const [WIDTH, HEIGHT] = [800, 450];
const POSTER_SCALE = 0.7;

export const isEmbedded = document.body.dataset.mode === "embed";

/** A small copy of the picture, which the frame shows until it is started. */
function poster() {
  const view = byId("view");
  const [width, height] = [WIDTH * POSTER_SCALE, HEIGHT * POSTER_SCALE];
  const copy = element("canvas", { width, height });
  const context = /** @type {CanvasRenderingContext2D} */ (copy.getContext("2d"));
  const fit = Math.min(width / view.width, height / view.height);
  const [across, down] = [view.width * fit, view.height * fit];
  Object.assign(context, {
    fillStyle: byId("stage").style.background,
    imageSmoothingEnabled: fit < 1,
  });
  context.fillRect(0, 0, width, height);
  context.drawImage(view, (width - across) / 2, (height - down) / 2, across, down);
  return copy.toDataURL("image/jpeg", 0.6);
}

/** @param {import("./playground.js").State} state @param {string} title */
export async function embedCode(state, title) {
  // The button for this is on the View tab, which is seldom what is meant to be shown.
  const isInside = state.settings?.slow_motion || state.settings?.stage || state.settings?.outside;
  const tab = state.tab === "view" ? (isInside ? "pipeline" : "scene") : state.tab;
  const fragment = await fragmentOf({
    ...state,
    tab,
    // A frame has no exercises, so a student's answer would only be published with it.
    extras: { ...state.extras, exercise: undefined, poster: poster() },
  });
  // An element, so that the browser does the escaping. Outside the document, it loads nothing.
  const frame = element("iframe", { width: WIDTH, height: HEIGHT, title: `rasterlab: ${title}` });
  frame.setAttribute("style", "border: 0; max-width: 100%");
  frame.setAttribute("loading", "lazy");
  frame.src = `${location.origin}${location.pathname}?embed${fragment}`;
  return frame.outerHTML;
}

/** Show the link's poster, and resolve when the visitor asks for Python. */
export async function waitForStart() {
  const start = byId("start");
  byId("open-whole").href = location.pathname + location.hash;
  document.body.dataset.state = "waiting";
  start.hidden = false;
  const clicked = new Promise((resolve) => (start.onclick = resolve));
  // A damaged link is reported once it is followed.
  const state = await stateIn(location.hash).catch(() => undefined);
  const image = /** @type {HTMLImageElement} */ (document.querySelector(".poster"));
  const picture = String(state?.extras?.poster);
  if (picture.startsWith("data:image/jpeg;base64,")) image.src = picture;
  image.classList.toggle("linked", image.src === picture);
  await clicked;
  document.body.dataset.state = "loading";
  start.hidden = true;
  byId("view").focus();
}
