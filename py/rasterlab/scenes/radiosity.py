"""A room lit by radiosity, solved a little in each frame so that the light is seen to spread."""

import math
import time
from collections.abc import Iterator
from typing import Any

import numpy as np

from ..core import arguments
from ..core.arguments import Array
from ..core.vectors import lengths
from ..pipeline.fast_math import to_linear, to_srgb
from ..radiosity import Solution
from ..radiosity.lamp_samples import Lamps
from ..radiosity.layout import lay_out
from ..radiosity.triangles import TriangleSoup
from ..world.mesh import Mesh
from ..world.model import Model
from . import radiosity_views as views
from .base import Control, Download, SolidScene, Viewpoint
from .radiosity_room import lamp, room

PATCHES, DETAIL, RESOLUTION, LAMP_SAMPLES = 2050, 2.8, 64, 160
UNSHOT = 1e-3
LAMP_POWER = 6.5
"""Radiance times square metres, at a brightness of 1. A larger lamp is softer but no stronger."""
WORK_SECONDS = 0.025
"""Solving time in each frame."""
BOUNCES_PER_SECOND = 7

ALL, DIRECT, BOUNCE = "All the light", "Direct light only", "One bounce"
PATCH_VIEW, DEPTH = "Patches", "Z-buffer"
BOUNCE_CONTROL = Control("bounce", "Bounce", "slider", 1, 1, 6, 1)
LAMP_SHAPE = ("lamp_x", "lamp_z", "lamp_size")


