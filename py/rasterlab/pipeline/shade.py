"""Shading: one colour for each pixel that the z-buffer gave to a model."""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from .. import shader
from ..arguments import Array
from ..fuser import each, fused, length, only, put, runs, scatter_max, take
from .color import packed
from .depth import key_of, label_of
from .fill import Fill, fragments
from .fragment import Environment, Fragment, Surface
from .setup import Triangles

FragmentShader = Callable[[Fragment], Any]


def unlit(fragment: Fragment) -> Any:
    return fragment.color


def lit(fragment: Fragment) -> Any:
    """Smooth shading or, on a surface without corner normals, flat."""
    return fragment.lit


def visible_pixels(
    keys: Array, pixels: tuple[int, int], surface: Surface
) -> Iterator[tuple[Any, Any]]:
    """Loop over the (label, pixel) that one model won, within a range of pixels."""
    first = 2 * surface.first_id
    count = 2 * length(surface.faces) * (1 if surface.instances is None else surface.instances)
    for pixel in each(*pixels):
        label = label_of(take(keys, pixel))
        for keep in only((label >= first) & (label < first + count)):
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
    def color_of(fragment: Fragment) -> Any:
        color = shader.run(function, fragment, (1, 3, 4))
        rgb = (color.x,) * 3 if len(color) == 1 else color.rgb
        alpha = 1.0 if not has_alpha else color.a if len(color) == 4 else fragment.alpha
        return packed((*rgb, alpha))

    for label, pixel in visible_pixels(keys, pixels, surface):
        if _is_one_color_per_face(surface, environment, function) and not has_alpha:
            label, per_pixel = runs(label)
            put(colors, pixel, per_pixel(color_of(Fragment(surface, environment, label, None))))
        else:
            put(colors, pixel, color_of(Fragment(surface, environment, label, pixel)))


@fused
def keep_nearest_solid(
    keys: Array,
    batch: Triangles,
    fill: Fill,
    depth_test: bool,
    surface: Surface,
    environment: Environment,
) -> None:
    """The depth stage for cut-outs, which must know a fragment's alpha before it may win."""
    for found in fragments(batch, fill):
        fragment = Fragment(surface, environment, found.label, found.pixel)
        is_solid = fragment.alpha >= fragment.finish.alpha_cutoff
        scatter_max(keys, found.pixel, np.where(is_solid, key_of(found, depth_test), 0))


@fused
def clear(colors: Array, background: tuple[float, ...]) -> None:
    color = packed(background)
    for pixel in each(colors):
        put(colors, pixel, color)


def _is_one_color_per_face(surface: Surface, environment: Environment, function: Any) -> bool:
    if surface.paint.colors is not None or surface.paint.texture is not None:
        return False
    if function is lit and surface.corner_normals is None:
        return not (environment.lighting and environment.lighting.varies_across_a_face)
    return function is unlit
