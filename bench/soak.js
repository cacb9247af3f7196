// Hours of use in minutes: `npm run soak [-- FRAMES ACTIONS]`. Fails if memory keeps growing.
import fs from "node:fs";
import path from "node:path";
import { command } from "../scripts/project.js";
import { open, pythonMegabytes, show, visit, withSite } from "./driver.js";
import { ballObj } from "./generated.js";

/** @typedef {import("./driver.js").Page} Page */

const ROUNDS = 5;
const WARM_UP_ROUNDS = 2;
const WINDOWS = [
  { width: 1280, height: 720 },
  { width: 900, height: 640 },
  { width: 1111, height: 777 },
];
/**
 * How far each figure may rise from the end of the warm-up to the end of the run. WebAssembly memory
 * grows by a fifth at a time, and gaps between allocations can cause one such step with no leak.
 */
const SLACK = {
  "wasm MiB": 40,
  "allocated MiB": 0.5,
  "Python objects": 5000,
  "page MiB": 0.4,
  "worker MiB": 2,
  proxies: 0,
};

/** Live objects, and the bytes that malloc has handed out: `uordblks`, the eighth field. */
const PYTHON_CENSUS = `
import ctypes, gc
gc.collect()
info, mallinfo = (ctypes.c_size_t * 10)(), ctypes.pythonapi.mallinfo
mallinfo.restype = None
mallinfo(info)
f"{len(gc.get_objects())} {info[7]}"`;

/** Each is a new text, which has to be traced and loaded. @param {number} edit */
const shaderNumber = (edit) =>
  `def fragment(f):\n    return abs(f.normal[0]), abs(f.normal[1]) * 0.${edit}1, 0.5\n`;

/** @param {Page} page @param {string} text An empty one switches the shader off. */
async function useShader(page, text) {
  const isAccepted = await page.evaluate(
    (t) => window.playground.call("teaching.use_shader", t),
    text,
  );
  if (!isAccepted) throw new Error(`this shader was refused:\n${text}`);
}

/** Ask a worker's own debugger; Playwright offers that only for pages.
 * @param {import("./driver.js").Browser} browser */
async function workerHeapBytes(browser) {
  const devtools = await browser.newBrowserCDPSession();
  const { targetInfos } = await devtools.send("Target.getTargets");
  const targetId = targetInfos.find(({ type }) => type === "worker")?.targetId ?? "";
  const { sessionId } = await devtools.send("Target.attachToTarget", { targetId });
  /** @type {(id: number, method: string) => Promise<any>} */
  const ask = (id, method) =>
    new Promise((resolve) => {
      devtools.on("Target.receivedMessageFromTarget", ({ message }) => {
        const answer = JSON.parse(message);
        if (answer.id === id) resolve(answer.result);
      });
      devtools.send("Target.sendMessageToTarget", {
        sessionId,
        message: JSON.stringify({ id, method }),
      });
    });
  await ask(1, "HeapProfiler.collectGarbage");
  const { usedSize } = await ask(2, "Runtime.getHeapUsage");
  await devtools.detach();
  return usedSize;
}

/** The memory in use, and the picture, at one fixed view. @param {Page} page
 * @param {import("./driver.js").Browser} browser */
async function checkUp(page, browser) {
  await page.setViewportSize(WINDOWS[0]);
  await useShader(page, "");
  const settings = { playing: false, resolution: "640 × 480" };
  await show(page, { scene: "model", values: { sample: "Porcelain teapot" }, settings });
  const picture = await page.locator("#view").evaluate((canvas) => Object(canvas).toDataURL());
  const [worker] = page.workers();
  const census = await worker.evaluate((code) => self.pyodide.runPython(code), PYTHON_CENSUS);
  const [objects, bytes] = census.split(" ").map(Number);
  const proxies = await worker.evaluate(() => self.pyodide._module.pyproxy_alloc_map.size);
  const devtools = await page.context().newCDPSession(page);
  await devtools.send("HeapProfiler.collectGarbage");
  const figures = {
    "wasm MiB": await pythonMegabytes(page),
    "allocated MiB": bytes / 2 ** 20,
    "Python objects": objects,
    "page MiB": (await devtools.send("Runtime.getHeapUsage")).usedSize / 2 ** 20,
    "worker MiB": (await workerHeapBytes(browser)) / 2 ** 20,
    proxies,
  };
  await devtools.detach();
  return { picture, figures };
}

/** @param {Page} page @param {number} count */
function awaitFrames(page, count) {
  return page.evaluate(async (count) => {
    const { playground } = window;
    for (let drawn = 0; drawn < count; drawn++) {
      const frame = new Promise((resolve) => playground.on("frame", resolve, { once: true }));
      if (!playground.report.isMoving) playground.call("redraw");
      await frame;
    }
  }, count);
}

/** @param {import("./driver.js").Rig} rig @param {number} frames @param {number} actions */
async function soak({ browser, url, folder }, frames, actions) {
  const page = await visit(browser, url);
  /** @type {string[]} */
  const faults = [];
  page.on("pageerror", (error) => faults.push(error.message));
  page.on("worker", () => faults.push("the worker restarted"));
  await page.workers()[0].evaluate(() => self.pyodide._module.enable_pyproxy_allocation_tracing());
  const scenes = await page.evaluate(() => Object.keys(window.playground.layout.scenes));
  const models = [5_000, 40_000].map((triangles) => {
    const file = path.join(folder, `ball-${triangles}.obj`);
    fs.writeFileSync(file, ballObj(triangles));
    return file;
  });
  let edits = 0;
  /** @type {((turn: number) => Promise<unknown>)[]} */
  const kinds = [
    (turn) => open(page, [models[turn % models.length]]),
    (turn) => show(page, { scene: scenes[turn % scenes.length] }),
    (turn) => page.setViewportSize(WINDOWS[turn % WINDOWS.length]),
    (turn) => useShader(page, turn % 2 ? "" : shaderNumber(++edits)),
  ];

  const { picture: original } = await checkUp(page, browser);
  /** @type {Record<string, number>[]} */
  const history = [];
  for (let round = 1; round <= ROUNDS; round++) {
    for (let step = 0; step < actions / ROUNDS; step++) {
      await kinds[step % kinds.length](Math.floor(step / kinds.length));
      await awaitFrames(page, frames / actions);
    }
    const { picture, figures } = await checkUp(page, browser);
    if (picture !== original) faults.push(`the fixed view looks different after round ${round}`);
    history.push(figures);
    console.log(`round ${round} of ${ROUNDS} done`);
  }
  console.table(history);
  for (const [name, slack] of Object.entries(SLACK)) {
    const [warm, last] = [WARM_UP_ROUNDS, ROUNDS].map((round) => history[round - 1][name]);
    if (last - warm > slack) faults.push(`${name} rose from ${warm} to ${last}`);
  }
  if (faults.length) throw new Error(faults.join("\n"));
  console.log(`Steady over ${frames} frames and ${actions} actions.`);
}

command(import.meta, ([frames = "20000", actions = "500"]) =>
  withSite((rig) => soak(rig, Number(frames), Number(actions))),
);
