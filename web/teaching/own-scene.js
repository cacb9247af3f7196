// "Your own scene": an editor in the Scene tab, above the controls that its code declares.
import { byId } from "../dom.js";
import { showTab } from "../tabs.js";
import { CodePane } from "./code-pane.js";

const NAME = "own";

/** @param {string} text */
const isScene = (text) => /^class \w+\([\w., ]*\b(Solid|Flat)Scene\b.*\):/m.test(text);

/**
 * Returns a function that takes a text from another editor if it is a scene, and says whether.
 * @param {import("./index.js").Playground} playground
 */
export function setUpOwnScene(playground) {
  let isPicked = false;
  const isShown = () => playground.report.state.scene === NAME;
  const pane = new CodePane(byId("scene-code"), {
    kind: "scene",
    examples: BUILD.teaching.scenes,
    use: (text, isEdit) => playground.attempt("use_scene", text, isEdit),
    onChange: showState,
  });

  function showState() {
    playground.extras.scene = isShown() ? { text: pane.text } : undefined;
    document.body.toggleAttribute("data-own-scene", isShown());
    if (isShown()) pane.loadEditor();
  }

  function show() {
    showTab("scene");
    playground.attempt("select", NAME);
  }

  byId("scene-save").onclick = () => pane.download();
  byId("simulation").addEventListener("change", () => {
    isPicked = byId("simulation").value === NAME;
  });
  playground.on("layout", () => {
    showState();
    if (!isPicked || !isShown()) return;
    isPicked = false;
    showTab("scene");
    pane.switch(true);
  });
  playground.on("report", ({ ownScene }) => ownScene && pane.showVerdict(ownScene));
  playground.on("restart", ({ cause }) => {
    pane.isOn = isShown();
    pane.resumeAfterRestart(cause);
  });
  playground.on("restore", ({ source, extras }) => {
    const { text } = extras.scene ?? {};
    if (!isShown()) return pane.stop();
    if (source === "reload") return pane.resumeAfterReload();
    if (typeof text !== "string") return pane.switch(true);
    pane.receive(text, "From a link", "link");
    if (pane.hold) showTab("scene");
  });
  playground.sourceReaders.push((text, filename) => {
    if (!isScene(text)) return false;
    show();
    pane.receive(text, filename.replace(/\.py$/i, ""), "file");
    return true;
  });
  return (/** @type {string} */ text) => {
    if (!isScene(text)) return false;
    show();
    pane.adopt(text);
    return true;
  };
}
