"""Colour ramps, and colours packed so that one look-up fetches a whole pixel."""

from collections.abc import Mapping

import numpy as np
from numpy.typing import ArrayLike

from ..core import arguments
from ..core.arguments import Array, Color
from ..pipeline.fast_math import packed_bytes


def ramp(stops: Mapping[float, Color], at: ArrayLike) -> Array:
    """(..., 3) sRGB in 0-1, blended between the colours at rising `stops`."""
    colors = np.array([arguments.rgba("color", color)[:3] for color in stops.values()])
    places = np.asarray(at)
    return np.stack([np.interp(places, list(stops), channel) for channel in colors.T], axis=-1)


def packed(colors: Array) -> Array:
    """(N, 3) colours in 0-1 as (N,) int32, whose bytes are those of an opaque RGBA pixel."""
    return np.asarray(packed_bytes(tuple((colors.T * 255).astype(np.float32))))


def image_of(pixels: Array) -> Array:
    """(H, W) packed colours as (H, W, 4) uint8."""
    return pixels.view(np.uint8).reshape(*pixels.shape, 4)
