"""Scenes of one object, which spins and which a right drag turns."""

import numpy as np

from ..core.matrices import rotate
from .base import Pointer, SolidScene

DEGREES_PER_PICTURE_HEIGHT = 240


class Showpiece(SolidScene):
    """Subclasses apply `pose`, a 4x4 rotation, to their models."""

    spin_axis: tuple[float, float, float] = (0, 1, 0)
    degrees_per_second: float = 24

    def __init__(self, seed: int = 0) -> None:
        super().__init__(seed)
        self.pose = np.eye(4)
        self._held_at: tuple[float, float] | None = None

    def advance(self, seconds: float) -> None:
        if self._held_at is None:
            self.pose = self.pose @ rotate(self.spin_axis, self.degrees_per_second * seconds)

    def run_for(self, seconds: float) -> None:
        self.advance(seconds)

    def pointer(self, event: Pointer) -> bool:
        if event.button != "right" or event.action in ("up", "cancel") or event.camera is None:
            self._held_at = None
            return False
        x, y = event.x / event.height, event.y / event.height
        if self._held_at is not None:
            right, up = event.camera.view[:2, :3]
            across = (x - self._held_at[0]) * DEGREES_PER_PICTURE_HEIGHT
            down = (y - self._held_at[1]) * DEGREES_PER_PICTURE_HEIGHT
            self.pose = rotate(right, down) @ rotate(up, across) @ self.pose
        self._held_at = x, y
        return True
