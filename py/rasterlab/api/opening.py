"""Paths, open files and trimesh objects, wherever a mesh or a scene is wanted."""

import os
from typing import Any

from .. import formats
from ..world.light import Light
from ..world.mesh import Mesh
from ..world.model import Model, SceneLike, as_mesh, as_models, leaves_of
from ..world.scene_graph import SceneGraph


def models_and_lights(scene: SceneLike) -> tuple[list[Model], list[Light]]:
    """All that a scene holds, with its files opened."""
    leaves: list[Any] = []
    lights: list[Light] = []
    for given in leaves_of(scene, whole=SceneGraph):
        leaf = given if isinstance(given, Mesh | Model) else _opened_whole(given)
        leaves += leaf if isinstance(leaf, SceneGraph) else [leaf]
        lights += leaf.lights if isinstance(leaf, SceneGraph) else []
    return as_models(leaves), lights


def _opened_whole(thing: Any) -> Any:
    if _is_file(thing):
        return formats.load_flat(thing)
    return formats.scene_from_trimesh(thing) if _is_trimesh(thing) else thing


@as_mesh.register(object)
def _opened_as_one_mesh(thing: Any) -> Mesh:
    if _is_file(thing):
        return formats.load(thing)
    if _is_trimesh(thing):
        return formats.from_trimesh(thing)
    raise TypeError(
        "mesh: wanted a Mesh, Model, path, file, trimesh object, (vertices, faces) or a list of "
        f"them, got {type(thing).__name__}"
    )


def _is_file(thing: Any) -> bool:
    return isinstance(thing, str | os.PathLike) or hasattr(thing, "read")


def _is_trimesh(thing: Any) -> bool:
    return any(kind.__module__.startswith("trimesh") for kind in type(thing).__mro__)
