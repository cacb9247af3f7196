"""Objects from the trimesh library, known by their attributes so that it need not be installed."""

import warnings
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from ..core.arguments import Array
from ..world.material import Material
from ..world.mesh import CLAY, Mesh
from .errors import LoadWarning
from .parts import Part, merge
from .pbr import alpha_arguments, highlight, srgb_of


def from_trimesh(given: Any) -> Mesh:
    """A `Trimesh`, `PointCloud` or `Scene` as one mesh, with its colours, uvs and textures.

    The faces of a `Trimesh` keep their rows, so `face_id` indexes `given.faces`. Vertex normals are
    taken if they were set or loaded.
    """
    if hasattr(given, "graph"):
        placed: dict[str, list[Array]] = {}
        for node in given.graph.nodes_geometry:
            matrix, name = given.graph[node]
            placed.setdefault(name, []).append(matrix)
        shapes = [(given.geometry[name], np.array(matrices)) for name, matrices in placed.items()]
    else:
        shapes = [(given, np.identity(4)[None])]
    # Paths have vertices too, but they are lines.
    usable = [(s, at) for s, at in shapes if hasattr(s, "vertices") and not hasattr(s, "entities")]
    if shapes and not usable:
        kind = type(given).__name__
        raise TypeError(f"scene: wanted a trimesh object with triangles or points, got {kind}")
    drawn = [(s, at) for s, at in usable if len(getattr(s, "faces", ()))] or usable
    if len(drawn) < len(shapes):
        note = "a trimesh scene's lines, and points beside its triangles, are not drawn"
        warnings.warn(LoadWarning(note), stacklevel=2)
    parts = [run for shape, at in drawn for run in _by_material(_part(shape, at), shape.visual)]
    return merge(parts) if parts else Mesh(np.zeros((0, 3)))


def _part(shape: Any, placements: Array) -> Part:
    vertices = np.asarray(shape.vertices).reshape(-1, 3)
    faces = np.asarray(getattr(shape, "faces", ()), np.int32).reshape(-1, 3)
    visual = shape.visual
    normals = _own_normals(shape) if len(faces) else None
    uvs = colors = None
    material = CLAY
    if visual.kind == "texture":
        uvs = visual.uv if np.shape(visual.uv) == (len(vertices), 2) else None
        material = _material(visual.material, has_uvs=uvs is not None)
        if "color" in visual.vertex_attributes:  # glTF's COLOR_0, which is linear
            levels = np.asarray(visual.vertex_attributes["color"])
            unit = levels / (np.iinfo(levels.dtype).max if levels.dtype.kind == "u" else 1)
            colors = srgb_of(np.pad(unit, ((0, 0), (0, 4 - unit.shape[1])), constant_values=1))
    elif visual.kind == "face":
        vertices = vertices[faces.ravel()]
        normals = None if normals is None else normals[faces.ravel()]
        faces = np.arange(faces.size, dtype=np.int32).reshape(-1, 3)
        colors, material = np.repeat(visual.face_colors, 3, axis=0) / 255, Material()
    elif visual.kind == "vertex" and np.shape(visual.vertex_colors) == (len(vertices), 4):
        colors, material = visual.vertex_colors / 255, Material()
    return Part(vertices, faces, placements, material, normals, uvs, colors)


def _by_material(part: Part, visual: Any) -> Iterator[Part]:
    """A part for each run of faces with one material, so that the faces stay in order."""
    if getattr(visual, "face_materials", None) is None or not hasattr(visual.material, "materials"):
        yield part
        return
    palette = [_material(one, part.uvs is not None) for one in visual.material.materials]
    choices = np.asarray(visual.face_materials)
    starts = np.flatnonzero(np.diff(choices, prepend=-1))
    for start, run in zip(starts, np.split(part.faces, starts[1:]), strict=True):
        rows, faces = np.unique(run, return_inverse=True)
        columns = {name: getattr(part, name) for name in ("vertices", "normals", "uvs", "colors")}
        kept = {name: column[rows] for name, column in columns.items() if column is not None}
        yield replace(part, faces=faces.reshape(-1, 3), material=palette[choices[start]], **kept)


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
        factor = (255, 255, 255, 255) if given.baseColorFactor is None else given.baseColorFactor
        is_glowing = given.emissiveFactor is not None and given.emissiveTexture is None
        return Material(
            srgb_of(np.divide(factor, 255)),
            emission=given.emissiveFactor if is_glowing else 0,
            texture=given.baseColorTexture if has_uvs else None,
            normal_map=given.normalTexture if has_uvs else None,
            name=given.name or "",
            **highlight(given.roughnessFactor if given.metallicRoughnessTexture is None else None),
            **alpha_arguments(given.alphaMode, given.alphaCutoff),
        )
    if not hasattr(given, "diffuse"):
        return CLAY
    image = given.image if has_uvs else None
    # trimesh fills in a dark grey where no colour was given, which would dim the image.
    is_unset = tuple(given.diffuse[:3]) in ((102, 102, 102), (0, 0, 0))
    color = (1, 1, 1) if image is not None and is_unset else given.diffuse / 255
    return Material(color, texture=image, name=given.name or "")
