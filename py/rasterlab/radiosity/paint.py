"""Reads a mesh's materials as matte reflectances and emissions, in linear light."""

from typing import Any

import numpy as np

from ..core.arguments import Array
from ..core.color import srgb_to_linear
from ..pipeline.atlas import MapSettings
from ..pipeline.paint import paint_of
from ..pipeline.texture import sample
from ..vec import Vec
from ..world.material import Material
from ..world.mesh import Mesh


def emissions(mesh: Mesh) -> Array:
    """(T, 3) the radiance that each face gives off."""
    return np.array([m.emission for m in mesh.materials], np.float32)[_face_materials(mesh)]


def is_solid(mesh: Mesh) -> Array:
    """(T,) whether each face stops light. Glass and the like let all of it through."""
    stops = [
        m.opacity >= 0.5 or m.alpha_mode == "opaque" or any(m.emission) for m in mesh.materials
    ]
    return np.array(stops)[_face_materials(mesh)]


def reflectances(mesh: Mesh, face: Array, weights: Array) -> Array:
    """(N, 3) at points given by a face and barycentric weights, leaving out textures."""
    palette = np.array([_reflectance(material) for material in mesh.materials], np.float32)
    base = palette[mesh.material_of_primitive[face]]
    colors = interpolated(mesh, mesh.colors, face, weights)
    return base if colors is None else base * srgb_to_linear(colors[:, :3].clip(0, 1))


def texture_colors(mesh: Mesh, face: Array, weights: Array) -> Array:
    """(N, 3) the texture at those points; white where there is none."""
    sampler = paint_of(mesh, "bilinear", True).map("color")
    uvs = interpolated(mesh, mesh.uvs, face, weights)
    if sampler is None or uvs is None:
        return np.ones((len(face), 3), np.float32)
    settings = MapSettings.of_row(tuple(sampler.settings[mesh.material_of_primitive[face]].T))
    return np.stack(tuple(sample([sampler], settings, Vec(uvs.T), None)[0]), axis=1)


def interpolated(mesh: Mesh, attribute: Array | None, face: Array, weights: Array) -> Array | None:
    """One of the mesh's vertex or corner attributes at those points."""
    if attribute is None:
        return None
    at_corners = attribute[face] if attribute.ndim == 3 else attribute[mesh.faces[face]]
    return np.asarray(np.einsum("nk,nkc->nc", weights, at_corners))


def baked(material: Material) -> Material:
    """What is left of a material once its colour and light have gone into vertex colours."""
    return Material(
        specular=0,
        opacity=material.opacity,
        texture=material.texture,
        opacity_map=material.opacity_map,
        alpha_mode=material.alpha_mode,
        alpha_cutoff=material.alpha_cutoff,
        name=material.name,
    )


def _face_materials(mesh: Mesh) -> Array:
    """(T,), and so empty for points and lines."""
    return mesh.material_of_primitive[: len(mesh.faces)]


def _reflectance(material: Material) -> Any:
    # A mirror is written as black with a strong highlight. Matte is nearer the truth than black.
    if max(material.color) < 0.02 and max(material.specular) > 0.5:
        return np.minimum(material.specular, 1)
    return srgb_to_linear(np.array(material.color))
