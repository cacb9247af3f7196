"""Joining small meshes into one, so that they can share a batch."""

from collections.abc import Callable, Hashable
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from ..core.arguments import Array
from ..world.lines import Lines
from ..world.material import MAPS
from ..world.mesh import JoinedMesh, Mesh, derived_from
from .normals import per_corner

SMALL_MESH = 2048
"""Primitives and vertices. A larger mesh is worth a batch of its own."""
SMALL_IMAGE = 128 * 128
"""Texels. Larger ones would take much memory if they were copied for each batch."""


class Owners(NamedTuple):
    """Which of the meshes that were joined into one each row came from."""

    of_vertex: Array
    of_primitive: Array
    first_primitives: Array


def likeness_of(mesh: Mesh) -> tuple[str, Hashable]:
    """The mesh's kind, and something that is equal for meshes that can be joined."""
    kind, likeness = _paint_likeness(mesh)
    return kind, id(mesh) if likeness is None or mesh.tangents is not None else likeness


@derived_from("paint")
def _paint_likeness(mesh: Mesh) -> tuple[str, Hashable]:
    if max(len(mesh.primitives), len(mesh.vertices)) > SMALL_MESH or mesh.extra_uvs:
        return mesh.kind, None
    images = [t.image for m in mesh.materials for slot in MAPS if (t := getattr(m, slot))]
    return mesh.kind, (
        frozenset(id(image) for image in images if image.size > 4 * SMALL_IMAGE),
        bool(images) and mesh.uvs is None,
        bool(images) and any(material.is_physical for material in mesh.materials),
        mesh.color_mixing,
        has_clear_vertices(mesh),
        mesh.width if isinstance(mesh, Lines) else None,
    )


def has_clear_vertices(mesh: Mesh) -> bool:
    return mesh.colors is not None and bool((mesh.colors[..., 3:] < 1).any())


def joined(meshes: tuple[Mesh, ...]) -> tuple[Mesh, Owners]:
    """One mesh of them all, each still in its own coordinates."""
    return _joiner(meshes[0])(meshes)


@derived_from("shape")
def _joiner(_: Mesh) -> Callable[[tuple[Mesh, ...]], tuple[Mesh, Owners]]:
    """Remembers the last few joins that began with this mesh, for as long as it lives."""
    return lru_cache(maxsize=4)(_joined)


def _joined(meshes: tuple[Mesh, ...]) -> tuple[Mesh, Owners]:
    vertex_counts = [len(mesh.vertices) for mesh in meshes]
    counts = [len(mesh.primitives) for mesh in meshes]
    numbers = np.arange(len(meshes), dtype=np.int32)
    owners = Owners(numbers.repeat(vertex_counts), numbers.repeat(counts), _starts(counts))
    primitives = np.concatenate([mesh.primitives for mesh in meshes])
    primitives += _starts(vertex_counts)[owners.of_primitive, None]
    vertices, first = np.concatenate([mesh.vertices for mesh in meshes]), meshes[0]

    def at_corners(attribute: Callable[[Mesh], Any], width: int, absent: float) -> Array | None:
        table, is_given = np.full((len(primitives), 3, width), absent, np.float32), False
        for mesh, start in zip(meshes, owners.first_primitives, strict=True):
            if (values := attribute(mesh)) is not None:
                rows = per_corner(mesh, values).reshape(len(mesh.primitives), 3, -1)
                table[start : start + len(rows), :, : rows.shape[2]], is_given = rows, True
        return table if is_given else None

    colors = at_corners(lambda mesh: mesh.colors, 4, absent=1)
    if isinstance(first, Lines):
        assert colors is not None
        return Lines(vertices, primitives[:, :2], colors[:, :2], first.width), owners
    palette = {m: None for mesh in meshes for m in mesh.materials}
    row_of = {material: row for row, material in enumerate(palette)}
    material_ids = [
        np.take([row_of[m] for m in mesh.materials], mesh.material_of_primitive) for mesh in meshes
    ]
    is_solid = first.kind == "triangles"
    normals = None if is_solid else at_corners(lambda mesh: mesh.normals, 3, absent=0)
    uvs = at_corners(lambda mesh: mesh.uvs, 2, absent=0)
    colors, normals, uvs = (t if t is None or is_solid else t[:, 0] for t in (colors, normals, uvs))
    return JoinedMesh(
        meshes,
        vertices,
        primitives if is_solid else (),
        colors=colors,
        normals=normals,
        uvs=uvs,
        materials=palette,
        material_ids=np.concatenate(material_ids),
        color_mixing=first.color_mixing,
    ), owners


def _starts(counts: list[int]) -> Array:
    return np.cumsum([0, *counts[:-1]], dtype=np.int32)
