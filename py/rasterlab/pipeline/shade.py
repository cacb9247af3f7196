"""The shade stage: a colour, in linear light, for each fragment that the rasterizer kept."""

from collections.abc import Iterator
from contextlib import nullcontext
from functools import partial, reduce
from typing import Any, NamedTuple

import numpy as np

from ..core.arguments import Array
from ..fuser import each, fused, indices, only, put, take
from ..vec import Vec
from ..world import shader
from .colors import Colors, Samples, linear_background, paint_over
from .depth import high_half, label_of
from .fragment import Fragment, lit, unlit
from .interpolation import Surface, within_unit
from .layers import Layers, Listed
from .multisample import find_edges, share_out
from .rasterize import Coverage
from .render_pass import Constants, RenderPass
from .setup import Drawable, FragmentShader
from .tiles import Tile
from .timings import timed


class Shaded(NamedTuple):
    opaque: Samples
    layers: list[tuple[Layers, Array]]
    """For each sample position, if anything is see-through: those fragments and their colours.

    A colour has alpha. Where there is glass, three more numbers say how much of each it holds back.
    """


@timed("shade")
def shade(scene: list[Drawable], coverage: Coverage, render_pass: RenderPass) -> Shaded:
    """Samples are shaded at their pixel's centre, so those on one triangle share a colour."""
    tile, keys, layers = coverage
    constants, background = render_pass.constants, linear_background(render_pass.background)
    scene = [each for each in scene if each.primitives.vertices.batch.is_shown]
    solids = [each for each in scene if each.primitives.by_alpha_mode.keys() != {"blend"}]
    if len(keys) > 1 or layers or render_pass.backdrops:
        opaque = _shade_over_backdrop(solids, coverage, render_pass)
        colors_of = partial(_shade_layers, scene, tile, constants)
        return Shaded(opaque, [(each, colors_of(each)) for each in layers])

    count = solids[-1].surface.labels[1] if solids else 0
    if 2 * count < tile.size and all(each.is_plain for each in solids):
        colors = _shade_by_face(solids, count, keys[0], tile, constants, background)
    else:
        colors = Colors(Vec(np.empty((len(background), tile.size), np.float32)), keys[0])
        shade_into(colors, keys[0], solids, tile, constants)
    return Shaded(Samples((colors,)), [])


def shade_into(
    colors: Colors | Array,
    found: Array | Listed,
    scene: list[Drawable],
    tile: Tile,
    constants: Constants,
) -> None:
    """Give opaque fragments their places in `Colors`, or see-through ones their rows of a table."""
    for primitives, surface, function, _ in scene:
        first, end = tile.pixels_beside(primitives.box)
        if isinstance(found, Listed):
            first, end = found.places.searchsorted([first << 32, end << 32]).tolist()
        if first < end:
            with nullcontext() if function in (lit, unlit) else shader.faults_of(function):
                _shade(colors, found, (first, end), surface, constants, tile, function)


@fused
def _shade(
    colors: Colors | Array,
    found: Array | Listed,
    rows: tuple[int, int],
    surface: Surface,
    constants: Constants,
    tile: Tile,
    function: FragmentShader,
) -> None:
    for row, label, pixel in fragments_of(surface, found, rows):
        fragment = Fragment(surface, constants, tile, label, pixel)
        color, alpha = color_of(fragment, function, needs_alpha=not isinstance(colors, Colors))
        if isinstance(colors, Colors):
            place = take(found.places, row).astype(np.int32) if isinstance(found, Listed) else pixel
            colors.put(place, (*color, 1.0))
            continue
        if isinstance(found, Listed) and found.coverages is not None:
            alpha = alpha * take(found.coverages, row)
        put(colors, row, _layer_color(color, alpha, fragment.transmittance)[: colors.shape[1]])


