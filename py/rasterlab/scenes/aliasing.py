"""A chequered floor to the horizon, drawn with two filters and two sample counts at once."""

from dataclasses import replace
from functools import cached_property
from typing import Any

import numpy as np

from .. import shapes
from ..core import arguments
from ..core.matrices import rotate, translate
from ..world.material import Material
from ..world.mesh import Mesh
from ..world.model import Model
from ..world.texture import Texture
from .base import Control, Pointer, SolidScene, Viewpoint
from .comparison import Comparison, Side

LIGHT, DARK, POLE, SKY = "#f4f1e8", "#14161b", "#ffb454", "#24405f"
FLOOR_SIDE = 2000
"""In squares, which are one unit wide."""
TILED_RADIUS = 80
"""Squares that are triangles of their own reach only this far."""
POLE_SPACING, POLE_PAIRS = 4, 40
PACE = 0.5
FILTERS, SAMPLE_COUNTS = ("Nearest", "Bilinear", "Trilinear"), ("1", "2", "4", "8")
GRIP = 0.04
"""A drag that starts within this share of the width from the dividing line moves it."""


class Aliasing(SolidScene):
    summary = (
        "Detail finer than a pixel turns into false patterns that crawl. Mipmaps (Trilinear) cure "
        "that in a texture, and more samples at the edges of triangles; neither does the other's "
        "job. Drag the dividing line."
    )
    controls = (
        Control("squares", "Squares", "choice", "A texture", choices=("A texture", "Triangles")),
        Control("left_filter", "Left filter", "choice", "Nearest", choices=FILTERS),
        Control("left_samples", "Left samples", "choice", "1", choices=SAMPLE_COUNTS),
        Control("right_filter", "Right filter", "choice", "Trilinear", choices=FILTERS),
        Control("right_samples", "Right samples", "choice", "4", choices=SAMPLE_COUNTS),
        Control("split", "Dividing line", "slider", 50, 0, 100, 1, unit="%"),
        Control("pixel_size", "Pixel size", "slider", 2, 1, 8, 1, unit="\N{MULTIPLICATION SIGN}"),
    )
    hidden_settings = ("filter", "antialias", "resolution", "shading")

    def __init__(self, seed: int = 0) -> None:
        super().__init__(seed)
        self.travelled = 0.0
        self._is_dragging = False
        self._poles = _poles()

    def advance(self, seconds: float) -> None:
        self.travelled = (self.travelled + PACE * seconds) % POLE_SPACING

    def saved(self) -> dict[str, Any]:
        return {"travelled": self.travelled}

    def restore(self, state: dict[str, Any]) -> dict[str, Any]:
        self.travelled = arguments.within("travelled", state.get("travelled", 0), 0, POLE_SPACING)
        return super().restore(state)

    def pointer(self, event: Pointer) -> bool:
        share = event.x / event.width
        if event.action == "down":
            is_on_line = abs(share - self.values["split"] / 100) < GRIP
            self._is_dragging = is_on_line and event.button == "left"
        elif event.action != "move":
            self._is_dragging = False
        elif self._is_dragging:
            self.values["split"] = round(100 * min(max(share, 0), 1))
        return self._is_dragging

    @property
    def viewpoint(self) -> Viewpoint:
        return Viewpoint(target=(0, 0.7, 0), distance=4, azimuth=0, elevation=12, fov=50)

    def allowed(self, view: Viewpoint, aspect: float) -> Viewpoint:
        """Above the floor, and not so far that it ends in sight."""
        x, y, z = np.clip(view.target, (-30, 0.1, -30), 30).tolist()
        distance, elevation = min(view.distance, 60), max(view.elevation, 0)
        return replace(view, target=(x, y, z), distance=distance, elevation=elevation)

    @property
    def pixel_size(self) -> int:
        return int(self.values["pixel_size"])

    @cached_property
    def _textured_floor(self) -> Mesh:
        texels = np.indices((64, 64)) // 32
        colors = np.array([arguments.rgba("color", color) for color in (DARK, LIGHT)])
        chequer = Texture(colors[texels[0] ^ texels[1]], scale=(FLOOR_SIDE / 2, FLOOR_SIDE / 2))
        return shapes.grid(size=FLOOR_SIDE, materials=Material(texture=chequer))

    @cached_property
    def _tiled_floor(self) -> Mesh:
        """The light squares, just above one large dark one."""
        side = 2 * TILED_RADIUS
        grid, base = shapes.grid(side, side, side), shapes.grid(size=side)
        x, _, z = np.floor(grid.vertices[grid.faces].mean(axis=1)).T
        light = grid.faces[(x + z) % 2 == 1]
        return Mesh(
            np.vstack([grid.vertices, base.vertices - (0, 0.002, 0)]),
            np.vstack([light, base.faces + len(grid.vertices)]),
            materials=[Material(LIGHT), Material(DARK)],
            material_ids=np.repeat([0, 1], [len(light), 2]),
        )

    def models(self) -> list[Model]:
        is_tiled = self.values["squares"] == "Triangles"
        floor = self._tiled_floor if is_tiled else self._textured_floor
        slide = translate((0, 0, self.travelled))
        centred = slide @ translate((0.5, 0, 0))  # so that no edge hides behind the dividing line
        return [Model(floor, centred), Model(self._poles.mesh, slide @ self._poles.transforms)]

    def render_options(self) -> dict[str, Any]:
        return {"shading": "unlit", "background": SKY}

    def comparison(self) -> Comparison:
        return Comparison(self._side("left"), self._side("right"), self.values["split"] / 100)

    def _side(self, name: str) -> Side:
        filter, samples = self.values[f"{name}_filter"], int(self.values[f"{name}_samples"])
        title = f"{filter}, {samples} sample{'s' * (samples > 1)}"
        return Side(title, {"filter": filter.lower(), "samples": samples})


def _poles() -> Model:
    """Two rows that lean together. They grow thinner than a pixel, and show the steps in edges."""
    pole = shapes.lathe(lambda v: (0.025, 2.2 * v), 6, 1, materials=Material(POLE))
    distances = POLE_SPACING * (np.arange(POLE_PAIRS) - 4.0)
    return Model(
        pole,
        [
            translate((1.5 * side, 0, -distance)) @ rotate((0, 0, 1), 6 * side)
            for distance in distances
            for side in (-1, 1)
        ],
    )
