"""Two chemicals that draw patterns on a surface: a texture that is new in every frame."""

from collections.abc import Callable
from copy import deepcopy
from dataclasses import dataclass
from typing import Any

import numpy as np

from ... import shapes
from ...core.arguments import Array
from ...core.matrices import rotate
from ...fuser import each, fused, indices, put, take
from ...pipeline.fast_math import packed_bytes
from ...world.material import Material
from ...world.mesh import Mesh
from ...world.model import Model
from ..base import Control, Pointer, Viewpoint
from ..clock import Clock
from ..palette import image_of, packed, ramp
from ..picking import first_hit, ray_under
from ..showpiece import Showpiece
from .gray_scott import Dish

STEPS_PER_SECOND, MOST_STEPS = 600, 40
HEAD_START = 500
"""Steps taken before the first picture, so that it already shows a pattern."""
LEVELS = 512
"""In the colour table, for v from 0 to 1."""
SEED, FRESH = (0.5, 0.25), (1.0, 0.0)
"""Amounts of u and v."""


@dataclass(frozen=True)
class Recipe:
    feed: float
    kill: float
    colors: tuple[str, str, str, str]
    """From no v to much."""


RECIPES = {
    "Coral": Recipe(0.0545, 0.062, ("#0d4f6b", "#12788a", "#ff7a66", "#ffe3c2")),
    "Maze": Recipe(0.029, 0.057, ("#27205e", "#3b2a86", "#e9a13b", "#fff3c4")),
    "Dividing cells": Recipe(0.0367, 0.0649, ("#f0b45a", "#e08a2e", "#5a2a14", "#21120c")),
    "Worms": Recipe(0.046, 0.065, ("#17402f", "#1f6b47", "#a5dc5a", "#f4ffd0")),
    "Holes": Recipe(0.039, 0.058, ("#3a0f3d", "#7c1f5c", "#f06595", "#ffe0ec")),
    "Turbulence": Recipe(0.022, 0.051, ("#14286b", "#1f7fd6", "#7fe9f0", "#ffffff")),
}
SHAPES: dict[str, tuple[Callable[[], Mesh], int, int]] = {
    "Ring": (lambda: shapes.torus(0.78, 0.37, 72, 36), 160, 384),
    "Knot": (lambda: shapes.torus_knot(thickness=0.21, columns=160, rows=20), 84, 720),
}
"""A mesh whose texture wraps both ways, and the rows and columns that make its cells square."""


