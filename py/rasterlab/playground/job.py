"""A call of `render`, as data that a lesson can change before it is made."""

from dataclasses import dataclass
from typing import Any

from .. import Camera, Frame, Model, render


@dataclass(frozen=True)
class RenderJob:
    """Everything that decides one picture."""

    models: list[Model]
    camera: Camera
    width: int
    height: int
    options: dict[str, Any]

    @property
    def triangles(self) -> int:
        """With every instance counted."""
        return sum(len(model.mesh.faces) * len(model.transforms) for model in self.models)

    def render(self, **overrides: Any) -> Frame:
        return render(self.models, self.camera, self.width, self.height, **self.options | overrides)
