"""A flight along an endless valley. The bird stays at the origin, and the land slides past it."""

from dataclasses import replace
from typing import Any

import numpy as np

from ... import shapes
from ...core.arguments import Array
from ...core.matrices import rotate, translate
from ...vec import mix
from ...world.camera import Camera
from ...world.material import Material
from ...world.mesh import Mesh
from ...world.model import Model
from ..base import Control, SolidScene, Viewpoint
from ..birds import paper_bird, poses
from . import air, limits
from .land import SIDE, TEXELS, heights, river_x
from .paint import painted

REACH = 56
"""Cells of land, each one unit wide, on every side of the bird."""
PACE = 5.0
"""Units a second."""
THICKEST_HAZE = 0.8
"""The share of the land's colour that More fog can take, so that some always shows."""
MAP_ZOOM = 10
"""Without perspective, a picture as tall as the bird is near would hold no land."""


class Terrain(SolidScene):
    summary = (
        "A valley without end. Land that passes the camera is clipped, and mipmaps keep the far "
        "slopes from glittering: set the texture filter to Nearest to see. Drag to look around."
    )
    controls = (
        Control("altitude", "Altitude", "slider", 8.0, 1.5, 20, 0.1),
        Control("fog", "More fog", "slider", 0.0, 0, 1, 0.01),
    )
    featured = ("filter",)

    def __init__(self, seed: int = 0) -> None:
        super().__init__(seed)
        random = np.random.default_rng(seed)
        fine = heights(random)
        self.height = np.maximum(fine[:: TEXELS // SIDE, :: TEXELS // SIDE], 0)
        """(SIDE, SIDE) at whole z and x."""
        self.flown = 0.0
        self._disc = _disc(Material(texture=painted(fine, random)[::-1]))
        self._patch: tuple[tuple[int, int], Mesh] | None = None
        self._sky = Model(shapes.cube(8 * REACH), shading=air.sky)
        self._bird = paper_bird().with_materials(Material("#ff5a3c", specular=0))

    def advance(self, seconds: float) -> None:
        self.flown = (self.flown + PACE * seconds) % SIDE

    def run_for(self, seconds: float) -> None:
        self.advance(seconds)

    def place(self, ahead: float = 0) -> Array:
        """Where over the land the bird is, or will be."""
        z = -(self.flown + ahead)
        return np.array([river_x(z), self.values["altitude"], z])

    @property
    def _cell(self) -> tuple[int, int]:
        x, _, z = self.place()
        return round(x), round(z)

    def _land(self) -> Model:
        """The disc of land around the bird. It moves by whole cells, so that no hill changes."""
        x, z = self._cell
        if self._patch is None or self._patch[0] != (x, z):
            points = self._disc.vertices.copy()
            columns, _, rows = points.astype(np.intp).T
            points[:, 1] = self.height[(rows + z) % SIDE, (columns + x) % SIDE]
            self._patch = (x, z), self._disc.with_vertices(points, self._disc.normals)
        return Model(self._patch[1], translate((x, 0, z) - self.place()), shading=air.misty_land)

    @property
    def viewpoint(self) -> Viewpoint:
        return Viewpoint(target=(0, 0.85, 0), distance=3.2, azimuth=0, elevation=4, fov=58)

    def ground_at(self, x: Array, z: Array) -> Array:
        """The land's height, interpolated. All three are measured from the bird."""
        bird_x, altitude, bird_z = self.place()
        (column, across), (row, down) = np.divmod(x + bird_x, 1), np.divmod(z + bird_z, 1)
        rows, columns = (np.add.outer((0, 1), first.astype(int)) % SIDE for first in (row, column))
        (a, b), (c, d) = self.height[rows[:, None], columns]
        return np.asarray(mix(mix(a, b, across), mix(c, d, across), down) - altitude)

    def allowed(self, view: Viewpoint, aspect: float) -> Viewpoint:
        return limits.above_ground(limits.near_the_bird(view, aspect), aspect, self.ground_at)

    def camera(self, orbiting: Camera) -> Camera:
        if orbiting.height is None:
            return orbiting
        # Step back out of the land, and look down on it, since from the side it has no area.
        elevation = np.degrees(np.arcsin(np.clip(orbiting.view[2, 1], -1, 1)))
        tilt = rotate((1, 0, 0), np.interp(elevation, (0, 90), (30, 90)) - elevation)
        view = tilt @ orbiting.view
        view[:3, 3] = orbiting.view[:3, 3] - (0, 0, 2 * REACH)
        return replace(orbiting, view=view, height=min(orbiting.height * MAP_ZOOM, 2 * REACH))

    def models(self) -> list[Model]:
        behind, here, ahead = (self.place(step)[:, None] for step in (-1, 0, 1))
        lift = 6 * (ahead - 2 * here + behind) + [[0], [1], [0]]
        flap = 0.5 + 0.45 * np.sin(2 * np.pi * np.array([self.flown / 4]))
        bird = poses(0 * here, ahead - behind, lift, 0.6, flap)
        return [self._land(), Model(self._bird, bird, shading="flat"), self._sky]

    def render_options(self) -> dict[str, Any]:
        uniforms = {
            "uv_shift": np.array(self._cell) / SIDE,
            "bird_uv": (self.place()[[0, 2]] - self._cell) / SIDE,
            "visibility": (REACH - 1.5) / SIDE,
            "haze": THICKEST_HAZE * self.values["fog"],
        }
        return {"uniforms": uniforms, "ambient": 0.35}


def _disc(material: Material) -> Mesh:
    """The cells of a level grid that lie within `REACH` of its middle."""
    square = shapes.grid(2 * REACH, 2 * REACH, 2 * REACH)
    points = np.rint(square.vertices)
    is_near = np.linalg.norm(points, axis=1) <= REACH
    used, faces = np.unique(square.faces[is_near[square.faces].any(axis=1)], return_inverse=True)
    uvs = points[used][:, [0, 2]] / SIDE + 0.5 / TEXELS
    up = np.tile((0, 1, 0), (len(used), 1))  # never read, but given so that none are worked out
    return Mesh(points[used], faces.reshape(-1, 3), uvs=uvs, normals=up, materials=material)
