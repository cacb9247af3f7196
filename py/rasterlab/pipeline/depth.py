"""The z-buffer. One int64 key per pixel holds both the nearness and the triangle that won.

Nearness is in the high half, where a positive float's bits sort like the float. The low half is
larger for earlier triangles. So the greatest key is what drawing in order with a less-than depth
test leaves, in whatever order the fragments really arrive. Key 0 is an empty pixel.
"""

from typing import Any

import numpy as np

from ..core.arguments import Array
from ..fuser import fused, scatter_add, scatter_max, zeros
from .fill import Fill, Fragments, fragments
from .setup import Triangles
from .view import Viewport

_LAST_LABEL = (1 << 31) - 1


def empty_keys(viewport: Viewport) -> Array:
    return zeros((viewport.size,), np.int64)


def key_of(found: Fragments, depth_test: bool = True) -> Any:
    """Without the depth test, whichever triangle is drawn last wins."""
    priority = np.maximum(found.nearness.view(np.int32), 0) if depth_test else found.label
    key = priority.astype(np.int64)
    key <<= 32  # in place, as this is numpy's hottest line
    key |= _LAST_LABEL - found.label
    return key


def label_of(key: Any) -> Any:
    """Twice the winner's id, plus 1 if its back shows. An empty pixel gives more than any label."""
    return _LAST_LABEL - key.astype(np.int32)


def nearness_of(key: Any) -> Any:
    return (key >> 32).astype(np.int32).view(np.float32)


def is_anything_drawn(keys: Array) -> bool:
    return bool(keys[::251].any() or keys.any())  # a glance is usually enough


@fused
def keep_nearest(keys: Array, batch: Triangles, fill: Fill, depth_test: bool) -> None:
    for found in fragments(batch, fill):
        scatter_max(keys, found.pixel, key_of(found, depth_test))


@fused
def count_overdraw(counts: Array, batch: Triangles, fill: Fill) -> None:
    """Add 1 to a pixel's count for each fragment there."""
    for found in fragments(batch, fill):
        scatter_add(counts, found.pixel, 1)
