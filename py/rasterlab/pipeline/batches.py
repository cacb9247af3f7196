"""Batches: many models drawn as one, so that a frame costs by its triangles and not its models."""

from collections.abc import Callable, Hashable, Sequence
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from ..core.arguments import Array
from ..world.lines import Lines
from ..world.material import MAPS
from ..world.mesh import JoinedMesh, Mesh, derived_from
from ..world.model import Model, Wireframe
from ..world.shader import Shading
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


class Batch(NamedTuple):
    """I instances of one kind of primitive: copies of one mesh, or the `owners` of its parts."""

    mesh: Mesh
    transforms: Array | None
    """(I, 4, 4), or None for one instance that is already in the world."""
    tints: Array | None
    """(I or 1, 3 or 4) sRGB."""
    shading: Shading
    members: Sequence[int]
    """The places in the scene's list of its models: one for each instance, or one for all."""
    owners: Owners | None = None
    wireframe: Wireframe | None = None
    is_shown: bool = True
    """If not, it only hides the lines behind it."""


def batches_of(models: Sequence[Model], shading: Shading) -> list[Batch]:
    """Neighbours in the list share a batch where they can, which keeps each kind in draw order."""
    runs: list[tuple[Hashable, list[Model], list[int]]] = []
    latest: dict[str, tuple[Hashable, list[Model], list[int]]] = {}
    for number, model in enumerate(models):
        if model.primitive_count:
            kind, likeness = _likeness(model.mesh)
            key = (
                (likeness, model.shading, model.wireframe) if len(model.transforms) == 1 else number
            )
            run = latest.get(kind)
            if run is None or run[0] != key:
                run = latest[kind] = key, [], []
                runs.append(run)
            run[1].append(model)
            run[2].append(number)
    return [_batch_of(together, members, shading) for _, together, members in runs]


def _batch_of(models: list[Model], members: list[int], shading: Shading) -> Batch:
    first = models[0]
    shading = first.shading or ("unlit" if first.mesh.kind == "lines" else shading)
    if len(models) == 1:
        transforms = None if first.is_in_place else first.transforms
        return Batch(first.mesh, transforms, first.colors, shading, members, None, first.wireframe)
    meshes = tuple([model.mesh for model in models])
    is_one_mesh = meshes.count(first.mesh) == len(meshes)
    mesh, owners = (first.mesh, None) if is_one_mesh else _joiner(first.mesh)(meshes)
    tints = None
    if any(model.colors is not None for model in models):
        tints = np.ones((len(models), 4), np.float32)
        for tint, model in zip(tints, models, strict=True):
            if model.colors is not None:
                tint[: model.colors.shape[1]] = model.colors
    transforms = np.concatenate([model.transforms for model in models])
    return Batch(mesh, transforms, tints, shading, members, owners, first.wireframe)


def _likeness(mesh: Mesh) -> tuple[str, Hashable]:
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
        mesh.colors is not None and bool((mesh.colors[..., 3:] < 1).any()),
        mesh.width if isinstance(mesh, Lines) else None,
    )


@derived_from("shape")
def _joiner(_: Mesh) -> Callable[[tuple[Mesh, ...]], tuple[Mesh, Owners]]:
    """Remembers the last few joins that began with this mesh, for as long as it lives."""
    return lru_cache(maxsize=4)(_joined)


def _joined(meshes: tuple[Mesh, ...]) -> tuple[Mesh, Owners]:
    """One mesh of them all, each still in its own coordinates."""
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
        return Lines(vertices, primitives[:, :2], colors[:, :2], first.width), owners  # type: ignore[index]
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
