"""What lies under the pointer."""

from typing import NamedTuple

import numpy as np

from ..core.arguments import Array
from ..core.rays import intersect, triangle_planes
from ..vec import Vec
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
    planes = triangle_planes(mesh.vertices[mesh.faces]).transpose(0, 2, 1)
    t, weights, is_inside = intersect(Vec(origin), Vec(direction), list(planes))
    hits = np.flatnonzero(is_inside & (t > 0))
    if not len(hits):
        return None
    nearest = hits[t[hits].argmin()]
    return Hit(mesh.faces[nearest], np.array([weight[nearest] for weight in weights]))
