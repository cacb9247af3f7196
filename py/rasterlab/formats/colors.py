"""Colours as files store them: linear, on a scale that goes unsaid, or as mere filler."""

import numpy as np
from numpy.typing import ArrayLike

from ..core.arguments import Array
from ..core.color import linear_to_srgb

_BRIGHTEST_UNIT = 16
"""Baked lighting puts colours over 1, but not this far."""


def srgb_of(linear: ArrayLike) -> Array:
    """(..., 3 or 4) linear colours in sRGB. Alpha is no colour, and stays as it is."""
    levels = np.nan_to_num(np.array(linear, np.float64)).clip(0, 1)
    levels[..., :3] = linear_to_srgb(levels[..., :3]).round(15)  # so that white is exactly 1
    return np.asarray(levels)


def white_level(levels: Array) -> int:
    """1, 255 or 65535: the scale of (N, n) colours. A few over-bright ones don't decide it."""
    if (top := levels.max()) <= 1:
        return 1
    brightest = levels.max(axis=1)
    typical = np.median(brightest[brightest > 0])
    if (levels % 1).any():
        return 255 if typical >= 2 and top > _BRIGHTEST_UNIT else 1
    return 65535 if top > 255 else 255 if top == 255 or typical >= 2 else 1


def is_filler(colors: Array) -> bool:
    """Whether all are one opaque grey, as MeshLab writes for a textured mesh with no colours."""
    return bool((colors[..., :3] == colors.flat[0]).all() and (colors[..., 3:] == 1).all())
