// Messages over the picture. A new one on the same topic replaces the old.
import { byId, element } from "./dom.js";

const SECONDS_FOR_NEWS = 6;
const MOST_LINES = 6;

/** @type {Map<string, HTMLElement>} */
const shown = new Map();

/**
 * Warnings and errors stay until dismissed; news goes by itself.
 * @param {string} topic
 * @param {"news" | "warning" | "error"} kind
 * @param {string | string[]} text One paragraph or several.
 * @param {{label: string, act: () => void}} [action]
 */
export function notify(topic, kind, text, action) {
  dismiss(topic);
  const lines = [...new Set([text].flat())];
  const more = lines.length - MOST_LINES;
  if (more > 1) lines.splice(MOST_LINES, more, `And ${more} more.`);
  const notice = element(
    "div",
    { className: `notice ${kind}`, role: kind === "news" ? "status" : "alert" },
    element("div", {}, ...lines.map((line) => element("p", {}, line))),
    action ? element("button", { onclick: action.act }, action.label) : "",
    element(
      "button",
      { className: "dismiss", ariaLabel: "Dismiss", onclick: () => dismiss(topic) },
      "×",
    ),
  );
  shown.set(topic, notice);
  byId("notices").append(notice);
  if (kind !== "news") return;
  setTimeout(() => shown.get(topic) === notice && dismiss(topic), SECONDS_FOR_NEWS * 1000);
}

/** @param {string[]} topics */
export function dismiss(...topics) {
  for (const topic of topics) {
    shown.get(topic)?.remove();
    shown.delete(topic);
  }
}

/**
 * Show the progress bar. Without a fraction, it only says that work is going on.
 * @param {string} label
 * @param {number} [fraction]
 * @param {{label: string, act: () => void}} [action]
 */
export function showProgress(label, fraction, action) {
  byId("activity").hidden = false;
  byId("activity-label").textContent = label;
  if (fraction === undefined) byId("progress").removeAttribute("value");
  else byId("progress").value = fraction;
  const button = byId("activity-action");
  Object.assign(button, { hidden: !action, onclick: action?.act });
  if (action && button.textContent !== action.label) button.textContent = action.label;
}

export function hideProgress() {
  byId("activity").hidden = true;
}
