"""Keeps the camera where there is something to see: near the bird, and above the ground."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from ...core.arguments import Array
from ..base import Viewpoint

FARTHEST = 30
"""For the eye from its target, and for the target from the bird. Beyond lies only fog."""
CLEARANCE = 0.4
STEEPEST = 89.5


def near_the_bird(view: Viewpoint, aspect: float) -> Viewpoint:
    target = np.array(view.target)
    x, y, z = (target * (FARTHEST / max(float(np.linalg.norm(target)), FARTHEST))).tolist()
    closer = min(FARTHEST / view.eye_distance(aspect), 1)
    return replace(view, target=(x, y, z), distance=view.distance * closer)


def above_ground(
    view: Viewpoint, aspect: float, ground_at: Callable[[Array, Array], Array]
) -> Viewpoint:
    """With the eye swung upwards until it is clear of the ground, whose height is given at x, z."""
    elevations = np.linspace(view.elevation, max(STEEPEST, view.elevation), 90)
    rise, azimuth = np.radians(elevations), np.radians(view.azimuth)
    outward = np.cos(rise) * np.sin(azimuth), np.sin(rise), np.cos(rise) * np.cos(azimuth)
    x, y, z = np.array(view.target)[:, None] + view.eye_distance(aspect) * np.array(outward)
    room = y - ground_at(x, z) - CLEARANCE
    if room[0] >= 0:
        return view
    if room.max() < 0:  # the target is deep underground
        across, up, back = view.target
        return replace(view, target=(across, up - float(room[0]), back))
    first_clear = int((room >= 0).argmax())
    around = slice(first_clear - 1, first_clear + 1)
    return replace(view, elevation=float(np.interp(0, room[around], elevations[around])))
