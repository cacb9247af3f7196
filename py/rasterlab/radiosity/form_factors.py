"""Form factors from a point to one unoccluded shape, by formula. They run in kernels.

The point is at the origin, on a surface with the unit `normal`.
"""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from ..vec import Vec, cross, dot, length, mix


def to_disc(normal: Vec, centre: Vec, facing: Vec, area: Any) -> Any:
    """cos cos A / (pi r^2 + A): exact on the disc's axis, and close for any shape from afar."""
    squared = dot(centre, centre)
    cosines = np.maximum(dot(normal, centre), 0) * np.maximum(-dot(facing, centre), 0) / squared
    return cosines * area / (math.pi * squared + area)


def to_triangle(normal: Vec, corners: Sequence[Vec]) -> Any:
    """Lambert's formula, exact at any distance: a sum around the part above the horizon.

    It is 0 from behind the triangle.
    """
    total: Any = 0
    setting: Any = corners[0]
    rising: Any = corners[0]
    for start, end in zip(corners, [*corners[1:], corners[0]], strict=True):
        here, there = dot(normal, start), dot(normal, end)
        sets, rises = (here > 0) & (there <= 0), (here <= 0) & (there > 0)
        on_horizon = mix(start, end, here / np.where(sets | rises, here - there, 1))
        first, last = np.where(rises, on_horizon, start), np.where(sets, on_horizon, end)
        total = total + np.where((here > 0) | (there > 0), _edge_term(normal, first, last), 0)
        setting, rising = np.where(sets, on_horizon, setting), np.where(rises, on_horizon, rising)
    # What the horizon cuts off is replaced by an edge along it. Uncut, that edge has no length.
    return np.maximum(total + _edge_term(normal, setting, rising), 0) / (2 * math.pi)


def _edge_term(normal: Vec, start: Any, end: Any) -> Any:
    """The angle that an edge spans, times the cosine of its plane's tilt from the surface."""
    across = cross(end - start, start)
    sine = length(across)
    return np.arctan2(sine, dot(start, end)) * dot(normal, across) / (sine + 1e-30)
