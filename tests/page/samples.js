// Small files for the page's tests to open.
import { execFileSync } from "node:child_process";
import { pngOf } from "../../bench/generated.js";
import { PYTHON } from "../../scripts/project.js";

/** A square that shows one place of ink.png all over. */
export const cardObj = (u, v) =>
  `mtllib card.mtl\nv -1 -1 0\nv 1 -1 0\nv 1 1 0\nv -1 1 0\nvt ${u} ${v}\nusemtl ink\nf 1/1 2/1 3/1 4/1\n`;
export const MTL = "newmtl ink\nKd 1 1 1\nmap_Kd ink.png\n";

/** A one-pixel PNG that claims a linear gamma, which a colour-managing decoder would act on. */
export const png = (rgba) => pngOf([rgba], { gAMA: [0, 1, 0x86, 0xa0] });

/** 32x16 and black, with a white 8x8 corner at the top left. Its EXIF data asks for a quarter turn. */
export function turnedImage(format) {
  const code = `
import sys
from PIL import Image, ImageCms
image, exif = Image.new("RGB", (32, 16)), Image.Exif()
image.paste("white", (0, 0, 8, 8))
exif[0x0112] = 6
profile = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
image.save(sys.stdout.buffer, "${format}", exif=exif, icc_profile=profile, quality=100, lossless=True)`;
  return execFileSync(PYTHON, ["-c", code]);
}
