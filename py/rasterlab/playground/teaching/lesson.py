"""What the Pipeline, Pixel and Shader tabs add to a playground session."""

import warnings
from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any

import numpy as np

from ... import fuser
from ...api.frame import Frame
from ...api.rendering import EmptyPictureWarning
from ...core import arguments
from ...core.arguments import Array
from ...world.shader import ShaderError
from . import outside, slow_motion, tables
from .canvas import Canvas
from .live_shader import FILENAME, LiveShader
from .slow_motion import Walk
from .views import VIEWS, Legend

if TYPE_CHECKING:
    from ..session import Session
    from ..stage import Shot

SAFEGUARDS = ("depth_test", "perspective_correct", "near_clip")
"""Settings that are arguments of `render` as they stand."""
STEPS_PER_SECOND = 30
LONGEST_WALK_SECONDS = 60


class Teaching:
    """The page calls its methods as `teaching.NAME`."""

    def __init__(self, session: "Session") -> None:
        self._session = session
        self._live = LiveShader()
        self._time, self._pointer = 0.0, (0.5, 0.5)
        self._inspected: tuple[float, float] | None = None
        self._walk: Walk | None = None
        self._walk_key: Any = None
        self._steps_done = 0.0
        self._legend: Legend = []

    def _setting(self, name: str) -> Any:
        return self._session.stage.settings[name]

    # What the session asks

    def is_moving(self, is_scene_moving: bool) -> bool:
        """Whether frames must keep coming while the page plays."""
        if self._session.shot is None:
            return is_scene_moving
        if self._setting("slow_motion"):
            return self._walk is None or self._steps_done < len(self._walk)
        return is_scene_moving or self._live.reads("time")

    def advance(self, seconds: float) -> bool:
        """Move on. False in slow motion, where the scene must wait for its picture."""
        if self._setting("slow_motion") and self._walk is not None and self._session.shot:
            pace = max(STEPS_PER_SECOND, len(self._walk) / LONGEST_WALK_SECONDS)
            self._steps_done += seconds * pace
            return False
        self._time += seconds
        return True

    def point(self, x: float, y: float) -> bool:
        """Note where the pointer is, from 0 to 1. True if that changes the picture."""
        self._pointer = x, y
        return self._live.reads("pointer")

    def adjusted(self, shot: "Shot") -> "Shot":
        """With the switches, size and sampling that the lesson needs."""
        options = shot.options | {name: self._setting(name) for name in SAFEGUARDS}
        is_looking_in = self._inspected or self._setting("stage") in VIEWS
        if is_looking_in or self._setting("slow_motion") or self._setting("outside"):
            options["samples"] = 1  # so that a pixel has one triangle and one depth
        if self._setting("slow_motion"):
            scale = slow_motion.ROWS / max(min(shot.width, shot.height), shot.width / 4, 1)
            width, height = (max(round(side * scale), 1) for side in (shot.width, shot.height))
            return replace(shot, width=width, height=height, options=options)
        return replace(shot, options=options)

    def draw(self, shot: "Shot") -> tuple[Frame, Array]:
        """The frame, and the pixels to show for it."""
        while True:
            try:
                frame = self._with_shader(shot).render()
                with np.errstate(all="ignore"):
                    return frame, self._pixels_for(frame)
            except ShaderError as error:
                if error.filename != FILENAME or self._live.shader is None:
                    raise
                self._live.give_up(error)

    def describe(self) -> dict[str, Any]:
        """What goes with the latest picture."""
        frame, view = self._session.frame, VIEWS.get(self._setting("stage"))
        captions, legend = [view.caption] if view else [], self._legend
        walk = self._walk if frame is not None else None
        if self._setting("outside") and walk is None:
            captions, legend = [outside.CAPTION, *captions], outside.LEGEND + legend
        fallbacks = [] if frame is None else frame.fallbacks
        return {
            "view": {"caption": " ".join(captions), "legend": legend} if captions else None,
            "walk": None if walk is None else walk.describe(int(self._steps_done)),
            "shader": self._live.verdict(fallbacks, self._setting("fused")),
        }

    def _uniforms(self, shot: "Shot | None") -> dict[str, Any]:
        own = shot.options.get("uniforms", {}) if shot else {}
        return {"time": self._time, "pointer": self._pointer, **own}

    def _with_shader(self, shot: "Shot") -> "Shot":
        if self._live.shader is None:
            return shot
        models = self._live.applied_to(shot.models, shot.options.get("shading", "smooth"))
        options = shot.options | {"uniforms": self._uniforms(shot)}
        return replace(shot, models=models, options=options)

    def _pixels_for(self, frame: Frame) -> Array:
        view, self._legend = VIEWS.get(self._setting("stage")), []
        if self._setting("slow_motion"):
            return self._half_finished(frame)
        self._walk, self._steps_done, pixels = None, 0, frame.color
        if view:
            canvas = Canvas(frame.drawing)
            self._legend, pixels = view.paint(canvas, frame.drawing.centre_keys), canvas.pixels
        if not self._setting("outside"):
            return pixels
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", EmptyPictureWarning)
            return outside.seen_from_outside(frame.drawing, pixels)

    def _half_finished(self, frame: Frame) -> Array:
        drawing, view = frame.drawing, VIEWS.get(self._setting("stage"))
        if self._session.frame is None:  # another scene, or a link
            self._steps_done = 0
        key = drawing.centre_keys.tobytes(), drawing.options.cull
        if self._walk is None or key != self._walk_key:
            self._walk, self._walk_key = Walk(drawing), key
        self._steps_done = min(self._steps_done, len(self._walk))
        canvas, keys = Canvas(drawing), self._walk.z_buffer(int(self._steps_done))
        if view and view.is_per_pixel:
            self._legend = view.paint(canvas, keys)
        else:
            drawing.shade(canvas.colors, keys, drawing.batches, drawing.environment, False)
        return canvas.pixels

    # What the page asks

    def counts(self) -> dict[str, int]:
        """What each stage of the latest frame handled. On request: it costs another fill."""
        with fuser.enabled(self._setting("fused")):
            return {} if self._session.frame is None else self._session.frame.counts

    def use_shader(self, text: str) -> bool:
        """Whether the text was accepted. If not, the next picture says why."""
        self._session.redraw()
        return self._live.use(text, self._uniforms(self._session.shot))

    def inspect(self, u: float, v: float) -> None:
        """Pause on the camera's own picture, and follow a place in it, given from 0 to 1."""
        self._inspected = arguments.within("u", u), arguments.within("v", v)
        for name in ("playing", "outside", "slow_motion"):
            if self._setting(name):
                self._session.choose(name, False)
        self._session.redraw()

    def stop_inspecting(self) -> None:
        self._inspected = None
        self._session.redraw()

    def findings(self) -> dict[str, Any] | None:
        """The inspector's report on the latest picture."""
        frame, shown = self._session.frame, self._session.pixels
        if self._inspected is None or frame is None or shown is None:
            return None
        if self._setting("outside") or self._setting("slow_motion"):
            return None
        sides = shown.shape[1::-1]
        x, y = (
            int(np.clip(at * n, 0, n - 1)) for at, n in zip(self._inspected, sides, strict=True)
        )
        with np.errstate(all="ignore"):
            return tables.findings(frame.drawing, frame.color, shown, x, y)

    def seek(self, step: int) -> None:
        """Pause the slow motion after this many steps."""
        self._steps_done = min(max(arguments.within("step", step), 0), len(self._walk or ()))
        self._session.choose("playing", False)

    def step(self, count: int) -> None:
        self.seek(int(self._steps_done) + count)

    def skip_triangle(self) -> None:
        self.seek(self._walk.end_of_triangle(int(self._steps_done)) if self._walk else 0)

    def fill(self, corners: Sequence[Sequence[float]], width: int, height: int) -> dict[str, Any]:
        """The guide's triangle."""
        return slow_motion.filled(corners, width, height)
