"""How a picture's work is cut up. That changes how long it takes, and none of its bytes."""

from functools import reduce

from .render_pass import RenderPass
from .setup import Drawable
from .tiles import Tile, tiles_of

CACHED_PIXELS = 1 << 18
"""A tile of this many stays in the processor's cache from stage to stage."""
PIXELS_PER_BATCH = 1 << 14
PIXELS_PER_PRIMITIVE = 16
"""Each tile looks at every batch and primitive anew. It takes this many pixels to repay that."""


def layout_of(scene: list[Drawable], render_pass: RenderPass) -> tuple[Tile, list[Tile], int]:
    """The region outside which there is only plain background, its tiles, and their threads."""
    batches, view = [each.primitives for each in scene], render_pass.view
    boxes = [batch.box for batch in batches] or [Tile(0, 0, 0, 0)]
    region = view.whole if render_pass.backdrops else reduce(Tile.union, boxes)

    is_plain = all(each.is_plain and not each.primitives.is_fine for each in scene)
    cached = CACHED_PIXELS // min(render_pass.samples, 2)
    if any("blend" in batch.by_alpha_mode for batch in batches):
        cached //= 4  # for the lists of layers
    elif is_plain:
        cached *= 2  # no pixel has a colour of its own
    repaid = sum(PIXELS_PER_BATCH + PIXELS_PER_PRIMITIVE * len(batch.origins) for batch in batches)
    # A lens remembers each tile's samples, so its tiles must not change with what is in view.
    best = None if view.lens else max(cached, repaid)
    return region, *tiles_of(region, render_pass.threads, render_pass.samples, best, is_plain)
