// The parts of the page that look inside the pipeline. Each lays out what `rasterlab.playground.teaching` reports.
import { setUpGuide } from "./guide.js";
import { setUpInspector } from "./inspector.js";
import { setUpOwnScene } from "./own-scene.js";
import { setUpShaders } from "./shaders.js";
import { setUpSlowMotion } from "./slow-motion.js";
import { setUpStages } from "./stages.js";

/**
 * @typedef {import("../playground.js").Playground} Playground
 * @typedef {[number, number]} Point
 *
 * @typedef {object} Lesson What comes with each picture. See `Teaching.describe`.
 * @property {{caption: string, legend: [string, string][]} | null} view
 * @property {import("./slow-motion.js").Moment | null} walk
 * @property {boolean} isFromCamera If not, no place in the picture may be marked.
 * @property {import("./code-pane.js").Verdict | null} shader
 */

/** @param {Playground} playground */
export function setUpTeaching(playground) {
  setUpStages(playground);
  setUpSlowMotion(playground);
  const shaders = setUpShaders(playground, setUpOwnScene(playground));
  setUpGuide(playground, setUpInspector(playground), shaders);
}
