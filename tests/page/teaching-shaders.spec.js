import { fragmentOf } from "../../web/link.js";
import { expect, test } from "./fixtures.js";

const painting = (color) => `def fragment(f):\n    return ${color}`;
const [RED, GREEN] = [
  [255, 0, 0],
  [0, 255, 0],
];

/** People keep links, so this one must open for as long as the page reads format 1. */
const STORED_LINK =
  "#v1=eJwtykEKwjAQheGrDG-lkEXd5hJeQJBgX9JAHcrMFCqSu4vi7ufjf8MfVCIjrBdtK5HgjOjaHPmNbS2vrg25ltWZMHOL5R70-NNI4BFWfrcvZaZ9K3gEMmZWqVbakxqnes43FRExxm4qU5JLkgkJ3a-KHLZzjPEB-goyDw";

const status = (app) => app.page.getByRole("status", { name: "Shader status" });
const code = (app) => app.control("Shader code");
const middle = (app) => expect.poll(() => app.pixel(0.5, 0.5));
const follow = (app, fragment) => app.page.evaluate((hash) => (location.hash = hash), fragment);

test("examples are fused, typing applies, and a fault leaves the last good shader", async ({
  app,
}) => {
  await app.tab("Shader");
  const usual = await app.settled();
  const digests = new Set([usual.digest]);
  for (const name of ["Phong", "Toon", "Normals", "Checker", "Rim light", "Waves", "Marble"]) {
    await app.button(name).click();
    digests.add((await app.settled()).digest);
    await expect(status(app)).toHaveText("Running, fused.");
  }
  expect(digests.size).toBe(8);

  await code(app).fill(painting("1, 0, 0"));
  await middle(app).toEqual(RED);
  await code(app).pressSequentially(" + oops");
  await expect(status(app)).toContainText("Line 2: NameError");
  await expect(app.page.locator(".cm-lintRange-error")).toContainText(["return"]);
  await code(app).fill("def fragment(f):\n    x = 1\n    while True: pass");
  await expect(status(app)).toContainText("Line 3: TimeoutError");
  expect(await app.pixel(0.5, 0.5)).toEqual(RED);

  await code(app).fill(painting("0, 1 + np.random.random(len(f.x)), 0"));
  await middle(app).toEqual(GREEN);
  await expect(status(app)).toContainText(/Line 2.*plain numpy/);
  await app.control("Use this shader").uncheck();
  expect(await app.settled()).toEqual(usual);
});

test("a link's code runs only after consent, whatever else the visitor does", async ({ app }) => {
  const text = `import sys; sys.ran = True\n${painting("1, 0, 0")}`;
  const hasRun = async () => {
    await app.page.waitForTimeout(500); // longer than the editor waits after typing
    await app.settled();
    return app.inPython(`hasattr(__import__("sys"), "ran")`);
  };
  const state = { scene: "cube", settings: { playing: false } };
  await follow(app, await fragmentOf({ ...state, extras: { shader: { text, isOn: true } } }));
  await expect(code(app)).toContainText("sys.ran");
  await code(app).pressSequentially("# edited\n");
  expect(await hasRun()).toBe(false);
  await app.button("Discard").click();
  await code(app).press("ControlOrMeta+z");
  await expect(code(app)).not.toContainText("sys.ran");
  expect(await hasRun()).toBe(false);

  await code(app).fill(text);
  await middle(app).toEqual(RED);
  expect(await hasRun()).toBe(true);
  await follow(app, "#workbench");
  await app.button("Share").click();
  await expect(app.page).toHaveURL(/#v1=/);
  const shared = new URL(app.page.url()).hash;
  await follow(app, "#workbench");
  await follow(app, shared);
  await middle(app).not.toEqual(RED);
  await app.button("Run this code").click();
  await middle(app).toEqual(RED);
  await app.control("Use this shader").uncheck();
});

test("neither a stuck shader nor a reload loses the text or the settings", async ({
  freshApp: app,
}) => {
  const { page } = app;
  await app.open(STORED_LINK);
  await expect(page.locator("#pane-shader .consent")).toContainText("came in a link");
  await page.reload();
  await app.running();
  await expect(code(app)).toContainText("0, 1, 0");
  await app.settled();
  expect(await app.pixel(0.5, 0.5)).not.toEqual(GREEN);
  await app.button("Run this code").click();
  await middle(app).toEqual(GREEN);

  // This loop is inside the interpreter, where Python itself can't stop it.
  await code(app).fill(painting("any(iter(int, 1))"));
  await app.button("Stop").click();
  await expect(page.locator("#pane-shader .consent")).toContainText("Python was stopped");
  for (const isReloaded of [false, true]) {
    if (isReloaded) await page.reload();
    await app.running();
    await app.settled();
    await middle(app).toEqual(GREEN);
    await expect(code(app)).toContainText("any(iter(int, 1))");
    await expect(app.control("Simulation")).toHaveValue("triangle");
    await expect(app.control("Depth test")).not.toBeChecked();
  }
  expect(app.problems).toEqual([]);
});
