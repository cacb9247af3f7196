"""Ray against triangle.

A triangle is stored as three planes: its own, and two whose values at a point are the barycentric
weights of its first and second corners. A ray then needs one division and a few dot products.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from ..vec import Vec, dot, transform, vec
from .arguments import Array

EDGE_SLACK = 1e-5
"""In barycentric weight. Triangles overlap by this much, so that no ray slips between two."""


class Intersection(NamedTuple):
    """Where the line `origin + t * direction` meets the plane of a triangle."""

    t: Any
    weights: Vec
    """Barycentric."""
    is_inside: Any
    """False too for a triangle with no area, and for a ray that is parallel to the plane."""


def triangle_planes(corners: Array) -> Array:
    """(3, T, 4) the planes of (T, 3, 3) triangles, as a, b, c and d in `ax + by + cz + d`.

    The first gives the height above the triangle. Without an area, all three are zero.
    """
    first, second, third = corners.transpose(1, 0, 2)
    normal = np.cross(second - first, third - first)
    twice_area = np.linalg.norm(normal, axis=1, keepdims=True)
    per_area = np.divide(1, twice_area, out=np.zeros_like(twice_area), where=twice_area > 0)
    normal *= per_area
    # A corner's weight grows towards it from the opposite edge, which holds the third corner.
    opposite_edges = np.stack([third - second, first - third])
    slopes = np.stack([normal, *np.cross(normal, opposite_edges) * per_area])
    return np.concatenate([slopes, -(slopes * third).sum(axis=2, keepdims=True)], axis=2)


def intersect(origin: Vec, direction: Vec, planes: Sequence[Sequence[Any]]) -> Intersection:
    """Meet rays with triangles, from either side. `planes[k]` is a, b, c and d of plane k.

    Each of those, and each component of the ray, is a number or an array, so this runs in kernels.
    """
    own, first, second = map(tuple, planes)
    climb = dot(own[:3], direction)
    is_parallel = climb == 0
    t = -transform(own, origin).x / np.where(is_parallel, 1, climb)
    u, v = transform(first + second, origin + direction * t)
    weights = vec(u, v, 1 - u - v)
    is_inside = ~is_parallel & (np.minimum(np.minimum(u, v), weights.z) > -EDGE_SLACK)
    return Intersection(t, weights, is_inside)
