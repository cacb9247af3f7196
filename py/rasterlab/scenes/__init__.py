"""The simulations that the playground and `rasterlab render --scene` show."""

import importlib

from ..core import arguments
from .base import Scene

SCENES = {
    "cube": "Cube",
    "triangle": "Triangle",
    "model": "Model",
    "radiosity": "Radiosity room",
    "boids": "Boids",
    "life": "Game of Life",
    "cloth": "Cloth",
    "terrain": "Terrain",
    "reaction-diffusion": "Reaction-diffusion",
    "transforms": "Transforms",
    "shading": "Shading",
    "aliasing": "Aliasing",
}
"""Titles by name, in the dropdown's order. `scenes/NAME.py` defines that one `Scene` subclass."""


def create(name: str, seed: int = 0) -> Scene:
    """A scene at its start."""
    return scene_class(name)(seed)


def scene_class(name: str) -> type[Scene]:
    """The class behind a name. Its module is imported only now."""
    arguments.one_of("scene", name, SCENES)
    module = importlib.import_module(f".{name.replace('-', '_')}", __name__)
    (kind,) = (
        member
        for member in vars(module).values()
        if isinstance(member, type)
        and issubclass(member, Scene)
        and member.__module__ == module.__name__
    )
    return kind
