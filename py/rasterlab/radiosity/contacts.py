"""Finds the lines where one surface stands on another, as a box does on a floor.

Light jumps across such a line. A patch that straddled it would smear the dark under the box over
the floor outside, so the mesh is cut there, and nothing is smoothed across the cut.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..core.arguments import Array
from ..core.vectors import dot, lengths, unit
from .triangles import NEXT, TriangleSoup, numbered

TOUCHING = 5e-3
"""An edge this close to a surface counts as resting on it."""
ON_THE_LINE = 1e-5
MOST_TRIANGLES = 600
"""Only the largest are compared, each with each."""
MOST_CONTACTS = 300
GRID = 32


@dataclass(frozen=True)
class Contacts:
    """C straight lines on surfaces."""

    starts: Array
    """(C, 3)."""
    frames: Array
    """(C, 3, 3) unit vectors: along the line, across it, and the surface's normal."""
    lengths: Array

    def cover(self, starts: Array, ends: Array) -> Array:
        """Whether each of these edges lies on a contact."""
        is_covered = np.zeros(len(starts), bool)
        for start, frame, length in zip(self.starts, self.frames, self.lengths, strict=True):
            level = start @ frame[1]
            rows = np.flatnonzero(abs(dot(starts, frame[1]) - level) <= 2 * ON_THE_LINE)
            along, across, above = frame @ ((starts[rows] + ends[rows]) / 2 - start).T
            is_beside = (along > 0) & (along < length) & (abs(above) < TOUCHING / 10)
            is_covered[rows[is_beside & (abs(across) <= 2 * ON_THE_LINE)]] = True
        return is_covered

    def distances(self, points: Array) -> Array:
        """Roughly how far each point is from the nearest contact."""
        x, y, z = np.moveaxis(((points + 0.5) * GRID).astype(np.intp).clip(0, GRID - 1), -1, 0)
        return np.asarray(self._distance_grid.take((x * GRID + y) * GRID + z))

    @cached_property
    def _distance_grid(self) -> Array:
        centres = (np.indices((GRID,) * 3).reshape(3, -1).T + 0.5) / GRID - 0.5
        nearest = np.ones(len(centres))
        for start, frame, length in zip(self.starts, self.frames, self.lengths, strict=True):
            offsets = centres - start
            along = dot(offsets, frame[0]).clip(0, length)
            nearest = np.minimum(nearest, lengths(offsets - along[:, None] * frame[0]))
        return nearest


def find(triangles: TriangleSoup, is_boundary: Array, shortest: float) -> Contacts:
    """The contacts longer than `shortest`. `is_boundary` (T, 3) marks creases and open edges."""
    rows = np.argsort(-triangles.areas, kind="stable")[:MOST_TRIANGLES]
    large, is_boundary = triangles[rows], is_boundary[rows]
    levels = dot(large.normals, large.centres)
    heights = np.einsum("sx,tkx->stk", large.normals, large.corners) - levels[:, None, None]
    is_piercing = (heights.min(axis=2) < -ON_THE_LINE) & (heights.max(axis=2) > ON_THE_LINE)
    is_close = abs(heights) < TOUCHING
    is_resting = is_close & is_close[..., NEXT] & is_boundary & ~is_piercing[..., None]

    low, high = large.corners.min(axis=1), large.corners.max(axis=1) + TOUCHING
    may_meet = ((low[:, None] <= high) & (low <= high[:, None])).all(axis=2)
    pierced, piercing = np.nonzero(is_piercing & may_meet)
    rested_on, resting, edge = np.nonzero(is_resting & may_meet[..., None])
    surface = np.concatenate([pierced, rested_on])
    ends = np.concatenate(  # (C, 2, 3)
        [
            _plane_crossing(large.corners[piercing], heights[pierced, piercing]),
            large.corners[resting[:, None], np.column_stack([edge, (edge + 1) % 3])],
        ]
    )
    under = large[surface]
    normals = under.normals[:, None]
    ends -= normals * dot(ends - under.centres[:, None], normals)[..., None]

    is_kept = lengths(ends[:, 1] - ends[:, 0]) > shortest
    is_kept &= _shared_length(ends, under, is_boundary[surface]) > TOUCHING / 2
    ends, normals = ends[is_kept], under.normals[is_kept]
    along = ends[:, 1] - ends[:, 0]
    # The same line is found from both faces at an edge, and on each triangle that it crosses.
    signature = np.hstack([ends.mean(axis=1), abs(along), abs(normals)])
    first = numbered(np.rint(signature / ON_THE_LINE))[0]
    first = first[np.argsort(-lengths(along[first]), kind="stable")[:MOST_CONTACTS]]
    ahead, up = unit(along[first]), normals[first]
    frames = np.stack([ahead, np.cross(up, ahead), up], axis=1)
    return Contacts(ends[first, 0], frames, lengths(along[first]))


def _plane_crossing(corners: Array, heights: Array) -> Array:
    """(C, 2, 3) where the outline of each triangle passes through height 0."""
    rows, edge = np.nonzero((heights > 0) != (heights[:, NEXT] > 0))
    here, there = heights[rows, edge, None], heights[rows, (edge + 1) % 3, None]
    points = (corners[rows, edge] * there - corners[rows, (edge + 1) % 3] * here) / (there - here)
    return np.asarray(points.reshape(-1, 2, 3))


def _shared_length(ends: Array, triangles: TriangleSoup, is_boundary: Array) -> Array:
    """How far each line runs within its triangle. Running along a boundary doesn't count."""
    inward = unit(np.cross(triangles.normals[:, None], triangles.edges))
    margins = np.where(is_boundary, TOUCHING / 5, -ON_THE_LINE)
    first, last = (dot(ends[:, [k]] - triangles.corners, inward) - margins for k in (0, 1))
    crossing = first / np.where(first == last, 1e-30, first - last)  # (C, 3) from 0 to 1
    enters = np.where(first < 0, np.where(last < 0, 1, crossing), 0).max(axis=1)
    leaves = np.where(last < 0, np.where(first < 0, 0, crossing), 1).min(axis=1)
    return np.asarray((leaves - enters) * lengths(ends[:, 1] - ends[:, 0]))
