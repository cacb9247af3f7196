"""Flattening a scene: meshes, each placed any number of times, become one mesh of each kind."""

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

import numpy as np

from ..core.arguments import Array
from ..core.normal_matrix import handedness, transform_normal
from ..core.vectors import unit
from ..vec import Vec
from ..world.lines import Lines
from ..world.mesh import Kind, Mesh
from ..world.model import Model
from ..world.node import SceneNode
from ..world.scene_graph import SceneGraph

KINDS: tuple[Kind, ...] = ("triangles", "points", "lines")
"""In the order of choice, where only one can be had."""


def scene_of(meshes: Iterable[Mesh], name: str) -> SceneGraph:
    """The scene of a file that has no nodes."""
    return SceneGraph(SceneNode(name, mesh=mesh) for mesh in meshes)


def flattened(scene: SceneGraph, name: str = "") -> SceneGraph:
    """One part for each of the `KINDS` that the scene shows, in their order, and its lights."""
    uses: dict[Mesh, list[Model]] = {}
    for model in scene:
        if model.primitive_count:
            uses.setdefault(model.mesh, []).append(model)
    models = [
        Model(mesh, np.concatenate([use.transforms for use in same])) if same[1:] else same[0]
        for mesh, same in uses.items()
    ]
    by_kind = ([model for model in models if model.mesh.kind == kind] for kind in KINDS)
    parts = [SceneNode(name, mesh=merge(same)) for same in by_kind if same]
    return SceneGraph(parts + [SceneNode(light=light) for light in scene.lights])


def left_out_of_one_mesh(flat: SceneGraph) -> str:
    """The kinds after the first, such as "points and lines"."""
    return " and ".join(model.mesh.kind for model in flat[1:])


def merge(models: Sequence[Model]) -> Mesh:
    """Models of one kind as one mesh. Their attributes have a row for each vertex."""
    if len(models) == 1 and models[0].is_in_place:
        return models[0].mesh
    meshes = [model.mesh for model in models]
    placed = _placed(models)

    def by_vertex(values: list[Array | None], width: int, absent: float) -> Array | None:
        shapes = [(len(m.transforms), len(m.mesh.vertices), width) for m in models]
        return joined(values, shapes, absent)

    def by_primitive(values: list[Any], absent: int) -> Array | None:
        shapes = [(len(m.transforms), len(m.mesh.primitives)) for m in models]
        return joined(values, shapes, absent, rank=1)

    vertices = np.concatenate([each.vertices for each in placed])
    colors = by_vertex([_with_alpha(mesh.colors) for mesh in meshes], 4, absent=1)
    if isinstance(lines := meshes[0], Lines):
        segments = np.concatenate([each.primitives[:, :2] for each in placed])
        return Lines(vertices, segments, "white" if colors is None else colors, lines.width)

    materials = dict.fromkeys(material for mesh in meshes for material in mesh.materials)
    row_of = {material: row for row, material in enumerate(materials)}
    material_ids = [
        np.array([row_of[material] for material in mesh.materials], np.int32)[
            0 if mesh.material_ids is None else mesh.material_ids
        ]
        for mesh in meshes
    ]
    uv_sets = [
        by_vertex([_uv_set(mesh, n) for mesh in meshes], 2, absent=0)
        for n in range(1 + max(len(mesh.extra_uvs) for mesh in meshes))
    ]
    is_cloud = meshes[0].is_point_cloud
    return Mesh(
        vertices,
        () if is_cloud else np.concatenate([each.primitives for each in placed]),
        colors=colors,
        normals=by_vertex([each.normals for each in placed], 3, absent=np.nan),
        tangents=by_vertex([each.tangents for each in placed], 4, absent=0),
        uvs=uv_sets[0],
        extra_uvs=[uvs for uvs in uv_sets[1:] if uvs is not None],
        materials=materials,
        material_ids=by_primitive(material_ids, 0) if len(materials) > 1 else None,
        smoothing_groups=by_primitive([mesh.smoothing_groups for mesh in meshes], absent=-1),
        color_mixing="linear" if any(m.color_mixing == "linear" for m in meshes) else "srgb",
    )


def joined(
    given: Sequence[Any], shapes: Sequence[tuple[int, ...]], absent: float, rank: int = 2
) -> Array | None:
    """The rows of arrays that are stretched to `shapes`, with `absent` for each None among them."""
    known = [values for values in given if values is not None]
    if not known:
        return None
    filler = known[0].dtype.type(absent)
    return np.concatenate(
        [
            np.broadcast_to(filler if values is None else values, shape).reshape(
                -1, *shape[len(shape) + 1 - rank :]
            )
            for values, shape in zip(given, shapes, strict=True)
        ]
    )


def _with_alpha(colors: Array | None) -> Array | None:
    if colors is None or colors.shape[1] == 4:
        return colors
    return np.pad(colors, ((0, 0), (0, 1)), constant_values=1)


def _uv_set(mesh: Mesh, number: int) -> Array | None:
    return (mesh.uvs, *mesh.extra_uvs)[number] if number <= len(mesh.extra_uvs) else None


class _Placed(NamedTuple):
    """I copies of a mesh of V vertices and P primitives, in the world."""

    vertices: Array
    """(I * V, 3)"""
    primitives: Array
    """(I * P, 3) rows of the merged vertices."""
    normals: Array | None
    """(I, V, 3), or (V, 3) for a mesh that is in place."""
    tangents: Array | None


def _placed(models: Sequence[Model]) -> list[_Placed]:
    # The matrices are worked out all at once, since a file may have thousands of small meshes.
    linear = np.concatenate([model.transforms[:, :3, :3] for model in models])
    linear /= np.abs(linear).max(axis=(1, 2), keepdims=True) + 1e-300  # only directions matter
    x, y, z = map(Vec, linear.transpose(1, 2, 0))
    of_axes = [tuple(transform_normal((x, y, z), Vec(axis))) for axis in np.identity(3)]
    for_normals, signs = np.transpose(of_axes, (2, 0, 1)), handedness((x, y, z))[:, None, None]

    placed, first_instance, first_vertex = [], 0, 0
    for model in models:
        mesh, own = model.mesh, slice(first_instance, first_instance + len(model.transforms))
        vertices, corners, normals, tangents = (
            mesh.vertices,
            mesh.primitives,
            mesh.normals,
            mesh.tangents,
        )
        if not model.is_in_place:
            vertices = vertices @ model.transforms[:, :3, :3].transpose(0, 2, 1)
            vertices += model.transforms[:, None, :3, 3]
            if mesh.kind == "triangles" and signs[own].min() < 0:  # mirrored, it still faces out
                corners = np.where(signs[own] < 0, corners[:, [0, 2, 1]], corners)
            if normals is not None:
                normals = unit(normals @ for_normals[own]).astype(np.float32)
            if tangents is not None:  # a mirror also changes the side on which v grows
                along = unit(tangents[:, :3] @ linear[own].transpose(0, 2, 1)).astype(np.float32)
                tangents = np.concatenate([along, tangents[:, 3:] * signs[own]], axis=2)
        firsts = first_vertex + len(mesh.vertices) * np.arange(
            len(model.transforms), dtype=np.int32
        )
        corners = (corners + firsts[:, None, None]).reshape(-1, 3)
        placed.append(_Placed(vertices.reshape(-1, 3), corners, normals, tangents))
        first_instance, first_vertex = own.stop, first_vertex + len(placed[-1].vertices)
    return placed
