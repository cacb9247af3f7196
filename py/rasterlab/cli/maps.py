"""Depth, mask and normals as files: exact in `.npy`, or as 16-bit levels in `.png`."""

import io

import numpy as np

from ..api.frame import Frame
from ..core.arguments import Array
from ..formats.writers import TOP_LEVEL, encode_depth, encode_png, finest_depth_scale

NAMES = ("depth", "mask", "normals")
FORMATS = {"npy": "npy", "png": "png"}
_BAND = 128
"""Rows."""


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
        scale = depth_scale or finest_depth_scale(values)
        return encode_depth(values, scale), f"16-bit, level = depth x {scale:.15g}"
    return encode_png(levels_of(frame, name)), "16-bit"


def levels_of(frame: Frame, name: str) -> Array:
    """The mask or the normals as 16-bit levels, with 0 where nothing was drawn."""
    values: Array = getattr(frame, name)
    # In bands, and in PNG's byte order, so that a large picture is not copied whole.
    levels = np.zeros(values.shape, ">u2")
    for top in range(0, len(values), _BAND):
        band = slice(top, top + _BAND)
        seen = values[band][frame.mask[band]]
        unit = seen if name == "mask" else (seen + 1) / 2
        levels[band][frame.mask[band]] = np.rint(unit * np.float32(TOP_LEVEL))
    return levels
