"""Primitives on the screen: what the clip stage hands to the rasterizer."""

from collections.abc import Iterator
from functools import reduce
from typing import Any, NamedTuple

import numpy as np

from ..core.arguments import Array
from ..fuser import each, only, take, take_row
from ..world.lines import Edges, Lines
from ..world.mesh import Mesh
from .assembly import Corner
from .fast_math import nearest_int
from .render_pass import RenderPass
from .tiles import SUBPIXELS, Tile

_WIDEST = 1 << 14
"""Pixels. A point that is sized in scene units grows no larger as it nears the eye."""


class Stroke(NamedTuple):
    """The shape that a primitive has around its corners."""

    shape: str
    """`"triangle"`, `"line"`, `"edge"` (a wireframe's hairline), `"square"` or `"round"`."""
    width: float = 0.0
    """In pixels."""
    width_per_nearness: float = 0.0
    """For points that shrink with distance."""

    @property
    def has_sides(self) -> bool:
        """An edge faces the way that its triangle does."""
        return self.shape in ("triangle", "edge")

    @property
    def is_line(self) -> bool:
        return self.shape in ("line", "edge")

    def radius_at(self, corner: Corner) -> Any:
        """In subpixels, and at least half a pixel."""
        width = np.clip(self.width + self.width_per_nearness * corner.nearness, 1, _WIDEST)
        return nearest_int(width * (SUBPIXELS / 2))

    def box_around(self, corners: tuple[Corner, ...]) -> tuple[Any, Any, Any, Any]:
        """Left, top, right and bottom in subpixels."""
        count = 3 if self.shape == "triangle" else 2 if self.is_line else 1
        xs, ys, _ = zip(*corners[:count], strict=True)
        left, top, right, bottom = (
            reduce(f, v) for f in (np.minimum, np.maximum) for v in (xs, ys)
        )
        if self.shape == "triangle":
            return left, top, right, bottom
        reach = self.radius_at(corners[0]) * (2 if self.is_line else 1) + self.is_line * SUBPIXELS
        return left - reach, top - reach, right + reach, bottom + reach


_TRIANGLE = Stroke("triangle")


def stroke_of(mesh: Mesh, render_pass: RenderPass) -> Stroke:
    if isinstance(mesh, Lines):
        return Stroke("edge" if isinstance(mesh, Edges) else "line", mesh.width)
    if mesh.kind == "triangles":
        return _TRIANGLE
    shape, size, view = render_pass.point_shape, render_pass.point_size, render_pass.view
    if render_pass.point_units == "pixels":
        return Stroke(shape, size)
    width = size * view.pixels_per_unit
    is_shrinking = view.viewport.is_perspective
    return Stroke(shape, 0.0, width / view.viewport.far) if is_shrinking else Stroke(shape, width)


class Projected(NamedTuple):
    """P primitives, or pieces of them, none of which crosses a clipping plane."""

    screen: Array
    """(V, 4) from the vertex stage."""
    corners: Array
    """(P, 4) three rows of `screen`, and what the primitive's label adds to `first_label`."""
    rows: Array
    """(P,) `packed_rows` of the picture, so that a tile can pass over most primitives quickly."""
    first_label: int
    stroke: Stroke
    layers: Array | None = None
    """(P,) which of several pictures each is drawn in."""
    is_fine: bool = False
    """Whether they are mostly so small that it is quicker to go through several side by side."""

    def where(self, is_wanted: Array) -> "Projected":
        """Some of the primitives."""
        layers = None if self.layers is None else self.layers[is_wanted]
        corners, rows = self.corners[is_wanted], self.rows[is_wanted]
        return self._replace(corners=corners, rows=rows, layers=layers)


class Primitive(NamedTuple):
    corners: tuple[Corner, ...]
    """Shifted so that the tile's samples lie on multiples of `SUBPIXELS`."""
    label: Any
    first_pixel: Any
    """Of its layer."""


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
