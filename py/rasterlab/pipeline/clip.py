"""The clip stage: drop the primitives that can't be seen, and cut those that cross a plane.

Clipping comes before the divide by w. The sides of the picture need none, because the rasterizer
only visits pixels that exist. Only a guard band far outside them does, to keep its sums exact.
"""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from ..core.arguments import Array
from ..vec import Vec
from ..world.material import ALPHA_MODES, AlphaMode
from .assembly import FARTHEST, Projected, packed_rows, select
from .batches import Batch
from .paint import alpha_modes_of, culled_faces, is_faded_by_tint
from .render_pass import RenderPass
from .strokes import stroke_of
from .tiles import SAMPLE_PATTERNS, SUBPIXELS, Tile
from .timings import timed
from .vertex import FAR, GUARDS, NEAR, Vertices, plane_distances, to_screen
from .view import Viewport

_SAMPLE_RANGES = {n: (min(map(min, p)), max(map(max, p))) for n, p in SAMPLE_PATTERNS.items()}
_FINE_PIXELS = 60
"""Of the box around a batch, for each primitive."""


class Pieces(NamedTuple):
    """Triangles that were cut from others."""

    corners: Array
    """(T, 3, 7) clip x, y, z, w, then the corner's three weights in the triangle it came from."""
    sources: Array
    """(T,) that triangle's row in `Primitives.origins`."""


class Primitives(NamedTuple):
    """The S primitives of a batch that may be seen. Their labels count on from `first_label`."""

    vertices: Vertices
    first_label: int
    origins: Array
    """(S, 2) the row of `mesh.primitives`; and twice the instance, plus 1 if its back shows."""
    corners: Array
    """(S, 4) rows of `vertices`, then the primitive's own row."""
    pieces: Pieces | None
    box: Tile
    """Nothing is drawn outside it."""
    by_alpha_mode: dict[AlphaMode, Projected]
    """What there is to rasterize."""
    is_fine: bool


@timed("clip")
def clip(batches: Iterable[Vertices], render_pass: RenderPass) -> list[Primitives]:
    """What is left of each batch, with labels that run in draw order through the whole scene."""
    kept, first_label = [], 0
    for vertices in batches:
        primitives = _clip_batch(vertices, first_label, render_pass)
        if len(primitives.origins):
            kept.append(primitives)
            first_label += len(primitives.origins)
    return kept


def _clip_batch(vertices: Vertices, first_label: int, render_pass: RenderPass) -> Primitives:
    batch, topology, viewport = vertices.batch, vertices.topology, render_pass.view.viewport
    stroke = None if topology.kind == "triangles" else stroke_of(batch.mesh, render_pass)
    most = len(topology.primitives) * (topology.copies or 1)
    origins, corners = np.empty((most, 2), np.int32), np.empty((most, 4), np.int32)
    rows, size = np.empty(most, np.int32), viewport[:2]
    totals = np.zeros(6, np.int32)
    culled = culled_faces(batch.mesh, render_pass.cull)
    has_lens = render_pass.view.lens is not None  # its samples may lie anywhere in a pixel
    samples = (0, SUBPIXELS - 1) if has_lens else _SAMPLE_RANGES[render_pass.samples]
    tables = vertices.clip, vertices.screen
    select(origins, corners, rows, totals, topology, *tables, size, stroke, samples, culled)

    count, must_clip, right, bottom, far_left, far_top = totals.tolist()
    origins, corners, rows = origins[:count], corners[:count], rows[:count]
    left, top = FARTHEST - far_left, FARTHEST - far_top
    box = Tile(left, top, right - left, bottom - top)
    projected, pieces = Projected(vertices.screen, corners, rows, first_label, stroke), None
    if must_clip:
        pieces = _clipped(_as_pieces(vertices, corners[rows == 0], topology.kind), viewport)
        projected = _with_pieces(projected, pieces, viewport)
    if must_clip or has_lens:
        box = Tile(0, 0, viewport.width, viewport.height)
    if count * _FINE_PIXELS > box.size * render_pass.view.layer_count:
        projected = projected._replace(is_fine=True)
    if render_pass.view.world_to_clip.ndim == 3:
        projected = projected._replace(layers=origins[projected.corners[:, 3], 1] >> 1)
    parts = _by_alpha_mode(projected, origins, batch)
    if "blend" in parts and not (projected.is_fine or projected.are_lines):
        parts["blend"] = _front_to_back(parts["blend"])
    return Primitives(
        vertices, first_label, origins, corners, pieces, box, parts, projected.is_fine
    )


