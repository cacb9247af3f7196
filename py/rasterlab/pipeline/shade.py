"""The shade stage: a colour, in linear light, for each fragment that the rasterizer kept."""

from collections.abc import Iterator
from contextlib import AbstractContextManager, nullcontext
from functools import lru_cache, reduce
from typing import Any, NamedTuple, TypeVar

import numpy as np

from ..core.arguments import RGBA, Array
from ..core.color import srgb_to_linear
from ..fuser import each, fetch_add, fused, indices, only, put, take
from ..vec import Vec
from ..world import shader
from .depth import NO_LABEL, high_half, joined, label_of
from .fragment import Fragment, lit, unlit
from .interpolation import Surface, within_unit
from .layers import Layers
from .rasterize import Coverage
from .render_pass import Constants, RenderPass
from .setup import Drawable, FragmentShader
from .tiles import Tile
from .timings import timed


class Colors(NamedTuple):
    """Linear red, green and blue, each a flat array. With a fourth for alpha, they are times it."""

    channels: Vec
    keys: Array | None = None
    """If given, the pixels that are empty in this z-buffer have the background, unwritten."""
    is_palette: bool = False
    """Then the colours are one for each label in `keys`, and not for each pixel."""

    def at(self, index: Any) -> Vec:
        return Vec(take(channel, index) for channel in self.channels)

    def put(self, index: Any, color: tuple[Any, ...]) -> None:
        for channel, part in zip(self.channels, color, strict=False):
            put(channel, index, part)


Result = TypeVar("Result", Colors, Array)


class Shaded(NamedTuple):
    """One sample position of a tile."""

    opaque: Colors
    """For each pixel."""
    layers: Layers | None = None
    layer_colors: Array | None = None
    """(N, 4) with alpha. Where there is glass, 3 more say how much of each colour is held back."""


class _Listed(NamedTuple):
    """Fragments in the order of their pixels, where a z-buffer would have one for every pixel."""

    places: Array
    """Their pixels, in the high half of an int64."""
    labels: Array
    coverages: Array | None = None


@timed("shade")
def shade(scene: list[Drawable], coverage: Coverage, render_pass: RenderPass) -> list[Shaded]:
    """Samples are shaded at their pixel's centre, so those on one triangle share a colour."""
    tile, (first, *others) = coverage
    constants, background = render_pass.constants, linear_background(render_pass.background)
    scene = [each for each in scene if each.primitives.vertices.batch.is_shown]
    solids = [each for each in scene if each.primitives.by_alpha_mode.keys() != {"blend"}]
    if not (
        others or first.layers or render_pass.backdrops
    ):  # nothing will mix with the background
        if _is_plain(solids, tile):
            return [Shaded(_shade_by_face(solids, first.keys, tile, constants, background))]
        colors = Colors(_unset(tile.size, len(background)).channels, first.keys)
        return [Shaded(shade_into(colors, first.keys, solids, tile, constants))]

    colors = filled(tile.size, background)
    behind: Colors | Vec = background
    for paint in render_pass.backdrops:
        paint(colors.channels, reduce(np.minimum, (keys for keys, _ in coverage.samples)), tile)
        behind = Colors(Vec(channel.copy() for channel in colors.channels)) if others else behind
    opaque = [shade_into(colors, first.keys, solids, tile, constants)]
    for keys, _ in others:
        own, unshaded = _reused(colors, first.keys, keys, behind)
        opaque.append(shade_into(own, unshaded, solids, tile, constants))
    return [
        Shaded(colors, layers, _shade_layers(scene, layers, tile, constants) if layers else None)
        for colors, (_, layers) in zip(opaque, coverage.samples, strict=True)
    ]


@lru_cache(maxsize=16)
def linear_background(color: RGBA) -> Vec:
    """As `Colors` has it: with no alpha channel if it is opaque."""
    *rgb, alpha = color
    linear = srgb_to_linear(rgb) * alpha
    return Vec(np.array(linear if alpha == 1 else [*linear, alpha], np.float32))


def _shade_layers(scene: list[Drawable], layers: Layers, tile: Tile, constants: Constants) -> Array:
    glass = [each for each in scene if "blend" in each.primitives.by_alpha_mode]
    listed = _Listed(layers.places, layers.labels, layers.coverages)
    channels = 7 if any(each.surface.paint.has.glass for each in glass) else 4
    rows = np.empty((len(layers.labels), channels), np.float32)
    return shade_into(rows, listed, glass, tile, constants)


