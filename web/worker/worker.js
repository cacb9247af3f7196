// The thread that runs Python. It answers each request from web/engine.js with one reply.
import { openFiles, reportUnreadableFiles } from "./opening.js";
import { installExercises, startPython } from "./python.js";

const METHODS_THAT_DRAW = ["tick", "picture"];

/** @type {import("./python.js").OnProgress} */
const onProgress = (fraction, label) => postMessage({ progress: { fraction, label } });

const started = startPython(onProgress).then((pyodide) => {
  const browser = pyodide.pyimport("rasterlab.playground.browser");
  const bridge = browser.Bridge();
  reportUnreadableFiles(pyodide);
  // For the console, the tests and the benchmarks.
  Object.assign(self, { pyodide });
  pyodide.globals.set("bridge", bridge);
  return { pyodide, bridge };
});
started.then(
  () => postMessage({ isReady: true }),
  (error) => postMessage({ failure: error.message }),
);

/**
 * Copy the picture out of Python's heap. The view is made anew each time, as the heap may have grown.
 * @param {any} bridge
 * @param {ArrayBuffer} [spare] A buffer that the page has finished with.
 */
function copyOfPixels(bridge, spare) {
  const array = bridge.pixels();
  const view = array.getBuffer("u8");
  const size = view.data.length;
  const buffer = spare && spare.byteLength === size ? spare : new ArrayBuffer(size);
  new Uint8Array(buffer).set(view.data);
  view.release();
  array.destroy();
  return buffer;
}

/** @param {import("../engine.js").Request} request */
async function answer({ method, args, spare }) {
  const { pyodide, bridge } = await started;
  if (method === "open_files") return openFiles(pyodide, bridge, args[0], onProgress);
  if (method.startsWith("exercises.")) {
    const error = await installExercises(pyodide).catch((cause) => cause.message);
    if (error) return { error };
  }
  const reply = JSON.parse(bridge.call(method, JSON.stringify(args)));
  if (METHODS_THAT_DRAW.includes(method) && reply.result) {
    reply.pixels = copyOfPixels(bridge, spare);
  }
  return reply;
}

let earlier = Promise.resolve();

onmessage = ({ data }) => {
  earlier = earlier
    .then(() => answer(data))
    .then((reply) =>
      postMessage({ id: data.id, reply }, { transfer: reply.pixels ? [reply.pixels] : [] }),
    )
    // Python answers for its own exceptions. Anything else means that the interpreter is broken.
    .catch((error) => postMessage({ failure: error.message }));
};
