// Start Python, with every download under way at once.

/** @typedef {(fraction: number, label: string) => void} OnProgress */

const DOWNLOADS_SHARE = 0.6;
/** @param {string} path */
const address = (path) => new URL(path, location.href).href;

/**
 * Watch each download, Pyodide's own too: it would wait for ever on one that fails.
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
    return download;
  };
  return () => void (self.fetch = plainFetch);
}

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

/** @param {OnProgress} onProgress */
async function start(onProgress) {
  const names = Object.keys(BUILD.wheels);
  const [pyodide, ...wheels] = await Promise.all([
    import(address(`${BUILD.pyodide}pyodide.mjs`)).then(({ loadPyodide }) =>
      loadPyodide({ indexURL: address(BUILD.pyodide) }),
    ),
    ...names.map((name) => downloadArchive(BUILD.wheels[name])),
  ]);
  onProgress(0.75, "Installing numpy");
  const [micropip] = wheels.splice(names.indexOf("micropip"), 1);
  pyodide.unpackArchive(micropip.bytes, "wheel", { extractDir: sitePackages(pyodide) });
  await installWheels(pyodide, wheels);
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
