"""Conway's Game of Life and its relatives: the controls, and drawing by hand."""

import copy
import secrets
import warnings
from dataclasses import replace
from typing import Any

import numpy as np

from ...core.arguments import RGB, Array
from ..base import Control, Download, FlatScene, Pointer
from ..clock import Clock
from .board import USUAL_SIDE, Board
from .files import BoardShape, Pattern, extent, read_pattern, write_rle
from .history import History, Moment, board_in, text_of
from .patterns import PATTERNS, nothing, soup
from .placing import placed, shape_for, sides_in
from .rule import Rule
from .view import BoardView

OWN = "Your own"
SOUP = "Random soup"
SCRIBBLES = "scribbles-"
"""Starts the name of a drawing that began on a random soup."""
SOUP_POPULATION = 10_000
"""A board with this many live cells is taken for a soup."""
LONGEST_IN_A_LINK = 12_000
"""Characters of a board's text. Mail and chat programs cut links that are much longer."""
MOST_STEPS = 16
"""In one frame: enough for the highest rate at the page's highest speed."""


class Life(FlatScene):
    summary = (
        "Each cell lives or dies by its eight neighbours. Click or drag to draw, which pauses it. "
        "Scroll to zoom, and right-drag to pan. Paste or drop a pattern from Golly or the LifeWiki."
    )
    file_types = (".rle", ".cells", ".drawing")
    controls = (
        Control("pattern", "Pattern", "choice", SOUP, choices=(*PATTERNS, OWN)),
        Control("tool", "Dragging", "choice", "Draws", choices=("Draws", "Erases", "Pans")),
        Control("rate", "Generations", "slider", 30, 1, 240, 1, unit="/s"),
        Control("rule", "Rule", "text", "B3/S23"),
        Control("size", "Board", "text", f"{USUAL_SIDE} x {USUAL_SIDE}"),
        Control("edges", "Edges", "choice", "Wrapped", choices=("Wrapped", "Dead")),
        Control("trails", "Trails", "toggle", True),
        Control("undo", "Undo", "button"),
        Control("redo", "Redo", "button"),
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
        self._history = History()
        self._own: Moment | None = None
        """The latest drawing, which the Pattern menu returns to."""
        self._chosen_shape = BoardShape(USUAL_SIDE, USUAL_SIDE, wraps=True)
        """The user's board, to return to after a pattern that brought its own."""
        self._dragged_from: Array | None = None
        self._before_stroke: Board | None = None
        self._load(PATTERNS[self.values["pattern"]](self._random, (USUAL_SIDE, USUAL_SIDE)))
        self._history.add(self._moment(self.board))

    def set(self, name: str, value: Any) -> None:
        before, grid = self._board_now(), self._chosen_shape
        if name == "pattern":
            if value == OWN and self._own:
                self._open(self._own.text)
            else:
                self._load(PATTERNS.get(value, nothing)(self._random, (grid.height, grid.width)))
            self._record(before, value, self._own.drawing if value == OWN and self._own else None)
        elif name == "size":
            self._resize(BoardShape(*sides_in(value), self.board.wraps))
            self._record(before, self.values["pattern"])
        elif name in ("rule", "edges"):
            if name == "rule":
                self.board.rule = Rule.parse(value)
            else:
                self.board.wraps = value == "Wrapped"
                self._chosen_shape = replace(grid, wraps=self.board.wraps)
            self._record(before, self.values["pattern"], self._drawing_on(before))
        else:
            super().set(name, value)

    def open_text(self, text: str, filename: str) -> None:
        before = self._board_now()
        if filename.lower().endswith(".drawing"):
            self._open(text)
            self.wants_pause = True
        else:
            self._load(read_pattern(text, filename))
        self._record(before, OWN, secrets.token_hex(8))

    def _open(self, text: str) -> None:
        self._show(board_in(text))
        if self.board.population < SOUP_POPULATION:
            self.view.fit()

    def _load(self, pattern: Pattern) -> None:
        grid = shape_for(pattern, self._chosen_shape)
        cells = placed(pattern.cells, grid, pattern.corner if pattern.grid else None)
        if np.count_nonzero(cells) < np.count_nonzero(pattern.cells):
            raise ValueError(f"the pattern lies outside its {grid.width} x {grid.height} board")
        self._show(Board(cells, pattern.rule, grid.wraps, pattern.generation))
        if pattern.cells.shape != cells.shape and pattern.grid is None:
            self.view.fit()

    def _resize(self, grid: BoardShape) -> None:
        """A pattern that fits is kept whole. Of a larger one, the middle is kept."""
        cells = self.board.cells
        resized = placed(cells, grid)
        if np.count_nonzero(resized) < self.board.population:
            resized = placed(cells[extent(cells)], grid)
        self._chosen_shape = grid
        self._show(Board(resized, self.board.rule, grid.wraps, self.board.generation))

    def _show(self, board: Board) -> None:
        self.board, self.view = board, BoardView(board)

    def _show_in_place(self, board: Board) -> None:
        """Keep the pan and zoom, if the board is of the same size."""
        if (board.width, board.height) != (self.board.width, self.board.height):
            return self._show(board)
        self.board = self.view.board = board
        self.view.forget()

    # Undo, and what outlasts the scene

    def _board_now(self) -> Board:
        return copy.deepcopy(self.board)

    def _moment(self, board: Board, drawing: str | None = None) -> Moment:
        return Moment(text_of(board), board.generation, self.values["pattern"], drawing)

    def _has_run(self, board: Board) -> bool:
        return board.generation != self._history.now.generation

    def _drawing_on(self, board: Board) -> str | None:
        """The drawing that a change to `board` goes on with. One that has run is left as drawn,
        except that scribbles on a random soup stay one drawing: each would hold a whole soup."""
        drawing = self._history.now.drawing
        is_soup = (drawing or "").startswith(SCRIBBLES) and board.population >= SOUP_POPULATION
        return None if self._has_run(board) and not is_soup else drawing

    def _new_drawing(self) -> str:
        return (SCRIBBLES if self.values["pattern"] == SOUP else "") + secrets.token_hex(8)

    def _record(self, before: Board, pattern: str, drawing: str | None = None) -> None:
        """After each change by the user."""
        if self._has_run(before):
            self._history.add(self._moment(before, None))
        self.values["pattern"] = pattern
        self._history.add(self._moment(self.board, drawing if self.board.population else None))
        self._follow_history()

    def _follow_history(self) -> None:
        board, now = self.board, self._history.now
        self._own = now if now.drawing else self._own
        self.values.update(
            pattern=now.pattern,
            rule=str(board.rule),
            size=f"{board.width} x {board.height}",
            edges="Wrapped" if board.wraps else "Dead",
        )

    def _travel(self, is_back: bool) -> None:
        """Undo or redo. A run of generations counts as one change."""
        if is_back and self._has_run(self.board):
            self._history.add(self._moment(self.board))
        earlier = self._history.now
        (self._history.undo if is_back else self._history.redo)()
        if self._history.now is not earlier:
            self._show_in_place(board_in(self._history.now.text))
            self._follow_history()
            self.wants_pause = True

    def saved(self) -> dict[str, Any]:
        """The board as the user last left it, before it ran."""
        now = self._history.now
        own = {"board": now.text, "drawing": now.drawing} if now.pattern == OWN else {}
        return {"life": {"view": self.view.saved(), **own}}

    def shared(self) -> dict[str, Any]:
        """The board as it is now."""
        if len(text := text_of(self.board)) <= LONGEST_IN_A_LINK:
            return {"life": {"view": self.view.saved(), "board": text}}
        warnings.warn(
            f"The link can't hold these {self.board.population:,} cells, so it opens on "
            f"{'an empty' if self.values['pattern'] == OWN else 'a new'} board. "
            "To pass them on, use Export RLE.",
            stacklevel=1,
        )
        return {"life": {}}

    def restore(self, state: dict[str, Any]) -> dict[str, Any]:
        values, saved = super().restore(state), state.get("life", {})
        for control in self.controls:
            if control.name in self.values and control.name in values:
                value = control.checked(values.pop(control.name))
                if value != self.values[control.name]:
                    self.set(control.name, value)
        if "board" in saved:
            self._show(board_in(saved["board"]))
        if saved.get("view") is not None:
            self.view.restore(saved["view"])
        self._history = History()
        self._history.add(self._moment(self.board, str(saved.get("drawing") or "") or None))
        if "board" in saved and self.values["pattern"] == OWN:
            self._own = self._history.now
        self._follow_history()
        return values

    def note(self) -> str:
        if self.board.words.any():
            return ""
        return "Every cell has died." if self.board.generation else "Click or drag to draw cells."

    @property
    def holds_work(self) -> bool:
        return self._own is not None

    def press(self, name: str) -> Download | None:
        old = self.board
        if name == "export":
            return Download("pattern.rle", write_rle(old))
        if name == "step":
            self._step(1)
        elif name == "fit":
            self.view.fit()
        elif name in ("undo", "redo"):
            self._travel(is_back=name == "undo")
        else:
            cells = soup(self._random, (old.height, old.width), 0 if name == "clear" else 0.3)
            self._show_in_place(Board(cells, old.rule, old.wraps))
            self._record(old, OWN if name == "clear" else SOUP)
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
        return self._before_stroke is None

    def pointer(self, event: Pointer) -> bool:
        place = self.view.place_at(event.x, event.y, event.width, event.height)
        if event.action == "zoom":
            self.view.zoom(event.zoom, place)
            return True
        if event.button is None or event.action in ("up", "cancel", "leave"):
            self._dragged_from = None
            return self._end_stroke(is_meant=event.action != "cancel")
        start = place if self._dragged_from is None else self._dragged_from
        if event.button == "left" and self.values["tool"] != "Pans":
            self._before_stroke = self._before_stroke or self._board_now()
            self._stroke(start, place, is_alive=(self.values["tool"] == "Draws") != event.shift)
            self._dragged_from = place
        else:
            self.view.pan(start - place)
            self._dragged_from = start
        return True

    def _stroke(self, start: Array, end: Array, is_alive: bool) -> None:
        """A line, one cell wide."""
        start, end = np.floor(start), np.floor(end)
        line = np.rint(np.linspace(start, end, int(np.abs(end - start).max()) + 1)).astype(np.intp)
        self.board.write(line[:, 0], line[:, 1], is_alive)
        self.view.touch_up()

    def _end_stroke(self, is_meant: bool) -> bool:
        before, self._before_stroke = self._before_stroke, None
        if before is None or np.array_equal(before.words, self.board.words):
            return False
        if is_meant:
            self._record(before, OWN, self._drawing_on(before) or self._new_drawing())
            self.wants_pause = True  # or a shape that takes several clicks would die half done
        else:
            self.board.words = before.words
            self.view.touch_up()
        return True

    def paint(self, width: int, height: int, background: RGB) -> Array:
        return self.view.paint(width, height, background, self.values["trails"])

    def status(self) -> dict[str, str]:
        board = self.board
        return {"Generation": f"{board.generation:,}", "Population": f"{board.population:,}"}
