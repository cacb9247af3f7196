"""Cutting one mesh into the parts that its file names."""

from collections.abc import Iterator

import numpy as np

from ..core.arguments import Array
from ..world.mesh import Mesh


def split(mesh: Mesh, part_of_face: Array) -> Iterator[tuple[int, Mesh]]:
    """Each number in (T,) `part_of_face`, and a mesh of the faces that have it, in their order."""
    order = np.argsort(part_of_face, kind="stable")
    starts = np.flatnonzero(np.diff(part_of_face[order])) + 1
    normals = _normals_along_cuts(mesh, part_of_face) if mesh.normals is None else mesh.normals
    for faces in np.split(order, starts):
        yield int(part_of_face[faces[0]]), _submesh(mesh, normals, faces)


def _normals_along_cuts(mesh: Mesh, part_of_face: Array) -> Array | None:
    """(T, 3, 3) where a cut runs over a smooth surface, which would else show as a crease.

    They are NaN elsewhere, and so are left to be worked out.
    """
    count, parts = len(mesh.vertices), part_of_face[:, None]
    one_part = np.zeros(count, parts.dtype)
    one_part[mesh.faces] = parts
    is_cut = np.bincount(mesh.faces[one_part[mesh.faces] != parts], minlength=count) > 0
    touching = np.flatnonzero(is_cut[mesh.faces].any(axis=1))
    corners = mesh.faces[touching]
    a, b, c = mesh.vertices[corners].transpose(1, 0, 2)
    areas = np.cross(b - a, c - a)[:, None]  # (n, 1, 3), along the normals
    sums = np.zeros((count, 3))
    np.add.at(sums, corners, areas)
    means = sums[corners] / np.linalg.norm(sums[corners], axis=2, keepdims=True)
    cosines = (means * areas).sum(axis=2) / np.linalg.norm(areas, axis=2)

    is_sharp = cosines < np.cos(np.radians(mesh.crease_angle / 2))
    if mesh.smoothing_groups is not None:
        groups = mesh.smoothing_groups[touching, None]
        one_group = np.zeros(count, np.int32)
        one_group[corners] = groups
        is_sharp = np.where(groups < 0, is_sharp, groups == 0) | (one_group[corners] != groups)
    is_cut[corners[is_sharp]] = False
    if not is_cut.any():
        return None
    normals = np.full((len(mesh.faces), 3, 3), np.nan, np.float32)
    normals[touching] = np.where(is_cut[corners, None], means, np.nan)
    return normals


def _submesh(mesh: Mesh, normals: Array | None, faces: Array) -> Mesh:
    rows, corners = np.unique(mesh.faces[faces], return_inverse=True)

    def kept(attribute: Array | None) -> Array | None:
        return None if attribute is None else attribute[faces if attribute.ndim == 3 else rows]

    ids = np.zeros(len(faces), np.int32) if mesh.material_ids is None else mesh.material_ids[faces]
    used, ids = np.unique(ids, return_inverse=True)
    return Mesh(
        mesh.vertices[rows],
        corners.reshape(-1, 3),
        colors=kept(mesh.colors),
        normals=kept(normals),
        uvs=kept(mesh.uvs),
        materials=[mesh.materials[row] for row in used],
        material_ids=ids if len(used) > 1 else None,
        smoothing_groups=None if mesh.smoothing_groups is None else mesh.smoothing_groups[faces],
    )
