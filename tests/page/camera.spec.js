import { expect, test } from "./fixtures.js";

test("dragging orbits, pans and turns while paused, and reset undoes it", async ({ app }) => {
  const start = await app.picture();
  const home = await app.state();

  expect((await app.drag(80, 20)).digest).not.toBe(start.digest);
  const orbited = await app.state();
  expect(orbited.camera.azimuth).not.toBe(home.camera.azimuth);
  expect(orbited.pose).toEqual(home.pose);

  const turned = await app.drag(60, 0, "right");
  expect((await app.state()).camera).toEqual(orbited.camera);
  expect((await app.state()).pose).not.toEqual(home.pose);

  const panned = await app.drag(70, 0, "middle");
  expect(panned.box.left - turned.box.left).toBeGreaterThan(45);

  await app.button("Reset view").click();
  expect(await app.settled()).toEqual(start);
});

test("the wheel zooms", async ({ app }) => {
  const start = await app.picture();
  await app.canvas.hover();
  await app.page.mouse.wheel(0, 300);
  await expect.poll(async () => (await app.picture()).covered).toBeLessThan(start.covered * 0.6);
});

test("the keyboard steers, flies and works the toolbar", async ({ app }) => {
  const { keyboard } = app.page;
  const start = await app.picture();
  await app.canvas.focus();
  await keyboard.press("ArrowLeft");
  expect((await app.settled()).digest).not.toBe(start.digest);

  await keyboard.press("f");
  await expect(app.control("Camera speed")).toBeAttached();
  await keyboard.press("w");
  expect((await app.settled()).covered).toBeGreaterThan(start.covered);
  expect(Math.hypot(...(await app.state()).camera.target)).toBeGreaterThan(0);

  await keyboard.press("l");
  await expect(app.control("Wireframe")).toBeChecked();
  await keyboard.press("Space");
  await expect(app.button("Pause")).toBeVisible();
});

test("each view setting changes the picture", async ({ app }) => {
  let before = await app.show("model", { resolution: "Half", antialias: "Off" });
  const changes = [
    ["Scene", "Model scale", (input) => input.fill("1.3")],
    ["Scene", "Up axis", (input) => input.selectOption("+Z")],
    ["View", "Texture filter", (input) => input.selectOption("Nearest")],
    ["Scene", "Shading", (input) => input.selectOption("Smooth")],
    ["Scene", "Shading", (input) => input.selectOption("Flat")],
    ["View", "Light direction", (input) => input.fill("100")],
    ["View", "Light height", (input) => input.fill("70")],
    ["Scene", "Shadows", (input) => input.click()],
    ["View", "Field of view", (input) => input.fill("60")],
    ["View", "Near plane", (input) => input.fill("2.6")],
    ["View", "Cull back faces", (input) => input.check()],
    ["View", "Far plane", (input) => input.fill("2.9")],
    ["View", "Projection", (input) => input.selectOption("Orthographic")],
    ["View", "Background", (input) => input.fill("#ffffff")],
  ];
  for (const [tab, label, change] of changes) {
    await app.tab(tab);
    await change(app.control(label));
    const after = await app.settled();
    expect(after.digest, label).not.toBe(before.digest);
    before = after;
  }
});
