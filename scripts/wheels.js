// The third-party wheels that run inside Pyodide.
import { cached, filesIn, PYTHON, run } from "./project.js";

/** The Python version and platform tag of the Pyodide release in package.json. */
const TARGET = ["--python-version", "3.14", "--platform", "pyemscripten_2026_0_wasm32"];
export const PYODIDE_REQUIREMENTS = "requirements-pyodide.txt";

/** Download the pinned wheels once, checking their hashes, and list them. */
export async function pyodideWheels() {
  const folder = await cached("wheels", [PYODIDE_REQUIREMENTS], (folder) => {
    console.error("Downloading the wheels for Pyodide");
    return run(PYTHON, [
      ...["-m", "pip", "download", "--quiet", "--no-deps", "--only-binary", ":all:", ...TARGET],
      ...["--require-hashes", "-r", PYODIDE_REQUIREMENTS, "--dest", folder],
    ]);
  });
  return filesIn(folder);
}
