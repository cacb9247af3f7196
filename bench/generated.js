// Models for measurements and tests that must work without any model file.
import zlib from "node:zlib";

/** OBJ text for a bumpy ball of about this many triangles. @param {number} triangles */
export function ballObj(triangles) {
  const rows = Math.round(Math.sqrt(triangles / 4));
  const columns = 2 * rows;
  const lines = [];
  for (let row = 0; row <= rows; row++) {
    for (let column = 0; column < columns; column++) {
      const [down, around] = [(Math.PI * row) / rows, (2 * Math.PI * column) / columns];
      const radius = 1 + 0.12 * Math.sin(6 * down) * Math.sin(7 * around);
      const ring = radius * Math.sin(down);
      const place = [ring * Math.cos(around), radius * Math.cos(down), ring * Math.sin(around)];
      lines.push(`v ${place.map((n) => n.toFixed(6)).join(" ")}`);
    }
  }
  for (let here = 1; here <= rows * columns; here++) {
    const next = here % columns ? here + 1 : here + 1 - columns;
    lines.push(
      `f ${here} ${next} ${next + columns}`,
      `f ${here} ${next + columns} ${here + columns}`,
    );
  }
  return lines.join("\n") + "\n";
}

/**
 * @param {number[][]} rows Each holds red, green, blue and alpha for one pixel after another.
 * @param {Record<string, number[]>} [more] Further chunks, by type.
 */
export function pngOf(rows, more = {}) {
  const word = (/** @type {number} */ n) => Buffer.from([n >>> 24, n >>> 16, n >>> 8, n]);
  const chunks = Object.entries({
    IHDR: [...word(rows[0].length / 4), ...word(rows.length), 8, 6, 0, 0, 0],
    ...more,
    IDAT: zlib.deflateSync(Buffer.from(rows.flatMap((row) => [0, ...row]))),
    IEND: [],
  }).flatMap(([type, data]) => {
    const body = Buffer.concat([Buffer.from(type), Buffer.from(data)]);
    return [word(data.length), body, word(zlib.crc32(body))];
  });
  return Buffer.concat([Buffer.from("\x89PNG\r\n\x1a\n", "latin1"), ...chunks]);
}

/** A glTF with all its data inside it. Add to `json`, then take `text`. */
export class GltfWriter {
  /** @type {Record<string, any>} */
  json = { asset: { version: "2.0" }, buffers: [], bufferViews: [], accessors: [] };

  /** @param {ArrayBufferView} data */
  view({ buffer, byteOffset, byteLength }) {
    const base64 = Buffer.from(buffer, byteOffset, byteLength).toString("base64");
    const uri = `data:application/octet-stream;base64,${base64}`;
    const index = this.json.buffers.push({ uri, byteLength }) - 1;
    return this.json.bufferViews.push({ buffer: index, byteLength }) - 1;
  }

  /** @param {number[][]} rows @param {boolean} [isWhole] Else they are stored as floats. */
  accessor(rows, isWhole = false) {
    const [{ length }] = rows;
    const accessor = {
      bufferView: this.view((isWhole ? Uint16Array : Float32Array).from(rows.flat())),
      componentType: isWhole ? 5123 : 5126,
      count: rows.length,
      type: length === 1 ? "SCALAR" : length === 16 ? "MAT4" : `VEC${length}`,
    };
    return this.json.accessors.push(accessor) - 1;
  }

  get text() {
    return JSON.stringify(this.json);
  }
}

