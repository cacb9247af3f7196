// A texture is its pixels as stored. But browsers turn a picture as its EXIF data says, and WebKit
// converts its colours as its profile says, whatever they are asked. So both are cut from the file.

const JPEG_START_OF_SCAN = 0xda;
/** How JPEG segments start, and what chunks of PNG and WebP are called. */
const HINTS = ["Exif", "ICC_", "eXIf", "iCCP", "gAMA", "cHRM", "cICP", "EXIF", "ICCP"];

/**
 * The parts of a file that remain.
 * @param {Uint8Array<ArrayBuffer>} bytes
 */
export function withoutViewingHints(bytes) {
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  const text = (/** @type {number} */ at) => String.fromCharCode(...bytes.subarray(at, at + 4));
  /** @type {BlobPart[]} */
  const parts = [];
  let kept = 0;
  /** @type {(from: number, to: number, replacement?: string) => void} */
  const replace = (from, to, replacement = "") => {
    parts.push(bytes.subarray(kept, from), replacement);
    kept = to;
  };
  if (text(0).startsWith("\xff\xd8")) {
    for (let at = 2, end; at + 4 <= bytes.length && bytes[at] === 0xff; at = end) {
      if (bytes[at + 1] === JPEG_START_OF_SCAN) break;
      const isPadding = bytes[at + 1] === 0xff;
      end = isPadding ? at + 1 : at + 2 + view.getUint16(at + 2);
      if (!isPadding && HINTS.includes(text(at + 4))) replace(at, end);
    }
  } else if (text(0) === "\x89PNG") {
    for (let at = 8, end; at + 12 <= bytes.length; at = end) {
      end = at + 12 + view.getUint32(at);
      if (HINTS.includes(text(at + 4))) replace(at, end);
    }
  } else if (text(8) === "WEBP") {
    for (let at = 12, size; at + 8 <= bytes.length; at += 8 + size + (size % 2)) {
      size = view.getUint32(at + 4, true);
      // The header states the file's length, so the chunk stays, under a name that means nothing.
      if (HINTS.includes(text(at))) replace(at, at + 4, "JUNK");
    }
  }
  return [...parts, bytes.subarray(kept)];
}
