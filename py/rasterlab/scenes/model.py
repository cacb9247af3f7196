"""A viewer for the gallery's samples and for the user's own file."""

import math
from dataclasses import replace
from typing import Any

import numpy as np

from ..core.arguments import Array
from ..core.matrices import rotate, scale, translate
from ..world.mesh import Mesh
from ..world.model import Model
from .base import Control, Viewpoint
from .gallery import SAMPLES
from .showpiece import Showpiece

UPRIGHT = {
    "+Y": np.eye(4),
    "+Z": rotate((1, 0, 0), -90),
    "+X": rotate((0, 0, 1), 90),
    "-Y": rotate((1, 0, 0), 180),
    "-Z": rotate((1, 0, 0), 90),
    "-X": rotate((0, 0, 1), -90),
}
"""The turn that stands a model up, by the axis that points up in its file."""


class Viewer(Showpiece):
    summary = (
        "Pick a sample, or drop your own OBJ, glTF, STL or PLY: as files, a folder or a zip. "
        "It stays in your browser."
    )
    controls = (
        Control("sample", "Sample", "choice", next(iter(SAMPLES)), choices=tuple(SAMPLES)),
        Control("up", "Up axis", "choice", "+Y", choices=tuple(UPRIGHT)),
        Control(
            "scale", "Model scale", "slider", 1.0, 0.1, 4, 0.05, unit="\N{MULTIPLICATION SIGN}"
        ),
    )
    featured = ("shading", "shadows", "ground")

    def __init__(self, seed: int = 0) -> None:
        super().__init__(seed)
        self._own: dict[str, Mesh] = {}
        self._shown: tuple[str, list[Mesh], Array] | None = None

    def open(self, name: str, mesh: Mesh) -> None:
        """Show the user's model, and list it beside the samples."""
        self._own = {name: mesh}
        self._shown = None
        self.values["sample"] = name

    def offered_controls(self) -> tuple[Control, ...]:
        sample, *others = self.controls
        return replace(sample, choices=(*SAMPLES, *self._own)), *others

    @property
    def viewpoint(self) -> Viewpoint:
        return Viewpoint(distance=2.9 * self.values["scale"])

    def models(self) -> list[Model]:
        name = self.values["sample"]
        if self._shown is None or self._shown[0] != name:
            meshes = [self._own[name]] if name in self._own else SAMPLES[name]()
            self._shown = name, meshes, _into_unit_sphere(meshes)
        _, meshes, fit = self._shown
        transform = self.pose @ scale(self.values["scale"]) @ UPRIGHT[self.values["up"]] @ fit
        return [Model(mesh, transform) for mesh in meshes]

    def render_options(self) -> dict[str, Any]:
        return {"shadows": True, "ground": True}


def _into_unit_sphere(meshes: list[Mesh]) -> Array:
    """The transform that centres meshes and fits them, whatever their units and place."""
    corners = np.concatenate([mesh.bounds for mesh in meshes])
    low, high = corners.min(axis=0), corners.max(axis=0)
    middle, half_diagonal = low / 2 + high / 2, math.hypot(*(high / 2 - low / 2))
    if half_diagonal == 0:
        return translate(-middle)
    radius = 0.0
    for mesh in meshes:
        # Vertices outside the bounds belong to no face.
        is_inside = ((mesh.vertices >= low) & (mesh.vertices <= high)).all(axis=1)
        offsets = (mesh.vertices[is_inside] - middle) / half_diagonal
        radius = max(radius, np.linalg.norm(offsets, axis=1).max(initial=0) * half_diagonal)
    return scale(1 / radius) @ translate(-middle)
