import fs from "node:fs";
import path from "node:path";
import axe from "axe-core";
import { definition } from "../../scripts/guide.js";
import { ROOT } from "../../scripts/project.js";
import DEMONSTRATIONS from "../../web/teaching/demonstrations.json" with { type: "json" };
import { expect, test } from "./fixtures.js";

const WHOLLY = { ratio: 0.95 };
const hex = (bytes) => `#${Buffer.from(bytes).toString("hex")}`;
const figure = (app, list, name) =>
  app.page.locator(`${list} div`, { has: app.page.getByText(name, { exact: true }) }).locator("dd");

test("each stage view, and the view from outside, is another picture", async ({ app }) => {
  await app.tab("Pipeline");
  await app.control("Near distance").fill("2.45");
  const digests = new Set();
  const stages = await app.control("Stage view").locator("option").allTextContents();
  for (const stage of stages) {
    await app.control("Stage view").selectOption(stage);
    digests.add((await app.settled()).digest);
  }
  await expect(app.page.locator("#stage-caption")).toContainText("fragments competed");
  await app.control("See the camera from outside").check();
  digests.add((await app.settled()).digest);
  await expect(app.page.locator("#legend")).toContainText("cut by the near plane");
  expect(digests.size).toBe(stages.length + 1);
});

test("counts and times follow the switches, and each switch breaks the picture", async ({
  app,
}) => {
  await app.tab("Pipeline");
  await expect(figure(app, "#counts", "triangles")).toHaveText("12");
  await expect(figure(app, "#timings", "rasterize")).toHaveText(/^\d+\.\d ms$/);
  await app.control("Back-face culling").check();
  await expect(figure(app, "#counts", "culled")).toHaveText("6");
  await expect(app.control("Cull back faces")).toBeChecked();

  const sound = await app.show("cube", { stage: "UVs", near: 2.45 });
  for (const name of ["Depth test", "Perspective correction", "Near clipping"]) {
    await app.control(name).uncheck();
    expect((await app.settled()).digest, name).not.toBe(sound.digest);
    await app.control(name).check();
  }
  expect(await app.settled()).toEqual(sound);
});

test("a click pauses the scene and explains the pixel under it", async ({ app }) => {
  await app.tab("Pipeline");
  await app.show("triangle", { playing: true, speed: 0.1 });
  const box = await app.canvas.boundingBox();
  const [x, y] = [Math.round(box.width / 2) + 20, Math.round(box.height / 2) + 10];
  await app.canvas.click({ position: { x, y } });
  await expect(app.button("Play")).toBeVisible();
  const { width, height } = await app.settled();
  await expect(app.page.locator("#pixel-title")).toHaveText(`Pixel ${x}, ${y}`);
  const color = await app.pixel((x + 0.5) / width, (y + 0.5) / height);
  await expect(app.page.locator("#pixel-color")).toHaveText(hex(color));

  // This triangle's corners are red, green and blue, so its colour is its weights.
  const weights = app.page.getByRole("row", { name: "Weight in space" }).getByRole("cell");
  for (const [corner, weight] of (await weights.allTextContents()).entries()) {
    expect(Math.abs(weight * 255 - color[corner])).toBeLessThan(1);
  }
  await expect(weights).toHaveCount(3);
  await expect(app.page.getByRole("table", { name: "Vertices" }).getByRole("rowheader")).toHaveText(
    ["Model", "World", "View", "Clip", "NDC", "Screen"],
  );
  await app.page.locator("#magnifier").press("ArrowRight");
  await expect(app.page.locator("#pixel-title")).toHaveText(`Pixel ${x + 1}, ${y}`);
  await app.tab("Scene");
  await expect(app.page.locator("#pixel-marks")).toBeEmpty();
});

test("slow motion steps, scrubs and plays", async ({ app }) => {
  await app.tab("Pipeline");
  await app.control("Slow motion").check();
  expect(await app.settled()).toMatchObject({ height: 30, covered: 0 });
  const count = app.page.locator("#walk-count");
  await app.button("Next pixel").click();
  await app.button("Next pixel").click();
  await expect(count).toHaveText(/^2 of/);
  await app.button("Back").click();
  await expect(count).toHaveText(/^1 of/);
  await expect(app.page.locator("#walk-verdict")).toContainText("Outside");
  await app.button("Next triangle").click();
  const first = await app.settled();
  expect(first.colors).toBe(2);
  await app.button("Play").click();
  await expect(app.page.locator("#walk-place")).toContainText("Triangle 2 of 12");
  await app.control("Step").press("End");
  await expect(app.page.locator("#walk-place")).toContainText("Triangle 12 of 12");
  expect((await app.settled()).colors).toBe(4);
});

