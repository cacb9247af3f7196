// npm run bench -- [--only SECTION,...] [--rows PATTERN] [MODEL ...] [SKY.hdr]
// Prints one Markdown table, and fails if a target is missed.
import { spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import readline from "node:readline";
import { parseArgs } from "node:util";
import { command, PYTHON, ROOT, run } from "../scripts/project.js";
import { measureInChromium } from "./browser.js";
import { measurePage } from "./page.js";

/**
 * @typedef {import("./page.js").Row} Row
 * @typedef {{large?: string, textured?: string, glb?: string, sky?: string}} Chosen
 * @typedef {{folder: string, pattern: string, files: string[]} & Chosen} Setting
 * @typedef {(setting: Setting, onRow: (row: Row) => void) => Promise<void>} Measure
 */

/** @type {(call: string) => Measure} */
const inChromium = (call) => (setting, onRow) => measureInChromium(call, setting, onRow);

/** @type {(script: string, ...args: string[]) => Measure} */
const natively =
  (script, ...args) =>
  async ({ folder, pattern, files, large = "", textured = "", glb = "" }, onRow) => {
    /** @type {Record<string, string[]>} */
    const special = { "mesa.py": [pattern], "views.py": [glb], "fidelity.py": files };
    const given = special[script] ?? [large, textured];
    const child = spawn(PYTHON, [`bench/${script}`, folder, ...given, ...args], {
      cwd: ROOT,
      stdio: ["ignore", "pipe", "inherit"],
    });
    readline.createInterface(child.stdout).on("line", (line) => onRow(JSON.parse(line)));
    if ((await once(child, "close"))[0] !== 0) throw new Error(`${script} failed`);
  };

/** @type {Measure} */
async function againstThree(setting, onRow) {
  await run(PYTHON, ["bench/physical.py", setting.folder, ...setting.files]);
  await measureInChromium("physical.rows(make_three)", setting, onRow);
}

/** @type {Record<string, [string, Measure]>} */
const SECTIONS = {
  swiftshader: ["Library in Chromium", inChromium("swiftshader.rows(make_peer, pattern)")],
  physical: ["Physically based shading in Chromium", againstThree],
  fidelity: ["Pictures against three.js", natively("fidelity.py")],
  modes: ["Modes and growth in Chromium", inChromium("modes.rows()")],
  scenes: ["Simulations in Chromium", inChromium("scenes.rows()")],
  radiosity: ["Radiosity in Chromium", inChromium("radiosity.rows()")],
  page: ["The page", async (setting, onRow) => (await measurePage(setting)).forEach(onRow)],
  softpipe: ["Native library and Mesa softpipe", natively("mesa.py", "softpipe")],
  llvmpipe: ["Native library and Mesa llvmpipe", natively("mesa.py", "llvmpipe")],
  native: ["Modes and growth natively", natively("modes.py")],
  jobs: ["Native loading, command line and memory", natively("jobs.py")],
  views: ["A data set, and pyrender on llvmpipe", natively("views.py")],
};

/** Of the user's models: the first with an MTL beside it, the first GLB, and the largest OBJ.
 * @param {string[]} models */
const pageModels = (models) => ({
  textured: models.find((file) => fs.existsSync(file.replace(/\.\w+$/, ".mtl"))),
  glb: models.find((file) => /\.glb$/i.test(file)),
  large: models
    .filter((file) => /\.obj$/i.test(file))
    .sort((a, b) => fs.statSync(b).size - fs.statSync(a).size)[0],
});

command(import.meta, async (args) => {
  const { values, positionals } = parseArgs({
    args,
    allowPositionals: true,
    options: { only: { type: "string" }, rows: { type: "string", default: "" } },
  });
  const chosen = values.only?.split(",") ?? Object.keys(SECTIONS);
  if (!chosen.every((name) => name in SECTIONS)) {
    throw new Error(`--only takes any of ${Object.keys(SECTIONS).join(", ")}`);
  }
  const files = positionals.map((file) => path.resolve(process.env.INIT_CWD ?? ".", file));
  const models = files.filter((file) => !file.endsWith(".hdr"));
  const sky = files.find((file) => file.endsWith(".hdr"));
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), "rasterlab-bench-"));
  let misses = 0;
  try {
    await run(PYTHON, ["bench/cases.py", path.join(folder, "models.pickle"), ...models]);
    console.log(`${os.availableParallelism()} cores of ${os.cpus()[0].model}\n`);
    console.log("| What | Measured | Target | Met |\n| --- | --- | --- | --- |");
    for (const [title, measure] of chosen.map((name) => SECTIONS[name])) {
      console.log(`| **${title}** | | | |`);
      await measure({ folder, pattern: values.rows, files, sky, ...pageModels(models) }, (row) => {
        const figure = row.value.toFixed(row.value < 10 ? 2 : row.value < 100 ? 1 : 0);
        const verdict = row.met === null ? "" : row.met ? "yes" : "**no**";
        if (row.met === false) misses++;
        console.log(`| ${row.name} | ${figure} ${row.unit} | ${row.target} | ${verdict} |`);
      });
    }
  } finally {
    fs.rmSync(folder, { recursive: true });
  }
  if (misses) throw new Error(`\nTargets missed: ${misses}`);
});
