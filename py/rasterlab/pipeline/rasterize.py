"""The rasterize stage: which primitives each sample of a tile sees.

Depth is settled before any shading, so an opaque pixel is shaded once however many triangles cover
it. `coverage` finds the fragments, `depth` keeps the nearest opaque one, and `layers` lists the
see-through ones in front of that.
"""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np

from ..core.arguments import Array
from ..fuser import fused, scatter_max
from .assembly import Projected
from .coverage import covered_by
from .depth import DepthRule, keep_nearest
from .fill import Covered
from .fragment import Fragment
from .ink import by_width, ink_of
from .interpolation import Surface
from .layers import Layers, LayerSource, TooManyFragments, Translucent, layers_of
from .lens import through_lens
from .render_pass import Constants, RenderPass
from .setup import Drawable
from .tiles import SAMPLE_PATTERNS, Tile
from .timings import timed

LINE_BIAS = 1.5
"""Pixels. Surfaces that hide lines are pushed back by this, so that they spare their own edges."""
MOST_LAYER_FRAGMENTS = 1 << 19
"""For one sample position of a tile. That bounds memory: a tile with more is cut up."""


class Coverage(NamedTuple):
    """What a tile's pixels see, at each sample position."""

    tile: Tile
    keys: tuple[Array, ...]
    """The z-buffers of the opaque surfaces."""
    layers: list[Layers]
    """Empty if nothing is see-through."""


def rasterize(scene: list[Drawable], tile: Tile, render_pass: RenderPass) -> Iterator[Coverage]:
    """The coverage of a tile: at once, or piece by piece where it is deep in glass."""
    try:
        coverage = _coverage_of(scene, tile, render_pass)
    except TooManyFragments as refusal:
        for part in tile.parts(2 * refusal.times_too_many):
            yield from rasterize(scene, part, render_pass)
    else:
        yield coverage


@timed("rasterize")
def _coverage_of(scene: list[Drawable], tile: Tile, render_pass: RenderPass) -> Coverage:
    rule = DepthRule(render_pass.view.viewport.is_perspective, render_pass.depth_test)
    shown = [each for each in scene if each.primitives.vertices.batch.is_shown]
    blended = [part for each in shown if (part := each.primitives.by_alpha_mode.get("blend"))]
    most = MOST_LAYER_FRAGMENTS if tile.size > 1 else np.inf
    keys, layers, lens = [], [], render_pass.view.lens
    for position in SAMPLE_PATTERNS[render_pass.samples]:
        here = through_lens(Tile(*tile[:4], *position), lens)
        keys.append(z_buffer(shown, here, rule, render_pass))
        if blended:
            sources: list[LayerSource] = [
                Translucent(part, keys[-1], DepthRule(rule.is_perspective))
                for part in blended
                if not part.are_lines
            ]
            sources += [ink for _, ink in inks(scene, here, render_pass)]
            layers.append(layers_of(sources, here, most))
    return Coverage(through_lens(tile, lens), tuple(keys), layers)


def inks(
    scene: list[Drawable], tile: Tile, render_pass: RenderPass, glass_cutoff: float | None = None
) -> list[tuple[float, Array]]:
    """For each group of lines: its least width, and the `ink` of what no surface hides."""
    groups = by_width(part for each in scene for part in each.primitives.by_alpha_mode.values())
    if not groups:
        return []
    rule = DepthRule(render_pass.view.viewport.is_perspective)
    occluders = z_buffer(
        scene, tile, rule._replace(slope_bias=LINE_BIAS), render_pass, glass_cutoff
    )
    return [(width, ink_of(lines, occluders, tile, rule)) for width, lines in groups]


def z_buffer(
    scene: Sequence[Drawable],
    tile: Tile,
    rule: DepthRule,
    render_pass: RenderPass,
    glass_cutoff: float | None = None,
) -> Array:
    """The keys of the nearest triangles and points.

    Blended ones count where their alpha is above `glass_cutoff`, if that is given.
    """
    keys = np.zeros(tile.size * render_pass.view.layer_count, np.int64)
    for primitives, surface, *_ in scene:
        if primitives.box.top >= tile.bottom or primitives.box.bottom <= tile.top:
            continue
        for mode, part in primitives.by_alpha_mode.items():
            if mode == "opaque":
                keep_nearest(keys, part, tile, rule)
            elif mode == "mask" or (glass_cutoff is not None and not part.are_lines):
                cutoff = None if mode == "mask" else glass_cutoff
                _keep_solid(keys, part, tile, rule, surface, render_pass.constants, cutoff)
    return keys


def is_solid(
    found: Covered, surface: Surface, constants: Constants, tile: Tile, cutoff: float | None
) -> Any:
    """Whether alpha is above `cutoff` or, with None, at least the material's own cutoff."""
    fragment = Fragment(surface, constants, tile, found.label, found.pixel)
    if cutoff is None:
        return fragment.alpha >= fragment.material("alpha_cutoff")
    return fragment.solidity > cutoff


@fused
def _keep_solid(
    keys: Array,
    projected: Projected,
    tile: Tile,
    rule: DepthRule,
    surface: Surface,
    constants: Constants,
    cutoff: float | None,
) -> None:
    for found in covered_by(projected, tile, rule.slope_bias):
        is_there = is_solid(found, surface, constants, tile, cutoff)
        scatter_max(keys, found.pixel, np.where(is_there, rule.key_of(found), 0))
