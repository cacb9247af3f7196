"""A room in the manner of the Cornell box: two metres each way, open at the front."""

import numpy as np

from .. import shapes
from ..core.arguments import Array, Color
from ..core.matrices import rotate, scale, translate
from ..world.material import Material
from ..world.mesh import Mesh

WHITE = "#e0e0e0"
HALF_WIDTH, HEIGHT = 1.0, 2.0
LAMP_HEIGHT = HEIGHT - 0.002
PARTS = ("ceiling", "floor", "back wall", "left wall", "right wall", "tall box", "short box")


def room(left: Color, right: Color) -> Mesh:
    """Without its lamp. Each of `PARTS` has a material, and the ceiling comes first."""
    cube = shapes.cube()
    sides = cube.vertices[cube.faces].reshape(6, 2, 3, 3)  # +x, -x, +y, -y, +z, -z
    standing = translate((0, 0.5, 0))
    shell = scale((2 * HALF_WIDTH, HEIGHT, 2 * HALF_WIDTH)) @ standing
    tall = translate((-0.35, 0, -0.3)) @ rotate((0, 1, 0), 19) @ scale((0.58, 1.18, 0.58))
    short = translate((0.36, 0, 0.36)) @ rotate((0, 1, 0), -17) @ scale(0.58)
    walls = [_moved(sides[side], shell)[:, ::-1] for side in (2, 3, 5, 1, 0)]
    boxes = [_moved(sides[[0, 1, 2, 4, 5]], pose @ standing) for pose in (tall, short)]
    vertices = np.concatenate(walls + boxes).reshape(-1, 3)
    colors = (WHITE, WHITE, WHITE, left, right, WHITE, WHITE)
    return Mesh(
        vertices,
        np.arange(len(vertices)).reshape(-1, 3),
        materials=[Material(color, name=name) for color, name in zip(colors, PARTS, strict=True)],
        material_ids=np.arange(len(PARTS)).repeat([len(part) for part in walls + boxes]),
    )


def lamp(x: float, z: float, size: float, color: Color = "white") -> Mesh:
    """A square just under the ceiling that faces down, moved in as far as it must to fit."""
    reach = HALF_WIDTH - size / 2 - 0.15
    square = shapes.grid(size=size)
    centre = (np.clip(x, -1, 1) * reach, LAMP_HEIGHT, np.clip(z, -1, 1) * reach)
    return Mesh(square.vertices + centre, square.faces[:, ::-1], materials=Material(color))


def _moved(corners: Array, pose: Array) -> Array:
    return np.asarray(corners.reshape(-1, 3, 3) @ pose[:3, :3].T + pose[:3, 3])
