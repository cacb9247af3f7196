// The exercises, as a student meets them. The checks themselves are tested in tests/engine.
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import axe from "axe-core";
import { PYTHON } from "../../scripts/project.js";
import { fragmentOf, stateIn } from "../../web/link.js";
import { expect, test } from "./fixtures.js";

const DUMP = "import json, exercise_solutions as s; print(json.dumps(s.SOLVED))";
const SOLVED = JSON.parse(execFileSync(PYTHON, ["-c", DUMP], { cwd: "tests" }));
/** Leaves a trace in Python if it ever runs. */
const TELLTALE = "import sys\nsys.has_run = True\n";

const editor = (app) => app.control("Exercise code");
const verdict = (app) => app.page.getByRole("region", { name: "Checks" });
const hasRun = (app) => app.inPython("vars(__import__('sys')).pop('has_run', False)");

async function visit(app, hash, title) {
  await app.page.evaluate((hash) => (location.hash = hash), hash);
  await expect(app.page.getByRole("heading", { name: title, level: 2 })).toBeFocused();
}

async function write(app, text) {
  await editor(app).press("ControlOrMeta+a");
  await app.page.keyboard.insertText(text);
}

test.afterEach(({ app }) =>
  app.page.evaluate(() => {
    location.hash = "";
    localStorage.clear();
  }),
);

test("a mistake is named and drawn, and the fix leads on to the next exercise", async ({ app }) => {
  const { page } = app;
  const lookUp = "__import__('importlib.util').util.find_spec('rasterlab.exercises')";
  expect(await app.inPython(lookUp)).toBeNull();
  await page.getByRole("link", { name: "Exercises", exact: true }).click();
  await page.getByRole("link", { name: /Filling a triangle/ }).click();
  await expect(verdict(app)).toContainText("Your turn");
  await write(app, SOLVED.fill.replace("is_top or is_left", "True"));
  await expect(verdict(app)).toContainText("A double hit on a shared edge");
  await expect(verdict(app).locator("img")).toHaveCount(2);
  await expect(page.locator("#picture-count")).toHaveText("83 px");

  for (const [colorScheme, width] of Object.entries({ dark: 1100, light: 360 })) {
    await page.emulateMedia({ colorScheme });
    await page.setViewportSize({ width, height: 720 });
    await page.evaluate(axe.source);
    const { violations } = await page.evaluate(() => window.axe.run());
    expect(violations.map(({ id, nodes }) => `${id}: ${nodes[0].target}`)).toEqual([]);
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(width);
  }

  await write(app, "def covers(a, b, c, p):\n    while True: pass");
  await expect(verdict(app)).toContainText("An endless loopLine 2");
  await write(app, SOLVED.fill);
  await expect(page.locator("#picture-count")).toHaveText("none");
  await page.getByRole("link", { name: "Next: Barycentric colour" }).press("Enter");
  await expect(page.getByRole("link", { name: "3. Filling a triangle: passed" })).toBeVisible();
  await page.goBack();
  await expect(editor(app)).toContainText("is_top or is_left");

  await app.button("Start over").click();
  await expect(verdict(app)).toContainText("Your turn");
  await app.control("Versions").selectOption({ index: 1 });
  await expect(verdict(app)).toContainText("checks pass");
  await page.getByRole("link", { name: "Playground" }).click();
  await expect(app.canvas).toBeVisible();
  expect((await app.state()).extras.exercise).toBeUndefined();
});

test("a link's code runs only by consent, and costs the student nothing", async ({ app }) => {
  await visit(app, "#exercises/line", "A line");
  await write(app, SOLVED.line);
  const link = await fragmentOf({
    scene: "cube",
    extras: { exercise: { name: "line", text: TELLTALE } },
  });
  await visit(app, link, "A line");
  await expect(editor(app)).toContainText("has_run");
  await editor(app).pressSequentially("# edited\n");
  await app.page.reload();
  await app.running();
  await expect(editor(app)).toContainText("# edited");
  await expect(app.page.locator("#exercise-progress")).toHaveText("1 of 13 passed");
  expect(await hasRun(app)).toBe(false);

  await app.button("Run this code").click();
  await expect(verdict(app)).toContainText("A missing function");
  expect(await hasRun(app)).toBe(true);
  await app.control("Versions").selectOption({ index: 1 });
  await expect(verdict(app)).toContainText("checks pass");
});

test("a phone has a link to the exercises, and embed code leaves them out", async ({ app }) => {
  const { page } = app;
  await page.context().grantPermissions(["clipboard-read", "clipboard-write"]);
  await page.setViewportSize({ width: 360, height: 740 });
  await app.button("Share").click();
  await page.getByRole("link", { name: "Exercises", exact: true }).click();
  await write(app, TELLTALE);
  await expect.poll(async () => (await app.state()).extras.exercise?.text).toBe(TELLTALE);
  await app.button("Copy embed code").click();
  await expect(page.locator("#notices")).toContainText("iframe is on your clipboard");
  const code = await page.evaluate(() => navigator.clipboard.readText());
  expect((await stateIn(/#v1=[\w-]+/.exec(code)[0])).extras).not.toHaveProperty("exercise");
});

test("a file opens by consent, turns the teapot, and downloads whole", async ({ app }) => {
  const { page } = app;
  const texts = { ...SOLVED, line: TELLTALE + SOLVED.line };
  const cells = Object.entries(texts).map(([name, text]) => `# %% exercise: ${name}\n${text}`);
  await app.drop({ "work.py": ["# rasterlab exercises, format 1\n", ...cells].join("\n\n") });
  await expect(page.getByText("This code came in a file")).toBeVisible();
  expect(await hasRun(app)).toBe(false);
  await app.button("Run this code").click();
  await expect(page.locator("#exercise-progress")).toHaveText("13 of 13 passed");
  expect(await hasRun(app)).toBe(true);

  await visit(app, "#exercises/render", "The whole renderer");
  await expect(page.getByText("Drawn wholly by your code.")).toBeVisible();
  const film = () => page.locator("#film canvas").evaluate((canvas) => canvas.toDataURL());
  await expect(page.locator("#film-progress")).toContainText("Drawing frame");
  const first = await film();
  expect(first.length).toBeGreaterThan(2000);
  await expect.poll(film).not.toBe(first);

  const [saved] = await Promise.all([page.waitForEvent("download"), app.button("Download").click()]);
  expect(fs.readFileSync(await saved.path(), "utf8")).toContain(cells.join("\n\n"));
});

test("code that hangs Python is stopped, and waits while the rest go on", async ({ app }) => {
  await visit(app, "#exercises/line", "A line");
  await write(app, "sum(range(10**18))");
  await app.button("Stop").click();
  await expect(app.page.getByText("Python was stopped while it had this code")).toBeVisible();
  await visit(app, "#exercises/edge-function", "The edge function");
  await app.running();
  await expect(verdict(app)).toContainText("Your turn");
  await visit(app, "#exercises/line", "A line");
  await write(app, SOLVED.line);
  await app.button("Run this code").click();
  await expect(verdict(app)).toContainText("checks pass");
});
