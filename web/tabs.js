// The side panel's tabs, after the WAI-ARIA pattern. Tab `tab-NAME` shows the element `pane-NAME`.
import { byId } from "./dom.js";

const tabs = () => /** @type {HTMLElement[]} */ ([...document.querySelectorAll("[role=tab]")]);

/** A name that no tab has is ignored. @param {string} name */
export const showTab = (name) =>
  tabs()
    .find((tab) => tab.id === `tab-${name}`)
    ?.click();

/** @param {import("./playground.js").Playground} playground */
export function setUpTabs(playground) {
  for (const tab of tabs()) {
    tab.onclick = () => {
      for (const other of tabs()) {
        other.ariaSelected = String(other === tab);
        other.tabIndex = other === tab ? 0 : -1;
        byId(other.id.replace("tab-", "pane-")).hidden = other !== tab;
      }
      const name = tab.id.replace("tab-", "");
      document.body.dataset.tab = name;
      playground.emit("tab", { tab: name });
    };
    tab.onkeydown = (event) => {
      const all = tabs().filter((other) => other.checkVisibility());
      const here = all.indexOf(tab);
      const next = { ArrowRight: here + 1, ArrowLeft: here - 1, Home: 0, End: -1 }[event.key];
      if (next === undefined) return;
      event.preventDefault();
      all.at(next % all.length)?.focus();
      all.at(next % all.length)?.click();
    };
  }
}
