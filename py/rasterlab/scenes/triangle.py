"""The first picture of every graphics course."""

from typing import Any

from ..world.mesh import Mesh
from ..world.model import Model
from .base import Viewpoint
from .showpiece import Showpiece

TRIANGLE = Mesh(
    vertices=[(0, 1, 0), (-0.866, -0.5, 0), (0.866, -0.5, 0)],
    faces=[(0, 1, 2)],
    colors=[(1, 0, 0), (0, 1, 0), (0, 0, 1)],
    uvs=[(0.5, 1), (0, 0), (1, 0)],
)


class ColoredTriangle(Showpiece):
    summary = (
        "A red, a green and a blue corner. Each pixel mixes them by its three barycentric "
        "weights. Change the projection to see what the perspective divide does."
    )
    featured = ("projection",)
    # Tilted towards the camera, so that the triangle is never seen edge-on.
    spin_axis = (0, 0.55, 1)
    degrees_per_second = 40

    @property
    def viewpoint(self) -> Viewpoint:
        return Viewpoint(distance=3.1, azimuth=0, elevation=0)

    def models(self) -> list[Model]:
        return [Model(TRIANGLE, self.pose)]

    def render_options(self) -> dict[str, Any]:
        return {"shading": "unlit"}
