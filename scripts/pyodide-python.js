// Python as the browser has it, under Node: `SCRIPT.py [args]`, or `-m pytest [args]`.
// It imports rasterlab from the working tree, and sees the checkout's parent and the temporary folder.
import os from "node:os";
import path from "node:path";
import { loadPyodide } from "pyodide";
import { cached, command, PYTHON, ROOT, run } from "./project.js";
import { PYODIDE_REQUIREMENTS, pyodideWheels } from "./wheels.js";

const MAIN = `
import os, runpy, sys, traceback

def main(args):
    sys.dont_write_bytecode = False
    try:
        if args[0] == "-m":
            sys.argv = args[1:]
            runpy.run_module(args[1], run_name="__main__", alter_sys=True)
        else:
            sys.argv = args
            sys.path.insert(0, os.path.dirname(os.path.abspath(args[0])))
            runpy.run_path(args[0], run_name="__main__")
    except SystemExit as stop:
        if not isinstance(stop.code, str):
            return int(stop.code or 0)
        print(stop.code, file=sys.stderr)
        return 1
    except BaseException:
        traceback.print_exc()
        return 1
    finally:
        sys.stdout.flush()
    return 0

main`;

/** Where a file of this machine appears inside Pyodide. @param {string} file */
export const inPyodide = (file) =>
  "/" + path.relative(path.parse(file).root, file).replaceAll("\\", "/");

/**
 * Start Pyodide in the checkout.
 * @param {string[]} importFolders
 * @returns {Promise<(...args: string[]) => number>} Takes Python's arguments; gives its exit code.
 */
export async function startPython(importFolders = []) {
  const env = {
    PYTHONPATH: importFolders.map(inPyodide).join(":"),
    // Pyodide can't duplicate file descriptors, which these two parts of pytest do.
    PYTEST_ADDOPTS: "--capture=sys -p no:faulthandler",
  };
  const pyodide = await loadPyodide({ env, indexURL: path.join(ROOT, "node_modules/pyodide") });
  /** @param {NodeJS.WriteStream} stream */
  const writerTo = (stream) => ({
    write: (/** @type {Uint8Array} */ bytes) => (stream.write(bytes.slice()), bytes.length),
  });
  pyodide.setStdout(writerTo(process.stdout));
  pyodide.setStderr(writerTo(process.stderr));
  const FS = /** @type {any} */ (pyodide.FS);
  const parent = path.dirname(ROOT);
  const around = inPyodide(parent) === "/" ? ROOT : parent;
  const isInTemp = (around + path.sep).startsWith(os.tmpdir() + path.sep);
  for (const root of isInTemp ? [os.tmpdir()] : [os.tmpdir(), around]) {
    FS.mkdirTree(inPyodide(root));
    FS.mount(FS.filesystems.NODEFS, { root }, inPyodide(root));
  }
  FS.chdir(inPyodide(ROOT));
  pyodide.runPython("import sys; sys.path_importer_cache.clear()");
  const main = pyodide.runPython(MAIN);
  return (...args) => main(pyodide.toPy(args));
}

command(import.meta, async (args) => {
  if (!args.length) throw new Error("usage: pyodide-python.js (SCRIPT.py | -m MODULE) [args]");
  const packages = await cached("packages", [PYODIDE_REQUIREMENTS], async (folder) => {
    for (const wheel of await pyodideWheels()) {
      await run(PYTHON, ["-m", "zipfile", "--extract", wheel, folder]);
    }
  });
  const python = await startPython([path.join(ROOT, "py"), packages]);
  process.exitCode = python(...args);
});
