"""The fill: triangles to rows, rows to spans, spans to fragments.

Rows and spans are half-open ranges: a sample exactly on a top or left edge is in, and one on a
bottom or right edge is out. That is Direct3D's top-left rule, so this covers just the pixels that
`reference` does, without visiting the rest of the bounding box.
"""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from ..fuser import only, spread
from .rounding import nearest_int
from .setup import Corner, Triangle, Triangles, doubled_area, drawable
from .view import SUBPIXEL_BITS, SUBPIXELS, Viewport


class Fill(NamedTuple):
    viewport: Viewport
    cull: bool = False
    slope_bias: float = 0.0
    """Pushes each triangle back by as much as its depth changes over this many pixels."""


class Fragments(NamedTuple):
    pixel: Any
    label: Any
    nearness: Any


class _Spans(NamedTuple):
    row: Any
    left: Any
    right: Any
    label: Any
    nearness: Any
    """At the left end."""
    step: Any
    """What nearness gains from one pixel to the next."""


def fragments(batch: Triangles, fill: Fill) -> Iterator[Fragments]:
    """Loop over every pixel of every triangle."""
    for triangle in drawable(batch, fill.viewport, fill.cull):
        if batch.point_size is None:
            spans = _spans_of_triangle(triangle, fill)
        else:
            spans = _spans_of_point(triangle, batch.point_size, fill.viewport)
        for span in spans:
            first = span.row * fill.viewport.width + span.left
            for of_span, pixel in spread(first, first + (span.right - span.left)):
                steps = (pixel - of_span(first)).astype(np.float32)
                nearness = of_span(span.nearness) + of_span(span.step) * steps
                yield Fragments(pixel, of_span(span.label), nearness)


def first_sample(subpixels: Any, limit: int) -> Any:
    """The first row or column whose samples are at or past a coordinate, from 0 to `limit`."""
    return np.minimum(np.maximum((subpixels + (SUBPIXELS - 1)) >> SUBPIXEL_BITS, 0), limit)


def _spans_of_triangle(triangle: Triangle, fill: Fill) -> Iterator[_Spans]:
    width, height, *_ = fill.viewport
    xs, ys, _ = zip(*triangle.corners, strict=True)
    rows = _samples_between(ys, height)
    columns = _samples_between(xs, width)
    # Most triangles of a fine mesh fall between the samples.
    for keep in only((rows[0] < rows[1]) & (columns[0] < columns[1])):
        top, middle, bottom = _from_the_top(*keep(triangle.corners))
        per_x, per_y = _nearness_gradient(top, middle, bottom)
        at_top = top.nearness - fill.slope_bias * SUBPIXELS * (abs(per_x) + abs(per_y))
        at_origin = at_top - per_x * top.x - per_y * top.y
        step = (per_x * SUBPIXELS).astype(np.float32)

        for of_triangle, row in spread(*keep(rows)):
            y = row * SUBPIXELS
            a, b, c = of_triangle((top[:2], middle[:2], bottom[:2]))
            is_upper = y < b[1]
            short_edge = _chosen(is_upper, a, b), _chosen(is_upper, b, c)
            one, other = _crossing(a, c, y, width), _crossing(*short_edge, y, width)
            left, right = np.minimum(one, other), np.maximum(one, other)
            base, dx, dy = of_triangle((at_origin, per_x, per_y))
            nearness = (base + dy * y + dx * (left * SUBPIXELS)).astype(np.float32)
            yield _Spans(
                row, left, right, of_triangle(keep(triangle.label)), nearness, of_triangle(step)
            )


def _spans_of_point(point: Triangle, size: float, viewport: Viewport) -> Iterator[_Spans]:
    centre = point.corners[0]
    reach = np.rint(size * (SUBPIXELS / 2)).astype(np.int32)
    rows = _samples_between((centre.y - reach, centre.y + reach), viewport.height)
    columns = _samples_between((centre.x - reach, centre.x + reach), viewport.width)
    for of_point, row in spread(*rows):
        yield _Spans(row, *of_point((*columns, point.label, centre.nearness)), np.float32(0))


def _samples_between(coordinates: tuple[Any, ...], limit: int) -> tuple[Any, Any]:
    least = greatest = coordinates[0]
    for coordinate in coordinates[1:]:
        least, greatest = np.minimum(least, coordinate), np.maximum(greatest, coordinate)
    return first_sample(least, limit), first_sample(greatest, limit)


def _from_the_top(a: Corner, b: Corner, c: Corner) -> tuple[Corner, Corner, Corner]:
    def ordered(p: Corner, q: Corner) -> tuple[Corner, Corner]:
        is_above = p.y < q.y
        return Corner(*_chosen(is_above, p, q)), Corner(*_chosen(is_above, q, p))

    a, b = ordered(a, b)
    b, c = ordered(b, c)
    a, b = ordered(a, b)
    return a, b, c


def _chosen(is_first: Any, first: tuple[Any, ...], second: tuple[Any, ...]) -> tuple[Any, ...]:
    return tuple(np.where(is_first, p, q) for p, q in zip(first, second, strict=True))


def _nearness_gradient(a: Corner, b: Corner, c: Corner) -> tuple[Any, Any]:
    """How nearness changes per subpixel in x and in y (Cramer's rule on the plane's equation)."""
    to_b, to_c = (corner.nearness.astype(np.float64) - a.nearness for corner in (b, c))
    inv_area = 1 / doubled_area(a, b, c)
    per_x = (to_b * (c.y - a.y) - to_c * (b.y - a.y)) * inv_area
    per_y = (to_c * (b.x - a.x) - to_b * (c.x - a.x)) * inv_area
    return per_x, per_y


def _crossing(upper: tuple[Any, ...], lower: tuple[Any, ...], y: Any, width: int) -> Any:
    """The first column at or right of an edge, at height `y`, from 0 to `width`.

    Numerator and denominator are whole numbers below 2**53, so the ceiling is exact.
    """
    (x0, y0), (x1, y1) = upper, lower
    rise = (y1 - y0).astype(np.float64)
    column = np.ceil((x0 * rise + (y - y0).astype(np.float64) * (x1 - x0)) / (rise * SUBPIXELS))
    return np.minimum(np.maximum(nearest_int(column), 0), width)