def shade_into(
    colors: Result, found: Array | _Listed, scene: list[Drawable], tile: Tile, constants: Constants
) -> Result:
    """Give opaque fragments their pixels in `Colors`, or see-through ones their rows of a table."""
    for primitives, surface, function, _ in scene:
        first, end = tile.pixels_beside(primitives.box)
        if isinstance(found, _Listed):
            first, end = found.places.searchsorted([first << 32, end << 32]).tolist()
        if first < end:
            with faults_in(function):
                _shade(colors, found, (first, end), surface, constants, tile, function)
    return colors


@fused
def _shade(
    colors: Colors | Array,
    found: Array | _Listed,
    rows: tuple[int, int],
    surface: Surface,
    constants: Constants,
    tile: Tile,
    function: FragmentShader,
) -> None:
    for row, label, pixel in fragments_of(surface, found, rows):
        fragment = Fragment(surface, constants, tile, label, pixel)
        color, alpha = color_of(fragment, function, not isinstance(colors, Colors))
        if isinstance(colors, Colors):
            colors.put(pixel, (*color, 1.0))
            continue
        if isinstance(found, _Listed) and found.coverages is not None:
            alpha = alpha * take(found.coverages, row)
        put(colors, row, _layer_color(color, alpha, fragment.transmittance)[: colors.shape[1]])


def _layer_color(color: Vec, alpha: Any, transmittance: Vec | None) -> tuple[Any, ...]:
    """A row of `Shaded.layer_colors`."""
    if transmittance is None:
        return *(color * alpha), alpha, alpha, alpha, alpha
    held_back = within_unit(1 - transmittance)
    # One alpha has to do for a transparent background. It must leave room for the reflections.
    cover = reduce(np.maximum, (*held_back, *color))
    return *(color * alpha), cover * alpha, *(held_back * alpha)


def fragments_of(
    surface: Surface, found: Array | _Listed, rows: tuple[int, int]
) -> Iterator[tuple[Any, ...]]:
    """Loop over the (row, label, pixel) that belong to one batch, in a z-buffer or a list."""
    first, end = surface.labels
    for row in each(*rows):
        label = (
            take(found.labels, row) if isinstance(found, _Listed) else label_of(take(found, row))
        )
        for keep in only((label >= first) & (label < end)):
            own_row, own_label = map(shader.padded, keep((row, label)))
            pixel = (
                high_half(take(found.places, own_row)) if isinstance(found, _Listed) else own_row
            )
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


def faults_in(function: FragmentShader) -> AbstractContextManager[None]:
    return nullcontext() if function in (lit, unlit) else shader.faults_of(function)


def _unset(count: int, channels: int) -> Colors:
    return Colors(Vec([np.empty(count, np.float32) for _ in range(channels)]))


def filled(count: int, color: Vec) -> Colors:
    colors = _unset(count, len(color))
    _fill(colors, color)
    return colors


@fused
def _fill(colors: Colors, color: Vec) -> None:
    for index in each(colors.channels[0]):
        colors.put(index, color)


# Anti-aliasing: a later sample is shaded only where it sees something other than the first does


def _reused(
    first: Colors, first_keys: Array, keys: Array, behind: Colors | Vec
) -> tuple[Colors, _Listed]:
    """A later sample's colours as far as they are known, and the fragments still to be shaded."""
    colors, total = _unset(len(keys), len(first.channels)), np.zeros(1, np.int32)
    unshaded = _Listed(np.empty(len(keys), np.int64), np.empty(len(keys), np.int32))
    _reuse(colors, unshaded, total, first, first_keys, keys, behind)
    return colors, _Listed(unshaded.places[: total[0]], unshaded.labels[: total[0]])


@fused
def _reuse(
    colors: Colors,
    unshaded: _Listed,
    total: Array,
    first: Colors,
    first_keys: Array,
    keys: Array,
    behind: Colors | Vec,
) -> None:
    for pixel in each(keys):
        label = label_of(take(keys, pixel))
        is_same = label == label_of(take(first_keys, pixel))
        backdrop = behind.at(pixel) if isinstance(behind, Colors) else behind
        colors.put(pixel, Vec(np.where(is_same, first.at(pixel), backdrop)))
        for keep in only(~is_same & (label != NO_LABEL)):
            row = fetch_add(total, 0, 0 * keep(label) + 1)
            put(unshaded.places, row, joined(keep(pixel), 0))
            put(unshaded.labels, row, keep(label))


# Flat and unlit shading: where each triangle is all one colour, it is shaded just once


def _is_plain(scene: list[Drawable], tile: Tile) -> bool:
    """Whether each primitive is all one colour, and there are far fewer of them than pixels."""
    count = scene[-1].surface.labels[1] if scene else 0
    return 2 * count < tile.size and all(each.is_plain for each in scene)


def _shade_by_face(
    scene: list[Drawable], keys: Array, tile: Tile, constants: Constants, background: Vec
) -> Colors:
    count = scene[-1].surface.labels[1] if scene else 0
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
