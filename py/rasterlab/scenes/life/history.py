"""Boards as short texts, for Undo, for links and for the page's store of drawings."""

import base64
import json
import zlib
from dataclasses import dataclass

import numpy as np

from .board import LONGEST_SIDE, Board
from .rule import Rule

VERSION = 1
MOST_MOMENTS, MOST_CHARACTERS = 500, 2**25


def text_of(board: Board) -> str:
    """JSON. Its `cells` are a bit each, row after row, compressed with zlib, in base64."""
    cells = base64.b64encode(zlib.compress(np.packbits(board.cells).tobytes(), 3)).decode()
    facts = {name: getattr(board, name) for name in ("width", "height", "wraps", "generation")}
    return json.dumps({"version": VERSION, **facts, "rule": str(board.rule), "cells": cells})


def board_in(text: str) -> Board:
    """The reverse of `text_of`. Nothing in `text` is trusted."""
    try:
        saved = json.loads(text)
        width, height, generation = (int(saved[key]) for key in ("width", "height", "generation"))
        if saved["version"] != VERSION or not all(0 < n <= LONGEST_SIDE for n in (width, height)):
            raise ValueError
        size = (width * height + 7) // 8
        packed = zlib.decompressobj().decompress(base64.b64decode(saved["cells"]), size)
        bits = np.unpackbits(np.frombuffer(packed, np.uint8, size), count=width * height)
        cells = bits.view(bool).reshape(height, width)
        return Board(cells, Rule.parse(saved["rule"]), bool(saved["wraps"]), generation)
    except (ValueError, KeyError, TypeError, AttributeError, OverflowError, zlib.error):
        raise ValueError(f"the drawing is damaged, or not in format {VERSION}") from None


@dataclass(frozen=True)
class Moment:
    """The board at one time."""

    text: str
    generation: int
    pattern: str
    """What the Pattern menu showed."""
    drawing: str | None = None
    """If the user made it: a name that all the stages of one drawing share."""


class History:
    """A line of moments, and a place in it."""

    def __init__(self) -> None:
        self._past: list[Moment] = []
        self._future: list[Moment] = []

    @property
    def now(self) -> Moment:
        return self._past[-1]

    def add(self, moment: Moment) -> None:
        """One with the present board takes the present's place, so that every Undo shows."""
        if self._past and moment.text == self.now.text:
            self._past.pop()
        self._past, self._future = [*self._past[1 - MOST_MOMENTS :], moment], []
        while sum(len(each.text) for each in self._past) > MOST_CHARACTERS:
            del self._past[0]

    def undo(self) -> None:
        if len(self._past) > 1:
            self._future.append(self._past.pop())

    def redo(self) -> None:
        if self._future:
            self._past.append(self._future.pop())
