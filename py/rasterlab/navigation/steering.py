"""Camera moves. Each takes a viewpoint and gives the next; drags are in picture heights."""

import math
from collections.abc import Collection
from dataclasses import replace
from typing import Any

import numpy as np

from ..core import arguments
from ..core.arguments import Array
from ..scenes.base import Viewpoint

DEGREES_PER_HEIGHT = 220
STEEPEST = 89.5
CLOSEST, FARTHEST = 1e-3, 1e4

FLIGHT_KEYS = {
    "KeyD": (1, 0, 0),
    "KeyA": (-1, 0, 0),
    "KeyE": (0, 1, 0),
    "KeyQ": (0, -1, 0),
    "KeyS": (0, 0, 1),
    "KeyW": (0, 0, -1),
}
"""Right, up and back, by the key's place on the keyboard."""
TURN_KEYS = {"ArrowRight": (1, 0), "ArrowLeft": (-1, 0), "ArrowDown": (0, 1), "ArrowUp": (0, -1)}
ZOOM_KEYS = {"+": 1, "-": -1}


def orbited(view: Viewpoint, across: float, down: float) -> Viewpoint:
    """The eye goes around the target, so that the scene follows the hand."""
    elevation = view.elevation + down * DEGREES_PER_HEIGHT
    return replace(
        view,
        azimuth=(view.azimuth - across * DEGREES_PER_HEIGHT) % 360,
        elevation=min(max(elevation, -STEEPEST), STEEPEST),
    )


def looked(view: Viewpoint, across: float, down: float, aspect: float) -> Viewpoint:
    """The target goes around the eye."""
    turned = orbited(view, across / 2, down / 2)
    return _shifted(turned, (_axes(view)[2] - _axes(turned)[2]) * view.eye_distance(aspect))


def panned(view: Viewpoint, across: float, down: float, aspect: float) -> Viewpoint:
    """Eye and target slide together, so that the target stays under the hand."""
    right, up, _ = _axes(view)
    height_in_view = 2 * view.eye_distance(aspect) * math.tan(math.radians(view.fov) / 2)
    return _shifted(view, (up * down - right * across) * height_in_view)


def dragged(
    view: Viewpoint, across: float, down: float, aspect: float, is_pan: bool, is_flying: bool
) -> Viewpoint:
    if is_pan:
        return panned(view, across, down, aspect)
    return looked(view, across, down, aspect) if is_flying else orbited(view, across, down)


def zoomed(view: Viewpoint, factor: float) -> Viewpoint:
    return replace(view, distance=min(max(view.distance / factor, CLOSEST), FARTHEST))


def flown(view: Viewpoint, right: float, up: float, back: float) -> Viewpoint:
    """Eye and target move by scene units. Up is the world's; the other two are the camera's."""
    to_right, _, to_back = _axes(view)
    return _shifted(view, to_right * right + np.array([0, up, 0]) + to_back * back)


def steered(
    view: Viewpoint, keys: Collection[str], seconds: float, pace: float | None, aspect: float
) -> Viewpoint:
    """After `keys` are held for a while. `pace` is units a second in flight, `None` in orbit."""
    for key in keys:
        if key in TURN_KEYS:
            across, down = (0.5 * seconds * amount for amount in TURN_KEYS[key])
            view = dragged(view, across, down, aspect, "Shift" in keys, pace is not None)
        elif key in ZOOM_KEYS:
            view = zoomed(view, 4 ** (ZOOM_KEYS[key] * seconds))
        elif key in FLIGHT_KEYS and pace is not None:
            view = flown(view, *(pace * seconds * amount for amount in FLIGHT_KEYS[key]))
    return view


def checked_viewpoint(saved: dict[str, Any]) -> Viewpoint:
    """The viewpoint that `asdict` made `saved` from, if these moves could have led there."""
    x, y, z = (arguments.within("target", n, -1e9, 1e9) for n in saved["target"])
    return Viewpoint(
        (x, y, z),
        arguments.within("distance", saved["distance"], CLOSEST, FARTHEST),
        arguments.within("azimuth", saved["azimuth"]),
        arguments.within("elevation", saved["elevation"], -90, 90),
        arguments.within("fov", saved["fov"], 1, 179),
    )


def _axes(view: Viewpoint) -> Array:
    """(3, 3) the camera's right, up and back."""
    return view.camera(1).view[:3, :3]


def _shifted(view: Viewpoint, offset: Array) -> Viewpoint:
    x, y, z = (offset + view.target).tolist()
    return replace(view, target=(x, y, z))
