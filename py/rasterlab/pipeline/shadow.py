"""Shadow maps: a point is in shadow if the light's own z-buffer holds something nearer."""

from typing import Any, NamedTuple

import numpy as np

from ..arguments import Array
from ..camera import Camera
from ..fuser import Carry, only_where, take_consecutive
from ..vec import Vec, dot, fract, transform
from .rounding import nearest_int
from .view import View

SLOPE_BIAS = 2.0
"""Texels. The filter reaches this far, and must not find a surface's own neighbourhood nearer."""
_NORMAL_OFFSET = 1.0
_BORDER = 5
"""Empty texels around the map, so that the filter needs no care at the edges."""


class ShadowMap(NamedTuple):
    halves: Array
    """The z-buffer's keys as pairs of float32, of which the second is the nearness."""
    side: int
    matrix: tuple[float, ...]
    """A `transform` from the world, relative to the eye, to (texel x, texel y, nearness)."""
    texel_size: float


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
    texel_size = (view.camera.height or 0) / side
    return ShadowMap(keys.view(np.float32), side, tuple(matrix.ravel().tolist()), texel_size)


def visibility(shadow: ShadowMap, position: Vec, normal: Vec, is_wanted: Any) -> Any:
    """The share of the light that arrives: the mean of depth tests over a 3x3 texel square."""
    x, y, nearness = transform(
        shadow.matrix, position + normal * (_NORMAL_OFFSET * shadow.texel_size)
    )
    is_on_map = (x > 2) & (x < shadow.side - 2) & (y > 2) & (y < shadow.side - 2)

    def filtered(keep: Carry) -> tuple[Any]:
        corner = Vec(keep((x, y))) - 1.5
        column, row = map(nearest_int, np.floor(corner))
        weights_x, weights_y = ((1 - part, 1, 1, part) for part in fract(corner))
        limit = np.maximum(keep(nearness), 0) + 1e-4
        rows = []
        for step in range(4):
            stored = take_consecutive(shadow.halves, 2 * ((row + step) * shadow.side + column), 8)
            pairs = zip(stored[1::2], weights_x, strict=True)
            rows.append(sum(np.where(near < limit, w, np.float32(0)) for near, w in pairs))
        return (dot(rows, weights_y) * (1 / 9),)

    return only_where(is_on_map & is_wanted, filtered, (np.float32(1),))[0]
