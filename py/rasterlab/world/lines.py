"""Line segments: paths, skeletons, axes and the edges of wireframes."""

import numpy as np
from numpy.typing import ArrayLike

from ..core import arguments
from ..core.arguments import Array, Color
from ..core.limits import MAX_TRIANGLES
from .material import Material
from .mesh import Mesh


class Lines(Mesh):
    """S segments between V points. They are unlit, anti-aliased and hidden by nearer surfaces.

    Args:
        points: (V, 3) positions. A segment that touches a NaN draws nothing.
        segments: (S, 2) rows of `points`. By default one polyline runs through them all.
        colors: One colour, (V, n) for each point, or else (S, n) or (S, 2, n) for each
            segment or its ends. They are sRGB, with alpha or not.
        width: In pixels.
    """

    width: float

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
            kind="lines",
            primitives=arguments.frozen(ends[:, [0, 1, 1]], np.int32),
            width=arguments.within("width", width, 0.1, 256),
        )
        vars(self)["colors"] = self._colors(colors)

    def _colors(self, given: Color) -> Array:
        points, segments = len(self.vertices), len(self.segments)
        colors = arguments.colors("colors", given, (), (points,), (segments,), (segments, 2))
        if colors.ndim == 3:
            return colors[:, [0, 1, 1]]
        is_by_segment = colors.ndim == 2 and len(colors) != points
        return colors[:, None].repeat(3, axis=1) if is_by_segment else super()._colors(colors)

    @property
    def segments(self) -> Array:
        """(S, 2) int32."""
        return self.primitives[:, :2]

    def __repr__(self) -> str:
        return f"<Lines of {len(self.vertices):,} points and {len(self.segments):,} segments>"


class Edges(Lines):
    """White hairlines along a mesh's edges. Each has its triangle's far corner too, to face by."""

    def __init__(self, mesh: Mesh, is_shared_once: bool) -> None:
        corners = mesh.faces[:, [[0, 1, 2], [1, 2, 0], [2, 0, 1]]].reshape(-1, 3)
        if is_shared_once:
            ends = np.sort(corners[:, :2]).astype(np.int64)
            corners = corners[np.sort(np.unique(ends @ (1 << 32, 1), return_index=True)[1])]
        Mesh.__init__(self, mesh.vertices, materials=_INK)
        vars(self).update(kind="lines", primitives=corners, width=1.0)


_INK = Material(is_unlit=True, alpha_mode="blend", name="ink")
