"""The axes along a surface in which a normal map gives its normals."""

import numpy as np

from ..core.arguments import Array
from ..world.mesh import Mesh, derived_from
from .normals import face_normals, per_corner


def tangents_of(mesh: Mesh) -> Array:
    """(T, 12) float32: `Mesh.tangents` at each corner.

    If the mesh has none, (T, 6): the unit directions in which u and v grow across each face.
    """
    known = _known_tangents(mesh)
    if mesh.materials not in known:
        known.clear()
        known[mesh.materials] = _from_uvs(mesh) if mesh.tangents is None else _completed(mesh)
    return known[mesh.materials]


@derived_from("shape")
def _known_tangents(_: Mesh) -> dict[object, Array]:
    return {}


def _completed(mesh: Mesh) -> Array:
    """The mesh's own, with those that are zero worked out."""
    assert mesh.tangents is not None
    given = per_corner(mesh, mesh.tangents)
    is_missing = ~(np.abs(given[:, :3]).sum(axis=1, keepdims=True) > 0)
    if not is_missing.any():
        return given
    along_u, along_v = np.hsplit(_from_uvs(mesh), 2)
    turn = (np.cross(face_normals(mesh).normals[:, :3], along_u) * along_v).sum(axis=1)
    return np.where(is_missing, np.tile(np.column_stack([along_u, np.sign(turn)]), 3), given)


def _from_uvs(mesh: Mesh) -> Array:
    sets = [per_corner(mesh, uvs) for uvs in (mesh.uvs, *mesh.extra_uvs) if uvs is not None]
    maps = [m.normal_map or m.clearcoat_normal_map for m in mesh.materials]
    numbers = np.array([min(t.uv_set, len(sets) - 1) if t else 0 for t in maps])
    matrices = np.array([t.uv_matrix if t else (1, 0, 0, 0, 1, 0) for t in maps]).reshape(-1, 2, 3)
    material = mesh.material_of_primitive
    uvs = np.choose(numbers[material, None], sets).reshape(-1, 3, 2)
    steps = (uvs[:, 1:] - uvs[:, :1]) @ matrices[material, :, :2].swapaxes(1, 2)  # (T, 2, 2)
    du1, dv1, du2, dv2 = steps.reshape(-1, 4).T[..., None]

    edges = mesh.vertices[mesh.faces[:, 1:]] - mesh.vertices[mesh.faces[:, :1]]  # (T, 2, 3)
    sign = np.sign(du1 * dv2 - du2 * dv1)
    axes = [dv2 * edges[:, 0] - dv1 * edges[:, 1], du1 * edges[:, 1] - du2 * edges[:, 0]]
    units = [sign * a / (np.linalg.norm(a, axis=1, keepdims=True) + 1e-300) for a in axes]
    return np.hstack(units).astype(np.float32)
