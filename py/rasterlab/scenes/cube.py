"""Twelve flat-lit triangles."""

from typing import Any

import numpy as np

from .. import shapes
from ..core.matrices import rotate
from ..world.material import Material
from ..world.mesh import Mesh
from ..world.model import Model
from .base import Viewpoint
from .showpiece import Showpiece

SIDE_COLORS = ("#ff7a59", "#8f7bff", "#ffd166", "#f06595", "#3fc7b4", "#4ea3ff")


class Cube(Showpiece):
    summary = (
        "Eight corners, twelve triangles and a light. Python works out every pixel of every "
        "frame, with no GPU. Drag to look around."
    )
    featured = ("shading", "projection")
    spin_axis = (0.35, 1, 0.2)
    degrees_per_second = 36

    def __init__(self, seed: int = 0) -> None:
        super().__init__(seed)
        cube = shapes.cube()
        self.mesh = Mesh(
            cube.vertices,
            cube.faces,
            uvs=cube.uvs,
            materials=[Material(color) for color in SIDE_COLORS],
            material_ids=np.arange(12) // 2,
        )

    @property
    def viewpoint(self) -> Viewpoint:
        return Viewpoint(distance=2.9)

    def models(self) -> list[Model]:
        return [Model(self.mesh, self.pose @ rotate((1, 0, -0.6), 14))]

    def render_options(self) -> dict[str, Any]:
        return {"shading": "flat"}
