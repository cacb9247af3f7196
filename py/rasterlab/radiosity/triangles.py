"""Loose triangles, and small tools for arrays of them.

The solver scales every model until its diagonal is 1, so each length here is a share of that.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from ..core.arguments import Array
from ..core.vectors import dot, lengths, unit
from ..core.welding import weld

WELD_SIZE = 2**-20
"""Corners about this close count as one vertex."""
NEXT = [1, 2, 0]
"""Edge k of a triangle runs from corner k to corner NEXT[k]."""


@dataclass(frozen=True)
class TriangleSoup:
    """T triangles, each with its own three corners."""

    corners: Array
    """(T, 3, 3)."""
    parent: Array
    """(T,) the row, in some coarser list, of the triangle that each is a piece of."""

    def __len__(self) -> int:
        return len(self.corners)

    def __getitem__(self, chosen: Any) -> "TriangleSoup":
        return TriangleSoup(self.corners[chosen], self.parent[chosen])

    @cached_property
    def edges(self) -> Array:
        """(T, 3, 3) vectors."""
        return self.corners[:, NEXT] - self.corners

    @cached_property
    def _crossed(self) -> Array:
        return np.cross(self.edges[:, 0], self.edges[:, 1])

    @cached_property
    def areas(self) -> Array:
        return lengths(self._crossed) / 2

    @cached_property
    def normals(self) -> Array:
        return unit(self._crossed)

    @cached_property
    def centres(self) -> Array:
        return np.asarray((self.corners[:, 0] + self.corners[:, 1] + self.corners[:, 2]) / 3)

    @cached_property
    def gradients(self) -> Array:
        """(T, 3, 3) how fast each corner's barycentric weight grows along x, y and z."""
        inward = np.cross(self.normals[:, None], self.edges[:, NEXT])
        return np.asarray(inward / (2 * self.areas[:, None, None]))

    @cached_property
    def vertex_ids(self) -> Array:
        """(T, 3) the same number wherever corners meet."""
        return weld(self.corners.reshape(-1, 3), WELD_SIZE)[1].reshape(-1, 3)

    def as_parents(self) -> "TriangleSoup":
        """Each as its own parent, so that pieces split from these will lead back here."""
        return TriangleSoup(self.corners, np.arange(len(self)))

    def with_backs(self) -> "TriangleSoup":
        """These, and then each again facing the other way."""
        return TriangleSoup(
            np.concatenate([self.corners, self.corners[:, ::-1]]), np.tile(self.parent, 2)
        )

    def barycentrics(self, rows: Array, points: Array) -> Array:
        """(N, 3) the weights of the corners of triangle `rows[n]` that give `points[n]`."""
        offsets = points - self.centres[rows]
        return np.asarray(1 / 3 + dot(self.gradients[rows], offsets[:, None]))


def numbered(keys: Array) -> tuple[Array, Array]:
    """The first row of each distinct key, and which of those each row has.

    [9, 4, 9] gives [1, 0] and [1, 0, 1].
    """
    _, first, number = np.unique(keys, return_index=True, return_inverse=True, axis=0)
    return first, number.ravel()


def totals(group: Array, values: Array, count: int = 0) -> Array:
    """(G, C) the sum of the rows of `values` (N, C) in each group."""
    return np.stack([np.bincount(group, column, count) for column in values.T], axis=1)


def means(group: Array, values: Array, weights: Array) -> Array:
    """(G, C) the weighted mean of the rows of `values` (N, C) in each group."""
    return totals(group, values * weights[:, None]) / np.bincount(group, weights)[:, None]


def connected(count: int, here: Array, there: Array) -> Array:
    """Number the groups, from 0, that `count` things form when `here[i]` is tied to `there[i]`."""
    root = np.arange(count)
    while (root[here] != root[there]).any():
        ends = root[here], root[there]
        np.minimum.at(root, np.maximum(*ends), np.minimum(*ends))
        while (root[root] != root).any():
            root = root[root]
    return np.asarray(np.cumsum(root == np.arange(count)) - 1)[root]
