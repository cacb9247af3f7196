"""The scenes that rasterlab and its OpenGL peers both draw."""

import math
import pickle
import sys
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np

import rasterlab as rl
from rasterlab import shapes
from rasterlab.world.texture import Filter


def turning(frame: int) -> rl.Camera:
    """A unit sphere fills most of the picture's height."""
    return rl.Camera.orbit((0, 0, 0), 2.7, 20 + 17 * frame, 20, near=1, far=5)


def looking_around(frame: int) -> rl.Camera:
    return rl.Camera.orbit((0, 0, 0), 0.3, 20 + 17 * frame, 20, fov=70, near=0.05, far=5)


def swaying(frame: int) -> rl.Camera:
    return rl.Camera.orbit((0, 0, 0), 1.6, 12 * math.sin(frame), 5, near=0.5, far=5)


@dataclass(frozen=True)
class Case:
    name: str
    make: Callable[[], rl.Mesh]
    style: str
    """`"flat"`; or lit per pixel with a highlight, `"smooth"` or `"textured"`."""
    camera: Callable[[int], rl.Camera] = turning
    cull: bool = True
    filter: Filter = "bilinear"

    @property
    def is_textured(self) -> bool:
        return self.style == "textured"

    def is_ordinary(self, mesh: rl.Mesh) -> bool:
        """Whether it is like what people open: no huge mesh, and no stack of sheets."""
        return len(mesh.faces) <= 12_100 and self.make is not _stack

    def mesh(self) -> rl.Mesh:
        """Fitted to the unit sphere, with one material."""
        mesh = self.make()
        texture = (mesh.materials[0].texture or _pattern()) if self.is_textured else None
        material = rl.Material("white" if texture else "#c9c4bb", texture=texture)
        fitted = (mesh.vertices - mesh.bounds.mean(axis=0)) / mesh.radius
        return rl.Mesh(fitted, mesh.faces, uvs=mesh.uvs, normals=mesh.normals, materials=material)

    def render(self, mesh: rl.Mesh, camera: rl.Camera, size: tuple[int, int]) -> rl.Frame:
        shading = "flat" if self.style == "flat" else "smooth"
        return rl.render(mesh, camera, *size, shading, self.cull, filter=self.filter)


def _pattern() -> rl.Texture:
    y, x = np.mgrid[:1024, :1024] * (2 * np.pi / 1024)
    waves = [np.sin(9 * x + 3 * np.sin(4 * y) + phase) * np.cos(7 * y) for phase in (0, 1, 2)]
    return rl.Texture(0.6 + 0.35 * np.dstack(waves))


def knot(triangles: int) -> Callable[[], rl.Mesh]:
    rows = round(math.sqrt(triangles / 20))
    return partial(shapes.torus_knot, thickness=0.24, columns=triangles // (2 * rows), rows=rows)


def bumpy_torus(triangles: int) -> Callable[[], rl.Mesh]:
    def formula(u: np.ndarray, v: np.ndarray) -> tuple[np.ndarray, ...]:
        around, through = 2 * np.pi * u, 2 * np.pi * v
        thickness = 0.45 + 0.04 * np.sin(5 * around) * np.sin(4 * through)
        reach = 1 - thickness * np.cos(through)
        return reach * np.cos(around), reach * np.sin(around), -thickness * np.sin(through)

    side = round(math.sqrt(triangles / 2))
    return partial(shapes.surface, formula, side, side)


def _stack() -> rl.Mesh:
    """32 sheets, listed from back to front, so that each passes the depth test."""
    corners = np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)])
    vertices = [(1.6 * x, y, z) for z in np.linspace(-0.3, 0.3, 32) for x, y in corners]
    faces = np.arange(0, 128, 4)[:, None, None] + np.array([(0, 1, 2), (0, 2, 3)])
    return rl.Mesh(vertices, faces.reshape(-1, 3), uvs=np.tile((corners + 1) / 2, (32, 1)))


GENERATED = [
    Case("cube, flat", shapes.cube, "flat"),
    Case("cube, textured", shapes.cube, "textured"),
    Case("800 torus, smooth", bumpy_torus(800), "smooth"),
    Case("1k knot, flat", knot(1000), "flat"),
    Case("6k knot, smooth", knot(6000), "smooth"),
    Case("6k knot, textured", knot(6000), "textured"),
    Case("6k knot, trilinear", knot(6000), "textured", filter="trilinear"),
    Case("10k torus, smooth", bumpy_torus(9800), "smooth"),
    Case("12k knot, flat", knot(12_000), "flat"),
    Case("70k knot, flat", knot(70_000), "flat"),
    Case("70k knot, smooth", knot(70_000), "smooth"),
    Case("70k knot, textured", knot(70_000), "textured"),
    Case("1M knot, flat", knot(1_000_000), "flat"),
    Case("1M knot, textured", knot(1_000_000), "textured"),
    Case("inside a sphere, flat", shapes.sphere, "flat", looking_around, cull=False),
    Case("inside a sphere, textured", shapes.sphere, "textured", looking_around, cull=False),
    Case("32x overdraw, flat", _stack, "flat", swaying),
    Case("32x overdraw, textured", _stack, "textured", swaying),
]


def all_cases(pickled_models: str | Path) -> Iterator[Case]:
    """The generated cases, then those of the models that `python bench/cases.py` stored."""
    yield from GENERATED
    for name, mesh in pickle.loads(Path(pickled_models).read_bytes()).items():
        for style in ["textured"] if mesh.materials[0].texture else ["flat", "smooth"]:
            yield Case(f"{name}, {style}", lambda mesh=mesh: mesh, style)


if __name__ == "__main__":
    target, *paths = sys.argv[1:]
    Path(target).write_bytes(pickle.dumps({Path(path).name: rl.load(path) for path in paths}))
