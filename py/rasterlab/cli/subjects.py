"""What a command draws, a model or a scene, behind one small interface."""

from argparse import Namespace
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from ..api.frame import Frame
from ..api.rendering import render
from ..core.arguments import Array
from ..core.limits import MAX_IMAGE_PIXELS
from ..formats.source import read_file
from ..formats.text import decode
from ..scenes import SCENES, create
from ..scenes.base import Scene, SolidScene
from ..scenes.still import render_scene
from ..world.camera import Camera
from ..world.node import SceneNode
from ..world.placement import extent_of
from ..world.scene_graph import SceneGraph
from ..world.shader import Shader
from .cameras import Tripod, check_view, model_tripod, scene_tripod
from .environments import environment_of
from .models import Playback, open_playback
from .options import AXES, MODES
from .parsing import UsageError
from .scenes import apply_setting

_PASSED_AS_GIVEN = (
    *("samples", "background", "line_color", "shadows", "ground"),
    *("textures", "filter", "cull", "point_size", "point_shape", "threads"),
    *("point_units", "tone_map", "exposure"),
)
_POSES_FRAMED = 24
"""The camera is fitted around this many moments of an animation."""


@dataclass
class Subject:
    content: Playback | Scene
    tripod: Tripod | None
    """None for a flat scene."""
    arguments: dict[str, Any]
    """For `render`, with its width and height."""
    time: float
    uses_own_lights: bool = True

    @property
    def pose(self) -> SceneGraph:
        """A model as it is now."""
        assert isinstance(self.content, Playback)
        return self.content.at(self.time)

    def picture(self, turn: float = 0) -> Frame | Array:
        """The subject now, with the camera moved `turn` degrees around it."""
        return self.seen_by(self.tripod(turn) if self.tripod else None)

    def seen_by(self, camera: Camera | None) -> Frame | Array:
        arguments = {**self.arguments, "camera": camera}
        if isinstance(arguments.get("shading"), Shader):
            # A scene's own shaders still need the uniforms that it gives them.
            own = self.content.render_options() if isinstance(self.content, SolidScene) else {}
            arguments["uniforms"] = {"time": self.time, **own.get("uniforms", {})}
        if isinstance(self.content, Scene):
            return render_scene(self.content, **arguments)
        return render(self.pose if self.uses_own_lights else list(self.pose), **arguments)

    def run_for(self, seconds: float) -> None:
        self.time += seconds
        if isinstance(self.content, Scene):
            self.content.run_for(seconds)


def open_subject(options: Namespace, seconds: float = 0) -> Subject:
    """The model if one is named, or else the scene, which is to run for this long."""
    if options.scene or options.model is None:
        return _open_scene(options.scene or "cube", options)
    if options.settings:
        raise UsageError("--set changes a scene's controls, so it needs --scene")
    return open_model(options.model, options, seconds)


def open_model(name: str, options: Namespace, seconds: float = 0) -> Subject:
    arguments, start = render_arguments(options), options.time or 0
    playback, camera = open_playback(name, options, is_playing=seconds > 0)
    if options.radiosity:
        from ..radiosity import solve

        solved = [SceneNode(mesh=solve(model.mesh)) for model in playback.scene[:1]]
        playback = Playback(SceneGraph(solved))
        arguments.setdefault("shading", "unlit")
    times = [start]
    if playback.animation:
        span = min(seconds, playback.animation.duration)
        times = np.linspace(start, start + span, _POSES_FRAMED).tolist()
    bounds, radius = extent_of(map(playback.at, times))
    if playback.animation and arguments.get("ground"):
        arguments["ground"] = bounds  # so that it stays still under what moves
    tripod = (lambda turn: camera) if camera else model_tripod(bounds, radius, options)
    return Subject(playback, tripod, arguments, start, options.lights != "default")


def _open_scene(name: str, options: Namespace) -> Subject:
    if name not in SCENES:
        raise UsageError(f"--scene: wanted one of {', '.join(SCENES)}, got {name!r}")
    if options.radiosity:
        raise UsageError("--radiosity lights a model, so name one and no scene")
    if options.animation is not None or isinstance(options.camera, int):
        raise UsageError("only a model has animations and cameras to choose from")
    arguments = render_arguments(options)
    scene = create(name, options.seed)
    for setting in options.settings:
        apply_setting(scene, setting)
    if options.model is not None:
        path = Path(options.model)
        if path.suffix.lower() not in scene.file_types:
            reads = " or ".join(scene.file_types) or "no"
            raise UsageError(f"{path}: the scene {name} reads {reads} files")
        scene.open_text(decode(read_file(path)), path.name)
    scene.run_for(options.time or 0)
    tripod = scene_tripod(scene, options) if isinstance(scene, SolidScene) else None
    return Subject(scene, tripod, arguments, options.time or 0)


def render_arguments(options: Namespace) -> dict[str, Any]:
    """The arguments for `render` that the options state. Refuses options that contradict."""
    check_view(options)
    if options.width * options.height > MAX_IMAGE_PIXELS:
        size = f"{options.width}x{options.height}"
        raise UsageError(f"wanted a picture of at most {MAX_IMAGE_PIXELS:,} pixels, got {size}")
    if options.point_units == "scene":
        if options.point_size is None:
            raise UsageError("--point-units scene needs a --point-size, in the model's units")
    elif options.point_size is not None and not 1 <= options.point_size <= 256:
        wanted = "1 to 256 pixels, or --point-units scene"
        raise UsageError(f"--point-size: wanted {wanted}, got {options.point_size:g}")
    given = vars(options)
    arguments = {"width": options.width, "height": options.height, **MODES.get(options.mode, {})}
    arguments |= {name: given[name] for name in _PASSED_AS_GIVEN if given[name] is not None}
    if options.shadows is not None:
        arguments.setdefault("ground", options.shadows)
    if options.lights == "none":
        arguments["lights"] = []
    if options.environment or options.environment_rotation:
        arguments["environment"] = environment_of(options)
    if options.up:
        arguments["up"] = AXES[options.up]
    if options.shader:
        source = decode(read_file(Path(options.shader)))
        arguments["shading"] = Shader.from_source(source, options.shader)
    return arguments
