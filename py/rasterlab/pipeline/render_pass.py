"""Everything that a picture depends on."""

from collections.abc import Callable
from typing import NamedTuple

from ..core.arguments import RGBA, Array
from ..vec import Vec
from ..world.texture import Filter
from .batches import Batch
from .lens import through_lens
from .lighting import DARKNESS, Lighting
from .tiles import Tile, whole_picture
from .uniforms import Uniforms
from .view import View

Backdrop = Callable[[Vec, Array, Tile], None]
"""Paints a tile's colours where its z-buffer is empty."""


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
    def whole(self) -> Tile:
        """The picture as one tile."""
        return through_lens(whole_picture(*self.view.viewport[:2]), self.view.lens)
