"""What the page asks of Python. Arguments and results are plain data, but for pixels and meshes."""

import time
import warnings
from collections.abc import Sequence
from dataclasses import asdict, replace
from typing import Any

from .. import EmptyPictureWarning, Frame, fuser
from ..core import arguments
from ..core.arguments import Array
from ..scenes import SCENES, scene_class
from ..scenes.base import FlatScene, SolidScene
from ..scenes.model import Viewer
from .blank import why_blank
from .gestures import Contact, Gestures
from .opening import OwnModel
from .resolution import Governor, Screen
from .settings import Group
from .stage import Shot, Stage
from .teaching.lesson import Teaching

LONGEST_STEP = 0.25
"""Seconds. After a stall the scene goes on from where it was, and doesn't leap."""


class Session:
    """One visit to the playground. A method that raises leaves the scene as it was."""

    def __init__(self) -> None:
        self.stage = Stage(next(iter(SCENES)))
        self.shot: Shot | None = None
        """What the latest picture shows; `None` in a flat scene."""
        self.frame: Frame | None = None
        self.pixels: Array | None = None
        """The latest picture, (H, W, 4) uint8."""
        self.teaching = Teaching(self)
        self.own_model: OwnModel | None = None
        self._screen = Screen(640, 480)
        self._gestures = Gestures()
        self._governor = Governor()
        self._is_stale = True
        self._is_rough = False
        """Whether the picture was drawn in motion, and so is owed a better one."""
        self._is_in_hand = False
        """Whether the latest change was one of a stream, as from a slider."""
        self._reported_groups: list[Group] = []

    def redraw(self) -> None:
        """Make the next tick draw, even if nothing moves."""
        self._is_stale = True

    def select(self, name: str) -> None:
        """Switch to another scene."""
        self._put_on(self._stage_for(name))

    def _stage_for(self, name: str, keeps_settings: bool = True) -> Stage:
        stage = Stage(name, self.stage.settings if keeps_settings else None)
        if self.own_model and isinstance(stage.scene, Viewer):
            stage.scene.open(self.own_model.file, self.own_model.mesh)
        return stage

    def _put_on(self, stage: Stage) -> None:
        self.stage, self.shot, self.frame = stage, None, None
        self._gestures, self._governor = Gestures(), Governor()
        self.redraw()

    def choose(self, name: str, value: Any, is_in_hand: bool = False) -> None:
        """Change a setting."""
        self.stage.choose(name, value)
        self._is_stale, self._is_in_hand = True, is_in_hand

    def toggle(self, name: str) -> None:
        """Flip a setting."""
        self.choose(name, not self.stage.settings[name])

    def set(self, name: str, value: Any, is_in_hand: bool = False) -> None:
        """Change one of the scene's own controls."""
        self.stage.set(name, value)
        self._is_stale, self._is_in_hand = True, is_in_hand

    def press(self, name: str) -> dict[str, str] | None:
        """Press one of the scene's buttons. The result is a file to download, if any."""
        download = self.stage.scene.press(self.stage.control(name).name)
        self.redraw()
        return asdict(download) if download else None

    def reset_view(self) -> None:
        self.stage.reset_view()
        self.redraw()

    def open_text(self, text: str, filename: str) -> None:
        """Give a pasted text to the scene, or a file to whichever scene reads its kind."""
        stage = (self._reader_of(filename) if filename else None) or self.stage
        stage.scene.open_text(text, filename)
        if stage is not self.stage:
            self._put_on(stage)
        self.redraw()

    def reads_as_text(self, filename: str) -> bool:
        """Whether some scene reads files of this kind."""
        return filename.lower().endswith(self.stage.scene.file_types) or any(
            filename.lower().endswith(scene_class(name).file_types) for name in SCENES
        )

    def _reader_of(self, filename: str) -> Stage | None:
        if not filename.lower().endswith(self.stage.scene.file_types):
            for name in SCENES:
                if filename.lower().endswith(scene_class(name).file_types):
                    return self._stage_for(name)
        return None

    def show_model(self, model: OwnModel) -> None:
        """Show the user's model. If the view is of this very file, it stays."""
        scene, self.own_model = self.stage.scene, model
        if isinstance(scene, Viewer) and scene.file and scene.file.matches(model.file):
            scene.open(model.file, model.mesh)
            self.redraw()
        else:
            self._put_on(self._stage_for("model"))

    def restore(self, state: Any) -> None:
        """Take on a state from `report`, or any part of one. Nothing in it is trusted."""
        try:
            stage = self._stage_for(state["scene"], keeps_settings=False)
            if isinstance(stage.scene, Viewer):
                state = {**state, "values": stage.scene.restore(state)}
            stage.restore(state)
        except (KeyError, TypeError, AttributeError, OverflowError) as error:
            raise ValueError("its parts are not those of a saved view") from error
        self._put_on(stage)

    def tick(
        self,
        seconds: float,
        screen: Sequence[float],
        contacts: Sequence[dict[str, Any]] = (),
        keys: Sequence[str] = (),
        is_at_rest: bool = False,
    ) -> dict[str, Any] | None:
        """Take input, move on by `seconds`, and draw if anything changed.

        `is_at_rest` says that input has ceased. The result is that of `picture`, if there is one.
        """
        start = time.perf_counter()
        seconds = min(max(seconds, 0), LONGEST_STEP)
        settings = self.stage.settings
        if Screen(*screen) != self._screen:
            self._screen, self._is_stale = Screen(*screen), True
        is_moving = self._take_input(contacts) | self.stage.hold(keys, seconds) | self._is_in_hand
        if self._is_playing:
            if self.teaching.advance(seconds * settings["speed"]):
                with fuser.enabled(settings["fused"]):
                    self.stage.scene.advance(seconds * settings["speed"])
            is_moving = True
        if self.stage.scene.is_working:
            with fuser.enabled(settings["fused"]):
                self.stage.scene.work()
            is_moving = True
        if not (is_moving or self._is_stale or (self._is_rough and is_at_rest)):
            return None
        picture = self.picture(is_still=not is_moving)
        # The numpy switch is there to be compared with, so it must not change the size.
        if self._is_rough and settings["fused"] and settings["resolution"] == "Automatic":
            self._governor.observe(picture["milliseconds"], self._screen)
        return picture | {"milliseconds": (time.perf_counter() - start) * 1000}

    def picture(self, is_still: bool = True) -> dict[str, Any]:
        """Draw the scene as it is into `pixels`, and describe the picture."""
        start = time.perf_counter()
        self._is_stale = self._is_in_hand = self._is_rough = False
        with fuser.enabled(self.stage.settings["fused"]):
            self.pixels, notes = self._paint(is_still)
        self._is_rough = not is_still and self.shot is not None
        height, width = self.pixels.shape[:2]
        return {
            "width": width,
            "height": height,
            "milliseconds": (time.perf_counter() - start) * 1000,
            "samples": self.shot.options["samples"] if self.shot else 1,
            "triangles": self.shot.triangles if self.shot else 0,
            "timings": dict(self.frame.timings) if self.frame is not None else {},
            "notes": [note for note in (*notes, self.stage.scene.note()) if note],
            "lesson": self.teaching.describe(),
        }

    @property
    def _is_playing(self) -> bool:
        is_moving = self.teaching.is_moving(self.stage.scene.is_moving)
        return bool(self.stage.settings["playing"] and is_moving)

    def _take_input(self, contacts: Sequence[dict[str, Any]]) -> bool:
        height, width = (
            self._screen.pixels(1)[::-1] if self.pixels is None else self.pixels.shape[:2]
        )
        camera = self.shot.camera if self.shot else None
        if camera is None and isinstance(self.stage.scene, SolidScene):
            return False
        changes = [
            self.stage.pointer(replace(event, camera=camera))
            for contact in contacts
            for event in self._gestures.events(Contact(**contact), width, height)
        ]
        return any(changes + [self.teaching.point(c["x"], c["y"]) for c in contacts])

    def _paint(self, is_still: bool) -> tuple[Array, list[str]]:
        """The pixels, and what the renderer had to say about them."""
        settings, scene = self.stage.settings, self.stage.scene
        if isinstance(scene, FlatScene):
            red, green, blue, _ = arguments.rgba("background", settings["background"])
            return scene.paint(*self._screen.pixels(1), (red, green, blue)), []
        assert isinstance(scene, SolidScene)
        size = self._governor.size(settings["resolution"], self._screen, is_still)
        self.shot = self.teaching.adjusted(self.stage.shot(scene, *size, is_still))
        with warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("always", EmptyPictureWarning)
            pixels = self.draw(self.shot)
        notes = [str(w.message) for w in caught if issubclass(w.category, UserWarning)]
        if not (notes or scene.note()) and self.frame is not None:
            notes = [why_blank(self.frame)]
        return pixels, notes

    def draw(self, shot: Shot) -> Array:
        """The pixels to show for `shot`."""
        self.frame, pixels = self.teaching.draw(shot)
        return pixels

    def report(self) -> dict[str, Any]:
        """What the page shows around the picture. `layout` is there only if it has changed."""
        scene, settings = self.stage.scene, self.stage.settings
        report = {
            "state": self.stage.saved(),
            "settings": settings.values(),
            "status": scene.status(),
            "isMoving": self._is_playing or scene.is_working,
            "isStale": self._is_stale,
            "isRough": self._is_rough,
        }
        groups = [Group("scene", self.stage.name, scene.offered_controls()), *settings.groups()]
        if groups != self._reported_groups:
            self._reported_groups = groups
            report["layout"] = {
                "scenes": SCENES,
                "summary": scene.summary,
                "isSolid": isinstance(scene, SolidScene),
                "fileTypes": scene.file_types,
                "groups": [asdict(group) for group in groups],
            }
        return report
