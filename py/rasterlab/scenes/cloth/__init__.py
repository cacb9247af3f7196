"""A cloth in the wind: a mesh whose every vertex moves in every frame."""

from copy import deepcopy
from dataclasses import replace
from typing import Any

import numpy as np

from ... import shapes
from ...core.arguments import Array
from ...world.material import Material
from ...world.mesh import Mesh
from ...world.model import Model
from ...world.texture import Texture
from ..base import Control, Pointer, SolidScene, Viewpoint
from ..clock import Clock
from ..palette import ramp
from ..picking import first_hit, ray_under
from .rigs import COLUMNS, RIGS, ROWS, floor
from .sheet import STEP, STEPS_PER_SECOND

MOST_STEPS = 84
"""In one frame: enough for the page's highest speed at 60 frames a second."""
STEPS_PER_GUST = 28
"""Air pushes along the cloth's normals, which are worked out afresh this often."""


class Cloth(SolidScene):
    summary = (
        f"{ROWS * COLUMNS:,} masses on springs, stepped {STEPS_PER_SECOND:,} times a second. "
        "Grab the cloth and pull. Drag beside it to look around."
    )
    controls = (
        Control("rig", "Cloth", "choice", "Flag", choices=tuple(RIGS)),
        Control("wind", "Wind", "slider", 9.0, 0, 15, 0.5),
        Control("release", "Let it go", "button"),
        Control("reset", "Start again", "button"),
    )

    def __init__(self, seed: int = 0) -> None:
        super().__init__(seed)
        self._clock = Clock()
        self._floor = floor()
        self._time = float(np.random.default_rng(seed).uniform(0, 100))
        silk = Material(texture=Texture(_print(), "clamp"), specular=0.1, shininess=14)
        self._mesh = shapes.grid(COLUMNS - 1, ROWS - 1, materials=silk)
        self.rig = self._before_grab = RIGS[self.values["rig"]]()

    def set(self, name: str, value: Any) -> None:
        if name == "rig":
            self.rig = RIGS[value]()
        super().set(name, value)

    def press(self, name: str) -> None:
        if name == "release":
            self.rig.sheet.is_pinned[:] = False
        else:
            self.set("rig", self.values["rig"])

    def advance(self, seconds: float) -> None:
        due = self._clock.steps(seconds, STEPS_PER_SECOND, MOST_STEPS)
        for done in range(0, due, STEPS_PER_GUST):
            steps = min(due - done, STEPS_PER_GUST)
            self.rig.sheet.run(steps, self._wind(), self.rig.conditions)
            self._time += steps * STEP

    def _wind(self) -> Array:
        """(3, N) a steady wind with eddies that drift along in it. It dies away near the floor."""
        x, y, z = self.rig.sheet.position
        time, steady = self._time, np.array(self.rig.wind) * self.values["wind"]
        eddies = 0.22 * np.sin(4.4 * x + 2.2 * y - 10 * time % (2 * np.pi))
        eddies += 0.14 * np.sin(7.3 * x - 2.9 * y + 3 * z - 15.7 * time % (2 * np.pi))
        wind = np.outer(steady, 1 + 0.25 * np.sin(0.9 * time + 0.7 * x))
        wind[2] += eddies * np.linalg.norm(steady)
        return np.asarray(wind * np.clip(y - 0.15, 0, 0.4) * 2.5)

    def pointer(self, event: Pointer) -> bool:
        sheet = self.rig.sheet
        if event.action == "down" and event.button == "left":
            if hit := first_hit(self._shaped(), *ray_under(event)):
                mass = int(hit.corners[hit.weights.argmax()])
                self._before_grab = replace(self.rig, sheet=deepcopy(sheet))
                sheet.is_pinned[mass] = False
                sheet.held = mass, sheet.position[:, mass].astype(np.float64)
        elif event.action == "move" and event.button == "left" and sheet.held and event.camera:
            # The hand stays in the plane that faces the camera.
            (mass, hand), (origin, direction) = sheet.held, ray_under(event)
            facing = event.camera.view[2, :3]
            sheet.held = (
                mass,
                origin + direction * ((hand - origin) @ facing / (direction @ facing)),
            )
        else:
            if event.action == "cancel" and sheet.held:
                self.rig = self._before_grab
            sheet.held = None
        return sheet.held is not None

    def _shaped(self) -> Mesh:
        sheet = self.rig.sheet
        return self._mesh.with_vertices(sheet.position.T, sheet.normals().T)

    @property
    def viewpoint(self) -> Viewpoint:
        return Viewpoint(target=(0, 1.05, 0), distance=3.3, azimuth=14, elevation=12)

    def models(self) -> list[Model]:
        return [Model(self._shaped()), *self.rig.props, self._floor]

    def render_options(self) -> dict[str, Any]:
        return {"filter": "bilinear", "ambient": 0.2}


def _print() -> Array:
    """A setting sun over waves, inside a pale border."""
    y, x = np.mgrid[1:0:256j, 0:1.5:384j]
    image = ramp({0.3: "#ffb35c", 0.6: "#f2545b", 1: "#7b2d8e"}, y)

    def lay(color: str, inside_by: Array) -> None:
        cover = np.clip(inside_by * 256 + 0.5, 0, 1)[..., None]
        image[...] += (ramp({0: color}, 0) - image) * cover

    lay("#fff1c2", 0.23 - np.hypot(x - 0.75, y - 0.52))
    for band, color in enumerate(["#35c4b5", "#1f93ad", "#1c639b", "#22397a"]):
        lay(color, 0.42 - 0.095 * band + 0.022 * np.sin(17 * x + 2.2 * band) - y)
    lay("#fbf3e4", np.maximum(np.abs(x - 0.75) - 0.25, np.abs(y - 0.5)) - 0.475)
    return image
