"""The fragments of any kind of primitive, on a regular grid of samples or through a lens."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from ..fuser import only, spread, take, take_row
from ..vec import dot, vec
from .assembly import Corner, Projected, box_around
from .fill import Covered, crossings, fill, from_the_top, nearness_plane, primitives_in
from .lines import in_line, trace
from .strokes import Stroke
from .tiles import SUBPIXEL_BITS, SUBPIXELS, Tile, Warp


def covered_by(projected: Projected, tile: Tile, slope_bias: float = 0.0) -> Iterator[Covered]:
    """Loop over every sample that every primitive covers.

    `slope_bias` pushes each triangle back by as much as its depth changes over that many pixels.
    """
    if tile.warp is not None:
        return _warped(projected, tile.warp, slope_bias)
    if projected.stroke and projected.stroke.is_line:
        return trace(projected, projected.stroke, tile)
    return fill(projected, tile, slope_bias)


def _warped(projected: Projected, warp: Warp, slope_bias: float) -> Iterator[Covered]:
    """Test each sample in a primitive's box. Those of one row of pixels lie side by side."""
    stroke = projected.stroke
    rows_of_warp = Tile(0, warp.top, warp.width, warp.bottom - warp.top, 0, 0)
    for primitive in primitives_in(projected, rows_of_warp):
        left, top, right, bottom = (
            side >> SUBPIXEL_BITS for side in box_around(primitive.corners, stroke)
        )
        columns = np.maximum(left, 0), np.minimum(right + 1, warp.width)
        for of_box, row in spread(np.maximum(top, warp.top), np.minimum(bottom + 1, warp.bottom)):
            first_cell = (row - warp.top) * warp.width
            first, end = (take(warp.starts, first_cell + column) for column in of_box(columns))
            for of_row, number in spread(first, end):
                x, y, pixel, _ = take_row(warp.samples, number)
                corners, label, _ = of_row(of_box(primitive))
                if stroke is None:
                    share, nearness = _in_triangle(corners, x, y, slope_bias * warp.zoom)
                else:
                    share, nearness = _in_stroke(corners, x, y, stroke, warp.zoom)
                for keep in only(share > 0):
                    yield keep(Covered(pixel, label, nearness.astype(np.float32), share))


def _in_triangle(corners: tuple[Corner, ...], x: Any, y: Any, slope_bias: float) -> tuple[Any, Any]:
    top, middle, bottom = from_the_top(*corners)
    left, right = crossings(top[:2], middle[:2], bottom[:2], y, 1)
    at_origin, per_x, per_y = nearness_plane(top, middle, bottom, slope_bias)
    is_inside = (top.y <= y) & (y < bottom.y) & (left <= x) & (x < right)
    return is_inside.astype(np.float32), at_origin + per_x * x + per_y * y


def _in_stroke(
    corners: tuple[Corner, ...], x: Any, y: Any, stroke: Stroke, zoom: float
) -> tuple[Any, Any]:
    a, b = corners[:2]
    offset = vec(x - a.x, y - a.y).astype(np.float32) * (1 / (SUBPIXELS * zoom))
    radius = stroke.radius_at(a.nearness).astype(np.float32) * (1 / SUBPIXELS)
    if stroke.shape == "square":
        return (np.maximum(*abs(offset)) < radius).astype(np.float32), a.nearness
    if stroke.shape == "round":
        return (dot(offset, offset) < radius * radius + 0.25).astype(np.float32), a.nearness
    span = vec(b.x - a.x, b.y - a.y).astype(np.float32) * (1 / (SUBPIXELS * zoom))
    return in_line(offset, span, (a.nearness, b.nearness), stroke.width)
