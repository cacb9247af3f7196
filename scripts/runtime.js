// The Python side of the site: the interpreter, third-party wheels and our own wheel.
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { cached, filesIn, PYTHON, ROOT } from "./project.js";
import { inPyodide, startPython } from "./pyodide-python.js";
import { PYODIDE_REQUIREMENTS, pyodideWheels } from "./wheels.js";

const PYODIDE = path.join(ROOT, "node_modules/pyodide");
const INTERPRETER = ["pyodide.mjs", "pyodide.asm.mjs", "pyodide.asm.wasm", "pyodide-lock.json"];
const SITE_PACKAGES = ["micropip", "numpy", "charset_normalizer"];
const RECIPE = ["scripts/runtime.js", "scripts/precompile.py", "node_modules/pyodide/package.json"];

/** The import name of a wheel's package. @param {string} wheel */
export const packageOf = (wheel) => path.basename(wheel).split("-")[0];

/** @type {ReturnType<typeof startPython> | undefined} */
let python;

/** @param {string} archive @param {string} folder */
async function precompile(archive, folder) {
  const execute = await (python ??= startPython());
  if (execute("scripts/precompile.py", inPyodide(archive), inPyodide(folder)) !== 0) {
    throw new Error(`could not compile ${path.basename(archive)}`);
  }
}

/** A folder with Pyodide and the wheels that the page installs. */
export function runtime() {
  return cached("runtime", [...RECIPE, PYODIDE_REQUIREMENTS], async (folder) => {
    console.log("Compiling the Python runtime to bytecode (first build only)");
    for (const name of INTERPRETER) {
      fs.copyFileSync(path.join(PYODIDE, name), path.join(folder, name));
    }
    await precompile(path.join(PYODIDE, "python_stdlib.zip"), folder);
    for (const wheel of await pyodideWheels()) {
      if (SITE_PACKAGES.includes(packageOf(wheel))) await precompile(wheel, folder);
    }
  });
}

/** A folder with our wheel. */
export function engine() {
  return cached("engine", [...RECIPE, "py", "pyproject.toml"], async (folder) => {
    const plain = fs.mkdtempSync(path.join(os.tmpdir(), "rasterlab-wheel-"));
    const args = ["-m", "hatchling", "build", "--target", "wheel", "--directory", plain];
    execFileSync(PYTHON, args, { cwd: ROOT, stdio: "pipe" });
    await precompile(filesIn(plain)[0], folder);
    fs.rmSync(plain, { recursive: true });
  });
}
