// Runs a Python benchmark in Pyodide, and posts each of its rows.
import { makeThree } from "./three-peer.js";
import { makePeer } from "./webgl.js";

/** @param {{archives: string[], files: string[], call: string, pattern: string}} job */
async function work({ archives, files, call, pattern }) {
  const download = async (/** @type {string} */ url) => (await fetch(url)).arrayBuffer();
  const { loadPyodide } = await import(new URL("pyodide.mjs", location.href).href);
  const pyodide = await loadPyodide();
  const extractDir = pyodide.runPython("import site; site.getsitepackages()[0]");
  for (const name of archives) pyodide.unpackArchive(await download(name), "zip", { extractDir });
  pyodide.FS.mkdir("/bench");
  for (const name of files) {
    pyodide.FS.writeFile(`/bench/${name}`, new Uint8Array(await download(name)));
  }
  const report = (/** @type {string} */ row) => postMessage({ row: JSON.parse(row) });
  const program = `
import json, sys
sys.path.insert(0, "/bench")
import ${call.split(".")[0]}
for row in ${call}:
    report(json.dumps(row, default=lambda number: number.item()))`;
  const globals = pyodide.toPy({ report, make_peer: makePeer, make_three: makeThree, pattern });
  await pyodide.runPythonAsync(program, { globals });
}

onmessage = ({ data }) =>
  work(data).then(
    () => postMessage({}),
    (error) => postMessage({ error: error.message }),
  );
