"""A paper bird, and the transforms that make many of them fly."""

import numpy as np

from ..core.arguments import Array
from ..core.vectors import unit
from ..world.material import Material
from ..world.mesh import Mesh


def paper_bird() -> Mesh:
    """One unit long, heading along +z. Its wings are raised, so scaling y makes them flap."""
    nose, waist = (0, 0, 0.55), (0, 0, -0.15)
    left, right = (0.55, 0.3, -0.35), (-0.55, 0.3, -0.35)
    tail_left, tail_right = (0.13, 0, -0.55), (-0.13, 0, -0.55)
    corners = [nose, left, waist, nose, waist, right, nose, tail_left, tail_right]
    return Mesh(corners, np.arange(9).reshape(3, 3), materials=Material(specular=0))


def poses(position: Array, velocity: Array, lift: Array, size: float, flap: Array) -> Array:
    """(N, 4, 4) from (3, N) vectors: noses along `velocity`, backs towards `lift`."""
    ahead = unit(velocity.T).T
    left = unit(np.cross(lift, ahead, axis=0).T).T
    up = np.cross(ahead, left, axis=0)
    transforms = np.zeros((4, 4, position.shape[1]))
    for column, axis in enumerate([left * size, up * (size * flap), ahead * size, position]):
        transforms[:3, column] = axis
    transforms[3, 3] = 1
    return transforms.transpose(2, 0, 1)
