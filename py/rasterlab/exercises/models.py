"""The meshes and textures of the exercises' pictures, as the textbook's plain lists."""

import functools
from collections.abc import Sequence
from types import ModuleType
from typing import Any

import numpy as np

from .. import shapes
from ..core.arguments import Array
from ..core.color import srgb_to_linear
from ..pipeline.reference import Image, Setup, Vector, normalize
from ..world.mesh import Mesh

Triangles = Sequence[Sequence[Vector]]
"""Each has three corners of (x, y, z, nx, ny, nz, u, v)."""

WIDTH, HEIGHT = 64, 48
"""Of the picture that is drawn again at each edit."""
BLACK, IVORY, COBALT = (0, 0, 0), (246, 243, 234), (36, 78, 190)
CORAL, TEAL, GOLD, BLUE = (255, 122, 89), (63, 199, 180), (255, 209, 102), (78, 163, 255)


def empty_z_buffer() -> list[list[float]]:
    return [[np.inf] * WIDTH for _ in range(HEIGHT)]


def linear(color: Any) -> Any:
    """sRGB bytes as linear light."""
    return srgb_to_linear(np.asarray(color) / 255)


def mipmaps(colors: Array) -> list[Image]:
    """Of a square of sRGB bytes, whose side is a power of two."""
    levels = [linear(colors)]
    while (half := len(levels[-1]) // 2) > 0:
        levels.append(levels[-1].reshape(half, 2, half, 2, 3).mean(axis=(1, 3)))
    return [level.tolist() for level in levels]


@functools.cache
def chequers(squares: int, side: int, dark: Vector = CORAL) -> list[Image]:
    rows, columns = np.indices((side, side)) * squares // side
    return mipmaps(np.where(((rows + columns) % 2)[..., None], dark, IVORY))


def quad(centre: Vector, right: Vector, up: Vector, repeats: float = 1) -> list[list[Vector]]:
    """Two triangles. `right` and `up` reach from the centre to the middles of two sides."""
    normal = normalize(np.cross(right, up).tolist())
    corners: list[Vector] = [
        (
            *(np.add(centre, np.dot((2 * u - 1, 2 * v - 1), (right, up))).tolist()),
            *normal,
            u * repeats,
            v * repeats,
        )
        for u, v in ((0, 0), (1, 0), (1, 1), (0, 1))
    ]
    return [corners[:3], corners[2:] + corners[:1]]


def box(centre: Vector = (0, 0, 0), half: float = 1) -> list[list[Vector]]:
    triangles = []
    for normal in np.concatenate([np.eye(3), -np.eye(3)]) * half:
        right = np.roll(normal, 1)
        triangles += quad(
            normal + centre, right.tolist(), (np.cross(normal, right) / half).tolist()
        )
    return triangles


def floor(half: float, repeats: float, height: float = 0) -> list[list[Vector]]:
    return quad((0, height, 0), (half, 0, 0), (0, 0, -half), repeats)


@functools.cache
def teapot() -> Triangles:
    """A few hundred triangles, for `porcelain`."""

    def handle(u: Array) -> Array:
        angle = 4.2 * (u - 0.5)
        return np.stack([-1.05 - 0.42 * np.cos(angle), 0.05 + 0.38 * np.sin(angle), 0 * u])

    def spout(u: Array) -> Array:
        return np.stack([0.8 + 0.75 * u, -0.25 + 0.8 * np.abs(u) ** 1.6, 0 * u])

    def body(v: Array) -> tuple[Array, Array]:
        return np.sin(np.pi * v) * (1.04 - 0.1 * v), -0.72 * np.cos(np.pi * v)

    def knob(v: Array) -> tuple[Array, Array]:
        return 0.15 * np.sin(np.pi * v), 0.82 - 0.15 * np.cos(np.pi * v)

    return [
        *_triangles(shapes.lathe(body, 16, 8), scale=(5, 1)),
        *_triangles(shapes.lathe(knob, 6, 3), offset=(0, 0.03)),
        *_triangles(shapes.tube(handle, lambda u, v: 0.09, 7, 4), offset=(0, 0.15)),
        *_triangles(shapes.tube(spout, lambda u, v: 0.24 - 0.16 * u, 4, 5), offset=(0, 0.15)),
    ]


def _triangles(mesh: Mesh, scale: Vector = (0, 0), offset: Vector = (0, 0)) -> Any:
    """With no `scale`, the whole mesh has the colour of the texture at `offset`."""
    assert mesh.normals is not None
    assert mesh.uvs is not None
    return np.hstack([mesh.vertices, mesh.normals, mesh.uvs * scale + offset])[mesh.faces].tolist()


@functools.cache
def porcelain() -> list[Image]:
    """One of the five panels around the teapot: a flower between bands."""
    u, v = np.meshgrid((np.arange(64) + 0.5) / 64, 1 - (np.arange(64) + 0.5) / 64)
    x, y = u - 0.5, (v - 0.53) * 2.1
    reach = np.hypot(x, y)
    petals = reach < 0.2 + 0.18 * np.abs(np.cos(3 * np.arctan2(y, x)))
    colors = np.full((64, 64, 3), IVORY)
    colors[petals | (v > 0.78) | ((v > 0.24) & (v < 0.3))] = COBALT
    colors[reach < 0.1] = CORAL
    colors[(v < 0.08) | ((v > 0.76) & (v < 0.8))] = GOLD
    return mipmaps(colors)


def setup(
    book: ModuleType,
    texture: Sequence[Image],
    eye: Vector,
    target: Vector = (0, 0, 0),
    model: tuple[float, float, Vector] = (1, 0, (0, 0, 0)),
    fov: float = 40,
    near: float = 1,
) -> Setup:
    """A `Setup` for a 4:3 picture, with its matrices made by `book`'s functions."""
    return Setup(
        book.model_matrix(*model),
        book.view_matrix(eye, target, (0, 1, 0)),
        book.perspective(fov, WIDTH / HEIGHT, near, 60),
        eye,
        normalize((-2, 4, 4)),
        texture,
        specular=0.4,
    )
