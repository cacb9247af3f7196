// What users make is never lost.
import fs from "node:fs";
import { fragmentOf } from "../../web/link.js";
import { App, expect, test } from "./fixtures.js";

const painting = (color) => `def fragment(f):\n    return ${color}  # all my own work`;
const [MINE, THEIRS] = [painting("1, 0, 0"), painting("0, 1, 0")];
const [RED, GREEN] = [
  [255, 0, 0],
  [0, 255, 0],
];
const STILL = { scene: "cube", settings: { playing: false } };

const middle = (app) => expect.poll(() => app.pixel(0.5, 0.5));
const follow = (app, fragment) => app.page.evaluate((hash) => (location.hash = hash), fragment);
const population = (app) => expect(app.page.locator("#status dd").last());

async function share(app) {
  await follow(app, "#workbench");
  await app.button("Share").click();
  await expect(app.page).toHaveURL(/#v1=/);
  return new URL(app.page.url()).hash;
}

async function pick(app, menu, name) {
  const option = app.control(menu).locator("option", { hasText: `${name} ·` });
  await app.control(menu).selectOption(await option.getAttribute("value"));
}

test("a shader and a drawing outlast all that replaces them, and the tab", async ({
  freshApp: app,
  context,
}) => {
  const { page } = app;
  const code = app.control("Shader code");
  await app.open(await fragmentOf(STILL));
  await app.tab("Shader");
  await code.fill(painting("0, 0, 1"));
  await share(app);
  await code.fill(MINE);
  await page.getByRole("link", { name: "Guide" }).click();
  await page.goBack();
  await middle(app).toEqual(RED);
  await expect(page.locator("#pane-shader .consent")).toBeHidden();

  const link = await fragmentOf({ ...STILL, extras: { shader: { text: THEIRS, isOn: true } } });
  const replacements = {
    "an example": () => app.button("Toon").click(),
    "the guide": () => app.button("Edit a shader").click(),
    "a link that is run": async () => {
      await follow(app, link);
      await app.button("Run this code").click();
      await middle(app).toEqual(GREEN);
    },
    "a paste over it": () => code.fill(`# ${"Something else. ".repeat(3)}\nfragment = lambda f: 1`),
    "Delete, then Undo": async () => {
      await app.button("Delete").click();
      await page.getByRole("alert").getByRole("button", { name: "Undo" }).click();
    },
  };
  for (const [name, replace] of Object.entries(replacements)) {
    await replace();
    await expect(code, name).not.toContainText("1, 0, 0  # all");
    await pick(app, "Your shaders", "My shader");
    await middle(app).toEqual(RED);
  }

  await app.tab("Scene");
  await app.show("life", {}, { values: { pattern: "Your own" } });
  await app.drag(60, 0);
  const drawn = await app.inPython("session.stage.scene.status()['Population']");
  await app.drag(0, 60);
  await app.canvas.press("ControlOrMeta+z");
  await population(app).toHaveText(drawn);
  await app.tab("Shader");
  await follow(
    app,
    await fragmentOf({ ...(await app.state()), extras: { shader: { text: THEIRS, isOn: true } } }),
  );
  await expect(code).toContainText("0, 1, 0");
  await page.reload();
  await app.running();
  await app.button("Discard").click();
  await expect(code).toContainText("1, 0, 0");
  await population(app).toHaveText(drawn);
  expect(app.problems).toEqual([]);
  await page.close();

  const later = new App(await context.newPage());
  await later.open();
  expect((await later.state()).extras.shader).toBeUndefined();
  await later.tab("Shader");
  await pick(later, "Your shaders", "My shader");
  await middle(later).toEqual(RED);
  await later.tab("Scene");
  await later.control("Simulation").selectOption("life");
  await later.control("Pattern").selectOption("Your own");
  await population(later).toHaveText(drawn);
  await expect(later.control("Your drawings")).not.toHaveValue("");
  await expect(later.control("Your drawings").locator("option:not([hidden])")).toHaveCount(1);
});

test("what release 0.1.0 kept in a tab is there after the reload", async ({ freshApp: app }) => {
  const { page } = app;
  await page.route("**/some/path/", (route) => route.fulfill({ body: "0.1.0" }), { times: 1 });
  await page.goto(app.site);
  const extras = { shader: { text: THEIRS, isOn: true } };
  const view = { fragment: "", state: { ...STILL, scene: "triangle", extras } };
  await page.evaluate(
    ([view, running]) => {
      sessionStorage.setItem(`rasterlab ${location.pathname}`, JSON.stringify(view));
      sessionStorage.setItem(`rasterlab shader ${location.pathname}`, running);
    },
    [view, MINE],
  );
  await page.reload();
  await app.running();
  await expect(app.control("Simulation")).toHaveValue("triangle");
  await expect(app.control("Shader code")).toContainText("0, 1, 0");
  await expect(app.button("Run this code")).toBeVisible();
  await middle(app).toEqual(RED);
  const stored = await page.evaluate(() => Object.values(localStorage).map((s) => JSON.parse(s)));
  expect(Object.fromEntries(stored.map((work) => [work.text, work.needsConsent]))).toEqual({
    [MINE]: false,
    [THEIRS]: true,
  });
});

test("a link opens on its tab and pixel, and says when it can't hold the cells", async ({
  app,
}) => {
  await app.tab("Pixel");
  await app.button("Inspect the middle").click();
  await app.page.locator("#magnifier").press("Shift+ArrowRight");
  await app.settled();
  await app.settled();
  const seen = await app.page.locator("#pixel-findings").textContent();
  const link = await share(app);
  await app.tab("Scene");
  await app.show("life");
  await share(app);
  await expect(app.page.getByRole("alert")).toContainText("can't hold these");

  await app.page.setViewportSize({ width: 400, height: 800 });
  await follow(app, link);
  await expect(app.page.locator("#pixel-findings")).toBeVisible();
  await expect(app.page.locator("#pixel-findings")).toHaveText(seen);
});

test("a saved shader opens again, and a stranger's file waits for consent", async ({ app }) => {
  await app.tab("Shader");
  await app.control("Shader code").fill(MINE);
  const download = app.page.waitForEvent("download");
  await app.button("Save as .py").click();
  const saved = fs.readFileSync(await (await download).path());
  await app.tab("Scene");
  await app.drop({ "theirs.py": `${THEIRS} or not` });
  await expect(app.button("Run this code")).toBeVisible();
  expect(await app.pixel(0.5, 0.5)).not.toEqual(GREEN);
  await app.drop({ "shader.py": saved });
  await middle(app).toEqual(RED);
  await app.control("Use this shader").uncheck();
});

const SCENE = `import numpy as np
from rasterlab.scenes.base import Control, FlatScene
class Mine(FlatScene):
    controls = (Control("red", "Red", "slider", 10, 0, 255, 1),)
    def paint(self, width, height, background):
        print("red is", self.values["red"])
        return np.full((height, width, 4), (self.values["red"], 0, 0, 255), np.uint8)`;

test("a scene of one's own has sliders, printing, errors, a link and a Stop", async ({ app }) => {
  const code = app.control("Scene code");
  const status = app.page.getByRole("status", { name: "Scene status" });
  await app.control("Simulation").selectOption("Your own scene");
  const starters = { Fountain: "Spread", Plot: "Waves", "Ray tracer": "Mirror" };
  await expect(app.control("Tilt")).toBeVisible();
  for (const [starter, slider] of Object.entries(starters)) {
    await app.button(starter).click();
    await expect(app.control(slider)).toBeVisible();
    expect((await app.settled()).colors).toBeGreaterThan(100);
    await expect(status).toHaveText("Running.");
  }

  // A starter needs no consent.
  await app.control("Mirror").fill("0.9");
  await app.settled();
  const ofStarter = await share(app);
  await app.button("Plot").click();
  await follow(app, "#workbench");
  await follow(app, ofStarter);
  await expect(app.control("Mirror")).toHaveValue("0.9");

  await app.tab("Shader");
  await app.control("Shader code").fill(SCENE);
  await app.control("Red").fill("255");
  await middle(app).toEqual(RED);
  await expect(app.page.getByRole("log")).toContainText("red is 255");
  const link = await share(app);
  await code.fill(`${SCENE}\noops`);
  await expect(status).toContainText("Line 8: NameError");

  await follow(app, "#workbench");
  await follow(app, link);
  await expect(app.page.locator("#note")).toContainText("once its code runs");
  await expect(app.control("Red")).toBeHidden();
  await app.button("Run this code").click();
  await middle(app).toEqual(RED);

  await code.fill(`${SCENE}\nany(iter(int, 1))`);
  await app.button("Stop").click();
  await expect(app.page.locator("#scene-code .consent")).toContainText("Python was stopped");
  await app.running();
  await app.settled();
  await middle(app).toEqual(RED);
  await app.button("Discard").click();
  await expect(code).not.toContainText("iter(int");
});