test("each part of the guide quotes the source, and its button sets the page", async ({ app }) => {
  await expect(app.page.locator("#guide > section:has(pre):has([data-show])")).toHaveCount(13);
  for (const quotation of await app.page.locator("#guide details").all()) {
    const [names, file] = (await quotation.locator("summary").textContent()).split(" in rasterlab/");
    const source = fs.readFileSync(path.join(ROOT, "py/rasterlab", file), "utf8");
    const lines = (await quotation.locator("pre").textContent()).split("\n");
    for (const name of names.split(", ")) expect(lines.join()).toContain(`def ${name}(`);
    expect(lines.filter((line) => !source.includes(line))).toEqual([]);
  }
  for (const button of await app.page.locator("#guide [data-show]").all()) {
    const { state, tab, inspect, table, reveal } = DEMONSTRATIONS[await button.getAttribute("data-show")];
    await button.click();
    await expect.poll(() => app.state()).toMatchObject(state);
    await expect(app.page.locator(`#pane-${tab}`)).toBeVisible();
    await expect(app.canvas).toBeInViewport();
    if (inspect) await expect(app.page.locator("#pixel-summary")).toContainText("Triangle");
    if (table) await expect(app.page.getByRole("table", { name: table })).toBeInViewport(WHOLLY);
    if (reveal) await expect(app.page.locator(`#${reveal}`)).toBeInViewport(WHOLLY);
    await app.page.getByRole("button", { name: "Read on" }).click();
    await expect(app.control("Fused")).toBeChecked();
    await expect(button).toBeInViewport();
  }
  expect(() => definition("core/matrices.py", "gone")).toThrow("no longer defines");
  const widths = await app.page
    .locator("#guide img")
    .evaluateAll((all) => all.map((image) => image.naturalWidth));
  expect(new Set(widths)).toEqual(new Set([640]));
});

test("each part links to an exercise, the source and the manual, all on this site", async ({
  app,
}) => {
  const { page } = app;
  for (const start of ["#exercises/", "source/", "manual/"]) {
    await expect(page.locator(`#guide > section:has(a[href^="${start}"])`)).toHaveCount(13);
  }
  const course = await page.evaluate(() => window.playground.call("exercises.course"));
  const links = await page.locator("#guide .links a").evaluateAll((all) => all.map((a) => a.href));
  const exercises = course.map(({ name }) => `${app.site}#exercises/${name}`);
  expect(new Set(links.filter((link) => link.includes("/#")))).toEqual(new Set(exercises));

  const answers = course.map(({ answer }) => answer);
  for (const link of [...links.filter((link) => !link.includes("/#")), ...answers]) {
    const { href, hash } = new URL(link, app.site);
    const response = await page.request.get(href);
    expect(response.ok(), link).toBe(true);
    expect(!hash || (await response.text()).includes(`id="${hash.slice(1)}"`), link).toBe(true);
  }
});

test("the guide's triangle follows its corners", async ({ app }) => {
  const corner = app.page.getByRole("button", { name: "Blue corner" });
  const cells = app.page.locator("#fill-cells rect");
  await corner.hover();
  await expect(cells).toHaveCount(88);
  const { x, y } = await corner.boundingBox();
  await app.page.mouse.down();
  await app.page.mouse.move(x - 200, y, { steps: 3 });
  await app.page.mouse.up();
  await expect.poll(() => cells.count()).toBeLessThan(60);
  const dragged = await cells.count();
  for (let n = 0; n < 4; n++) await corner.press("ArrowRight");
  await expect.poll(() => cells.count()).toBeGreaterThan(dragged);
});

test("axe finds nothing in the three tabs, and a phone needs no sideways scroll", async ({
  app,
}) => {
  const { page } = app;
  await page.evaluate(axe.source);
  const openers = {
    Pipeline: () => app.show("cube", { slow_motion: true, stage: "Normals" }),
    Pixel: () => app.button("Inspect the middle").click(),
    Shader: () => app.control("Shader code").fill("def fragment(f):\n    return oops"),
  };
  for (const [tab, open] of Object.entries(openers)) {
    await app.tab(tab);
    await open();
    await expect(
      page.locator("#walk, #pixel-findings, .verdict .error").filter({ visible: true }),
    ).toBeVisible();
    for (const [colorScheme, width] of [
      ["dark", 320],
      ["light", 1100],
    ]) {
      await page.emulateMedia({ colorScheme, reducedMotion: "reduce" });
      await page.setViewportSize({ width, height: 720 });
      await app.settled();
      const { violations } = await page.evaluate(() => window.axe.run("#workbench"));
      expect(violations.map(({ id, nodes }) => `${id}: ${nodes.map((n) => n.target)}`)).toEqual([]);
      expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(width);
    }
  }
  await page.emulateMedia({ reducedMotion: "no-preference" });
  await app.control("Use this shader").uncheck();
});
