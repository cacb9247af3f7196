"""Welding: finds the vertices that lie in one place, such as those along a texture seam."""

from collections.abc import Callable

import numpy as np

from .arguments import Array

_GRID_OFFSET = 0.382
"""Of a cell. It keeps round coordinates, which are common, away from the lines of the grid."""
_HASH_FACTOR = np.uint64(0x9E3779B97F4A7C15)
_POINTS_AT_ONCE = 1 << 18
_MOST_BUCKET_BITS = 5


def weld(
    points: Array, cell_size: float = 0, progress: Callable[[float], object] = lambda done: None
) -> tuple[Array, Array]:
    """One row of (N, 3) `points` for each distinct place, and (N,) int32 the place of each point.

    So `points[rows][place]` is `points` again. Given a `cell_size`, the points in one cell of a
    grid of that size share a place. A point with a NaN has a place to itself.
    """
    coordinates = grid_cells(points, cell_size) if cell_size else points
    # One sort by a hash brings equal points together, in a third of the time of three sorts.
    keys = np.empty(len(points), np.uint64)
    for start in range(0, len(points), _POINTS_AT_ONCE):
        progress(0.25 * start / len(points))
        part = slice(start, start + _POINTS_AT_ONCE)
        keys[part] = _hashed(coordinates[part])
    # Many points go in buckets, by the hash's top bits, so that no one step takes long.
    bits = min((len(points) // _POINTS_AT_ONCE).bit_length(), _MOST_BUCKET_BITS)
    buckets = (keys >> np.uint64(56)).astype(np.uint8) >> np.uint8(8 - bits)
    place = np.empty(len(points), np.int32)
    rows: list[Array] = []
    for bucket in range(1 << bits):
        progress(0.25 + 0.75 * bucket / (1 << bits))
        members = np.flatnonzero(buckets == bucket)
        order = members[np.argsort(keys[members])]
        is_new = np.arange(len(order)) == 0
        for column in coordinates.take(order, axis=0).T:
            is_new[1:] |= column[1:] != column[:-1]
        place[order] = np.cumsum(is_new, dtype=np.int32) + (sum(map(len, rows)) - 1)
        rows.append(order[is_new])
    return np.concatenate(rows), place


def grid_cells(points: Array, cell_size: float) -> Array:
    """(N, 3) the cell of a grid that holds each point, as whole numbers in float64."""
    return np.asarray(np.floor(np.asarray(points, np.float64) / cell_size + _GRID_OFFSET))


def _hashed(points: Array) -> Array:
    """(N,) uint64, equal for equal points."""
    key = np.zeros(len(points), np.uint64)
    for column in points.T:
        key ^= np.asarray(column + 0.0, np.float64).view(np.uint64)  # -0.0 + 0.0 is 0.0
        _scramble(key)
    return key


def _scramble(key: Array) -> None:
    """Let every bit affect every other, in place. A product alone carries bits only upwards."""
    for _ in range(2):
        key ^= key >> np.uint64(32)
        key *= _HASH_FACTOR
