import { execFileSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { ballObj } from "../../bench/generated.js";
import { PYTHON } from "../../scripts/project.js";
import { expect, test } from "./fixtures.js";
import { cardObj, MTL, png, turnedImage } from "./samples.js";

const OBJ = cardObj(0.5, 0.5);
const INK = [200, 90, 30];

async function unlitColor(app) {
  await app.control("Shading").selectOption("Unlit");
  await app.settled();
  return app.pixel(0.5, 0.5);
}

function writeFolder(folder) {
  fs.mkdirSync(path.join(folder, "maps"), { recursive: true });
  fs.writeFileSync(path.join(folder, "card.obj"), OBJ);
  fs.writeFileSync(path.join(folder, "card.mtl"), MTL.replace("ink.png", "maps/ink.png"));
  fs.writeFileSync(path.join(folder, "maps/ink.png"), png([...INK, 255]));
  return folder;
}

test("missing files are named, and can be added in any order and replaced", async ({ app }) => {
  const alert = app.page.getByRole("alert");
  await app.drop({ "card.obj": OBJ });
  await expect(app.control("Simulation")).toHaveValue("model");
  await expect(app.control("Sample")).toHaveValue("card.obj");
  await expect(app.page.locator("#frame-triangles")).toHaveText("2 triangles");
  await expect(alert).toContainText(/^card\.obj: .*card\.mtl/);
  await app.drop({ "ink.png": png([...INK, 255]) });
  await expect(alert).toContainText(/ink\.png.*card\.mtl/);
  await app.drop({ "card.mtl": MTL });
  await expect(alert).toHaveCount(0);
  expect(await unlitColor(app)).toEqual(INK);
  await app.drop({ "ink.png": png([1, 2, 3, 255]) });
  expect(await app.pixel(0.5, 0.5)).toEqual([1, 2, 3]);
});

test("a folder and a zip open through the pickers", async ({ app }, testInfo) => {
  const folder = writeFolder(testInfo.outputPath("card"));
  execFileSync(PYTHON, ["-m", "zipfile", "--create", `${folder}.zip`, folder]);
  for (const [button, chosen, name] of [
    ["Open folder", folder, "card.obj"],
    ["Open files", `${folder}.zip`, "card.zip"],
  ]) {
    const [picker] = await Promise.all([
      app.page.waitForEvent("filechooser"),
      app.button(button).click(),
    ]);
    await picker.setFiles(chosen);
    await expect(app.control("Sample")).toHaveValue(name);
    expect(await unlitColor(app)).toEqual(INK);
  }
});

test("a dropped folder opens", async ({ app }, testInfo) => {
  const devtools = await app.page.context().newCDPSession(app.page);
  const data = {
    items: [],
    files: [writeFolder(testInfo.outputPath("card"))],
    dragOperationsMask: 1,
  };
  for (const type of ["dragEnter", "dragOver", "drop"]) {
    await devtools.send("Input.dispatchDragEvent", { type, x: 300, y: 300, data });
  }
  await expect(app.control("Sample")).toHaveValue("card.obj");
  expect(await unlitColor(app)).toEqual(INK);
});

test("texels arrive as stored, also where they are transparent", async ({ app }) => {
  await app.drop({ "card.obj": OBJ, "card.mtl": MTL, "ink.png": png([...INK, 2]) });
  const texel = await app.inPython(
    "session.job.models[0].mesh.materials[0].texture.image[0, 0].tolist()",
  );
  expect(texel).toEqual([...INK, 2]);
});

for (const format of ["JPEG", "PNG", "WEBP"]) {
  test(`a ${format} texture is not turned by its EXIF orientation`, async ({ app }) => {
    await app.drop({ "card.obj": OBJ, "card.mtl": MTL, "ink.png": turnedImage(format) });
    const image = "session.stage.scene.models()[0].mesh.materials[0].texture.image";
    expect(await app.inPython(`(${image}[4::8, 4::8, 0] // 128).tolist()`)).toEqual([
      [1, 0, 0, 0],
      [0, 0, 0, 0],
    ]);
  });
}

test("an STL opens", async ({ app }) => {
  const facet =
    "facet normal 0 0 1\nouter loop\nvertex 0 0 0\nvertex 1 0 0\nvertex 0 1 0\nendloop\nendfacet";
  expect(
    (await app.drop({ "part.stl": `solid a\n${facet}\nendsolid a\n` })).covered,
  ).toBeGreaterThan(0.05);
  await expect(app.page.locator("#frame-triangles")).toHaveText("1 triangle");
});

test("a failed load says why, as text, and leaves the scene", async ({ app }) => {
  const before = await app.picture();
  expect(await app.drop({ "<b>bad.obj": "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 9\n" })).toEqual(before);
  await expect(app.page.getByRole("alert")).toContainText(/^<b>bad\.obj, line 4: /);
  expect(await app.drop({ "scene.fbx": "Kaydara" })).toEqual(before);
  await expect(app.page.getByRole("alert")).toContainText("FBX");
});

test("a file that vanishes after it was picked gives an error, not a crash", async ({
  app,
}, testInfo) => {
  const model = testInfo.outputPath("gone.obj");
  fs.writeFileSync(model, OBJ);
  await app.page.locator("#files").setInputFiles(model);
  await expect(app.control("Sample")).toHaveValue("gone.obj");
  const [before, worker] = [await app.loaded(), app.worker];
  fs.rmSync(model);
  expect(await app.drop({ "card.mtl": MTL })).toEqual(before);
  await expect(app.page.getByRole("alert")).toContainText("gone.obj: can't be opened");
  expect(app.worker).toBe(worker);
});

test("a long load shows progress, and cancelling leaves the scene", async ({ app }, testInfo) => {
  const before = await app.picture();
  fs.writeFileSync(testInfo.outputPath("big.obj"), ballObj(1_500_000));
  // The load may be over before Playwright has found the button, so the page itself presses it.
  const cancelled = app.page.waitForFunction(() => {
    const isUnderWay =
      !document.querySelector("#activity").hidden && document.querySelector("progress").value > 0;
    if (isUnderWay) document.querySelector("#activity button").click();
    return isUnderWay;
  });
  await app.page.locator("#files").setInputFiles(testInfo.outputPath("big.obj"));
  await cancelled;
  expect(await app.loaded()).toEqual(before);
  await expect(app.control("Simulation")).toHaveValue("cube");
});

test("a scene takes pasted and dropped text, refuses bad input, and offers downloads", async ({
  app,
}) => {
  const population = app.page.locator("#status div", { hasText: "Population" }).locator("dd");
  await app.drop({ "glider.rle": Buffer.from("\ufeffx = 3, y = 3\r\nbo$2bo$3o!\r\n", "utf16le") });
  await expect(app.control("Simulation")).toHaveValue("life");
  await expect(population).toHaveText("5");

  await app.page.evaluate(() => {
    const clipboardData = new DataTransfer();
    clipboardData.setData("text/plain", "x = 3, y = 1\n3o!");
    document.body.dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true }));
  });
  await expect(population).toHaveText("3");

  await app.control("Rule").fill("nonsense");
  await app.control("Rule").press("Enter");
  await expect(app.page.getByRole("alert")).toContainText("nonsense");
  await expect(app.control("Rule")).toHaveValue("B3/S23");

  const [download] = await Promise.all([
    app.page.waitForEvent("download"),
    app.button("Export RLE").click(),
  ]);
  expect(fs.readFileSync(await download.path(), "utf8")).toContain("3o!");
});
