"""Mipmaps for the textbook renderer: a texture lookup that does not alias in the distance."""

import math
from collections.abc import Sequence
from functools import partial

# Stages are called through their module, so that the exercises can put a student's in its place.
from . import reference
from .reference import Image, Setup, Triangle, Vector

NUDGE = 0.01
"""The step, in pixels, over which the change in uv is measured."""


def mip_level(uv_per_x: Vector, uv_per_y: Vector, width: int, height: int) -> float:
    """log2 of the texels that a pixel spans, given how uv changes to the next pixel; at least 0."""
    spans = [math.hypot(du * width, dv * height) for du, dv in (uv_per_x, uv_per_y)]
    return math.log2(max(*spans, 1))


def trilinear(mipmaps: Sequence[Image], uv: Vector, level: float) -> Vector:
    """Mix the two levels around `level`. Each image is half the size of the one before."""
    pair = [mipmaps[min(math.floor(level) + step, len(mipmaps) - 1)] for step in (0, 1)]
    texels = [reference.bilinear(image, *uv) for image in pair]
    return reference.interpolate(texels, (1 - level % 1, level % 1))


def filtered_texel(
    mipmaps: Sequence[Image], corners: Triangle, points: Triangle, x: int, y: int
) -> Vector:
    """The texture at a pixel of a triangle, given as clip-space vertices and as screen points."""
    a, b, c = reference.snapped(points)
    ws, uvs = [corner[3] for corner in corners], [corner[10:] for corner in corners]

    def uv_at(right: float, down: float) -> Vector:
        weights = reference.barycentric(a, b, c, (x + 0.5 + right, y + 0.5 + down))
        return reference.interpolate(uvs, reference.perspective_correct(weights, ws))

    uv = uv_at(0, 0)
    uv_per_x = reference.interpolate((uv_at(NUDGE, 0), uv), (1 / NUDGE, -1 / NUDGE))
    uv_per_y = reference.interpolate((uv_at(0, NUDGE), uv), (1 / NUDGE, -1 / NUDGE))
    height, width = len(mipmaps[0]), len(mipmaps[0][0])
    return trilinear(mipmaps, uv, mip_level(uv_per_x, uv_per_y, width, height))


def render(mesh: Sequence[Triangle], given: Setup, width: int, height: int) -> Image:
    """The textbook's picture, with trilinear filtering in place of bilinear."""
    return reference.render(mesh, given, width, height, partial(filtered_texel, given.mipmaps))
