import { expect, test } from "./fixtures.js";

const figure = (app, name) => app.page.locator("#status div", { hasText: name }).locator("dd");
const showSteps = (app, steps) => app.show("transforms", {}, { values: { steps } });

test("the stack is reordered, typed into, grown and shrunk by keyboard", async ({ app }) => {
  const { keyboard } = app.page;
  await showSteps(app, "translate 2 0 0; rotate y 90");
  await expect(figure(app, "World")).toHaveText("0.50 1.20 -2.00 1.00");
  await app.button("Move step 1 down").focus();
  await keyboard.press("Enter");
  await expect(figure(app, "World")).toHaveText("2.50 1.20 0.00 1.00");
  await expect(app.button("Move step 2 up")).toBeFocused();

  await app.control("Step 2, translate x").selectText();
  await keyboard.type("-1.05", { delay: 80 });
  await expect(app.control("M row 1, column 4")).toHaveValue("-1.05");

  await app.button("Add scale").press("Enter");
  await keyboard.press("ArrowUp");
  await app.button("Remove step 1").press("Enter");
  await expect(app.button("Remove step 1")).toBeFocused();
  await app.settled();
  expect((await app.state()).values.steps).toBe("translate -1.05 0 0; scale 2.1 1 1");
});

test("a matrix is typed into, refuses a last row, and is undone", async ({ app }) => {
  const before = await showSteps(app, "");
  await app.control("M row 2, column 4").fill("1");
  await expect(figure(app, "World")).toHaveText("0.00 2.20 0.50 1.00");
  await expect(app.control("M row 2, column 4")).toBeFocused();
  expect((await app.settled()).digest).not.toBe(before.digest);

  await app.control("M row 4, column 1").fill("3");
  await expect(app.page.locator("#notices")).toContainText("last row must stay");
  await app.button("Undo my edits to M").click();
  await expect(app.control("M row 4, column 1")).toHaveValue("0");
  expect(await app.settled()).toEqual(before);

  await app.page.locator('[data-show="matrices"]').click();
  await app.button("Bring back my M").click();
  await expect(app.control("M row 2, column 4")).toHaveValue("1");
  await app.button("Read on ↓").click();
});

test("the lecture scenes and their labels fit a phone", async ({ app }) => {
  await app.page.setViewportSize({ width: 360, height: 740 });
  for (const [scene, text] of [
    ["transforms", "eye"],
    ["shading", "Gouraud"],
    ["aliasing", "Trilinear"],
  ]) {
    await app.show(scene);
    await expect(app.page.locator("#labels")).toContainText(text);
    for (const label of await app.page.locator("#labels span").all())
      await expect(label).toBeInViewport({ ratio: 0.99 });
    expect(await app.page.evaluate(() => document.documentElement.scrollWidth)).toBe(360);
  }
  await app.show("cube");
  await expect(app.page.locator("#labels")).toHaveText("");
});
