"""Groups the triangles of a dense mesh, so that the matrix grows with the room and not with them."""

import numpy as np

from ..arguments import Array
from .triangles import cells, lengths, means, numbered, totals


def clusters(
    points: Array, normals: Array, sheet: Array, is_small: Array, size: float, most: int
) -> tuple[Array, Array]:
    """The member at the heart of each cluster, and the cluster of each point.

    Small things share a cluster if they are on one sheet, face alike and lie in one cell of a grid.
    The cells grow from `size` until there are few enough. Anything else is a cluster by itself.
    """
    cluster = np.arange(len(points))
    small = np.flatnonzero(is_small)
    if not len(small):
        return cluster, cluster
    kind = np.column_stack([sheet[small], np.rint(normals[small] * 1.45).astype(np.int64)])
    while True:
        first, number = numbered(np.hstack([kind, cells(points[small], size)]))
        if len(first) <= most or size > 1:
            break
        size *= 1.3
    cluster[small] = len(points) + number
    cluster = numbered(cluster)[1]
    offsets = points - means(cluster, points, np.ones(len(points)))[cluster]
    inmost_first = np.argsort(lengths(offsets), kind="stable")
    return inmost_first[numbered(cluster[inmost_first])[0]], cluster


def blended(values: Array, edges: Array, is_free: Array, passes: int) -> Array:
    """Values at nodes, where each free one moves towards its neighbours along `edges` (E, 2)."""
    here, there = np.concatenate([edges, edges[:, ::-1]]).T
    here, there = here[is_free[here]], there[is_free[here]]
    counts = np.maximum(np.bincount(here, minlength=len(values)), 1)[:, None]
    for _ in range(passes):
        values = values + totals(here, values[there] - values[here], len(values)) / (2 * counts)
    return values
