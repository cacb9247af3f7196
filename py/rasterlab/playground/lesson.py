"""What the Pipeline, Pixel and Shader tabs add to a playground session."""

import warnings
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from .. import fuser
from ..api.frame import Frame
from ..api.rendering import EmptyPictureWarning
from ..core import arguments
from ..core.arguments import Array
from ..scenes.base import SolidScene
from ..world.shader import ShaderError
from .job import RenderJob
from .resolution import MOST_PIXELS
from .settings import Settings
from .teaching import outside, slow_motion, tables
from .teaching.canvas import BLUE, Canvas
from .teaching.live_shader import FILENAME, LiveShader
from .teaching.slow_motion import Walk
from .teaching.views import VIEWS, Legend, paint_overdraw

SAFEGUARDS = ("depth_test", "perspective_correct", "near_clip")
"""Settings that are arguments of `render` as they stand."""
STEPS_PER_SECOND = 30
LONGEST_WALK_SECONDS = 60
FILLED_TINT = 0.4


class Teaching:
    """The page calls its methods as `teaching.NAME`."""

    def __init__(self, settings: Settings) -> None:
        self._live = LiveShader()
        self._time, self._pointer = 0.0, (0.5, 0.5)
        self._inspected: tuple[float, float] | None = None
        self._legend: Legend = []
        self.follow(settings)

    def _setting(self, name: str) -> Any:
        return self._settings[name]

    @property
    def _is_from_camera(self) -> bool:
        """Whether places in the picture are those that the scene's camera sees there."""
        view = VIEWS.get(self._setting("stage"))
        is_outside = self._setting("outside") and not self._setting("slow_motion")
        return not is_outside and (view is None or view.is_from_camera)

    # What the session asks

    def follow(self, settings: Settings) -> None:
        """Start on another scene."""
        self._settings = settings
        self.is_stale = True
        """Whether the page has asked for something that changes the picture."""
        self._is_solid = isinstance(settings.scene, SolidScene)
        self._own_uniforms: dict[str, Any] = {}
        self._frame: Frame | None = None
        self._shown: Array | None = None
        self._linked_size: tuple[int, int] | None = None
        """That of a link's picture, so that its pixel is the very one that its author saw."""
        self._walk: Walk | None = None
        self._walk_key: Any = None
        self._steps_done = 0.0

    def saved(self) -> dict[str, Any]:
        """Plain data for `restore`."""
        saved: dict[str, Any] = {}
        if self._time or self._pointer != (0.5, 0.5):
            saved |= {"time": self._time, "pointer": list(self._pointer)}
        if self._setting("slow_motion"):
            saved["step"] = int(self._steps_done)
        if self._inspected:
            size = self._linked_size if self._shown is None else self._shown.shape[1::-1]
            saved |= {"inspected": list(self._inspected), "size": size and list(size)}
        return saved

    def restore(self, settings: Settings, saved: dict[str, Any]) -> None:
        """Start on a scene where `saved` left off. If that is refused, nothing changes."""
        time, step = (arguments.within(name, saved.get(name, 0), 0) for name in ("time", "step"))
        pointer, inspected, size = (_pair(saved, name) for name in ("pointer", "inspected", "size"))
        if size and not (min(size) >= 1 and size[0] * size[1] <= 1.01 * MOST_PIXELS):
            raise ValueError(f"size: wanted that of a picture on this page, got {size}")
        self.follow(settings)
        self._time, self._steps_done = time, step
        self._pointer, self._inspected = pointer or (0.5, 0.5), inspected
        self._linked_size = (int(size[0]), int(size[1])) if size and inspected else None

    @property
    def size(self) -> tuple[int, int] | None:
        """The size of the picture, if the lesson must fix it."""
        return slow_motion.SIZE if self._setting("slow_motion") else self._linked_size

    def note(self) -> str:
        """Words for a picture that is empty on purpose."""
        is_at_start = self._walk is not None and self._steps_done < 1
        return "Slow motion: nothing is drawn yet. Press Play, or take a step." * is_at_start

    def is_moving(self, is_scene_moving: bool) -> bool:
        """Whether frames must keep coming while the page plays."""
        if not self._is_solid:
            return is_scene_moving
        if self._setting("slow_motion"):
            return self._walk is None or self._steps_done < len(self._walk)
        return is_scene_moving or self._live.reads("time")

    def advance(self, seconds: float) -> bool:
        """Move on. False in slow motion, where the scene must wait for its picture."""
        if self._setting("slow_motion") and self._walk is not None:
            pace = max(STEPS_PER_SECOND, len(self._walk) / LONGEST_WALK_SECONDS)
            self._steps_done += seconds * pace
            return False
        self._time += seconds
        return True

    def point(self, x: float, y: float) -> bool:
        """Note where the pointer is, from 0 to 1. True if that changes the picture."""
        self._pointer = x, y
        return self._live.reads("pointer")

    def adjusted(self, job: "RenderJob") -> "RenderJob":
        """With the switches and sampling that the lesson needs."""
        options = job.options | {name: self._setting(name) for name in SAFEGUARDS}
        is_looking_in = self._inspected or self._setting("stage") in VIEWS
        if is_looking_in or self._setting("slow_motion") or self._setting("outside"):
            options["samples"] = 1  # so that a pixel has one triangle and one depth
            job = replace(job, comparison=None)  # these tools look into one render
        return replace(job, options=options, labels=job.labels if self._is_from_camera else ())

    def draw(self, job: "RenderJob") -> tuple[Frame, Array]:
        """The frame, and the pixels to show for it."""
        self._own_uniforms = job.options.get("uniforms", {})
        while True:
            try:
                with self._live.drawing():
                    frame = self._with_shader(job).render()
                with np.errstate(all="ignore"):
                    self._frame, self._shown = frame, self._pixels_for(frame)
                return self._frame, self._shown
            except ShaderError as error:
                if error.filename != FILENAME or self._live.shader is None:
                    raise
                self._live.give_up(error)

    def describe(self) -> dict[str, Any]:
        """What goes with the latest picture."""
        frame, view = self._frame, VIEWS.get(self._setting("stage"))
        captions, legend = [view.caption] if view else [], self._legend
        walk = self._walk if frame is not None else None
        if self._setting("outside") and walk is None:
            captions, legend = [outside.CAPTION, *captions], outside.LEGEND + legend
        fallbacks = [] if frame is None else frame.fallbacks
        return {
            "view": {"caption": " ".join(captions), "legend": legend} if captions else None,
            "walk": None if walk is None else walk.describe(int(self._steps_done)),
            "isFromCamera": self._is_from_camera,
            "shader": self._live.verdict(fallbacks, self._setting("fused")),
        }

    def _uniforms(self) -> dict[str, Any]:
        return {"time": self._time, "pointer": self._pointer, **self._own_uniforms}

    def _with_shader(self, job: "RenderJob") -> "RenderJob":
        if self._live.shader is None:
            return job
        models = self._live.applied_to(job.models, job.options.get("shading", "smooth"))
        options = job.options | {"uniforms": self._uniforms()}
        return replace(job, models=models, options=options)

    def _pixels_for(self, frame: Frame) -> Array:
        view, self._legend = VIEWS.get(self._setting("stage")), []
        if self._setting("slow_motion"):
            return self._half_finished(frame)
        self._walk, self._steps_done, pixels = None, 0, frame.color
        if view:
            canvas = Canvas(frame.visibility)
            self._legend, pixels = view.paint(canvas, frame.visibility.keys), canvas.pixels
        if not self._setting("outside"):
            return pixels
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", EmptyPictureWarning)
            return outside.seen_from_outside(frame.visibility, pixels)

    def _half_finished(self, frame: Frame) -> Array:
        seen, view = frame.visibility, VIEWS.get(self._setting("stage"))
        key = seen.keys.tobytes(), seen.render_pass.cull
        if self._walk is None or key != self._walk_key:
            self._walk, self._walk_key = Walk(seen), key
        self._steps_done = min(self._steps_done, len(self._walk))
        canvas, keys = Canvas(seen), self._walk.z_buffer(int(self._steps_done))
        if self._setting("stage") == "Overdraw":
            self._legend = paint_overdraw(canvas, self._walk.overdraw(int(self._steps_done)))
        elif view and view.is_per_pixel:
            self._legend = view.paint(canvas, keys)
        elif view and not view.is_from_camera:
            self._legend = view.paint(canvas, seen.keys)
        elif view:  # its stage is over before the fill begins
            self._legend = [*view.paint(canvas, seen.keys), (BLUE, "filled so far")]
            canvas.paint(keys != 0, BLUE, FILLED_TINT)
        else:
            canvas.shade_as_drawn(keys)
        return canvas.pixels

    # What the page asks

    def counts(self) -> dict[str, int]:
        """What each stage of the latest frame handled. On request: it costs another fill."""
        with fuser.enabled(self._setting("fused")):
            return {} if self._frame is None else self._frame.counts

    def use_shader(self, text: str) -> bool:
        """Whether the text was accepted. If not, the next picture says why."""
        self.is_stale = True
        return self._live.use(text, self._uniforms())

    def inspect(self, u: float, v: float) -> None:
        """Pause on the camera's own picture, and follow a place in it, given from 0 to 1."""
        self._inspected = arguments.within("u", u), arguments.within("v", v)
        for name in ("playing", "outside", "slow_motion"):
            if self._setting(name):
                self._settings.choose(name, False)
        if not self._is_from_camera:
            self._settings.chosen.pop("stage")
        self.is_stale = True

    def stop_inspecting(self) -> None:
        self._inspected = self._linked_size = None
        self.is_stale = True

    def findings(self) -> dict[str, Any] | None:
        """The inspector's report on the latest picture."""
        frame, shown = self._frame, self._shown
        if self._inspected is None or frame is None or shown is None:
            return None
        if not self._is_from_camera or self._setting("slow_motion"):
            return None
        sides = shown.shape[1::-1]
        x, y = (
            int(np.clip(at * n, 0, n - 1)) for at, n in zip(self._inspected, sides, strict=True)
        )
        with np.errstate(all="ignore"):
            return tables.findings(frame.visibility, frame.color, shown, x, y)

    def seek(self, step: int) -> None:
        """Pause the slow motion after this many steps."""
        self._steps_done = min(max(arguments.within("step", step), 0), len(self._walk or ()))
        self._settings.choose("playing", False)
        self.is_stale = True

    def step(self, count: int) -> None:
        self.seek(int(self._steps_done) + count)

    def skip_triangle(self) -> None:
        self.seek(self._walk.end_of_triangle(int(self._steps_done)) if self._walk else 0)

    def fill(self, corners: Sequence[Sequence[float]], width: int, height: int) -> dict[str, Any]:
        """The guide's triangle."""
        return slow_motion.filled(corners, width, height)


def _pair(saved: dict[str, Any], name: str) -> tuple[float, float] | None:
    if saved.get(name) is None:
        return None
    first, second = arguments.numbers(name, saved[name], (2,), finite=True).tolist()
    return first, second
