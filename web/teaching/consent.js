// Code runs only if the user wrote it, picked it or agreed to it. This box asks.
import { element } from "../dom.js";

const POWERS =
  "It is Python, with access to the network and to any model that you open here. " +
  "Read it, and run it only if you trust it.";

/** Why a text waits for the Run button. */
const REASONS = {
  link: `This code came in a link, and has not run. ${POWERS}`,
  file: `This code came in a file, and has not run. ${POWERS}`,
  stored: `This code has not run here, and may have come in a link or a file. ${POWERS}`,
  hang: "Python was stopped while it had this code. Fix it, then run it again.",
  reload: "This code was not running when the page was reloaded. Run it when it is ready.",
};

/** @typedef {keyof typeof REASONS} Hold */

/** Whether code that is held for this reason is someone else's. @param {Hold | undefined} hold */
export const isForeign = (hold) => hold === "link" || hold === "file" || hold === "stored";

/** Put `box` above the editor. `show()` with no reason hides it.
 * @param {() => void} onRun @param {() => void} onDiscard */
export function consentBox(onRun, onDiscard) {
  const reason = element("p", { role: "status" });
  const box = element(
    "div",
    { className: "consent", hidden: true },
    reason,
    element("button", { className: "primary", onclick: () => onRun() }, "Run this code"),
    element("button", { onclick: () => onDiscard() }, "Discard"),
  );
  /** @param {Hold} [hold] */
  const show = (hold) => {
    box.hidden = !hold;
    reason.textContent = hold ? REASONS[hold] : "";
  };
  return { box, show };
}
