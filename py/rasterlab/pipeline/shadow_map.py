"""Reading shadow maps: a point is in shadow if the light's own z-buffer holds something nearer."""

from typing import Any, NamedTuple

import numpy as np

from ..core.arguments import Array
from ..fuser import Carry, only_where, take, take_consecutive, take_row
from ..vec import Vec, dot, fract, transform, vec
from .fast_math import nearest_int, rank_of_float

_NORMAL_OFFSET = 1.0
"""Texels. A point is looked up this far above its surface, so that it does not shade itself."""


class ShadowMaps(NamedTuple):
    """Square z-buffers, end to end: one for each light of a group, or six for a point light."""

    ranks: Array
    nearest_in_window: Array
    """Of the 4x4 texels from each one. A single look at it shows that most points are fully lit."""
    side: int
    views: Array
    """(L, 20) for each map: the width of a texel (in perspective, at depth 1) and padding, then a
    `transform` from the world, relative to the eye, to homogeneous (texel x, texel y, nearness)."""
    is_perspective: bool
    is_cube: bool


def visibility(
    maps: ShadowMaps, light: Any, position: Vec, normal: Vec, from_light: Vec, is_wanted: Any
) -> Any:
    """The share of a light that arrives: the mean of depth tests over a 3x3 texel square."""
    number = 6 * light + _cube_side(from_light) if maps.is_cube else light
    texel_size, _, _, _, *matrix = take_row(maps.views, number)
    if maps.is_perspective:
        texel_size = texel_size * transform(tuple(matrix[12:]), position).x
    x, y, nearness, w = transform(tuple(matrix), position + normal * (_NORMAL_OFFSET * texel_size))
    if maps.is_perspective:
        is_wanted = is_wanted & (w > 0)
        x, y, nearness = vec(x, y, nearness) * (1 / w)
    nearness = nearness * 1.0002 if maps.is_perspective else nearness + 2e-4
    limit = rank_of_float(nearness, is_positive=maps.is_perspective)

    corner = vec(x, y) - 1.5  # of the 4x4 texels that the square touches
    column, row = map(nearest_int, np.floor(corner))
    first = (number * maps.side + row) * maps.side + column
    is_on_map = (x > 2) & (x < maps.side - 2) & (y > 2) & (y < maps.side - 2)
    may_be_shaded = is_wanted & is_on_map & (take(maps.nearest_in_window, first) > limit)

    def filtered(keep: Carry) -> tuple[Any]:
        start, bound, (across, down) = keep((first, limit, corner))
        weights_x, weights_y = ((1 - part, 1, 1, part) for part in (fract(across), fract(down)))
        rows = []
        for step in range(4):
            stored = take_consecutive(maps.ranks, start + step * maps.side, 4)
            pairs = zip(stored, weights_x, strict=True)
            rows.append(sum(np.where(rank <= bound, w, np.float32(0)) for rank, w in pairs))
        return (dot(rows, weights_y) * (1 / 9),)

    return only_where(may_be_shaded, filtered, (np.float32(1),))[0]


def _cube_side(direction: Vec) -> Any:
    """0 to 5 for whichever of +x, -x, +y, -y, +z and -z is nearest to a direction."""
    x, y, z = abs(direction)
    sides = [np.int32(2 * axis) + (part < 0) for axis, part in enumerate(direction)]
    return np.where((x >= y) & (x >= z), sides[0], np.where(y >= z, sides[1], sides[2]))
