"""A picture behind the scene, such as the photograph that a pose is checked against."""

from functools import partial

import numpy as np

from ..core.arguments import Array
from ..core.color import srgb_to_linear
from ..fuser import fused, take
from ..pipeline.render_pass import Backdrop
from ..pipeline.shade import Colors
from ..pipeline.tiles import Tile, pixels_of
from ..vec import Vec

_LINEAR = srgb_to_linear(np.arange(256) / 255).astype(np.float32)


def picture_backdrop(image: Array) -> Backdrop:
    """`image` is (H, W, 4) uint8, of the size that is drawn."""
    return partial(_paint, image.view(np.int32).ravel(), image.shape[1], _LINEAR)


@fused
def _paint(image: Array, width: int, linear: Array, channels: Vec, _: Array, tile: Tile) -> None:
    for pixel, place in pixels_of(tile, width):
        packed = take(image, place)
        rgb = Vec(take(linear, packed >> shift & 255) for shift in (0, 8, 16))
        alpha = (packed >> 24 & 255).astype(np.float32) * (1 / 255)
        Colors(channels).put(pixel, (*(rgb * alpha), alpha) if len(channels) == 4 else rgb)
