// The ways into the exercises: the address, a share link and a file. The rest comes on demand.
import { byId } from "../dom.js";
import { notify } from "../notices.js";

const PLACE = /^#exercises(?:\/(.*))?$/;
const WORK_FILE = /^# rasterlab exercises, format/m;

/** @param {import("../playground.js").Playground} playground */
export function setUpExercises(playground) {
  /** @type {import("./view.js").ExercisesView | undefined} */
  let view;
  /** The exercise that was on screen under each share link, for Back. @type {Map<string, string>} */
  const underLinks = new Map();
  let cameFrom = { hash: "", top: 0 };
  const isOpen = () => !byId("exercises").hidden;

  /** @param {(view: import("./view.js").ExercisesView) => unknown} then */
  async function open(then) {
    byId("exercises").hidden = false;
    const module = await import("./view.js").catch(() => undefined);
    if (!module) {
      close();
      return notify("exercises", "error", "The exercises could not be downloaded. Reload the page.");
    }
    view ??= new module.ExercisesView(playground);
    if (!(await view.start())) close();
    else if (isOpen()) then(view);
  }

  function close() {
    if (!isOpen()) return;
    byId("exercises").hidden = true;
    view?.leave();
    // The browser looked for the place while it was hidden.
    if (location.hash === cameFrom.hash) scrollTo({ top: cameFrom.top, behavior: "instant" });
    else byId(location.hash.slice(1))?.scrollIntoView();
  }

  /** @param {string} earlierHash */
  function followAddress(earlierHash) {
    if (!isOpen()) cameFrom = { hash: earlierHash, top: scrollY };
    else if (view && earlierHash.startsWith("#v")) underLinks.set(earlierHash, view.name);
    const name = underLinks.get(location.hash) ?? PLACE.exec(location.hash)?.[1];
    if (name || PLACE.test(location.hash)) open((view) => view.show(name));
    else close();
  }

  addEventListener("hashchange", ({ oldURL }) => followAddress(new URL(oldURL).hash));
  followAddress("");

  playground.on("restore", ({ source, extras: { exercise } }) => {
    if (exercise) open((view) => view.receive(exercise, source));
  });
  playground.sourceReaders.unshift((text) => {
    if (WORK_FILE.test(text)) open((view) => view.receiveFile(text));
    else if (isOpen()) notify("exercises", "error", "This .py was not saved from the exercises.");
    return isOpen();
  });
  // A dropped model must be seen.
  addEventListener("drop", ({ dataTransfer }) => {
    const files = [...(dataTransfer?.files ?? [])];
    if (isOpen() && files.some(({ name }) => !/\.py$/i.test(name))) location.hash = "";
  });
}
