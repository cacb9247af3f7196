"""Which part of a scene a directional light's shadow map must cover."""

from typing import Any

import numpy as np

from ..core.arguments import Array
from ..world.mesh import Mesh, derived_from
from ..world.model import Model, box_around, instance_boxes

Side = tuple[int, int]
"""Of a box: 0 for low or 1 for high, and the axis."""


def caster_bounds(models: list[Model], direction: Any, ground_up: Array | None) -> Array:
    """A box around all that can cast a shadow, so that a wide floor does not use up the map.

    What lies flat in a side through which the light leaves the scene's box shades nothing.
    """
    models = [model for model in models if model.primitive_count and model.mesh.kind != "lines"]
    if not models:
        return np.zeros((2, 3))
    boxes = instance_boxes(models)
    scene, extents = box_around(boxes), boxes[:, 1] - boxes[:, 0]
    exits = [(int(toward > 0), axis) for axis, toward in enumerate(direction)]
    if ground_up is not None:  # the ground reaches past the box, so walls do shade something
        exits = [(end, axis) for end, axis in exits if end == 0 and ground_up[axis] == 1]

    casts = np.ones(len(boxes), bool)
    for end, axis in exits:
        is_flat = extents[:, axis] <= 1e-9 * extents.max(axis=1)
        casts &= ~(is_flat & (boxes[:, end, axis] == scene[end, axis]))
    row = 0
    for model in models:  # a floor may also be part of a larger mesh
        if model.is_in_place and model.mesh.kind == "triangles" and casts[row]:
            touched = frozenset(side for side in exits if boxes[row][side] == scene[side])
            rest = _bounds_off_sides(model.mesh, touched)
            casts[row], boxes[row] = rest is not None, boxes[row] if rest is None else rest
        row += len(model.transforms)
    return box_around(boxes[casts]) if casts.any() else scene


@derived_from("shape")
def _known_bounds(mesh: Mesh) -> dict[frozenset[Side], Array | None]:
    return {frozenset(): mesh.bounds}


def _bounds_off_sides(mesh: Mesh, sides: frozenset[Side]) -> Array | None:
    """The box of the faces that lie in none of these sides of the mesh's box, if there are any."""
    known = _known_bounds(mesh)
    if sides not in known:
        casts = np.ones(len(mesh.faces), bool)
        for side in sides:
            a, b, c = (mesh.vertices[:, side[1]] == mesh.bounds[side])[mesh.faces].T
            casts &= ~(a & b & c)
        casters = mesh if casts.all() else Mesh(mesh.vertices, mesh.faces[casts])
        known[sides] = casters.bounds if casts.any() else None
    return known[sides]