def cut(pieces: Pieces, distance: Array) -> Pieces:
    """What is left where `distance`, given (T, 3) at the corners, is not negative."""
    is_inside = distance >= 0
    inside_count = is_inside.sum(axis=1)
    crossing = np.flatnonzero((inside_count == 1) | (inside_count == 2))
    keeps_tip = inside_count[crossing] == 1

    # Rotate the corners, which keeps the winding, so that `a` is alone on its side of the plane.
    alone = (is_inside[crossing] == keeps_tip[:, None]).argmax(axis=1)
    rotated = [(crossing, (alone + step) % 3) for step in range(3)]
    a, b, c = (pieces.corners[corner] for corner in rotated)  # (n, 7) each
    to_a, to_b, to_c = (distance[corner][:, None] for corner in rotated)

    # This form is the same from either end of an edge, so neighbours are cut at the same point.
    ab = (to_a * b - to_b * a) / (to_a - to_b)
    ac = (to_a * c - to_c * a) / (to_a - to_c)

    is_whole, sources = inside_count == 3, pieces.sources[crossing]
    kept = [(pieces.corners[is_whole], pieces.sources[is_whole])]
    for corners, wanted in (
        ((a, ab, ac), keeps_tip),
        ((ab, b, c), ~keeps_tip),
        ((ab, c, ac), ~keeps_tip & (b != c).any(axis=1)),  # of a line, only one piece is left
    ):
        kept.append((np.stack(corners, axis=1)[wanted], sources[wanted]))
    return Pieces(*map(np.concatenate, zip(*kept, strict=True)))


def _as_pieces(vertices: Vertices, corners: Array, kind: str) -> Pieces:
    """A line is cut as a triangle whose last two corners are the same."""
    order = [0, 1, 1 if kind == "lines" else 2]
    table = np.empty((len(corners), 3, 7))
    table[..., :4], table[..., 4:] = vertices.clip[corners[:, order]], np.eye(3)[order]
    return Pieces(table, corners[:, 3])


def _clipped(pieces: Pieces, viewport: Viewport) -> Pieces:
    """Cut against each plane in turn."""
    distances = plane_distances(_clip_coordinates(pieces), viewport)
    for plane in (NEAR, FAR, *GUARDS):
        if (distances[plane] < 0).any():
            pieces = cut(pieces, distances[plane])
            distances = plane_distances(_clip_coordinates(pieces), viewport)
    return pieces


def _clip_coordinates(pieces: Pieces) -> Vec:
    return Vec(pieces.corners[..., axis] for axis in range(4))


def _with_pieces(whole: Projected, pieces: Pieces, viewport: Viewport) -> Projected:
    """Pieces bear the label of the primitive that they came from, and are shaded as part of it."""
    count = len(pieces.sources)
    screen, corners = np.zeros((count, 3, 4), np.int32), np.empty((count, 4), np.int32)
    screen[..., :3] = np.stack(to_screen(_clip_coordinates(pieces), viewport), axis=2)
    corners[:, :3] = len(whole.screen) + np.arange(3 * count).reshape(-1, 3)
    corners[:, 3] = pieces.sources
    rows = np.full(count, packed_rows(0, viewport.height), np.int32)
    return whole._replace(
        screen=np.concatenate([whole.screen, screen.reshape(-1, 4)]),
        corners=np.concatenate([whole.corners, corners]),
        rows=np.concatenate([whole.rows, rows]),
    )


def _by_alpha_mode(
    projected: Projected, origins: Array, batch: Batch
) -> dict[AlphaMode, Projected]:
    of_faces = alpha_modes_of(batch.mesh)
    is_faded = [False] if batch.tints is None else is_faded_by_tint(batch.tints)
    if len(of_faces) == len(is_faded) == 1:
        return {"blend" if is_faded[0] else ALPHA_MODES[of_faces[0]]: projected}
    face, instance = origins[projected.corners[:, 3]].T
    is_faded_here = np.take(is_faded, instance >> 1, mode="clip")
    modes = np.where(
        is_faded_here, ALPHA_MODES.index("blend"), np.take(of_faces, face, mode="clip")
    )
    chosen = {mode: modes == number for number, mode in enumerate(ALPHA_MODES)}
    return {
        mode: projected.picked(np.flatnonzero(rows)) for mode, rows in chosen.items() if rows.any()
    }


def _front_to_back(projected: Projected) -> Projected:
    """Roughly. Each pixel's fragments then mostly arrive in order, and are quick to sort."""
    nearness = projected.screen[:, 2].view(np.float32).astype(np.float64)
    # The sum is exact, so that triangles with the same corners stay in draw order.
    a, b, c = (nearness.take(projected.corners[:, corner]) for corner in range(3))
    return projected.picked(np.argsort(-(a + b + c), kind="stable"))
