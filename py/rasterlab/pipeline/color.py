"""sRGB and linear light, and packing a colour into the four bytes of a pixel.

The sRGB curves are minimax fits built from operations that IEEE 754 defines exactly, so numpy and
WebAssembly give the same bytes. Both are within 0.10 of a level in 255.
"""

from typing import Any

import numpy as np

from ..vec import Vec

_WHOLE_NUMBER_SHIFT = float(1 << 23)
"""Adding this to a float32 rounds it, and leaves the whole number in the low bits."""


def to_linear(srgb: Any) -> Any:
    curve = (
        ((-0.1167898 * srgb + 0.5265107) * srgb + 0.5603716) * srgb + 0.0284043
    ) * srgb + 0.0010463
    return np.where(srgb < 0.04045, srgb * (1 / 12.92), curve)


def to_srgb(linear: Any) -> Any:
    shown = np.minimum(linear, 1)
    root = np.sqrt(shown)
    curve = -0.0769010 + 0.2980963 * np.sqrt(root) + 0.8337671 * root - 0.0553218 * shown
    return np.where(shown < 0.0031308, shown * 12.92, curve)


def packed(color: tuple[Any, ...]) -> Any:
    """Red, green, blue and alpha in 0-1 as an int32 with red in the lowest byte. NaN gives 0."""
    shifted = (np.clip(part, 0, 1).astype(np.float32) * 255 + _WHOLE_NUMBER_SHIFT for part in color)
    red, green, blue, alpha = (part.view(np.int32) for part in shifted)
    return red & 255 | (green & 255) << 8 | (blue & 255) << 16 | alpha << 24


def levels(pixel: Any, channels: int = 4) -> Vec:
    """The first bytes of a packed colour, as float32 from 0 to 255."""
    parts = (pixel >> 8 * channel if channel else pixel for channel in range(channels))
    return Vec((part & 255).astype(np.float32) for part in parts)


def unpacked(pixel: Any) -> Vec:
    """The inverse of `packed`."""
    return Vec(levels(pixel) * (1 / 255))
