"""The camera, in the form that the stages use."""

from typing import Any, NamedTuple

import numpy as np

from ..core.arguments import Array
from ..vec import Vec, transform, vec
from ..world.camera import Camera


class Viewport(NamedTuple):
    """All that it takes to get from clip space to the screen."""

    width: int
    height: int
    is_perspective: bool
    near: float
    far: float
    near_clip: bool = True

    def ndc_of(self, point: Vec) -> Vec:
        """From pixels to normalized device coordinates: -1 to 1 across the picture, with y up."""
        return vec(point.x * (2 / self.width) - 1, 1 - point.y * (2 / self.height))

    def depth_of(self, clip: Vec) -> Any:
        """The distance along the view axis, in scene units."""
        if self.is_perspective:
            return clip.w
        return self.near + (clip.z + 1) * ((self.far - self.near) / 2)


class Rays(NamedTuple):
    """Leads from a point on the screen back into the world."""

    is_perspective: bool
    eye: Vec
    forward: Vec
    across: tuple[float, ...]
    """A 3x3 `transform` from NDC to the point at depth 1 (orthographic: 0), relative to the eye."""

    def point_at(self, ndc: Vec, depth: Any) -> Vec:
        """The point on each ray at this depth, relative to the eye."""
        through = transform(self.across, ndc)
        return Vec(through * depth if self.is_perspective else through + self.forward * depth)


class View(NamedTuple):
    """A camera with its picture's size and its near and far planes settled."""

    camera: Camera
    viewport: Viewport
    world_to_clip: Array
    """(4, 4). Or (L, 4, 4) to draw one model from L places at once, into pictures end to end."""
    rays: Rays
    pixels_per_unit: float
    """How large one scene unit looks; in perspective, at depth 1."""

    @property
    def layer_count(self) -> int:
        return self.world_to_clip.size // 16


def view_of(camera: Camera, bounds: Array, width: int, height: int, near_clip: bool = True) -> View:
    """The view of a scene that lies within the (2, 3) box `bounds`."""
    near, far = camera.depth_range(bounds)
    projection, is_perspective = camera.projection(width, height, near, far), camera.is_perspective
    (scale_x, skew, shift_x, _), (_, scale_y, shift_y, _), *_ = projection.tolist()
    *axes, (x, y, z) = camera.view[:3].T.tolist()
    across: list[float] = []
    for right, up, back in axes:  # undo the projection, then turn into the world
        per_x = right / scale_x
        per_y = (up - skew * per_x) / scale_y
        across += per_x, per_y, per_x * shift_x + per_y * shift_y - back * is_perspective
    eye = Vec([-(right * x + up * y + back * z) for right, up, back in axes])
    return View(
        camera,
        Viewport(width, height, is_perspective, near, far, near_clip),
        np.dot(projection, camera.view),
        Rays(is_perspective, eye, Vec([-back for _, _, back in axes]), tuple(across)),
        scale_y * height / 2,
    )
