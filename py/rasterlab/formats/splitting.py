"""Cutting one mesh into the parts that its file names."""

from collections.abc import Iterator

import numpy as np

from ..core.arguments import Array
from ..world.mesh import Mesh


def split(mesh: Mesh, part_of_face: Array) -> Iterator[tuple[int, Mesh]]:
    """Each number in (T,) `part_of_face`, and a mesh of the faces that have it, in their order."""
    order = np.argsort(part_of_face, kind="stable")
    starts = np.flatnonzero(np.diff(part_of_face[order])) + 1
    for faces in np.split(order, starts):
        yield int(part_of_face[faces[0]]), _submesh(mesh, faces) if len(starts) else mesh


def _submesh(mesh: Mesh, faces: Array) -> Mesh:
    rows, corners = np.unique(mesh.faces[faces], return_inverse=True)

    def kept(attribute: Array | None) -> Array | None:
        return None if attribute is None else attribute[faces if attribute.ndim == 3 else rows]

    ids = np.zeros(len(faces), np.int32) if mesh.material_ids is None else mesh.material_ids[faces]
    used, ids = np.unique(ids, return_inverse=True)
    return Mesh(
        mesh.vertices[rows],
        corners.reshape(-1, 3),
        colors=kept(mesh.colors),
        normals=kept(mesh.normals),
        uvs=kept(mesh.uvs),
        materials=[mesh.materials[row] for row in used],
        material_ids=ids if len(used) > 1 else None,
        smoothing_groups=None if mesh.smoothing_groups is None else mesh.smoothing_groups[faces],
    )
