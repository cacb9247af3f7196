// Where a visit starts from: a link, the view before a reload, or the default scene.
import { byId } from "./dom.js";
import { Interrupted } from "./engine.js";
import { fragmentOf, stateIn } from "./link.js";
import { dismiss, notify } from "./notices.js";

/** @typedef {import("./playground.js").Playground} Playground */

const STORAGE_KEY = `rasterlab ${location.pathname}`;

/** Whether the fragment is meant as a share link, and not as a place on the page. */
const hasLink = () => location.hash.length > 1 && !byId(location.hash.slice(1));

/** Browsers that block storage throw on the first touch. Then a reload just starts afresh.
 * @template Result @param {(storage: Storage) => Result} use */
export function withStorage(use) {
  try {
    return use(sessionStorage);
  } catch {
    return undefined;
  }
}

/** @param {import("./playground.js").State} state */
function withoutUnwantedMotion(state) {
  if (!matchMedia("(prefers-reduced-motion: reduce)").matches) return state;
  return { ...state, settings: { ...state?.settings, playing: false } };
}

/** @param {Playground} playground @param {import("./playground.js").State} state
 * @param {"link" | "reload"} source */
async function adopt(playground, state, source) {
  await playground.restore(source === "link" ? withoutUnwantedMotion(state) : state);
  playground.extras = { ...state.extras };
  playground.emit("restore", { source });
}

/** @param {Playground} playground */
const showDefault = (playground) =>
  playground.attempt("restore", withoutUnwantedMotion(BUILD.report.state));

/** @param {Playground} playground */
async function followLink(playground) {
  dismiss("link");
  try {
    await adopt(playground, await stateIn(location.hash), "link");
  } catch (error) {
    if (error instanceof Interrupted) return;
    const reason = /** @type {Error} */ (error).message.slice(0, 200);
    notify("link", "error", `This link is damaged: ${reason}. Here is the default scene instead.`);
    await showDefault(playground);
  }
}

/** @param {Playground} playground */
async function share(playground) {
  history.replaceState(null, "", await fragmentOf(playground.state));
  try {
    await navigator.clipboard.writeText(location.href);
    notify("link", "news", "A link to this view is on your clipboard.");
  } catch {
    notify("link", "news", "A link to this view is in the address bar.");
  }
}

/** Resolves when Python has the first view. @param {Playground} playground */
export async function setUpSharing(playground) {
  byId("share").onclick = () => share(playground);
  addEventListener("hashchange", () => hasLink() && followLink(playground));

  const left = withStorage((storage) => JSON.parse(storage.getItem(STORAGE_KEY) ?? "null"));
  const [navigation] = /** @type {any[]} */ (performance.getEntriesByType("navigation"));
  if (left && navigation?.type !== "navigate" && left.fragment === location.hash) {
    await adopt(playground, left.state, "reload").catch(() => showDefault(playground));
  } else if (hasLink()) await followLink(playground);
  else await showDefault(playground);

  // If Python never started, what was stored is still the user's latest view.
  if (!playground.hasStarted) return;
  const remember = () => {
    const view = JSON.stringify({ fragment: location.hash, state: playground.state });
    withStorage((storage) => storage.setItem(STORAGE_KEY, view));
  };
  addEventListener("pagehide", remember);
  document.addEventListener("visibilitychange", remember);
}
