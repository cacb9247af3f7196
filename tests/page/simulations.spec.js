import fs from "node:fs";
import { expect, test } from "./fixtures.js";

test("Life takes a dropped pattern, steps it, is drawn on, and exports", async ({ app }) => {
  await app.drop({ "blinker.cells": "!Name: Blinker\r\nOOO\r\n" });
  await expect(app.control("Simulation")).toHaveValue("life");
  await app.button("Step").click();
  const [download] = await Promise.all([
    app.page.waitForEvent("download"),
    app.button("Export RLE").click(),
  ]);
  expect(fs.readFileSync(await download.path(), "utf8")).toBe(
    "#CXRLE Gen=1\nx = 1, y = 3, rule = B3/S23\no$o$o!\n",
  );
  await app.button("Clear").click();
  await app.drag(100, 0);
  expect(await app.inPython("session.stage.scene.board.population")).toBeGreaterThan(10);
});

test("dragging on the reaction's surface paints it and leaves the camera", async ({ app }) => {
  await app.show("reaction-diffusion", { resolution: "Half" }, { camera: { elevation: -40 } });
  await app.button("Clear").click();
  const blank = await app.settled();
  const { camera } = await app.state();
  expect((await app.drag(40, 0)).digest).not.toBe(blank.digest);
  expect((await app.state()).camera).toEqual(camera);
});
