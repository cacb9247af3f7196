"""The size of a board, and where a pattern goes on it."""

import re

import numpy as np

from ...core.arguments import Array
from .board import LONGEST_SIDE
from .files import BoardShape, Pattern

ROOM_TO_GROW = 128


def sides_in(text: str) -> tuple[int, int]:
    """Width and height from `300 x 200`, or from one number for a square."""
    pattern = r"(\d{1,9})(?:\s*[x*\N{MULTIPLICATION SIGN}]\s*(\d{1,9}))?"
    if found := re.fullmatch(pattern, text.strip().lower()):
        sides = int(found[1]), int(found[2] or found[1])
        if min(sides) >= 1 and max(sides) <= LONGEST_SIDE:
            return sides
    raise ValueError(
        f"Board: wanted sides from 1 to {LONGEST_SIDE}, such as 300 x 200, got {text[:40]!r}"
    )


def shape_for(pattern: Pattern, chosen: BoardShape) -> BoardShape:
    """The board that the pattern asks for, or else the chosen one, enlarged if need be."""

    def side(asked: int, needed: int, offered: int) -> int:
        return asked or (offered if needed <= offered else min(needed + ROOM_TO_GROW, LONGEST_SIDE))

    asked = pattern.grid or BoardShape(0, 0, chosen.wraps)
    height, width = pattern.cells.shape
    return BoardShape(
        side(asked.width, width, chosen.width),
        side(asked.height, height, chosen.height),
        asked.wraps,
    )


def placed(cells: Array, grid: BoardShape, corner: tuple[int, int] | None = None) -> Array:
    """`cells` on an empty board, with their corner so far from its middle, or else centred."""
    across, down = corner or (-(cells.shape[1] // 2), -(cells.shape[0] // 2))
    left, top = grid.width // 2 + across, grid.height // 2 + down
    board = np.zeros((grid.height, grid.width), bool)
    inside = cells[max(-top, 0) :, max(-left, 0) :]
    target = board[max(top, 0) :, max(left, 0) :][: inside.shape[0], : inside.shape[1]]
    target[...] = inside[: target.shape[0], : target.shape[1]]
    return board
