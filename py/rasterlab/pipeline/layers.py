"""The see-through fragments of a tile, listed pixel by pixel from front to back.

This is Carpenter's A-buffer (1984). One pass counts each pixel's fragments, which tells where its
list begins, and a second pass writes them there.
"""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from ..core.arguments import Array
from ..fuser import each, fetch_add, fused, indices, only, put, scatter_add, scatter_max, take
from .coverage import covered_by
from .depth import NO_LABEL, DepthRule, high_half, joined
from .projected import Projected
from .tiles import Tile

DECAL_BIAS = -1 / 64
"""Pixels. Glass is pulled forward by this, so that it shows on an opaque surface in its plane."""
_ROUNDING = 64
"""Ranks. Depths that differ by less, about one part in 100,000, count as equal."""
INK_LEVELS = 255


class Translucent(NamedTuple):
    """Blended primitives, and the z-buffer that hides them."""

    projected: Projected
    occluders: Array
    rule: DepthRule


class Ink(NamedTuple):
    """A wireframe's edges, of which each pixel keeps the one that covers most of it."""

    keys: Array
    """Coverage and rank, as by `depth.joined`."""
    label: int


class Layers(NamedTuple):
    """N fragments, grouped by pixel."""

    places: Array
    """Each one's pixel and its distance from the front, as by `depth.joined`."""
    labels: Array
    coverages: Array | None
    """None if there are no lines."""
    order: Array
    """(N,) the rows above, with each pixel's sorted from front to back."""
    counts: Array
    ends: Array
    """For each pixel: how many it has, and where they end."""


class _Layer(NamedTuple):
    pixel: Any
    label: Any
    rank: Any
    coverage: Any


def layers_of(sources: list[Translucent | Ink], tile: Tile, most: float) -> Layers | None:
    """None if there are more fragments than `most`."""
    counts, ends = np.zeros(tile.size, np.int32), np.empty(tile.size, np.int32)
    for source in sources:
        _count(counts, source, tile)
    total = np.zeros(1, np.int32)
    _find_starts(ends, total, counts)
    if (count := int(total.view(np.uint32)[0])) > most:
        return None
    has_lines = any(isinstance(s, Ink) or s.projected.stroke.is_line for s in sources)
    places, labels = np.empty(count, np.int64), np.empty(count, np.int32)
    coverages = np.empty(count, np.float32) if has_lines else None
    for source in sources:
        _list(places, labels, coverages, ends, source, tile)
    # They are nearly in order already, which a stable sort is quick to find.
    return Layers(places, labels, coverages, places.argsort(kind="stable"), counts, ends)


def ink_of(edges: Projected, occluders: Array, tile: Tile, rule: DepthRule) -> Ink:
    """A fine mesh has many edges in one pixel. They are all one colour, so one will do."""
    keys = np.zeros(tile.size, np.int64)
    _keep_most_ink(keys, Translucent(edges, occluders, rule), tile)
    return Ink(keys, edges.first_label)


def in_sight(source: Translucent | Ink, tile: Tile) -> Iterator[_Layer]:
    """Loop over the fragments that no opaque surface hides."""
    if isinstance(source, Ink):
        for pixel in each(source.keys):
            key = take(source.keys, pixel)
            level = high_half(key)
            for keep in only(level > 0):
                coverage = keep(level).astype(np.float32) * (1 / INK_LEVELS)
                yield _Layer(
                    keep(indices(pixel)), source.label, keep(key).astype(np.int32), coverage
                )
        return
    projected, occluders, rule = source
    for found in covered_by(projected, tile, DECAL_BIAS):
        rank = rule.rank_of(found)
        for keep in only(rank >= high_half(take(occluders, found.pixel)) - _ROUNDING):
            yield keep(_Layer(found.pixel, found.label, rank, found.coverage))


@fused
def keep_line_cores(keys: Array, source: Translucent, tile: Tile) -> None:
    """The z-buffer of the lines in sight, in the pixels that they cover at least half of."""
    for found in in_sight(source, tile):
        is_core = found.coverage >= 0.499 * np.minimum(source.projected.stroke.width, 1)
        key = joined(found.rank, NO_LABEL - found.label)
        scatter_max(keys, found.pixel, np.where(is_core, key, 0))


@fused
def _keep_most_ink(keys: Array, source: Translucent, tile: Tile) -> None:
    for found in in_sight(source, tile):
        level = (found.coverage * INK_LEVELS + 0.5).astype(np.int32)
        scatter_max(keys, found.pixel, joined(level, found.rank))


@fused
def _count(counts: Array, source: Translucent | Ink, tile: Tile) -> None:
    for found in in_sight(source, tile):
        scatter_add(counts, found.pixel, 1)


@fused
def _find_starts(starts: Array, total: Array, counts: Array) -> None:
    for pixel in each(counts):
        put(starts, pixel, fetch_add(total, 0, take(counts, pixel)))


@fused
def _list(
    places: Array,
    labels: Array,
    coverages: Array | None,
    next_rows: Array,
    source: Translucent | Ink,
    tile: Tile,
) -> None:
    for found in in_sight(source, tile):
        row = fetch_add(next_rows, found.pixel, 1)
        put(places, row, joined(found.pixel, NO_LABEL - found.rank))
        put(labels, row, found.label)
        if coverages is not None:
            put(coverages, row, found.coverage)
