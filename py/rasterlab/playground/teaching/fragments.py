"""Every fragment that competes for a pixel, where the z-buffer keeps only the winners."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ...api.outputs import Visibility
from ...core.arguments import Array
from ...pipeline.coverage import covered_by
from ...pipeline.fill import Covered
from ...pipeline.rasterize import is_solid
from ...pipeline.setup import Drawable
from ...pipeline.tiles import SUBPIXELS, Tile
from ...world.material import AlphaMode


class Candidates(NamedTuple):
    """N fragments of one batch."""

    drawable: Drawable
    alpha_mode: AlphaMode
    found: Covered
    corners: Array
    """(N, 3, 2) of each one's primitive, or of the piece of it that clipping left, in pixels."""
    is_clipped: Array
    is_solid: Array
    """False in a cut-out's holes."""


def candidates(seen: Visibility, tile: Tile) -> Iterator[Candidates]:
    """The fragments in a tile of the picture."""
    constants = seen.render_pass.constants
    for drawable in seen.scene:
        for mode, part in drawable.primitives.by_alpha_mode.items():
            # A fragment's label names only the triangle that it was clipped from. To learn its own
            # corners, rasterize again with labels that count the rows.
            rows = np.arange(len(part.corners), dtype=np.int32)
            numbered = part._replace(corners=np.c_[part.corners[:, :3], rows], first_label=0)
            for found in covered_by(numbered, tile):
                row = found.label + 0 * found.pixel
                vertices, numbers = part.corners[row, :3], part.corners[row, 3]
                found = found._replace(label=part.first_label + numbers)
                least = 0.499 * min(part.stroke.width, 1) if part.stroke else 0
                solid = np.broadcast_to(found.coverage, row.shape) > least
                if mode != "opaque":
                    cutoff = None if mode == "mask" else 0.0
                    solid = solid & is_solid(found, drawable.surface, constants, tile, cutoff)
                is_clipped = vertices[:, 0] >= len(drawable.primitives.vertices.screen)
                corners = part.screen[vertices, :2] / SUBPIXELS
                yield Candidates(drawable, mode, found, corners, is_clipped, solid)
