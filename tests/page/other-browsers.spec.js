import { expect, test } from "./fixtures.js";
import { OTHER_BROWSERS } from "./other-browsers.js";
import { cardObj, MTL, png, turnedImage } from "./samples.js";

/** Runs in the page: waits for Python, opens each set of files, and says what the canvas showed. */
async function visit(drops) {
  const until = async (isDone) => {
    while (!isDone()) {
      const trouble = document.querySelector(".notice, [data-state=error] .failure");
      if (trouble) throw new Error(trouble.textContent);
      await new Promise((resolve) => setTimeout(resolve, 20));
    }
  };
  await until(() => document.body.dataset.state === "running");
  const { playground } = window;
  const canvas = document.querySelector("#view");
  const middle = async (settings) => {
    for (const setting of Object.entries(settings)) await playground.call("choose", ...setting);
    const picture = await new Promise((resolve) => playground.on("frame", resolve, { once: true }));
    const place = [picture.width >> 1, picture.height >> 1, 1, 1];
    return [
      ...canvas
        .getContext("2d")
        .getImageData(...place)
        .data.slice(0, 3),
    ];
  };
  const seen = {
    fused: await middle({ playing: false, antialias: "Off" }),
    numpy: await middle({ fused: false }),
    cards: [],
  };
  for (const files of drops) {
    const [picker, transfer, earlier] = [
      document.querySelector("#files"),
      new DataTransfer(),
      playground.files,
    ];
    for (const [name, bytes] of files) transfer.items.add(new File([Uint8Array.from(bytes)], name));
    picker.files = transfer.files;
    picker.dispatchEvent(new Event("change"));
    await until(() => playground.files !== earlier);
    seen.cards.push(await middle({ fused: true, shading: "Unlit", filter: "Nearest" }));
  }
  return { ...seen, notices: document.querySelector("#notices").textContent };
}

const card = (u, v, image) =>
  Object.entries({ "card.obj": cardObj(u, v), "card.mtl": MTL, "ink.png": image }).map(
    ([name, data]) => [name, [...Buffer.from(data)]],
  );

for (const [name, { isInstalled, run }] of Object.entries(OTHER_BROWSERS)) {
  test(`${name} draws, fuses, and reads textures as stored`, async () => {
    test.skip(!isInstalled && !process.env.CI, `${name} is not installed`);
    const drops = [card(0.5, 0.5, png([200, 90, 30, 255])), card(0.1, 0.8, turnedImage("JPEG"))];
    const { fused, numpy, cards, notices } = await run(process.env.RASTERLAB_URL, visit, drops);
    expect(notices).toBe("");
    expect(Math.max(...fused), "the cube is brighter than the background").toBeGreaterThan(60);
    fused.forEach((level, n) => expect(Math.abs(level - numpy[n])).toBeLessThanOrEqual(1));
    expect(cards).toEqual([
      [200, 90, 30],
      [255, 255, 255],
    ]);
  });
}
