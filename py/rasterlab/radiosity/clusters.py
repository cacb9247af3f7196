"""Groups the triangles of a dense mesh, so that the work follows its area and not their number."""

import numpy as np

from ..core.arguments import Array
from ..core.vectors import dot, lengths
from ..core.welding import grid_cells, weld
from .triangles import NEXT, TriangleSoup, means, numbered, totals


def clusters(
    points: Array, normals: Array, surface: Array, is_small: Array, size: float, most: int
) -> tuple[Array, Array]:
    """The most central member of each cluster, and the cluster of each point.

    Small members share a cluster if they are on one surface, have similar normals and lie in one
    cell of a grid. The cells grow from `size` until there are at most `most`. Any other member is
    a cluster by itself.
    """
    cluster = np.arange(len(points))
    small = np.flatnonzero(is_small)
    if not len(small):
        return cluster, cluster
    direction = np.rint(normals[small] * 1.45).astype(np.int64)  # one of 26
    kind = np.column_stack([surface[small], direction])
    while True:
        first, number = numbered(np.hstack([kind, grid_cells(points[small], size)]))
        if len(first) <= most or size > 1:
            break
        size *= 1.3
    cluster[small] = len(points) + number
    cluster = numbered(cluster)[1]
    offsets = points - means(cluster, points, np.ones(len(points)))[cluster]
    central_first = np.argsort(lengths(offsets), kind="stable")
    return central_first[numbered(cluster[central_first])[0]], cluster


def simplified(
    triangles: TriangleSoup, is_small: Array, coarsest: float, most: int
) -> TriangleSoup:
    """With about `most` small triangles left, by merging their vertices within a grid's cells.

    The parents of the result are rows of `triangles`.
    """
    if is_small.sum() <= most:
        return triangles.as_parents()
    ids = triangles.vertex_ids
    positions = triangles.corners.reshape(-1, 3)[numbered(ids.ravel())[0]]
    is_fixed = np.zeros(len(positions), bool)
    is_fixed[ids[~is_small]] = True
    for size in np.geomspace(coarsest / 16, coarsest, 13):
        cell = np.where(is_fixed, -1 - np.arange(len(positions)), weld(positions, size)[1])
        merged = numbered(cell)[1][ids]
        rows = np.flatnonzero((merged != merged[:, NEXT]).all(axis=1))
        if is_small[rows].sum() <= most:
            break
    return TriangleSoup(_quadric_centres(triangles, merged.ravel(), size)[merged[rows]], rows)


def _quadric_centres(triangles: TriangleSoup, group: Array, reach: float) -> Array:
    """For each group of corners, the point nearest to all of their triangles' planes.

    Least squares, after Lindstrom (2000). A plain mean would round off a room's corners, and light
    would escape there.
    """
    corners, normals = triangles.corners.reshape(-1, 3), triangles.normals.repeat(3, axis=0)
    areas = triangles.areas.repeat(3)
    middles = means(group, corners, areas)
    heights = dot(corners - middles[group], normals)[:, None]
    spans = means(group, (normals[:, :, None] * normals[:, None]).reshape(-1, 9), areas)
    pulls = means(group, normals * heights, areas)
    steps = np.linalg.solve(spans.reshape(-1, 3, 3) + 1e-3 * np.eye(3), pulls[..., None])[..., 0]
    return np.asarray(middles + steps.clip(-reach, reach))


def smoothed(values: Array, edges: Array, is_free: Array, passes: int) -> Array:
    """Values at nodes, where each free one moves towards its neighbours along `edges` (E, 2)."""
    here, there = np.concatenate([edges, edges[:, ::-1]]).T
    here, there = here[is_free[here]], there[is_free[here]]
    counts = np.maximum(np.bincount(here, minlength=len(values)), 1)[:, None]
    for _ in range(passes):
        values = values + totals(here, values[there] - values[here], len(values)) / (2 * counts)
    return values
