// The share link: `#v1=`, then the state as JSON, deflated with zlib's checksum, in base64url.

/** @typedef {import("./playground.js").State} State */

const VERSION = 1;
export const MOST_BYTES = 2 ** 20;

/** @param {State} state */
export async function fragmentOf(state) {
  const packed = new Blob([JSON.stringify(state)])
    .stream()
    .pipeThrough(new CompressionStream("deflate"));
  const bytes = new Uint8Array(await new Response(packed).arrayBuffer());
  const base64 = btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
  return `#v${VERSION}=${base64.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "")}`;
}

/** @param {string} base64url */
async function unpack(base64url) {
  const binary = atob(base64url.replaceAll("-", "+").replaceAll("_", "/"));
  let size = 0;
  const limit = new TransformStream({
    transform(chunk, stream) {
      if ((size += chunk.length) > MOST_BYTES) throw new RangeError("it holds more than 1 MB");
      stream.enqueue(chunk);
    },
  });
  const packed = new Blob([Uint8Array.from(binary, (letter) => letter.charCodeAt(0))]).stream();
  return new Response(
    packed.pipeThrough(new DecompressionStream("deflate")).pipeThrough(limit),
  ).json();
}

/** Throws with the reason if `fragment` is no whole link. @param {string} fragment
 * @returns {Promise<State>} */
export async function stateIn(fragment) {
  const [, version, data] = /^#v(\d+)=(.*)/.exec(fragment) ?? [];
  if (version && Number(version) !== VERSION) {
    throw new Error(`it is in format ${version}, and this page reads format ${VERSION}`);
  }
  return unpack(data ?? "").catch((cause) => {
    throw new Error("it is cut short, changed or too large", { cause });
  });
}
