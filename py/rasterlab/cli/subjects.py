"""What a command draws, a model or a scene, behind one small interface."""

from argparse import Namespace
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from .. import Camera, Frame, Mesh, Shader, load, render
from ..core.arguments import Array
from ..core.limits import MAX_IMAGE_PIXELS
from ..formats.source import read_file
from ..formats.text import decode
from ..scenes import SCENES, create
from ..scenes.base import Scene, SolidScene
from ..scenes.still import render_scene
from .cameras import Tripod, check_view, model_tripod, scene_tripod
from .options import AXES, MODES
from .outputs import PIPE
from .parsing import UsageError
from .scenes import apply_setting
from .streams import standard_input

_PASSED_AS_GIVEN = (
    *("samples", "background", "line_color", "shadows", "ground"),
    *("textures", "filter", "cull", "point_size"),
)


@dataclass
class Subject:
    content: Mesh | Scene
    tripod: Tripod | None
    """None for a flat scene."""
    arguments: dict[str, Any]
    """For `render`, with its width and height."""
    time: float

    @property
    def bounds(self) -> Array:
        assert isinstance(self.content, Mesh)
        return self.content.bounds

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
        return render(self.content, **arguments)

    def run_for(self, seconds: float) -> None:
        self.time += seconds
        if isinstance(self.content, Scene):
            self.content.run_for(seconds)


def open_subject(options: Namespace) -> Subject:
    """The model if one is named, or else the scene."""
    if options.scene or options.model is None:
        return _open_scene(options.scene or "cube", options)
    if options.settings:
        raise UsageError("--set changes a scene's controls, so it needs --scene")
    return open_model(options.model, options)


def open_model(name: str, options: Namespace) -> Subject:
    arguments = render_arguments(options)
    mesh = load_model(name, options.folders)
    if options.radiosity:
        from ..radiosity import solve

        mesh = solve(mesh)
        arguments.setdefault("shading", "unlit")
    return Subject(mesh, model_tripod(mesh, options), arguments, options.time)


def load_model(name: str, folders: list[str]) -> Mesh:
    return load(standard_input() if name == PIPE else name, folders=folders)


def _open_scene(name: str, options: Namespace) -> Subject:
    if name not in SCENES:
        raise UsageError(f"--scene: wanted one of {', '.join(SCENES)}, got {name!r}")
    if options.radiosity:
        raise UsageError("--radiosity lights a model, so name one and no scene")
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
    scene.run_for(options.time)
    tripod = scene_tripod(scene, options) if isinstance(scene, SolidScene) else None
    return Subject(scene, tripod, arguments, options.time)


def render_arguments(options: Namespace) -> dict[str, Any]:
    """The arguments for `render` that the options state. Refuses options that contradict."""
    check_view(options)
    if options.width * options.height > MAX_IMAGE_PIXELS:
        size = f"{options.width}x{options.height}"
        raise UsageError(f"wanted a picture of at most {MAX_IMAGE_PIXELS:,} pixels, got {size}")
    given = vars(options)
    arguments = {"width": options.width, "height": options.height, **MODES.get(options.mode, {})}
    arguments |= {name: given[name] for name in _PASSED_AS_GIVEN if given[name] is not None}
    if options.shadows is not None:
        arguments.setdefault("ground", options.shadows)
    if options.up:
        arguments["up"] = AXES[options.up]
    if options.shader:
        source = decode(read_file(Path(options.shader)))
        arguments["shading"] = Shader.from_source(source, options.shader)
    return arguments
