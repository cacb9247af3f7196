// The guide's excerpts and pictures, and the editor's examples: all taken from the source at each build.
import fs from "node:fs";
import path from "node:path";
import { classHighlighter, highlightCode } from "@lezer/highlight";
import { parser } from "@lezer/python";
import { cached, PYTHON, ROOT, run } from "./project.js";

const RECIPE = [
  "py",
  "assets/scenes",
  "assets/shaders",
  "scripts/guide.py",
  "web/teaching/demonstrations.json",
  "web/teaching/guide.html",
];

/** @param {string} file */
const read = (file) => fs.readFileSync(path.join(ROOT, file), "utf8");

/** @param {string} text */
const escaped = (text) => text.replaceAll("&", "&amp;").replaceAll("<", "&lt;");

/** The function or class `name` in a file of the package. Throws if it is gone.
 * @param {string} file @param {string} name */
export function definition(file, name) {
  const source = read(`py/rasterlab/${file}`);
  const cursor = parser.parse(source).cursor();
  while (cursor.next()) {
    if (!["FunctionDefinition", "ClassDefinition"].includes(cursor.name)) continue;
    const title = cursor.node.getChild("VariableName");
    if (source.slice(title?.from, title?.to) !== name) continue;
    const { parent } = cursor.node;
    const { from, to } = parent?.name === "DecoratedStatement" ? parent : cursor;
    const indent = source.slice(source.lastIndexOf("\n", from) + 1, from);
    return source.slice(from, to).replaceAll(`\n${indent}`, "\n").trimEnd();
  }
  throw new Error(`the guide quotes ${name} from ${file}, which no longer defines it`);
}

/** @param {string} file @param {string} name */
function excerpt(file, name) {
  const code = definition(file, name);
  let html = "";
  highlightCode(
    code,
    parser.parse(code),
    classHighlighter,
    (text, kind) =>
      (html += kind ? `<span class="${kind}">${escaped(text)}</span>` : escaped(text)),
    () => (html += "\n"),
  );
  const title = `<summary><b>${name}</b> in rasterlab/${file}</summary>`;
  return `<details class="code" open>${title}<pre tabindex="0">${html}</pre></details>`;
}

/** @param {(folder: string) => string} publish Copies a folder into the site, and gives its URL. */
export async function teachingMaterial(publish) {
  const folder = await cached("guide", RECIPE, (folder) =>
    run(PYTHON, ["scripts/guide.py", folder], {
      env: { ...process.env, PYTHONPATH: path.join(ROOT, "py") },
    }),
  );
  const pictures = publish(folder);
  return {
    teaching: JSON.parse(fs.readFileSync(path.join(folder, "shaders.json"), "utf8")),
    /** A part of the page, with its excerpts and pictures in place. @param {string} file */
    include: (file) =>
      read(file)
        .replace(/<!-- excerpt (\S+) (\S+) -->/g, (_, source, name) => excerpt(source, name))
        .replaceAll('src="pictures/', `loading="lazy" width="640" height="440" src="${pictures}/`),
  };
}
