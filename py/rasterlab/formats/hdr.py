"""Radiance pictures (.hdr), in which a pixel is three bytes of colour and a shared exponent."""

import os
import re
from typing import IO

import numpy as np

from ..core.arguments import Array
from ..core.limits import MAX_TEXTURE_SIDE
from .errors import LoadError
from .loading import read_source

_HEADER = re.compile(rb"(.*?)\r?\n\r?\n([-+])Y +(\d{1,9}) +([-+])X +(\d{1,9}) *\r?\n", re.DOTALL)
_LONGEST_HEADER = 1 << 16
_SCALES = np.ldexp(np.arange(256) > 0, np.arange(256) - 136, dtype=np.float64).astype(np.float32)
"""By the exponent's byte. 0 stands for black."""


def read_hdr(source: str | os.PathLike[str] | IO[bytes]) -> Array:
    """(H, W, 3) float32 linear light, with row 0 on top. Like most readers, it ignores EXPOSURE."""
    name, data = read_source(source)
    try:
        return _decoded(data)
    except ValueError as error:
        raise LoadError(name, str(error)) from None
    except MemoryError:
        raise LoadError(name, "there is not enough memory to read it") from None


def _decoded(data: bytes) -> Array:
    if data.startswith(b"v/1\x01"):
        raise ValueError("is an OpenEXR picture; save it as Radiance .hdr")
    if not data.startswith(b"#?"):
        raise ValueError("is not a Radiance .hdr picture" if data else "is empty")
    if not (header := _HEADER.match(data[:_LONGEST_HEADER])):
        raise ValueError("its header does not end with a size such as '-Y 512 +X 1024'")
    if b"FORMAT=32-bit_rle_xyze" in header[1]:
        raise ValueError("holds XYZ colours; save it as RGB")
    height, width = int(header[3]), int(header[5])
    if not (0 < width <= MAX_TEXTURE_SIDE and 0 < height <= MAX_TEXTURE_SIDE // 2):
        limit = f"{MAX_TEXTURE_SIDE}x{MAX_TEXTURE_SIDE // 2}"
        raise ValueError(f"is {width}x{height}; wanted from 1x1 to {limit}")

    picture, position = np.empty((height, width, 3), np.float32), header.end()
    as_stored = picture[:: 1 if header[2] == b"-" else -1, :: 1 if header[4] == b"+" else -1]
    for number, row in enumerate(as_stored, 1):
        try:
            planes, position = _scanline(data, position, width)
        except (IndexError, ValueError):
            raise ValueError(f"is cut short or damaged at row {number} of {height}") from None
        np.multiply(planes[:3], _SCALES.take(planes[3]), out=row.T)
    return picture


def _scanline(data: bytes, position: int, width: int) -> tuple[Array, int]:
    """(4, W) uint8, and where the next one begins."""
    if not data.startswith(b"\2\2" + width.to_bytes(2), position):
        pixels = np.frombuffer(data, np.uint8, 4 * width, position)
        return pixels.reshape(width, 4).T, position + 4 * width
    planes, left = bytearray(), 4 * width
    position += 4
    while left > 0:
        count = data[position]
        if count > 128:  # a run of one value
            count -= 128
            planes += data[position + 1 : position + 2] * count
            position += 2
        elif count:
            planes += data[position + 1 : position + 1 + count]
            position += 1 + count
        else:
            break
        left -= count
    return np.frombuffer(planes, np.uint8).reshape(4, width), position
