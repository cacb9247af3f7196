"""The z-buffer. One int64 key for each sample holds both a depth and the primitive that has it.

The high half is the fragment's rank, which is larger for what is nearer. The low half is larger for
earlier primitives. So the greatest key is what drawing in order with a less-than depth test leaves,
in whatever order the fragments really arrive. Key 0 is an empty sample.
"""

from typing import Any, NamedTuple

import numpy as np

from ..core.arguments import Array
from ..fuser import fused, scatter_max, take
from .assembly import Projected
from .coverage import covered_by
from .fast_math import rank_of_float
from .fill import Covered
from .tiles import Tile

NO_LABEL = (1 << 31) - 1
"""What an empty sample has. It is more than any primitive's label."""
_ROUNDING = 64
"""Ranks. Depths that differ by less, about one part in 100,000, count as equal."""


class DepthRule(NamedTuple):
    is_perspective: bool
    depth_test: bool = True
    slope_bias: float = 0.0
    """Pushes each triangle back by as much as its depth changes over this many pixels."""

    def rank_of(self, found: Covered) -> Any:
        """Without the depth test, whichever primitive is drawn last wins."""
        if not self.depth_test:
            return found.label
        return rank_of_float(found.nearness, is_positive=self.is_perspective)

    def key_of(self, found: Covered) -> Any:
        return joined(self.rank_of(found), NO_LABEL - found.label)


def joined(high: Any, low: Any) -> Any:
    """Two int32 from 0 up as one int64, which sorts by the first and then by the second."""
    key = high.astype(np.int64)
    key <<= 32  # in place, as this is numpy's hottest line
    key |= low
    return key


def high_half(key: Any) -> Any:
    return (key >> 32).astype(np.int32)


def label_of(key: Any) -> Any:
    return NO_LABEL - key.astype(np.int32)


def is_in_sight(rank: Any, keys: Array, pixel: Any) -> Any:
    """Whether a see-through fragment is in front of the z-buffer's surface, or level with it."""
    return rank >= high_half(take(keys, pixel)) - _ROUNDING


@fused
def keep_nearest(keys: Array, projected: Projected, tile: Tile, rule: DepthRule) -> None:
    for found in covered_by(projected, tile, rule.slope_bias):
        scatter_max(keys, found.pixel, rule.key_of(found))
