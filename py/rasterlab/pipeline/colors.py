"""The colours of a tile, between the shade stage and the resolve stage."""

from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from ..core.arguments import RGBA, Array
from ..core.color import srgb_to_linear
from ..fuser import each, fused, put, take
from ..vec import Vec


class Colors(NamedTuple):
    """Linear red, green and blue, each a flat array. With a fourth for alpha, they are times it."""

    channels: Vec
    keys: Array | None = None
    """If given, the pixels that are empty in this z-buffer have the background, unwritten."""
    is_palette: bool = False
    """Then the colours are one for each label in `keys`, and not for each pixel."""

    def at(self, index: Any) -> Vec:
        return Vec(take(channel, index) for channel in self.channels)

    def put(self, index: Any, color: tuple[Any, ...]) -> None:
        for channel, part in zip(self.channels, color, strict=False):
            put(channel, index, part)


class Samples(NamedTuple):
    colors: tuple[Colors, ...]
    """For each sample position."""
    sources: Array | None = None
    """If given, samples that see the same thing hold its colour only once; see `multisample`."""


@lru_cache(maxsize=16)
def linear_background(color: RGBA) -> Vec:
    """As `Colors` has it: with no alpha channel if it is opaque."""
    *rgb, alpha = color
    linear = srgb_to_linear(rgb) * alpha
    return Vec(np.array(linear if alpha == 1 else [*linear, alpha], np.float32))


@fused
def paint_over(colors: Colors, color: Vec) -> None:
    for index in each(colors.channels[0]):
        colors.put(index, color)
