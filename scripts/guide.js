// The guide's excerpts and pictures, and the editor's examples: all taken from the source at each build.
import fs from "node:fs";
import path from "node:path";
import { definitions, highlighted } from "./highlight.js";
import { cached, PYTHON, ROOT, run } from "./project.js";
import { sourcePage } from "./reading.js";

const RECIPE = [
  "py",
  "assets/scenes",
  "assets/shaders",
  "scripts/guide.py",
  "web/teaching/demonstrations.json",
  "web/teaching/guide.html",
];

const EXCERPT = /<!-- (excerpt|folded) (\S+) (.+?) -->/g;
const SOURCE_LINK = /<a data-source="(\S+) (\w+)">(.+?)<\/a>/g;

/** @param {string} file */
const read = (file) => fs.readFileSync(path.join(ROOT, file), "utf8");

/** The function or class `name` in a file of the package. Throws if it is gone.
 * @param {string} file @param {string} name */
export function definition(file, name) {
  const source = read(`py/rasterlab/${file}`);
  const { from, to } = definitions(source).get(name) ?? {};
  if (from === undefined) {
    throw new Error(`the guide quotes ${name} from ${file}, which no longer defines it`);
  }
  const indent = source.slice(source.lastIndexOf("\n", from) + 1, from);
  return source.slice(from, to).replaceAll(`\n${indent}`, "\n").trimEnd();
}

/** @param {string} file @param {string[]} names @param {boolean} isOpen */
function excerpt(file, names, isOpen) {
  const code = highlighted(names.map((name) => definition(file, name)).join("\n\n"));
  const title = `<summary><b>${names.join(", ")}</b> in rasterlab/${file}</summary>`;
  return `<details class="code"${isOpen ? " open" : ""}>${title}<pre tabindex="0">${code}</pre></details>`;
}

/** @param {string} file @param {string} name @param {string} label */
function sourceLink(file, name, label) {
  definition(file, name);
  return `<a href="${sourcePage(file)}#${name}">${label}</a>`;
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
    /** The files of the package that the guide links to. */
    quoted: [...read("web/teaching/guide.html").matchAll(SOURCE_LINK)].map(([, file]) => file),
    /** A part of the page, with its excerpts and pictures in place. @param {string} file */
    include: (file) =>
      read(file)
        .replace(EXCERPT, (_, kind, source, names) =>
          excerpt(source, names.split(" "), kind === "excerpt"),
        )
        .replace(SOURCE_LINK, (_, source, name, label) => sourceLink(source, name, label))
        .replaceAll('src="pictures/', `loading="lazy" width="640" height="440" src="${pictures}/`),
  };
}
