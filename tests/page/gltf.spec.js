import draco3d from "draco3d";
import { MeshoptEncoder } from "meshoptimizer/encoder";
import { GltfWriter, skinnedGltf } from "../../bench/generated.js";
import { expect, test } from "./fixtures.js";

const CORNERS = [
  [0, 0, 0],
  [4, 0, 1],
  [4, 2, 0],
  [0, 2, 3],
];
const FACES = [0, 1, 2, 0, 2, 3];

/** A glTF of `CORNERS` and `FACES` that requires an extension, which `compress` puts in. */
async function compressed(extension, compress) {
  const gltf = new GltfWriter();
  const primitive = {
    attributes: { POSITION: gltf.accessor(CORNERS) },
    indices: gltf.accessor(
      FACES.map((index) => [index]),
      true,
    ),
  };
  Object.assign(gltf.json, {
    extensionsUsed: [extension],
    extensionsRequired: [extension],
    meshes: [{ primitives: [primitive] }],
    nodes: [{ mesh: 0 }],
    scenes: [{ nodes: [0] }],
  });
  gltf.json.buffers.forEach((buffer) => delete buffer.uri);
  await compress(gltf, primitive);
  return gltf.text;
}

const COMPRESSIONS = {
  draco: (spoil) =>
    compressed("KHR_draco_mesh_compression", async (gltf, primitive) => {
      const draco = await draco3d.createEncoderModule();
      const [builder, mesh] = [new draco.MeshBuilder(), new draco.Mesh()];
      builder.AddFacesToMesh(mesh, 2, Uint32Array.from(FACES));
      const positions = Float32Array.from(CORNERS.flat());
      const POSITION = builder.AddFloatAttribute(mesh, draco.POSITION, 4, 3, positions);
      const encoded = new draco.DracoInt8Array();
      const length = new draco.Encoder().EncodeMeshToDracoBuffer(mesh, encoded);
      const bytes = Uint8Array.from({ length }, (_, n) => encoded.GetValue(n));
      const bufferView = gltf.view(spoil(bytes));
      gltf.json.accessors.forEach((accessor) => delete accessor.bufferView);
      primitive.extensions = {
        KHR_draco_mesh_compression: { bufferView, attributes: { POSITION } },
      };
    }),
  meshopt: (spoil) =>
    compressed("EXT_meshopt_compression", async (gltf) => {
      await MeshoptEncoder.ready;
      [
        [Float32Array.from(CORNERS.flat()), 4, 12, "ATTRIBUTES"],
        [Uint16Array.from(FACES), 6, 2, "TRIANGLES"],
      ].forEach(([values, count, byteStride, mode], n) => {
        const plain = new Uint8Array(values.buffer);
        const bytes = MeshoptEncoder.encodeGltfBuffer(plain, count, byteStride, mode);
        const packed = {
          ...gltf.json.bufferViews[gltf.view(spoil(bytes))],
          count,
          byteStride,
          mode,
        };
        gltf.json.bufferViews[n].extensions = { EXT_meshopt_compression: packed };
      });
    }),
};

for (const [name, make] of Object.entries(COMPRESSIONS)) {
  test(`the ${name} decoder is fetched on demand, again if that fails`, async ({ app }) => {
    const files = { "packed.gltf": await make((bytes) => bytes) };
    const [context, alert] = [app.page.context(), app.page.getByRole("alert")];
    await context.route("**/on-demand/**", (route) => route.fulfill({ status: 503 }));
    await app.drop(files);
    await expect(alert).toContainText(`the ${name} decoder could not be downloaded`);
    await context.unrouteAll();
    app.problems.length = 0;

    await app.drop({ "cut.gltf": await make((bytes) => bytes.slice(0, -9)) });
    await expect(alert).toContainText(/^cut\.gltf: its \w+ data is damaged/);

    await app.drop(files);
    await expect(alert).toHaveCount(0);
    const mesh = "session.job.models[0].mesh";
    const triangles = await app.inPython(`${mesh}.vertices[${mesh}.faces].tolist()`);
    const expected = [FACES.slice(0, 3), FACES.slice(3)].map((face) => face.map((n) => CORNERS[n]));
    const inOrder = (all) => all.map((corners) => corners.toSorted()).sort();
    expect(inOrder(triangles)).toEqual(inOrder(expected));
  });
}

test("an animation plays, can be scrubbed, and can be swapped for another", async ({ app }) => {
  await app.drop({ "star.gltf": skinnedGltf() });
  await app.control("Ground").uncheck();
  const [start, time] = [await app.settled(), app.control("Time")];
  await expect(app.control("Animation")).toHaveValue("Wave");
  await app.button("Play").click();
  await expect(time).not.toHaveValue("0");
  await time.fill("0.5");
  await expect(app.button("Play"), "scrubbing pauses").toBeVisible();
  expect((await app.settled()).digest).not.toBe(start.digest);
  await time.fill("0");
  expect(await app.settled(), "nothing but the pose has moved").toEqual(start);

  await app.control("Animation").selectOption("Hop");
  const low = await app.settled();
  await time.fill("1");
  const high = await app.settled();
  expect(low.box.top + low.box.height).toBeLessThan(low.height);
  expect(high.box.top).toBeGreaterThan(0);
  expect(high.box.top + high.box.height).toBeLessThan(low.box.top);
});

test("a dropped .hdr can show as the background, at the chosen exposure", async ({
  freshApp: app,
}) => {
  await app.page.emulateMedia({ reducedMotion: "reduce" });
  await app.open();
  const texels = Array(8).fill([128, 64, 32, 127]).flat();
  await app.drop({ "sky.hdr": [...Buffer.from("#?RADIANCE\n\n-Y 2 +X 4\n"), ...texels] });
  await expect(app.control("Environment")).toHaveValue("sky.hdr");
  await app.control("Show as background").check();
  await app.control("Tone map").selectOption("None");
  await app.control("Exposure").fill("1");
  await app.settled();
  const corner = await app.pixel(0, 0);
  [188, 137, 99].forEach((level, n) => expect(Math.abs(corner[n] - level)).toBeLessThan(2));
});
