// Build the static site: `build.js [FOLDER]`.
import fs from "node:fs";
import path from "node:path";
import { command, ROOT } from "./project.js";
import { engine, runtime } from "./runtime.js";

/** @param {string} [site] */
export async function build(site = path.join(ROOT, "dist")) {
  fs.cpSync(await runtime(), path.join(site, "runtime"), { recursive: true });
  fs.cpSync(await engine(), path.join(site, "engine"), { recursive: true });
  return site;
}

command(import.meta, ([folder]) => build(folder && path.resolve(folder)));
