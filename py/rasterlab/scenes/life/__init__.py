"""Conway's Game of Life and its relatives: the controls, and drawing by hand."""

import re
from dataclasses import replace
from typing import Any

import numpy as np

from ...core.arguments import RGB, Array
from ..base import Control, Download, FlatScene, Pointer
from ..clock import Clock
from .board import LONGEST_SIDE, USUAL_SIDE, Board
from .files import Grid, Pattern, extent, read_pattern, write_rle
from .patterns import PATTERNS, soup
from .rule import Rule
from .view import View

OWN = "Your own"
ROOM_TO_GROW = 128
MOST_STEPS = 16
"""In one frame: enough for the highest rate at the page's highest speed."""


class Life(FlatScene):
    summary = (
        "Each cell lives or dies by its eight neighbours. Drag to draw, scroll to zoom, and "
        "right-drag to pan. Paste or drop a pattern from Golly or the LifeWiki."
    )
    file_types = (".rle", ".cells")
    controls = (
        Control("pattern", "Pattern", "choice", "Random soup", choices=(*PATTERNS, OWN)),
        Control("tool", "Dragging", "choice", "Draws", choices=("Draws", "Erases", "Pans")),
        Control("rate", "Generations", "slider", 30, 1, 240, 1, unit="/s"),
        Control("rule", "Rule", "text", "B3/S23"),
        Control("size", "Board", "text", f"{USUAL_SIDE} x {USUAL_SIDE}"),
        Control("edges", "Edges", "choice", "Wrapped", choices=("Wrapped", "Dead")),
        Control("trails", "Trails", "toggle", True),
        Control("step", "Step", "button"),
        Control("clear", "Clear", "button"),
        Control("randomise", "Randomise", "button"),
        Control("fit", "Show all", "button"),
        Control("export", "Export RLE", "button"),
    )

    def __init__(self, seed: int = 0) -> None:
        super().__init__(seed)
        self._random = np.random.default_rng(seed)
        self._clock = Clock()
        self._own = Pattern(np.zeros((0, 0), bool))
        self._chosen_grid = Grid(USUAL_SIDE, USUAL_SIDE, wraps=True)
        """The user's board, to return to after a pattern that brought its own."""
        self._dragged_from: Array | None = None
        self._is_drawing = False
        self.set("pattern", self.values["pattern"])

    def set(self, name: str, value: Any) -> None:
        grid = self._chosen_grid
        if name == "pattern":
            shape = grid.height, grid.width
            self._load(self._own if value == OWN else PATTERNS[value](self._random, shape))
        elif name == "rule":
            self.board.rule = Rule.parse(value)
            value = str(self.board.rule)
        elif name == "edges":
            self.board.wraps = value == "Wrapped"
            self._chosen_grid = replace(grid, wraps=self.board.wraps)
        elif name == "size":
            return self._resize(Grid(*_sides(value), self.board.wraps))
        super().set(name, value)

    def open_text(self, text: str, filename: str) -> None:
        pattern = read_pattern(text, filename)
        self._load(pattern)
        self._own, self.values["pattern"] = pattern, OWN

    def _load(self, pattern: Pattern) -> None:
        grid = _grid_for(pattern, self._chosen_grid)
        cells = _placed(pattern.cells, grid, pattern.corner if pattern.grid else None)
        if np.count_nonzero(cells) < np.count_nonzero(pattern.cells):
            raise ValueError(f"the pattern lies outside its {grid.width} x {grid.height} board")
        self._show(Board(cells, pattern.rule, grid.wraps), pattern.generation)
        if pattern.cells.shape != cells.shape and pattern.grid is None:
            self.view.fit()

    def _resize(self, grid: Grid) -> None:
        """A pattern that fits is kept whole. Of a larger one, the middle is kept."""
        cells = self.board.cells
        resized = _placed(cells, grid)
        if np.count_nonzero(resized) < self.board.population:
            resized = _placed(cells[extent(cells)], grid)
        self._chosen_grid = grid
        self._show(Board(resized, self.board.rule, grid.wraps), self.board.generation)

    def _show(self, board: Board, generation: int) -> None:
        self.board, self.view, board.generation = board, View(board), generation
        self.values.update(
            rule=str(board.rule),
            size=f"{board.width} x {board.height}",
            edges="Wrapped" if board.wraps else "Dead",
        )

    def press(self, name: str) -> Download | None:
        old = self.board
        if name == "export":
            return Download("pattern.rle", write_rle(old))
        if name == "step":
            self._step(1)
        elif name == "fit":
            self.view.fit()
        else:
            cells = soup(self._random, (old.height, old.width), 0 if name == "clear" else 0.3)
            self.board = self.view.board = Board(cells, old.rule, old.wraps)
            self.view.forget()
            self.values["pattern"] = OWN if name == "clear" else "Random soup"
        return None

    def advance(self, seconds: float) -> None:
        if self.is_moving:
            self._step(self._clock.steps(seconds, self.values["rate"], MOST_STEPS))

    def _step(self, generations: int) -> None:
        for _ in range(generations):
            self.board.step()
        if generations:
            self.view.remember()

    @property
    def is_moving(self) -> bool:
        """Time stands still during a stroke, or what is drawn would die under the pen."""
        return not self._is_drawing

    def pointer(self, event: Pointer) -> bool:
        place = self.view.place_at(event.x, event.y, event.width, event.height)
        if event.action == "zoom":
            self.view.zoom(event.zoom, place)
            return True
        if event.button is None or event.action in ("up", "leave"):
            self._dragged_from, self._is_drawing = None, False
            return False
        start = place if self._dragged_from is None else self._dragged_from
        self._is_drawing = event.button == "left" and self.values["tool"] != "Pans"
        if self._is_drawing:
            self._stroke(start, place, is_alive=(self.values["tool"] == "Draws") != event.shift)
            self._dragged_from = place
        else:
            self.view.pan(start - place)
            self._dragged_from = start
        return True

    def _stroke(self, start: Array, end: Array, is_alive: bool) -> None:
        """A line of cells. The eraser widens as the view does, to stay usable from afar."""
        start, end = np.floor(start), np.floor(end)
        line = np.rint(np.linspace(start, end, int(np.abs(end - start).max()) + 1)).astype(np.intp)
        reach = 0 if is_alive else min(int(self.view.span / 100), 8)
        across, down = np.mgrid[-reach : reach + 1, -reach : reach + 1].reshape(2, -1, 1)
        self.board.write(line[:, 0] + across, line[:, 1] + down, is_alive)
        self.view.touch_up()

    def paint(self, width: int, height: int, background: RGB) -> Array:
        return self.view.paint(width, height, background, self.values["trails"])

    def status(self) -> dict[str, str]:
        board = self.board
        return {"Generation": f"{board.generation:,}", "Population": f"{board.population:,}"}


