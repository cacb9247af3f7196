"""Paths, open files and trimesh objects, wherever a mesh is wanted."""

import os
from typing import Any

from .. import formats
from ..world.mesh import Mesh
from ..world.model import as_mesh


@as_mesh.register(object)
def _opened(thing: Any) -> Mesh:
    if isinstance(thing, str | os.PathLike) or hasattr(thing, "read"):
        return formats.load(thing)
    if any(kind.__module__.startswith("trimesh") for kind in type(thing).__mro__):
        return formats.from_trimesh(thing)
    raise TypeError(
        "mesh: wanted a Mesh, Model, path, file, trimesh object, (vertices, faces) or a list of "
        f"them, got {type(thing).__name__}"
    )
