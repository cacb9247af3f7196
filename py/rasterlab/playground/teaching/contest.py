"""Every fragment that competes for a pixel. The depth stage keeps only the winners."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ...core.arguments import Array
from ...pipeline.alpha import is_present
from ...pipeline.draw import Batch, Drawing
from ...pipeline.fill import Fill, Fragments, fragments
from ...pipeline.setup import Triangles, drawable
from ...pipeline.view import SUBPIXELS


class Entrants(NamedTuple):
    """N fragments of one batch."""

    batch: Batch
    found: Fragments
    corners: Array
    """(N, 3, 2) of each one's triangle or clipped piece, in pixels, as the fill had them."""
    is_solid: Array
    """False in a cut-out's holes."""


def entrants(drawing: Drawing, pixel: int | None = None) -> Iterator[Entrants]:
    """The fragments at one pixel, or at all of them."""
    viewport = drawing.view.viewport
    to_corner = (viewport.sample_x, viewport.sample_y)
    for batch in drawing.batches:
        geometry, alpha_mode, triangles = batch
        for triangle in drawable(triangles, viewport, drawing.options.cull):
            # A fragment names only the triangle that it was clipped from. To learn its own corners,
            # fill again with ids that count the rows of this table.
            columns = [(*c[:2], c.nearness.view(np.int32), 0 * c.x) for c in triangle.corners]
            screen = np.moveaxis(np.array(columns, np.int32), 2, 0).copy()  # (T, 3, 4)
            screen[..., :2] += to_corner
            corners, labels = screen[..., :2] / SUBPIXELS, triangle.label
            if pixel is not None:
                centre = np.add(divmod(pixel, viewport.width)[::-1], 0.5)
                reach = triangles.point_size or 0
                is_past_least = (corners <= centre + reach).any(axis=1)
                is_near = np.all(is_past_least & (corners >= centre - reach).any(axis=1), axis=1)
                screen, corners, labels = screen[is_near], corners[is_near], labels[is_near]
            faces = np.arange(3 * len(screen), dtype=np.int32).reshape(-1, 3)
            numbered = Triangles(screen.reshape(-1, 4), faces, point_size=triangles.point_size)
            for found in fragments(numbered, Fill(viewport)):
                kept = np.flatnonzero(found.pixel == (found.pixel if pixel is None else pixel))
                if not len(kept):
                    continue
                row = found.label[kept] >> 1
                found = Fragments(found.pixel[kept], labels[row], found.nearness[kept])
                is_solid = np.ones(len(row), bool)
                if alpha_mode != "opaque":
                    surface = drawing.surface(geometry, "unlit")
                    is_solid &= is_present(
                        found, surface, drawing.environment, alpha_mode == "mask"
                    )
                yield Entrants(batch, found, corners[row], is_solid)
