"""The camera and the pixel grid, in the form that the stages use."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from ..core.arguments import Array
from ..vec import Vec, transform, vec
from ..world.camera import Camera
from .rounding import nearest_int

SUBPIXEL_BITS = 8
SUBPIXELS = 1 << SUBPIXEL_BITS

# fmt: off
_PATTERNS_IN_SIXTEENTHS = {
    1: [(0, 0)],
    2: [(4, 4), (-4, -4)],
    4: [(-2, -6), (6, -2), (-6, 2), (2, 6)],
    8: [(1, -3), (-1, 3), (5, 1), (-3, -5), (-5, 5), (-7, -1), (3, 7), (7, -7)],
}
# fmt: on
SAMPLE_PATTERNS = {
    count: [((8 + x) * SUBPIXELS // 16, (8 + y) * SUBPIXELS // 16) for x, y in offsets]
    for count, offsets in _PATTERNS_IN_SIXTEENTHS.items()
}
"""Direct3D's standard sample positions, in subpixels from a pixel's top left corner."""


class Viewport(NamedTuple):
    """The pixel grid. Pixel `y * width + x` is sampled at one point inside it."""

    width: int
    height: int
    sample_x: int = SUBPIXELS // 2
    sample_y: int = SUBPIXELS // 2

    @property
    def size(self) -> int:
        return self.width * self.height

    def point_of(self, pixel: Array, dtype: type = np.float32) -> Vec:
        """Where each pixel is sampled, in pixels from the top left corner of the picture."""
        row = nearest_int(pixel * (1 / self.width) + (0.5 / self.width - 0.5))
        x, y = vec(pixel - row * self.width, row).astype(dtype)
        return vec(x + self.sample_x / SUBPIXELS, y + self.sample_y / SUBPIXELS)

    def ndc_of(self, point: Vec) -> Vec:
        """Normalized device coordinates: -1 to 1 across the picture, with y up."""
        return vec(point.x * (2 / self.width) - 1, 1 - point.y * (2 / self.height))


class Rays(NamedTuple):
    """Leads from a point on the screen back into the world."""

    is_perspective: bool
    eye: Vec
    forward: Vec
    across: tuple[float, ...]
    """A 3x3 `transform` from NDC to the point at depth 1 (orthographic: 0), relative to the eye."""
    depth_scale: float
    depth_offset: float
    """Depth is clip w (orthographic: clip z) times the scale, plus the offset."""

    def point_at(self, ndc: Vec, depth: Any) -> Vec:
        """The point on each ray at this depth, relative to the eye."""
        through = transform(self.across, ndc)
        return Vec(through * depth if self.is_perspective else through + self.forward * depth)


@dataclass(frozen=True)
class View:
    """A camera with its near and far planes settled."""

    camera: Camera
    viewport: Viewport
    near: float
    far: float

    @classmethod
    def of(cls, camera: Camera, bounds: Array, width: int, height: int) -> "View":
        return cls(camera, Viewport(width, height), *camera.depth_range(bounds))

    @cached_property
    def projection(self) -> Array:
        width, height, *_ = self.viewport
        return self.camera.projection(width, height, self.near, self.far)

    @cached_property
    def world_to_clip(self) -> Array:
        # Homogeneous coordinates may be scaled freely. With w at most 1, float32 can hold them
        # whether the scene is measured in nanometres or in light years.
        scale = 1 / self.far if self.camera.is_perspective else 1
        return np.asarray(scale * (self.projection @ self.camera.view))

    @cached_property
    def rays(self) -> Rays:
        is_perspective, to_world = self.camera.is_perspective, self.camera.pose.tolist()[:3]
        (scale_x, skew, shift_x, _), (_, scale_y, shift_y, _), *_ = self.projection.tolist()
        across: list[float] = []
        for right, up, back, _ in to_world:  # undo the projection, then turn into the world
            per_x = right / scale_x
            per_y = (up - skew * per_x) / scale_y
            across += per_x, per_y, per_x * shift_x + per_y * shift_y - back * is_perspective
        half_range = (self.far - self.near) / 2
        depth = (self.far, 0.0) if is_perspective else (half_range, self.near + half_range)
        eye, forward = Vec([row[3] for row in to_world]), Vec([-row[2] for row in to_world])
        return Rays(is_perspective, eye, forward, tuple(across), *depth)