def fragments_of(
    surface: Surface, found: Array | Listed, rows: tuple[int, int]
) -> Iterator[tuple[Any, ...]]:
    """Loop over the (row, label, pixel) that belong to one batch, in a z-buffer or a list."""
    first, end = surface.labels
    for row in each(*rows):
        label = take(found.labels, row) if isinstance(found, Listed) else label_of(take(found, row))
        for keep in only((label >= first) & (label < end)):
            own_row, own_label = map(shader.padded, keep((row, label)))
            pixel = high_half(take(found.places, own_row)) if isinstance(found, Listed) else own_row
            yield own_row, own_label, pixel


def color_of(fragment: Fragment, function: FragmentShader, needs_alpha: bool) -> tuple[Vec, Any]:
    """Linear RGB and alpha, in 0-1. Built-in shaders work in linear light, others in sRGB."""
    if function in (lit, unlit):
        return Vec(within_unit(function(fragment))), fragment.alpha if needs_alpha else 1.0
    color = shader.run(function, fragment, (1, 3, 4))
    rgb = Vec((color.x,) * 3) if len(color) == 1 else color.rgb
    linear = Vec(within_unit(fragment.decoded(rgb)))
    if not needs_alpha:
        return linear, 1.0
    return linear, within_unit(color.a * np.float32(1) if len(color) == 4 else fragment.alpha)


# What mixes with the backdrop: anti-aliased edges, and see-through fragments


def _shade_over_backdrop(
    scene: list[Drawable], coverage: Coverage, render_pass: RenderPass
) -> Samples:
    (tile, keys, layers), constants = coverage, render_pass.constants
    background = linear_background(render_pass.background)
    table = np.empty((len(background), len(keys), tile.size), np.float32)
    colors = tuple(Colors(Vec(table[:, sample])) for sample in range(len(keys)))
    paint_over(colors[0], background)
    for paint in render_pass.backdrops:
        paint(colors[0].channels, reduce(np.minimum, keys), tile)
    sources = None
    if len(keys) > 1:
        end_to_end = Colors(Vec(table.reshape(len(table), -1)))
        sources, edges = find_edges(end_to_end, keys)
        shade_into(end_to_end, edges, scene, tile, constants)
    shade_into(colors[0], keys[0], scene, tile, constants)
    if sources is None or not layers:
        return Samples(colors, sources)
    share_out(Samples(colors, sources))
    return Samples(colors)


def _shade_layers(scene: list[Drawable], tile: Tile, constants: Constants, layers: Layers) -> Array:
    glass = [each for each in scene if "blend" in each.primitives.by_alpha_mode]
    channels = 7 if any(each.surface.paint.has.glass for each in glass) else 4
    colors = np.empty((len(layers.order), channels), np.float32)
    shade_into(colors, layers.fragments, glass, tile, constants)
    return colors


def _layer_color(color: Vec, alpha: Any, transmittance: Vec | None) -> tuple[Any, ...]:
    if transmittance is None:
        return *(color * alpha), alpha, alpha, alpha, alpha
    held_back = within_unit(1 - transmittance)
    # One alpha has to do for a transparent background. It must leave room for the reflections.
    cover = reduce(np.maximum, (*held_back, *color))
    return *(color * alpha), cover * alpha, *(held_back * alpha)


# Flat and unlit shading: where each triangle is all one colour, it is shaded just once


def _shade_by_face(
    scene: list[Drawable],
    count: int,
    keys: Array,
    tile: Tile,
    constants: Constants,
    background: Vec,
) -> Colors:
    palette = np.empty((len(background), count + 1), np.float32)
    palette[:, count] = background
    colors = Colors(Vec(palette), keys, is_palette=True)
    for _, surface, function, _ in scene:
        _shade_faces(colors, surface, constants, tile, function)
    return colors


@fused
def _shade_faces(
    colors: Colors, surface: Surface, constants: Constants, tile: Tile, function: FragmentShader
) -> None:
    for label in each(*surface.labels):
        fragment = Fragment(surface, constants, tile, indices(label), None)
        colors.put(label, (*color_of(fragment, function, False)[0], 1.0))
