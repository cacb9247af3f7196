"""Clipping, before the divide. Against one plane a triangle becomes none, one or two.

The sides of the picture need no clipping, because the fill only visits pixels that exist. Only a
guard band far outside them does, to keep the arithmetic exact.
"""

from typing import NamedTuple

import numpy as np

from ..core.arguments import Array
from ..fuser import fused, length, only, put
from ..vec import Vec
from .setup import Triangles, assembled, needs_clipping
from .vertex import FAR, GUARDS, NEAR, Projection, plane_distances, to_clip, to_screen
from .view import Viewport


class Pieces(NamedTuple):
    corners: Array
    """(T, 3, 7) clip x, y, z, w, then the corner's three weights in the triangle it came from."""
    ids: Array
    """(T,) that triangle's id."""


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

    is_whole, ids = inside_count == 3, pieces.ids[crossing]
    kept = [(pieces.corners[is_whole], pieces.ids[is_whole])]
    for corners, wanted in (
        ((a, ab, ac), keeps_tip),
        ((ab, b, c), ~keeps_tip),
        ((ab, c, ac), ~keeps_tip),
    ):
        kept.append((np.stack(corners, axis=1)[wanted], ids[wanted]))
    return Pieces(*map(np.concatenate, zip(*kept, strict=True)))


def clipped(pieces: Pieces, projection: Projection) -> Pieces:
    """Cut against each plane in turn."""
    distances = plane_distances(_clip_coordinates(pieces), projection)
    for plane in (NEAR, FAR, *GUARDS):
        if (distances[plane] < 0).any():
            pieces = cut(pieces, distances[plane])
            distances = plane_distances(_clip_coordinates(pieces), projection)
    return pieces


def pieces_of(
    batch: Triangles, positions: Array, matrices: Array, projection: Projection
) -> Triangles | None:
    """The batch that stands in for those triangles of `batch` that cross a clipping plane."""
    id_plus_one = np.zeros((batch.instances or 1) * len(batch.faces), np.int32)
    _mark_crossing(id_plus_one, batch, projection.viewport)
    crossing = np.flatnonzero(id_plus_one)
    if not len(crossing):
        return None
    instance, face = np.divmod(crossing, len(batch.faces))
    matrix = tuple(matrices.reshape(-1, 16)[instance].T[..., None])  # 16 of (n, 1)
    position = tuple(np.moveaxis(positions[batch.faces[face]], 2, 0))  # 3 of (n, 3)
    corners = np.empty((len(crossing), 3, 7))
    corners[..., :4] = np.stack(tuple(to_clip(matrix, position, projection)), axis=2)
    corners[..., 4:] = np.eye(3)
    if batch.mirrors is not None:
        is_mirrored = batch.mirrors[instance] == 1
        corners[is_mirrored] = corners[is_mirrored, ::-1]
    return _projected(clipped(Pieces(corners, id_plus_one[crossing] - 1), projection), projection)


@fused
def _mark_crossing(id_plus_one: Array, batch: Triangles, viewport: Viewport) -> None:
    for triangle in assembled(batch, viewport):
        place = triangle.face + triangle.instance * length(batch.faces)
        for keep in only(needs_clipping(triangle)):
            put(id_plus_one, keep(place), keep(triangle.id) + 1)


def _clip_coordinates(pieces: Pieces) -> Vec:
    return Vec(pieces.corners[..., axis] for axis in range(4))


def _projected(pieces: Pieces, projection: Projection) -> Triangles:
    screen = np.zeros((len(pieces.ids), 3, 4), np.int32)
    screen[..., :3] = np.stack(to_screen(_clip_coordinates(pieces), projection), axis=2)
    # An edge is part of an original one if the same weight is zero at both of its ends.
    is_zero = pieces.corners[..., 4:] == 0
    is_original = (is_zero & is_zero[:, [1, 2, 0]]).any(axis=2)
    return Triangles(
        screen=screen.reshape(-1, 4),
        faces=np.arange(3 * len(screen), dtype=np.int32).reshape(-1, 3),
        face_ids=pieces.ids,
        original_edges=(is_original @ (1, 2, 4)).astype(np.int32),
    )
