// Live figures: the frame's time and size, and the scene's own.
import { byId, element } from "./dom.js";

const MS_BETWEEN_UPDATES = 400;
const LONGEST_FIGURE = 24;

/** @param {import("./playground.js").Playground} playground */
export function setUpReadouts(playground) {
  /** @type {import("./playground.js").Picture[]} */
  let pictures = [];
  let since = 0;
  let shownStatus = "";

  function showStatus() {
    const figures = Object.entries(playground.report.status);
    if (String(figures) === shownStatus) return;
    shownStatus = String(figures);
    byId("status").replaceChildren(
      ...figures.map(([label, value]) =>
        element(
          "div",
          { className: value.length > LONGEST_FIGURE ? "wide" : "" },
          element("dt", {}, label),
          element("dd", {}, value),
        ),
      ),
    );
  }

  playground.on("layout", showStatus);
  playground.on("frame", (picture) => {
    const { isMoving, settings } = playground.report;
    const now = performance.now();
    pictures.push(picture);
    if (isMoving && now - since < MS_BETWEEN_UPDATES) return;
    const mean = pictures.reduce((sum, each) => sum + each.milliseconds, 0) / pictures.length;
    const rate = (1000 * pictures.length) / (now - since);
    const { width, height, samples, triangles, notes } = picture;
    const count = `${triangles.toLocaleString("en")} triangle${triangles === 1 ? "" : "s"}`;
    byId("frame-time").textContent = `${mean.toFixed(1)} ms${settings.fused ? "" : " in numpy"}`;
    byId("frame-rate").textContent = !isMoving ? "still" : since ? `${rate.toFixed(0)} FPS` : "";
    byId("frame-size").textContent = `${width} × ${height}${samples > 1 ? `, ${samples}× AA` : ""}`;
    byId("frame-triangles").textContent = triangles ? count : "";
    byId("note").textContent = notes[0] ?? "";
    showStatus();
    pictures = [];
    since = isMoving ? now : 0;
  });
}
