"""Rotations as quaternions (x, y, z, w), which is how scene graphs store and animate them."""

import numpy as np

from .arguments import Array


def compose(translations: Array, quaternions: Array, scales: Array) -> Array:
    """(N, 4, 4) that scale, rotate, then move. Each argument has N rows, or one for all."""
    x, y, z, w = quaternions.T.astype(np.float64)
    xx, yy, zz, xy, xz, yz, xw, yw, zw = (
        x * x,
        y * y,
        z * z,
        x * y,
        x * z,
        y * z,
        x * w,
        y * w,
        z * w,
    )
    turned = [
        [-yy - zz, xy - zw, xz + yw],
        [xy + zw, -xx - zz, yz - xw],
        [xz - yw, yz + xw, -xx - yy],
    ]
    twice = 2 / np.maximum(xx + yy + zz + w * w, 1e-30)  # so that any length will do
    rotations = np.identity(3) + (twice * np.array(turned)).transpose(2, 0, 1)
    matrices = np.zeros((max(len(translations), len(quaternions), len(scales)), 4, 4))
    matrices[:, :3, :3] = rotations * scales[:, None, :]
    matrices[:, :3, 3] = translations
    matrices[:, 3, 3] = 1
    return matrices


def decompose(matrix: Array) -> tuple[Array, Array, Array]:
    """The translation, quaternion and scale that `compose` turns into a (4, 4) with no shear."""
    scale = np.linalg.norm(matrix[:3, :3], axis=0)
    scale[0] *= -1 if np.linalg.det(matrix[:3, :3]) < 0 else 1
    rotation = matrix[:3, :3] / np.where(scale == 0, 1, scale)
    # Bar-Itzhack's method, which has no special cases: the quaternion is an eigenvector of this.
    trace, axis = np.trace(rotation), (rotation - rotation.T)[[2, 0, 1], [1, 2, 0]]
    symmetric = np.block(
        [[rotation + rotation.T - trace * np.identity(3), axis[:, None]], [axis, trace]]
    )
    return matrix[:3, 3], np.linalg.eigh(symmetric).eigenvectors[:, -1], scale


def slerp(starts: Array, ends: Array, amounts: Array) -> Array:
    """(N, 4) unit quaternions that turn at a steady rate, the short way. `amounts` is (N, 1)."""
    cosines = (starts * ends).sum(axis=1, keepdims=True)
    angles = np.arccos(np.minimum(np.abs(cosines), 1 - 1e-15))  # never 0, as its sine divides
    of_start, of_end = np.sin((1 - amounts) * angles), np.sin(amounts * angles)
    return np.asarray((of_start * starts + np.copysign(of_end, cosines) * ends) / np.sin(angles))
