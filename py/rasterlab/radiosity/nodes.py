"""The points where light is measured: one for each fan of corners that are shaded smoothly.

Neighbouring triangles share their nodes, so no stripe can show between them. At a crease or a
contact each side has a node of its own.
"""

import math
from dataclasses import dataclass

import numpy as np

from ..core.arguments import Array
from ..core.vectors import dot, lengths, unit
from .contacts import Contacts
from .triangles import NEXT, TriangleSoup, connected, totals

CREASE_DEGREES = 40
LIFT = 5e-5
"""Light is measured this far above its surface, which therefore can't block its view."""
INSET = 1e-3
"""On a boundary it is also measured this far inwards, clear of any wall that stands there."""


@dataclass(frozen=True)
class Nodes:
    """N nodes on T triangles."""

    of_corner: Array
    """(T, 3)."""
    eyes: Array
    """(N, 3) where light is measured for each."""
    normals: Array
    boundary: Array
    """(E, 2) the ends of each edge that has no smooth neighbour."""

    def __len__(self) -> int:
        return len(self.eyes)


def adjacent_edges(triangles: TriangleSoup, contacts: Contacts | None = None) -> Array:
    """(3 T,) for each edge, the edge that smoothly joins it from the other side, or -1."""
    ids = triangles.vertex_ids.astype(np.int64)
    forth, back = (ids << 32 | ids[:, NEXT]).ravel(), (ids[:, NEXT] << 32 | ids).ravel()
    order = np.argsort(forth)
    first = forth[order].searchsorted(back)
    adjacent = np.full(len(forth), -1)
    for step in range(4):  # a triangle's own back, and other walls, may share the edge
        other = order.take(first + step, mode="clip")
        rows = np.flatnonzero(forth[other] == back)
        cosines = dot(triangles.normals[rows // 3], triangles.normals[other[rows] // 3])
        smooth = rows[cosines > math.cos(math.radians(CREASE_DEGREES))]
        adjacent[smooth] = other[smooth]
    if contacts is not None:
        starts = triangles.corners.reshape(-1, 3)
        adjacent[contacts.cover(starts, starts + triangles.edges.reshape(-1, 3))] = -1
    return adjacent


def smooth_surfaces(adjacent: Array) -> Array:
    """(T,) a number for each smooth surface: triangles that are joined without a crease."""
    edges = np.flatnonzero(adjacent >= 0)
    return connected(len(adjacent) // 3, edges // 3, adjacent[edges] // 3)


def nodes_of(triangles: TriangleSoup, adjacent: Array) -> Nodes:
    # Joined edges run opposite ways: the start of one is the end of the other.
    end_of_edge = np.arange(len(adjacent)).reshape(-1, 3)[:, NEXT].ravel()
    joined, boundary = np.flatnonzero(adjacent >= 0), np.flatnonzero(adjacent < 0)
    node = connected(len(adjacent), joined, end_of_edge[adjacent[joined]])
    count = int(node.max()) + 1
    positions = np.empty((count, 3))
    positions[node] = triangles.corners.reshape(-1, 3)
    normals = unit(totals(node, triangles.normals.repeat(3, axis=0)))

    boundary_edges = triangles.edges.reshape(-1, 3)[boundary]
    inward = unit(np.cross(triangles.normals[boundary // 3], boundary_edges))
    ends = np.column_stack([node[boundary], node[end_of_edge[boundary]]])
    steps = totals(ends.ravel(), inward.repeat(2, axis=0), count)
    steps = steps * (INSET / np.maximum(lengths(steps), 0.1))[:, None]
    return Nodes(node.reshape(-1, 3), positions + steps + LIFT * normals, normals, ends)