def _sides(text: str) -> tuple[int, int]:
    """Width and height from `300 x 200`, or from one number for a square."""
    pattern = r"(\d{1,9})(?:\s*[x*\N{MULTIPLICATION SIGN}]\s*(\d{1,9}))?"
    if found := re.fullmatch(pattern, text.strip().lower()):
        sides = int(found[1]), int(found[2] or found[1])
        if min(sides) >= 1 and max(sides) <= LONGEST_SIDE:
            return sides
    raise ValueError(
        f"Board: wanted sides from 1 to {LONGEST_SIDE}, such as 300 x 200, got {text[:40]!r}"
    )


def _grid_for(pattern: Pattern, chosen: Grid) -> Grid:
    """The board that the pattern asks for, or else the chosen one, enlarged if need be."""

    def side(asked: int, needed: int, offered: int) -> int:
        return asked or (offered if needed <= offered else min(needed + ROOM_TO_GROW, LONGEST_SIDE))

    asked = pattern.grid or Grid(0, 0, chosen.wraps)
    height, width = pattern.cells.shape
    return Grid(
        side(asked.width, width, chosen.width),
        side(asked.height, height, chosen.height),
        asked.wraps,
    )


def _placed(cells: Array, grid: Grid, corner: tuple[int, int] | None = None) -> Array:
    """`cells` on an empty board, with their corner so far from its middle, or else centred."""
    across, down = corner or (-(cells.shape[1] // 2), -(cells.shape[0] // 2))
    left, top = grid.width // 2 + across, grid.height // 2 + down
    board = np.zeros((grid.height, grid.width), bool)
    inside = cells[max(-top, 0) :, max(-left, 0) :]
    target = board[max(top, 0) :, max(left, 0) :][: inside.shape[0], : inside.shape[1]]
    target[...] = inside[: target.shape[0], : target.shape[1]]
    return board
