// Python source as HTML, with the classes that web/teaching/code.css colours.
import { classHighlighter, highlightCode } from "@lezer/highlight";
import { parser } from "@lezer/python";

/** @param {string} text */
export const escaped = (text) => text.replaceAll("&", "&amp;").replaceAll("<", "&lt;");

/** No element spans two lines. @param {string} code */
export function highlighted(code) {
  let html = "";
  highlightCode(
    code,
    parser.parse(code),
    classHighlighter,
    (text, kind) =>
      (html += kind ? `<span class="${kind}">${escaped(text)}</span>` : escaped(text)),
    () => (html += "\n"),
  );
  return html;
}

/** Where each function and class is, decorators included. Of two with one name, the first.
 * @param {string} source */
export function definitions(source) {
  /** @type {Map<string, {from: number, to: number}>} */
  const places = new Map();
  const cursor = parser.parse(source).cursor();
  while (cursor.next()) {
    if (!["FunctionDefinition", "ClassDefinition"].includes(cursor.name)) continue;
    const title = cursor.node.getChild("VariableName");
    const name = source.slice(title?.from, title?.to);
    const { parent } = cursor.node;
    const { from, to } = parent?.name === "DecoratedStatement" ? parent : cursor;
    if (!places.has(name)) places.set(name, { from, to });
  }
  return places;
}
