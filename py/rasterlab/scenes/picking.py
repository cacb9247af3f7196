"""What lies under the pointer."""

from typing import NamedTuple

import numpy as np

from ..core.arguments import Array
from ..world.mesh import Mesh
from .base import Pointer


class Hit(NamedTuple):
    corners: Array
    """(3,) rows of the mesh's vertices."""
    weights: Array
    """(3,) barycentric."""


def ray_under(event: Pointer) -> tuple[Array, Array]:
    """Origin and unit direction."""
    assert event.camera is not None
    return event.camera.ray(event.x, event.y, event.width, event.height)


def first_hit(mesh: Mesh, origin: Array, direction: Array) -> Hit | None:
    """Where a ray first meets a mesh, from either side."""
    # Seen along the ray, it is a point, and three edge functions say which faces cover it.
    across = np.linalg.svd(direction[None])[2][1:]
    x, y, depth = np.vstack([across, direction]) @ (mesh.vertices - origin).T
    x, y = x[mesh.faces.T], y[mesh.faces.T]  # (3, T)
    areas = x[[1, 2, 0]] * y[[2, 0, 1]] - x[[2, 0, 1]] * y[[1, 2, 0]]
    covering = np.flatnonzero((areas >= 0).all(axis=0) != (areas <= 0).all(axis=0))
    weights = (areas[:, covering] / areas[:, covering].sum(axis=0)).T
    depths = (depth[mesh.faces[covering]] * weights).sum(axis=1)
    if not (depths > 0).any():
        return None
    nearest = np.where(depths > 0, depths, np.inf).argmin()
    return Hit(mesh.faces[covering[nearest]], weights[nearest])
