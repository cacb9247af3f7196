"""Primitives on the screen: what the clip stage hands to the rasterizer."""

from collections.abc import Iterator
from functools import reduce
from typing import Any, NamedTuple

import numpy as np

from ..core.arguments import Array
from ..fuser import each, only, take, take_row
from .assembly import Corner
from .strokes import Stroke
from .tiles import Tile


class Projected(NamedTuple):
    """P primitives, or pieces of them, none of which crosses a clipping plane."""

    screen: Array
    """(V, 4) from the vertex stage."""
    corners: Array
    """(P, 4) three rows of `screen`, and what the primitive's label adds to `first_label`."""
    rows: Array
    """(P,) `packed_rows` of the picture, so that a tile can pass over most primitives quickly."""
    first_label: int
    stroke: Stroke | None
    """None for triangles."""
    layers: Array | None = None
    """(P,) which of several pictures each is drawn in."""
    is_fine: bool = False
    """Whether they are mostly so small that it is quicker to go through several side by side."""

    @property
    def are_lines(self) -> bool:
        return self.stroke is not None and self.stroke.is_line

    def picked(self, numbers: Array) -> "Projected":
        """These of the primitives, in this order."""
        layers = None if self.layers is None else self.layers.take(numbers)
        corners, rows = self.corners.take(numbers, axis=0), self.rows.take(numbers)
        return self._replace(corners=corners, rows=rows, layers=layers)


class Primitive(NamedTuple):
    corners: tuple[Corner, ...]
    """Shifted so that the tile's samples lie on multiples of `SUBPIXELS`."""
    label: Any
    first_pixel: Any
    """Of its layer."""


def box_around(corners: tuple[Corner, ...], stroke: Stroke | None) -> tuple[Any, Any, Any, Any]:
    """Left, top, right and bottom in subpixels."""
    xs, ys, _ = zip(*corners[: 3 if stroke is None else 2], strict=True)
    left, top, right, bottom = (reduce(f, v) for f in (np.minimum, np.maximum) for v in (xs, ys))
    if stroke is None:
        return left, top, right, bottom
    reach = stroke.reach_at(corners[0])
    return left - reach, top - reach, right + reach, bottom + reach


def packed_rows(top: Any, bottom: Any) -> Any:
    return top << 16 | bottom


def primitives_in(projected: Projected, tile: Tile) -> Iterator[Primitive]:
    """Loop over the primitives that reach into a tile's rows."""
    for index in each(projected.rows):
        rows = take(projected.rows, index)
        for keep in only((rows >> 16 < tile.bottom) & (rows & 0xFFFF > tile.top)):
            *vertices, number = take_row(projected.corners, keep(index))
            corners = tuple(
                Corner(x - tile.sample_x, y - tile.sample_y, bits.view(np.float32))
                for x, y, bits, _ in (take_row(projected.screen, row) for row in vertices)
            )
            layer = 0 if projected.layers is None else take(projected.layers, keep(index))
            yield Primitive(corners, projected.first_label + number, layer * tile.size)
