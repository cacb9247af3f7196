"""Depth, mask and normals as files: exact in `.npy`, or as 16-bit levels in `.png`."""

import io
import math

import numpy as np

from ..api.frame import Frame
from ..core.arguments import Array
from ..formats.writers import encode_png

NAMES = ("depth", "mask", "normals")
FORMATS = {"npy": "npy", "png": "png"}
_TOP_LEVEL = 65535


def encode_map(
    frame: Frame, name: str, format: str, depth_scale: float | None
) -> tuple[bytes, str]:
    """The file's bytes, and what a reader must know besides."""
    values: Array = getattr(frame, name)
    if format == "npy":
        file = io.BytesIO()
        np.save(file, values)
        return file.getvalue(), str(values.dtype)
    if name == "depth":
        return _depth_png(values, depth_scale)
    # By rows, and in PNG's byte order, so that a large picture is not copied whole again and again.
    levels = np.empty(values.shape, ">u2")
    for level, row, is_hit in zip(levels, values, frame.mask, strict=True):
        unit = row if name == "mask" else (row + 1) / 2 * is_hit[:, None]
        level[:] = np.rint(unit * np.float32(_TOP_LEVEL))
    return encode_png(levels), "16-bit"


def _depth_png(depth: Array, scale: float | None) -> tuple[bytes, str]:
    """Levels of `depth * scale`, with 0 for empty, as depth cameras write them."""
    is_hit = np.isfinite(depth)
    farthest = float(depth.max(where=is_hit, initial=0)) or 1
    finest = 10.0 ** math.floor(math.log10(_TOP_LEVEL / farthest))
    scale = scale or finest
    if farthest * scale > _TOP_LEVEL:
        raise ValueError(
            f"--depth-scale {scale:g}: a depth of {farthest:g} doesn't fit in 16 bits; "
            f"use {finest:g} or less, or a .npy file"
        )
    levels = np.where(is_hit, np.rint(depth.astype(np.float64) * scale).clip(1, _TOP_LEVEL), 0)
    notes = {"depth_scale": f"{scale:.15g}"}
    return encode_png(levels.astype(np.uint16), notes), f"16-bit, level = depth x {scale:.15g}"
