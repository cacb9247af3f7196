"""One picture drawn in two ways, on either side of a vertical line."""

from collections.abc import Callable
from typing import Any, NamedTuple

from ..api.frame import Frame

DIVIDER = (255, 138, 107, 255)


class Side(NamedTuple):
    title: str
    options: dict[str, Any]
    """Arguments for `render`, which replace all others of their names."""


class Comparison(NamedTuple):
    left: Side
    right: Side
    split: float
    """The left side's share of the width."""

    def render(self, draw: Callable[..., Frame]) -> Frame:
        """The right side's frame, with the left side's colours laid over their share of it."""
        frame = draw(**self.right.options)
        width = frame.color.shape[1]
        column = round(self.split * width)
        if column > 0:
            frame.color[:, :column] = draw(**self.left.options).color[:, :column]
        if 0 < column < width:
            frame.color[:, column] = DIVIDER
        return frame
