"""The see-through fragments of a tile, listed pixel by pixel from front to back.

This is Carpenter's A-buffer (1984). One pass counts each pixel's fragments, which tells where its
list begins, and a second pass writes them there.
"""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from ..core.arguments import Array
from ..fuser import each, fetch_add, fused, only, put, scatter_add, take
from . import ink
from .assembly import Projected
from .coverage import covered_by
from .depth import NO_LABEL, DepthRule, is_in_sight, joined, label_of
from .tiles import Tile

DECAL_BIAS = -1 / 64
"""Pixels. Glass is pulled forward by this, so that it shows on an opaque surface in its plane."""


class Translucent(NamedTuple):
    """Blended triangles or points, and the z-buffer that hides them."""

    projected: Projected
    occluders: Array
    rule: DepthRule


LayerSource = Translucent | Array
"""Of see-through fragments: triangles or points, or the `ink` of lines."""


class Listed(NamedTuple):
    """N fragments in the order of their pixels, where a z-buffer has one for every pixel."""

    places: Array
    """int64, with the pixel in the high half."""
    labels: Array
    coverages: Array | None = None
    """None if there are no lines."""


class Layers(NamedTuple):
    fragments: Listed
    """The low half of a place grows with the distance."""
    order: Array
    """(N,) their rows, with each pixel's sorted from front to back."""
    counts: Array
    ends: Array
    """For each pixel: how many it has, and where they end."""


class TooManyFragments(Exception):
    def __init__(self, times_too_many: int) -> None:
        self.times_too_many = times_too_many


class _Layer(NamedTuple):
    pixel: Any
    label: Any
    rank: Any
    coverage: Any


def layers_of(sources: list[LayerSource], tile: Tile, most: float) -> Layers:
    """Raises `TooManyFragments`, before it spends the memory, if there are more than `most`."""
    counts, ends = np.zeros(tile.size, np.int32), np.empty(tile.size, np.int32)
    for source in sources:
        _count(counts, source, tile)
    total = np.zeros(1, np.int32)
    _find_starts(ends, total, counts)
    if (count := int(total.view(np.uint32)[0])) > most:
        raise TooManyFragments(int(count / most))
    has_lines = not all(isinstance(source, Translucent) for source in sources)
    places, labels = np.empty(count, np.int64), np.empty(count, np.int32)
    coverages = np.empty(count, np.float32) if has_lines else None
    for source in sources:
        _list(places, labels, coverages, ends, source, tile)
    # They are nearly in order already, which a stable sort is quick to find.
    is_single = has_lines and len(sources) == 1
    order = np.arange(count) if is_single else places.argsort(kind="stable")
    return Layers(Listed(places, labels, coverages), order, counts, ends)


def _in_sight(source: LayerSource, tile: Tile) -> Iterator[_Layer]:
    """Loop over the fragments that no opaque surface hides."""
    if not isinstance(source, Translucent):
        for pixel in each(source):
            for keep in only(label_of(take(source, pixel)) != NO_LABEL):
                key = keep(take(source, pixel))
                yield _Layer(keep(pixel), label_of(key), ink.rank_of(key), ink.coverage_of(key))
        return
    # Fragments of equal depth are blended in the order that they come, so none go side by side.
    for found in covered_by(source.projected._replace(is_fine=False), tile, DECAL_BIAS):
        rank = source.rule.rank_of(found)
        for keep in only(is_in_sight(rank, source.occluders, found.pixel)):
            yield keep(_Layer(found.pixel, found.label, rank, 1.0))


@fused
def _count(counts: Array, source: LayerSource, tile: Tile) -> None:
    for found in _in_sight(source, tile):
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
    source: LayerSource,
    tile: Tile,
) -> None:
    for found in _in_sight(source, tile):
        row = fetch_add(next_rows, found.pixel, 1)
        put(places, row, joined(found.pixel, NO_LABEL - found.rank))
        put(labels, row, found.label)
        if coverages is not None:
            put(coverages, row, found.coverage)
