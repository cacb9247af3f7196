// Where a visit starts from: a link, the view before a reload, or the default scene.
import { byId } from "./dom.js";
import { embedCode, isEmbedded } from "./embed.js";
import { Interrupted } from "./engine.js";
import { fragmentOf, MOST_BYTES, stateIn } from "./link.js";
import { dismiss, notify } from "./notices.js";
import { recall, remember } from "./tab-memory.js";
import { showTab } from "./tabs.js";

/** @typedef {import("./playground.js").Playground} Playground */

/** The fragment that this view came from, or was last shared as. */
let currentLink = "";

/** Whether the fragment is meant as a share link, and not as a place on the page. */
const hasLink = () => location.hash.length > 1 && !byId(location.hash.slice(1).split("/")[0]);

/** @param {import("./playground.js").State} state */
function withoutUnwantedMotion(state) {
  if (!matchMedia("(prefers-reduced-motion: reduce)").matches) return state;
  return { ...state, settings: { ...state?.settings, playing: false } };
}

/** @param {Playground} playground @param {import("./playground.js").State} state
 * @param {"link" | "reload"} source */
async function adopt(playground, state, source) {
  await playground.restore(source === "link" ? withoutUnwantedMotion(state) : state);
  showTab(state.tab ?? (state.settings?.slow_motion ? "pipeline" : "scene"));
  playground.extras = { ...state.extras, poster: undefined };
  playground.emit("restore", { source, extras: { ...state.extras } });
}

/** @param {Playground} playground */
const showDefault = (playground) =>
  playground.attempt("restore", withoutUnwantedMotion(BUILD.report.state));

/** Going Back to this entry of the history must not undo what was done since.
 * @param {string} fragment */
function markAsCurrent(fragment) {
  history.replaceState({ isSeen: true }, "", (currentLink = fragment));
}

/** @param {Playground} playground */
async function followLink(playground) {
  dismiss("link", "warning");
  markAsCurrent(location.hash);
  try {
    await adopt(playground, await stateIn(location.hash), "link");
  } catch (error) {
    if (error instanceof Interrupted) return;
    const reason = /** @type {Error} */ (error).message.slice(0, 200);
    notify("link", "error", `This link is damaged: ${reason}. Here is the default scene instead.`);
    await showDefault(playground);
  }
}

/** Only a running board needs Python, so other views can be shared while it is stuck.
 * @param {Playground} playground */
async function stateToShare(playground) {
  dismiss("warning");
  const asItRuns = playground.state.life && (await playground.attempt("shared"));
  const state = { ...playground.state, ...asItRuns };
  if (new Blob([JSON.stringify(state)]).size < MOST_BYTES) return state;
  notify("link", "error", "A link can't hold this much code. Use Save as .py to pass it on.");
}

/** @param {string} text Gives whether the browser allowed it. */
async function copy(text) {
  try {
    await navigator.clipboard.writeText(text);
    return true;
  } catch {
    return false;
  }
}

/** @param {Playground} playground */
async function share(playground) {
  const state = await stateToShare(playground);
  if (!state) return;
  markAsCurrent(await fragmentOf(state));
  const place = (await copy(location.href)) ? "on your clipboard" : "in the address bar";
  const embed = { label: "Copy embed code", act: () => shareEmbedded(playground) };
  const isEmbeddable = !state.extras?.exercise;
  notify("link", "news", `A link to this view is ${place}.`, isEmbeddable ? embed : undefined);
}

/** @param {Playground} playground */
async function shareEmbedded(playground) {
  const state = await stateToShare(playground);
  if (!state) return;
  const code = await embedCode(state, playground.layout.scenes[state.scene]);
  if (await copy(code)) notify("link", "news", "The HTML for an iframe is on your clipboard.");
  else prompt("Copy this HTML into your page:", code);
}

/** Resolves when Python has the first view. @param {Playground} playground */
export async function setUpSharing(playground) {
  byId("share").onclick = () => share(playground);
  byId("embed").onclick = () => shareEmbedded(playground);
  addEventListener("hashchange", () => {
    const isReturn = history.state?.isSeen && location.hash === currentLink;
    if (hasLink() && !isReturn) followLink(playground);
  });

  // The frames of one page share their memory, so a frame always starts from its link.
  const left = isEmbedded ? undefined : recall("view");
  const [navigation] = /** @type {any[]} */ (performance.getEntriesByType("navigation"));
  if (left && navigation?.type !== "navigate" && left.fragment === location.hash) {
    currentLink = left.link;
    await adopt(playground, left.state, "reload").catch(() => showDefault(playground));
  } else if (hasLink()) await followLink(playground);
  else await showDefault(playground);

  // If Python never started, what was stored is still the user's latest view.
  if (!playground.hasStarted) return;
  const rememberView = () =>
    remember("view", { fragment: location.hash, link: currentLink, state: playground.state });
  addEventListener("pagehide", rememberView);
  document.addEventListener("visibilitychange", rememberView);
}
