import { expect, test } from "./fixtures.js";

/** A function that puts fingers at these offsets from the picture's middle, or lifts them all. */
async function fingersOn(app) {
  const devtools = await app.page.context().newCDPSession(app.page);
  const { x, y, width, height } = await app.canvas.boundingBox();
  return async (type, ...offsets) => {
    const touchPoints = offsets.map((dx, id) => ({ x: x + width / 2 + dx, y: y + height / 2, id }));
    await devtools.send("Input.dispatchTouchEvent", { type: `touch${type}`, touchPoints });
    return app.settled();
  };
}

test("one finger orbits, and two pinch and pan", async ({ app }) => {
  const touch = await fingersOn(app);
  const camera = async () => (await app.state()).camera;
  const home = await camera();
  await touch("Start", -100, 100);
  await touch("Move", -50, 50);
  const pinched = await touch("End");
  expect((await camera()).distance).toBeCloseTo(home.distance * 2, 3);

  await touch("Start", -50, 50);
  await touch("Move", 30, 130);
  expect((await touch("End")).box.left - pinched.box.left).toBeGreaterThan(65);
  expect((await camera()).azimuth).toBe(home.azimuth);

  await touch("Start", 0);
  await touch("Move", 40);
  await touch("End");
  expect((await camera()).azimuth).toBeLessThan(home.azimuth);
});

for (const slip of [3, 40]) {
  test(`a pinch whose first finger slips ${slip} pixels paints nothing`, async ({ app }) => {
    await app.show("reaction-diffusion", { resolution: "Half" }, { camera: { elevation: -40 } });
    await app.button("Clear").click();
    const touch = await fingersOn(app);
    const paint = () => app.inPython("float(session.stage.scene.dish.v.max())");
    const { distance } = (await app.state()).camera;
    await touch("Start", 0);
    await touch("Move", slip);
    await touch("Start", slip, slip + 100);
    await touch("Move", slip - 50, slip + 150);
    await touch("End");
    expect((await app.state()).camera.distance).toBeCloseTo(distance / 2, 3);
    expect(await paint()).toBe(0);

    await app.show("reaction-diffusion", { resolution: "Half" }, { camera: { elevation: -40 } });
    await app.button("Clear").click();
    await touch("Start", 0);
    await touch("End");
    expect(await paint()).toBeGreaterThan(0);
  });
}

test("a finger sweeps the boids and leaves the camera", async ({ app }) => {
  await app.show("boids", { resolution: "Half" });
  const touch = await fingersOn(app);
  const isLured = () => app.inPython("session.stage.scene._lure() is not None");
  const { camera } = await app.state();
  await touch("Start", -150);
  await touch("Move", 0);
  expect(await isLured()).toBe(true);
  await touch("End");
  expect(await isLured()).toBe(false);
  expect((await app.state()).camera).toEqual(camera);
});

test("a touch that the browser takes back leaves the camera where it was", async ({ app }) => {
  const touch = await fingersOn(app);
  const start = await app.picture();
  await touch("Start", 0);
  expect(await touch("Move", 40)).not.toEqual(start);
  expect(await touch("Cancel")).toEqual(start);
});
