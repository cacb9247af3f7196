"""Finds the points within distance 1 of each other, by sorting them into a grid of unit cells.

Cells are numbered along x first. Once the points are in that order, those in three cells side by
side are one run of rows, and a point's 27 cells are nine such runs.
"""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from ...core.arguments import Array
from ...fuser import each, indices, length, only, spread, take
from ...vec import Vec, dot
from ..columns import Columns, take_vec

MOST_CELLS_A_SIDE = 64


class NeighbourGrid(NamedTuple):
    cell: Array
    """(N,) the cell of each point, in rising order."""
    first: Array
    """For each cell, and one more, the row at which its points begin."""
    row_shifts: Array
    """(9,) from a cell's number to those above, below, before and behind it."""


def sorted_into_grid(position: Array) -> tuple[Array, NeighbourGrid]:
    """The order in which to put (3, N) points, and the grid of the points in that order."""
    place = np.floor(position).astype(np.int32)
    # Strays share the outermost cells. A border of empty ones spares every test for an edge.
    place = np.clip(place, -MOST_CELLS_A_SIDE // 2, MOST_CELLS_A_SIDE // 2)
    x, y, z = place - place.min(axis=1, keepdims=True) + 1
    width, height, depth = (int(axis.max()) + 2 for axis in (x, y, z))
    cell = (z * height + y) * width + x
    order = _rising_order(cell)
    first = np.zeros(width * height * depth + 1, np.int32)
    first[1:] = np.bincount(cell, minlength=len(first) - 1).cumsum()
    shifts = [(dz * height + dy) * width for dz in (-1, 0, 1) for dy in (-1, 0, 1)]
    return order, NeighbourGrid(cell[order], first, np.array(shifts, np.int32))


def _rising_order(keys: Array) -> Array:
    """`argsort` by 16 bits at a time, which numpy does in linear time."""
    order = np.argsort(keys.astype(np.uint16), kind="stable")
    return order[np.argsort((keys[order] >> 16).astype(np.uint8), kind="stable")]


def near_pairs(position: Columns, grid: NeighbourGrid) -> Iterator[tuple[Any, Any, Vec]]:
    """A kernel's loop over every point and each of its neighbours, with the step back from it."""
    for run in each(9 * length(grid.cell)):
        point = indices(run) // 9
        middle = take(grid.cell, point) + take(grid.row_shifts, indices(run) - 9 * point)
        for of_run, other in spread(take(grid.first, middle - 1), take(grid.first, middle + 2)):
            source = of_run(point)
            offset = take_vec(position, source) - take_vec(position, other)
            for keep in only((dot(offset, offset) < 1) & (source != other)):
                yield keep(source), keep(other), keep(offset)
