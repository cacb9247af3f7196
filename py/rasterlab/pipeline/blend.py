"""The blend stage: lay each pixel's see-through fragments over its opaque colour, back to front.

They are in order at every pixel, so this is right even where surfaces pass through each other.
"""

from functools import reduce
from typing import Any

import numpy as np

from ..core.arguments import Array
from ..core.color import over
from ..fuser import Carry, each, fold, fused, only, take, take_row
from ..vec import Vec
from .colors import Colors, Samples
from .shade import Shaded
from .timings import timed


@timed("blend")
def blend(shaded: Shaded) -> Samples:
    """The finished colours, which take the place of the opaque ones."""
    for colors, (layers, layer_colors) in zip(shaded.opaque.colors, shaded.layers, strict=False):
        _lay_over(colors, layer_colors, layers.order, layers.counts, layers.ends)
    return shaded.opaque


@fused
def _lay_over(colors: Colors, layers: Array, order: Array, counts: Array, ends: Array) -> None:
    for pixel in each(counts):
        for keep in only(take(counts, pixel) > 0):
            here = keep(pixel)
            last = take(ends, here) - 1

            def add_nearer(carry: Carry, k: Any, behind: Vec, last: Any = last) -> Vec:
                front = Vec(take_row(layers, take(order, carry(last) - k).astype(np.int32)))
                return _over(front, behind)

            colors.put(here, fold(0, take(counts, here), add_nearer, colors.at(here)))


def _over(front: Vec, behind: Vec) -> Vec:
    color = Vec(front[: len(behind)])
    if len(front) == 4:
        return Vec(over(color, front.a, behind))
    held_back = Vec(front[4:])
    rgb = over(color.rgb, held_back, behind.rgb)  # reflections add to what shows through
    if len(behind) == 3:
        return Vec(np.minimum(rgb, 1))
    # One alpha can't tint what the picture is later laid over, so that is taken to be white.
    tint = (reduce(np.maximum, held_back) - held_back) * (1 - behind.a)
    alpha = over(front.a, front.a, behind.a)
    return Vec((*np.minimum(rgb + tint, alpha), alpha))
