import fs from "node:fs";
import path from "node:path";
import { serve } from "../../scripts/serve.js";
import { App, expect, test } from "./fixtures.js";

/** Deploy as a build does: every file under built/ gets a new address, and the old ones go. */
function deployAnew(site) {
  const [built, moved] = [path.join(site, "built"), path.join(site, "moved")];
  fs.renameSync(built, moved);
  const scripts = fs.readdirSync(moved).filter((name) => name.startsWith("main-"));
  for (const file of ["index.html", "offline.js", ...scripts.map((name) => `moved/${name}`)]) {
    const text = fs.readFileSync(path.join(site, file), "utf8");
    const changed = text
      .replaceAll(/(?<=")built\//g, "built/new/")
      .replace("<title>", "<title>new ")
      .replace(/version:"(?=\w{12}")/, 'version:"new');
    fs.writeFileSync(path.join(site, file), changed);
  }
  fs.mkdirSync(built);
  fs.renameSync(moved, path.join(built, "new"));
}

test("the stored site outlasts a failing server and a new deployment", async ({
  page,
  context,
}, testInfo) => {
  const site = testInfo.outputPath("site");
  fs.cpSync(process.env.RASTERLAB_SITE, site, { recursive: true });
  let fault;
  const server = await serve(site, 0, (response) => (fault?.(response), Boolean(fault)));
  const app = new App(page, server.url);
  await page.emulateMedia({ reducedMotion: "reduce" });
  await app.open();
  await page.waitForFunction(() => navigator.serviceWorker.controller);
  const before = await app.settled();

  // Python is kept from starting in this tab, which only shows which page a visit gets.
  const visitor = await context.newPage();
  await visitor.addInitScript(
    () =>
      (window.Worker = class {
        postMessage() {}
      }),
  );
  const FAULTS = {
    "no network": (response) => response.destroy(),
    "an answer of 503": (response) => response.writeHead(503).end("down"),
    "a page that never ends": (response) => response.write("<!doctype html>"),
  };
  for (const [name, each] of Object.entries(FAULTS)) {
    fault = each;
    await visitor.goto(server.url);
    await expect(visitor, name).toHaveTitle(/^rasterlab/);
  }

  fault = undefined;
  deployAnew(site);
  await visitor.goto(server.url);
  await expect(visitor).toHaveTitle(/^new /);
  await visitor.evaluate(async () => {
    const registration = await (await navigator.serviceWorker.ready).update();
    while (registration.installing) await new Promise((resolve) => setTimeout(resolve, 50));
  });

  fault = FAULTS["no network"];
  await page.evaluate(() => window.playground.restart());
  await app.running();
  expect(await app.settled(), "the old tab starts Python again").toEqual(before);
  await page.reload();
  await expect(page, "the newest stored site serves offline").toHaveTitle(/^new /);
  await app.running();

  await Promise.all([page.goto("about:blank"), visitor.close()]);
  const [, newer] = context.serviceWorkers();
  await expect.poll(() => newer.evaluate(async () => (await caches.keys()).length)).toBe(2);
  server.close();
});

test("the page links to a notice for each package that the site serves", async ({ app }) => {
  const link = await app.page.getByRole("link", { name: "Licences" }).evaluate(({ href }) => href);
  const notices = (await (await fetch(link)).text()).split(/^=+\n(?=.*\n=+$)/m);
  for (const [name, words] of Object.entries({
    pyodide: "Mozilla Public License",
    CPython: "PYTHON SOFTWARE FOUNDATION LICENSE",
    numpy: "NumPy Developers",
    "@codemirror/view": "Marijn Haverbeke",
    crelt: "Permission is hereby granted",
    draco3d: "Apache License",
    meshoptimizer: "Arseny Kapoulkine",
  })) {
    expect(notices.find((notice) => notice.startsWith(name))).toContain(words);
  }
});
