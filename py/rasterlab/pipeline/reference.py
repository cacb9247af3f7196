"""The textbook rasterizer, one pixel at a time. It is the lesson, and the oracle for `fill`.

The rules are Direct3D 11's (functional specification, section 3.4): positions snap to 1/256 pixel,
samples lie at pixel centres, and a sample on an edge belongs to a top or a left edge only.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from ..core.arguments import Array
from .view import SUBPIXELS

Point = tuple[int, int]


class Step(NamedTuple):
    """One pixel of a bounding box."""

    x: int
    y: int
    edges: tuple[int, ...]
    """The edge function opposite each corner, in square subpixels; positive inside."""
    weights: tuple[float, ...]
    is_covered: bool


def edge_function(a: Point, b: Point, p: Point) -> int:
    """Twice the area of triangle a, b, p; positive if it runs clockwise on the screen."""
    return (b[0] - a[0]) * (p[1] - a[1]) - (b[1] - a[1]) * (p[0] - a[0])


def is_top_or_left(a: Point, b: Point) -> bool:
    """For a clockwise triangle with y down: a top edge runs right, and a left edge runs up."""
    return b[1] < a[1] or (b[1] == a[1] and b[0] > a[0])


def bounding_box(
    corners: Sequence[Sequence[float]], width: int, height: int
) -> tuple[range, range]:
    """The picture's columns and rows that the box around a triangle touches."""
    xs, ys = ([round(corner[k] * SUBPIXELS) // SUBPIXELS for corner in corners] for k in (0, 1))
    return (
        range(max(min(xs), 0), min(max(xs) + 1, width)),
        range(max(min(ys), 0), min(max(ys) + 1, height)),
    )


def walk(corners: Sequence[Sequence[float]], width: int, height: int) -> Iterator[Step]:
    """Test each pixel of a triangle's bounding box. `corners` are three (x, y) in pixels."""
    a, b, c = ((round(x * SUBPIXELS), round(y * SUBPIXELS)) for x, y, *_ in corners)
    area = edge_function(a, b, c)
    if area == 0:
        return
    edges = [(b, c), (c, a), (a, b)] if area > 0 else [(c, b), (a, c), (b, a)]
    columns, rows = bounding_box(corners, width, height)
    for y in rows:
        for x in columns:
            centre = (x * SUBPIXELS + SUBPIXELS // 2, y * SUBPIXELS + SUBPIXELS // 2)
            values = tuple(edge_function(start, end, centre) for start, end in edges)
            is_covered = all(
                value > 0 or (value == 0 and is_top_or_left(*edge))
                for value, edge in zip(values, edges, strict=True)
            )
            yield Step(x, y, values, tuple(value / abs(area) for value in values), is_covered)


def rasterize(triangles: Array, width: int, height: int) -> tuple[Array, Array]:
    """Draw (T, 3, 3) corners (x, y in pixels, and screen depth) in order: face ids and z-buffer."""
    face_id = np.full((height, width), -1, np.int32)
    z_buffer = np.full((height, width), np.inf)
    for face, corners in enumerate(triangles.tolist()):
        z0, z1, z2 = (corner[2] for corner in corners)
        for x, y, _, weights, is_covered in walk(corners, width, height):
            z = z0 + weights[1] * (z1 - z0) + weights[2] * (z2 - z0)
            if is_covered and z < z_buffer[y, x]:
                face_id[y, x], z_buffer[y, x] = face, z
    return face_id, z_buffer
