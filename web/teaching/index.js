// The parts of the page that look inside the pipeline. Each lays out what `rasterlab.playground.teaching` reports.
import { setUpGuide } from "./guide.js";
import { setUpInspector } from "./inspector.js";
import { Shaders } from "./shaders.js";
import { setUpSlowMotion } from "./slow-motion.js";
import { setUpStages } from "./stages.js";

/**
 * @typedef {import("../playground.js").Playground} Playground
 * @typedef {[number, number]} Point
 *
 * @typedef {object} Lesson What comes with each picture. See `Teaching.describe`.
 * @property {{caption: string, legend: [string, string][]} | null} view
 * @property {import("./slow-motion.js").Moment | null} walk
 * @property {import("./shaders.js").Verdict | null} shader
 */

/** @param {Playground} playground */
export function setUpTeaching(playground) {
  setUpStages(playground);
  setUpSlowMotion(playground);
  setUpGuide(playground, setUpInspector(playground), new Shaders(playground));
}
