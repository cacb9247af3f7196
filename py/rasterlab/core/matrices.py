"""4x4 transforms in homogeneous coordinates.

They act on column vectors, so `translate(...) @ rotate(...)` turns first and then moves. Space is
right-handed, a camera looks down its own -z, and clip space is OpenGL's: -w <= x, y, z <= w.
"""

import math

import numpy as np
from numpy.typing import ArrayLike

from . import arguments
from .arguments import Array


def translate(offset: ArrayLike) -> Array:
    """Move by `offset` (x, y, z)."""
    matrix = np.eye(4)
    matrix[:3, 3] = arguments.point("offset", offset)
    return matrix


def scale(factor: ArrayLike) -> Array:
    """Stretch about the origin by one factor, or by one for each axis."""
    factors = arguments.numbers("factor", factor, (), (3,), finite=True)
    return np.diag([*np.broadcast_to(factors, 3).astype(np.float64), 1.0])


def rotate(axis: ArrayLike, degrees: float) -> Array:
    """Turn about `axis`, counter-clockwise when it points at you (Rodrigues' formula)."""
    x, y, z = arguments.direction("axis", axis).tolist()
    angle = math.radians(arguments.within("degrees", degrees))
    cross = np.array([[0, -z, y, 0], [z, 0, -x, 0], [-y, x, 0, 0], [0, 0, 0, 0]])
    return np.asarray(np.eye(4) + math.sin(angle) * cross + (1 - math.cos(angle)) * (cross @ cross))


def rigid(R: ArrayLike, t: ArrayLike) -> Array:
    """Take X to `R @ X + t`. R is (3, 3), those nine row by row, or OpenCV's rotation vector."""
    vectors = ((3,), (3, 1), (1, 3))
    turn = arguments.numbers("R", R, (3, 3), (9,), *vectors, finite=True).astype(np.float64)
    matrix = translate(arguments.numbers("t", t, *vectors, finite=True).ravel())
    if turn.size == 9:
        matrix[:3, :3] = checked_rotation("R", turn.reshape(3, 3))
    elif turn.any():
        matrix @= rotate(turn.ravel(), math.degrees(np.linalg.norm(turn)))
    return matrix


def checked_rotation(name: str, matrix: Array) -> Array:
    if np.abs(matrix @ matrix.T - np.eye(3)).max() > 0.01 or np.linalg.det(matrix) < 0:
        raise ValueError(f"{name}: wanted a rotation, got a matrix that scales or mirrors")
    left, _, right = np.linalg.svd(matrix)  # the nearest true rotation, should digits be missing
    return np.asarray(left @ right)


def look_at(eye: ArrayLike, target: ArrayLike, up: ArrayLike = (0, 1, 0)) -> Array:
    """The view matrix: it moves `eye` to the origin and turns `target` onto -z."""
    origin = arguments.point("eye", eye)
    offset = origin - arguments.point("target", target)
    if not offset.any():
        raise ValueError(f"target: wanted a point other than eye, got {origin.tolist()} for both")
    back = _unit(offset)
    right = _cross(arguments.direction("up", up), back)
    if right @ right < 1e-24:
        # Looking straight along `up`: any roll is valid, so take the one that maps use.
        right = _cross(np.array([0, 0, -back[1]] if abs(back[1]) > 0.5 else [0, 1, 0]), back)
    right = _unit(right)
    view = np.eye(4)
    view[:3, :3] = right, _cross(back, right), back
    view[:3, 3] = -view[:3, :3] @ origin
    return view


def perspective(fov: float, aspect: float, near: float, far: float) -> Array:
    """View space to clip space. `fov` is vertical, in degrees; `aspect` is width over height."""
    focal = 1 / math.tan(math.radians(fov) / 2)
    return np.array(
        [
            [focal / aspect, 0, 0, 0],
            [0, focal, 0, 0],
            [0, 0, (far + near) / (near - far), 2 * far * near / (near - far)],
            [0, 0, -1, 0],  # w is the distance in front of the eye: the divide shrinks what is far
        ]
    )


def orthographic(height: float, aspect: float, near: float, far: float) -> Array:
    """View space to clip space with parallel rays. `height` scene units fill the image's height."""
    return np.array(
        [
            [2 / (height * aspect), 0, 0, 0],
            [0, 2 / height, 0, 0],
            [0, 0, 2 / (near - far), (far + near) / (near - far)],
            [0, 0, 0, 1],
        ]
    )


def _unit(vector: Array) -> Array:
    return vector / math.hypot(*vector.tolist())


def _cross(a: Array, b: Array) -> Array:
    # np.cross spends 30 times as long on its arguments, and this runs every frame.
    (ax, ay, az), (bx, by, bz) = a.tolist(), b.tolist()
    return np.array([ay * bz - az * by, az * bx - ax * bz, ax * by - ay * bx], np.float64)
