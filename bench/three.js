// node bench/three.js FOLDER: draws the pictures that FOLDER/jobs.json lists, for three.py.
import fs from "node:fs";
import path from "node:path";
import { launchChromium } from "../scripts/browser.js";
import { command } from "../scripts/project.js";
import { serve } from "../scripts/serve.js";
import { bundleThree, SWIFTSHADER } from "./browser.js";

/** @typedef {import("./three-peer.js").Setting & {shots: import("./three-peer.js").Shot[]}} Job */

command(import.meta, async ([folder]) => {
  /** @type {Job[]} */
  const jobs = JSON.parse(fs.readFileSync(path.join(folder, "jobs.json"), "utf8"));
  await bundleThree(folder);
  fs.writeFileSync(path.join(folder, "index.html"), "<!doctype html><title>three.js</title>");
  const server = await serve(folder);
  const browser = await launchChromium(SWIFTSHADER);
  try {
    const page = await browser.newPage();
    await page.goto(server.url);
    for (const [number, job] of jobs.entries()) {
      const pictures = await page.evaluate(async (job) => {
        const { makeThree } = await import(new URL("three-peer.js", location.href).href);
        const peer = await makeThree(job);
        const pictures = job.shots.map((shot) => (peer.draw([shot]), peer.pixels().slice()));
        peer.release();
        return pictures;
      }, job);
      fs.writeFileSync(path.join(folder, `${number}.rgba`), Buffer.concat(pictures));
    }
  } finally {
    await browser.close();
    server.close();
  }
});
