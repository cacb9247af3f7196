"""An endless floor under the scene that catches its shadow. It is part of the background."""

from functools import partial
from typing import Any, NamedTuple

import numpy as np

from ..core.arguments import Array
from ..core.unprojection import Rays
from ..fuser import Carry, each, fused, indices, length, only, take, take_row
from ..pipeline.colors import Colors
from ..pipeline.depth import NO_LABEL, label_of
from ..pipeline.fast_math import to_linear
from ..pipeline.lighting import LightGroup
from ..pipeline.render_pass import Backdrop, RenderPass
from ..pipeline.shadow_map import visibility
from ..pipeline.tiles import Tile
from ..pipeline.view import Viewport
from ..vec import Vec, dot, mix, transform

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


def ground_under(bounds: Array, up: Array, render_pass: RenderPass) -> tuple[Backdrop, ...]:
    """The floor under the box `bounds`, if it is seen from above."""
    if not (floor := _floor_under(bounds, up, render_pass.view.rays)):
        return ()
    *rgb, alpha = render_pass.background
    is_plain = alpha == 1 and not render_pass.backdrops
    casting = tuple(group for group in render_pass.lighting.groups if group.shadows)
    tone = Vec(np.array(rgb, np.float32)) if is_plain else None
    return (partial(_paint, floor, render_pass.view.viewport, casting, tone),)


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
    floor: _Floor,
    viewport: Viewport,
    casting: tuple[LightGroup, ...],
    tone: Vec | None,
    channels: Vec,
    keys: Array,
    tile: Tile,
) -> None:
    """`tone` is the sRGB colour of a plain background. Any other takes the shadow, but no glow."""
    colors = Colors(channels)
    for pixel in each(keys):
        point = transform(floor.from_ndc, viewport.ndc_of(tile.pinhole_point_of(indices(pixel))))
        is_floor = (point.w > 0) & (dot(point.xyz, point.xyz) < point.w * point.w)
        for keep in only(is_floor & (label_of(take(keys, pixel)) == NO_LABEL)):
            offset = keep(point.xyz) * (1 / keep(point.w))
            closeness = 1 - dot(offset, offset)
            shaded = _share_shaded(casting, floor.centre + offset * floor.reach, floor.up)
            darkness = shaded * np.minimum(closeness * 3, 1) * _SHADOW
            behind = colors.at(keep(pixel))
            rgb = behind.rgb
            if tone is not None:
                glowing = mix(tone, 1, _GLOW * closeness * closeness * closeness)
                rgb = np.minimum(to_linear(glowing), 1)
            dimming = to_linear(1 - darkness)
            colors.put(keep(pixel), (*(rgb * dimming), *(mix(a, 1, darkness) for a in behind[3:])))


def _share_shaded(casting: tuple[LightGroup, ...], position: Vec, up: Vec) -> Any:
    """The share of the lights that something hides from each point."""
    hidden, count = Vec([0 * position.x]), 0
    for group in casting:

        def add(carry: Carry, number: Any, so_far: Vec, group: LightGroup = group) -> Vec:
            here, place = carry(position), Vec(take_row(group.table, number)[3:6])
            assert group.shadows
            return Vec(
                so_far + (1 - visibility(group.shadows, number, here, up, here - place, True))
            )

        hidden, count = group.fold(add, hidden), count + length(group.table)
    return hidden.x * (1 / count) if casting else hidden.x
