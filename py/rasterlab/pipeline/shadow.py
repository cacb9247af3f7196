"""Shadow maps: a point is in shadow if the light's own z-buffer holds something nearer."""

from functools import reduce
from typing import Any, NamedTuple

import numpy as np

from ..core.arguments import Array
from ..fuser import Carry, each, empty, fused, indices, only_where, put, take, take_consecutive
from ..vec import Vec, dot, fract, transform, vec
from ..world.camera import Camera
from ..world.mesh import Mesh, derived_from
from ..world.model import Model, bounds_of
from .depth import nearness_of
from .rounding import nearest_int
from .view import View

SLOPE_BIAS = 2.0
"""Texels. The filter reaches this far, and must not find a surface's own neighbourhood nearer."""
_NORMAL_OFFSET = 1.0
_BORDER = 5
"""Empty texels around the map, so that the filter needs no care at the edges."""

Side = tuple[int, int]
"""Of a box: 0 for low or 1 for high, and the axis."""


class ShadowMap(NamedTuple):
    nearness: Array
    nearest_in_window: Array
    """Of the 4x4 texels from each one. A single look at it shows that most points are fully lit."""
    side: int
    matrix: tuple[float, ...]
    """A `transform` from the world, relative to the eye, to (texel x, texel y, nearness)."""
    texel_size: float


def caster_bounds(models: list[Model], direction: Any, ground_up: Array | None) -> Array:
    """A box around all that can cast a shadow, so that a wide floor does not use up the map.

    What lies flat in a side through which the light leaves the scene's box shades nothing.
    """
    scene = bounds_of(models)
    exits = [(int(toward > 0), axis) for axis, toward in enumerate(direction)]
    if ground_up is not None:  # the ground reaches past the box, so walls do shade something
        exits = [(end, axis) for end, axis in exits if end == 0 and ground_up[axis] == 1]
    boxes = []
    for model in (model for model in models if model.primitive_count):
        box = model.bounds
        touched = frozenset(side for side in exits if box[side] == scene[side])
        if model.is_in_place and touched and not model.mesh.is_point_cloud:
            boxes += _bounds_off_sides(model.mesh, touched)
        elif not any(
            np.ptp(box[:, axis]) <= 1e-9 * np.ptp(box, axis=0).max() for _, axis in touched
        ):
            boxes.append(box)
    return np.array([np.min(boxes, axis=(0, 1)), np.max(boxes, axis=(0, 1))]) if boxes else scene


@derived_from("shape")
def _known_bounds(_: Mesh) -> dict[frozenset[Side], list[Array]]:
    return {}


def _bounds_off_sides(mesh: Mesh, sides: frozenset[Side]) -> list[Array]:
    """The box of the faces that lie in none of these sides of the mesh's box, if there are any."""
    known = _known_bounds(mesh)
    if sides not in known:
        casts = np.ones(len(mesh.faces), bool)
        for side in sides:
            a, b, c = (mesh.vertices[:, side[1]] == mesh.bounds[side])[mesh.faces].T
            casts &= ~(a & b & c)
        casters = mesh if casts.all() else Mesh(mesh.vertices, mesh.faces[casts])
        known[sides] = [casters.bounds] if casts.any() else []
    return known[sides]


def light_view(direction: Any, bounds: Array, picture_side: int) -> View:
    """A square orthographic view along the light that holds the box `bounds`."""
    side = min(max(picture_side * 3 // 4, 256), 2048)
    centre, extent = bounds.mean(axis=0), bounds[1] - bounds[0]
    eye = centre - np.multiply(direction, np.linalg.norm(extent) or 1)
    view = Camera.look_at(eye, centre).view
    height = (np.abs(view[:2, :3]) @ extent).max() * side / (side - 2 * _BORDER) or 1
    return View.of(Camera(view, height=float(height)), bounds, side, side)


def shadow_map(keys: Array, view: View, eye: Vec) -> ShadowMap:
    """The z-buffer `keys` of `light_view`, for looking up points relative to `eye`."""
    side = view.viewport.width
    half = side / 2
    matrix = [[half, 0, 0, half], [0, -half, 0, half], [0, 0, -0.5, 0.5]] @ view.world_to_clip
    matrix[:, 3] += matrix[:, :3] @ tuple(eye)
    nearness, in_row, in_window = (empty(keys.shape, np.int32) for _ in range(3))
    _read_nearness(nearness, keys)
    _greatest_of_four(in_row, nearness, 1)
    _greatest_of_four(in_window, in_row, side)
    texel_size = (view.camera.height or 0) / side
    tables = nearness.view(np.float32), in_window.view(np.float32)
    return ShadowMap(*tables, side, tuple(matrix.ravel().tolist()), texel_size)


@fused
def _read_nearness(bits: Array, keys: Array) -> None:
    for texel in each(keys):
        put(bits, texel, nearness_of(take(keys, texel)).view(np.int32))


@fused
def _greatest_of_four(out: Array, table: Array, step: int) -> None:
    for texel in each(out):
        first, *others = (take(table, indices(texel) + n * step) for n in range(4))
        put(out, texel, reduce(np.maximum, others, first))


def visibility(shadow: ShadowMap, position: Vec, normal: Vec, is_wanted: Any) -> Any:
    """The share of the light that arrives: the mean of depth tests over a 3x3 texel square."""
    lifted = position + normal * (_NORMAL_OFFSET * shadow.texel_size)
    x, y, nearness = transform(shadow.matrix, lifted)
    corner = vec(x, y) - 1.5  # of the 4x4 texels that the square touches
    column, row = map(nearest_int, np.floor(corner))
    first, limit = row * shadow.side + column, np.maximum(nearness, 0) + 1e-4
    is_on_map = (x > 2) & (x < shadow.side - 2) & (y > 2) & (y < shadow.side - 2)
    may_be_shaded = is_wanted & is_on_map & (take(shadow.nearest_in_window, first) >= limit)

    def filtered(keep: Carry) -> tuple[Any]:
        start, bound, (across, down) = keep((first, limit, corner))
        weights_x, weights_y = ((1 - part, 1, 1, part) for part in (fract(across), fract(down)))
        rows = []
        for step in range(4):
            stored = take_consecutive(shadow.nearness, start + step * shadow.side, 4)
            pairs = zip(stored, weights_x, strict=True)
            rows.append(sum(np.where(near < bound, w, np.float32(0)) for near, w in pairs))
        return (dot(rows, weights_y) * (1 / 9),)

    return only_where(may_be_shaded, filtered, (np.float32(1),))[0]