class ReactionDiffusion(Showpiece):
    summary = (
        "Two chemicals spread and react, much as those that give animals their spots are thought "
        "to. Drag on the surface to seed it, or with Shift to wipe it."
    )
    controls = (
        Control("recipe", "Pattern", "choice", "Coral", choices=tuple(RECIPES)),
        Control("shape", "Shape", "choice", "Ring", choices=tuple(SHAPES)),
        Control("feed", "Feed", "slider", RECIPES["Coral"].feed, 0.01, 0.08, 0.0001),
        Control("kill", "Kill", "slider", RECIPES["Coral"].kill, 0.04, 0.07, 0.0001),
        Control("seed", "Seed again", "button"),
        Control("clear", "Clear", "button"),
    )
    degrees_per_second = 9

    def __init__(self, seed: int = 0) -> None:
        super().__init__(seed)
        self._random = np.random.default_rng(seed)
        self._clock = Clock()
        self._brush_at: Array | None = None
        self._before_stroke: Dish | None = None
        """Kept while a stroke lasts, in case it is cancelled."""
        self._is_cleared = self._may_reseed = False
        self._take_shape(self.values["shape"])
        self.set("recipe", self.values["recipe"])

    def set(self, name: str, value: Any) -> None:
        super().set(name, value)
        if name == "shape":
            self._take_shape(value)
        elif name == "recipe":
            recipe = RECIPES[value]
            self.values.update(feed=recipe.feed, kill=recipe.kill)
            stops = dict(zip((0.02, 0.14, 0.21, 0.36), recipe.colors, strict=True))
            self._palette = packed(ramp(stops, np.arange(LEVELS) / LEVELS))
        if name in ("shape", "recipe"):
            self.press("seed")
        else:
            self._may_reseed = not self._is_cleared
            self._react(0)

    def _take_shape(self, name: str) -> None:
        make, rows, columns = SHAPES[name]
        self._mesh = make()
        self.dish = Dish(rows, columns)

    def press(self, name: str) -> None:
        self.dish.clear()
        self._is_cleared, self._may_reseed = name == "clear", False
        if name == "seed":
            for row, column in self._random.random((70, 2)) * self.dish.u.shape:
                self.dish.drop(row, column, self._random.uniform(4, 7), *SEED)
            self._react(HEAD_START)

    def advance(self, seconds: float) -> None:
        if self._before_stroke is None:
            super().advance(seconds)
        self._react(self._clock.steps(seconds, STEPS_PER_SECOND, MOST_STEPS))

    def run_for(self, seconds: float) -> None:
        super().advance(seconds)
        self._react(round(seconds * STEPS_PER_SECOND))

    def _react(self, steps: int) -> None:
        self.dish.run(steps, float(self.values["feed"]), float(self.values["kill"]))
        # An even surface stays even at any rates, so new rates get one fresh start.
        if self._may_reseed and self.dish.is_even:
            self.press("seed")

    def note(self) -> str:
        if not self.dish.is_even:
            return ""
        if self._is_cleared:
            return "The surface is empty. Drag on it, or press Seed again."
        if self.dish.v.mean() > 0.05:
            return "At these rates the pattern fills the surface. Raise Kill, or pick a pattern."
        return "At these rates the pattern dies out. Lower Kill, or pick a pattern."

    def pointer(self, event: Pointer) -> bool:
        last, self._brush_at = self._brush_at, None
        if event.action == "cancel" and self._before_stroke:
            self.dish = self._before_stroke
        is_brush = event.action == "down" or (event.action == "move" and self._before_stroke)
        if not (is_brush and event.button == "left"):
            self._before_stroke = None
            return super().pointer(event)
        self._brush_at = self._cell_under(event)
        if self._brush_at is not None:
            self._before_stroke = self._before_stroke or deepcopy(self.dish)
            self._is_cleared = False
            self._stroke(self._brush_at if last is None else last, self._brush_at, event.shift)
        return self._before_stroke is not None

    def _cell_under(self, event: Pointer) -> Array | None:
        """Row and column in the dish."""
        origin, direction = (vector @ self._turn[:3, :3] for vector in ray_under(event))
        hit = first_hit(self._mesh, origin, direction)
        if hit is None or self._mesh.uvs is None:
            return None
        u, v = hit.weights @ self._mesh.uvs[hit.corners]
        rows, columns = self.dish.u.shape
        return np.array([(1 - v) * rows - 0.5, u * columns - 0.5])

    def _stroke(self, start: Array, end: Array, wipes: bool) -> None:
        size = np.array(self.dish.u.shape)
        back = (start - end + size / 2) % size - size / 2
        # A long way means that the brush has crossed a gap to another part of the surface.
        dabs = 1 if (distance := np.hypot(*back)) > 40 else int(distance / 2) + 1
        for row, column in np.linspace(end, end + back, dabs):
            self.dish.drop(row, column, *((12, *FRESH) if wipes else (4, *SEED)))

    @property
    def _turn(self) -> Array:
        is_ring = self.values["shape"] == "Ring"
        return np.asarray(rotate((1, 0, -0.5), 32 * is_ring) @ self.pose)

    @property
    def viewpoint(self) -> Viewpoint:
        return Viewpoint(distance=3.4, azimuth=10)

    def models(self) -> list[Model]:
        amounts = np.pad(self.dish.v, 1, "wrap")  # so that slopes are right across the seams
        colors, normals = np.empty((2, *amounts.shape), np.int32)
        _color_in(colors.ravel(), normals.ravel(), amounts.ravel(), amounts.shape[1], self._palette)
        texture, normal_map = (image_of(pixels)[1:-1, 1:-1] for pixels in (colors, normals))
        glaze = Material(texture=texture, normal_map=normal_map, specular=0.35, shininess=60)
        return [Model(self._mesh.with_materials(glaze), self._turn)]

    def render_options(self) -> dict[str, Any]:
        return {"filter": "bilinear", "cull": True}


@fused
def _color_in(colors: Array, normals: Array, amounts: Array, width: int, palette: Array) -> None:
    """Colour by the amount, and a normal map that raises the surface with it."""
    for i in each(amounts):
        put(colors, i, take(palette, (take(amounts, i) * LEVELS).astype(np.int32)))
        left, right, up, down = (take(amounts, indices(i) + to) for to in (-1, 1, -width, width))
        red, green = (np.clip(128 + 600 * fall, 0, 255) for fall in (left - right, down - up))
        put(normals, i, packed_bytes((red, green, np.float32(255))))
