"""The pipeline, in order. Each stage is in the file of its name."""

from ..core.arguments import Array
from ..fuser import parallel
from .blend import blend
from .clip import clip
from .depth import DepthRule
from .layout import layout_of
from .rasterize import rasterize, z_buffer
from .render_pass import RenderPass
from .resolve import blank_image, resolve
from .setup import Drawable, set_up
from .shade import shade
from .tiles import Tile
from .vertex import vertex


def render(render_pass: RenderPass) -> Array:
    """Draw a picture: (H, W) int32 pixels, each four bytes of sRGB and alpha."""
    vertices = [vertex(batch, render_pass.view) for batch in render_pass.batches]
    primitives = clip(vertices, render_pass)
    scene = set_up(primitives, render_pass)

    region, tiles, threads = layout_of(scene, render_pass)
    image = blank_image(render_pass.view.viewport, region, render_pass.background)

    def draw(tile: Tile) -> None:
        for coverage in rasterize(scene, tile, render_pass):
            shaded = shade(scene, coverage, render_pass)
            samples = blend(shaded)
            resolve(image, samples, coverage.tile, render_pass.background)

    parallel(draw, tiles, threads)
    return image


def depth_pass(
    render_pass: RenderPass,
    glass_cutoff: float | None = None,
    slope_bias: float = 0.0,
    dtype: type | None = None,
) -> tuple[list[Drawable], Array]:
    """The stages as far as the z-buffer, for shadow maps, hemicubes and a frame's depth.

    With a `dtype`, the scene is also set up to be shaded, at that precision.
    """
    vertices = [vertex(batch, render_pass.view) for batch in render_pass.batches]
    primitives = clip(vertices, render_pass)
    scene = set_up(primitives, render_pass, dtype, dtype is not None)
    rule = DepthRule(render_pass.view.viewport.is_perspective, render_pass.depth_test, slope_bias)
    return scene, z_buffer(scene, render_pass.view.whole, rule, render_pass, glass_cutoff)
