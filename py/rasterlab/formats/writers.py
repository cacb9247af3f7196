"""Pictures and depth maps as image files."""

import io
import math
import os
import struct
import zlib
from pathlib import Path
from typing import IO, Any

import numpy as np
from numpy.typing import ArrayLike

from ..core import arguments
from ..core.arguments import Array
from .drafts import write_atomically

Target = str | os.PathLike[str] | IO[bytes]

IMAGE_ENDINGS = {"png": "png", "ppm": "ppm", "jpg": "jpeg", "jpeg": "jpeg", "webp": "webp"}
"""Image formats, by the ending of a file's name."""
TOP_LEVEL = 65535
"""Of a 16-bit PNG."""
_MAX_SIDES = {"webp": 16_383, "jpeg": 65_500, "gif": 65_535, "mp4": 16_384}
_PNG_COLOR_TYPES = {1: 0, 3: 2, 4: 6}
"""By the number of channels: grey, RGB, RGBA."""


def save_image(rgba: Array, target: Target, format: str | None = None) -> None:
    """Write (H, W, 4) uint8 to a path or a binary file.

    By default `format` is the ending of the name, or PNG for an open file that has no ending.
    """
    write_to(target, encode_image(rgba, ending_of(target, format, "png")))


def save_depth(depth: ArrayLike, target: Target, scale: float = 1000) -> None:
    """Write (H, W) depth as a 16-bit PNG of `depth * scale`, as depth cameras do.

    Empty pixels (inf, NaN or 0) become 0. The default scale turns metres into millimetres, and is
    kept in the text chunk `depth_scale`. A depth that doesn't fit is a `ValueError`.
    """
    arguments.one_of("format", ending_of(target, None, "png"), ["png"])
    values = arguments.numbers("depth", depth, ("H", "W"))
    if (values < 0).any():
        raise ValueError(f"depth: wanted distances of 0 or more, got {np.nanmin(values):g}")
    write_to(target, encode_depth(values, arguments.positive("scale", scale)))


def ending_of(target: Target, stated: str | None, default: str) -> str:
    """The stated format, or else the name's ending. Only an open file may go without either."""
    is_path = isinstance(target, str | os.PathLike)
    name = (
        os.fspath(target) if isinstance(target, str | os.PathLike) else getattr(target, "name", "")
    )
    ending = stated or Path(str(name)).suffix or ("" if is_path else default)
    return ending.lower().removeprefix(".")


def write_to(target: Target, data: bytes) -> None:
    if isinstance(target, str | os.PathLike):
        write_atomically(target, data)
    else:
        target.write(data)


def check_size(format: str, width: int, height: int) -> None:
    if format in _MAX_SIDES and max(width, height) > _MAX_SIDES[format]:
        limit = f"{_MAX_SIDES[format]:,} pixels a side"
        raise ValueError(f"{format} holds at most {limit}, got {width}x{height}")


def encode_image(rgba: Array, format: str) -> bytes:
    """(H, W, 4) uint8 as a file's bytes. PPM and JPEG have no alpha, so they show it over white."""
    ending = format.lower().removeprefix(".")
    arguments.one_of("format", ending, IMAGE_ENDINGS)
    format = IMAGE_ENDINGS[ending]
    height, width = rgba.shape[:2]
    check_size(format, width, height)
    is_opaque = rgba[..., 3].min() == 255
    has_alpha = format in ("png", "webp") and not is_opaque
    pixels = rgba if has_alpha else rgba[..., :3] if is_opaque else over_white(rgba)
    if format == "ppm":
        return b"P6\n%d %d\n255\n" % (width, height) + pixels.tobytes()
    if format == "png":
        return encode_png(pixels)
    try:
        from PIL import Image
    except ImportError:
        raise ValueError(f"format: {format} needs Pillow; png and ppm don't") from None
    options: dict[str, Any] = {"quality": 92, "subsampling": 0}
    file = io.BytesIO()
    Image.fromarray(pixels).save(
        file, format, **options if format == "jpeg" else {"lossless": True}
    )
    return file.getvalue()


def over_white(rgba: Array) -> Array:
    """(H, W, 3) uint8: the picture as it looks on a white page."""
    ink = (255 - rgba[..., :3]).astype(np.uint16) * rgba[..., 3:]
    return np.asarray(255 - (ink + 127) // 255, np.uint8)


def encode_depth(depth: Array, scale: float, is_hasty: bool = False) -> bytes:
    """(H, W) as a 16-bit PNG of `depth * scale`. Only empty pixels are 0."""
    is_hit = np.isfinite(depth) & (depth > 0)
    distances = depth[is_hit].astype(np.float64)
    if (farthest := distances.max(initial=0)) * scale > TOP_LEVEL:
        raise ValueError(
            f"a depth of {farthest:g} times a scale of {scale:g} doesn't fit in 16 bits; "
            f"use a scale of {finest_depth_scale(depth):g} or less"
        )
    levels = np.zeros(depth.shape, ">u2")
    levels[is_hit] = np.rint(distances * scale).clip(1, TOP_LEVEL)
    return encode_png(levels, {"depth_scale": f"{scale:.15g}"}, is_hasty)


def finest_depth_scale(depth: Array) -> float:
    """The largest power of ten that lets every depth fit in 16 bits."""
    farthest = float(depth.max(where=np.isfinite(depth), initial=0)) or 1
    return float(10.0 ** math.floor(math.log10(TOP_LEVEL / farthest)))


def encode_png(pixels: Array, notes: dict[str, str] | None = None, is_hasty: bool = False) -> bytes:
    """(H, W) or (H, W, 3 or 4), uint8 or uint16, as PNG, with `notes` as its text chunks.

    Not by Pillow, which Pyodide lacks and which can't write 16-bit colour. In haste, only runs
    of one byte are sought, which is several times as quick.
    """
    height, width, channels = np.atleast_3d(pixels).shape
    big_endian = np.ascontiguousarray(pixels, pixels.dtype.newbyteorder(">"))
    rows = big_endian.view(np.uint8).reshape(height, -1)
    filtered = np.empty((height, 1 + rows.shape[1]), np.uint8)
    filtered[:, 0] = 2  # the "Up" filter: each byte less the one above it
    filtered[0, 1:] = rows[0]
    np.subtract(rows[1:], rows[:-1], out=filtered[1:, 1:])
    header = (width, height, 8 * pixels.itemsize, _PNG_COLOR_TYPES[channels], 0, 0, 0)
    packer = zlib.compressobj(4, strategy=zlib.Z_RLE if is_hasty else zlib.Z_DEFAULT_STRATEGY)
    chunks = [
        (b"IHDR", struct.pack(">IIBBBBB", *header)),
        *((b"tEXt", f"{key}\0{text}".encode()) for key, text in (notes or {}).items()),
        (b"IDAT", packer.compress(filtered.data) + packer.flush()),
        (b"IEND", b""),
    ]
    return b"\x89PNG\r\n\x1a\n" + b"".join(
        struct.pack(">I", len(body)) + kind + body + struct.pack(">I", zlib.crc32(kind + body))
        for kind, body in chunks
    )
