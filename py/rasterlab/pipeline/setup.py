"""Triangle set-up: gather each triangle's corners, and drop those that can't be seen."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from ..core.arguments import Array
from ..fuser import indices, only, take, take_row
from .vertex import FRUSTUM, MUST_CLIP, NOT_FINITE, each_copy
from .view import Viewport


class Triangles(NamedTuple):
    """A batch of projected triangles. Every triangle in a picture has its own id, in draw order."""

    screen: Array
    """(I * V, 4) int32, from the vertex stage."""
    faces: Array
    """(T, 3) rows of one instance's part of `screen`."""
    first_id: int = 0
    face_ids: Array | None = None
    """(T,) what each face adds to `first_id`, if that is not just its row."""
    instances: int | None = None
    vertices_per_instance: int = 0
    ids_per_instance: int = 0
    mirrors: Array | None = None
    """(I,) int32: 1 where the model matrix mirrors, which reverses the winding on the screen."""
    original_edges: Array | None = None
    """(T,) for clipped pieces: bit k is set if the edge from corner k is not a cut."""
    point_size: float | None = None
    """If given, each face is a square of this many pixels around its first corner."""


class Corner(NamedTuple):
    x: Any
    y: Any
    """In subpixels, shifted so that samples lie on multiples of 256."""
    nearness: Any


class Assembled(NamedTuple):
    corners: tuple[Corner, Corner, Corner]
    id: Any
    instance: Any
    face: Any
    outside_all: Any
    outside_any: Any
    """The planes that all corners are outside of, and those that any is."""


class Triangle(NamedTuple):
    corners: tuple[Corner, Corner, Corner]
    label: Any
    """Twice its id, plus 1 if its back is showing."""
    face: Any


def assembled(batch: Triangles, viewport: Viewport) -> Iterator[Assembled]:
    """Loop over all the triangles of a batch."""
    for instance, row in each_copy(batch.faces, batch.instances):
        corners, codes = [], []
        for vertex in take_row(batch.faces, row):
            x, y, bits, code = take_row(
                batch.screen, vertex + instance * batch.vertices_per_instance
            )
            corners.append(
                Corner(x - viewport.sample_x, y - viewport.sample_y, bits.view(np.float32))
            )
            codes.append(code)
        face = indices(row)
        number = face if batch.face_ids is None else take(batch.face_ids, row)
        triangle_id = number + (batch.first_id + instance * batch.ids_per_instance)
        (a, b, c), (i, j, k) = corners, codes
        yield Assembled((a, b, c), triangle_id, instance, face, i & j & k, i | j | k)


def is_outside(triangle: Assembled) -> Any:
    """Frustum culling: all corners are beyond one plane, or one of them is not a number."""
    return (triangle.outside_all & FRUSTUM | triangle.outside_any & NOT_FINITE) != 0


def needs_clipping(triangle: Assembled) -> Any:
    return ~is_outside(triangle) & (triangle.outside_any & MUST_CLIP != 0)


def doubled_area(a: Corner, b: Corner, c: Corner) -> Any:
    """Positive for corners that run clockwise on the screen. float64 holds it exactly."""
    wide = np.float64
    return (b.x - a.x).astype(wide) * (c.y - a.y) - (c.x - a.x).astype(wide) * (b.y - a.y)


def drawable(
    batch: Triangles, viewport: Viewport, cull: bool, needs_area: bool = True
) -> Iterator[Triangle]:
    """Loop over the triangles that go on to be filled. Clipped ones come in a batch of pieces."""
    for triangle in assembled(batch, viewport):
        is_wanted = ~is_outside(triangle) & (triangle.outside_any & MUST_CLIP == 0)
        label = triangle.id * 2
        if batch.point_size is None:
            area = doubled_area(*triangle.corners)
            is_back = area > 0
            if batch.mirrors is not None:
                is_back = is_back ^ (take(batch.mirrors, triangle.instance) == 1)
            if needs_area:
                is_wanted = is_wanted & (area != 0)
            if cull:
                is_wanted = is_wanted & ~is_back
            label = label + is_back
        for keep in only(is_wanted):
            yield keep(Triangle(triangle.corners, label, triangle.face))
