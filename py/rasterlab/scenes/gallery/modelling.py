"""Small tools for shaping and painting the samples."""

from collections.abc import Callable, Sequence

import numpy as np
from numpy.typing import ArrayLike

from ...core.arguments import Array
from ...core.matrices import rotate
from ...world.mesh import Mesh
from ..palette import ramp


def bezier(*points: Sequence[float]) -> Callable[[Array], Array]:
    """The Bezier curve of these control points, by de Casteljau's repeated mixing."""

    def at(t: Array) -> Array:
        stage = np.multiply.outer(np.array(points), np.ones_like(t))
        while len(stage) > 1:
            stage = stage[:-1] * (1 - t) + stage[1:] * t
        return np.asarray(stage[0])

    return at


def moved(mesh: Mesh, offset: Sequence[float] = (0, 0, 0), turn: Array | None = None) -> Mesh:
    rotation = np.eye(3) if turn is None else turn[:3, :3].T
    return mesh.with_vertices(
        mesh.vertices @ rotation + offset, np.asarray(mesh.normals) @ rotation
    )


def joined(*parts: Mesh) -> Mesh:
    """One mesh from parts that have one material each."""
    first_vertices = np.cumsum([0, *(len(part.vertices) for part in parts[:-1])])
    return Mesh(
        np.concatenate([part.vertices for part in parts]),
        np.concatenate([p.faces + first for p, first in zip(parts, first_vertices, strict=True)]),
        normals=np.concatenate([np.asarray(part.normals) for part in parts]),
        uvs=np.concatenate([np.asarray(part.uvs) for part in parts]),
        materials=[part.materials[0] for part in parts],
        material_ids=np.repeat(np.arange(len(parts)), [len(part.faces) for part in parts]),
    )


def texel_centres(width: int, height: int) -> tuple[Array, Array]:
    """u and v at the centre of each texel, both (height, width)."""
    u, v = np.meshgrid((np.arange(width) + 0.5) / width, 1 - (np.arange(height) + 0.5) / height)
    return u, v


def band(values: Array, low: float, high: float, blur: float = 0.004) -> Array:
    """1 from `low` to `high` and 0 elsewhere, with soft edges."""
    return np.asarray(np.clip(np.minimum(values - low, high - values) / blur + 0.5, 0, 1))


def gradient(values: Array, *colors: str) -> Array:
    """Colours spread evenly from 0 to 1, looked up at `values`."""
    return ramp(dict(zip(np.linspace(0, 1, len(colors)), colors, strict=True)), values)


def noise(points: Array) -> Array:
    """Rough heights of about -1 to 1: waves that shorten and weaken, each bent by the others."""
    height = np.zeros(points.shape[:-1])
    for wave in range(22):
        frequency = 2.2 * 1.19**wave
        direction = rotate((0, 1, 0), 137.5 * wave) @ rotate((0, 0, 1), 83 * wave + 20)[:, 0]
        phase = points @ direction[:3] * frequency + 1.6 * height + wave
        height += np.sin(phase) * 0.62 / frequency**0.85
    return height


def normal_map_of(height: Array) -> Array:
    """Tangent-space normals, as colours, of heights measured in texels."""
    down, right = np.gradient(height)
    normals = np.dstack([-right, down, np.ones_like(height)])
    return np.asarray(0.5 + 0.5 * normals / np.linalg.norm(normals, axis=2, keepdims=True))


def quaternions(axis: Sequence[float], degrees: ArrayLike) -> Array:
    """(..., 4) x, y, z and w of turns about a unit axis."""
    half = np.radians(np.asarray(degrees))[..., None] / 2
    return np.concatenate([np.sin(half) * axis, np.cos(half)], axis=-1)
