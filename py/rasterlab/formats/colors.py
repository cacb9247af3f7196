"""Colours as files store them: linear, or as mere filler."""

import numpy as np
from numpy.typing import ArrayLike

from ..core.arguments import Array
from ..core.color import linear_to_srgb


def srgb_of(linear: ArrayLike) -> Array:
    """(..., 3 or 4) linear colours in sRGB. Alpha is no colour, and stays as it is."""
    levels = np.nan_to_num(np.array(linear, np.float64)).clip(0, 1)
    levels[..., :3] = linear_to_srgb(levels[..., :3]).round(15)  # so that white is exactly 1
    return np.asarray(levels)


def is_filler(colors: Array) -> bool:
    """Whether all are one opaque grey, as MeshLab writes for a textured mesh with no colours."""
    return bool((colors[..., :3] == colors.flat[0]).all() and (colors[..., 3:] == 1).all())
