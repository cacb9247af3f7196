"""The vertex stage: from model space to clip space, then the divide and the viewport."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from ..core.arguments import Array
from ..fuser import Index, each, fused, indices, length, put, spread, take_row
from ..vec import Vec, transform
from .rounding import nearest_int
from .view import SUBPIXELS, Viewport

GUARD_BAND = 1 << 15
"""Pixels from the centre. Within it, products of subpixel coordinates are exact in float64."""

# An outcode has a bit for each plane that a vertex is outside of.
LEFT, RIGHT, BOTTOM, TOP, NEAR, FAR, *GUARDS, NOT_FINITE = (1 << bit for bit in range(11))
FRUSTUM = LEFT | RIGHT | BOTTOM | TOP | NEAR | FAR
MUST_CLIP = NEAR | FAR | sum(GUARDS)


class Projection(NamedTuple):
    viewport: Viewport
    is_perspective: bool
    near_clip: bool = True


def to_clip(matrix: tuple[Any, ...], position: tuple[Any, ...], projection: Projection) -> Vec:
    """Multiply by the model-view-projection matrix."""
    clip = transform(matrix, position)
    if projection.near_clip:
        return clip
    # Unclipped, a point behind the eye lands where its mirror image in front of the eye would.
    return Vec(np.where(clip.w < 0, clip * (-1, -1, 0, -1), clip))


def plane_distances(clip: Vec, projection: Projection) -> dict[int, Any]:
    """For each plane's outcode bit, a measure that is positive inside it and zero on it."""
    x, y, z, w = clip
    reach_x, reach_y = (w * (2 * GUARD_BAND / side) for side in projection.viewport[:2])
    planes = {NEAR: w + z if projection.near_clip else w - 1e-9, FAR: w - z}
    planes |= zip(GUARDS, (reach_x + x, reach_x - x, reach_y + y, reach_y - y), strict=True)
    return planes | {LEFT: w + x, RIGHT: w - x, BOTTOM: w + y, TOP: w - y}


def outcode(clip: Vec, projection: Projection) -> Any:
    """The bits of all the planes that each vertex is outside of."""
    distances = plane_distances(clip, projection)
    return sum((distance < 0) * np.int32(bit) for bit, distance in distances.items())


def to_screen(clip: Vec, projection: Projection) -> tuple[Array, Array, Array]:
    """Divide by w and snap to subpixels: x, y (downwards), and the bits of a float32 nearness.

    Nearness is what the z-buffer holds. It is positive, larger for what is nearer, and varies
    linearly across the screen.
    """
    width, height, *_ = projection.viewport
    inv_w = 1 / clip.w
    x = nearest_int((clip.x * inv_w + 1) * (width * SUBPIXELS / 2))
    y = nearest_int((1 - clip.y * inv_w) * (height * SUBPIXELS / 2))
    nearness = inv_w if projection.is_perspective else (1 - clip.z) / 2
    return x, y, nearness.astype(np.float32).view(np.int32)


def each_copy(table: Array, instances: int | None) -> Iterator[tuple[Any, Index]]:
    """Loop over (instance, row of `table`). None stands for just one instance."""
    if instances is None:
        for row in each(table):
            yield 0, row
        return
    for instance in each(instances):
        for of_instance, row in spread(0 * indices(instance), length(table)):
            yield of_instance(instance), row


@fused
def transform_vertices(
    clip_out: Array,  # (I * V, 4) x, y, z, w
    screen_out: Array,  # (I * V, 4) int32 x, y, nearness, outcode
    positions: Array,  # (V, 3)
    matrices: Array,  # (I, 4, 4)
    instances: int | None,
    projection: Projection,
    may_cross_planes: bool,
) -> None:
    for instance, vertex in each_copy(positions, instances):
        clip = to_clip(take_row(matrices, instance), take_row(positions, vertex), projection)
        code = ~np.isfinite(sum(clip)) * np.int32(NOT_FINITE)
        if may_cross_planes:
            code = code | outcode(clip, projection)
        row = vertex if instances is None else vertex + instance * length(positions)
        put(clip_out, row, clip)
        put(screen_out, row, (*to_screen(clip, projection), code))
