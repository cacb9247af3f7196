import { fragmentOf } from "../../web/link.js";
import { expect, test } from "./fixtures.js";

/** People keep links, so this one must open for as long as the page reads format 1. */
const STORED_LINK =
  "#v1=eJxNjjtuwzAQBa8SvDZrgzTsFFvmGBFULKSVQoSiCHKlfAzd3aCr9G_mzR110KRgLOuoEYSqZiHNFXxHjvIb0gyeJFYlfIeiU5FFwVY2JdSsOoIvhGndwW_uIOwSN33iVZYcm_u9SK0vUZJpSSBsGYzXj_Y2SFv48-0gDLJokUaalFkN3Dly58uNXE8YQzVJg4KvBPkLy2afYO8cQaPuYmFN4JN3_2PyWhXcNQ_5njpHvsm6kydHru8J-mNFnrlptRb7pdlwHA89tlfs";

const follow = (app, fragment) => app.page.evaluate((hash) => (location.hash = hash), fragment);

test("a stored link opens, and a reload keeps what was changed since", async ({
  freshApp: app,
}) => {
  await app.open(STORED_LINK);
  await expect(app.control("Sample")).toHaveValue("Brass lantern");
  await expect(app.control("Wireframe")).toBeChecked();
  await expect(app.control("Speed")).toHaveValue("2");
  await expect(app.button("Play")).toBeVisible();
  expect(await app.state()).toMatchObject({
    values: { up: "+Z", scale: 1.5 },
    camera: { target: [0, 0.25, 0], distance: 4, azimuth: 100, elevation: -10, fov: 60 },
    pose: [
      [0, 0, 1],
      [0, 1, 0],
      [-1, 0, 0],
    ],
    extras: { note: "kept" },
  });

  await app.control("Wireframe").uncheck();
  const changed = await app.drag(40, 0);
  await app.page.reload();
  await app.running();
  expect(await app.settled()).toEqual(changed);
  expect((await app.state()).extras.note).toBe("kept");
  expect(app.problems).toEqual([]);
});

test("Share makes a link to the same picture", async ({ app }) => {
  await app.control("Projection").selectOption("Orthographic");
  const shared = await app.drag(-50, 30);
  await app.button("Share").click();
  await expect(app.page).toHaveURL(/#v1=[\w-]+$/);
  const fragment = new URL(app.page.url()).hash;
  await follow(app, "#workbench");
  await app.show("triangle");
  await follow(app, fragment);
  await expect(app.control("Simulation")).toHaveValue("cube");
  expect(await app.settled()).toEqual(shared);
});

test("a damaged link gives a message and the default scene", async ({ app }) => {
  const damaged = [
    [STORED_LINK.slice(0, -9), "cut short"],
    [STORED_LINK.replace("v1", "v7"), "format 7"],
    ["#nonsense", "cut short"],
    [await fragmentOf({ scene: "cube", extras: { text: "a".repeat(2 ** 21) } }), "too large"],
    [await fragmentOf({ scene: "<i>os</i>" }), "<i>os</i>"],
    [await fragmentOf({ scene: "cube", settings: { speed: 1e9 } }), "Speed"],
    [await fragmentOf(null), "saved view"],
  ];
  for (const [fragment, cause] of damaged) {
    await app.show("triangle");
    await follow(app, fragment);
    await expect(app.control("Simulation")).toHaveValue("cube");
    await expect(app.page.getByRole("alert")).toContainText("This link is damaged");
    await expect(app.page.getByRole("alert")).toContainText(cause);
  }
});
