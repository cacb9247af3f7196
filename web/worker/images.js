// Pyodide has no Pillow, so the browser decodes textures.
import { withoutViewingHints } from "./viewing-hints.js";

/**
 * An image file's pixels exactly as stored: four bytes each, top row first.
 * @param {Uint8Array<ArrayBuffer>} bytes
 * @param {(width: number, height: number) => boolean} isWanted If not, it is only measured.
 * @returns {Promise<{width: number, height: number, pixels?: Uint8Array, channels?: string}>}
 */
export async function decodeImage(bytes, isWanted) {
  const bitmap = await createImageBitmap(new Blob(withoutViewingHints(bytes)), {
    premultiplyAlpha: "none",
    colorSpaceConversion: "none",
  });
  const { width, height } = bitmap;
  try {
    if (!isWanted(width, height)) return { width, height };
    const read = "VideoFrame" in self ? readThroughVideoFrame : readThroughCanvas;
    return { width, height, ...(await read(bitmap)) };
  } finally {
    bitmap.close();
  }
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
