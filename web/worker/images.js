// Pyodide has no Pillow, so the browser decodes textures.

const JPEG_START_OF_SCAN = 0xda;

/**
 * An image file's pixels exactly as stored: four bytes each, top row first.
 * @param {Uint8Array<ArrayBuffer>} bytes
 * @param {number} longestSide A larger image is measured but not read.
 * @returns {Promise<{width: number, height: number, pixels?: Uint8Array, channels?: string}>}
 */
export async function decodeImage(bytes, longestSide) {
  const bitmap = await createImageBitmap(new Blob(withoutExif(bytes)), {
    premultiplyAlpha: "none",
    colorSpaceConversion: "none",
  });
  const { width, height } = bitmap;
  try {
    if (Math.max(width, height) > longestSide) return { width, height };
    const read = "VideoFrame" in self ? readThroughVideoFrame : readThroughCanvas;
    return { width, height, ...(await read(bitmap)) };
  } finally {
    bitmap.close();
  }
}

/**
 * The parts of a JPEG, PNG or WebP file without its EXIF data. Texture coordinates refer to pixels
 * as stored, but browsers turn a picture as that data says, and no option stops them.
 * @param {Uint8Array<ArrayBuffer>} bytes
 */
function withoutExif(bytes) {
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
    for (let at = 2; at + 4 <= bytes.length && bytes[at] === 0xff;) {
      if (bytes[at + 1] === JPEG_START_OF_SCAN) break;
      const isPadding = bytes[at + 1] === 0xff;
      const end = isPadding ? at + 1 : at + 2 + view.getUint16(at + 2);
      if (!isPadding && text(at + 4) === "Exif") replace(at, end);
      at = end;
    }
  } else if (text(0) === "\x89PNG") {
    for (let at = 8, end; at + 12 <= bytes.length; at = end) {
      end = at + 12 + view.getUint32(at);
      if (text(at + 4) === "eXIf") replace(at, end);
    }
  } else if (text(8) === "WEBP") {
    for (let at = 12, size; at + 8 <= bytes.length; at += 8 + size + (size % 2)) {
      size = view.getUint32(at + 4, true);
      // The header states the file's length, so this chunk stays, under a name that means nothing.
      if (text(at) === "EXIF") replace(at, at + 4, "JUNK");
    }
  }
  return [...parts, bytes.subarray(kept)];
}

/** A canvas would premultiply, and so blacken the colour under transparent texels.
 * @param {ImageBitmap} bitmap */
async function readThroughVideoFrame(bitmap) {
  const frame = new VideoFrame(bitmap, { timestamp: 0 });
  const pixels = new Uint8Array(frame.allocationSize());
  await frame.copyTo(pixels);
  const channels = String(frame.format);
  frame.close();
  return { pixels, channels };
}

/** For pages without HTTPS, which get no VideoFrame. @param {ImageBitmap} bitmap */
function readThroughCanvas(bitmap) {
  const canvas = new OffscreenCanvas(bitmap.width, bitmap.height);
  const context = /** @type {OffscreenCanvasRenderingContext2D} */ (canvas.getContext("2d"));
  context.drawImage(bitmap, 0, 0);
  const { data } = context.getImageData(0, 0, bitmap.width, bitmap.height);
  return { pixels: new Uint8Array(data.buffer), channels: "RGBA" };
}
