"""A window onto the board, which can pan and zoom, and in which dead cells leave a fading glow."""

import math
from functools import lru_cache, reduce
from typing import Any

import numpy as np

from ...core import arguments
from ...core.arguments import RGB, Array
from ...fuser import each, fused, indices, length, put, spread, take
from ..palette import image_of, packed, ramp
from .board import LONGEST_SIDE, Board
from .files import extent

# A cell's shade counts down from ALIVE once it has died. ALIVE has all its bits set.
EMPTY, ALIVE, NEWBORN, GRID_LINE, OFF_BOARD = 0, 31, 32, 33, 34
FEWEST_CELLS, USUAL_CELLS = 8, 150
"""From the top of the picture to its bottom."""
GRID_FROM_PIXELS = 7


class BoardView:
    """Lengths are in cells, so that a picture of any size shows the same."""

    def __init__(self, board: Board) -> None:
        self.board = board
        self.centre: Array = np.array([board.width, board.height]) / 2
        self.span = float(min(USUAL_CELLS, 1.1 * max(board.width, board.height)))
        """The height of the picture."""
        self._box_to_fit: tuple[int, int] | None = None
        self.forget()

    def forget(self) -> None:
        """Show the board as it is, without its past."""
        self._shades = self.board.cells * np.uint8(ALIVE)

    def remember(self) -> None:
        """Take in the board's next state, and let the trails fade a little."""
        # Masks are viewed as bytes, which spares numpy a conversion in every operation.
        shades, is_alive = self._shades, self.board.cells.view(np.uint8)
        is_newborn = is_alive & (shades < ALIVE).view(np.uint8)
        shades -= (shades > EMPTY).view(np.uint8) + (shades == NEWBORN).view(np.uint8)
        shades |= is_alive * np.uint8(ALIVE)
        shades += is_newborn

    def touch_up(self) -> None:
        """Take in cells that were drawn or erased."""
        is_alive = self.board.cells
        is_changed = is_alive != (self._shades >= ALIVE)
        self._shades[is_changed] = is_alive[is_changed] * np.uint8(ALIVE)

    def fit(self) -> None:
        """Bring every live cell into view, with room to grow."""
        rows, columns = extent(self.board.cells)
        if rows.stop:
            self.centre = np.array([columns.start + columns.stop, rows.start + rows.stop]) / 2
            self._box_to_fit = columns.stop - columns.start, rows.stop - rows.start

    def _settle(self, width: int, height: int) -> None:
        """Finish a `fit`, which has to wait for the shape of the picture."""
        if self._box_to_fit:
            needed = max(self._box_to_fit[0] * height / width, self._box_to_fit[1])
            self.span, self._box_to_fit = 1.05 * needed + 70, None

    def saved(self) -> list[float] | None:
        """The centre's x and y, and the span. `None` while a `fit` waits."""
        return None if self._box_to_fit else [*self.centre.tolist(), self.span]

    def restore(self, saved: Any) -> None:
        x, y, span = arguments.numbers("view", saved, (3,), finite=True).tolist()
        self.centre = np.clip([x, y], 0, (self.board.width, self.board.height))
        self.span, self._box_to_fit = arguments.within("view", span, 1, 4 * LONGEST_SIDE), None

    def place_at(self, x: float, y: float, width: int, height: int) -> Array:
        """The board's x and y under a point of the picture."""
        self._settle(width, height)
        from_centre = np.array([x - width / 2, y - height / 2]) * self.span / height
        return np.asarray(self.centre + from_centre)

    def pan(self, offset: Array) -> None:
        self.centre = np.clip(self.centre + offset, 0, (self.board.width, self.board.height))

    def zoom(self, factor: float, fixed: Array) -> None:
        """Magnify about a place on the board."""
        widest = max(3 * self.board.width, 3 * self.board.height, USUAL_CELLS)
        span = min(max(self.span / factor, FEWEST_CELLS), widest)
        self.pan((fixed - self.centre) * (1 - span / self.span))
        self.span = span

    def paint(self, width: int, height: int, background: RGB, has_trails: bool) -> Array:
        """(height, width, 4) uint8."""
        left, top = self.place_at(0.5, 0.5, width, height)
        cells_per_pixel = self.span / height
        # Where a pixel covers several cells it shows the liveliest, so no glider goes missing.
        block = math.ceil(cells_per_pixel - 1e-9)
        rows, row_of_pixel = _axis(top, cells_per_pixel, height, self.board.height, block)
        columns, column_of_pixel = _axis(left, cells_per_pixel, width, self.board.width, block)
        shades = np.pad(_pooled(self._shades[rows, columns], block), (0, 2))
        shades[-2, :] = shades[:, -2] = GRID_LINE
        shades[-1, :] = shades[:, -1] = OFF_BOARD
        row_starts = row_of_pixel % len(shades) * shades.shape[1]
        layout = row_starts, column_of_pixel % shades.shape[1]
        pixels = np.empty((height, width), np.int32)
        palette = _palette(background, has_trails)
        _color_in(pixels.ravel(), shades.astype(np.int32).ravel(), *layout, palette)
        return image_of(pixels)


@fused
def _color_in(
    pixels: Array, shades: Array, row_starts: Array, columns: Array, palette: Array
) -> None:
    width = length(columns)
    for y in each(row_starts):
        first_pixel, first_shade = indices(y) * width, take(row_starts, y)
        for of_row, x in spread(0 * first_pixel, width):
            shade = take(shades, of_row(first_shade) + take(columns, x))
            put(pixels, of_row(first_pixel) + x, take(palette, shade))


def _axis(start: float, step: float, pixels: int, side: int, block: int) -> tuple[slice, Array]:
    """The cells in view, and each pixel's block among them: -2 on a grid line, -1 off the board."""
    cell = np.floor(start + step * np.arange(-1, pixels)).astype(np.int32)
    starts_cell, cell = np.diff(cell) > 0, cell[1:]
    first, last = (np.clip(cell[[0, -1]], 0, side - 1) // block).tolist()
    index = cell // block - first
    if step * GRID_FROM_PIXELS <= 1:
        index[starts_cell] = -2
    index[(cell < 0) | (cell >= side)] = -1
    return slice(first * block, (last + 1) * block), index


def _pooled(shades: Array, block: int) -> Array:
    """The greatest shade in each square of `block` cells a side."""
    if block == 1:
        return shades
    shades = np.pad(shades, [(0, -side % block) for side in shades.shape])
    shades = reduce(np.maximum, (shades[i::block] for i in range(block)))
    return reduce(np.maximum, (shades[:, i::block] for i in range(block)))


@lru_cache(maxsize=4)
def _palette(background: RGB, has_trails: bool) -> Array:
    """A packed colour for each shade."""
    is_dark = sum(background) < 1.5
    alive, newborn = ("#5fe3c8", "#fff6d6") if is_dark else ("#0b6e63", "#1b1f3a")
    shade = np.arange(OFF_BOARD + 1)
    colors = ramp(
        {0: "#3a2a9c", 22: "#6a35c2", ALIVE - 1: "#c8459b", ALIVE: alive, NEWBORN: newborn}, shade
    )
    opacity = np.where(shade < ALIVE, 0.7 * has_trails * (shade / ALIVE) ** 1.5, 1)
    colors[GRID_LINE], opacity[GRID_LINE] = 0.5, 0.1
    colors[OFF_BOARD], opacity[OFF_BOARD] = 0.5, 0.16
    return packed(background + (colors - background) * opacity[:, None])