/** A textured starfish of 4,800 triangles and 20 joints, with the animations Wave and Hop. */
export function skinnedGltf() {
  const [LIMBS, BONES, RINGS, SIDES] = [5, 4, 24, 20];
  const upTo = (/** @type {number} */ count) => [...Array(count).keys()];
  const aboutZ = (/** @type {number} */ angle) => [0, 0, Math.sin(angle / 2), Math.cos(angle / 2)];
  const gltf = new GltfWriter();
  /** @type {Record<string, number[][]>} */
  const columns = { POSITION: [], NORMAL: [], TEXCOORD_0: [], JOINTS_0: [], WEIGHTS_0: [] };
  const [indices, binds, joints] = /** @type {any[][]} */ ([[], [], []]);
  for (const limb of upTo(LIMBS)) {
    const heading = 2 * Math.PI * (limb / LIMBS + 0.25);
    const [c, s] = [Math.cos(heading), Math.sin(heading)];
    for (const bone of upTo(BONES)) {
      const place = bone ? { translation: [1 / BONES, 0, 0] } : { rotation: aboutZ(heading) };
      joints.push({ ...place, ...(bone < BONES - 1 && { children: [joints.length + 1] }) });
      binds.push([c, -s, 0, 0, s, c, 0, 0, 0, 0, 1, 0, -bone / BONES, 0, 0, 1]);
    }
    for (const ring of upTo(RINGS + 1)) {
      const along = ring / RINGS;
      const girth = 0.2 * Math.sqrt(1 - along ** 2);
      const bone = Math.min(Math.floor(along * (BONES - 1)), BONES - 2);
      const share = along * (BONES - 1) - bone;
      for (const side of upTo(SIDES + 1)) {
        const around = (2 * Math.PI * side) / SIDES;
        const [y, z] = [Math.cos(around), Math.sin(around)];
        const here = columns.POSITION.length;
        columns.POSITION.push([c * along - s * y * girth, s * along + c * y * girth, z * girth]);
        columns.NORMAL.push([-s * y, c * y, z]);
        columns.TEXCOORD_0.push([along, side / SIDES]);
        columns.JOINTS_0.push([limb * BONES + bone, limb * BONES + bone + 1, 0, 0]);
        columns.WEIGHTS_0.push([1 - share, share, 0, 0]);
        if (ring === RINGS || side === SIDES) continue;
        indices.push(...[0, 1, SIDES + 2, 0, SIDES + 2, SIDES + 1].map((step) => [here + step]));
      }
    }
  }
  const attributes = Object.fromEntries(
    Object.entries(columns).map(([name, rows]) => [name, gltf.accessor(rows, name === "JOINTS_0")]),
  );
  const times = upTo(25).map((key) => [key / 12]);
  /** @type {(name: string, tracks: [number, string, (seconds: number) => number[]][]) => object} */
  const animation = (name, tracks) => ({
    name,
    channels: tracks.map(([node, path], sampler) => ({ sampler, target: { node, path } })),
    samplers: tracks.map(([, , at]) => ({
      input: gltf.accessor(times),
      output: gltf.accessor(times.map(([seconds]) => at(seconds))),
    })),
  });
  const [body, bending] = [joints.length, upTo(joints.length).filter((joint) => joint % BONES)];
  const texels = upTo(256).map((y) => upTo(256).flatMap((x) => [240, x & 16 ? 90 : 170, y, 255]));
  const roots = upTo(LIMBS).map((limb) => limb * BONES);
  Object.assign(gltf.json, {
    scenes: [{ nodes: [body, body + 1] }],
    nodes: [...joints, { children: roots }, { mesh: 0, skin: 0 }],
    skins: [{ joints: upTo(body), inverseBindMatrices: gltf.accessor(binds) }],
    meshes: [{ primitives: [{ attributes, indices: gltf.accessor(indices, true), material: 0 }] }],
    materials: [{ pbrMetallicRoughness: { baseColorTexture: { index: 0 }, metallicFactor: 0 } }],
    textures: [{ source: 0 }],
    images: [{ bufferView: gltf.view(pngOf(texels)), mimeType: "image/png" }],
    animations: [
      animation(
        "Wave",
        bending.map((n) => [n, "rotation", (t) => aboutZ(0.5 * Math.sin(Math.PI * t - n))]),
      ),
      animation("Hop", [[body, "translation", (t) => [0, 4 * t * (2 - t), 0]]]),
    ],
  });
  return gltf.text;
}
