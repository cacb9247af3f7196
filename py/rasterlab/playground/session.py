"""What the page asks of Python. Arguments and results are plain data, but for pixels and meshes."""

import functools
import time
import warnings
from collections.abc import Sequence
from dataclasses import asdict, replace
from typing import Any

from .. import fuser
from ..api.frame import Frame
from ..api.rendering import EmptyPictureWarning
from ..core import arguments
from ..core.arguments import Array
from ..formats import MODEL_SUFFIXES
from ..navigation.gestures import Contact, Gestures
from ..scenes import SCENES, create, scene_class
from ..scenes.base import FlatScene, Scene, SolidScene
from ..scenes.model import Viewer
from ..scenes.viewer_light import OwnSky
from .blank import why_blank
from .job import RenderJob
from .labels import placed_labels
from .lesson import Teaching
from .live_scene import OWN, OWN_TITLE, LiveScene, Vacancy
from .opening import OwnModel
from .resolution import Governor, Screen
from .settings import Group
from .stage import Stage

LONGEST_STEP = 0.25
"""Seconds. After a stall the scene goes on from where it was, and doesn't leap."""


class Session:
    """One visit to the playground. A method that raises leaves the scene as it was."""

    def __init__(self) -> None:
        first = next(iter(SCENES))
        self.stage = Stage(first, create(first))
        self.job: RenderJob | None = None
        """What the latest picture shows; `None` in a flat scene."""
        self.frame: Frame | None = None
        self.pixels: Array | None = None
        """The latest picture, (H, W, 4) uint8."""
        self.teaching = Teaching(self.stage.settings)
        self.own_model: OwnModel | None = None
        self._own_sky: OwnSky | None = None
        self._live_scene = LiveScene()
        self._left: dict[str, Scene] = {}
        """Scenes with the user's work in them, as they were left."""
        self._screen = Screen(640, 480)
        self._gestures = Gestures()
        self._governor = Governor()
        self._is_stale = True
        self._is_rough = False
        """Whether the picture was drawn in motion, and so is owed a better one."""
        self._is_in_hand = False
        """Whether the latest change was one of a stream, as from a slider."""
        self._reported_layout: dict[str, Any] = {}

    @functools.cached_property
    def exercises(self) -> Any:
        """A `Tutor`. Most visits never need one, so it is imported only now."""
        from .teaching.tutor import Tutor

        return Tutor()

    def redraw(self) -> None:
        """Make the next tick draw, even if nothing moves."""
        self._is_stale = True

    def select(self, name: str) -> None:
        """Switch to another scene."""
        self._put_on(self._stage_for(name))

    def _stage_for(self, name: str, is_afresh: bool = False) -> Stage:
        if self.stage.scene.holds_work:
            self._left[self.stage.name] = self.stage.scene
        scene = None if is_afresh else self._left.get(name)
        scene = scene or (Vacancy() if name == OWN else create(name))
        if self.own_model and isinstance(scene, Viewer):
            scene.open(self.own_model.file, self.own_model.exhibit)
        if self._own_sky and isinstance(scene, Viewer):
            scene.light_with(self._own_sky)
        return Stage(name, scene, None if is_afresh else self.stage.settings)

    def _put_on(self, stage: Stage, lesson: dict[str, Any] | None = None) -> None:
        if lesson is None:
            self.teaching.follow(stage.settings)
        else:
            self.teaching.restore(stage.settings, lesson)
        self._left.pop(stage.name, None)
        self.stage, self.job, self.frame = stage, None, None
        self._gestures, self._governor = Gestures(), Governor()
        self.redraw()

    def use_scene(self, text: str, is_edit: bool = True) -> bool:
        """Run the editor's scene, if its stage is on. The result says whether it was accepted."""
        if self.stage.name != OWN:
            return False
        stage = self._live_scene.staged(text, self.stage, is_edit)
        if stage and stage is not self.stage:
            self._put_on(stage, self.teaching.saved() if is_edit else {})
        self.redraw()
        return stage is not None

    def choose(self, name: str, value: Any, is_in_hand: bool = False) -> None:
        """Change a setting."""
        self.stage.choose(name, value)
        self._is_stale, self._is_in_hand = True, is_in_hand

    def forget(self, names: Sequence[str]) -> None:
        """Return these settings to their defaults."""
        for name in names:
            self.stage.settings.chosen.pop(name, None)
        self.redraw()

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
        if filename.lower().endswith(MODEL_SUFFIXES):
            return False  # without the wait for every scene's module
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
            scene.open(model.file, model.exhibit)
            self.redraw()
            return
        self.select("model")
        if isinstance(scene, Viewer) and isinstance(self.stage.scene, Viewer):
            self.stage.scene.light_like(scene)

    def show_sky(self, sky: OwnSky) -> None:
        """Light the viewer's model with the user's panorama."""
        self._own_sky = sky
        if isinstance(self.stage.scene, Viewer):
            self.stage.scene.light_with(sky)
            self.redraw()
        else:
            self.select("model")

    def restore(self, state: Any) -> None:
        """Take on a state from `report`, or any part of one. Nothing in it is trusted."""
        try:
            stage = self._stage_for(state["scene"], is_afresh=True)
            stage.restore(state)
            self._put_on(stage, dict(state.get("lesson", {})))
        except (KeyError, TypeError, AttributeError, OverflowError) as error:
            raise ValueError("its parts are not those of a saved view") from error

    def _saved(self) -> dict[str, Any]:
        return self.stage.saved() | {"lesson": self.teaching.saved()}

    def shared(self) -> dict[str, Any]:
        """The state for a link."""
        return self._saved() | self.stage.scene.shared()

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
        self._pause_if_asked()
        if self._is_playing:
            if self.teaching.advance(seconds * settings["speed"]):
                with fuser.enabled(settings["fused"]):
                    self.stage.scene.advance(seconds * settings["speed"])
            is_moving = True
        if self.stage.scene.is_working:
            with fuser.enabled(settings["fused"]):
                self.stage.scene.work()
            is_moving = True
        if not (is_moving or self._is_owed or (self._is_rough and is_at_rest)):
            return None
        picture = self.picture(is_still=not is_moving)
        # The numpy switch is there to be compared with, so it must not change the size.
        if self._is_rough and settings["fused"] and settings["resolution"] == "Automatic":
            self._governor.observe(picture["milliseconds"], self._screen)
        return picture | {"milliseconds": (time.perf_counter() - start) * 1000}

    def picture(self, is_still: bool = True) -> dict[str, Any]:
        """Draw the scene as it is into `pixels`, and describe the picture."""
        start = time.perf_counter()
        self._is_stale = self.teaching.is_stale = self._is_in_hand = self._is_rough = False
        with fuser.enabled(self.stage.settings["fused"]):
            self.pixels, notes = self._paint(is_still)
        self._is_rough = not is_still and self.job is not None
        height, width = self.pixels.shape[:2]
        return {
            "width": width,
            "height": height,
            "milliseconds": (time.perf_counter() - start) * 1000,
            "samples": self.job.options["samples"] if self.job else 1,
            "triangles": self.job.triangles if self.job else 0,
            "timings": dict(self.frame.timings) if self.frame is not None else {},
            "notes": [
                note for note in (*notes, self.teaching.note(), self.stage.scene.note()) if note
            ],
            "labels": placed_labels(self.job) if self.job else [],
            "lesson": self.teaching.describe(),
        }

    @property
    def _is_owed(self) -> bool:
        return self._is_stale or self.teaching.is_stale

    def _pause_if_asked(self) -> None:
        if self.stage.scene.wants_pause:
            self.stage.scene.wants_pause = False
            self.stage.choose("playing", False)

    @property
    def _is_playing(self) -> bool:
        is_moving = self.teaching.is_moving(self.stage.scene.is_moving)
        return bool(self.stage.settings["playing"] and is_moving)

    def _take_input(self, contacts: Sequence[dict[str, Any]]) -> bool:
        height, width = (
            self._screen.pixels(1)[::-1] if self.pixels is None else self.pixels.shape[:2]
        )
        camera = self.job.camera if self.job else None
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
        usual_size = self._governor.size(settings["resolution"], self._screen, is_still)
        own_size = self._screen.pixels(1 / scene.pixel_size) if scene.pixel_size else None
        size = self.teaching.size or own_size or usual_size
        self.job = self.teaching.adjusted(self.stage.job(scene, *size, is_still))
        with warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("always", EmptyPictureWarning)
            pixels = self.draw(self.job)
        notes = [str(w.message) for w in caught if issubclass(w.category, UserWarning)]
        if not (notes or scene.note()) and self.frame is not None:
            notes = [why_blank(self.frame)]
        return pixels, notes

    def draw(self, job: RenderJob) -> Array:
        """The pixels to show for `job`."""
        self.frame, pixels = self.teaching.draw(job)
        return pixels

    def report(self) -> dict[str, Any]:
        """What the page shows around the picture. `layout` is there only if it has changed."""
        scene, settings = self.stage.scene, self.stage.settings
        self._pause_if_asked()
        report = {
            "state": self._saved(),
            "settings": settings.values(),
            "status": scene.status(),
            "isMoving": self._is_playing or scene.is_working,
            "isStale": self._is_owed,
            "isRough": self._is_rough,
        }
        groups = [Group("scene", self.stage.name, scene.offered_controls()), *settings.groups()]
        layout = {
            "scenes": SCENES | {OWN: OWN_TITLE},
            "summary": scene.summary,
            "isSolid": isinstance(scene, SolidScene),
            "isBlocky": not isinstance(scene, SolidScene) or scene.pixel_size is not None,
            "fileTypes": scene.file_types,
            "groups": groups,
        }
        if layout != self._reported_layout:
            self._reported_layout = layout
            report["layout"] = layout | {"groups": [asdict(group) for group in groups]}
        if self.stage.name == OWN:
            report["ownScene"] = self._live_scene.verdict(scene)
        return report
