"""Texture lookup: nearest, bilinear, and trilinear between mipmap levels."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, Literal, NamedTuple

import numpy as np

from ..core.arguments import Array
from ..core.limits import MAX_TEXELS
from ..fuser import Carry, only_where, take, take_consecutive, take_row
from ..vec import Vec, dot, fract, mix, vec
from ..world.texture import WRAPS, Texture
from .color import bytes_in_place, from_bytes
from .rounding import nearest_int

Filter = Literal["nearest", "bilinear", "trilinear"]
FILTERS: tuple[Filter, ...] = ("nearest", "bilinear", "trilinear")

_PAD_MODES: dict[str, Any] = {"repeat": "wrap", "clamp": "edge", "mirror": "edge"}


class Atlas(NamedTuple):
    """Several textures in one array, so that each pixel can read a different one."""

    texels: Array
    """Packed colours. Each level has a border one texel wide, which holds what wrapping gives."""
    levels: Array
    """(L, 4) int32: first texel, texels per row, width, height."""
    images: Array
    """(M, 10) float32 rows of `Image`."""
    wraps: tuple[str, ...]
    """The wrap modes in use."""
    filter: str
    moves_uv: bool
    """Whether any image has a scale or an offset."""


class Image(NamedTuple):
    first_level: Any
    coarsest: Any
    width: Any
    height: Any
    scale_u: Any
    scale_v: Any
    offset_u: Any
    offset_v: Any
    wrap_u: Any
    wrap_v: Any


def atlas_of(textures: Sequence[Texture], filter: Filter) -> Atlas:
    """An atlas whose image m is `textures[m]`."""
    pictures = {(id(texture.image), texture.wrap): texture for texture in textures}
    if (count := sum(texture.image.size // 4 for texture in pictures.values())) > MAX_TEXELS:
        raise ValueError(f"materials: wanted at most {MAX_TEXELS:,} texels in all, got {count:,}")
    level_rows: list[tuple[int, int, int, int]] = []
    blocks, chains, start = [], {}, 0
    for key, texture in pictures.items():
        chain = mipmaps(texture.image) if filter == "trilinear" else [texture.image]
        chains[key] = (len(level_rows), len(chain) - 1)
        for level in chain:
            block = level.view(np.int32)[::-1, :, 0]  # bottom row first, as v counts
            for sides, wrap in zip((((0, 0), (1, 1)), ((1, 1), (0, 0))), texture.wrap, strict=True):
                block = np.pad(block, sides, _PAD_MODES[wrap])
            level_rows.append((start, block.shape[1], level.shape[1], level.shape[0]))
            blocks.append(block.ravel())
            start += block.size
    images = [
        (
            *chains[id(t.image), t.wrap],
            *t.image.shape[1::-1],
            *t.scale,
            *t.offset,
            *map(WRAPS.index, t.wrap),
        )
        for t in textures
    ]
    wraps = tuple(sorted({wrap for texture in textures for wrap in texture.wrap}))
    return Atlas(
        np.concatenate(blocks),
        np.array(level_rows, np.int32),
        np.array(images, np.float32),
        wraps,
        filter,
        any((t.scale, t.offset) != ((1, 1), (0, 0)) for t in textures),
    )


def mipmaps(image: Array) -> list[Array]:
    """The image, then copies of half the size down to one texel, each the mean of 2x2 blocks."""
    chain = [image]
    while max(chain[-1].shape[:2]) > 1:
        total = chain[-1]
        for axis in (0, 1):
            size = total.shape[axis]
            half = max(size // 2, 1)
            centres = (np.arange(half) + 0.5) * (size / half)
            first, second = (total.take((centres + d).astype(np.intp), axis) for d in (-0.25, 0.25))
            total = np.add(first, second, dtype=np.uint16)
        chain.append(((total + 2) >> 2).astype(np.uint8))
    return chain


def mip_level(image: Image, uv_per_x: Vec, uv_per_y: Vec) -> Any:
    """log2 of the texels that one pixel spans, from 0 to the coarsest level."""
    size = vec(image.width * image.scale_u, image.height * image.scale_v)
    along_x, along_y = (dot(step * size, step * size) for step in (uv_per_x, uv_per_y))
    span_squared = np.where(along_x > along_y, along_x, along_y)
    # A float's bits are its logarithm, to within 0.09.
    level = np.maximum(abs(span_squared).view(np.int32).astype(np.float32) * 2.0**-24 - 63.5, 0)
    return np.where(level < image.coarsest, level, image.coarsest)


def sample(atlas: Atlas, image: Image, uv: Vec, level: Any, channels: int) -> Vec:
    """The first `channels` of RGBA in 0-1. `level` is used by the trilinear filter alone."""
    if atlas.moves_uv:
        uv = uv * (image.scale_u, image.scale_v) + (image.offset_u, image.offset_v)
    u, v = _wrapped(uv.x, image.wrap_u, atlas.wraps), _wrapped(uv.y, image.wrap_v, atlas.wraps)
    lookup = partial(_nearest if atlas.filter == "nearest" else _bilinear, atlas, channels)
    if atlas.filter != "trilinear":
        return from_bytes(lookup(nearest_int(image.first_level), u, v))
    finer = nearest_int(image.first_level + np.floor(level))
    color, amount = lookup(finer, u, v), fract(level)

    def with_coarser(keep: Carry) -> Any:
        return mix(keep(color), lookup(*keep((finer + 1, u, v))), keep(amount))

    return from_bytes(only_where(amount > 0, with_coarser, color))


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


def _nearest(atlas: Atlas, channels: int, level: Any, u: Any, v: Any) -> Vec:
    start, pitch, width, height = take_row(atlas.levels, level)
    x, y = (vec(u, v) * vec(width, height).astype(np.float32) + 1).astype(np.int32)
    return bytes_in_place(take(atlas.texels, start + y * pitch + x), channels)


def _bilinear(atlas: Atlas, channels: int, level: Any, u: Any, v: Any) -> Vec:
    start, pitch, width, height = take_row(atlas.levels, level)
    point = (
        vec(u, v) * vec(width, height).astype(np.float32) + 0.5
    )  # texel centres, past the border
    x, y = map(nearest_int, np.floor(point))
    across, up = fract(point)
    rows = []
    for first in (corner := start + y * pitch + x, corner + pitch):
        left, right = take_consecutive(atlas.texels, first, 2)
        rows.append(mix(bytes_in_place(left, channels), bytes_in_place(right, channels), across))
    return Vec(mix(rows[0], rows[1], up))
