"""Shading: one colour for each pixel that the z-buffer gave to a model."""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from ..core.arguments import RGBA, Array
from ..fuser import each, empty, fused, indices, length, only, put, runs, take
from ..world import shader
from .color import packed, pixel_of
from .depth import label_of
from .fragment import Environment, Fragment, Surface

FragmentShader = Callable[[Fragment], Any]


def unlit(fragment: Fragment) -> Any:
    return fragment.color


def lit(fragment: Fragment) -> Any:
    """Smooth shading or, on a surface without corner normals, flat."""
    return fragment.lit


def _labels_of(surface: Surface) -> tuple[Any, Any]:
    count = length(surface.faces) * (1 if surface.instances is None else surface.instances)
    return 2 * surface.first_id, 2 * (surface.first_id + count)


def visible_pixels(
    keys: Array, pixels: tuple[int, int], surface: Surface
) -> Iterator[tuple[Any, Any]]:
    """Loop over the (label, pixel) that one model won, within a range of pixels."""
    first, end = _labels_of(surface)
    for pixel in each(*pixels):
        label = label_of(take(keys, pixel))
        for keep in only((label >= first) & (label < end)):
            yield keep((label, pixel))


@fused
def shade(
    colors: Array,
    keys: Array,
    pixels: tuple[int, int],
    surface: Surface,
    environment: Environment,
    function: FragmentShader,
    has_alpha: bool,
) -> None:
    for found in visible_pixels(keys, pixels, surface):
        label, pixel = map(shader.padded, found)
        put(
            colors, pixel, _color(Fragment(surface, environment, label, pixel), function, has_alpha)
        )


def _color(fragment: Fragment, function: FragmentShader, has_alpha: bool) -> Any:
    color = shader.run(function, fragment, (1, 3, 4))
    rgb = (color.x,) * 3 if len(color) == 1 else color.rgb
    alpha = 1.0 if not has_alpha else color.a if len(color) == 4 else fragment.alpha
    return packed((*rgb, alpha))


def is_best_shaded_by_face(surface: Surface, function: Any, environment: Environment) -> bool:
    """Whether each triangle is all one colour, and there are fewer of them than pixels."""
    if _labels_of(surface)[1] > environment.viewport.size:
        return False
    if surface.paint.colors is not None or surface.paint.texture is not None:
        return False
    if function is lit and surface.corner_normals is None:
        return not (environment.lighting and environment.lighting.varies_across_a_face)
    return function is unlit


def by_face(
    keys: Array,
    jobs: list[tuple[Surface, FragmentShader]],
    environment: Environment,
    background: RGBA,
) -> Array:
    """(H * W,) packed colours: these models, and the background everywhere else."""
    colors = empty(keys.shape, np.int32)
    if not jobs:
        clear(colors, pixel_of(background))
        return colors
    palette = np.full(_labels_of(jobs[-1][0])[1] + 1, pixel_of(background), np.int32)
    for surface, function in jobs:
        _shade_faces(palette, surface, environment, function)
    _paint_by_label(colors, keys, palette)
    return colors


@fused
def _shade_faces(
    palette: Array, surface: Surface, environment: Environment, function: FragmentShader
) -> None:
    """Shade both sides of each triangle once, into `palette[label]`."""
    for label in each(*_labels_of(surface)):
        fragment = Fragment(surface, environment, indices(label), None)
        put(palette, label, _color(fragment, function, has_alpha=False))


@fused
def _paint_by_label(colors: Array, keys: Array, palette: Array) -> None:
    """Give each pixel its triangle's colour. Labels past the palette's end get its last entry."""
    for pixel in each(colors):
        low_half, per_pixel = runs(take(keys, pixel).astype(np.int32))
        put(colors, pixel, per_pixel(take(palette, label_of(low_half))))


@fused
def clear(colors: Array, color: int) -> None:
    for pixel in each(colors):
        put(colors, pixel, color)
