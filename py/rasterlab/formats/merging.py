"""Flattening a scene: meshes, each placed any number of times, become one mesh of each kind."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any

import numpy as np

from ..core.arguments import Array
from ..core.normal_matrix import handedness, transform_normal
from ..vec import Vec, dot, normalize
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
    vertex_counts = [len(m.mesh.vertices) * len(m.transforms) for m in models]
    firsts = np.cumsum([0, *vertex_counts[:-1]])

    def by_vertex(of: Callable[[Model], Array | None], width: int, absent: float) -> Array | None:
        shapes = [(len(m.transforms), len(m.mesh.vertices), width) for m in models]
        return joined(list(map(of, models)), shapes, absent)

    def by_primitive(values: list[Any], absent: int) -> Array | None:
        shapes = [(len(m.transforms), len(m.mesh.primitives)) for m in models]
        return joined(values, shapes, absent, rank=1)

    vertices = np.concatenate([_placed_vertices(model) for model in models])
    colors = by_vertex(lambda model: _with_alpha(model.mesh.colors), 4, absent=1)
    if isinstance(lines := meshes[0], Lines):
        segments = np.concatenate(list(map(_placed_primitives, models, firsts)))[:, :2]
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
        by_vertex(lambda model, n=n: _uv_set(model.mesh, n), 2, absent=0)  # type: ignore[misc]
        for n in range(1 + max(len(mesh.extra_uvs) for mesh in meshes))
    ]
    is_cloud = meshes[0].is_point_cloud
    return Mesh(
        vertices,
        () if is_cloud else np.concatenate(list(map(_placed_primitives, models, firsts))),
        colors=colors,
        normals=by_vertex(_placed_normals, 3, absent=np.nan),
        tangents=by_vertex(_placed_tangents, 4, absent=0),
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


def _rows(model: Model) -> tuple[Vec, Vec, Vec]:
    """Of the linear part of each transform, with (I, 1) components."""
    x, y, z = map(Vec, model.transforms[:, :3, :3, None].transpose(1, 2, 0, 3))
    return x, y, z


def _placed_vertices(model: Model) -> Array:
    """(I * V, 3)"""
    if model.is_in_place:
        return model.mesh.vertices
    placed = model.mesh.vertices @ model.transforms[:, :3, :3].transpose(0, 2, 1)
    placed += model.transforms[:, None, :3, 3]
    return np.asarray(placed.reshape(-1, 3))


def _placed_primitives(model: Model, first_vertex: int) -> Array:
    """(I * P, 3) rows of the merged vertices."""
    mesh, corners = model.mesh, model.mesh.primitives
    if mesh.kind == "triangles" and not model.is_in_place:
        corners = np.where(handedness(_rows(model))[..., None] < 0, corners[:, [0, 2, 1]], corners)
    firsts = first_vertex + len(mesh.vertices) * np.arange(len(model.transforms))
    return np.asarray(corners + firsts.astype(np.int32)[:, None, None]).reshape(-1, 3)


def _placed_normals(model: Model) -> Array | None:
    """(I, V, 3)"""
    if (normals := model.mesh.normals) is None or model.is_in_place:
        return normals
    rows = _rows(model)
    size = np.abs(model.transforms[:, :3, :3]).max(axis=(1, 2))[:, None] + 1e-300
    turned = transform_normal((rows[0] / size, rows[1] / size, rows[2] / size), Vec(normals.T))
    return np.stack(tuple(normalize(turned)), axis=2, dtype=np.float32)


def _placed_tangents(model: Model) -> Array | None:
    """(I, V, 4). A mirror also changes the side on which v grows."""
    if (tangents := model.mesh.tangents) is None or model.is_in_place:
        return tangents
    rows, (*along, side) = _rows(model), tangents.T
    turned = normalize(Vec(dot(row, along) for row in rows))
    return np.stack((*turned, side * handedness(rows)), axis=2, dtype=np.float32)
