"""Primitive assembly: gather each primitive's corners, and tell where it lies and how it faces."""

from collections.abc import Iterator
from functools import partial, reduce
from typing import Any, NamedTuple

import numpy as np

from ..core.arguments import Array
from ..fuser import Carry, indices, only_where, take, take_row
from ..vec import Vec, cross, dot
from .vertex import FRUSTUM, MUST_CLIP, NOT_FINITE, Topology, each_copy


class Corner(NamedTuple):
    x: Any
    y: Any
    """In subpixels."""
    nearness: Any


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
