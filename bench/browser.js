// Runs the Python benchmarks in Chromium, each in a worker of its own.
import fs from "node:fs";
import path from "node:path";
import esbuild from "esbuild";
import { launchChromium } from "../scripts/browser.js";
import { PYTHON, run } from "../scripts/project.js";
import { runtime } from "../scripts/runtime.js";
import { serve } from "../scripts/serve.js";

export const SWIFTSHADER = ["--use-angle=swiftshader", "--enable-unsafe-swiftshader"];

/** Write three-peer.js, with three.js inside it, into a folder. @param {string} folder */
export const bundleThree = (folder) =>
  esbuild.build({
    entryPoints: [path.join(import.meta.dirname, "three-peer.js")],
    outdir: folder,
    bundle: true,
    format: "esm",
  });

/**
 * @param {string} call Python that gives rows, such as `modes.rows()`.
 * @param {{folder: string, pattern: string}} setting `folder` is temporary, and holds the models.
 * @param {(row: import("./page.js").Row) => void} onRow
 */
export async function measureInChromium(call, { folder, pattern }, onRow) {
  fs.cpSync(await runtime(), folder, { recursive: true });
  fs.cpSync(import.meta.dirname, folder, { recursive: true });
  await bundleThree(folder);
  await run(PYTHON, ["-m", "zipfile", "-c", path.join(folder, "rasterlab.whl"), "py/rasterlab"]);
  fs.writeFileSync(path.join(folder, "index.html"), "<!doctype html><title>Benchmark</title>");
  const named = (/** @type {RegExp} */ form) => fs.readdirSync(folder).filter((n) => form.test(n));
  const job = { archives: named(/\.whl$|extensions\.zip$/), files: named(/\.(py|glsl|pickle|physical|hdr)$/), call, pattern };

  const server = await serve(folder);
  const browser = await launchChromium(SWIFTSHADER);
  try {
    const page = await browser.newPage();
    await page.exposeFunction("onRow", onRow);
    await page.goto(server.url);
    await page.evaluate(async (job) => {
      const worker = new Worker("worker.js", { type: "module" });
      worker.postMessage(job);
      await new Promise((resolve, reject) => {
        worker.onmessage = ({ data: { row, error } }) => {
          if (row) Reflect.get(window, "onRow")(row);
          else if (error) reject(new Error(error));
          else resolve(undefined);
        };
      });
    }, job);
  } finally {
    await browser.close();
    server.close();
  }
}
