// Build the static site: `build.js [FOLDER]`, by default dist/.
// Every file under built/ has a digest in its path, so it can be cached for ever.
import fs from "node:fs";
import path from "node:path";
import * as esbuild from "esbuild";
import { teachingMaterial } from "./guide.js";
import { licences } from "./licences.js";
import { cached, command, filesIn, fingerprint, PYTHON, ROOT, run } from "./project.js";
import { writeReading } from "./reading.js";
import { engine, packageOf, runtime } from "./runtime.js";

/** The poster, and the controls of the first scene. */
function firstSight() {
  return cached("poster", ["py", "scripts/poster.py"], (folder) =>
    run(PYTHON, ["scripts/poster.py", folder], {
      env: { ...process.env, PYTHONPATH: path.join(ROOT, "py") },
    }),
  );
}

/**
 * Bundle a script or style sheet with what it imports, and give the bundle's path and its sources.
 * @param {string} entry
 * @param {string} folder
 * @param {object} facts What the script reads as `BUILD`; see web/globals.d.ts.
 * @param {esbuild.BuildOptions} [options]
 */
async function bundle(entry, folder, facts, options) {
  const { metafile } = await esbuild.build({
    absWorkingDir: ROOT,
    entryPoints: [entry],
    outdir: folder,
    entryNames: "[name]-[hash]",
    bundle: true,
    splitting: true,
    format: "esm",
    minify: true,
    metafile: true,
    define: { BUILD: JSON.stringify(facts) },
    ...options,
  });
  const { inputs, outputs } = /** @type {esbuild.Metafile} */ (metafile);
  const file = Object.keys(outputs).find((name) => outputs[name].entryPoint === entry) ?? "";
  return { file: path.resolve(ROOT, file), sources: Object.keys(inputs) };
}

/** @param {string} [site] */
export async function build(site = path.join(ROOT, "dist")) {
  const built = path.join(site, "built");
  /** @type {(file: string, from?: string) => string} */
  const url = (file, from = site) => path.relative(from, file).replaceAll(path.sep, "/");
  /** @type {(folder: string) => string} */
  const publish = (folder) => {
    const copy = path.join(built, path.basename(folder));
    // The site serves the standard library as python_stdlib.zip.gzip alone.
    fs.cpSync(folder, copy, { recursive: true, filter: (file) => !file.endsWith("stdlib.zip") });
    return copy;
  };

  const [sight, ...python] = await Promise.all([firstSight(), runtime(), engine()]);
  fs.rmSync(built, { recursive: true, force: true });
  const pythonFiles = python.map(publish).flatMap(filesIn);
  const poster = path.join(built, `poster-${path.basename(sight)}.webp`);
  fs.copyFileSync(path.join(sight, "poster.webp"), poster);

  const wheels = pythonFiles.filter((file) => file.endsWith(".whl"));
  const [exercises] = pythonFiles.filter((file) => file.endsWith("exercises.zip"));
  const fetchedAtStart = pythonFiles.filter((f) => !f.endsWith(".mjs") && f !== exercises);
  const onDemand = path.join(built, "on-demand");
  /** @type {esbuild.BuildOptions} */
  const withWasm = { loader: { ".wasm": "file" }, external: ["node:fs"] };
  const draco = await bundle("web/worker/draco.js", onDemand, {}, withWasm);
  const meshopt = await bundle("web/worker/meshopt.js", onDemand, {});
  const worker = await bundle("web/worker/worker.js", built, {
    decoders: { draco: url(draco.file, built), meshopt: url(meshopt.file, built) },
    pyodide: `${path.basename(python[0])}/`,
    wheels: Object.fromEntries(wheels.map((wheel) => [packageOf(wheel), url(wheel, built)])),
    exercises: url(exercises, built),
    startBytes: fetchedAtStart.reduce((sum, file) => sum + fs.statSync(file).size, 0),
  });
  const report = JSON.parse(fs.readFileSync(path.join(sight, "report.json"), "utf8"));
  const { teaching, include, quoted } = await teachingMaterial((folder) => url(publish(folder)));
  const script = await bundle("web/main.js", built, { worker: url(worker.file), report, teaching });
  const style = await bundle("web/style/page.css", built, {});

  const sources = [draco, meshopt, worker, script, style].flatMap((each) => each.sources);
  const othersWheels = wheels.filter((wheel) => packageOf(wheel) !== "rasterlab");
  fs.writeFileSync(path.join(site, "licences.txt"), licences(sources, othersWheels));

  const page = fs
    .readFileSync(path.join(ROOT, "index.html"), "utf8")
    .replace("web/main.js", url(script.file))
    .replace("web/style/page.css", url(style.file))
    .replace("poster.webp", url(poster))
    .replace(/<!-- include (\S+) -->/g, (_, file) => include(file));
  fs.writeFileSync(path.join(site, "index.html"), page);
  writeReading(site, url((await bundle("web/style/reading.css", onDemand, {})).file), quoted);

  const offline = {
    version: fingerprint([path.join(site, "index.html")]),
    files: filesIn(built).flatMap((file) => (file.startsWith(onDemand) ? [] : [url(file)])),
    script: url(script.file),
  };
  await bundle("web/offline.js", site, offline, { entryNames: "[name]", splitting: false });
  return site;
}

command(import.meta, async ([folder]) => {
  console.log(`wrote ${await build(folder && path.resolve(folder))}`);
});
