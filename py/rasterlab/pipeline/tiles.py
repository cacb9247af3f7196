"""The pixel grid: where its samples lie, and how it is cut into tiles to work on one at a time."""

from collections.abc import Iterator
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from ..core.arguments import Array
from ..fuser import each, indices, spread, take_row, thread_count
from ..vec import Vec, vec

SUBPIXEL_BITS = 8
SUBPIXELS = 1 << SUBPIXEL_BITS

# fmt: off
_PATTERNS_IN_SIXTEENTHS = {
    1: [(0, 0)],
    2: [(4, 4), (-4, -4)],
    4: [(-2, -6), (6, -2), (-6, 2), (2, 6)],
    8: [(1, -3), (-1, 3), (5, 1), (-3, -5), (-5, 5), (-7, -1), (3, 7), (7, -7)],
}
# fmt: on
SAMPLE_PATTERNS = {
    count: [((8 + x) * SUBPIXELS // 16, (8 + y) * SUBPIXELS // 16) for x, y in offsets]
    for count, offsets in _PATTERNS_IN_SIXTEENTHS.items()
}
"""Direct3D's standard sample positions, in subpixels from a pixel's top left corner."""

MOST_TILE_SAMPLES = 1 << 21
"""This bounds memory, however large the picture is."""
FEWEST_THREAD_SAMPLES = 1 << 15
"""Waking a thread for less would cost more than it saves."""
PLAIN_SPEED_UP = 6
"""How much less work a sample is where each primitive is all one colour."""


class Warp(NamedTuple):
    """Where a lens puts a tile's N samples in the pinhole picture; see `lens`."""

    points: Array
    """(N, 2) in pixels."""
    samples: Array
    """(N, 4) x and y in subpixels, and which of the N it is; sorted by the pixel that it is in."""
    starts: Array
    """Where those of each pixel begin, from row `top` to row `bottom`."""
    width: int
    top: int
    bottom: int
    zoom: float


class Tile(NamedTuple):
    """A rectangle of the picture. Its pixels are numbered from 0, row by row."""

    left: int
    top: int
    width: int
    height: int
    sample_x: int = SUBPIXELS // 2
    sample_y: int = SUBPIXELS // 2
    """Where in each pixel it is sampled."""
    is_vast: bool = False
    """Whether it has too many pixels for float32 to tell their rows apart."""
    warp: Warp | None = None

    @property
    def size(self) -> Any:
        return self.width * self.height

    @property
    def right(self) -> Any:
        return self.left + self.width

    @property
    def bottom(self) -> Any:
        return self.top + self.height

    def pixel_at(self, column: Any, row: Any) -> Any:
        """The tile's number for a pixel of the picture."""
        return (row - self.top) * self.width + (column - self.left)

    def point_of(self, pixel: Any, dtype: Any = np.float32) -> Vec:
        """Where each pixel is sampled, in pixels from the top left corner of the picture."""
        number = pixel.astype(np.float64 if self.is_vast else dtype)
        row = np.floor((number + 0.5) * (1 / self.width))
        x, y = vec(number - row * self.width, row).astype(dtype)
        first_x, first_y = self.sample_x / SUBPIXELS, self.sample_y / SUBPIXELS
        return vec(x + (self.left + first_x), y + (self.top + first_y))

    def pinhole_point_of(self, pixel: Any, dtype: Any = np.float32) -> Vec:
        """`point_of`, in the picture that the geometry is projected to."""
        if self.warp is None:
            return self.point_of(pixel, dtype)
        return Vec(take_row(self.warp.points, pixel)).astype(dtype)

    def pixels_beside(self, other: "Tile") -> tuple[int, int]:
        """The range of this tile's pixels in the rows that it shares with another."""
        top, bottom = max(self.top, other.top), min(self.bottom, other.bottom)
        return (top - self.top) * self.width, max(bottom - self.top, 0) * self.width

    def union(self, other: "Tile") -> "Tile":
        """The smallest tile that holds both."""
        left, top = min(self.left, other.left), min(self.top, other.top)
        right, bottom = max(self.right, other.right), max(self.bottom, other.bottom)
        return Tile(left, top, right - left, bottom - top)

    def bands(self, count: int) -> list["Tile"]:
        """This tile cut across into `count`, or into single rows if it has fewer."""
        count = min(count, self.height)
        tops = [self.top + self.height * n // count for n in range(count + 1)] if count else []
        return [Tile(self.left, top, self.width, bottom - top) for top, bottom in pairwise(tops)]

    def parts(self, count: int) -> list["Tile"]:
        """`bands`, except that a single row is cut in half."""
        if self.height > 1:
            return self.bands(count)
        half = self.width // 2
        return [self._replace(width=half), Tile(self.left + half, self.top, self.width - half, 1)]


def tiles_of(
    region: Tile,
    threads: int | None,
    samples: int = 1,
    best: int | None = None,
    is_plain: bool = False,
) -> tuple[list[Tile], int]:
    """Bands of at most `best` pixels, as many for each thread; and how many threads."""
    work = region.size * samples
    worthwhile = work // (FEWEST_THREAD_SAMPLES * (PLAIN_SPEED_UP if is_plain else 1))
    threads = min(thread_count(threads), worthwhile) if worthwhile > 1 else 1
    most = min(best * samples, MOST_TILE_SAMPLES) if best else MOST_TILE_SAMPLES
    return region.bands(-(-work // (most * threads)) * threads), threads


def pixels_of(tile: Tile, width: int) -> Iterator[tuple[Any, Any]]:
    """Loop over each pixel's number in a tile, and in a picture of this width."""
    for row in each(tile.height):
        first = indices(row) * tile.width
        shift = (indices(row) + tile.top) * width + tile.left - first
        for of_row, pixel in spread(first, first + tile.width):
            yield pixel, pixel + of_row(shift)


def first_sample(subpixels: Any, low: Any, high: Any) -> Any:
    """The first row or column whose samples are at or past a coordinate, from `low` to `high`.

    The coordinate counts from the samples of row or column 0.
    """
    return np.minimum(np.maximum((subpixels + (SUBPIXELS - 1)) >> SUBPIXEL_BITS, low), high)
