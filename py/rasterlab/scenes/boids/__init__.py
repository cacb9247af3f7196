"""A flock, drawn as one small mesh with a transform for each bird."""

import math
from typing import Any

import numpy as np

from ...core.arguments import Array
from ...vec import Vec
from ...world.model import Model
from ..base import Control, Pointer, SolidScene, Viewpoint
from ..birds import paper_bird, poses
from ..palette import ramp
from ..picking import ray_under
from .flock import Flock, Lure, Urges, temperament

LONGEST_STEP, MOST_STEPS = 1 / 28, 3
HEAD_START = 3
"""Seconds flown before the first picture, so that it shows flocks and not dust."""
BIRD_LENGTH = 0.4
LURES = {"Scares": (-70.0, 0.4), "Attracts": (22.0, 1.6), "Is ignored": (0.0, 1.0)}
"""Strength, and reach as a share of the flock's range."""
COMPASS = {-1: "#ff6b8b", -0.55: "#ffb454", -0.2: "#ffe9a8", 0.2: "#4fe0c0", 0.6: "#6f9bff"}
"""Colours by heading, in half turns."""


class Boids(SolidScene):
    summary = (
        "Nobody leads. Each bird keeps its distance from the few it can see, matches their "
        "course and stays close. Colour shows heading. Sweep the pointer or a finger through "
        "the flock."
    )
    controls = (
        Control("count", "Birds", "slider", 2000, 100, 20_000, 100),
        Control("separation", "Separation", "slider", 1.0, 0, 3, 0.05),
        Control("alignment", "Alignment", "slider", 1.0, 0, 3, 0.05),
        Control("cohesion", "Cohesion", "slider", 1.0, 0, 3, 0.05),
        Control("pointer", "The pointer", "choice", "Scares", choices=tuple(LURES)),
        Control("scatter", "Scatter", "button"),
    )

    def __init__(self, seed: int = 0) -> None:
        super().__init__(seed)
        self._random = np.random.default_rng(seed)
        self._bird = paper_bird()
        self._ray: tuple[Array, Array] | None = None
        self._time = 0.0
        self.flock = Flock(self.values["count"], self._random)
        for _ in range(round(HEAD_START / LONGEST_STEP)):
            self.flock.step(LONGEST_STEP, Urges())

    def set(self, name: str, value: Any) -> None:
        if name == "count":
            self.flock.resize(value)
        super().set(name, value)

    def press(self, name: str) -> None:
        self.flock = Flock(len(self.flock), self._random)

    def pointer(self, event: Pointer) -> bool:
        # A mouse sweeps as it hovers, and its drags are the camera's. A finger has only the drag.
        has_effect = LURES[self.values["pointer"]][0] != 0
        is_sweep = event.is_touch and event.button == "left" and has_effect
        is_there = event.action in ("down", "move") and (is_sweep or event.button is None)
        self._ray = ray_under(event) if is_there else None
        return is_sweep

    def advance(self, seconds: float) -> None:
        seconds = min(seconds, MOST_STEPS * LONGEST_STEP)
        steps = math.ceil(seconds / LONGEST_STEP)
        urges = Urges(*(float(self.values[name]) for name in Urges._fields))
        for _ in range(steps):
            self.flock.step(seconds / steps, urges, self._lure())
        self._time += seconds

    def _lure(self) -> Lure | None:
        if self._ray is None:
            return None
        (origin, direction), radius = self._ray, self.flock.radius
        strength, reach = LURES[self.values["pointer"]]
        start, along = (Vec(v.astype(np.float32)) for v in (origin * radius, direction))
        return Lure(start, along, strength, reach * radius)

    @property
    def viewpoint(self) -> Viewpoint:
        return Viewpoint(distance=2.1, azimuth=0, elevation=24, fov=50)

    def models(self) -> list[Model]:
        """The flock's range is drawn with radius 1, so that any number of birds fills the view."""
        flock = self.flock
        lift = flock.turning + np.array([[0], [9], [0]], np.float32)  # birds bank into a turn
        own = temperament(np.arange(len(flock)))
        beats = self._time * (2.5 + own.astype(np.float64)) + 70 * own
        flap = 0.25 + np.sin(2 * np.pi * beats)
        scale = 1 / flock.radius
        transforms = poses(flock.position * scale, flock.velocity, lift, BIRD_LENGTH * scale, flap)
        heading = np.arctan2(flock.velocity[0], flock.velocity[2]) / np.pi
        return [Model(self._bird, transforms, colors=ramp(COMPASS | {1: COMPASS[-1]}, heading))]

    def render_options(self) -> dict[str, Any]:
        return {"shading": "flat", "ambient": 0.3}
