"""Anti-aliasing: the samples of a pixel that see the same primitive share one colour.

The different things that a pixel sees are numbered from 0, as its samples come upon them, and
thing n is shaded into `Samples.colors[n]`. The pixel's `sources` has three bits for each sample,
with the number of what that sees. So away from edges it is 0, and one colour is all there is.
"""

from functools import partial, reduce
from typing import Any

import numpy as np

from ..core.arguments import Array
from ..fuser import Carry, each, fetch_add, fused, length, only, only_where, put, spread, take
from ..vec import Vec
from .colors import Colors, Samples
from .depth import NO_LABEL, joined, label_of
from .layers import Listed

_BITS = 3


def find_edges(colors: Colors, keys: tuple[Array, ...]) -> tuple[Array, Listed]:
    """Each pixel's sources, and the fragments that its first sample does not see.

    `colors` has those of all the samples end to end, and the first must still be the backdrop's.
    The low half of a fragment's place is its index there.
    """
    sources, total = np.empty(len(keys[0]), np.int32), np.zeros(1, np.int32)
    most = len(sources) * (len(keys) - 1)
    places, labels = np.empty(most, np.int64), np.empty(most, np.int32)
    _find_edges(sources, Listed(places, labels), total, colors, keys)
    return sources, Listed(places[: total[0]], labels[: total[0]])


@fused
def _find_edges(
    sources: Array, edges: Listed, total: Array, colors: Colors, keys: tuple[Array, ...]
) -> None:
    for pixel in each(sources):
        seen = Vec(label_of(take(table, pixel)) for table in keys)
        put(sources, pixel, 0)
        for keep in only(reduce(np.bitwise_or, (label != seen[0] for label in seen[1:]))):
            here, labels = keep((pixel, seen))
            numbers, count = _numbered(labels)
            put(sources, here, sum(n << _BITS * sample for sample, n in enumerate(numbers)))

            first_row = fetch_add(total, 0, count)
            for of_pixel, number in spread(1, count + 1, in_step=True):
                label = of_pixel(labels[1])
                for own_number, own_label in of_pixel(tuple(zip(numbers, labels, strict=True))[2:]):
                    label = np.where(own_number == number, own_label, label)
                row = of_pixel(first_row) + number - 1
                place = of_pixel(here) + number * length(sources)
                put(edges.places, row, joined(of_pixel(here), place))
                put(edges.labels, row, label)
                for bare in only(label == NO_LABEL):
                    colors.put(bare(place), colors.at(bare(of_pixel(here))))


def _numbered(labels: Vec) -> tuple[list[Any], Any]:
    """A number for each label, and the greatest: (7, 2, 7, 5) gives [0, 1, 0, 2] and 2."""
    greatest = 0 * labels[0]
    numbers = [greatest]
    for label in labels[1:]:
        number = greatest + 1
        for earlier, its_number in zip(labels, numbers, strict=False):
            number = np.where(label == earlier, its_number, number)
        numbers.append(number)
        greatest = np.maximum(greatest, number)
    return numbers, greatest


def _numbers_at(samples: Samples, pixel: Any) -> list[Any]:
    sources = take(samples.sources, pixel)
    return [sources >> _BITS * sample & (1 << _BITS) - 1 for sample in range(len(samples.colors))]


@fused
def share_out(samples: Samples) -> None:
    """Give each sample its own copy of its colour, to be blended with."""
    for pixel in each(samples.sources):
        held = [colors.at(pixel) for colors in samples.colors]
        for sample, number in enumerate(_numbers_at(samples, pixel)):
            color = held[0]
            for other in range(1, sample + 1):
                color = Vec(np.where(number == other, held[other], color))
            samples.colors[sample].put(pixel, color)


@fused
def average(samples: Samples) -> None:
    """Put the mean of each pixel's samples in place of the first."""
    first, *others = samples.colors
    for pixel in each(first.channels[0]):
        if samples.sources is None:
            total = sum((colors.at(pixel) for colors in others), first.at(pixel))
            first.put(pixel, total * (1 / len(samples.colors)))
            continue
        for keep in only(take(samples.sources, pixel) != 0):
            here = keep(pixel)
            mean = start = first.at(here)
            for number, colors in enumerate(others, 1):
                numbers = _numbers_at(samples, here)[number:]
                share: Any = sum(
                    (n == number) * np.float32(1 / len(samples.colors)) for n in numbers
                )
                mixed = partial(_mixed_in, colors, (here, share, start, mean))
                mean = Vec(only_where(share > 0, mixed, mean))
            first.put(here, mean)


def _mixed_in(colors: Colors, known: tuple[Any, ...], keep: Carry) -> Vec:
    pixel, share, start, mean = keep(known)
    return Vec(mean + (colors.at(pixel) - start) * share)
