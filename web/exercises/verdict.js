// Lays out what the checks found.
import { byId, element } from "../dom.js";

/**
 * @typedef {object} Failure See `checking.Failure`.
 * @property {string} title
 * @property {string} advice
 * @property {number | null} line
 * @property {string} case
 * @property {string} got
 * @property {string} expected
 * @property {string} printed
 * @property {Record<string, string>} figures
 *
 * @typedef {object} Verdict See `Tutor.check`.
 * @property {"passed" | "failed" | "not started"} status
 * @property {number} passed
 * @property {number} cases
 * @property {Failure | null} failure
 * @property {string} printed
 */

/** As an image, in which no script can run. @param {string} svg */
export const addressOf = (svg) => `data:image/svg+xml,${encodeURIComponent(svg)}`;

/** @param {string} label @param {string} [text] */
const labelled = (label, text) =>
  text ? [element("dt", {}, label), element("dd", {}, text.trimEnd())] : [];

/** A case's result, drawn and written. @param {string} label @param {string} [svg] @param {string} [text] */
function side(label, svg, text) {
  if (!svg && !text) return "";
  const size = { width: 320, height: 240 };
  const image = svg ? element("img", { src: addressOf(svg), alt: "", ...size }) : "";
  const result = element("samp", {}, text ?? "");
  return element("figure", {}, image, element("figcaption", {}, label, result));
}

/** @param {string} status @param {string} title @param {string[]} sentences */
function summarize(status, title, ...sentences) {
  const summary = byId("exercise-summary");
  byId("exercise-verdict").dataset.status = status;
  // Screen readers announce each change.
  if (summary.textContent === [title, ...sentences].join("")) return;
  const paragraphs = sentences.filter(Boolean).map((sentence) => element("p", {}, sentence));
  summary.replaceChildren(element("h3", {}, title), ...paragraphs);
}

/** @param {string} title */
export function showWaiting(title) {
  summarize("waiting", title);
  byId("exercise-details").replaceChildren();
}

/** @param {Verdict} verdict @param {string} praise @param {HTMLElement | ""} onward */
export function showVerdict({ status, passed, cases, failure, printed }, praise, onward) {
  const output = labelled("Printed", printed + (failure?.printed ?? ""));
  if (!failure) {
    summarize(status, `All ${cases} checks pass`, praise);
    return byId("exercise-details").replaceChildren(onward, element("dl", {}, ...output));
  }
  if (status === "not started") {
    summarize(status, "Your turn", "It is checked as you type. Start with this case.");
  } else {
    const place = failure.line ? `Line ${failure.line}: ` : "";
    summarize(status, failure.title, place + failure.advice);
  }
  const sides = [
    side("Yours", failure.figures.yours, failure.got),
    side("Expected", failure.figures.expected, failure.expected),
  ];
  const label = status === "failed" ? "The smallest case that fails" : "The case";
  const isScored = status === "failed" && passed > 0;
  byId("exercise-details").replaceChildren(
    element("dl", {}, ...labelled(label, failure.case)),
    element("div", { className: "cases" }, ...sides),
    element("dl", {}, ...output),
    isScored ? element("p", { className: "hint" }, `${passed} of ${cases} checks pass.`) : "",
  );
}
