import { expect, test } from "./fixtures.js";

const OWN_MODEL = { "own.obj": "v 0 0 0\nv 1 0 0\nv 0 1 1\nf 1 2 3\n" };
const ENDLESS_LOOP = "all(iter(lambda: 1, 0))";

test("a poster shows at once; a failed start says why and can be retried", async ({
  freshApp: app,
}) => {
  const { page } = app;
  const held = [];
  await page.emulateMedia({ reducedMotion: "reduce" });
  await page.route("**/pyodide.asm.wasm", (route) => held.push(route));
  await page.goto(app.site);
  await expect(page.locator("body")).toHaveAttribute("data-state", "loading");
  await expect(page.getByRole("progressbar")).toBeVisible();
  await expect(page.locator(".poster")).toHaveJSProperty("naturalWidth", 1800);
  await expect(app.control("Wireframe")).toBeVisible();

  await expect.poll(() => held.length).toBe(1);
  await held[0].fulfill({ status: 503 });
  await expect(page.locator("body")).toHaveAttribute("data-state", "error");
  await expect(page.getByRole("alert")).toContainText(/pyodide\.asm\.wasm.*503/);

  await page.unrouteAll();
  await app.button("Retry").click();
  await app.running();
  expect((await app.picture()).covered).toBeGreaterThan(0.1);
  await expect(app.button("Play"), "reduced motion starts paused").toBeVisible();
});

test("the picture survives the heap's growth", async ({ app }) => {
  const before = await app.picture();
  const heap = () => app.worker.evaluate(() => self.pyodide._module.HEAPU8.length);
  const size = await heap();
  await app.inPython(`len(bytearray(${size}))`);
  expect(await heap()).toBeGreaterThan(size);
  await app.button("Reset view").click();
  expect(await app.settled()).toEqual(before);
});

test("the controls of a scene that was left are freed", async ({ app }) => {
  await app.show("model");
  await app.page.evaluate(() => (window.left = new WeakRef(document.querySelector("#scene-up"))));
  for (const scene of ["life", "cube"]) await app.show(scene);
  await app.page.requestGC();
  expect(await app.page.evaluate(() => window.left.deref()?.id)).toBeUndefined();
});

test("on a slow device the resolution drops in motion and returns at rest", async ({ app }) => {
  const { width } = await app.picture();
  const slowly = "__import__('time').sleep(job.width * job.height / 3e6)";
  await app.inPython(
    `setattr(session, "draw", lambda job: ${slowly} or type(session).draw(session, job))`,
  );
  await app.button("Play").click();
  await expect.poll(async () => (await app.picture()).width).toBeLessThan(width);
  await app.button("Pause").click();
  expect((await app.settled()).width).toBe(width);
  await app.inPython(`delattr(session, "draw")`);
});

const BREAKAGES = {
  "running out of memory": {
    code: "[bytearray(2**31 - 2**20) for _ in range(3)]",
    message: "out of memory",
  },
  "a crash": { code: "__import__('os').abort()", message: "restarted" },
};
for (const [name, { code, message }] of Object.entries(BREAKAGES)) {
  test(`after ${name} the worker restarts with the model and settings`, async ({ app }) => {
    await app.drop(OWN_MODEL);
    await app.control("Wireframe").check();
    await app.page.evaluate(() => (window.playground.extras.note = "kept"));
    const before = await app.drag(30, 10);
    const broken = app.worker;
    await app.inPython(`setattr(session, "draw", lambda job: ${code})`);
    await app.page.evaluate(() => window.playground.call("redraw"));
    await expect(app.page.getByRole("alert")).toContainText(message);
    await expect.poll(() => app.worker !== broken).toBe(true);
    await app.running();
    expect(await app.settled()).toEqual(before);
    await expect(app.control("Sample")).toHaveValue("own.obj");
    expect((await app.state()).extras.note).toBe("kept");
    // Pyodide reports its own death on the console.
    if (name === "a crash") app.problems.length = 0;
  });
}

test("Stop before a model's first frame keeps that model", async ({ app }) => {
  await app.show("model", { wireframe: true });
  const broken = app.worker;
  await app.inPython(`setattr(session, "draw", lambda job: ${ENDLESS_LOOP})`);
  await app.give(OWN_MODEL);
  await app.button("Stop").click();
  await expect.poll(() => app.worker !== broken).toBe(true);
  await app.running();
  await expect(app.control("Sample")).toHaveValue("own.obj");
  await expect(app.control("Wireframe")).toBeChecked();
  await expect(app.page.locator("#frame-triangles")).toHaveText("1 triangle");
});

test("a cancel that is forced in the middle of a read keeps the earlier model", async ({ app }) => {
  const before = await app.drop(OWN_MODEL);
  const stuck = app.worker;
  const readForEver = "all(iter(lambda: (folder / 'slow.stl').read_bytes(), None))";
  await app.inPython(
    `setattr(__import__("rasterlab").formats, "load_scene", lambda folder, **more: ${readForEver})`,
  );
  // Chromium reports the broken-off read only now and then. Here it does so every time.
  await app.page.evaluate(() => {
    const { terminate } = Worker.prototype;
    Worker.prototype.terminate = function () {
      (Worker.prototype.terminate = terminate).call(this);
      setTimeout(() => this.onerror(new ErrorEvent("error", { message: "read failed" })), 100);
    };
  });
  await app.give({ "slow.stl": Buffer.alloc(100_000) });
  await app.button("Cancel").click();
  await expect.poll(() => app.worker !== stuck).toBe(true);
  await app.running();
  expect(await app.loaded()).toEqual(before);
  await expect(app.page.getByRole("alert")).toHaveCount(0);
});
