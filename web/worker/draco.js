// Google's decoder for Draco-compressed meshes. It is downloaded when a file first needs it.
// @ts-expect-error The build turns this import into the file's address.
import wasmFile from "draco3d/draco_decoder.wasm";
// @ts-expect-error Only the package's main module, which has the encoder too, comes with types.
import createDecoderModule from "draco3d/draco_decoder_nodejs.js";

/** numpy's name and the bytes of each, by Draco's number for a type. */
const DTYPES = ["", "i1", "u1", "i2", "u2", "i4", "u4", "i8", "u8", "f4", "f8", "u1"];

export async function load() {
  const response = await fetch(new URL(wasmFile, import.meta.url));
  if (!response.ok) throw new Error(`the server answered ${response.status}`);
  const draco = await createDecoderModule({ wasmBinary: await response.arrayBuffer() });

  /** The bytes that `write` puts in the decoder's memory.
   * @param {number} size @param {(size: number, address: number) => boolean} write */
  function written(size, write) {
    const address = draco._malloc(size);
    try {
      if (!write(size, address)) throw new Error("an array can't be read");
      return draco.HEAPU8.slice(address, address + size);
    } finally {
      draco._free(address);
    }
  }

  /** @param {any} decoder @param {any} mesh @param {number} index */
  function attributeOf(decoder, mesh, index) {
    const attribute = decoder.GetAttribute(mesh, index);
    const [type, width] = [attribute.data_type(), attribute.num_components()];
    const bytes = written(mesh.num_points() * width * Number(DTYPES[type][1]), (size, address) =>
      decoder.GetAttributeDataArrayForAllPoints(mesh, attribute, type, size, address),
    );
    return { id: attribute.unique_id(), dtype: DTYPES[type], width, bytes };
  }

  return (/** @type {Uint8Array} */ data) => {
    const decoder = new draco.Decoder();
    const isMesh = decoder.GetEncodedGeometryType(data) === draco.TRIANGULAR_MESH;
    const mesh = isMesh ? new draco.Mesh() : new draco.PointCloud();
    try {
      const decode = isMesh ? decoder.DecodeArrayToMesh : decoder.DecodeArrayToPointCloud;
      const status = decode.call(decoder, data, data.length, mesh);
      if (!status.ok()) throw new Error(status.error_msg());
      const faces = written(isMesh ? 12 * mesh.num_faces() : 0, (size, address) =>
        isMesh ? decoder.GetTrianglesUInt32Array(mesh, size, address) : true,
      );
      const length = mesh.num_attributes();
      return { faces, attributes: Array.from({ length }, (_, n) => attributeOf(decoder, mesh, n)) };
    } finally {
      draco.destroy(mesh);
      draco.destroy(decoder);
    }
  };
}
