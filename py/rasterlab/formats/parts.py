"""Flattening a scene graph: parts, each placed any number of times, become one mesh."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from ..core.arguments import Array
from ..world.material import Material
from ..world.mesh import Mesh


@dataclass(frozen=True)
class Part:
    """V vertices and T faces of one material, placed I times. With no faces, points."""

    vertices: Array
    faces: Array
    placements: Array
    """(I, 4, 4)"""
    material: Material
    normals: Array | None = None
    uvs: Array | None = None
    colors: Array | None = None
    """(V, 4) sRGB in 0-1."""


def merge(parts: Sequence[Part]) -> Mesh:
    """One mesh of all the parts in their places. Parts that are mirrored keep facing outwards."""
    vertices, faces = [], []
    first_vertex = 0
    for part in parts:
        linear, shifts = part.placements[:, :3, :3], part.placements[:, None, :3, 3]
        vertices.append((part.vertices @ linear.transpose(0, 2, 1) + shifts).reshape(-1, 3))
        is_mirrored = np.linalg.det(linear)[:, None, None] < 0
        firsts = first_vertex + len(part.vertices) * np.arange(len(linear))[:, None, None]
        wound = np.where(is_mirrored, part.faces[:, [0, 2, 1]], part.faces)  # (I, T, 3)
        faces.append((wound + firsts).reshape(-1, 3).astype(np.int32))
        first_vertex += len(vertices[-1])

    def per_vertex(of: Callable[[Part], Array | None], width: int, absent: float) -> Array | None:
        given = [of(part) for part in parts]
        if all(values is None for values in given):
            return None
        shapes = [(len(part.placements), len(part.vertices), width) for part in parts]
        return np.concatenate(
            [
                np.broadcast_to(absent if values is None else values, shape).reshape(-1, width)
                for values, shape in zip(given, shapes, strict=True)
            ],
            dtype=np.float32,
        )

    row_of = {
        material: row for row, material in enumerate(dict.fromkeys(p.material for p in parts))
    }
    material_ids = np.repeat([row_of[part.material] for part in parts], list(map(len, faces)))
    return Mesh(
        np.concatenate(vertices),
        np.concatenate(faces),
        colors=per_vertex(lambda part: part.colors, 4, absent=1),
        normals=per_vertex(_placed_normals, 3, absent=np.nan),
        uvs=per_vertex(lambda part: part.uvs, 2, absent=0),
        materials=row_of,
        material_ids=material_ids if len(row_of) > 1 and len(material_ids) else None,
    )


def _placed_normals(part: Part) -> Array | None:
    """(I, V, 3) unit normals. The cofactors are the inverse transpose, but exist for any matrix."""
    if part.normals is None:
        return None
    linear = part.placements[:, :3, :3]
    cofactors = np.cross(np.roll(linear, -1, axis=1), np.roll(linear, -2, axis=1))
    cofactors *= np.where(np.linalg.det(linear) < 0, -1, 1)[:, None, None]
    normals = part.normals @ cofactors.transpose(0, 2, 1)
    with np.errstate(invalid="ignore"):
        return np.asarray(normals / np.linalg.norm(normals, axis=2, keepdims=True))
