"""Numbers as colours."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from . import arguments
from .arguments import Array, Color

COLORMAPS = {
    "viridis": (
        "440154 470d60 48186a 482374 472d7b 453681 424086 3f4989 3b528b 375a8d 33638d "
        "2f6a8e 2c728e 297a8e 26818e 23898e 21908c 1f988b 1f9f88 21a685 28ae80 31b57b "
        "3ebc74 4cc26c 5dc963 6ece58 82d34c 96d83f abdc32 c0df24 d5e21a eae51a fde725"
    ),
    "coolwarm": (
        "3b4cc0 445acc 4d68d7 5775e1 6282ea 6c8ef1 779af7 82a5fb 8db0fe 98b9ff a3c2fe "
        "aec9fc b8d0f9 c2d5f4 ccd9ee d5dbe6 dddddd e5d8d1 ecd3c5 f1ccb9 f4c4ad f7bba0 "
        "f7b194 f7a687 f49a7b f18d6f ec7f63 e57058 de604d d55042 cb3e38 c0282f b40426"
    ),
    "gray": "000000 ffffff",
}
"""Evenly spaced samples. Viridis is van der Walt and Smith's, and cool-warm is Moreland's."""
_MISSING = 0.5
"""The grey of a value that is not finite."""


def colormap(
    values: ArrayLike,
    colors: str | Sequence[Color] = "viridis",
    limits: tuple[float, float] | None = None,
) -> Array:
    """(..., 3) float32 sRGB in 0-1 for (...) numbers. NaN and infinity are mid grey.

    Args:
        values: One for each vertex, face or pixel, say.
        colors: `"viridis"`, `"coolwarm"`, `"gray"`, or evenly spaced colours from low to high.
        limits: The values that get the first and last colour. By default, the least and greatest.
    """
    numbers = arguments.numbers("values", values, ("N",) * np.ndim(values)).astype(np.float64)
    if isinstance(colors, str):
        arguments.one_of("colors", colors, COLORMAPS)
        colors = COLORMAPS[colors].split()
    stops = arguments.colors("colors", colors, (len(colors),))[:, :3]
    is_known = np.isfinite(numbers)
    known = numbers[is_known]
    if limits is not None:
        low, high = arguments.numbers("limits", limits, (2,), finite=True).tolist()
    else:
        low, high = (known.min(), known.max()) if known.size else (0, 0)
    shares = (known - low) / (high - low) if high != low else 0.5 + np.sign(known - low)
    places = np.linspace(0, 1, len(stops))
    result = np.full((*numbers.shape, 3), _MISSING, np.float32)
    result[is_known] = np.stack([np.interp(shares, places, channel) for channel in stops.T], -1)
    return result
