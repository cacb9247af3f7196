"""Reading an environment: the light from a direction, sharp or blurred by some roughness.

Each blurred level is an octahedral map (Engelhardt and Dachsbacher, 2008): the sphere is flattened
to an octahedron, which is unfolded into a square. Finding a place in it takes no trigonometry.
"""

from typing import Any, NamedTuple

import numpy as np

from ..core.arguments import Array
from ..fuser import take_row
from ..vec import Vec, dot, mix, vec
from .fast_math import arctan2, nearest_int

LEVEL_ROUGHNESS = tuple((step / 10) ** 2 for step in range(2, 11))
"""What each level is blurred for. The first is a mirror's, and the last is also matte paint's."""


class Placing(NamedTuple):
    """How an environment stands in the world."""

    axes: tuple[Vec, ...] | None
    """Its x, y and z in the world, unless they are the world's."""
    intensity: float

    def turned(self, direction: Vec) -> Vec:
        return direction if self.axes is None else Vec(dot(a, direction) for a in self.axes)


class EnvironmentMap(NamedTuple):
    texels: Array
    """(n, 4) float32 linear RGB and padding: the levels' grids, end to end."""
    levels: Array
    """(L, 4) int32: the first texel and the cells a side of a level, and of the next one."""
    placing: Placing


def radiance(environment: EnvironmentMap, direction: Vec, roughness: Any) -> Vec:
    """The mean light around a direction of any length, over a lobe of this roughness."""
    texels, levels, placing = environment
    level = np.clip(np.sqrt(roughness) * 10 - 2, 0, len(LEVEL_ROUGHNESS) - 1.001)
    start, cells, next_start, next_cells = take_row(levels, nearest_int(np.floor(level)))
    x, y = _unfolded(placing.turned(direction))
    sharper = on_grid(texels, start, cells, x, y).rgb
    softer = on_grid(texels, next_start, next_cells, x, y).rgb
    return Vec(mix(sharper, softer, level - np.floor(level)) * placing.intensity)


def irradiance(environment: EnvironmentMap, normal: Vec) -> Vec:
    """The mean light on a surface, weighted by the cosine: its irradiance over pi."""
    texels, levels, placing = environment
    _, _, start, cells = take_row(levels, len(LEVEL_ROUGHNESS) - 2)
    x, y = _unfolded(placing.turned(normal))
    return Vec(on_grid(texels, start, cells, x, y).rgb * placing.intensity)


def on_grid(table: Array | None, start: Any, cells: Any, x: Any, y: Any) -> Vec:
    """A bilinear lookup at x and y in 0-1, in a square grid with a row for each cell's corner."""
    size = cells.astype(np.float32)
    point = vec(x, y) * (size * 0.99999)  # so that 1 is still within the last cell
    column, row = np.floor(point)
    first = start + nearest_int(row * (size + 1) + column)
    corners = first, first + 1, first + cells + 1, first + cells + 2
    return _bilinear(table, corners, point.x - column, point.y - row)


def from_panorama(pixels: Array, width: int, height: int, direction: Vec) -> Vec:
    """A bilinear lookup in the (H * W, 3) pixels of an equirectangular picture."""
    x, y, z = direction
    across = arctan2(z, x) * (width / (2 * np.pi)) + (width / 2 - 0.5)
    down = arctan2(np.sqrt(x * x + z * z), y) * (height / np.pi) - 0.5
    column, row = nearest_int(np.floor(across)), nearest_int(np.floor(down))
    columns = np.where(column < 0, width - 1, column), np.where(column + 1 < width, column + 1, 0)
    rows = np.maximum(row, 0), np.minimum(row + 1, height - 1)
    corners = tuple(j * width + i for j in rows for i in columns)
    return _bilinear(pixels, corners, across - np.floor(across), down - np.floor(down))


def _bilinear(table: Array | None, corners: tuple[Any, ...], across: Any, down: Any) -> Vec:
    a, b, c, d = (Vec(take_row(table, corner)) for corner in corners)
    return Vec(mix(mix(a, b, across), mix(c, d, across), down))


def _unfolded(direction: Vec) -> Vec:
    """Where a direction is in the square, in 0-1. Up is in the middle, and down at the corners."""
    x, y, z = direction * (0.5 / (sum(abs(direction), np.float32(1e-30))))
    below = np.maximum(-y, 0)
    return Vec(np.where(part < 0, part - below, part + below) + 0.5 for part in (x, z))


def folded(across: Any, down: Any) -> Vec:
    """The direction at a place in the square: the inverse of `_unfolded`."""
    x, z = across - 0.5, down - 0.5
    y = 0.5 - abs(x) - abs(z)
    below = np.maximum(-y, 0)
    x, z = (np.where(part < 0, part + below, part - below) for part in (x, z))
    return vec(x, y, z)
