"""What is behind the scene: a picture, such as a photograph to check a pose against, or a sky."""

from functools import partial

import numpy as np

from ..core.arguments import Array
from ..core.color import LINEAR_OF_BYTE
from ..core.unprojection import Rays
from ..fuser import each, fused, only, take
from ..pipeline.colors import Colors
from ..pipeline.depth import NO_LABEL, label_of
from ..pipeline.environment_map import Placing, from_panorama
from ..pipeline.interpolation import within_unit
from ..pipeline.render_pass import Backdrop
from ..pipeline.tiles import Tile, pixels_of
from ..pipeline.tone_mapping import ToneMap, tone_mapped
from ..pipeline.view import View, Viewport
from ..vec import Vec, transform


def picture_backdrop(image: Array) -> Backdrop:
    """`image` is (H, W, 4) uint8, of the size that is drawn."""
    return partial(_paint, image.view(np.int32).ravel(), image.shape[1], LINEAR_OF_BYTE)


@fused
def _paint(image: Array, width: int, linear: Array, channels: Vec, _: Array, tile: Tile) -> None:
    for pixel, place in pixels_of(tile, width):
        packed = take(image, place)
        rgb = Vec(take(linear, packed >> shift & 255) for shift in (0, 8, 16))
        alpha = (packed >> 24 & 255).astype(np.float32) * (1 / 255)
        Colors(channels).put(pixel, (*(rgb * alpha), alpha) if len(channels) == 4 else rgb)


def environment_backdrop(image: Array, placing: Placing, tone_map: ToneMap, view: View) -> Backdrop:
    """`image` is a panorama, (H, W, 3) float32."""
    height, width, _ = image.shape
    panorama = image.reshape(-1, 3), width, height
    return partial(_paint_sky, panorama, placing, tone_map, view.viewport, view.rays)


@fused
def _paint_sky(
    panorama: tuple[Array, int, int],
    placing: Placing,
    tone_map: ToneMap,
    viewport: Viewport,
    rays: Rays,
    channels: Vec,
    keys: Array,
    tile: Tile,
) -> None:
    for pixel in each(keys):
        for keep in only(label_of(take(keys, pixel)) == NO_LABEL):
            ndc = viewport.ndc_of(tile.pinhole_point_of(keep(pixel)))
            ray = transform(rays.across, ndc) if rays.is_perspective else rays.forward + 0 * ndc.x
            light = from_panorama(*panorama, placing.turned(ray)) * placing.intensity
            Colors(channels).put(keep(pixel), within_unit(tone_mapped(light, tone_map)))
