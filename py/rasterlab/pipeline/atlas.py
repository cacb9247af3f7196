"""Textures laid out for reading: with their mipmaps, and many in one array."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple
from weakref import WeakValueDictionary

import numpy as np

from ..core.arguments import Array
from ..core.color import srgb_to_linear
from ..core.limits import MAX_TEXELS
from ..fuser import each, fused, indices, length, put, spread, take
from ..vec import Vec
from ..world.texture import WRAPS, Filter, Texture, Wrap
from .fast_math import nearest_int

Encoding = Literal["color", "data", "alpha"]
"""What is read from an image: its sRGB colour, its RGB as plain numbers, or its alpha."""
CHANNELS: dict[Encoding, int] = {"color": 3, "data": 3, "alpha": 1}

_FULL = {"color": 1022, "data": 1020, "alpha": 1020}
"""A texel holds three numbers of 10 bits, from 0 to this.

For colour they are the square roots of linear light. Like sRGB, that spends the bits where the eye
needs them, but one multiplication undoes it. With 1022, half of white comes out as level 188.
"""
_LEVELS = {
    "color": np.rint(np.sqrt(srgb_to_linear(np.arange(256) / 255)) * _FULL["color"]).astype(
        np.int32
    ),
    "data": np.arange(256, dtype=np.int32) * (_FULL["data"] // 255),
}
_PAD_MODES: dict[Wrap, Any] = {"repeat": "wrap", "clamp": "edge", "mirror": "edge"}


class Sampler(NamedTuple):
    """One texture for each material, so that each pixel can read a different one."""

    texels: Array
    """Each level has a border one texel wide, which holds what wrapping gives."""
    levels: Array
    """(L, 4) int32: first texel, texels per row, width, height."""
    settings: Array
    """(M, 16) float32 rows of `Settings`."""
    encoding: Encoding
    filter: str
    wraps: tuple[str, ...]
    uv_sets: tuple[bool, ...]
    """Which are in use. So for the rest, no time is spent on what no texture needs."""
    moves_uv: bool
    has_pixelated: bool


class Settings(NamedTuple):
    first_level: Any
    coarsest: Any
    width: Any
    height: Any
    wrap_u: Any
    wrap_v: Any
    uv_set: Any
    is_pixelated: Any
    uv_matrix: tuple[Any, ...]
    is_pixelated_afar: Any

    @classmethod
    def of_row(cls, row: tuple[Any, ...]) -> "Settings":
        return cls._make((*row[:8], row[8:14], row[14]))


@dataclass(frozen=True)
class _Atlas:
    texels: Array
    levels: Array
    chains: list[tuple[int, int]]
    """For each image: the row of its first level, and how many more it has."""
    textures: list[Texture]
    """Keeps the images alive, so that their ids stay theirs."""

    @property
    def __array_interface__(self) -> dict[str, Any]:
        """`np.asarray(atlas)` gives the texels, as an array that keeps the atlas alive."""
        return self.texels.__array_interface__


_atlases: WeakValueDictionary[Any, _Atlas] = WeakValueDictionary()
"""Meshes that use the same images share their texels."""


def sampler_of(textures: Sequence[Texture], encoding: Encoding, filter: Filter) -> Sampler:
    """A sampler in which material m reads `textures[m]`."""
    distinct = {(id(texture.image), texture.wrap): texture for texture in textures}
    key = tuple(distinct), encoding, filter == "trilinear"
    if (atlas := _atlases.get(key)) is None:
        atlas = _atlases[key] = _atlas_of(list(distinct.values()), encoding, filter == "trilinear")
    chain_of = dict(zip(distinct, atlas.chains, strict=True))
    rows = [
        (
            chain_of[id(t.image), t.wrap][0],
            chain_of[id(t.image), t.wrap][1] if t.has_mipmaps else 0,
            *t.image.shape[1::-1],
            *map(WRAPS.index, t.wrap),
            t.uv_set,
            t.is_pixelated,
            *t.uv_matrix,
            t.is_pixelated_afar,
            0,
        )
        for t in textures
    ]
    uv_sets = {texture.uv_set for texture in textures}
    return Sampler(
        np.asarray(atlas),
        atlas.levels,
        np.array(rows, np.float32),
        encoding,
        filter,
        tuple(sorted({wrap for texture in textures for wrap in texture.wrap})),
        tuple(number in uv_sets for number in range(max(uv_sets) + 1)),
        any(texture.uv_matrix != (1, 0, 0, 0, 1, 0) for texture in textures),
        any(texture.is_pixelated or texture.is_pixelated_afar for texture in textures),
    )


def _atlas_of(textures: list[Texture], encoding: Encoding, has_mipmaps: bool) -> _Atlas:
    if (count := sum(texture.image.size // 4 for texture in textures)) > MAX_TEXELS:
        raise ValueError(f"materials: wanted at most {MAX_TEXELS:,} texels in all, got {count:,}")
    levels: list[tuple[int, int, int, int]] = []
    chains, end = [], 0
    for texture in textures:
        height, width = texture.image.shape[:2]
        coarsest = max(width, height).bit_length() - 1 if has_mipmaps else 0
        chains.append((len(levels), coarsest))
        for level in range(coarsest + 1):
            across, up = max(width >> level, 1), max(height >> level, 1)
            levels.append((end, across + 2, across, up))
            end += (across + 2) * (up + 2)
    texels = np.empty(end, np.int32)
    for texture, (first, coarsest) in zip(textures, chains, strict=True):
        _write_levels(texels, levels[first : first + coarsest + 1], texture, encoding)
    return _Atlas(texels, np.array(levels, np.int32), chains, textures)


def _write_levels(
    texels: Array, levels: list[tuple[int, int, int, int]], texture: Texture, encoding: Encoding
) -> None:
    """The image, then copies of half the size, each texel the mean of 2x2 in the level before."""
    finer = None
    for start, pitch, width, height in levels:
        out = texels[start : start + pitch * (height + 2)]
        columns, rows = (
            np.pad(np.arange(side, dtype=np.int32), 1, _PAD_MODES[wrap])
            for side, wrap in zip((width, height), texture.wrap, strict=True)
        )
        if finer is None:
            pixels, table = (
                texture.image.view(np.int32).ravel(),
                _LEVELS.get(encoding, _LEVELS["data"]),
            )
            from_the_top = (height - 1 - rows) * width  # v counts from the bottom row
            _encode(out, pixels, from_the_top, columns, table, encoding)
        else:
            source, finer_width, finer_height = finer
            row_pair = tuple(
                n * (finer_width + 2) for n in _nearest_two(rows, height, finer_height)
            )
            _halve(out, source, row_pair, _nearest_two(columns, width, finer_width), encoding)
        finer = out, width, height


def _nearest_two(numbers: Array, side: int, finer_side: int) -> tuple[Array, ...]:
    """The finer level's rows or columns on either side of these ones' centres, past its border."""
    centres = (numbers + 0.5) * (finer_side / side)
    return tuple((centres + shift).astype(np.int32) + 1 for shift in (-0.25, 0.25))


@fused
def _encode(
    out: Array, pixels: Array, row_starts: Array, columns: Array, table: Array, encoding: Encoding
) -> None:
    for row in each(row_starts):
        first = indices(row) * length(columns)
        for of_row, texel in spread(first, first + length(columns)):
            column = take(columns, texel - of_row(first))
            pixel = take(pixels, of_row(take(row_starts, row)) + column)
            shifts = (24,) if encoding == "alpha" else (0, 8, 16)
            put(out, texel, _packed([take(table, pixel >> shift & 255) for shift in shifts]))


@fused
def _halve(
    out: Array,
    finer: Array,
    rows: tuple[Array, ...],
    columns: tuple[Array, ...],
    encoding: Encoding,
) -> None:
    for row in each(rows[0]):
        first = indices(row) * length(columns[0])
        for of_row, texel in spread(first, first + length(columns[0])):
            starts = [of_row(take(table, row)) for table in rows]
            offsets = [take(table, texel - of_row(first)) for table in columns]
            four = [unpacked(take(finer, y + x), encoding) for y in starts for x in offsets]
            mean = scaled((four[0] + four[1] + four[2] + four[3]) * 0.25, encoding)
            stored = np.sqrt(mean) if encoding == "color" else mean
            put(out, texel, _packed([nearest_int(part * _FULL[encoding]) for part in stored]))


def _packed(parts: list[Any]) -> Any:
    return sum(part << 10 * place for place, part in enumerate(parts))


def unpacked(texel: Any, encoding: Encoding) -> Vec:
    """A texel's linear values, each times a constant. They can be mixed so, and then `scaled`."""
    places = range(CHANNELS[encoding])
    parts = Vec(texel & 1023 << 10 * place for place in places).astype(np.float32)
    return Vec(parts * parts) if encoding == "color" else parts


def scaled(parts: Vec, encoding: Encoding) -> Vec:
    """From what `unpacked` gives to 0-1."""
    power = 2 if encoding == "color" else 1
    return Vec(part * (_FULL[encoding] << 10 * place) ** -power for place, part in enumerate(parts))
