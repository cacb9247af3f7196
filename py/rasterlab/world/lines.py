"""Line segments: paths, skeletons, axes and the edges of wireframes."""

import numpy as np
from numpy.typing import ArrayLike

from ..core import arguments
from ..core.arguments import Array, Color
from ..core.limits import MAX_TRIANGLES
from .material import Material
from .mesh import Kind, Mesh


class Lines(Mesh):
    """S segments between V points. They are unlit, anti-aliased and hidden by nearer surfaces.

    Args:
        points: (V, 3) positions. A segment that touches a NaN draws nothing.
        segments: (S, 2) rows of `points`. By default one polyline runs through them all.
        colors: One colour, one for each point or else one for each segment, with alpha or not.
        width: In pixels.
    """

    width: float
    _primitives: Array

    def __init__(
        self,
        points: ArrayLike,
        segments: ArrayLike | None = None,
        colors: Color = "red",
        width: float = 2,
    ) -> None:
        super().__init__(arguments.numbers("points", points, ("V", 3)), materials=_INK)
        count = len(self.vertices)
        if segments is None:
            segments = np.arange(count - 1)[:, None] + (0, 1)
        ends = arguments.row_numbers("segments", segments, ("S", 2), count, "points")
        if len(ends) > MAX_TRIANGLES:
            raise ValueError(f"segments: wanted at most {MAX_TRIANGLES:,}, got {len(ends):,}")
        vars(self).update(
            _primitives=arguments.frozen(ends[:, [0, 1, 1]], np.int32),
            width=arguments.within("width", width, 0.1, 256),
        )
        vars(self)["colors"] = self._colors(colors)

    def _colors(self, given: Color) -> Array:
        colors = arguments.colors("colors", given, (), (len(self.vertices),), (len(self.segments),))
        is_by_segment = colors.ndim == 2 and len(colors) != len(self.vertices)
        return colors[:, None].repeat(3, axis=1) if is_by_segment else super()._colors(colors)

    @property
    def segments(self) -> Array:
        """(S, 2) int32."""
        return self._primitives[:, :2]

    @property
    def kind(self) -> Kind:
        return "lines"

    @property
    def primitives(self) -> Array:
        return self._primitives

    def __repr__(self) -> str:
        return f"<Lines of {len(self.vertices):,} points and {len(self.segments):,} segments>"


_INK = Material(is_unlit=True, name="ink")
