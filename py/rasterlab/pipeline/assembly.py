"""Primitive assembly: gather each primitive's corners, and keep it if it may be seen."""

from collections.abc import Iterator
from functools import partial, reduce
from typing import Any, NamedTuple

import numpy as np

from ..core.arguments import Array
from ..fuser import (
    Carry,
    fetch_add,
    fused,
    indices,
    only,
    only_where,
    put,
    scatter_max,
    take,
    take_row,
)
from ..vec import Vec, cross, dot
from .strokes import Stroke
from .tiles import first_sample
from .vertex import FRUSTUM, MUST_CLIP, NOT_FINITE, Topology, each_copy

FARTHEST = 1 << 16
"""Pixels. More than any picture is wide or tall. Counted back from it, a least is a greatest."""


class Corner(NamedTuple):
    x: Any
    y: Any
    """In subpixels."""
    nearness: Any


class Projected(NamedTuple):
    """P primitives, or pieces of them, none of which crosses a clipping plane."""

    screen: Array
    """(V, 4) from the vertex stage."""
    corners: Array
    """(P, 4) three rows of `screen`, and what the primitive's label adds to `first_label`."""
    rows: Array
    """(P,) `packed_rows` of the picture, so that a tile can pass over most primitives quickly."""
    first_label: int
    stroke: Stroke | None
    """None for triangles."""
    layers: Array | None = None
    """(P,) which of several pictures each is drawn in."""
    is_fine: bool = False
    """Whether they are mostly so small that it is quicker to go through several side by side."""

    @property
    def are_lines(self) -> bool:
        return self.stroke is not None and self.stroke.is_line

    def picked(self, numbers: Array) -> "Projected":
        """These of the primitives, in this order."""
        layers = None if self.layers is None else self.layers.take(numbers)
        corners, rows = self.corners.take(numbers, axis=0), self.rows.take(numbers)
        return self._replace(corners=corners, rows=rows, layers=layers)


class Assembled(NamedTuple):
    rows: tuple[Any, ...]
    """Of its three vertices."""
    corners: tuple[Corner, ...]
    primitive: Any
    instance: Any
    is_outside: Any
    """All of it is beyond one plane, or a corner is not a number."""
    must_clip: Any
    has_area: Any
    is_back: Any


@fused
def select(
    origins: Array,
    corners: Array,
    rows: Array,
    totals: Array,
    topology: Topology,
    clip: Array,
    screen: Array,
    size: tuple[int, int],
    stroke: Stroke | None,
    sample_range: tuple[int, int],
    culled: bool | Array,
) -> None:
    """List the primitives in view that face the right way and whose box holds a sample.

    `totals` gets their count, whether any must be clipped, and the box around them all.
    """
    first, last = sample_range
    for found in assembled(topology, clip, screen):
        left, top, right, bottom = box_around(found.corners, stroke)
        left, right = first_sample(left - last, 0, size[0]), first_sample(right - first, 0, size[0])
        top, bottom = first_sample(top - last, 0, size[1]), first_sample(bottom - first, 0, size[1])
        is_wanted = found.must_clip | ((left < right) & (top < bottom) & ~found.is_outside)
        if stroke is None:
            is_wanted = is_wanted & found.has_area
        has_sides = stroke is None or stroke.shape == "edge"  # which faces as its triangle does
        if culled is not False and has_sides:
            is_wanted = is_wanted & ~(found.is_back & is_culled(culled, found.primitive))

        for keep in only(is_wanted):
            primitive, instance, is_back = keep((found.primitive, found.instance, found.is_back))
            must_clip, one = keep(found.must_clip), 0 * primitive + 1
            slot = fetch_add(totals, 0, one)
            put(origins, slot, (primitive, 2 * instance * one + is_back))
            put(corners, slot, (*keep(found.rows), slot))
            put(rows, slot, np.where(must_clip, 0, packed_rows(keep(top), keep(bottom))))
            extremes = keep((right, bottom, FARTHEST - left, FARTHEST - top))
            for place, value in enumerate((must_clip * one, *extremes), 1):
                scatter_max(totals, place, value)


def is_culled(culled: bool | Array, face: Any) -> Any:
    """Whether these faces' backs are dropped, from one answer for all or a table of 0 and 1."""
    return culled if isinstance(culled, bool) else take(culled, face) == 1


def assembled(topology: Topology, clip: Array, screen: Array) -> Iterator[Assembled]:
    """Loop over all the primitives of a batch."""
    for copy, primitive in each_copy(topology.primitives, topology.copies):
        rows = Vec(take_row(topology.primitives, primitive)) + copy * topology.vertices_per_copy
        entries = [take_row(screen, row) for row in rows]
        corners = tuple(Corner(x, y, bits.view(np.float32)) for x, y, bits, _ in entries)
        codes = [code for *_, code in entries[: 2 if topology.kind == "lines" else 3]]
        outside_all, outside_any = reduce(np.bitwise_and, codes), reduce(np.bitwise_or, codes)
        # A line or a point has a width, with which it may reach in from beside the picture.
        planes = FRUSTUM if topology.kind == "triangles" else MUST_CLIP
        is_outside = (outside_all & planes | outside_any & NOT_FINITE) != 0
        is_on_screen = (outside_any | entries[2][3]) & MUST_CLIP == 0

        area = doubled_area(*corners)
        is_off_screen = ~is_on_screen & ~is_outside
        (is_back,) = only_where(is_off_screen, partial(_is_clockwise, clip, rows), (area > 0,))
        instance = copy if topology.owners is None else take(topology.owners, primitive)
        if topology.orientations is not None:  # a mirror reverses the winding
            is_back = is_back ^ (take_row(topology.orientations, instance)[9] < 0)
        must_clip = ~is_outside & (outside_any & MUST_CLIP != 0)
        has_area = (area != 0) | ~is_on_screen
        face = indices(primitive)
        yield Assembled(rows, corners, face, instance, is_outside, must_clip, has_area, is_back)


def doubled_area(a: Corner, b: Corner, c: Corner) -> Any:
    """Positive for corners that run clockwise on the screen. float64 holds it exactly."""
    wide = np.float64
    return (b.x - a.x).astype(wide) * (c.y - a.y) - (c.x - a.x).astype(wide) * (b.y - a.y)


def _is_clockwise(clip: Array, rows: Vec, keep: Carry) -> tuple[Any]:
    """For a triangle with a corner behind the eye, which has no place on the screen."""
    a, b, c = ((x, y, w) for x, y, _, w in (take_row(clip, row) for row in keep(rows)))
    return (dot(a, cross(b, c)) < 0,)


def box_around(corners: tuple[Corner, ...], stroke: Stroke | None) -> tuple[Any, Any, Any, Any]:
    """Left, top, right and bottom in subpixels."""
    xs, ys, _ = zip(*corners[: 3 if stroke is None else 2], strict=True)
    left, top, right, bottom = (reduce(f, v) for f in (np.minimum, np.maximum) for v in (xs, ys))
    if stroke is None:
        return left, top, right, bottom
    reach = stroke.reach_at(corners[0].nearness)
    return left - reach, top - reach, right + reach, bottom + reach


def packed_rows(top: Any, bottom: Any) -> Any:
    return top << 16 | bottom
