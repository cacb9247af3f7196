"""Everything that a picture depends on."""

from collections.abc import Callable
from typing import NamedTuple

from ..core.arguments import RGBA, Array
from ..core.unprojection import Rays
from ..vec import Vec
from ..world.texture import Filter
from .batches import Batch
from .lighting import DARKNESS, Lighting
from .tiles import Tile
from .uniforms import Uniforms
from .view import View, Viewport

Backdrop = Callable[[Vec, Array, Tile], None]
"""Paints a tile's colours where its z-buffer is empty."""


class Constants(NamedTuple):
    """What is the same for all fragments of a picture."""

    viewport: Viewport
    rays: Rays
    lighting: Lighting
    uniforms: Uniforms


class RenderPass(NamedTuple):
    """The fields that `rl.render` also has mean what they do there."""

    batches: list[Batch]
    view: View
    lighting: Lighting = DARKNESS
    background: RGBA = (0, 0, 0, 0)
    backdrops: tuple[Backdrop, ...] = ()
    samples: int = 1
    cull: bool | None = False
    textures: bool = True
    filter: Filter = "trilinear"
    uniforms: Uniforms = ()
    point_size: float = 2.0
    point_shape: str = "square"
    point_units: str = "pixels"
    depth_test: bool = True
    perspective_correct: bool = True
    threads: int | None = None

    @property
    def constants(self) -> Constants:
        return Constants(self.view.viewport, self.view.rays, self.lighting, self.uniforms)
