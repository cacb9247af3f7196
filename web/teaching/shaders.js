// The Shader tab.
import { byId, element } from "../dom.js";
import { notify } from "../notices.js";
import { showTab } from "../tabs.js";
import { CodePane } from "./code-pane.js";

const { examples, inputs, functions } = BUILD.teaching;

/** @param {import("./index.js").Playground} playground
 * @param {(text: string) => boolean} divert Takes an edit that is no shader. */
export function setUpShaders(playground, divert) {
  const pane = new CodePane(byId("shader-code"), {
    kind: "shader",
    examples,
    use: (text) => playground.attempt("teaching.use_shader", text),
    onChange: showState,
    divert,
  });

  function showState() {
    // A stored shader that is neither in use nor in sight stays out of links.
    const isInSight = document.body.dataset.tab === "shader";
    const isShared = pane.isOn || (isInSight && pane.text !== Object.values(examples)[0]);
    playground.extras.shader = isShared ? { text: pane.text, isOn: pane.isOn } : undefined;
    byId("shader-on").checked = pane.isOn && !pane.hold;
    byId("shader-on").disabled = Boolean(pane.hold);
  }

  /** @param {any} linked */
  function followLink(linked) {
    const { text, isOn } = linked ?? {};
    if (typeof text !== "string") return pane.stop();
    pane.receive(text, "From a link", "link", isOn === true);
    if (!pane.isOn || !pane.hold) return;
    showTab("shader");
    notify("consent", "warning", "This link's shader runs only if you agree.");
  }

  for (const [letter, described] of Object.entries(inputs)) {
    for (const [name, meaning] of Object.entries(described)) {
      const term = element("dt", {}, `${letter}.${name}`);
      byId("shader-inputs").append(term, element("dd", {}, meaning));
    }
  }
  byId("shader-functions").textContent = functions.join(", ");
  byId("shader-on").onchange = () => pane.switch(byId("shader-on").checked);
  byId("shader-save").onclick = () => pane.download();
  playground.on("tab", ({ tab }) => {
    if (tab === "shader") pane.loadEditor();
    showState();
  });
  playground.on("frame", ({ lesson }) => pane.showVerdict(lesson.shader));
  playground.on("restart", ({ cause }) => pane.resumeAfterRestart(cause));
  playground.on("restore", ({ source, extras }) => {
    if (source === "link") return followLink(extras.shader);
    pane.resumeAfterReload();
    if (pane.isOn && pane.hold) showTab("shader");
  });
  playground.sourceReaders.push((text, filename) => {
    pane.receive(text, filename.replace(/\.py$/i, ""), "file");
    showTab("shader");
    return true;
  });
  return pane;
}
