"""The model, view and projection matrices, and what they do to one vertex."""

from typing import Any

import numpy as np

from ...core import arguments
from ...core.arguments import Array
from ...core.matrices import orthographic, perspective
from ...vec import mix
from ...world.camera import Camera
from ...world.model import Model
from ..base import Control, Download, Label, SolidScene, Viewpoint
from . import diagrams
from .chain import HEIGHT, WIDTH, MatrixChain
from .house import CORNERS
from .steps import MOST_STEPS, matrix_text, product, read_matrix, read_steps

DEGREES = "\N{DEGREE SIGN}"
SECONDS_PER_STEP, SECONDS_AT_REST = 1.4, 1.5
THINNEST_FRUSTUM = 0.1
FIRST_STEPS = "scale 1 1 1.5; rotate y 35; translate 1 0 -1"

SOURCES = {
    "M": (
        Control(
            *("steps", "Steps, applied from the top", "stack"),
            default=FIRST_STEPS,
            high=MOST_STEPS,
            choices=("translate 1 0 0", "rotate y 45", "scale 2 1 1"),
        ),
    ),
    "V": (
        Control("azimuth", "Eye direction", "slider", 0, -180, 180, 1, unit=DEGREES),
        Control("elevation", "Eye height", "slider", 15, -89, 89, 1, unit=DEGREES),
        Control("distance", "Eye distance", "slider", 4.0, 0.5, 8, 0.1),
    ),
    "P": (
        Control("lens", "Lens", "choice", "Perspective", choices=("Perspective", "Orthographic")),
        Control("fov", "Angle of view", "slider", 45, 10, 120, 1, unit=DEGREES),
        Control("near", "Near", "slider", 2.0, 0.1, 8, 0.1),
        Control("far", "Far", "slider", 6.0, 0.5, 12, 0.1),
    ),
}
"""The controls from which each matrix is worked out, until it is edited by hand."""
TITLES = {"M": "M: model to world", "V": "V: world to view", "P": "P: view to clip"}


def _controls_of(matrix: str) -> tuple[Control, ...]:
    undo = Control(f"reset_{matrix}", f"Undo my edits to {matrix}", "button")
    recall = Control(f"recall_{matrix}", f"Bring back my {matrix}", "button")
    return *SOURCES[matrix], Control(matrix, TITLES[matrix], "matrix", ""), undo, recall


def _read_edit(matrix: str, text: str) -> Array:
    edited = read_matrix(matrix, text)
    if matrix != "P" and edited[3].tolist() != [0, 0, 0, 1]:
        raise ValueError(f"{matrix}: the last row must stay 0 0 0 1. Only P may change w.")
    return edited


