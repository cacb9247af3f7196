"""A call of `render`, as data that a lesson can change before it is made."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

from ..api.frame import Frame
from ..api.rendering import render
from ..scenes.base import Label
from ..scenes.comparison import Comparison
from ..world.camera import Camera
from ..world.model import Model


@dataclass(frozen=True)
class RenderJob:
    """Everything that decides one picture."""

    models: list[Model]
    camera: Camera
    width: int
    height: int
    options: dict[str, Any]
    labels: Sequence[Label] = ()
    comparison: Comparison | None = None

    @property
    def triangles(self) -> int:
        """With every instance counted."""
        return sum(len(model.mesh.faces) * len(model.transforms) for model in self.models)

    def render(self, **overrides: Any) -> Frame:
        options = self.options | overrides
        draw = partial(render, self.models, self.camera, self.width, self.height, **options)
        return self.comparison.render(draw) if self.comparison else draw()
