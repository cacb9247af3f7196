"""Vertex shaders. One makes a new mesh, so normals, shadows and clipping all follow its shape."""

from collections.abc import Callable
from functools import cached_property
from typing import Any

import numpy as np

from ..core.arguments import Array
from ..fuser import Index, each, fused, put, take_row
from ..pipeline.normals import vertex_normals
from ..pipeline.timings import timed
from ..pipeline.uniforms import ShaderInputs, Uniforms
from ..vec import Vec
from ..world import shader
from ..world.mesh import Mesh, derived_from
from ..world.model import Model
from ..world.shader import Shader, Shading


class Vertex(ShaderInputs):
    """V vertices in the mesh's own coordinates. Attributes are `Vec`s of arrays of length V."""

    def __init__(self, tables: tuple[Array, ...], row: Index, uniforms: Uniforms) -> None:
        self._tables, self._row, self.uniforms = tables, row, dict(uniforms)

    def _read(self, table: int) -> Vec:
        return Vec(take_row(self._tables[table], self._row))

    position = cached_property(lambda self: self._read(0))
    normal = cached_property(lambda self: self._read(1))
    uv = cached_property(lambda self: self._read(2))


def after_vertex_shaders(models: list[Model], shading: Shading, uniforms: Uniforms) -> list[Model]:
    """`shading` is for the models that have none of their own, lines aside."""

    def moved(model: Model) -> Model:
        own = model.shading or (None if model.mesh.kind == "lines" else shading)
        if isinstance(own, Shader) and own.vertex:
            return model.with_mesh(_deformed(model.mesh, own.vertex, uniforms))
        return model

    return [moved(model) for model in models]


@timed("vertex")
def _deformed(mesh: Mesh, function: Callable[[Vertex], Any], uniforms: Uniforms) -> Mesh:
    positions = np.empty_like(mesh.vertices)
    with shader.faults_of(function):
        _move(
            positions, (mesh.vertices, vertex_normals(mesh), _vertex_uvs(mesh)), function, uniforms
        )
    return mesh.with_vertices(positions)


@fused
def _move(out: Array, tables: tuple[Array, ...], function: Any, uniforms: Uniforms) -> None:
    for row in map(shader.padded, each(out)):
        put(out, row, shader.run(function, Vertex(tables, row, uniforms), (3,)))


@derived_from("topology")
def _vertex_uvs(mesh: Mesh) -> Array:
    """(V, 2). A vertex on a seam takes the coordinates of one side."""
    uvs = np.zeros((len(mesh.vertices), 2), np.float32)
    if mesh.uvs is not None:
        uvs[mesh.faces if mesh.uvs.ndim == 3 else ...] = mesh.uvs
    return uvs
