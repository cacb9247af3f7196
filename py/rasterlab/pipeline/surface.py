"""What is painted on a mesh, laid out as tables that a fragment can look up."""

from typing import Any, NamedTuple

import numpy as np

from ..core.arguments import Array
from ..world.material import ALPHA_MODES, AlphaMode, Material
from ..world.mesh import Mesh, derived_from
from ..world.texture import Texture
from .normals import faces_of, per_corner
from .texture import FILTERS, Atlas, Filter, atlas_of

_WHITE = Texture([[[255, 255, 255]]])
_NO_MAP = {"texture": _WHITE, "opacity_map": _WHITE, "normal_map": Texture([[[128, 128, 255]]])}


class Finish(NamedTuple):
    """A row of `Paint.materials`."""

    red: Any
    green: Any
    blue: Any
    opacity: Any
    specular_red: Any
    specular_green: Any
    specular_blue: Any
    shininess: Any
    emission_red: Any
    emission_green: Any
    emission_blue: Any
    alpha_cutoff: Any


class Paint(NamedTuple):
    """None stands for what a mesh lacks, so that no time is spent on it."""

    materials: Array
    material_ids: Array | None
    colors: Array | None
    """(T, 9) or (T, 12)."""
    uvs: Array | None
    """(T, 6)."""
    is_shiny: bool
    is_emissive: bool
    texture: Atlas | None = None
    opacity_map: Atlas | None = None
    normal_map: Atlas | None = None


class Part(NamedTuple):
    """The faces of a mesh that treat alpha in one way."""

    alpha_mode: AlphaMode
    faces: Array
    face_ids: Array | None


def paint_of(mesh: Mesh, filter: Filter, textures: bool) -> Paint:
    """Without `textures`, the mesh keeps only its plain colours."""
    return _TEXTURED[filter](mesh) if textures else _plain_paint(mesh)


@derived_from("paint")
def parts_of(mesh: Mesh) -> list[Part]:
    modes = np.array([ALPHA_MODES.index(_alpha_mode(mesh, m)) for m in mesh.materials])
    if mesh.material_ids is None or (modes == modes[0]).all():
        return [Part(ALPHA_MODES[modes[0]], faces_of(mesh), None)]
    ids = [np.flatnonzero(modes[mesh.material_ids] == mode) for mode in range(len(ALPHA_MODES))]
    return [
        Part(mode, mesh.faces[rows], rows.astype(np.int32))
        for mode, rows in zip(ALPHA_MODES, ids, strict=True)
        if len(rows)
    ]


@derived_from("shape")
def tangents_of(mesh: Mesh) -> Array:
    """(T, 6) float32: the unit directions in which u and v grow across each face."""
    uvs = _corner_uvs(mesh)
    assert uvs is not None
    edges = mesh.vertices[mesh.faces[:, 1:]] - mesh.vertices[mesh.faces[:, :1]]  # (T, 2, 3)
    du1, dv1, du2, dv2 = (uvs[:, 2:] - uvs[:, [0, 1, 0, 1]]).T[..., None]
    sign = np.sign(du1 * dv2 - du2 * dv1)
    axes = [dv2 * edges[:, 0] - dv1 * edges[:, 1], du1 * edges[:, 1] - du2 * edges[:, 0]]
    units = [sign * a / (np.linalg.norm(a, axis=1, keepdims=True) + 1e-300) for a in axes]
    return np.hstack(units).astype(np.float32)


@derived_from("topology")
def _corner_uvs(mesh: Mesh) -> Array | None:
    return None if mesh.uvs is None else per_corner(mesh, mesh.uvs)


@derived_from("paint")
def _plain_paint(mesh: Mesh) -> Paint:
    materials = mesh.materials
    rows = [
        (*m.color, m.opacity, *m.specular, m.shininess, *m.emission, m.alpha_cutoff)
        for m in materials
    ]
    return Paint(
        materials=np.array(rows, np.float32),
        material_ids=mesh.material_ids if len(materials) > 1 else None,
        colors=None if mesh.colors is None else per_corner(mesh, mesh.colors),
        uvs=_corner_uvs(mesh),
        is_shiny=any(max(m.specular) > 0 and m.shininess > 0 for m in materials),
        is_emissive=any(max(m.emission) > 0 for m in materials),
    )


def _textured_paint(filter: Filter) -> Any:
    @derived_from("paint")
    def textured(mesh: Mesh) -> Paint:
        atlases: dict[str, Any] = {}
        for slot, blank in _NO_MAP.items():
            maps = [getattr(material, slot) for material in mesh.materials]
            if any(maps) and mesh.uvs is not None:
                atlases[slot] = atlas_of([texture or blank for texture in maps], filter)
        return _plain_paint(mesh)._replace(**atlases)

    return textured


_TEXTURED = {filter: _textured_paint(filter) for filter in FILTERS}


def _alpha_mode(mesh: Mesh, material: Material) -> AlphaMode:
    if material.alpha_mode:
        return material.alpha_mode
    has_clear_vertices = mesh.colors is not None and (mesh.colors[..., 3:] < 1).any()
    if material.opacity < 1 or has_clear_vertices:
        return "blend"
    mode: AlphaMode = "opaque"
    for texture, channel in ((material.texture, 3), (material.opacity_map, 0)):
        if texture and mesh.uvs is not None and (alpha := texture.image[..., channel]).min() < 255:
            # A cut-out is clear or solid nearly everywhere, with only a soft rim between.
            clear = np.count_nonzero(alpha < 16)
            if np.count_nonzero(alpha < 240) - clear > clear / 2:
                return "blend"
            mode = "mask"
    return mode
