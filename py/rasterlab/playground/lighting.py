"""Aiming the main light. Its angles are to the camera, or to the world if a scene has its own."""

import math
from collections.abc import Sequence

import numpy as np

from ..core.arguments import Array
from ..world.light import STUDIO, DirectionalLight, Light, studio_lights


def _main_light(lights: Sequence[Light]) -> DirectionalLight | None:
    return next((light for light in lights if isinstance(light, DirectionalLight)), None)


def light_angles(lights: Sequence[Light] | None) -> dict[str, int]:
    """Where the main light comes from, as the two settings have it."""
    x, y, z = (_main_light(lights or ()) or STUDIO[0]).direction
    return {
        "light_azimuth": round(math.degrees(math.atan2(-x, -z))),
        "light_elevation": round(math.degrees(math.atan2(-y, math.hypot(x, z)))),
    }


def aimed_lights(
    lights: Sequence[Light] | None, view: Array, light_azimuth: float, light_elevation: float
) -> list[Light]:
    """A scene's `lights`, or else the default ones, with the main light moved."""
    around, above = math.radians(light_azimuth), math.radians(light_elevation)
    level = math.cos(above)
    direction = -np.array([level * math.sin(around), math.sin(above), level * math.cos(around)])
    if lights is None:
        lights, direction = studio_lights(view), direction @ view[:3, :3]
    main = _main_light(lights)
    return [
        DirectionalLight(direction, main.color, main.intensity, main.is_fill)
        if main and light is main
        else light
        for light in lights
    ]
