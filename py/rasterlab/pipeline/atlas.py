"""Textures laid out for reading: with their mipmaps, and many in one array."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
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
_MOST_COPIED = 1 << 24
"""Texels. A larger image is read where it lies, which is slower but saves a copy of it."""


class Original(NamedTuple):
    """An image as it was given, with what it takes to read that as its own first level."""

    level: int
    pixels: Array
    row_starts: Array
    columns: Array
    """These two lead from a place in the level, border and all, to its pixel."""
    table: Array

    def texel(self, x: Any, y: Any, encoding: Encoding) -> Any:
        pixel = take(self.pixels, take(self.row_starts, y) + take(self.columns, x))
        shifts = (24,) if encoding == "alpha" else (0, 8, 16)
        return _packed([take(self.table, pixel >> shift & 255) for shift in shifts])


class _Level(NamedTuple):
    texels: Array
    pitch: int

    def texel(self, x: Any, y: Any, _: Encoding) -> Any:
        return take(self.texels, y * self.pitch + x)


class Sampler(NamedTuple):
    """One texture for each material, so that each pixel can read a different one."""

    texels: Array
    """Each level has a border one texel wide, which holds what wrapping gives."""
    levels: Array
    """(L, 4) int32: first texel, texels per row, width, height."""
    settings: Array
    """(M, 16) float32 rows of `MapSettings`."""
    encoding: Encoding
    filter: str
    wraps: tuple[str, ...]
    uv_sets: tuple[bool, ...]
    """Which are in use. So for the rest, no time is spent on what no texture needs."""
    moves_uv: bool
    has_pixelated: bool
    originals: tuple[Original, ...]
    """The levels that `texels` leaves out."""


class MapSettings(NamedTuple):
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
    def of_row(cls, row: tuple[Any, ...]) -> "MapSettings":
        return cls._make((*row[:8], row[8:14], row[14]))


@dataclass(frozen=True)
class _Atlas:
    texels: Array
    levels: Array
    chains: list[tuple[int, int]]
    """For each image: the row of its first level, and how many more it has."""
    originals: tuple[Original, ...]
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
        atlas.originals,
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
            if level or width * height <= _MOST_COPIED:
                end += (across + 2) * (up + 2)
    texels, originals = np.empty(end, np.int32), []
    for texture, (first, coarsest) in zip(textures, chains, strict=True):
        original = _original(texture, first, encoding)
        _write_levels(texels, levels[first : first + coarsest + 1], original, texture, encoding)
        if original.pixels.size > _MOST_COPIED:
            originals.append(original)
    return _Atlas(texels, np.array(levels, np.int32), chains, tuple(originals), textures)


def _original(texture: Texture, level: int, encoding: Encoding) -> Original:
    height, width = texture.image.shape[:2]
    columns, rows = _with_borders(width, height, texture)
    from_the_top = (height - 1 - rows) * width  # v counts from the bottom row
    pixels, table = texture.image.view(np.int32).ravel(), _LEVELS.get(encoding, _LEVELS["data"])
    return Original(level, pixels, from_the_top, columns, table)


def _with_borders(width: int, height: int, texture: Texture) -> list[Array]:
    """The numbers of a level's columns and rows, with what wrapping gives at either end."""
    sides = zip((width, height), texture.wrap, strict=True)
    return [np.pad(np.arange(side, dtype=np.int32), 1, _PAD_MODES[wrap]) for side, wrap in sides]


def _write_levels(
    texels: Array,
    levels: list[tuple[int, int, int, int]],
    original: Original,
    texture: Texture,
    encoding: Encoding,
) -> None:
    """The image, then copies of half the size, each texel the mean of 2x2 in the level before."""
    outs = [
        _Level(texels[start : start + pitch * (up + 2)], pitch) for start, pitch, _, up in levels
    ]
    finer: Original | _Level = original
    if original.pixels.size <= _MOST_COPIED:
        finer = outs[0]
        _encode(finer.texels, original, encoding)
    for out, (before, level) in zip(outs[1:], pairwise(levels), strict=True):
        numbers = _with_borders(*level[2:], texture)
        columns, rows = map(_nearest_two, numbers, level[2:], before[2:])
        _halve(out.texels, finer, rows, columns, encoding)
        finer = out


def _nearest_two(numbers: Array, side: int, finer_side: int) -> tuple[Array, ...]:
    """The finer level's rows or columns on either side of these ones' centres, past its border."""
    centres = (numbers + 0.5) * (finer_side / side)
    return tuple((centres + shift).astype(np.int32) + 1 for shift in (-0.25, 0.25))


@fused
def _encode(out: Array, original: Original, encoding: Encoding) -> None:
    for row in each(original.row_starts):
        first = indices(row) * length(original.columns)
        for of_row, texel in spread(first, first + length(original.columns)):
            put(out, texel, original.texel(texel - of_row(first), of_row(row), encoding))


@fused
def _halve(
    out: Array,
    finer: Original | _Level,
    rows: tuple[Array, ...],
    columns: tuple[Array, ...],
    encoding: Encoding,
) -> None:
    for row in each(rows[0]):
        first = indices(row) * length(columns[0])
        for of_row, texel in spread(first, first + length(columns[0])):
            ys = [of_row(take(table, row)) for table in rows]
            xs = [take(table, texel - of_row(first)) for table in columns]
            four = [unpacked(finer.texel(x, y, encoding), encoding) for y in ys for x in xs]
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