class Transforms(SolidScene):
    summary = (
        "Three matrices take a vertex to the screen: clip = P V M v. Reorder the steps, move the "
        "eye, or type into a matrix, and follow the white vertex."
    )
    controls = (
        Control("space", "Space shown", "choice", "World", choices=tuple(diagrams.SPACES)),
        Control("vertex", "Vertex", "slider", 0, 0, len(CORNERS) - 1, 1),
        *(control for matrix in SOURCES for control in _controls_of(matrix)),
    )
    hidden_settings = ("filter", "shadows", "ground")

    def __init__(self, seed: int = 0) -> None:
        super().__init__(seed)
        self._edited: dict[str, Array] = {}
        self._set_aside: dict[str, Array] = {}
        """Edited matrices that were undone, or that their controls took over from."""
        self._seconds = 0.0
        self._work_out()

    def offered_controls(self) -> tuple[Control, ...]:
        idle = {f"reset_{matrix}" for matrix in SOURCES.keys() - self._edited.keys()}
        idle |= {f"recall_{matrix}" for matrix in SOURCES.keys() - self._set_aside.keys()}
        return tuple(control for control in self.controls if control.name not in idle)

    def set(self, name: str, value: Any) -> None:
        """A matrix that is given no text is worked out from its controls again."""
        if name in SOURCES and not value:
            self._put_aside(name)
        elif name in SOURCES:
            self._edited[name] = _read_edit(name, value)
        elif name == "steps":
            value = "; ".join(map(str, read_steps(value)))
        for matrix, sources in SOURCES.items():
            if any(control.name == name for control in sources):
                self._put_aside(matrix)
        super().set(name, value)
        self._work_out()

    def _put_aside(self, matrix: str) -> None:
        if matrix in self._edited:
            self._set_aside[matrix] = self._edited.pop(matrix)

    def press(self, name: str) -> Download | None:
        action, matrix = name.split("_")
        recalled = self._set_aside.pop(matrix, None) if action == "recall" else None
        self._put_aside(matrix)
        if recalled is not None:
            self._edited[matrix] = recalled
        self._work_out()
        return None

    def _work_out(self) -> None:
        values = self.values
        self._steps = read_steps(values["steps"])
        eye = Camera.orbit((0, 0, 0), values["distance"], values["azimuth"], values["elevation"])
        depths = values["near"], max(values["far"], values["near"] + THINNEST_FRUSTUM)
        if values["lens"] == "Perspective":
            lens = perspective(values["fov"], WIDTH / HEIGHT, *depths)
        else:  # as much is in view at the origin as with perspective
            height = 2 * values["distance"] * np.tan(np.radians(values["fov"]) / 2)
            lens = orthographic(height, WIDTH / HEIGHT, *depths)
        matrices = {"M": product(self._steps), "V": eye.view, "P": lens} | self._edited
        values.update({name: matrix_text(m, name in self._edited) for name, m in matrices.items()})
        self.chain = MatrixChain(*matrices.values())
        self._diagram: diagrams.Diagram | None = None

    @property
    def holds_work(self) -> bool:
        return bool(self._edited or self._set_aside) or self.values["steps"] != FIRST_STEPS

    def saved(self) -> dict[str, Any]:
        set_aside = {name: matrix_text(matrix, True) for name, matrix in self._set_aside.items()}
        return {"seconds": self._seconds, "edited": sorted(self._edited), "set_aside": set_aside}

    def restore(self, state: dict[str, Any]) -> dict[str, Any]:
        self._seconds = arguments.within("seconds", state.get("seconds", 0), 0)
        texts = state.get("set_aside", {})
        self._set_aside = {name: _read_edit(name, texts[name]) for name in SOURCES if name in texts}
        values = super().restore(state)
        # Edited matrices go last, as the controls that they come from would undo the edits.
        matrices = {name: values.pop(name) for name in SOURCES if name in values}
        edited = state.get("edited", matrices)
        return values | {name: text for name, text in matrices.items() if name in edited}

    def advance(self, seconds: float) -> None:
        round_trip = SECONDS_PER_STEP * self._step_count + SECONDS_AT_REST
        self._seconds = (self._seconds + seconds) % round_trip

    @property
    def _step_count(self) -> int:
        return 1 if "M" in self._edited else len(self._steps)

    def _part_of_m(self, progress: float) -> Array:
        if "M" in self._edited:
            return np.asarray(mix(np.eye(4), self.chain.model, min(progress, 1)))
        return product(self._steps, progress)

    @property
    def is_moving(self) -> bool:
        return self.diagram.world_to_shown is not None

    @property
    def viewpoint(self) -> Viewpoint:
        return diagrams.VIEWPOINT

    @property
    def diagram(self) -> diagrams.Diagram:
        if self._diagram is None:
            draw = diagrams.SPACES[self.values["space"]]
            self._diagram = draw(self.chain, CORNERS[self.values["vertex"]])
        return self._diagram

    def models(self) -> list[Model]:
        """With an outline that goes through the steps one by one, and its vertex's path."""
        diagram, corner = self.diagram, np.append(CORNERS[self.values["vertex"]], 1)
        if diagram.world_to_shown is None:
            return diagram.models
        progress = min(self._seconds / SECONDS_PER_STEP, self._step_count)
        path = [(self._part_of_m(so_far) @ corner)[:3] for so_far in np.linspace(0, progress, 40)]
        moving = diagrams.on_its_way(self._part_of_m(progress), path, diagram.world_to_shown)
        return diagram.models + moving

    def labels(self) -> list[Label]:
        return self.diagram.labels

    def render_options(self) -> dict[str, Any]:
        return {"shading": "flat", "ambient": 0.4}

    def status(self) -> dict[str, str]:
        places = self.chain.follow(CORNERS[self.values["vertex"]])
        rows = dict.fromkeys([*places, "NDC", "Screen"], "none: w is not above 0")
        for space, place in places.items():
            rows[space] = "".join(f" {n:6.2f}" for n in place.round(2) + 0.0)
        return {name: text.ljust(28) for name, text in rows.items()}

    def note(self) -> str:
        return self.diagram.note
