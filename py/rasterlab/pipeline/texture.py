"""Texture lookup: nearest, bilinear, and trilinear between mipmap levels."""

from collections.abc import Callable, Sequence
from functools import partial
from itertools import islice
from typing import Any

import numpy as np

from ..fuser import Carry, only_where, take_consecutive, take_row
from ..vec import Vec, dot, fract, mix, transform, vec
from ..world.texture import WRAPS
from .atlas import CHANNELS, MapSettings, Original, Sampler, scaled, unpacked
from .fast_math import nearest_int, rough_log2


def mip_level(sampler: Sampler, settings: MapSettings, uv_per_x: Vec, uv_per_y: Vec) -> Any:
    """log2 of the texels that one pixel spans, from 0 to the coarsest level."""
    spans = []
    for step in (uv_per_x, uv_per_y):
        if sampler.moves_uv:
            step = vec(dot(settings.uv_matrix[0:2], step), dot(settings.uv_matrix[3:5], step))
        texels = step * (settings.width, settings.height)
        spans.append(dot(texels, texels))
    level = np.maximum(rough_log2(np.where(spans[0] > spans[1], *spans)) * 0.5, 0)
    return np.where(level < settings.coarsest, level, settings.coarsest)


def sample(samplers: Sequence[Sampler], settings: MapSettings, uv: Vec, level: Any) -> list[Vec]:
    """Linear values in 0-1, from each of some textures that differ only in their texels.

    Read together, they share the arithmetic, and the wait for memory.
    """
    parts = iter(_filtered(samplers, settings, uv, level))
    return [scaled(Vec(islice(parts, CHANNELS[each.encoding])), each.encoding) for each in samplers]


def _filtered(samplers: Sequence[Sampler], settings: MapSettings, uv: Vec, level: Any) -> Vec:
    """All their channels, end to end. `level` is used by the trilinear filter alone."""
    sampler = samplers[0]
    if sampler.moves_uv:
        uv = transform(settings.uv_matrix, uv)
    u = _wrapped(uv.x, settings.wrap_u, sampler.wraps)
    v = _wrapped(uv.y, settings.wrap_v, sampler.wraps)
    if sampler.filter == "nearest":
        return _nearest(samplers, nearest_int(settings.first_level), u, v)
    is_sharp = sampler.has_pixelated and settings.is_pixelated > 0
    bilinear = partial(_bilinear, samplers)
    if sampler.filter == "bilinear":
        return bilinear(nearest_int(settings.first_level), u, v, is_sharp)

    is_sharp_afar = sampler.has_pixelated and settings.is_pixelated_afar > 0
    is_sharp = sampler.has_pixelated and np.where(level > 0, is_sharp_afar, is_sharp)
    finer = nearest_int(settings.first_level + np.floor(level))
    color, amount = bilinear(finer, u, v, is_sharp), fract(level)

    def with_coarser(keep: Carry) -> Any:
        return mix(keep(color), bilinear(*keep((finer + 1, u, v, is_sharp_afar))), keep(amount))

    if len(samplers) > 1:  # a branch around so much work costs more than it saves
        return Vec(with_coarser(lambda value: value))
    return Vec(only_where(amount > 0, with_coarser, color))


def _wrapped(coordinate: Any, mode: Any, modes_in_use: tuple[str, ...]) -> Any:
    """A texture coordinate brought into 0-1."""
    ways: dict[Any, Callable[[Any], Any]] = {
        "repeat": fract,
        "clamp": lambda x: np.clip(x, 0, 1),
        "mirror": lambda x: 1 - abs(fract(x * 0.5) * 2 - 1),
    }
    result = ways[modes_in_use[0]](coordinate)
    for name in modes_in_use[1:]:
        result = np.where(mode == WRAPS.index(name), ways[name](coordinate), result)
    return result


def _nearest(samplers: Sequence[Sampler], level: Any, u: Any, v: Any) -> Vec:
    start, pitch, width, height = take_row(samplers[0].levels, level)
    x, y = (vec(u, v) * vec(width, height).astype(np.float32) + 1).astype(np.int32)
    found = [_texels(each, start + y * pitch + x, level, x, y, 1)[0] for each in samplers]
    pairs = zip(found, samplers, strict=True)
    return Vec(part for texel, sampler in pairs for part in unpacked(texel, sampler.encoding))


def _bilinear(samplers: Sequence[Sampler], level: Any, u: Any, v: Any, is_sharp: Any) -> Vec:
    start, pitch, width, height = take_row(samplers[0].levels, level)
    # Texel centres are whole numbers here, and the border is number 0.
    point = vec(u, v) * vec(width, height).astype(np.float32) + 0.5
    x, y = map(nearest_int, np.floor(point))
    across, up = fract(point)
    if is_sharp is not False:
        across, up = (np.where(is_sharp, np.floor(part + 0.5), part) for part in (across, up))
    # All are fetched before any is used, so that the waits for memory overlap.
    corner = start + y * pitch + x
    squares = [
        [
            _texels(each, first, level, x, y + n, 2)
            for n, first in enumerate((corner, corner + pitch))
        ]
        for each in samplers
    ]
    channels: list[Any] = []
    for sampler, square in zip(samplers, squares, strict=True):
        a, b, c, d = (unpacked(texel, sampler.encoding) for row in square for texel in row)
        channels.extend(mix(mix(a, b, across), mix(c, d, across), up))
    return Vec(channels)


def _texels(
    sampler: Sampler, first: Any, level: Any, x: Any, y: Any, count: int
) -> tuple[Any, ...]:
    """`count` along a row, from `first` in the atlas, which is at x and y in its level."""
    texels = take_consecutive(sampler.texels, first, count)
    for original in sampler.originals:

        def read(keep: Carry, original: Original = original) -> tuple[Any, ...]:
            return tuple(
                original.texel(keep(x) + n, keep(y), sampler.encoding) for n in range(count)
            )

        texels = only_where(level == original.level, read, texels)
    return texels
