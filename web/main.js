// Puts the page together.
import { byId, download } from "./dom.js";
import { setUpDrawings } from "./drawings.js";
import { isEmbedded, waitForStart } from "./embed.js";
import { setUpExercises } from "./exercises/index.js";
import { setUpFiles } from "./files.js";
import { setUpLabels } from "./labels.js";
import { migrate } from "./migration.js";
import { dismiss } from "./notices.js";
import { Panel } from "./panel.js";
import { Playground } from "./playground.js";
import { setUpPresenter } from "./presenter.js";
import { setUpReadouts } from "./readouts.js";
import { Screen } from "./screen.js";
import { setUpSharing } from "./sharing.js";
import { setUpTabs } from "./tabs.js";
import { setUpTeaching } from "./teaching/index.js";

if (isEmbedded) await waitForStart();
else migrate();

const playground = new Playground();
const canvas = byId("view");
// For the console, the tests and the benchmarks.
Object.assign(window, { playground });

new Panel(playground);
setUpTabs(playground);
setUpReadouts(playground);
setUpLabels(playground);
setUpFiles(playground);
setUpTeaching(playground);
setUpDrawings(playground);
setUpPresenter();
if (!isEmbedded) setUpExercises(playground);

byId("simulation").addEventListener("change", () => dismiss("load", "warning", "link"));
byId("reset").onclick = () => playground.attempt("reset_view");

/** The control that each key works, while the picture has the focus. @type {Record<string, string>} */
const SHORTCUTS = {
  " ": "play",
  r: "reset",
  f: "setting-fly",
  l: "setting-wireframe",
  p: "present",
  "ctrl z": "scene-undo",
  "ctrl y": "scene-redo",
  "ctrl shift z": "scene-redo",
};
canvas.onkeydown = (/** @type {KeyboardEvent} */ event) => {
  const held = event.ctrlKey || event.metaKey ? (event.shiftKey ? "ctrl shift " : "ctrl ") : "";
  const id = SHORTCUTS[held + event.key.toLowerCase()];
  if (!id || event.altKey) return;
  event.preventDefault();
  if (!event.repeat) byId(id)?.click();
};

// Once the page is alive, so that storing the site doesn't compete with starting it.
const storeForOffline = () => navigator.serviceWorker?.register("offline.js").catch(console.warn);
if (!isEmbedded) playground.on("frame", storeForOffline, { once: true });

await setUpSharing(playground);
const screen = new Screen(canvas, playground);
byId("save").onclick = async () => {
  const png = await screen.photograph();
  if (png) download(`rasterlab-${playground.state.scene}.png`, png);
};
