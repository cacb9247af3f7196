// The page as people feel it. On its own: `node bench/page.js [LARGE [TEXTURED [GLB [HDR]]]]`.
import fs from "node:fs";
import path from "node:path";
import { command, filesIn, PYTHON, ROOT, run } from "../scripts/project.js";
import { packageOf } from "../scripts/runtime.js";
import { pyodideWheels } from "../scripts/wheels.js";
import { median, open, pythonMegabytes, show, visit, withSite } from "./driver.js";
import { ballObj, skinnedGltf } from "./generated.js";

/**
 * @typedef {{name: string, value: number, unit: string, target: string, met: boolean | null}} Row
 *   `met` is null for a figure that has no target.
 * @typedef {import("./driver.js").Page} Page
 * @typedef {import("./driver.js").Rig} Rig
 */

const STARTS = 3;
const SQUARE = "800 × 800";
/** A 60 Hz display, less the frame or two that fall at the ends of the measured time. */
const FULL_RATE = 58.5;

/** @type {(name: string, value: number, unit: string, limit?: number) => Row} */
const atMost = (name, value, unit, limit) => ({
  name,
  value,
  unit,
  target: limit === undefined ? "" : `≤ ${Math.round(limit)}`,
  met: limit === undefined ? null : value <= limit,
});

/** @type {(name: string, value: number, unit: string, limit: number) => Row} */
const atLeast = (name, value, unit, limit) => ({
  name,
  value,
  unit,
  target: `≥ ${limit}`,
  met: value >= limit,
});

/** @type {(name: string, value: number, unit?: string) => Row} */
const atFullRate = (name, value, unit = "FPS") => ({
  name,
  value,
  unit,
  target: "60",
  met: value >= FULL_RATE,
});

/** The page to beat: Pyodide and the wheels as published, in a worker. @param {string} folder */
async function writeBarePage(folder) {
  fs.cpSync(path.join(ROOT, "node_modules/pyodide"), folder, { recursive: true });
  /** @type {Record<string, string>} */
  const wheels = {};
  for (const wheel of await pyodideWheels()) {
    wheels[packageOf(wheel)] = path.basename(wheel);
    fs.copyFileSync(wheel, path.join(folder, path.basename(wheel)));
  }
  const worker = `
    import { loadPyodide } from "./pyodide.mjs";
    const pyodide = await loadPyodide();
    await pyodide.loadPackage(new URL("${wheels.micropip}", location).href);
    await pyodide.pyimport("micropip").install(new URL("${wheels.numpy}", location).href);
    pyodide.runPython("import numpy");
    postMessage("ready");`;
  const page = `<body><script>
    new Worker("worker.js", { type: "module" }).onmessage = () => (document.body.dataset.state = "running");
  </script>`;
  fs.writeFileSync(path.join(folder, "worker.js"), worker);
  fs.writeFileSync(path.join(folder, "index.html"), page);
}

/** @param {Rig} rig */
async function startRows({ browser, url, folder }) {
  await writeBarePage(path.join(folder, "bare"));
  const startedAt = () => performance.getEntriesByName("running")[0].startTime;
  const bytesFetched = () =>
    performance.getEntries().reduce((sum, entry) => sum + (Object(entry).transferSize ?? 0), 0);
  /** @returns {Promise<number>} */
  const posterPaintedAt = () =>
    new Promise((resolve) =>
      new PerformanceObserver((list) => resolve(list.getEntries()[0].startTime)).observe({
        type: "element",
        buffered: true,
      }),
    );
  const [bare, ours, poster, bytes] = /** @type {number[][]} */ ([[], [], [], []]);
  for (let start = 0; start < STARTS; start++) {
    const barePage = await visit(browser, `${url}bare/`);
    bare.push(await barePage.evaluate(startedAt));
    await barePage.close();
    const page = await visit(browser, url);
    ours.push(await page.evaluate(startedAt));
    poster.push(await page.evaluate(posterPaintedAt));
    bytes.push(
      (await page.evaluate(bytesFetched)) + (await page.workers()[0].evaluate(bytesFetched)),
    );
    await page.close();
  }
  return [
    atMost("Poster painted", median(poster), "ms", 500),
    atMost("Bare Pyodide, micropip and import numpy", median(bare), "ms"),
    atMost("First live frame", median(ours), "ms", median(bare)),
    atMost("Transferred by then, with no HTTP compression", median(bytes) / 1e6, "MB"),
  ];
}

