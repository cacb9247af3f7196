"""Mixing colours in linear light: transparent layers, and anti-aliasing samples.

Transparent surfaces are peeled off one layer at a time from the front (Everitt, 2001). That orders
them at each pixel, so it is right even where they pass through each other.
"""

from typing import Any

import numpy as np

from ..core.arguments import Array
from ..fuser import each, fused, only, put, take
from ..vec import Vec
from .color import packed, to_linear, to_srgb, unpacked

_OPAQUE_ENOUGH = 1 - 1 / 2048
_REPEAT = 1
"""A key that is not empty, and that no triangle has."""


def premultiplied(pixel: Any) -> Vec:
    """A packed colour as linear light times alpha, and alpha. In this form colours can be added."""
    color = unpacked(pixel)
    return Vec((*(to_linear(color.rgb) * color.a), color.a))


def as_pixel(color: Vec) -> Any:
    """The inverse of `premultiplied`."""
    return packed((*to_srgb(color.rgb / (color.a + 1e-30)), color.a))


@fused
def add_layer_behind(glass: Vec, layer: Array, colors: Array) -> None:
    """Add a shaded layer behind the premultiplied `glass`. Where that is opaque, peeling ends."""
    for pixel in each(layer):
        for keep in only(take(layer, pixel) != 0):
            here = keep(pixel)
            total = _over(glass, colors, here)
            for plane, part in zip(glass, total, strict=True):
                put(plane, here, part)
            put(layer, here, np.where(total.a < _OPAQUE_ENOUGH, take(layer, here), 0))


@fused
def lay_glass_over(colors: Array, glass: Vec) -> None:
    for pixel in each(colors):
        for keep in only(take(glass.a, pixel) > 0):
            put(colors, keep(pixel), as_pixel(_over(glass, colors, keep(pixel))))


@fused
def mark_repeats(keys: Array, first_keys: Array) -> None:
    """Mark where a later sample sees the same as the first does, so that it is not shaded again."""
    for pixel in each(keys):
        key = take(keys, pixel)
        is_repeat = key.astype(np.int32) == take(first_keys, pixel).astype(np.int32)
        put(keys, pixel, np.where(is_repeat, _REPEAT, key))


@fused
def copy_repeats(colors: Array, marked: Array, first_colors: Array) -> None:
    for pixel in each(colors):
        is_repeat = take(marked, pixel) == _REPEAT
        put(colors, pixel, np.where(is_repeat, take(first_colors, pixel), take(colors, pixel)))


@fused
def average_samples(first: Array, others: tuple[Array, ...]) -> None:
    """Replace `first` by the mean of all the pictures."""
    for pixel in each(first):
        samples = tuple(take(picture, pixel) for picture in (first, *others))
        differs = samples[0] != samples[1]
        for sample in samples[2:]:
            differs = differs | (sample != samples[0])
        for keep in only(differs):
            total = sum(premultiplied(sample) for sample in keep(samples))
            put(first, keep(pixel), as_pixel(Vec(total * (1 / len(samples)))))  # type: ignore[arg-type]


def _over(glass: Vec, colors: Array, pixel: Any) -> Vec:
    front = Vec(take(plane, pixel) for plane in glass)
    return Vec(front + premultiplied(take(colors, pixel)) * (1 - front.a))
