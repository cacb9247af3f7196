"""The vertex stage: from model space to clip space, then the divide and the viewport."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from ..core.arguments import Array
from ..core.normal_matrix import handedness, transform_normal
from ..fuser import (
    Carry,
    Index,
    each,
    fused,
    indices,
    length,
    only_where,
    put,
    spread,
    take,
    take_row,
)
from ..vec import Vec, transform
from .batches import Batch
from .fast_math import nearest_int
from .tiles import SUBPIXELS
from .timings import timed
from .view import View, Viewport

GUARD_BAND = 1 << 15
"""Pixels from the centre. Within it, products of subpixel coordinates are exact in float64."""

# An outcode has a bit for each plane that a vertex is outside of.
LEFT, RIGHT, BOTTOM, TOP, NEAR, FAR, *GUARDS, NOT_FINITE = (1 << bit for bit in range(11))
FRUSTUM = LEFT | RIGHT | BOTTOM | TOP | NEAR | FAR
MUST_CLIP = NEAR | FAR | sum(GUARDS)


class Topology(NamedTuple):
    """How a batch's vertices make primitives."""

    kind: str
    primitives: Array
    """(P, 3) rows of one copy's vertices."""
    copies: int | None
    """Of the mesh. None for just one."""
    vertices_per_copy: int
    owners: Array | None
    """(P,) each primitive's instance, if several meshes were joined."""
    orientations: Array | None
    """(I, 12) float32: each instance's normal matrix, then its handedness and padding."""


class Vertices(NamedTuple):
    """A batch's vertices, once for each copy of its mesh."""

    batch: Batch
    clip: Array
    """(V, 4) float64 x, y, z, w."""
    screen: Array
    """(V, 4) int32: what `to_screen` gives, then the outcode."""
    topology: Topology


@timed("vertex")
def vertex(batch: Batch, view: View) -> Vertices:
    """Take every vertex of a batch to the screen."""
    mesh, transforms, positions = batch.mesh, batch.transforms, batch.mesh.vertices
    matrices = view.world_to_clip if transforms is None else view.world_to_clip @ transforms
    matrices = matrices.reshape(-1, 16)  # (I, 16) model, view and projection in one
    owners = batch.owners and batch.owners.of_vertex
    copies = len(matrices) if len(matrices) > 1 and owners is None else None
    shape = (len(positions) * (copies or 1), 4)
    clip, screen = np.empty(shape), np.empty(shape, np.int32)
    _project(clip, screen, positions, matrices, copies, owners, view.viewport)
    orientations = None
    if transforms is not None:
        orientations = np.empty((len(transforms), 12), np.float32)
        _orient(orientations, transforms)
    owners = batch.owners and batch.owners.of_primitive
    topology = Topology(mesh.kind, mesh.primitives, copies, len(positions), owners, orientations)
    return Vertices(batch, clip, screen, topology)


@fused
def _project(
    clip_out: Array,
    screen_out: Array,
    positions: Array,
    matrices: Array,
    copies: int | None,
    owners: Array | None,
    viewport: Viewport,
) -> None:
    for copy, row in each_copy(positions, copies):
        matrix = take_row(matrices, copy if owners is None else take(owners, row))
        clip = transform(matrix, take_row(positions, row))
        if not viewport.near_clip:  # what is behind the eye then lands where its mirror image would
            clip = Vec(np.where(clip.w < 0, clip * (-1, -1, 0, -1), clip))
        place = row if copies is None else row + copy * length(positions)
        put(clip_out, place, clip)
        put(screen_out, place, (*to_screen(clip, viewport), outcode(clip, viewport)))


def to_screen(clip: Vec, viewport: Viewport) -> tuple[Array, Array, Array]:
    """Divide by w and snap to subpixels: x, y (downwards), and the bits of a float32 nearness.

    Nearness is what the z-buffer holds. It is larger for what is nearer, varies linearly across the
    screen, and has most digits near the camera: it is 1 / w, or orthographically minus the depth.
    """
    inv_w = 1 / clip.w
    x = nearest_int((clip.x * inv_w + 1) * (viewport.width * SUBPIXELS / 2))
    y = nearest_int((1 - clip.y * inv_w) * (viewport.height * SUBPIXELS / 2))
    nearness = viewport.far * inv_w if viewport.is_perspective else -1 - clip.z
    return x, y, nearness.astype(np.float32).view(np.int32)


def plane_distances(clip: Vec, viewport: Viewport) -> dict[int, Any]:
    """For each plane's outcode bit, a measure that is positive inside it and zero on it."""
    x, y, z, w = clip
    reach_x, reach_y = (w * (2 * GUARD_BAND / side) for side in viewport[:2])
    nearest_w = 1e-9 * viewport.far if viewport.is_perspective else 0
    planes = {NEAR: w + z if viewport.near_clip else w - nearest_w, FAR: w - z}
    planes |= zip(GUARDS, (reach_x + x, reach_x - x, reach_y + y, reach_y - y), strict=True)
    return planes | {LEFT: w + x, RIGHT: w - x, BOTTOM: w + y, TOP: w - y}


def outcode(clip: Vec, viewport: Viewport) -> Any:
    """The bits of all the planes that each vertex is outside of."""

    def bits(keep: Carry) -> tuple[Any]:
        point = keep(clip)
        code = ~np.isfinite(sum(point)) * np.int32(NOT_FINITE)
        for bit, distance in plane_distances(point, viewport).items():
            code = code | (distance < 0) * np.int32(bit)
        return (code,)

    is_in_frustum = (abs(clip.x) < clip.w) & (abs(clip.y) < clip.w) & (abs(clip.z) < clip.w)
    return only_where(~is_in_frustum, bits, (np.int32(0),))[0]


def each_copy(table: Array, copies: int | None) -> Iterator[tuple[Any, Index]]:
    """Loop over (copy, row of `table`). None stands for just one copy."""
    if copies is None:
        for row in each(table):
            yield 0, row
        return
    for copy in each(copies):
        for of_copy, row in spread(0 * indices(copy), length(table)):
            yield of_copy(copy), row


@fused
def _orient(orientations: Array, transforms: Array) -> None:
    for instance in each(transforms):
        matrix = take_row(transforms, instance)
        rows = Vec(matrix[0:3]), Vec(matrix[4:7]), Vec(matrix[8:11])
        axes = Vec((1, 0, 0)), Vec((0, 1, 0)), Vec((0, 0, 1))
        entries = Vec(part for axis in axes for part in transform_normal(rows, axis))
        size = sum(abs(entries)) + 1e-300  # so that float32 holds them at any scale
        put(orientations, instance, (*(entries / size), handedness(rows), 0, 0))
