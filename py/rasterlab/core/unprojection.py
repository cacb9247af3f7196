"""From a point on the screen back into the world."""

from typing import Any, NamedTuple

from ..vec import Vec, transform
from .arguments import Array


class Rays(NamedTuple):
    """A camera's rays, by where they cross the screen."""

    is_perspective: bool
    eye: Vec
    forward: Vec
    across: tuple[float, ...]
    """A 3x3 `transform` from NDC to the point at depth 1 (orthographic: 0), relative to the eye."""

    def point_at(self, ndc: Vec, depth: Any) -> Vec:
        """The point on each ray at this depth, relative to the eye."""
        through = transform(self.across, ndc)
        return Vec(through * depth if self.is_perspective else through + self.forward * depth)


def rays_of(projection: Array, view: Array) -> Rays:
    """The rays of a camera with these (4, 4) matrices."""
    (scale_x, skew, shift_x, _), (_, scale_y, shift_y, _), _, (_, _, w_per_z, _) = (
        projection.tolist()
    )
    *axes, (x, y, z) = view[:3].T.tolist()
    across: list[float] = []
    for right, up, back in axes:  # undo the projection, then turn into the world
        per_x = right / scale_x
        per_y = (up - skew * per_x) / scale_y
        across += per_x, per_y, per_x * shift_x + per_y * shift_y + back * w_per_z
    eye = Vec([-(right * x + up * y + back * z) for right, up, back in axes])
    return Rays(w_per_z != 0, eye, Vec([-back for _, _, back in axes]), tuple(across))
