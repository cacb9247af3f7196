"""A viewer for the gallery's samples and for the user's own file."""

import math
import warnings
from dataclasses import asdict, dataclass, replace
from typing import Any

import numpy as np

from ..core.arguments import Array
from ..core.matrices import rotate, scale, translate
from ..world.mesh import Mesh
from ..world.model import Model
from .base import Control, Viewpoint
from .gallery import SAMPLES
from .showpiece import Showpiece

FIRST_SAMPLE = next(iter(SAMPLES))
UPRIGHT = {
    "+Y": np.eye(4),
    "+Z": rotate((1, 0, 0), -90),
    "+X": rotate((0, 0, 1), 90),
    "-Y": rotate((1, 0, 0), 180),
    "-Z": rotate((1, 0, 0), 90),
    "-X": rotate((0, 0, 1), -90),
}
"""The turn that stands a model up, by the axis that points up in its file."""


@dataclass(frozen=True)
class ModelFile:
    """Names the user's file in a saved view, which can't hold the file itself."""

    name: str
    digest: str = ""
    """Tells files of one name apart. Views that were saved without one match any of them."""

    def matches(self, other: "ModelFile") -> bool:
        return self.name == other.name and self.digest in ("", other.digest)


class Viewer(Showpiece):
    summary = (
        "Pick a sample, or drop your own OBJ, glTF, STL or PLY: as files, a folder or a zip. "
        "It stays in your browser."
    )
    controls = (
        Control("sample", "Sample", "choice", FIRST_SAMPLE, choices=tuple(SAMPLES)),
        Control("up", "Up axis", "choice", "+Y", choices=tuple(UPRIGHT)),
        Control(
            "scale", "Model scale", "slider", 1.0, 0.1, 4, 0.05, unit="\N{MULTIPLICATION SIGN}"
        ),
    )
    featured = ("shading", "shadows", "ground")

    def __init__(self, seed: int = 0) -> None:
        super().__init__(seed)
        self.file: ModelFile | None = None
        """The user's file that this is a view of. A sample stands in for it until it is opened."""
        self._own: dict[str, tuple[ModelFile, Mesh]] = {}
        self._shown: tuple[str, list[Mesh], Array] | None = None

    def open(self, file: ModelFile, mesh: Mesh) -> None:
        """Show the user's model, and list it beside the samples."""
        self._own = {file.name: (file, mesh)}
        self._shown = None
        self.set("sample", file.name)

    def set(self, name: str, value: Any) -> None:
        super().set(name, value)
        if name == "sample":
            self.file = self._own[value][0] if value in self._own else None

    def saved(self) -> dict[str, Any]:
        """What a saved view holds of this scene besides its values."""
        return {"file": asdict(self.file)} if self.file else {}

    def restore(self, state: dict[str, Any]) -> dict[str, Any]:
        """Show the model of a saved view, or ask for its file. Gives the values still to set."""
        values = dict(state.get("values", {}))
        sample = str(values.pop("sample", FIRST_SAMPLE))
        named = state.get("file", {} if sample in SAMPLES else {"name": sample})
        wanted = (
            ModelFile(**{key: str(text)[:255] for key, text in named.items()}) if named else None
        )
        is_open = wanted and any(wanted.matches(file) for file, _ in self._own.values())
        if wanted and is_open:
            sample = wanted.name
        elif sample not in SAMPLES:
            sample = FIRST_SAMPLE
        self.set("sample", sample)
        if wanted and not is_open:
            self.file = wanted
            warnings.warn(
                f"This view was of {wanted.name}. Open that file to see it.", stacklevel=1
            )
        return values

    def offered_controls(self) -> tuple[Control, ...]:
        sample, *others = self.controls
        return replace(sample, choices=(*SAMPLES, *self._own)), *others

    @property
    def viewpoint(self) -> Viewpoint:
        return Viewpoint(distance=2.9 * self.values["scale"])

    def models(self) -> list[Model]:
        name = self.values["sample"]
        if self._shown is None or self._shown[0] != name:
            meshes = [self._own[name][1]] if name in self._own else SAMPLES[name]()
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
