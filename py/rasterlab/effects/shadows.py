"""Shadow maps: the pipeline's depth pass, seen from each light."""

import math
from collections.abc import Sequence
from functools import reduce
from typing import Any

import numpy as np

from ..core.arguments import Array
from ..fuser import each, fused, indices, put, take
from ..pipeline.depth import high_half
from ..pipeline.render import depth_pass
from ..pipeline.render_pass import RenderPass
from ..pipeline.shadow_map import ShadowMaps
from ..pipeline.timings import timed
from ..pipeline.view import View, view_of
from ..world.camera import Camera
from ..world.light import DirectionalLight, Light, PointLight, SpotLight
from ..world.model import Model, bounds_of
from .casters import caster_bounds

SLOPE_BIAS = 2.0
"""Texels. The filter reaches this far, and must not find a surface's own neighbourhood nearer."""
_BORDER = 5
"""Texels around each map that are never the filter's centre, so it needs no care at the edges."""
_MOST_TEXELS = 1 << 25
"""In all the maps of one kind of light."""
_WIDEST_SPOT = 65
"""Degrees from the axis. A wider cone gets the six maps of a point light."""
_CUBE_AXES = [sign * axis for axis in np.eye(3) for sign in (1, -1)]


@timed("shadow")
def shadow_maps(
    lights: Sequence[Light], models: list[Model], picture: RenderPass, ground_up: Array | None
) -> ShadowMaps:
    """The maps of some lights of one kind. Surfaces that are under half opaque cast no shadow."""
    is_perspective = isinstance(lights[0], PointLight)
    is_cube = is_perspective and not all(
        isinstance(light, SpotLight) and light.outer_angle <= _WIDEST_SPOT for light in lights
    )
    count = len(lights) * (6 if is_cube else 1)
    side = min(max(max(picture.view.viewport[:2]) * 3 // 4, 256), 2048)
    side = max(min(side, math.isqrt(_MOST_TEXELS // count)), 4 * _BORDER)
    margin, bounds, views = side / (side - 2 * _BORDER), bounds_of(models), list[View]()
    for light in lights:
        if isinstance(light, DirectionalLight):
            box = caster_bounds(models, light.direction, ground_up)
            views.append(view_of(_camera_along(light, box, margin), box, side, side))
        else:
            views += [view_of(c, bounds, side, side) for c in _cameras_at(light, is_cube, margin)]

    casters = [batch for batch in picture.batches if batch.mesh.kind != "lines"]
    ranks, in_row, in_window = np.empty((3, count * side * side), np.int32)
    for view, out in zip(views, ranks.reshape(count, -1), strict=True):
        from_light = picture._replace(
            batches=casters,
            view=view,
            samples=1,
            # The back of a single-sided surface stops no light, or a sky dome would shade all.
            cull=False if picture.cull is False else None,
            depth_test=True,
            perspective_correct=True,
        )
        _read_ranks(out, depth_pass(from_light, 0.499, SLOPE_BIAS)[1])
    _greatest_of_four(in_row, ranks, 1)
    _greatest_of_four(in_window, in_row, side)
    rows = np.array([_row_of(view, picture.view) for view in views], np.float32)
    return ShadowMaps(ranks, in_window, side, rows, is_perspective, is_cube)


def _camera_along(light: DirectionalLight, box: Array, margin: float) -> Camera:
    centre, extent = box.mean(axis=0), box[1] - box[0]
    eye = centre - np.multiply(light.direction, np.linalg.norm(extent) or 1)
    matrix = Camera.look_at(eye, centre).view
    return Camera(matrix, height=float((np.abs(matrix[:2, :3]) @ extent).max() * margin or 1))


def _cameras_at(light: PointLight, is_cube: bool, margin: float) -> list[Camera]:
    axes: Sequence[Any] = _CUBE_AXES
    half_angle = 45.0
    if isinstance(light, SpotLight) and not is_cube:
        axes, half_angle = [light.direction], max(light.outer_angle, 0.1)
    fov = 2 * math.degrees(math.atan(math.tan(math.radians(half_angle)) * margin))
    place = np.array(light.position)
    reach = max(np.abs(place).max(), 1e-300) if place.any() else 1
    return [Camera.look_at(place, place + np.multiply(axis, reach), fov=fov) for axis in axes]


def _row_of(view: View, picture: View) -> list[float]:
    """A row of `ShadowMaps.views`. Its matrix does what `vertex.to_screen` does."""
    half, far = view.viewport.width / 2, view.viewport.far
    to_texels = np.array([[half, 0, 0, half], [0, -half, 0, half], [0, 0, -1, -1], [0, 0, 0, 1]])
    matrix = to_texels @ view.world_to_clip
    if view.viewport.is_perspective:
        matrix[2] = 0, 0, 0, far
    matrix[:, 3] += matrix[:, :3] @ tuple(picture.rays.eye)
    return [1 / view.pixels_per_unit, 0, 0, 0, *matrix.ravel().tolist()]


@fused
def _read_ranks(ranks: Array, keys: Array) -> None:
    for texel in each(keys):
        put(ranks, texel, high_half(take(keys, texel)))


@fused
def _greatest_of_four(out: Array, table: Array, step: int) -> None:
    for texel in each(out):
        first, *others = (take(table, indices(texel) + n * step) for n in range(4))
        put(out, texel, reduce(np.maximum, others, first))
