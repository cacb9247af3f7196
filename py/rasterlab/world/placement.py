"""Whole scenes in space: the room that they take as they move, and moving them as one."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ..core.arguments import Array
from .light import Light, PointLight
from .model import Model, bounding_sphere, bounds_of
from .scene_graph import placed_light


class Extent(NamedTuple):
    bounds: Array
    """(2, 3)."""
    radius: float
    """Of a sphere around the middle of `bounds`."""


def extent_of(poses: Iterable[Sequence[Model]]) -> Extent:
    """What holds all the poses of a scene."""
    shown = (pose for pose in poses if any(model.primitive_count for model in pose))
    measures = [(bounds_of(pose), bounding_sphere(pose)) for pose in shown]
    if not measures:
        return Extent(np.zeros((2, 3)), 0)
    boxes, spheres = zip(*measures, strict=True)
    bounds = np.array([np.min(boxes, axis=(0, 1)), np.max(boxes, axis=(0, 1))])
    centre = bounds.mean(axis=0)
    return Extent(bounds, max(math.dist(middle, centre) + reach for middle, reach in spheres))


def moved_models(models: Sequence[Model], transform: Array) -> list[Model]:
    """The models after a (4, 4) transform. Quick enough for thousands in every frame."""
    transforms = transform @ np.concatenate([model.transforms for model in models])
    transforms.flags.writeable = False
    moved, start = [], 0
    for model in models:
        end = start + len(model.transforms)
        moved.append(object.__new__(Model))  # its parts have been checked once already
        vars(moved[-1]).update(vars(model), transforms=transforms[start:end], is_in_place=False)
        start = end
    return moved


def moved_lights(lights: Iterable[Light], transform: Array) -> list[Light]:
    """The lights after a transform that scales evenly. What moves with them stays as bright."""
    size = float(np.linalg.norm(transform[:3, 0]))

    def resized(light: Light) -> Light:
        if not isinstance(light, PointLight):
            return light
        reach = light.range and light.range * size
        return replace(light, intensity=light.intensity * size**2, range=reach)

    return [resized(placed_light(light, transform)) for light in lights]
