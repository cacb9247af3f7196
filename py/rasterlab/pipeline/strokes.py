"""How wide lines and points are. A triangle has no stroke: it is just what its corners enclose."""

from typing import Any, NamedTuple

import numpy as np

from ..world.lines import Edges, Lines
from ..world.mesh import Mesh
from .fast_math import nearest_int
from .render_pass import RenderPass
from .tiles import SUBPIXELS

_WIDEST = 1 << 14
"""Pixels. A point that is sized in scene units grows no larger as it nears the eye."""


class Stroke(NamedTuple):
    """The shape that a line or a point has around its corners."""

    shape: str
    """`"line"`, `"edge"` (a wireframe's hairline), `"square"` or `"round"`."""
    width: float = 0.0
    """In pixels."""
    width_per_nearness: float = 0.0
    """For points that shrink with distance."""

    @property
    def is_line(self) -> bool:
        return self.shape in ("line", "edge")

    def radius_at(self, nearness: Any) -> Any:
        """In subpixels, and at least half a pixel."""
        width = np.clip(self.width + self.width_per_nearness * nearness, 1, _WIDEST)
        return nearest_int(width * (SUBPIXELS / 2))

    def reach_at(self, nearness: Any) -> Any:
        """Subpixels from its corners, past which it covers nothing."""
        radius = self.radius_at(nearness)
        return 2 * radius + SUBPIXELS if self.is_line else radius


def stroke_of(mesh: Mesh, render_pass: RenderPass) -> Stroke:
    """For a mesh of lines or points."""
    if isinstance(mesh, Lines):
        return Stroke("edge" if isinstance(mesh, Edges) else "line", mesh.width)
    shape, size, view = render_pass.point_shape, render_pass.point_size, render_pass.view
    if render_pass.point_units == "pixels":
        return Stroke(shape, size)
    width = size * view.pixels_per_unit
    is_shrinking = view.viewport.is_perspective
    return Stroke(shape, 0.0, width / view.viewport.far) if is_shrinking else Stroke(shape, width)
