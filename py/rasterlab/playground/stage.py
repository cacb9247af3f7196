"""One scene with the user's settings and camera: all that a share link holds."""

from collections.abc import Collection
from dataclasses import asdict, replace
from typing import Any

import numpy as np

from ..core import arguments
from ..navigation import steering
from ..scenes.base import Control, Pointer, Scene, SolidScene, Viewpoint
from ..scenes.showpiece import Showpiece
from .job import RenderJob
from .settings import Settings


class Stage:
    def __init__(self, name: str, scene: Scene, earlier: Settings | None = None) -> None:
        self.name, self.scene = name, scene
        self.settings = earlier.carried_to(self.scene) if earlier else Settings(self.scene)
        self.viewpoint = self.home()
        self._camera_drag: tuple[float, float] | None = None
        """Where the pointer last was, in picture heights, while it holds the camera."""
        self._before_drag = self.viewpoint
        self._aspect = 1.0
        """Of the latest picture."""

    def home(self) -> Viewpoint:
        """Where the camera starts."""
        return self.scene.viewpoint if isinstance(self.scene, SolidScene) else Viewpoint()

    def reset_view(self) -> None:
        self.viewpoint = self.home()
        for name in ("fov", "near", "far"):
            self.settings.chosen.pop(name, None)
        if isinstance(self.scene, Showpiece):
            self.scene.pose = np.eye(4)

    def choose(self, name: str, value: Any) -> None:
        """Change a setting."""
        self.settings.choose(name, value)
        if name == "fov":
            self.viewpoint = replace(self.viewpoint, fov=self.settings[name])

    def control(self, name: str) -> Control:
        """One of the scene's own controls."""
        controls = {c.name: c for c in (*self.scene.controls, *self.scene.offered_controls())}
        arguments.one_of("control", name, controls)
        return controls[name]

    def set(self, name: str, value: Any) -> None:
        """Change one of the scene's own controls."""
        self.scene.set(name, self.control(name).checked(value))

    def job(self, scene: SolidScene, width: int, height: int, is_still: bool) -> RenderJob:
        lens = self.settings.lens()
        if self.settings["fly"] and lens["near"] is None:
            # A fitted near plane would shrink away from the model instead of cutting it.
            lens["near"] = min(self.home().distance / 25, (lens["far"] or np.inf) / 2)
        self._aspect = width / height
        view = scene.allowed(self.viewpoint, self._aspect)
        camera = scene.camera(view.camera(self._aspect, **lens))
        options = self.settings.render_options(scene, camera, is_still)
        if comparison := scene.comparison():
            options |= comparison.right.options
        models = scene.models_for(camera, options)
        return RenderJob(models, camera, width, height, options, scene.labels(), comparison)

    def pointer(self, event: Pointer) -> bool:
        """Offer an event to the scene, then to the camera. True if the picture may have changed."""
        if not isinstance(self.scene, SolidScene):
            return self.scene.pointer(event) or event.button is not None or event.action == "zoom"
        x, y = event.x / event.height, event.y / event.height
        if event.action == "zoom":
            self._zoom(event.zoom)
        elif self._camera_drag is None:
            is_taken = self.scene.pointer(event)
            if event.action == "down" and not is_taken:
                self._camera_drag, self._before_drag = (x, y), self.viewpoint
            return is_taken or (event.button is not None and event.action != "down")
        elif event.action == "move":
            across, down = x - self._camera_drag[0], y - self._camera_drag[1]
            is_pan, is_flying = event.button != "left" or event.shift, self.settings["fly"]
            self._steer(
                steering.dragged(self.viewpoint, across, down, self._aspect, is_pan, is_flying)
            )
            self._camera_drag = x, y
        else:
            self._camera_drag = None
            if event.action == "cancel":
                self.viewpoint = self._before_drag
            return self.scene.pointer(event) or event.action == "cancel"
        return True

    def _steer(self, view: Viewpoint) -> None:
        if isinstance(self.scene, SolidScene):
            self.viewpoint = self.scene.allowed(view, self._aspect)

    def _zoom(self, factor: float) -> None:
        if (pace := self._pace()) is None:
            self._steer(steering.zoomed(self.viewpoint, factor))
        else:
            self._steer(steering.flown(self.viewpoint, 0, 0, -pace * float(np.log(factor))))

    def _pace(self) -> float | None:
        is_flying = self.settings["fly"]
        return self.settings["camera_speed"] * self.home().distance / 2 if is_flying else None

    def hold(self, keys: Collection[str], seconds: float) -> bool:
        """Steer by held keys. True if that moved the camera."""
        before = self.viewpoint
        if (after := steering.steered(before, keys, seconds, self._pace(), self._aspect)) != before:
            self._steer(after)
        return self.viewpoint != before

    def saved(self) -> dict[str, Any]:
        """Plain data from which `restore` makes this stage again."""
        state = {
            "scene": self.name,
            "settings": dict(self.settings.chosen),
            "values": dict(self.scene.values),
            "camera": asdict(self.viewpoint),
        }
        if isinstance(self.scene, Showpiece):
            state["pose"] = self.scene.pose[:3, :3].round(6).tolist()
        return self.scene.saved() | state

    def restore(self, state: dict[str, Any]) -> None:
        """Take on what `saved` gave for the same scene. Any part may be left out."""
        for name, value in self.scene.restore(state).items():
            if name not in self.scene.values or value != self.scene.values[name]:
                self.set(name, value)
        self.viewpoint = self.home()
        for name, value in state.get("settings", {}).items():
            self.choose(name, value)
        if "camera" in state:
            self.viewpoint = steering.checked_viewpoint(asdict(self.viewpoint) | state["camera"])
        if "pose" in state and isinstance(self.scene, Showpiece):
            pose = arguments.numbers("pose", state["pose"], (3, 3), finite=True)
            if np.abs(pose).max() > 1.001 or not np.allclose(pose @ pose.T, np.eye(3), atol=1e-3):
                raise ValueError("pose: wanted a rotation")
            self.scene.pose[:3, :3] = pose
