"""An endless floor under the scene that catches its shadow. It is part of the background."""

from typing import Any, NamedTuple

import numpy as np

from ..core.arguments import RGBA, Array
from ..fuser import each, fused, indices, only, put, take
from ..vec import Vec, dot, mix, transform
from .color import packed
from .fragment import Environment
from .shadow import visibility
from .view import Rays

_GLOW = 0.15
"""How far the floor is lightened under the scene, so that a shadow shows on a dark background."""
_SHADOW = 0.55


class _Floor(NamedTuple):
    from_ndc: tuple[float, ...]
    """A `transform` to homogeneous points on the floor, from its centre and in units of `reach`."""
    centre: Vec
    """Relative to the eye."""
    reach: float
    """The distance at which it has faded away."""
    up: Vec


def draw_ground(
    colors: Array, keys: Array, bounds: Array, up: Array, environment: Environment, background: RGBA
) -> None:
    """Paint the floor under the box `bounds` where no model was drawn, if seen from above."""
    if floor := _floor_under(bounds, up, environment.rays):
        _paint(colors, keys, floor, environment, Vec(background))


def _floor_under(bounds: Array, up: Array, rays: Rays) -> _Floor | None:
    extent = bounds[1] - bounds[0]
    centre = bounds.mean(axis=0) - up * (np.abs(up) @ extent / 2) - tuple(rays.eye)
    reach = 1.1 * float(np.linalg.norm(extent))
    across, forward = np.reshape(rays.across, (3, 3)), np.array(tuple(rays.forward))
    is_above = centre @ up < 0 if rays.is_perspective else forward @ up < 0
    if not (reach and is_above):
        return None
    if rays.is_perspective:  # w is positive for the rays that descend
        w = (up @ across) / (up @ centre)
        offset = across - np.outer(centre, w)
    else:
        w = np.array([0.0, 0.0, 1.0])
        offset = across - np.outer(centre, w)
        offset -= np.outer(forward, up @ offset) / (forward @ up)
    from_ndc = np.vstack([offset / reach, w]) / np.abs(w).max()
    return _Floor(tuple(from_ndc.ravel().tolist()), Vec(centre.tolist()), reach, Vec(up.tolist()))


@fused
def _paint(
    colors: Array, keys: Array, floor: _Floor, environment: Environment, behind: Vec
) -> None:
    viewport, lighting = environment.viewport, environment.lighting
    shadows = [s.shadow for s in lighting.sources if s.shadow is not None] if lighting else []
    for pixel in each(colors):
        point = transform(floor.from_ndc, viewport.ndc_of(viewport.point_of(indices(pixel))))
        is_floor = (point.w > 0) & (dot(point.xyz, point.xyz) < point.w * point.w)
        for keep in only(is_floor & (take(keys, pixel).astype(np.int32) == 0)):
            offset = keep(point.xyz) * (1 / keep(point.w))
            closeness = 1 - dot(offset, offset)
            position = floor.centre + offset * floor.reach
            darkness: Any = 0.0
            for shadow in shadows:
                darkness = darkness + (1 - visibility(shadow, position, floor.up, True))
            darkness = darkness * np.minimum(closeness * 3, 1) * (_SHADOW / max(len(shadows), 1))
            lit = mix(behind.rgb, 1, _GLOW * behind.a * closeness * closeness * closeness)
            put(colors, keep(pixel), packed((*(lit * (1 - darkness)), mix(behind.a, 1, darkness))))
