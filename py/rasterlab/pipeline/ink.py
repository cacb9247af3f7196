"""Lines of about one width share a buffer, in which each pixel keeps the one that covers it most.

So the segments of a curve join without doubled rims, and a fine wireframe costs one layer. Of lines
that cover a pixel equally, the nearest is kept. A key is like a z-buffer's, with the coverage in
front of a shortened rank.
"""

import math
from collections.abc import Iterable
from typing import Any

import numpy as np

from ..core.arguments import Array
from ..fuser import fused, only, scatter_max
from .assembly import Projected
from .coverage import covered_by
from .depth import NO_LABEL, DepthRule, high_half, is_in_sight, joined
from .fast_math import nearest_int
from .tiles import Tile

_LEVELS = 127
_RANK_BITS = 24
_DROPPED_BITS = 31 - _RANK_BITS


def by_width(parts: Iterable[Projected]) -> list[tuple[float, list[Projected]]]:
    """The lines among these, in groups whose widths differ by less than twofold, with the least."""
    groups: dict[int, tuple[float, list[Projected]]] = {}
    for part in parts:
        if part.stroke and part.stroke.is_line:
            width, octave = part.stroke.width, math.frexp(part.stroke.width)[1]
            least, others = groups.get(octave, (width, []))
            groups[octave] = min(least, width), [*others, part]
    return list(groups.values())


def ink_of(lines: Iterable[Projected], occluders: Array, tile: Tile, rule: DepthRule) -> Array:
    """The keys of what the z-buffer `occluders` leaves in sight of some lines."""
    keys = np.zeros(tile.size, np.int64)
    for part in lines:
        _keep_most_ink(keys, part, occluders, tile, rule)
    return keys


@fused
def _keep_most_ink(
    keys: Array, lines: Projected, occluders: Array, tile: Tile, rule: DepthRule
) -> None:
    for found in covered_by(lines, tile):
        rank = rule.rank_of(found)
        level = nearest_int(found.coverage * _LEVELS)
        for keep in only(is_in_sight(rank, occluders, found.pixel) & (level > 0)):
            high = keep(level) << _RANK_BITS | keep(rank) >> _DROPPED_BITS
            scatter_max(keys, keep(found.pixel), joined(high, NO_LABEL - keep(found.label)))


def coverage_of(key: Any) -> Any:
    return (high_half(key) >> _RANK_BITS).astype(np.float32) * (1 / _LEVELS)


def rank_of(key: Any) -> Any:
    """Rounded towards the eye, so that a line shows on the glass that it lies in."""
    return (high_half(key) & (1 << _RANK_BITS) - 1) << _DROPPED_BITS | (1 << _DROPPED_BITS) - 1
