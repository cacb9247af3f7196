"""Pictures as image files, and files that are written whole or not at all."""

import io
import os
import stat
import struct
import zlib
from pathlib import Path
from typing import IO, Any

import numpy as np

from ..core import arguments
from ..core.arguments import Array

IMAGE_ENDINGS = {"png": "png", "ppm": "ppm", "jpg": "jpeg", "jpeg": "jpeg", "webp": "webp"}
"""Image formats, by the ending of a file's name."""
_PNG_COLOR_TYPES = {1: 0, 3: 2, 4: 6}
"""By the number of channels: grey, RGB, RGBA."""


def save_image(
    rgba: Array, target: str | os.PathLike[str] | IO[bytes], format: str | None = None
) -> None:
    """Write (H, W, 4) uint8 to a path or a binary file.

    By default `format` is the ending of the name, or PNG for an open file that has no ending.
    """
    if isinstance(target, str | os.PathLike):
        write_atomically(target, encode_image(rgba, format or Path(target).suffix))
    else:
        suffix = Path(str(getattr(target, "name", ""))).suffix
        target.write(encode_image(rgba, format or suffix or "png"))


def encode_image(rgba: Array, format: str) -> bytes:
    """(H, W, 4) uint8 as a file's bytes. PPM and JPEG have no alpha, so they show it over white."""
    ending = format.lower().removeprefix(".")
    arguments.one_of("format", ending, IMAGE_ENDINGS)
    format = IMAGE_ENDINGS[ending]
    height, width = rgba.shape[:2]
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


def encode_png(pixels: Array, notes: dict[str, str] | None = None) -> bytes:
    """(H, W) or (H, W, 3 or 4), uint8 or uint16, as PNG, with `notes` as its text chunks.

    Not by Pillow, which Pyodide lacks and which can't write 16-bit colour.
    """
    height, width, channels = np.atleast_3d(pixels).shape
    big_endian = np.ascontiguousarray(pixels, pixels.dtype.newbyteorder(">"))
    rows = big_endian.view(np.uint8).reshape(height, -1)
    filtered = np.empty((height, 1 + rows.shape[1]), np.uint8)
    filtered[:, 0] = 2  # the "Up" filter: each byte less the one above it
    filtered[0, 1:] = rows[0]
    np.subtract(rows[1:], rows[:-1], out=filtered[1:, 1:])
    header = (width, height, 8 * pixels.itemsize, _PNG_COLOR_TYPES[channels], 0, 0, 0)
    chunks = [
        (b"IHDR", struct.pack(">IIBBBBB", *header)),
        *((b"tEXt", f"{key}\0{text}".encode()) for key, text in (notes or {}).items()),
        (b"IDAT", zlib.compress(filtered.data, 4)),
        (b"IEND", b""),
    ]
    return b"\x89PNG\r\n\x1a\n" + b"".join(
        struct.pack(">I", len(body)) + kind + body + struct.pack(">I", zlib.crc32(kind + body))
        for kind, body in chunks
    )


def write_atomically(path: str | os.PathLike[str], data: bytes) -> None:
    """Write a file so that, whatever happens, it holds all of its old content or all of the new."""
    target = Path(os.path.realpath(path))
    draft = target.with_name(f".rasterlab-{os.urandom(8).hex()}.part")
    try:
        if os.path.exists(path) and not os.path.isfile(path):  # never replace a device or a pipe
            Path(path).write_bytes(data)
            return
        with open(draft, "xb") as file:
            file.write(data)
        if target.exists():
            draft.chmod(stat.S_IMODE(target.stat().st_mode))
        draft.replace(target)
    except OSError as error:
        raise OSError(error.errno, error.strerror, os.fspath(path)) from None
    finally:
        if os.path.lexists(draft):
            draft.unlink()
