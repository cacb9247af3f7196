"""The resolve stage: average each pixel's samples, and encode the linear result as sRGB bytes."""

from functools import lru_cache, reduce
from typing import Any

import numpy as np

from ..core.arguments import RGBA, Array
from ..fuser import each, fused, indices, length, only, put, runs, spread, take
from ..vec import Vec
from .colors import Colors, Samples, linear_background
from .depth import NO_LABEL, label_of
from .fast_math import packed_bytes, to_srgb_level
from .multisample import average
from .tiles import Tile, pixels_of
from .timings import timed
from .view import Viewport

_FEW_COLORS = 256


def blank_image(viewport: Viewport, drawn: Tile, background: RGBA) -> Array:
    """(H, W) int32 pixels: the background around `drawn`, and nothing yet within it."""
    image = np.empty((viewport.height, viewport.width), np.int32)
    _clear_around(image.ravel(), viewport.width, drawn, pixel_of(background))
    return image


@timed("resolve")
def resolve(image: Array, samples: Samples, tile: Tile, background: RGBA) -> None:
    """Write a tile's pixels into the image."""
    if len(samples.colors) > 1:
        average(samples)
    colors, pixels, width = samples.colors[0], image.ravel(), image.shape[1]
    clear = linear_background(background), pixel_of(background)
    if colors.keys is None or not colors.is_palette:
        _encode(pixels, width, colors, tile, *clear)
        return
    count = len(colors.channels[0])
    palette = np.empty(count, np.int32)
    _encode(palette, count, Colors(colors.channels), Tile(0, 0, count, 1), *clear)
    _look_up(pixels, width, colors.keys, tile, palette, count < _FEW_COLORS)


@fused
def _encode(
    image: Array, width: int, colors: Colors, tile: Tile, clear: Vec, clear_pixel: int
) -> None:
    for pixel, place in pixels_of(tile, width):
        if colors.keys is None:
            is_drawn = reduce(np.bitwise_or, np.not_equal(colors.at(pixel), clear))
        else:
            is_drawn = label_of(take(colors.keys, pixel)) != NO_LABEL
        put(image, place, clear_pixel)
        for keep in only(is_drawn):
            put(image, keep(place), encoded(colors.at(keep(pixel))))


@fused
def _look_up(
    image: Array, width: int, keys: Array, tile: Tile, palette: Array, has_long_runs: bool
) -> None:
    """Labels past the palette's end, as that of an empty pixel is, get its last entry."""
    for pixel, place in pixels_of(tile, width):
        label = label_of(take(keys, pixel))
        if has_long_runs:
            label, per_pixel = runs(label)
        color = take(palette, label)
        put(image, place, per_pixel(color) if has_long_runs else color)


@fused
def _clear_around(image: Array, width: int, drawn: Tile, color: int) -> None:
    for row in each(drawn.height + 1):  # each gap runs from one row of `drawn` to the next
        end = (indices(row) + drawn.top) * width + drawn.left
        first = np.where(indices(row) == 0, 0, end - width + drawn.width)
        for _, place in spread(first, np.where(indices(row) == drawn.height, length(image), end)):
            put(image, place, color)


def encoded(color: Vec) -> Any:
    """From linear light in 0-1, as `Colors` has it, to sRGB bytes with red in the lowest."""
    if len(color) == 3:
        return packed_bytes(to_srgb_level(color))
    straight = np.minimum(color.rgb / (color.a + 1e-30), 1)
    return packed_bytes((*to_srgb_level(straight), color.a * 255))


@lru_cache(maxsize=16)
def pixel_of(color: RGBA) -> int:
    """The bytes of one sRGB colour."""
    return int(packed_bytes(tuple(np.array(color, np.float32) * 255)))
