// The manual, and the source files that are linked to, as pages of the site.
import fs from "node:fs";
import path from "node:path";
import { Marked } from "marked";
import { gfmHeadingId } from "marked-gfm-heading-id";
import { definitions, escaped, highlighted } from "./highlight.js";
import { ROOT } from "./project.js";

const PACKAGE = "py/rasterlab/";
/** The exercises link to their answers here. */
const TEXTBOOK = ["pipeline/reference.py", "pipeline/reference_mipmaps.py"];

/** A source file's page, from the top of the site. @param {string} file In the package or checkout. */
export const sourcePage = (file) => `source/${file.replace(PACKAGE, "").replace(/py$/, "html")}`;

/** @param {string} file */
const read = (file) => fs.readFileSync(path.join(ROOT, file), "utf8");

/** @param {string} source */
function listing(source) {
  const names = new Map();
  for (const [name, { from }] of definitions(source)) {
    names.set(source.slice(0, from).split("\n").length - 1, name);
  }
  const lines = highlighted(source.trimEnd())
    .split("\n")
    .map((line, n) => `<span${names.has(n) ? ` id="${names.get(n)}"` : ""}>${line}\n</span>`);
  return `<pre class="code listing" tabindex="0">${lines.join("")}</pre>`;
}

/** @param {Set<string>} sources Gains the Python files that the pages link to. */
function markdownReader(sources) {
  return new Marked(gfmHeadingId(), {
    renderer: {
      code: ({ text, lang }) =>
        `<pre class="code" tabindex="0">${lang === "python" ? highlighted(text) : escaped(text)}</pre>`,
      link(token) {
        const file = /^\.\.\/([^#]*)/.exec(token.href)?.[1];
        // Of the checkout's other files, the site holds only Python.
        if (file && !file.endsWith(".py")) return this.parser.parseInline(token.tokens);
        if (file) sources.add(file);
        token.href = file ? `../${sourcePage(file)}` : token.href.replace(/^([\w-]+)\.md/, "$1.html");
        return false;
      },
    },
  });
}

/**
 * Write manual/ and source/.
 * @param {string} site
 * @param {string} style The style sheet's path in the site.
 * @param {string[]} quoted The files of the package that the guide links to.
 */
export function writeReading(site, style, quoted) {
  /** @type {(address: string, title: string, body: string) => void} */
  const write = (address, title, body) => {
    const top = "../".repeat(address.split("/").length - 1);
    fs.mkdirSync(path.dirname(path.join(site, address)), { recursive: true });
    fs.writeFileSync(
      path.join(site, address),
      `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${escaped(title)} · rasterlab</title>
<link rel="icon" href="data:,">
<link rel="stylesheet" href="${top}${style}">
<nav aria-label="Site"><a href="${top}">rasterlab</a><a href="${top}#guide">Guide</a>
<a href="${top}#exercises">Exercises</a><a href="${top}manual/index.html">Manual</a></nav>
<main>${body}</main>
</html>
`,
    );
  };
  for (const folder of ["manual", "source"]) {
    fs.rmSync(path.join(site, folder), { recursive: true, force: true });
  }

  const sources = new Set([...TEXTBOOK, ...quoted].map((file) => PACKAGE + file));
  const reader = markdownReader(sources);
  const pages = fs.readdirSync(path.join(ROOT, "docs")).filter((file) => file.endsWith(".md"));
  const contents = pages.map((file) => {
    const text = read(`docs/${file}`);
    const title = /^# (.*)/.exec(text)?.[1] ?? file;
    write(`manual/${file.replace(/md$/, "html")}`, title, reader.parse(text, { async: false }));
    return `- [${title}](${file})`;
  });
  const index = reader.parse(["# Manual", ...contents.sort()].join("\n"), { async: false });
  write("manual/index.html", "Manual", index);
  fs.cpSync(path.join(ROOT, "docs/images"), path.join(site, "manual/images"), {
    recursive: true,
    filter: (file) => !/\.py$|__pycache__/.test(file),
  });
  for (const file of sources) {
    const title = file.replace(/^py\//, "");
    write(sourcePage(file), title, `<h1>${title}</h1>${listing(read(file))}`);
  }
}