/** New pictures put on the canvas each second, after a second to warm up. @param {Page} page */
function frameRate(page) {
  return page.evaluate(async () => {
    const sleep = (/** @type {number} */ ms) => new Promise((resolve) => setTimeout(resolve, ms));
    await sleep(1000);
    /** @type {number[]} */
    const times = [];
    const signal = AbortSignal.timeout(2500);
    window.playground.on("frame", () => times.push(performance.now()), { signal });
    await sleep(2500);
    return times.length < 2 ? 0 : (1000 * (times.length - 1)) / (Math.max(...times) - times[0]);
  });
}

/** From the page's hearing of a move to the first display refresh with its picture.
 * @param {Page} page */
async function dragLatency(page) {
  const delays = await page.evaluateHandle(() => {
    /** @type {number[]} */
    const delays = [];
    addEventListener("pointermove", ({ buttons }) => {
      const heardAt = performance.now();
      const note = () => requestAnimationFrame((refresh) => delays.push(refresh - heardAt));
      if (buttons) window.playground.on("frame", note, { once: true });
    });
    return delays;
  });
  await page.mouse.move(300, 300);
  await page.mouse.down();
  for (let step = 1; step <= 21; step++) {
    await page.mouse.move(300 + 5 * step, 300);
    await page.waitForFunction(([delays, step]) => Object(delays).length >= step, [delays, step]);
  }
  await page.mouse.up();
  return median(await delays.jsonValue());
}

/** @param {Page} page @param {string} large @param {string} [textured] */
async function modelRows(page, large, textured) {
  /** @type {(sample: string, settings: object) => Promise<void>} */
  const view = (sample, settings) =>
    show(page, {
      scene: "model",
      values: { sample },
      settings: { resolution: SQUARE, shadows: false, ground: false, ...settings },
    });
  const name = path.basename(large);
  await show(page, { scene: "cube", settings: { playing: false, antialias: "Off" } });
  const { read, shown } = await open(page, [large]);
  const rows = [
    atMost(`Load ${name}`, read, "ms", 500),
    atMost(`Load and draw ${name}`, shown, "ms"),
  ];
  await view(name, { shading: "Smooth" });
  rows.push(atFullRate(`${name}, smooth, ${SQUARE}`, await frameRate(page)));
  await view(name, { wireframe: true });
  rows.push(atFullRate(`${name}, hidden lines, ${SQUARE}`, await frameRate(page)));
  await view(name, { shading: "Smooth", playing: false, antialias: "Off" });
  rows.push(atMost(`${name}, drag to display`, await dragLatency(page), "ms", 2000 / 60));

  const beside = textured
    ? filesIn(path.dirname(textured)).filter((f) => /\.(mtl|png|jpg)$/.test(f))
    : [];
  if (textured) await open(page, [textured, ...beside]);
  const sample = textured ? path.basename(textured) : "Porcelain teapot";
  await view(sample, { shadows: true, ground: true });
  rows.push(atFullRate(`${sample}, textured and shadowed, ${SQUARE}`, await frameRate(page)));
  await view(sample, { wireframe: true });
  rows.push(atFullRate(`${sample}, hidden lines, ${SQUARE}`, await frameRate(page)));
  return rows;
}

/** The costlier modes, on the knot that the other sections draw. @param {Rig} rig */
export async function knotRows({ browser, url, folder }) {
  await run(PYTHON, ["bench/knots.py", folder]);
  const page = await visit(browser, url);
  /** @type {[string, string[], object][]} */
  const modes = [
    ["4 samples", ["knot.obj", "knot.mtl", "knot.png"], { antialias: "Always" }],
    ["shadows and ground", ["knot.obj", "knot.mtl", "knot.png"], { shadows: true, ground: true }],
    ["glass", ["glass.obj", "glass.mtl"], {}],
  ];
  const rows = [];
  for (const [name, files, settings] of modes) {
    await open(
      page,
      files.map((file) => path.join(folder, file)),
    );
    await show(page, {
      scene: "model",
      values: { sample: files[0] },
      settings: { resolution: SQUARE, shadows: false, ground: false, ...settings },
    });
    rows.push(atFullRate(`6k knot, ${name}, ${SQUARE}`, await frameRate(page)));
  }
  await page.close();
  return rows;
}

/** A file as it opens, playing any animation. The page keeps a sky, so this takes a new one.
 * @param {Rig} rig @param {string} file @param {string} [sky] An .hdr, for a model that is still. */
async function gltfRow({ browser, url }, file, sky) {
  const page = await visit(browser, url);
  await show(page, { scene: "cube", settings: { resolution: SQUARE } });
  await open(page, [file]);
  const isAnimated = await page.getByLabel("Animation", { exact: true }).isVisible();
  if (sky && !isAnimated) await open(page, [sky]);
  const how = isAnimated ? "animated" : `under ${sky ? path.basename(sky) : "the studio"}`;
  const [name, rate] = [`${path.basename(file)}, ${how}, ${SQUARE}`, await frameRate(page)];
  await page.close();
  return isAnimated ? atFullRate(name, rate) : atLeast(name, rate, "FPS", 30);
}

