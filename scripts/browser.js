// Find and start Chromium, for the page's tests and the benchmarks.
import fs from "node:fs";
import path from "node:path";

/** `CHROMIUM`, or the first one on the PATH. With neither, Playwright uses its own download. */
export function findChromium() {
  const folders = (process.env.PATH ?? "").split(path.delimiter);
  const candidates = ["chromium", "google-chrome", "chromium-browser"].flatMap((name) =>
    folders.map((folder) => path.join(folder, name)),
  );
  return process.env.CHROMIUM ?? candidates.find((file) => fs.existsSync(file));
}

/** @param {string[]} [args] Further Chromium flags. */
export async function launchChromium(args = []) {
  const { chromium } = await import("@playwright/test");
  return chromium.launch({ executablePath: findChromium(), args });
}
