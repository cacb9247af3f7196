import fs from "node:fs";
import { expect, test } from "./fixtures.js";

test("every simulation draws, and moves while playing", async ({ app }) => {
  const menu = app.control("Simulation");
  const titles = await menu.getByRole("option").allTextContents();
  expect(titles.slice(0, 3)).toEqual(["Cube", "Triangle", "Model"]);
  await app.tab("View");
  await app.control("Resolution").selectOption("Half");
  await app.tab("Scene");
  await app.button("Play").click();
  for (const label of titles) {
    await menu.selectOption({ label });
    await expect(app.page.locator("#scene-title")).toHaveText(label);
    const first = await app.settled();
    await expect.poll(async () => (await app.picture()).digest, label).not.toBe(first.digest);
    await expect.poll(async () => (await app.picture()).covered, label).toBeGreaterThan(0.003);
  }
});

test("the cube is flat-lit, and the triangle's corners are red, green and blue", async ({
  app,
}) => {
  const cube = await app.show("cube", { antialias: "Off" });
  expect(cube.covered).toBeGreaterThan(0.1);
  expect(await app.pixel(0.5, 0.68)).not.toEqual(await app.pixel(0.5, 0.3));
  await expect(app.control("Shading")).toHaveValue("Flat");

  const { box, width, height } = await app.show("triangle");
  const corners = [
    [0.5, 0.06],
    [0.06, 0.97],
    [0.94, 0.97],
  ];
  for (const [channel, [u, v]] of corners.entries()) {
    const color = await app.pixel(
      (box.left + u * box.width) / width,
      (box.top + v * box.height) / height,
    );
    expect(color.map((level) => level > 150)).toEqual([0, 1, 2].map((n) => n === channel));
  }
});

test("pause freezes the picture and stops all work", async ({ app }) => {
  await app.button("Play").click();
  await expect.poll(() => app.framesIn(200)).toBeGreaterThan(0);
  await app.button("Pause").click();
  await expect(app.button("Play")).toBeVisible();
  const frozen = await app.picture();
  expect(await app.framesIn(600)).toBe(0);
  expect(await app.picture()).toEqual(frozen);
});

test("a hidden page does no work", async ({ app }) => {
  await app.show("cube", { playing: true });
  await app.page.evaluate(() =>
    Object.defineProperty(document, "hidden", { value: true, configurable: true }),
  );
  await app.settled();
  expect(await app.framesIn(400)).toBe(0);
  await app.page.evaluate(() => {
    delete document.hidden;
    document.dispatchEvent(new Event("visibilitychange"));
  });
  await expect.poll(() => app.framesIn(200)).toBeGreaterThan(0);
});

test("speed scales the turn that elapsed time gives", async ({ app }) => {
  for (const speed of [0.5, 3]) {
    await app.control("Speed").fill(String(speed));
    await app.button("Reset view").click();
    await app.settled();
    const pose = await app.page.evaluate(async () => {
      const { playground } = window;
      // Sent together, so that no frame of the page's own comes between them.
      await Promise.all([
        playground.call("choose", "playing", true),
        playground.call("tick", 0.2, [64, 64, 1]),
        playground.call("choose", "playing", false),
      ]);
      return playground.state.pose;
    });
    const degrees = (Math.acos((pose[0][0] + pose[1][1] + pose[2][2] - 1) / 2) * 180) / Math.PI;
    expect(degrees).toBeCloseTo(36 * 0.2 * speed, 1);
  }
});

test("wireframe draws lines, and see-through draws more of them", async ({ app }) => {
  const solid = await app.picture();
  await app.control("Wireframe").check();
  const lines = await app.settled();
  expect(lines.covered).toBeGreaterThan(0);
  expect(lines.covered).toBeLessThan(solid.covered / 4);
  await app.tab("View");
  await app.control("Line style").selectOption("See-through");
  expect((await app.settled()).covered).toBeGreaterThan(lines.covered * 1.1);
});

test("numpy draws the same picture as the fused loops, and the time is shown", async ({ app }) => {
  const fused = await app.show("model", { resolution: "Half", antialias: "Off" });
  await expect(app.page.locator("#frame-time")).toHaveText(/^\d+\.\d ms$/);
  await app.control("Fused").uncheck();
  await expect(app.page.locator("#frame-time")).toHaveText(/^\d+\.\d ms in numpy$/);
  expect(await app.picture()).toEqual(fused);
});

test("edges are smoothed once the view is still", async ({ app }) => {
  const settings = { shading: "Unlit", resolution: "Full" };
  expect((await app.show("cube", { ...settings, playing: true })).colors).toBeLessThanOrEqual(7);
  await app.button("Pause").click();
  expect((await app.settled()).colors).toBeGreaterThan(7);
  expect((await app.drag(30, 0)).colors).toBeGreaterThan(7);
});

test("resizing keeps proportions", async ({ app }) => {
  const before = await app.picture();
  await app.page.setViewportSize({ width: 1300, height: 560 });
  await expect.poll(async () => (await app.picture()).height).toBeLessThan(before.height);
  const { box, width, height } = await app.settled();
  expect(box.width / box.height).toBeCloseTo(before.box.width / before.box.height, 1);
  const shown = await app.canvas.boundingBox();
  expect(width / height).toBeCloseTo(shown.width / shown.height, 1);
});

test("Save PNG gives the picture at a pinned resolution", async ({ app }) => {
  await app.tab("View");
  await app.control("Resolution").selectOption("640 × 480");
  const [download] = await Promise.all([
    app.page.waitForEvent("download"),
    app.button("Save PNG").click(),
  ]);
  const png = fs.readFileSync(await download.path());
  expect(download.suggestedFilename()).toBe("rasterlab-cube.png");
  expect([png.readUInt32BE(16), png.readUInt32BE(20)]).toEqual([640, 480]);
});
