// Hands the user's files to Python, and decodes for it what it can't.
import { decodeImage } from "./images.js";

/**
 * @typedef {object} OpeningJob
 * @property {import("../files.js").Holdings["drops"]} drops
 * @property {import("../files.js").Holdings["held"]} held
 * @property {string | null} newDrop None if the files are only to be read again.
 * @property {string} ticket An object URL that the page revokes to cancel.
 */

const DROPPED = "/dropped";
const MS_BETWEEN_REPORTS = 50;

let failedDownloads = 0;

/**
 * A dropped file that has since changed on disk throws when read. Left as it is, that exception
 * would bring down the interpreter; as an error number it becomes an `OSError`.
 * @param {any} pyodide
 */
export function reportUnreadableFiles({ FS, ERRNO_CODES }) {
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

/** @param {any} bridge @param {string} digest */
async function decodeForPython(bridge, digest) {
  const encoded = bridge.encoded_image(digest);
  const bytes = encoded.toJs();
  encoded.destroy();
  const image = await decodeImage(bytes, (...size) => bridge.has_room_for(digest, ...size)).catch(
    () => undefined,
  );
  if (image?.pixels)
    bridge.take_image(digest, image.pixels, image.width, image.height, image.channels);
  else bridge.refuse_image(digest);
}

/** False if it could not be downloaded. @param {any} bridge @param {string} name */
async function fetchDecoder(bridge, name) {
  try {
    // A browser remembers that an import failed, and would not try that address again.
    const query = failedDownloads ? `?retry=${failedDownloads}` : "";
    const module = await import(new URL(BUILD.decoders[name] + query, location.href).href);
    const decode = await module.load();
    bridge.take_decoder(name, (/** @type {any} */ data, /** @type {any[]} */ ...more) => {
      try {
        return decode(data.toJs(), ...more);
      } catch (error) {
        return /** @type {Error} */ (error).message;
      }
    });
    return true;
  } catch {
    failedDownloads++;
    return false;
  }
}

/**
 * @param {any} pyodide
 * @param {any} bridge
 * @param {OpeningJob} job
 * @param {import("./python.js").OnProgress} onProgress
 */
export async function openFiles({ FS }, bridge, { drops, held, newDrop, ticket }, onProgress) {
  let reportedAt = -Infinity;
  const keepGoing = (/** @type {number} */ fraction) => {
    if (fraction < 1 && performance.now() - reportedAt < MS_BETWEEN_REPORTS) return true;
    reportedAt = performance.now();
    onProgress(fraction, "");
    return isStillWanted(ticket);
  };
  // Mounted, not copied: a file that the model doesn't name is never read.
  const blobs = Object.entries(drops).flatMap(([drop, files]) =>
    files.map(({ path, file }) => ({ name: `${drop}/${path}`, data: file })),
  );
  FS.mkdirTree(DROPPED);
  FS.mount(FS.filesystems.WORKERFS, { blobs }, DROPPED);
  bridge.begin_opening(DROPPED, JSON.stringify([held, newDrop]), keepGoing);
  try {
    for (;;) {
      const reply = JSON.parse(bridge.attempt_opening());
      if (!reply.result?.needs) return reply;
      for (const digest of reply.result.needs.images) {
        if (!keepGoing(0)) return { result: null };
        await decodeForPython(bridge, digest);
      }
      for (const name of reply.result.needs.decoders) {
        if (await fetchDecoder(bridge, name)) continue;
        return {
          error: `This model is compressed, and the ${name} decoder could not be downloaded.`,
        };
      }
    }
  } finally {
    bridge.end_opening();
    FS.unmount(DROPPED);
  }
}
