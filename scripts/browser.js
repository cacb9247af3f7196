// Find and start the browsers, for the page's tests and the benchmarks.
import fs from "node:fs";
import path from "node:path";

/** The first of these programs that is on the PATH. @param {string[]} names */
export function findProgram(...names) {
  const folders = (process.env.PATH ?? "").split(path.delimiter);
  const candidates = names.flatMap((name) => folders.map((folder) => path.join(folder, name)));
  return candidates.find((file) => fs.existsSync(file));
}

/** `CHROMIUM`, or the first one on the PATH. With neither, Playwright uses its own download. */
export const findChromium = () =>
  process.env.CHROMIUM ?? findProgram("chromium", "google-chrome", "chromium-browser");

export const findFirefox = () => process.env.FIREFOX ?? findProgram("firefox-esr", "firefox");

/** @param {string[]} [args] Further Chromium flags. */
export async function launchChromium(args = []) {
  const { chromium } = await import("@playwright/test");
  return chromium.launch({ executablePath: findChromium(), args });
}
