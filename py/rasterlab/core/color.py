"""sRGB, in which colours are written and shown, and linear light, in which they add and mix."""

from typing import Any

import numpy as np


def srgb_to_linear(srgb: Any) -> Any:
    """The curve of IEC 61966-2-1, for numbers or arrays in 0-1."""
    srgb = np.asarray(srgb)
    return np.where(srgb <= 0.04045, srgb / 12.92, ((abs(srgb) + 0.055) / 1.055) ** 2.4)


LINEAR_OF_BYTE = srgb_to_linear(np.arange(256) / 255).astype(np.float32)


def linear_to_srgb(linear: Any) -> Any:
    """The inverse of `srgb_to_linear`."""
    linear = np.asarray(linear)
    return np.where(linear <= 0.0031308, linear * 12.92, 1.055 * abs(linear) ** (1 / 2.4) - 0.055)


def over(front: Any, alpha: Any, behind: Any) -> Any:
    """Porter and Duff's "over", for colours that have been multiplied by their alpha."""
    return front + behind * (1 - alpha)
