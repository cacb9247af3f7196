"""How a mesh changes its shape: morph targets are added to it, and then joints bend it."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import reduce
from operator import add
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ..core import arguments
from ..core.arguments import Array
from ..core.normal_matrix import transform_normal
from ..fuser import each, fused, put, take_row
from ..vec import Vec, dot, normalize, transform
from .mesh import Mesh

_Shape = tuple[Array, Array | None, Array | None]
"""The positions, normals and tangents of V vertices."""


@dataclass(frozen=True, eq=False, init=False)
class MorphTarget:
    """Another shape of a mesh, as (V, 3) offsets. A node's weight says how much of them is added.

    Args:
        vertices, normals, tangents: Offsets to the mesh's own. Each may be left out.
    """

    vertices: Array | None
    normals: Array | None
    tangents: Array | None

    def __init__(
        self,
        vertices: ArrayLike | None = None,
        normals: ArrayLike | None = None,
        tangents: ArrayLike | None = None,
    ) -> None:
        for name, given in {"vertices": vertices, "normals": normals, "tangents": tangents}.items():
            if given is not None:
                given = arguments.frozen(arguments.numbers(name, given, ("V", 3)), np.float32)
            vars(self)[name] = given


@dataclass(frozen=True)
class Influences:
    """For each of V vertices, the K joints that move it and weights that sum to 1."""

    joint_ids: Array
    """(V, K) int32."""
    weights: Array
    """(V, K) float64."""


def deformed(
    mesh: Mesh,
    targets: Sequence[MorphTarget],
    weights: Array,
    influences: Influences | None,
    joint_matrices: Array,
) -> Mesh:
    """`mesh` with its `targets` added by `weights`, and then bent by (J, 4, 4) `joint_matrices`."""
    if influences is None and not weights.any():
        return mesh
    shape: _Shape = mesh.vertices, mesh.normals, mesh.tangents
    if weights.any():
        shape = _morphed(shape, targets, weights)
    if influences is not None:
        rest, shape = shape, _blank(shape)
        rows = joint_matrices[:, :3].reshape(-1, 12)
        _bend(shape, rest, influences.joint_ids, influences.weights, rows)
    return mesh.with_vertices(*shape)


def _morphed(shape: _Shape, targets: Sequence[MorphTarget], weights: Array) -> _Shape:
    vertices, normals, tangents = shape[0].copy(), *(_copy(values) for values in shape[1:])
    for target, weight in zip(targets, weights.tolist(), strict=True):
        offsets = target.vertices, target.normals, target.tangents
        for values, offset in zip((vertices, normals, tangents), offsets, strict=True):
            if weight and values is not None and offset is not None:
                values[:, :3] += weight * offset
    for directions in (normals, tangents):
        if directions is not None:
            directions.T[:3] = normalize(tuple(directions.T[:3]))
    return vertices, normals, tangents


def _copy(values: Array | None) -> Array | None:
    return None if values is None else values.copy()


def _blank(shape: _Shape) -> Any:
    return tuple(None if values is None else np.empty_like(values) for values in shape)


@fused
def _bend(bent: _Shape, rest: _Shape, joint_ids: Array, weights: Array, joints: Array) -> None:
    """Linear blend skinning: each vertex moves by the weighted mean of its joints' matrices."""
    (positions, normals, tangents), (rest_positions, rest_normals, rest_tangents) = bent, rest
    for v in each(positions):
        pulls = zip(take_row(joint_ids, v), take_row(weights, v), strict=True)
        matrix = reduce(add, (Vec(take_row(joints, joint)) * weight for joint, weight in pulls))
        rows = Vec(matrix[0:3]), Vec(matrix[4:7]), Vec(matrix[8:11])
        put(positions, v, transform(matrix, take_row(rest_positions, v)))
        if normals is not None:
            put(normals, v, normalize(transform_normal(rows, Vec(take_row(rest_normals, v)))))
        if tangents is not None:
            *along, side = take_row(rest_tangents, v)
            put(tangents, v, (*normalize(Vec(dot(row, along) for row in rows)), side))
