import axe from "axe-core";
import { expect, test } from "./fixtures.js";

async function violations(page) {
  await page.evaluate(axe.source);
  const found = await page.evaluate(async () => (await window.axe.run()).violations);
  return found.map(({ id, nodes }) => `${id}: ${nodes.map((node) => node.target).join(", ")}`);
}

test("axe finds nothing, in either colour scheme", async ({ app }) => {
  await app.show("model");
  await app.drop({ "empty.obj": "" });
  const backgrounds = new Set();
  for (const colorScheme of ["dark", "light"]) {
    await app.page.emulateMedia({ colorScheme });
    backgrounds.add(await app.page.evaluate(() => getComputedStyle(document.body).backgroundColor));
    for (const tab of ["Scene", "View"]) {
      await app.tab(tab);
      expect(await violations(app.page)).toEqual([]);
    }
  }
  expect(backgrounds.size).toBe(2);
  await app.tab("Scene");
  await app.show("transforms");
  expect(await violations(app.page)).toEqual([]);
});

test("at phone width nothing overflows, and the picture stays in sight", async ({ app }) => {
  await app.page.setViewportSize({ width: 320, height: 640 });
  const { box, width } = await app.settled();
  expect(box.left).toBeGreaterThan(0);
  expect(box.left + box.width).toBeLessThan(width);
  await app.tab("View");
  await app.control("Field of view").scrollIntoViewIfNeeded();
  await expect(app.canvas).toBeInViewport({ ratio: 0.9 });
  expect(await app.page.evaluate(() => document.documentElement.scrollWidth)).toBe(320);
  await app.show("cube", { fused: false });
  const cutOff = (text) => text.scrollWidth - text.clientWidth;
  expect(await app.page.locator("#frame-time").evaluate(cutOff)).toBe(0);
});

test("tabs and controls work from the keyboard, and keep the focus", async ({ app }) => {
  const { keyboard } = app.page;
  await app.page.getByRole("tab", { name: "Scene" }).focus();
  await keyboard.press("ArrowRight");
  await expect(app.control("Field of view")).toBeVisible();
  await app.control("Fly mode").focus();
  await keyboard.press("Space");
  await expect(app.control("Camera speed")).toBeVisible();
  await keyboard.press("Tab");
  await expect(app.control("Camera speed")).toBeFocused();
});
