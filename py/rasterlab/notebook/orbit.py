"""Any camera, steered around a scene. It keeps its lens."""

import math
from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike

from ..core import arguments, matrices
from ..core.arguments import Array
from ..navigation import steering
from ..navigation.gestures import Contact, Gestures
from ..scenes.base import Viewpoint
from ..world.camera import Camera
from ..world.model import Model, bounding_sphere

_MOST_ROLL = 15
"""A camera that leans more degrees from `up` than this goes around its own up instead."""


class Orbit:
    """It is steered in a space of its own: y is up, and the pivot is the origin, 1 from the eye."""

    def __init__(
        self, start: Camera, size: tuple[int, int], models: list[Model], up: ArrayLike
    ) -> None:
        self._start, self._size = start, size
        right, own_up, back = start.view[:3, :3]
        centre, radius = bounding_sphere(models)
        self._unit = max(float((start.eye - centre) @ back), radius / 4) or 1.0
        axis = arguments.direction("up", up)
        roll = math.atan2(right @ axis, own_up @ axis + 1e-9)  # looking straight down, it is 0
        if abs(roll) > math.radians(_MOST_ROLL):
            axis, roll = own_up, 0
        self._roll = matrices.rotate((0, 0, 1), -math.degrees(roll))
        level_right = right * math.cos(roll) - own_up * math.sin(roll)
        pivot = start.eye - back * self._unit
        self._from_world = matrices.look_at(pivot, pivot - np.cross(level_right, axis), axis)

        elevation = math.degrees(math.asin(np.clip(back @ axis, -1, 1)))
        self._home = Viewpoint((0, 0, 0), 1, 0, elevation, self._fov())
        self.viewpoint = self._before_drag = self._home
        self._gestures, self._held_at = Gestures(), np.zeros(2)

    @property
    def camera(self) -> Camera:
        if self.viewpoint == self._home:
            return self._start
        height = self._start.height and self._start.height * self.viewpoint.distance
        return replace(self._start, view=self._roll @ self._level_view(), height=height)

    def reset(self) -> None:
        self.viewpoint = self._home

    def follow(self, contact: Contact) -> None:
        """The left button or a finger orbits. Shift, the other buttons and two fingers pan."""
        for event in self._gestures.events(contact, *self._size):
            place = np.array([event.x, event.y]) / event.height
            if event.action == "zoom":
                self.viewpoint = steering.zoomed(self.viewpoint, event.zoom)
            elif event.action == "down":
                self._held_at, self._before_drag = place, self.viewpoint
            elif event.action == "cancel":
                self.viewpoint = self._before_drag
            elif event.action == "move" and event.button:
                # With y down, the roll's own matrix takes the roll out of a drag.
                across, down = (self._roll[:2, :2] @ (place - self._held_at)).tolist()
                is_pan = event.button != "left" or event.shift
                self.viewpoint = steering.dragged(self.viewpoint, across, down, 1, is_pan, False)
                self._held_at = place

    def _level_view(self) -> Array:
        view = self.viewpoint.camera(1).view.copy()
        view[:3, 3] *= self._unit
        return np.asarray(view @ self._from_world)

    def _fov(self) -> float:
        """The angle that the picture's height takes up at the pivot, by which a pan is paced."""
        height_in_view = 2 / self._start.projection(*self._size, 1, 2)[1, 1]
        if not self._start.is_perspective:
            height_in_view /= self._unit
        return math.degrees(2 * math.atan(height_in_view / 2))
