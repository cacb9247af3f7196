"""Splits triangles into smaller ones without opening a crack.

Whether an edge is split, and where, follows from that edge's two ends alone. So the triangles on
both sides of it always agree, and no vertex is left in the middle of a neighbour's edge.
"""

from collections.abc import Callable

import numpy as np

from ..core.arguments import Array
from ..core.vectors import dot, lengths
from .contacts import ON_THE_LINE, Contacts
from .triangles import NEXT, TriangleSoup, numbered


def distinct(triangles: TriangleSoup) -> TriangleSoup:
    """With corners that meet made equal, and without empty or repeated faces. The first stays."""
    ids = triangles.vertex_ids
    positions = triangles.corners.reshape(-1, 3)[numbered(ids.ravel())[0]]
    first = np.sort(numbered(np.sort(ids, axis=1))[0])
    welded = TriangleSoup(positions[ids[first]], triangles.parent[first])
    return welded[welded.areas > 1e-14]


def halved(corners: Array, edge: Array) -> Array:
    """(T, 2, 3, 3) each triangle split at the middle of one of its edges."""
    start, end, apex = _from_edge(corners, edge)
    return _halves(start, (start + end) / 2, end, apex)


def refined(triangles: TriangleSoup, limit: Callable[[Array], Array]) -> TriangleSoup:
    """Halved until no edge is longer than `limit` gives for its middle."""
    done = [triangles[np.arange(0)]]
    while len(triangles):
        corners, sizes = triangles.corners, lengths(triangles.edges)
        is_long = sizes > limit((corners + corners[:, NEXT]) / 2)
        is_split = is_long.any(axis=1)
        done.append(triangles[~is_split])
        halves = halved(corners[is_split], (sizes * is_long)[is_split].argmax(axis=1))
        triangles = TriangleSoup(halves.reshape(-1, 3, 3), triangles.parent[is_split].repeat(2))
    return _joined(done)


def cut(triangles: TriangleSoup, contacts: Contacts, overrun: float) -> TriangleSoup:
    """Split along each contact. A cut runs on by `overrun`, to finish the triangle it ends in."""
    for start, frame, length in zip(
        contacts.starts, contacts.frames, contacts.lengths, strict=True
    ):
        is_near = lengths(triangles.corners[:, 0] - start) < length + 3 * overrun
        done, rest = [triangles[~is_near]], triangles[is_near]
        while len(rest):
            # Along the contact, across it, and above the surface: (T, 3) each.
            along, across, above = (dot(rest.corners - start, axis) for axis in frame)
            is_crossed = np.minimum(across, across[:, NEXT]) < -ON_THE_LINE
            is_crossed &= np.maximum(across, across[:, NEXT]) > ON_THE_LINE
            is_crossed &= np.maximum(along, along[:, NEXT]) > -overrun / 2
            is_crossed &= np.minimum(along, along[:, NEXT]) < length + overrun / 2
            is_crossed &= np.maximum(abs(above), abs(above[:, NEXT])) < overrun / 8
            is_split = is_crossed.any(axis=1)
            done.append(rest[~is_split])
            a, b, apex = _from_edge(rest.corners[is_split], is_crossed[is_split].argmax(axis=1))
            to_a, to_b = (dot(end - start, frame[1])[:, None] for end in (a, b))
            pieces = _halves(a, (a * to_b - b * to_a) / (to_b - to_a), b, apex)
            rest = TriangleSoup(pieces.reshape(-1, 3, 3), rest.parent[is_split].repeat(2))
        triangles = _joined(done)
    return triangles


def _from_edge(corners: Array, edge: Array) -> tuple[Array, Array, Array]:
    """The start and end of one edge of each triangle, and the corner across from it."""
    rows = np.arange(len(corners))
    return corners[rows, edge], corners[rows, (edge + 1) % 3], corners[rows, (edge + 2) % 3]


def _halves(start: Array, middle: Array, end: Array, apex: Array) -> Array:
    return np.stack([start, middle, apex, middle, end, apex], axis=1).reshape(-1, 2, 3, 3)


def _joined(parts: list[TriangleSoup]) -> TriangleSoup:
    return TriangleSoup(
        np.concatenate([part.corners for part in parts]),
        np.concatenate([part.parent for part in parts]),
    )