/** Each scene as it first appears in a 1280x720 window, with the resolution pinned. @param {Page} page */
async function sceneRows(page) {
  const rows = [];
  const titles = await page.evaluate(() => window.playground.layout.scenes);
  for (const [scene, title] of Object.entries(titles)) {
    if (scene === "radiosity") {
      rows.push(...(await radiosityRows(page)));
      continue;
    }
    // Through the menu: a link to a scene of one's own would wait for consent.
    await show(page, { scene: "triangle", settings: { resolution: "Full" } });
    await page.getByLabel("Simulation").selectOption(scene);
    await page.waitForFunction((scene) => window.playground.state.scene === scene, scene);
    const rate = await frameRate(page);
    const size = await page
      .locator("#view")
      .evaluate((c) => `${Object(c).width} × ${Object(c).height}`);
    rows.push(atFullRate(`${title}, ${size}`, rate));
  }
  return [...rows, await lifeRow(page)];
}

/** Generations that reach the canvas each second. @param {Page} page */
async function lifeRow(page) {
  await show(page, { scene: "life", values: { size: "1024 x 1024", rate: 60 } });
  await page.evaluate(() => window.playground.call("press", "randomise"));
  const generation = () =>
    page.evaluate(() => [
      Number(window.playground.report.status.Generation.replaceAll(",", "")),
      performance.now(),
    ]);
  const [first, start] = await generation();
  const frames = await frameRate(page);
  const [last, end] = await generation();
  const rate = Math.min(frames, (1000 * (last - first)) / (end - start));
  return atFullRate("Game of Life, 1024 × 1024, each generation drawn", rate, "per second");
}

/** From choosing the scene until the picture lacks under 1% of the energy. @param {Page} page */
async function radiosityRows(page) {
  const { patches, times } = await page.evaluate(async () => {
    const { playground } = window;
    const times = [performance.now()];
    await playground.restore({ scene: "radiosity", settings: { resolution: "Full" } });
    do {
      await new Promise((resolve) => playground.on("frame", resolve, { once: true }));
      times.push(performance.now());
    } while (
      !(parseFloat(playground.report.status["Energy unshot"]) < 1) &&
      playground.report.isMoving
    );
    return { patches: playground.report.status.Patches, times };
  });
  const gaps = times.slice(1).map((time, index) => time - times[index]);
  return [
    atMost(
      `Radiosity, ${patches} patches, to 1% unshot`,
      Math.max(...times) - times[0],
      "ms",
      5000,
    ),
    atMost("Radiosity, median frame meanwhile", median(gaps), "ms"),
    atMost("Radiosity, longest frame meanwhile", Math.max(...gaps), "ms"),
  ];
}

/** @param {Rig} rig */
async function millionRows({ browser, url, folder }) {
  const file = path.join(folder, "million.obj");
  fs.writeFileSync(file, ballObj(1_000_000));
  const page = await visit(browser, url);
  await show(page, { scene: "cube", settings: { playing: false } });
  const { shown } = await open(page, [file]);
  const megabytes = await pythonMegabytes(page);
  await page.close();
  return [
    atMost("Load and draw a 1M-triangle OBJ", shown, "ms"),
    atMost("Python's peak memory for it", megabytes, "MiB", 1024),
  ];
}

/**
 * Builds the site, and takes about two minutes. Without models, generated ones stand in.
 * @param {{large?: string, textured?: string, glb?: string, sky?: string}} models Paths: one of
 *   about 70,000 triangles, an OBJ with its MTL and images beside it, any GLB, and an .hdr.
 * @returns {Promise<Row[]>}
 */
export function measurePage({ large, textured, glb, sky } = {}) {
  return withSite(async (rig) => {
    if (!large) fs.writeFileSync((large = path.join(rig.folder, "ball-70k.obj")), ballObj(70_000));
    const rows = await startRows(rig);
    const page = await visit(rig.browser, rig.url);
    rows.push(...(await modelRows(page, large, textured)), ...(await sceneRows(page)));
    await page.close();
    rows.push(...(await knotRows(rig)));
    const figure = path.join(rig.folder, "skinned-5k.gltf");
    fs.writeFileSync(figure, skinnedGltf());
    for (const file of glb ? [figure, glb] : [figure]) rows.push(await gltfRow(rig, file, sky));
    return [...rows, ...(await millionRows(rig))];
  });
}

command(import.meta, async ([large, textured, glb, sky]) => {
  const rows = await measurePage({ large, textured, glb, sky });
  console.table(rows.map((row) => ({ ...row, value: Number(row.value.toFixed(1)) })));
});
