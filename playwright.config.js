import { defineConfig } from "@playwright/test";
import { findChromium } from "./scripts/browser.js";

export default defineConfig({
  testDir: "tests/page",
  testMatch: "*.spec.js",
  globalSetup: "./tests/page/site.js",
  // Each page keeps a core busy, and its drawing needs a second one.
  workers: 1,
  timeout: 120_000,
  expect: { timeout: 30_000 },
  forbidOnly: true,
  reporter: "list",
  use: {
    baseURL: process.env.RASTERLAB_URL,
    viewport: { width: 1100, height: 720 },
    launchOptions: { executablePath: findChromium() },
  },
});
