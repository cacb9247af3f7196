"""Objects from the trimesh library, known by their attributes so that it need not be installed."""

import warnings
from typing import Any

import numpy as np

from ..core.arguments import Array
from ..world.lines import Lines
from ..world.material import Material
from ..world.mesh import CLAY, Mesh
from ..world.node import SceneNode
from ..world.scene_graph import SceneGraph
from .colors import srgb_of
from .errors import LoadWarning
from .merging import flattened, left_out_of_one_mesh

_MAPS = {
    "texture": "baseColorTexture",
    "normal_map": "normalTexture",
    "emission_map": "emissiveTexture",
    "occlusion_map": "occlusionTexture",
    "metallic_roughness_map": "metallicRoughnessTexture",
}


def from_trimesh(given: Any) -> Mesh:
    """A `Trimesh`, `PointCloud`, `Path` or `Scene` as one mesh, with its colours and textures.

    The faces of a `Trimesh` keep their rows, so `face_id` indexes `given.faces`. Vertex normals are
    taken if they were set or loaded.
    """
    flat = flattened(scene_from_trimesh(given))
    if kinds := left_out_of_one_mesh(flat):
        note = (
            f"a trimesh scene's {kinds} are left out of one mesh; rl.render draws the scene whole"
        )
        warnings.warn(LoadWarning(note), stacklevel=2)
    return flat[0].mesh if flat else Mesh(np.zeros((0, 3)))


def scene_from_trimesh(given: Any) -> SceneGraph:
    """A part for each of a `Scene`'s `graph.nodes_geometry`, or the one part of anything else."""
    if not hasattr(given, "graph"):
        return SceneGraph([SceneNode(mesh=_mesh(given))])
    placed = {node: given.graph[node] for node in given.graph.nodes_geometry}
    meshes = {name: _mesh(given.geometry[name]) for name in {name for _, name in placed.values()}}
    return SceneGraph(
        SceneNode(str(node), matrix=matrix, mesh=meshes[name])
        for node, (matrix, name) in placed.items()
    )


def _mesh(shape: Any) -> Mesh:
    if hasattr(shape, "entities"):
        return _lines(shape)
    if not hasattr(shape, "vertices"):
        kind = type(shape).__name__
        raise TypeError(f"scene: wanted a trimesh mesh, path, point cloud or scene, got {kind}")
    vertices = np.asarray(shape.vertices).reshape(-1, 3)
    faces = np.asarray(getattr(shape, "faces", ()), np.int32).reshape(-1, 3)
    visual = shape.visual
    normals = _own_normals(shape) if len(faces) else None
    paint: dict[str, Any] = {}
    if visual.kind == "texture":
        paint = _textured(visual, len(vertices))
    elif visual.kind == "face":  # unwelded, so that it can be merged with meshes of other kinds
        vertices = vertices[faces.ravel()]
        normals = None if normals is None else normals[faces.ravel()]
        faces = np.arange(faces.size, dtype=np.int32).reshape(-1, 3)
        paint["colors"] = np.repeat(visual.face_colors, 3, axis=0)
    elif visual.kind == "vertex" and np.shape(visual.vertex_colors) == (len(vertices), 4):
        paint["colors"] = visual.vertex_colors
    return Mesh(vertices, faces, normals=normals, **paint)


def _lines(path: Any) -> Lines:
    """Its arcs and curves are cut into segments by trimesh. A flat path lies in the plane z = 0."""
    width = np.shape(path.vertices)[-1]
    runs = [np.reshape(entity.discrete(path.vertices), (-1, width)) for entity in path.entities]
    points = np.concatenate([np.zeros((0, width)), *runs])
    run_of_point = np.repeat(np.arange(len(runs)), [len(run) for run in runs])
    starts = np.flatnonzero(np.diff(run_of_point) == 0)
    return Lines(
        np.pad(points, ((0, 0), (0, 3 - width))),
        starts[:, None] + (0, 1),
        CLAY.color if path.colors is None else path.colors[run_of_point],
    )


def _textured(visual: Any, vertex_count: int) -> dict[str, Any]:
    """The arguments of `Mesh` for a `TextureVisuals`."""
    uvs = visual.uv if np.shape(visual.uv) == (vertex_count, 2) else None
    ids = visual.face_materials if hasattr(visual.material, "materials") else None
    palette = [visual.material] if ids is None else visual.material.materials
    materials = [_material(one, has_uvs=uvs is not None) for one in palette]
    paint = {"uvs": uvs, "materials": materials, "material_ids": ids}
    if "color" in visual.vertex_attributes:  # glTF's COLOR_0
        levels = np.asarray(visual.vertex_attributes["color"])
        unit = levels / (np.iinfo(levels.dtype).max if levels.dtype.kind == "u" else 1)
        paint.update(colors=srgb_of(unit), color_mixing="linear")
    return paint


def _own_normals(shape: Any) -> Array | None:
    """(V, 3), unless trimesh made them up: those smooth over every crease."""
    # Both kinds are kept in the cache, and reading the attribute first would put some there.
    if "vertex_normals" not in shape._cache:
        return None
    normals = np.asarray(shape.vertex_normals)
    weighted = shape.face_normals[:, None] * shape.face_angles[..., None]  # (T, 3, 3)
    made_up = np.zeros_like(normals)
    np.add.at(made_up, shape.faces, weighted)
    is_made_up = np.allclose(made_up, normals * np.linalg.norm(made_up, axis=1)[:, None], atol=1e-4)
    return None if is_made_up else normals


def _material(given: Any, has_uvs: bool) -> Material:
    if hasattr(given, "baseColorFactor"):
        return _physical(given, has_uvs)
    if not hasattr(given, "diffuse"):
        return CLAY
    image = given.image if has_uvs else None
    # trimesh fills in a dark grey where no colour was given, which would dim the image.
    is_unset = tuple(given.diffuse[:3]) in ((102, 102, 102), (0, 0, 0))
    color = (1, 1, 1) if image is not None and is_unset else given.diffuse / 255
    return Material(color, texture=image, name=given.name or "")


def _physical(given: Any, has_uvs: bool) -> Material:
    """A `PBRMaterial`, in which None stands for glTF's default."""

    def value(name: str, default: Any) -> Any:
        return default if getattr(given, name) is None else getattr(given, name)

    is_glowing = has_uvs or given.emissiveTexture is None
    return Material(
        srgb_of(np.divide(value("baseColorFactor", (255, 255, 255, 255)), 255)),
        emission=value("emissiveFactor", 0) if is_glowing else 0,
        metallic=value("metallicFactor", 1),
        roughness=value("roughnessFactor", 1),
        alpha_mode=value("alphaMode", "OPAQUE").lower(),
        alpha_cutoff=value("alphaCutoff", 0.5),
        is_double_sided=value("doubleSided", False),
        name=value("name", ""),
        **{slot: getattr(given, name) for slot, name in _MAPS.items() if has_uvs},
    )
