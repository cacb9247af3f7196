"""Welding: finds the vertices that lie in one place, such as those along a texture seam."""

import numpy as np

from .arguments import Array

_GRID_OFFSET = 0.382
"""Of a cell. It keeps round coordinates, which are common, away from the lines of the grid."""
_HASH_FACTOR = np.uint64(0x9E3779B97F4A7C15)


def weld(points: Array, cell_size: float = 0) -> tuple[Array, Array]:
    """One row of (N, 3) `points` for each distinct place, and (N,) int32 the place of each point.

    So `points[rows][place]` is `points` again. Given a `cell_size`, the points in one cell of a
    grid of that size share a place. A point with a NaN has a place to itself.
    """
    coordinates = grid_cells(points, cell_size) if cell_size else points
    columns = [np.asarray(c + 0.0, np.float64) for c in coordinates.T]  # -0.0 + 0.0 is 0.0
    # One sort by a hash brings equal points together, in a third of the time of three sorts.
    key = np.zeros(len(points), np.uint64)
    for column in columns:
        key ^= column.view(np.uint64)
        _scramble(key)
    order = np.argsort(key)
    is_new = np.arange(len(points)) == 0
    for column in columns:
        in_order = column[order]
        is_new[1:] |= in_order[1:] != in_order[:-1]
    place = np.empty(len(points), np.int32)
    place[order] = np.cumsum(is_new, dtype=np.int32) - 1
    return order[is_new], place


def grid_cells(points: Array, cell_size: float) -> Array:
    """(N, 3) the cell of a grid that holds each point, as whole numbers in float64."""
    return np.asarray(np.floor(np.asarray(points, np.float64) / cell_size + _GRID_OFFSET))


def _scramble(key: Array) -> None:
    """Let every bit affect every other, in place. A product alone carries bits only upwards."""
    for _ in range(2):
        key ^= key >> np.uint64(32)
        key *= _HASH_FACTOR
