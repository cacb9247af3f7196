"""The camera, in the form that the stages use."""

from typing import Any, NamedTuple

import numpy as np

from ..core.arguments import Array
from ..core.unprojection import Rays, rays_of
from ..vec import Vec, vec
from ..world.camera import Camera
from .lens import Lens, lens_of, through_lens
from .tiles import Tile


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


class View(NamedTuple):
    """A camera with its picture's size and its near and far planes settled."""

    camera: Camera
    viewport: Viewport
    world_to_clip: Array
    """(4, 4). Or (L, 4, 4) to draw one model from L places at once, into pictures end to end."""
    rays: Rays
    pixels_per_unit: float
    """How large one scene unit looks; in perspective, at depth 1."""
    lens: Lens | None = None

    @property
    def layer_count(self) -> int:
        """The L of `world_to_clip`."""
        return self.world_to_clip.size // 16

    @property
    def whole(self) -> Tile:
        """The picture as one tile."""
        width, height = self.viewport[:2]
        tile = Tile(0, 0, width, height, is_vast=width * height > 1 << 21)
        return through_lens(tile, self.lens)


def view_of(camera: Camera, bounds: Array, width: int, height: int, near_clip: bool = True) -> View:
    """The view of a scene that lies within the (2, 3) box `bounds`."""
    near, far = camera.depth_range(bounds)
    projection = camera.projection(width, height, near, far)
    lens = lens_of(camera, width, height)
    pixels_per_unit = float(projection[1, 1]) * height / 2
    if lens:
        projection[:2] *= lens.zoom
    rays = rays_of(projection, camera.view)
    return View(
        camera,
        Viewport(width, height, rays.is_perspective, near, far, near_clip),
        np.dot(projection, camera.view),
        rays,
        pixels_per_unit,
        lens,
    )
