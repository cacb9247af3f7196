"""Splitting polygons into triangles that cover them exactly, concave ones included.

All polygons of about one size are split together, as rows of a (P, n) array.
"""

import numpy as np

from ..core.arguments import Array

MAX_CONCAVE_CORNERS = 10_000
"""Ear clipping takes time in the square of the corners, so one concave face has a limit."""

_BATCH_CORNERS = 1 << 17
_ROUNDING = 1e-14
"""In a polygon scaled to size 1, a smaller area is noise, and its sign means nothing."""


class PolygonTooLargeError(ValueError):
    """The concave polygon in row `polygon` has too many corners."""

    def __init__(self, polygon: int) -> None:
        super().__init__(f"a concave face has more than {MAX_CONCAVE_CORNERS:,} corners")
        self.polygon = polygon


def triangulate(vertices: Array, corners: Array, sizes: Array) -> Array:
    """(T, 3) rows of `corners`, polygon after polygon; one of n corners gives n - 2 triangles.

    Args:
        vertices: (V, 3) positions.
        corners: (C,) the rows of `vertices` around each polygon, one polygon after another.
        sizes: (P,) corners in each polygon, 3 or more.
    """
    if len(corners) == 3 * len(sizes):
        return np.arange(len(corners), dtype=np.int32).reshape(-1, 3)
    first_corner = (np.cumsum(sizes) - sizes).astype(np.int32)
    first_triangle = first_corner - 2 * np.arange(len(sizes), dtype=np.int32)
    triangles = _fans(first_corner, first_triangle, sizes)

    size_class = np.where(sizes > 3, np.ceil(np.log2(sizes)), 0).astype(np.int32)
    for exponent in np.flatnonzero(np.bincount(size_class)[1:]) + 1:
        alike = np.flatnonzero(size_class == exponent)
        places = np.arange(sizes[alike].max())
        per_batch = max(1, _BATCH_CORNERS // len(places))
        for start in range(0, len(alike), per_batch):
            batch = alike[start : start + per_batch]
            # A short row goes round its polygon again.
            rings = first_corner[batch, None] + places % sizes[batch, None]  # (P, n)
            with np.errstate(all="ignore"):
                x, y = _flattened(vertices[corners[rings]], sizes[batch])
                is_concave = ~_is_convex(x, y, sizes[batch])
                concave = batch[is_concave]
                if (is_too_large := sizes[concave] > MAX_CONCAVE_CORNERS).any():
                    raise PolygonTooLargeError(int(concave[is_too_large][0]))
                ears = _clip_ears(x[is_concave], y[is_concave], sizes[concave])  # (P, n - 2, 3)
            is_real = places[:-2] < sizes[concave, None] - 2
            rows = first_triangle[concave, None] + places[:-2]
            triangles[rows[is_real]] = (ears + first_corner[concave, None, None])[is_real]
    return triangles


def _fans(first_corner: Array, first_triangle: Array, sizes: Array) -> Array:
    """Triangles (0, 1, 2), (0, 2, 3) and so on of each polygon: right for the convex ones."""
    hubs = np.repeat(first_corner, sizes - 2)
    spokes = hubs + np.arange(len(hubs), dtype=np.int32) - np.repeat(first_triangle, sizes - 2)
    return np.stack([hubs, spokes + 1, spokes + 2], axis=1)


def _flattened(points: Array, sizes: Array) -> tuple[Array, Array]:
    """(P, n) x and y of (P, n, 3) points, seen from the side that makes them counter-clockwise."""
    points = points - points[:, :1]
    points /= np.abs(points).max(axis=(1, 2), keepdims=True)
    is_edge = np.arange(1, points.shape[1]) < sizes[:, None]
    normals = (np.cross(points[:, :-1], points[:, 1:]) * is_edge[..., None]).sum(axis=1)
    rows, axis = np.arange(len(points)), np.abs(normals).argmax(axis=1)
    mirror = np.where(normals[rows, axis] < 0, -1, 1)[:, None]
    return points[rows, :, (axis + 1) % 3] * mirror, points[rows, :, (axis + 2) % 3]


def _neighbours(sizes: Array, width: int) -> tuple[Array, Array]:
    """(P, n) the corner before each corner, and the one after."""
    places = np.arange(width)
    return (places - 1) % sizes[:, None], (places + 1) % sizes[:, None]


def _is_convex(x: Array, y: Array, sizes: Array) -> Array:
    """(P,) whether a fan will do: no corner turns right, and a small one has no straight corner."""
    rows = np.arange(len(x))[:, None]
    before, after = _neighbours(sizes, x.shape[1])
    turns = _left_of((x[rows, before], y[rows, before]), (x, y), (x[rows, after], y[rows, after]))
    least = turns.min(axis=1)
    return np.asarray(np.where(sizes > MAX_CONCAVE_CORNERS, least >= 0, least > 0))


Point = tuple[Array, Array]


def _left_of(a: Point, b: Point, p: Point) -> Array:
    """Positive where p lies to the left of the line from a to b, and 0 where it lies on it."""
    area = (b[0] - a[0]) * (p[1] - a[1]) - (b[1] - a[1]) * (p[0] - a[0])
    return np.where(np.abs(area) < _ROUNDING, 0, area)


def _clip_ears(x: Array, y: Array, sizes: Array) -> Array:
    """(P, n - 2, 3) corner numbers. Each round, a polygon cuts off its tip or tries the next."""
    count, width = x.shape
    before, after = _neighbours(sizes, width)
    is_left = np.arange(width) < sizes[:, None]
    triangles = np.zeros((count, width - 2, 3), np.int32)
    tips, found, misses = np.zeros((3, count), np.int32)
    # A polygon that crosses itself can run out of ears. Then any corner will do.
    is_tangled = np.zeros(count, bool)
    while len(rows := np.flatnonzero(found < sizes - 2)):
        trio = np.stack([before[rows, tips[rows]], tips[rows], after[rows, tips[rows]]], axis=1)
        is_tangled[rows] |= misses[rows] >= sizes[rows] - found[rows]
        is_cut = is_tangled[rows] | _is_ear(x[rows], y[rows], is_left[rows], trio)
        # Stepping back after a cut finds the ear that the cut has most likely made.
        tips[rows] = np.where(is_cut, trio[:, 0], trio[:, 2])
        misses[rows] = np.where(is_cut, 0, misses[rows] + 1)
        cut, (a, b, c) = rows[is_cut], trio[is_cut].T
        triangles[cut, found[cut]] = trio[is_cut]
        after[cut, a], before[cut, c], is_left[cut, b] = c, a, False
        found[cut] += 1
    return triangles


def _is_ear(x: Array, y: Array, is_left: Array, trio: Array) -> Array:
    """(P,) whether corners `trio` turn left around no other corner, or make a spike of no area."""
    rows = np.arange(len(x))[:, None]
    a, b, c = ((x[rows, trio[:, [k]]], y[rows, trio[:, [k]]]) for k in range(3))
    is_inside = is_left.copy()
    for start, end in ((a, b), (b, c), (c, a)):
        # The two sides of a cut to a hole share their corners, which block nothing.
        is_inside &= (_left_of(start, end, (x, y)) >= 0) & ((x != start[0]) | (y != start[1]))
    turn = _left_of(a, b, c)[:, 0]
    doubles_back = ((b[0] - a[0]) * (c[0] - b[0]) + (b[1] - a[1]) * (c[1] - b[1]))[:, 0] <= 0
    return np.where(turn == 0, doubles_back, (turn > 0) & ~is_inside.any(axis=1))
