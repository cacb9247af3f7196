// Presenter mode: the workbench alone, on the whole screen, in large type.
import { byId, takesText } from "./dom.js";

const isPresenting = () => document.body.dataset.mode === "present";

function enter() {
  document.body.dataset.mode = "present";
  // Where that is refused, as on an iPhone, the window will do.
  document.documentElement.requestFullscreen?.().catch(() => {});
  byId("view").focus();
}

function leave() {
  if (!isPresenting()) return;
  delete document.body.dataset.mode;
  if (document.fullscreenElement) document.exitFullscreen();
  byId("view").focus();
}

export function setUpPresenter() {
  if (document.body.dataset.mode) return;
  byId("present").onclick = () => (isPresenting() ? leave() : enter());
  byId("leave-presenter").onclick = leave;
  document.addEventListener("fullscreenchange", () => document.fullscreenElement || leave());
  addEventListener(
    "keydown",
    ({ key, target }) => key === "Escape" && !takesText(target) && leave(),
  );
}
