"""An endless floor under the scene that catches its shadow. It is part of the background."""

from typing import NamedTuple

import numpy as np

from ..arguments import Array
from ..fuser import each, fused, indices, only, put, take
from ..vec import Vec, dot, mix, smoothstep
from .color import packed, unpacked
from .fragment import Environment
from .shadow import visibility

_GLOW = 0.15
"""How far the floor is lightened under the scene, so that a shadow shows on a dark background."""
_SHADOW = 0.55


class Ground(NamedTuple):
    centre: Vec
    """Relative to the eye."""
    up: Vec
    reach: float
    """The distance at which it has faded away."""


def ground_under(bounds: Array, up: Array, eye: Vec) -> Ground:
    extent = bounds[1] - bounds[0]
    centre = bounds.mean(axis=0) - up * (np.abs(up) @ extent / 2) - tuple(eye)
    return Ground(Vec(centre.tolist()), Vec(up.tolist()), 1.1 * float(np.linalg.norm(extent) or 1))


@fused
def draw_ground(colors: Array, keys: Array, ground: Ground, environment: Environment) -> None:
    """Paint the floor where no model was drawn. From below it is invisible."""
    viewport, rays, lighting = environment[:3]
    assert lighting is not None
    for pixel in each(colors):
        ndc = viewport.ndc_of(viewport.point_of(indices(pixel)))
        origin = rays.point_at(ndc, 0.0)
        direction = rays.point_at(ndc, 1.0) - origin
        descent = -dot(direction, ground.up)
        depth = dot(origin - ground.centre, ground.up) / descent
        point = origin + direction * depth
        offset = (point - ground.centre) * (1 / ground.reach)
        distance_squared = dot(offset, offset)
        is_floor = (descent > 0) & (depth > 0) & (distance_squared < 1)
        for keep in only(is_floor & (take(keys, pixel).astype(np.int32) == 0)):
            closeness = 1 - keep(distance_squared)
            shadows = [source.shadow for source in lighting.sources if source.shadow is not None]
            light = [visibility(shadow, keep(point), ground.up, True) for shadow in shadows]
            darkness = (1 - sum(light) / len(light)) * _SHADOW if light else 0.0
            darkness = darkness * smoothstep(0, 0.4, closeness)
            behind = unpacked(take(colors, keep(pixel)))
            floor = mix(behind.rgb, 1, _GLOW * behind.a * closeness * closeness * closeness)
            put(
                colors, keep(pixel), packed((*(floor * (1 - darkness)), mix(behind.a, 1, darkness)))
            )
