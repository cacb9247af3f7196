import axe from "axe-core";
import { expect, test } from "./fixtures.js";

const fontSize = (locator) => locator.evaluate((e) => parseFloat(getComputedStyle(e).fontSize));
const overflow = (root) => [
  root.scrollWidth - root.clientWidth,
  root.scrollHeight - root.clientHeight,
];

test("an embedded view fits its frame, and starts Python only when asked", async ({
  app,
  page: host,
}) => {
  await app.page.context().grantPermissions(["clipboard-read", "clipboard-write"]);
  await app.show("model", {}, { values: { sample: "Torus knot" } });
  await app.tab("View");
  await app.button("Copy embed code").click();
  await expect(app.page.locator("#notices")).toContainText("iframe is on your clipboard");
  const body = await app.page.evaluate(() => navigator.clipboard.readText());

  const requests = [];
  host.context().on("request", (request) => requests.push(request.url()));
  await host.route("**/notes", (route) => route.fulfill({ body, contentType: "text/html" }));
  await host.goto(`${app.site}notes`);
  const frame = host.frameLocator("iframe");
  const start = frame.getByRole("button", { name: "Run it here" });
  await expect(frame.locator(".poster")).toHaveAttribute("src", /^data:image\/jpeg/);
  expect(await host.locator("iframe").boundingBox()).toMatchObject({ width: 800, height: 450 });
  expect(host.workers()).toEqual([]);
  expect(requests.filter((url) => /worker|\.whl|\.wasm/.test(url))).toEqual([]);

  await start.press("Enter");
  await expect(frame.locator("body")).toHaveAttribute("data-state", "running", { timeout: 90_000 });
  await expect(frame.getByLabel("Sample")).toHaveValue("Torus knot");
  await expect(frame.getByRole("button", { name: "Play" })).toBeInViewport({ ratio: 1 });
  await expect(frame.locator("#simulation, #share, #guide").filter({ visible: true })).toHaveCount(
    0,
  );
  expect(await frame.locator("html").evaluate(overflow)).toEqual([0, 0]);
});

test("presenter mode doubles the type, fits the screen, and ends with Escape", async ({ app }) => {
  const { page } = app;
  await page.setViewportSize({ width: 1920, height: 1080 });
  const usual = await fontSize(page.locator("#summary"));
  await app.canvas.press("p");
  await expect(app.button("Share")).toBeHidden();
  expect(await page.evaluate(() => document.fullscreenElement?.tagName)).toBe("HTML");
  expect(await fontSize(page.locator("#summary"))).toBeGreaterThanOrEqual(2 * usual);
  expect(await page.locator("html").evaluate(overflow)).toEqual([0, 0]);
  await page.evaluate(axe.source);
  const { violations } = await page.evaluate(() => window.axe.run("#workbench"));
  expect(violations.map(({ id }) => id)).toEqual([]);
  await page.keyboard.press("Escape");
  await expect(app.button("Share")).toBeVisible();
  await expect.poll(() => page.evaluate(() => document.fullscreenElement)).toBeNull();
});
