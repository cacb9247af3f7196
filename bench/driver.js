// Works the playground in Chromium, for the page's benchmark and the soak test.
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { launchChromium } from "../scripts/browser.js";
import { build } from "../scripts/build.js";
import { serve } from "../scripts/serve.js";

/**
 * @typedef {import("@playwright/test").Browser} Browser
 * @typedef {import("@playwright/test").Page} Page
 * @typedef {{browser: Browser, url: string, folder: string}} Rig `folder` is served, and temporary.
 */

/**
 * Build and serve the site, start Chromium, and tidy up after `use`.
 * @template Result
 * @param {(rig: Rig) => Promise<Result>} use
 */
export async function withSite(use) {
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), "rasterlab-bench-"));
  const server = await serve(await build(folder));
  const browser = await launchChromium();
  try {
    return await use({ browser, url: server.url, folder });
  } finally {
    await browser.close();
    server.close();
    fs.rmSync(folder, { recursive: true });
  }
}

/** A first visit: nothing is cached. @param {Browser} browser @param {string} url */
export async function visit(browser, url) {
  const page = await browser.newPage({ viewport: { width: 1280, height: 720 } });
  page.setDefaultTimeout(120_000);
  await page.addInitScript(() => {
    const note = () => document.body?.dataset.state === "running" && performance.mark("running");
    new MutationObserver(note).observe(document, {
      subtree: true,
      attributeFilter: ["data-state"],
    });
  });
  await page.goto(url);
  await page.waitForSelector("body[data-state=running]", { state: "attached" });
  return page;
}

/** Set the whole view and wait for its picture. @param {Page} page
 * @param {import("../web/playground.js").State} state */
export function show(page, state) {
  return page.evaluate(async (state) => {
    await window.playground.restore(state);
    await new Promise((resolve) => window.playground.on("frame", resolve, { once: true }));
  }, state);
}

/**
 * Pick files as a user does.
 * @param {Page} page
 * @param {string[]} files The model first.
 * @returns {Promise<{read: number, shown: number}>} Milliseconds until Python has it, and the canvas.
 */
export async function open(page, files) {
  const timing = await page.evaluateHandle(() => ({
    done: new Promise((resolve, reject) => {
      const { playground } = window;
      const earlier = playground.files;
      const listening = new AbortController();
      const { signal } = listening;
      let [start, read] = [0, 0];
      addEventListener("change", () => (start = performance.now()), { capture: true, signal });
      playground.on("report", (r) => r.isStale && (read ||= performance.now() - start), { signal });
      const finish = () => {
        const error = document.querySelector(".notice.error");
        if (error) reject(new Error(error.textContent));
        if (playground.files === earlier) return;
        listening.abort();
        clearTimeout(timer);
        resolve({ read, shown: performance.now() - start });
      };
      playground.on("frame", finish, { signal });
      const timer = setTimeout(reject, 120_000, new Error("the model did not open in two minutes"));
    }),
  }));
  await page.locator("#files").setInputFiles(files);
  const times = await timing.evaluate(({ done }) => done);
  await timing.dispose();
  return times;
}

/** The size of Python's WebAssembly memory, which only grows. @param {Page} page */
export const pythonMegabytes = (page) =>
  page.workers()[0].evaluate(() => self.pyodide._module.HEAPU8.length / 2 ** 20);

/** @param {number[]} values */
export const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];
