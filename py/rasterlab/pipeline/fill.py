"""The pixels of triangles and points: each to rows, rows to spans, spans to fragments.

Rows and spans are half-open ranges: a sample exactly on a top or left edge is in, and one on a
bottom or right edge is out. That is Direct3D's top-left rule, so this covers just the pixels that
`reference` does, without visiting the rest of the bounding box.
"""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from ..fuser import each, only, spread, take, take_row
from ..vec import Vec
from .assembly import Corner, Projected, doubled_area
from .fast_math import nearest_int
from .strokes import Stroke
from .tiles import SUBPIXELS, Tile, first_sample


class Primitive(NamedTuple):
    corners: tuple[Corner, ...]
    """Shifted so that the tile's samples lie on multiples of `SUBPIXELS`."""
    label: Any
    first_pixel: Any
    """Of its layer."""


class Covered(NamedTuple):
    """Fragments: the places where a primitive covers a sample."""

    pixel: Any
    label: Any
    nearness: Any
    coverage: Any = 1.0
    """The share of the pixel that a line covers."""


class _Span(NamedTuple):
    first: Any
    end: Any
    """Pixels of the tile."""
    label: Any
    nearness: Any
    """At the first."""
    step: Any
    """What nearness gains from one pixel to the next."""


def fill(projected: Projected, tile: Tile, slope_bias: float) -> Iterator[Covered]:
    """Loop over every pixel of every triangle or point."""
    for primitive in primitives_in(projected, tile):
        if projected.stroke is None:
            spans = _spans_of_triangle(primitive, tile, slope_bias, projected.is_fine)
        else:
            spans = _spans_of_point(primitive, tile, projected.stroke)
        for span in spans:
            for of_span, pixel in spread(span.first, span.end):
                steps = (pixel - of_span(span.first)).astype(np.float32)
                nearness = of_span(span.nearness) + of_span(span.step) * steps
                yield Covered(pixel, of_span(span.label), nearness)


def primitives_in(projected: Projected, tile: Tile) -> Iterator[Primitive]:
    """Loop over the primitives that reach into a tile's rows."""
    for index in each(projected.rows):
        rows = take(projected.rows, index)
        for keep in only((rows >> 16 < tile.bottom) & (rows & 0xFFFF > tile.top)):
            *vertices, number = take_row(projected.corners, keep(index))
            corners = tuple(
                Corner(x - tile.sample_x, y - tile.sample_y, bits.view(np.float32))
                for x, y, bits, _ in (take_row(projected.screen, row) for row in vertices)
            )
            layer = 0 if projected.layers is None else take(projected.layers, keep(index))
            yield Primitive(corners, projected.first_label + number, layer * tile.size)


def _spans_of_triangle(
    triangle: Primitive, tile: Tile, slope_bias: float, is_fine: bool
) -> Iterator[_Span]:
    top, middle, bottom = from_the_top(*triangle.corners)
    at_origin, per_x, per_y = nearness_plane(top, middle, bottom, slope_bias)
    step = (per_x * SUBPIXELS).astype(np.float32)
    first_row, end_row = (first_sample(corner.y, tile.top, tile.bottom) for corner in (top, bottom))

    for of_triangle, row in spread(first_row, end_row, in_step=is_fine):
        y = row * SUBPIXELS
        a, b, c = of_triangle((top[:2], middle[:2], bottom[:2]))
        left, right = (
            np.minimum(np.maximum(column, tile.left), tile.right)
            for column in crossings(a, b, c, y, SUBPIXELS)
        )
        base, dx, dy = of_triangle((at_origin, per_x, per_y))
        nearness = (base + dy * y + dx * (left * SUBPIXELS)).astype(np.float32)
        first = tile.pixel_at(left, row) + of_triangle(triangle.first_pixel)
        label = of_triangle(triangle.label)
        yield _Span(first, first + (right - left), label, nearness, of_triangle(step))


def _spans_of_point(point: Primitive, tile: Tile, stroke: Stroke) -> Iterator[_Span]:
    centre = point.corners[0]
    radius = stroke.radius_at(centre.nearness)
    rows = (first_sample(y, tile.top, tile.bottom) for y in (centre.y - radius, centre.y + radius))
    for of_point, row in spread(*rows):
        (x, y, nearness), reach = of_point((centre, radius))
        if stroke.shape == "round":  # never narrower than a pixel, or a small one could vanish
            whole, rise = reach.astype(np.float32), (row * SUBPIXELS - y).astype(np.float32)
            reach = np.maximum(nearest_int(np.sqrt(whole * whole - rise * rise)), SUBPIXELS // 2)
        left, right = (first_sample(end, tile.left, tile.right) for end in (x - reach, x + reach))
        first = tile.pixel_at(left, row) + of_point(point.first_pixel)
        yield _Span(first, first + (right - left), of_point(point.label), nearness, np.float32(0))


def from_the_top(*corners: Corner) -> list[Corner]:
    """Three corners sorted by y, with three swaps."""
    ordered: list[Any] = [Vec(corner) for corner in corners]
    for k in (0, 1, 0):
        p, q = ordered[k : k + 2]
        is_above = p.y < q.y
        ordered[k : k + 2] = np.where(is_above, p, q), np.where(is_above, q, p)
    return [Corner(*corner) for corner in ordered]


def nearness_plane(a: Corner, b: Corner, c: Corner, slope_bias: float) -> tuple[Any, Any, Any]:
    """Nearness at the origin, and how it changes per subpixel in x and in y (Cramer's rule)."""
    to_b, to_c = (corner.nearness.astype(np.float64) - a.nearness for corner in (b, c))
    inv_area = 1 / doubled_area(a, b, c)
    per_x = (to_b * (c.y - a.y) - to_c * (b.y - a.y)) * inv_area
    per_y = (to_c * (b.x - a.x) - to_b * (c.x - a.x)) * inv_area
    at_a = a.nearness - slope_bias * SUBPIXELS * (abs(per_x) + abs(per_y))
    return at_a - per_x * a.x - per_y * a.y, per_x, per_y


def crossings(top: Any, middle: Any, bottom: Any, y: Any, unit: int) -> tuple[Any, Any]:
    """At height `y`, the first x in a triangle and the first past it, in `unit`s of subpixels."""
    is_upper = y < middle[1]
    upper, lower = np.where(is_upper, Vec(top), middle), np.where(is_upper, Vec(middle), bottom)
    one, other = _crossing(top, bottom, y, unit), _crossing(upper, lower, y, unit)
    return np.minimum(one, other), np.maximum(one, other)


def _crossing(upper: Any, lower: Any, y: Any, unit: int) -> Any:
    """Numerator and denominator are whole numbers below 2**53, so the ceiling is exact."""
    (x0, y0), (x1, y1) = upper, lower
    rise = (y1 - y0).astype(np.float64)
    return nearest_int(
        np.ceil((x0 * rise + (y - y0).astype(np.float64) * (x1 - x0)) / (rise * unit))
    )