class Radiosity(SolidScene):
    summary = (
        "One lamp, and light that bounces: watch the walls tint the white boxes. The rasterizer "
        "draws the room from over a thousand points on its surfaces to learn what each can see. "
        "Repaint a wall or move the lamp."
    )
    controls = (
        Control("view", "Show", "choice", ALL, choices=(ALL, DIRECT, BOUNCE, PATCH_VIEW, DEPTH)),
        BOUNCE_CONTROL,
        Control("left", "Left wall", "color", "#d4453a"),
        Control("right", "Right wall", "color", "#4fb356"),
        Control("light", "Light colour", "color", "#fff3e2"),
        Control("brightness", "Brightness", "slider", 1.0, 0.1, 3, 0.05, unit="\u00d7"),
        Control("lamp_size", "Lamp size", "slider", 0.5, 0.2, 1.0, 0.01, unit=" m"),
        Control("lamp_x", "Lamp left to right", "slider", 0.0, -1, 1, 0.01),
        Control("lamp_z", "Lamp back to front", "slider", 0.0, -1, 1, 0.01),
        Control("replay", "Replay the bounces", "button"),
    )

    def __init__(self, seed: int = 0) -> None:
        super().__init__(seed)
        self.solution: Solution | None = None
        self._seed = seed
        self._blank: Mesh | None = None
        """The solution's mesh, without colours."""
        self._models: list[Model] | None = None
        self._hemicubes_drawn = 0
        self._shown = 2.0
        """How many of direct light and the bounces have faded in."""
        self._white_lamplight: Array | None = None
        self._has_begun = False
        self._is_waiting_to_play = True
        """Whether the user has changed something since time last passed, as while paused."""
        self._jobs = {"survey": self._survey()}
        """Work that is under way. Each job yields whenever it can be interrupted."""

    @property
    def viewpoint(self) -> Viewpoint:
        return Viewpoint((0, 1, 0), distance=4.15, azimuth=0, elevation=0, fov=38)

    def offered_controls(self) -> tuple[Control, ...]:
        is_bounce = self.values["view"] == BOUNCE
        return tuple(c for c in self.controls if is_bounce or c is not BOUNCE_CONTROL)

    def set(self, name: str, value: Any) -> None:
        super().set(name, value)
        self._models, self._is_waiting_to_play = None, True
        if self.solution is None or name in ("view", "bounce"):
            return
        if name in LAMP_SHAPE:
            self._jobs["lamp"] = self._shine(self.solution)
        else:
            self.solution.repaint(self.room())
            self._relight(self.solution)

    def press(self, name: str) -> Download | None:
        self._shown, self._models, self._is_waiting_to_play = 0, None, True
        return None

    def room(self) -> Mesh:
        return room(self.values["left"], self.values["right"])

    def lamp(self) -> tuple[Mesh, Array]:
        """Its shape and its radiance."""
        color = to_linear(np.array(arguments.rgba("light", self.values["light"])[:3]))
        radiance = color * self.values["brightness"] * LAMP_POWER / self.values["lamp_size"] ** 2
        glow = to_srgb(radiance)
        x, z, size = (self.values[name] for name in LAMP_SHAPE)
        return lamp(x, z, size, glow), radiance

    def _survey(self) -> Iterator[None]:
        """Everything that depends on the room's shape alone, and so is done once."""
        layout = yield from lay_out(self.room(), PATCHES, DETAIL, has_outside_lamps=True)
        solution = Solution(self.room(), layout)
        yield
        self._blank = solution.skin.mesh(np.zeros((len(solution.skin.node), 3)))
        solution.repaint(self.room())
        self.solution = solution
        self._jobs["lamp"] = self._shine(solution)
        yield
        # Outwards from the lamp, so that the first bounce sweeps through the room like a wave.
        lamp_centre = layout.placement.inward(self.lamp()[0].bounds.mean(axis=0))
        order = np.argsort(lengths(layout.tile_nodes.eyes[layout.probes] - lamp_centre))
        for rows in solution.draw_hemicubes(RESOLUTION, order):
            self._hemicubes_drawn += len(rows)
            solution.preview(rows)
            yield
        self._relight(solution)

    def _shine(self, solution: Solution) -> Iterator[None]:
        mesh, _ = self.lamp()
        square = TriangleSoup(
            solution.layout.placement.inward(mesh.vertices[mesh.faces]), np.arange(2)
        )
        of_unit_power = np.full((2, 3), 1 / square.areas.sum())
        white = Lamps(square, of_unit_power, np.zeros(2, int))
        for light in solution.shine(white, LAMP_SAMPLES, self._seed):
            self._white_lamplight = light
            self._relight(solution)
            yield

    def _relight(self, solution: Solution) -> None:
        if self._white_lamplight is not None:
            area = (self.values["lamp_size"] / solution.layout.placement.size) ** 2
            power = (self.lamp()[1] * area).astype(np.float32)
            solution.set_lamplight(self._white_lamplight * power, power)
            self._jobs["bounces"] = solution.spread(UNSHOT)

    def _step(self, job: str) -> None:
        """Do a little of one job, if it is under way."""
        if job in self._jobs:
            self._models = None
            try:
                next(self._jobs[job])
            except StopIteration:
                del self._jobs[job]

    def advance(self, seconds: float) -> None:
        self._has_begun, self._is_waiting_to_play = True, False
        self._solve_a_little()
        self._fade_in(seconds)

    @property
    def is_working(self) -> bool:
        """A pause freezes the light as it spreads, but what is asked for during one gets solved."""
        return self._is_waiting_to_play and bool(self._jobs)

    def work(self) -> None:
        self._solve_a_little()
        if not self._has_begun:  # opened while paused
            self._fade_in(math.inf)

    def _solve_a_little(self) -> None:
        deadline = time.perf_counter() + WORK_SECONDS
        # The first bounces always get a turn, so that they follow a lamp that is being dragged.
        for job, least_steps in (("lamp", 1), ("bounces", 3), ("survey", 1)):
            for _ in range(least_steps):
                self._step(job)
            while job in self._jobs and time.perf_counter() < deadline:
                self._step(job)

    def run_for(self, seconds: float) -> None:
        """Solve it all, and fade in the bounces of `seconds`. No time at all shows every one."""
        self._has_begun, self._is_waiting_to_play = True, False
        for job in ("survey", "lamp", "bounces"):
            while job in self._jobs:
                self._step(job)
        self._fade_in(seconds or math.inf)

    def _fade_in(self, seconds: float) -> None:
        if self.solution and "survey" not in self._jobs and self._shown < math.inf:
            self._shown, self._models = self._shown + seconds * BOUNCES_PER_SECOND, None
            if self._shown >= len(self.solution.bounces) and not self._jobs:
                self._shown = math.inf

    @property
    def is_moving(self) -> bool:
        return bool(self._jobs) or self._shown < math.inf

    def models(self) -> list[Model]:
        if self._models is None:
            self._models = [Model(self._lit_room()), Model(self.lamp()[0])]
        return self._models

    def _lit_room(self) -> Mesh:
        solution, view = self.solution, self.values["view"]
        if solution is None or self._blank is None or view == DEPTH:
            return views.in_the_dark(self.room())
        numbers = np.arange(max(len(solution.bounces), 1))
        shares = np.clip(max(self._shown, 1) - numbers, 0, 1)  # direct light is always there
        if view in (DIRECT, BOUNCE):
            shares = 1.0 * (numbers == (self.values["bounce"] if view == BOUNCE else 0))
        radiance = solution.radiance(shares)
        if view == PATCH_VIEW:
            return views.patches(solution, radiance)
        gain = self._bounce_gain() if view == BOUNCE else 1
        return self._blank.with_colors(solution.skin.colors(radiance * gain))

    def _bounce_gain(self) -> int:
        """Each bounce is about half as strong as the one before."""
        return int(2 ** self.values["bounce"])

    def render_options(self) -> dict[str, Any]:
        by_view = {PATCH_VIEW: views.OUTLINED, DEPTH: views.DEPTH}
        # Culling takes away whichever walls would stand between the camera and the room.
        return {"shading": "unlit", "cull": True, **by_view.get(self.values["view"], {})}

    @property
    def unshot(self) -> float:
        """The share of the lamp's power that the picture has yet to account for."""
        if self.solution is None or "survey" in self._jobs or not self.solution.unshot:
            return 1
        count = int(min(self._shown, len(self.solution.unshot)))
        return self.solution.unshot[count - 1] if count else 1

    def note(self) -> str:
        if self.values["view"] == DEPTH:
            return ""
        if self.values["light"] == "#000000":
            return "The lamp is black, so the room is dark. Choose another light colour."
        if self.is_working and "survey" in self._jobs:
            return "Working out the light\N{HORIZONTAL ELLIPSIS}"
        if self._white_lamplight is None:
            return "No light has been worked out yet."
        if self._is_waiting_to_play and self._shown <= 1 and self.values["view"] != BOUNCE:
            return "This is the direct light alone. Press Play to add the bounces."
        return ""

    def status(self) -> dict[str, str]:
        if self.solution is None:
            return {"Patches": "dividing the room"}
        layout = self.solution.layout
        figures = {
            "Patches": f"{layout.patch_count:,}",
            "Hemicubes": f"{self._hemicubes_drawn:,} of {len(layout.probes):,}",
            "Bounces": f"{int(max(min(self._shown, len(self.solution.bounces)) - 1, 0))}",
            "Energy unshot": f"{self.unshot:.1%}",
        }
        if self.values["view"] == BOUNCE:
            figures["Brightened"] = f"{self._bounce_gain()}\u00d7"
        return figures
