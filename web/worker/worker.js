// The thread that runs Python. It answers each request from web/engine.js with one reply.
import { decodeImage } from "./images.js";
import { startPython } from "./python.js";

const DROPPED = "/dropped/files";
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
 * A dropped file that has since changed on disk throws when read. Left as it is, that exception
 * would bring down the interpreter; as an error number it becomes an `OSError`.
 * @param {any} pyodide
 */
function reportUnreadableFiles({ FS, ERRNO_CODES }) {
  const operations = FS.filesystems.WORKERFS.stream_ops;
  const { read } = operations;
  operations.read = (/** @type {any[]} */ ...args) => {
    try {
      return read(...args);
    } catch {
      throw new FS.ErrnoError(ERRNO_CODES.ESTALE);
    }
  };
}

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

/**
 * Busy Python receives no messages, and a plain host allows no shared memory. But it can look
 * whether an object URL still exists, so the page cancels a load by revoking one.
 * @param {string} ticket
 */
function isStillWanted(ticket) {
  if (!ticket) return true;
  const request = new XMLHttpRequest();
  request.open("GET", ticket, false);
  try {
    request.send();
    return true;
  } catch {
    return false;
  }
}

/**
 * @param {import("../files.js").Dropped[]} files
 * @param {string} ticket
 */
async function openModel(files, ticket) {
  const { pyodide, bridge } = await started;
  const { FS } = pyodide;
  const keepGoing = (/** @type {number} */ fraction) => {
    onProgress(fraction, "");
    return isStillWanted(ticket);
  };
  // Mounted, not copied: a file that the model doesn't name is never read.
  const blobs = files.map(({ path, file }) => ({ name: path, data: file }));
  FS.mkdirTree(DROPPED);
  FS.mount(FS.filesystems.WORKERFS, { blobs }, DROPPED);
  try {
    for (;;) {
      const reply = JSON.parse(bridge.open_model(DROPPED, keepGoing));
      if (!reply.result?.undecoded) return reply;
      for (const digest of reply.result.undecoded) {
        const encoded = bridge.encoded_image(digest);
        const bytes = encoded.toJs();
        encoded.destroy();
        const image = await decodeImage(bytes, reply.result.longestSide).catch(() => undefined);
        const size = image ? [image.width, image.height] : [];
        if (image?.pixels) bridge.take_image(digest, image.pixels, ...size, image.channels);
        else bridge.refuse_image(digest, ...size);
      }
    }
  } finally {
    FS.unmount(DROPPED);
    bridge.forget_images();
  }
}

/** @param {import("../engine.js").Request} request */
async function answer({ method, args, spare }) {
  if (method === "open_model") return openModel(args[0], args[1]);
  const { bridge } = await started;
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
