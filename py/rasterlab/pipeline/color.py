"""sRGB and linear light, and packing a colour into the four bytes of a pixel.

The sRGB curves are minimax fits built from operations that IEEE 754 defines exactly, so numpy and
WebAssembly give the same bytes. Both are within 0.10 of a level in 255.
"""

from typing import Any

import numpy as np

from ..vec import Vec
from .rounding import nearest_int


def to_linear(srgb: Any) -> Any:
    cubic = ((-0.1167898 * srgb + 0.5265107) * srgb + 0.5603716) * srgb + 0.0284043
    return np.where(srgb < 0.04045, srgb * (1 / 12.92), cubic * srgb + 0.0010463)


def to_srgb(linear: Any) -> Any:
    shown = np.minimum(linear, 1)
    root = np.sqrt(shown)
    curve = -0.0769010 + 0.2980963 * np.sqrt(root) + 0.8337671 * root - 0.0553218 * shown
    return np.where(shown < 0.0031308, shown * 12.92, curve)


def packed(color: tuple[Any, ...]) -> Any:
    """Red, green, blue and alpha in 0-1 as an int32 with red in the lowest byte. NaN gives 0."""
    red, green, blue, alpha = (
        nearest_int(np.clip(part, 0, 1).astype(np.float32) * 255) & 255 for part in color
    )
    return red | green << 8 | blue << 16 | alpha << 24


def pixel_of(color: tuple[float, ...]) -> int:
    """One packed colour, from plain numbers."""
    return int.from_bytes(bytes(round(255 * part) for part in color), "little", signed=True)


def bytes_in_place(pixel: Any, channels: int = 4) -> Vec:
    """The first channels of a packed colour as float32, not yet scaled. They can be mixed so."""
    parts = [pixel & 0xFF << 8 * channel for channel in range(min(channels, 3))]
    return Vec([*parts, pixel >> 24 & 0xFF] if channels == 4 else parts).astype(np.float32)


def from_bytes(parts: tuple[Any, ...]) -> Vec:
    """Scale what `bytes_in_place` gave to 0-1."""
    fulls = (0xFF, 0xFF00, 0xFF0000, 0xFF)
    return Vec(part * (1 / full) for part, full in zip(parts, fulls, strict=False))


def unpacked(pixel: Any) -> Vec:
    """The inverse of `packed`."""
    return from_bytes(bytes_in_place(pixel))
