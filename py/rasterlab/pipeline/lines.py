"""Wireframes: each edge as a smooth line one pixel wide (Xiaolin Wu, 1991)."""

from typing import Any

import numpy as np

from ..core.arguments import Array
from ..fuser import each, fused, only, put, scatter_max, spread, take
from ..vec import Vec, fract
from ..world.mesh import Mesh, derived_from
from .color import packed, unpacked
from .depth import nearness_of
from .fill import Fill, first_sample
from .rounding import nearest_int
from .setup import Corner, Triangles, drawable
from .view import SUBPIXELS, Viewport

SLOPE_BIAS = 1.5
"""Pixels. Surfaces that hide lines are pushed back by this, so that they spare their own edges."""


@derived_from("topology")
def owned_edges(mesh: Mesh) -> Array:
    """(T,) bit k is set if no earlier face has the edge from corner k. It halves the lines."""
    starts, ends = mesh.faces.astype(np.int64), mesh.faces[:, [1, 2, 0]]
    edges = np.minimum(starts, ends) << 32 | np.maximum(starts, ends)
    is_first = np.zeros(edges.shape, np.int32)
    is_first.flat[np.unique(edges, return_index=True)[1]] = 1
    return np.asarray(is_first @ np.array([1, 2, 4], np.int32))


@fused
def ink_edges(
    ink: Array, batch: Triangles, fill: Fill, hiders: Array | None, cuts: bool, owned: Array | None
) -> None:
    """Raise each pixel's `ink` to how much of it an edge covers, unless `hiders` has a nearer key.

    With `cuts`, this draws the edges that clipping made instead of the mesh's own.
    """
    edges = batch.original_edges if owned is None else owned
    for triangle in drawable(batch, fill.viewport, fill.cull, needs_area=False):
        bits = 7 if edges is None else take(edges, triangle.face)
        for k in range(3):
            for keep in only((bits & 1 << k == 0) == cuts):
                start, end = keep((triangle.corners[k], triangle.corners[(k + 1) % 3]))
                _ink_line(ink, start, end, fill.viewport, hiders)


def _ink_line(ink: Array, a: Corner, b: Corner, viewport: Viewport, hiders: Array | None) -> None:
    is_steep = abs(b.y - a.y) > abs(b.x - a.x)

    def along_and_across(x: Any, y: Any) -> tuple[Any, Any]:
        return np.where(is_steep, y, x), np.where(is_steep, x, y)

    (from_along, from_across), (to_along, to_across) = (
        along_and_across(*a[:2]),
        along_and_across(*b[:2]),
    )
    zero = 0 * a.x
    limits = along_and_across(zero + viewport.width, zero + viewport.height)
    strides = along_and_across(zero + 1, zero + viewport.width)
    first = first_sample(np.minimum(from_along, to_along), limits[0])
    last = first_sample(np.maximum(from_along, to_along), limits[0])

    run = (to_along - from_along).astype(np.float64)
    slope = Vec(((to_across - from_across) / run, (b.nearness - a.nearness) * SUBPIXELS / run))
    begin = Vec((from_across / SUBPIXELS, a.nearness)) + slope * (first - from_along / SUBPIXELS)
    slope, begin = slope.astype(np.float32), begin.astype(np.float32)

    for of_line, along in spread(first, last):
        steps = (along - of_line(first)).astype(np.float32)
        across, nearness = of_line(begin) + of_line(slope) * steps
        stride_along, stride_across = of_line(strides)
        before, share = nearest_int(np.floor(across)), fract(across)
        for side, coverage in ((before, 1 - share), (before + 1, share)):
            pixel = along * stride_along + side * stride_across
            is_seen = (side >= 0) & (side < of_line(limits[1]))
            if hiders is not None:
                is_seen = is_seen & (nearness * 1.00001 + 1e-6 >= nearness_of(take(hiders, pixel)))
            for keep in only(is_seen):
                scatter_max(ink, *keep((pixel, coverage)))


@fused
def paint_ink(colors: Array, ink: Array, line_color: Vec) -> None:
    """Lay the lines over the picture."""
    for pixel in each(colors):
        for keep in only(take(ink, pixel) > 0):
            amount = take(ink, keep(pixel)) * line_color.a
            behind = unpacked(take(colors, keep(pixel)))
            showing = behind.a * (1 - amount)
            rgb = (line_color.rgb * amount + behind.rgb * showing) / (amount + showing)
            put(colors, keep(pixel), packed((*rgb, amount + showing)))
