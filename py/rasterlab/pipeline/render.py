"""The pipeline, in order. Each stage is in the file of its name."""

from ..core.arguments import Array
from ..fuser import parallel
from .blend import blend
from .clip import clip
from .depth import DepthRule
from .rasterize import rasterize, z_buffer
from .render_pass import RenderPass
from .resolve import blank_image, resolve
from .setup import Drawable, set_up, set_up_batch
from .shade import shade
from .tiles import Tile, tile_around, tiles_of
from .vertex import vertex


def render(render_pass: RenderPass) -> Array:
    """Draw a picture: (H, W) int32 pixels, each four bytes of sRGB and alpha."""
    vertices = [vertex(batch, render_pass.view) for batch in render_pass.batches]
    primitives = clip(vertices, render_pass)
    scene = set_up(primitives, render_pass)

    region = render_pass.whole if render_pass.backdrops else _box_around(scene)
    image = blank_image(render_pass.whole, region, render_pass.background)

    def draw(tile: Tile) -> None:
        for coverage in rasterize(scene, tile, render_pass):
            shaded = shade(scene, coverage, render_pass)
            colors = blend(shaded)
            resolve(image, colors, coverage.tile, render_pass.background)

    tiles, threads = tiles_of(region, render_pass.samples, render_pass.threads, _is_quick(scene))
    parallel(draw, tiles, threads)
    return image


def depth_pass(
    render_pass: RenderPass, glass_cutoff: float | None = None, slope_bias: float = 0.0
) -> tuple[list[Drawable], Array]:
    """The stages as far as the z-buffer, for shadow maps, hemicubes and a frame's depth."""
    vertices = [vertex(batch, render_pass.view) for batch in render_pass.batches]
    scene = [
        set_up_batch(each, render_pass, is_shaded=False) for each in clip(vertices, render_pass)
    ]
    rule = DepthRule(render_pass.view.viewport.is_perspective, render_pass.depth_test, slope_bias)
    return scene, z_buffer(scene, render_pass.whole, rule, render_pass, glass_cutoff)


def _is_quick(scene: list[Drawable]) -> bool:
    return all(each.is_plain and not each.primitives.is_fine for each in scene)


def _box_around(scene: list[Drawable]) -> Tile:
    return tile_around([each.primitives.box for each in scene])
