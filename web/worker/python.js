// Start Python, with every download under way at once.

/** @typedef {(fraction: number, label: string) => void} OnProgress */

const DOWNLOADS_SHARE = 0.6;
/** Not ".gz", which some hosts would have the browser inflate, and others not. */
const GZIP = ".gzip";
/** @param {string} path */
const address = (path) => new URL(path, location.href).href;

/**
 * Watch each download, Pyodide's own too: it would wait for ever on one that fails.
 * One that is compressed as a whole is inflated on its way.
 * @param {(bytes: number) => void} onBytes
 * @param {(error: Error) => void} onFailure
 * @returns {() => void} Ends the watch.
 */
function watchDownloads(onBytes, onFailure) {
  const plainFetch = fetch;
  self.fetch = async (url, options) => {
    const fail = (/** @type {Error} */ cause) => onFailure(notDownloaded(String(url), cause));
    const download = plainFetch(url, options);
    const counter = new WritableStream({ write: (chunk) => onBytes(chunk.length) });
    download.then((response) => checked(response).clone().body?.pipeTo(counter)).catch(fail);
    return String(url).endsWith(GZIP) ? download.then(inflated) : download;
  };
  return () => void (self.fetch = plainFetch);
}

/** @param {Response} response */
const inflated = ({ body }) => new Response(body?.pipeThrough(new DecompressionStream("gzip")));

/** @param {Response} response */
function checked(response) {
  if (!response.ok) throw new Error(`the server answered ${response.status}`);
  return response;
}

/** @param {string} url @param {Error} cause */
const notDownloaded = (url, cause) =>
  new Error(`${url.split("/").pop()} could not be downloaded (${cause.message}).`, { cause });

/** @param {string} path */
async function downloadArchive(path) {
  const url = address(path);
  try {
    const bytes = await checked(await fetch(url)).arrayBuffer();
    return { file: `/tmp/${url.split("/").pop()}`, bytes: new Uint8Array(bytes) };
  } catch (error) {
    throw notDownloaded(url, /** @type {Error} */ (error));
  }
}

/**
 * @param {any} pyodide
 * @param {Awaited<ReturnType<typeof downloadArchive>>[]} wheels
 */
async function installWheels(pyodide, wheels) {
  for (const { file, bytes } of wheels) pyodide.FS.writeFile(file, bytes, { canOwn: true });
  const urls = JSON.stringify(wheels.map(({ file }) => `emfs:${file}`));
  await pyodide.runPythonAsync(`import micropip; await micropip.install(${urls}, deps=False)`);
  for (const { file } of wheels) pyodide.FS.unlink(file);
}

/** @param {any} pyodide */
const sitePackages = (pyodide) => pyodide.runPython("import site; site.getsitepackages()[0]");

let hasExercises = false;

/** Add the part of rasterlab that is left out of its wheel. @param {any} pyodide */
export async function installExercises(pyodide) {
  if (hasExercises) return;
  const { bytes } = await downloadArchive(BUILD.exercises);
  pyodide.unpackArchive(bytes, "zip", { extractDir: sitePackages(pyodide) });
  pyodide.runPython("import importlib; importlib.invalidate_caches()");
  hasExercises = true;
}

/**
 * WebKit runs finalizers in the middle of a blocking file read, when Python has let go of its lock,
 * and Pyodide's would then bring it down. A timer waits until Python has returned.
 * @extends {FinalizationRegistry<any>}
 */
class PatientRegistry extends FinalizationRegistry {
  /** @param {(held: any) => void} cleanUp */
  constructor(cleanUp) {
    super((held) => setTimeout(cleanUp, 0, held));
  }
}

/** @param {OnProgress} onProgress */
async function start(onProgress) {
  Object.assign(self, { FinalizationRegistry: PatientRegistry });
  const indexURL = address(BUILD.pyodide);
  const { micropip, charset_normalizer, ...wheels } = BUILD.wheels;
  const plain = [micropip, charset_normalizer, `${BUILD.pyodide}numpy-extensions.zip`];
  const [pyodide, toUnpack, toInstall] = await Promise.all([
    import(`${indexURL}pyodide.mjs`).then(({ loadPyodide }) =>
      loadPyodide({ indexURL, stdLibURL: `${indexURL}python_stdlib.zip${GZIP}` }),
    ),
    Promise.all(plain.map(downloadArchive)),
    Promise.all(Object.values(wheels).map(downloadArchive)),
  ]);
  onProgress(0.75, "Installing numpy");
  // Imports make many objects and no garbage, so looking for it would only cost time.
  pyodide.runPython("import gc; gc.disable()");
  const extractDir = sitePackages(pyodide);
  for (const { bytes } of toUnpack) pyodide.unpackArchive(bytes, "zip", { extractDir });
  await installWheels(pyodide, toInstall);
  pyodide.runPython("import rasterlab.playground.browser; gc.freeze(); gc.enable()");
  onProgress(0.9, "Drawing the first frame");
  return pyodide;
}

/**
 * Pyodide, with numpy and rasterlab installed.
 * @param {OnProgress} onProgress
 * @returns {Promise<any>}
 */
export function startPython(onProgress) {
  let received = 0;
  return new Promise((resolve, reject) => {
    const endWatch = watchDownloads((bytes) => {
      const share = Math.min((received += bytes) / BUILD.startBytes, 1);
      onProgress(share * DOWNLOADS_SHARE, share < 1 ? "Downloading Python" : "Starting Python");
    }, reject);
    start(onProgress).finally(endWatch).then(resolve, reject);
  });
}
