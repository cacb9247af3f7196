"""Anti-aliasing: the samples of a pixel that see the same primitive share one colour.

Only the first of them is shaded. A pixel's `sources` holds, in three bits for each sample, the
number of the sample that has its colour. Away from edges that is the first for all, so it is 0.
"""

from functools import reduce
from typing import Any

import numpy as np

from ..core.arguments import Array
from ..fuser import each, fetch_add, fused, only, put, spread, take
from ..vec import Vec
from .colors import Colors, Samples
from .depth import NO_LABEL, joined, label_of
from .layers import Listed

_BITS = 3


def find_edges(colors: tuple[Colors, ...], keys: tuple[Array, ...]) -> tuple[Samples, Listed]:
    """The samples' sources, and the fragments that only the later samples see.

    The first sample's colours must still be the backdrop's. The low half of a fragment's place is
    its index in the colours of all the samples, end to end.
    """
    sources, total = np.empty(len(keys[0]), np.int32), np.zeros(1, np.int32)
    most = len(sources) * (len(keys) - 1)
    places, labels = np.empty(most, np.int64), np.empty(most, np.int32)
    samples = Samples(colors, sources)
    _find_edges(samples, Listed(places, labels), total, keys, len(sources))
    return samples, Listed(places[: total[0]], labels[: total[0]])


@fused
def _find_edges(
    samples: Samples, unshaded: Listed, total: Array, keys: tuple[Array, ...], size: int
) -> None:
    for pixel in each(keys[0]):
        seen = Vec(label_of(take(table, pixel)) for table in keys)
        put(samples.sources, pixel, 0)
        for keep in only(reduce(np.bitwise_or, (label != seen[0] for label in seen[1:]))):
            here, labels = keep((pixel, seen))
            sources, numbers, count = 0, [], 0 * here
            for sample, label in enumerate(labels[1:], 1):
                source: Any = np.int32(sample)
                for earlier in reversed(range(sample)):
                    source = np.where(labels[earlier] == label, np.int32(earlier), source)
                sources = sources | source << _BITS * sample
                for bare in only((source == sample) & (label == NO_LABEL)):
                    samples.colors[sample].put(bare(here), samples.colors[0].at(bare(here)))
                is_new = (source == sample) & (label != NO_LABEL)
                count = count + is_new
                numbers.append(count * is_new)  # among the pixel's new fragments, from 1
            put(samples.sources, here, sources)

            first_row = fetch_add(total, 0, count)
            for of_pixel, number in spread(1, count + 1, in_step=True):
                are_it = [of_pixel(own) == number for own in numbers]
                which = sum(np.where(it, np.int32(n), 0) for n, it in enumerate(are_it, 1))
                label = sum(np.where(it, of_pixel(labels[n]), 0) for n, it in enumerate(are_it, 1))
                row = of_pixel(first_row) + number - 1
                put(unshaded.places, row, joined(of_pixel(here), of_pixel(here) + which * size))
                put(unshaded.labels, row, label)


def _color_of_each(samples: Samples, pixel: Any) -> list[Vec]:
    held = [colors.at(pixel) for colors in samples.colors]
    if samples.sources is None:
        return held
    sources, found = take(samples.sources, pixel), []
    for sample, color in enumerate(held):
        source = sources >> _BITS * sample & (1 << _BITS) - 1
        for earlier in range(sample):
            color = Vec(np.where(source == earlier, held[earlier], color))
        found.append(color)
    return found


@fused
def share_out(samples: Samples) -> None:
    """Give each sample its own copy of its colour, to be blended with."""
    for pixel in each(samples.colors[0].channels[0]):
        for colors, color in zip(samples.colors, _color_of_each(samples, pixel), strict=True):
            colors.put(pixel, color)


@fused
def average(samples: Samples) -> None:
    """Put the mean of each pixel's samples in place of the first."""
    for pixel in each(samples.colors[0].channels[0]):
        is_edge = samples.sources is None or take(samples.sources, pixel) != 0
        for keep in only(is_edge):
            first, *others = _color_of_each(samples, keep(pixel))
            samples.colors[0].put(keep(pixel), sum(others, first) * (1 / len(samples.colors)))
