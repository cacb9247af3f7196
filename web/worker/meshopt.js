// meshoptimizer's decoder for compressed glTF buffers. It is downloaded when a file first needs it.
import { MeshoptDecoder } from "meshoptimizer/decoder";

/** @type {(data: Uint8Array, count: number, stride: number, mode: string, filter: string) => Uint8Array} */
function decode(data, count, stride, mode, filter) {
  const decoded = new Uint8Array(count * stride);
  MeshoptDecoder.decodeGltfBuffer(decoded, count, stride, data, mode, filter);
  return decoded;
}

export const load = () => MeshoptDecoder.ready.then(() => decode);
