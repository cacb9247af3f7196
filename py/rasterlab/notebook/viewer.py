"""The widget behind `rl.show`.

Its view sends the pointer's events, and then nothing more until it hears that they have been drawn.
So however slow a frame is, the next one shows where the hand is now.
"""

import base64
import os
import warnings
from collections.abc import Iterator
from importlib.resources import files
from typing import Any

import anywidget
import comm
import traitlets

from ..api.environment import Environment
from ..api.frame import Frame
from ..api.opening import models_and_lights
from ..api.rendering import EmptyPictureWarning, render
from ..formats.writers import encode_image
from ..navigation.gestures import Contact
from ..world.camera import Camera
from ..world.light import Light
from ..world.model import Model, SceneLike
from .orbit import Orbit


def _script() -> str:
    """anywidget takes a single module, so the view's one import is replaced by its text."""
    pointers, view = (
        files("rasterlab").joinpath(name).read_text("utf-8")
        for name in ("navigation/pointers.js", "notebook/view.js")
    )
    return view.replace('import { Pointers } from "../navigation/pointers.js";', pointers)


class NotebookView(anywidget.AnyWidget):
    """A picture that the user orbits. `rl.show` makes one."""

    frame: Frame
    """The one on show."""

    _esm = _script()
    _png = traitlets.Bytes().tag(sync=True)

    def __init__(self, scene: SceneLike, camera: Camera | None, options: dict[str, Any]) -> None:
        self._models, self._own_lights = models_and_lights(scene)
        self._options = {"samples": 4} | _reusable(options)
        self.frame = _drawn(self._models, self._own_lights, camera, self._options)
        self._orbit = self._orbit_from_here()
        super().__init__(_png=encode_image(self.frame.color, "png"))
        self.on_msg(self._answer)
        if isinstance(self.comm, comm.DummyComm):
            note = "rl.show shows nothing outside a notebook; use rl.render(...).save(path)"
            warnings.warn(note, stacklevel=3)

    @property
    def camera(self) -> Camera:
        """Where the user has got to, to give to `render`."""
        return self.frame.camera

    def update(
        self, scene: SceneLike | None = None, camera: Camera | None = None, **options: Any
    ) -> None:
        """Change the scene, the camera or some of `render`'s options, and keep the rest."""
        opened = (self._models, self._own_lights) if scene is None else models_and_lights(scene)
        changed = self._options | _reusable(options)
        self._present(_drawn(*opened, camera or self._orbit.camera, changed))
        (self._models, self._own_lights), self._options = opened, changed
        if camera or options.keys() & {"width", "height", "up"}:
            self._orbit = self._orbit_from_here()

    def _orbit_from_here(self) -> Orbit:
        height, width = self.frame.color.shape[:2]
        return Orbit(self.camera, (width, height), self._models, self._options.get("up", (0, 1, 0)))

    def _present(self, frame: Frame) -> None:
        self.frame, self._png = frame, encode_image(frame.color, "png")

    def _answer(self, _widget: Any, request: dict[str, Any], _buffers: Any) -> None:
        problem = ""
        try:
            before = self._orbit.viewpoint
            for contact in request["contacts"]:
                if contact["action"] == "reset":
                    self._orbit.reset()
                else:
                    self._orbit.follow(Contact(**contact))
            if self._orbit.viewpoint != before:
                with warnings.catch_warnings(action="ignore", category=EmptyPictureWarning):
                    self.update()
        except Exception as error:  # no cell is running, so a traceback would go unseen
            problem = f"{type(error).__name__}: {error}"
        finally:
            self.send({"view": request["view"], "problem": problem})

    def _repr_mimebundle_(self, **_: Any) -> Any:
        """With a still picture, for where no widget runs, as on GitHub."""
        bundle = super()._repr_mimebundle_()
        if bundle is not None:
            bundle[0]["image/png"] = base64.b64encode(self._png).decode()
        return bundle

    def __repr__(self) -> str:
        return f"<NotebookView {self.frame.color.shape[1]}x{self.frame.color.shape[0]}>"


def _drawn(
    models: list[Model], own_lights: list[Light], camera: Camera | None, options: dict[str, Any]
) -> Frame:
    if own_lights and options.get("lights") is None:
        options = options | {"lights": own_lights}
    return render(models, camera, **options)


def _reusable(options: dict[str, Any]) -> dict[str, Any]:
    """Without what could be read only once, or would be read from disk for every frame."""
    kept = dict(options)
    if isinstance(kept.get("lights"), Iterator):
        kept["lights"] = list(kept["lights"])
    if isinstance(kept.get("environment"), str | os.PathLike):
        kept["environment"] = Environment.load(kept["environment"])
    return kept
