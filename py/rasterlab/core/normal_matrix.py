"""How normals follow a transform."""

from typing import Any

import numpy as np

from ..vec import Vec, cross, dot


def transform_normal(rows: tuple[Vec, Vec, Vec], normal: Vec) -> Vec:
    """Where a normal points, at any length, once the 3x3 matrix with these rows has acted.

    The cofactors are the inverse transpose times the determinant, but exist for any matrix.
    """
    x, y, z = rows
    cofactors = cross(y, z), cross(z, x), cross(x, y)
    return Vec(dot(row, normal) * handedness(rows) for row in cofactors)


def handedness(rows: tuple[Vec, Vec, Vec]) -> Any:
    """-1 for a 3x3 matrix that mirrors, and so reverses the winding of triangles; otherwise 1."""
    x, y, z = rows
    return np.where(dot(x, cross(y, z)) < 0, np.float32(-1), np.float32(1))
