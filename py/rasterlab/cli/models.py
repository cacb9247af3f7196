"""A model file as the options want it: posed or playing, and perhaps seen by its own camera."""

from argparse import Namespace
from dataclasses import dataclass
from typing import BinaryIO

from ..formats import load_flat, load_scene
from ..formats.merging import flattened
from ..world.animation import Animation
from ..world.camera import Camera
from ..world.scene_graph import SceneGraph
from .outputs import PIPE
from .parsing import UsageError
from .streams import standard_input

AT_REST = "none"


@dataclass(frozen=True)
class Playback:
    scene: SceneGraph
    animation: Animation | None = None

    def at(self, seconds: float) -> SceneGraph:
        """Past its end, the animation starts again."""
        if self.animation is None:
            return self.scene
        duration = self.animation.duration
        looped = seconds % duration if seconds > duration > 0 else seconds
        return self.scene.at(looped, self.animation)


def source_of(name: str) -> str | BinaryIO:
    return standard_input() if name == PIPE else name


def open_playback(
    name: str, options: Namespace, is_playing: bool
) -> tuple[Playback, Camera | None]:
    """The model, and the camera that `--camera` chose. One that stays still is flattened."""
    is_posed = is_playing or options.time is not None or options.animation is not None
    has_own_camera = isinstance(options.camera, int)
    if not (is_posed or has_own_camera):
        return Playback(load_flat(source_of(name), folders=options.folders)), options.camera
    scene = load_scene(source_of(name), folders=options.folders)
    playback = Playback(scene, _animation(name, scene, options.animation) if is_posed else None)
    start = playback.at(options.time or 0)
    camera = _own_camera(name, start, options.camera) if has_own_camera else options.camera
    is_moving = is_playing and playback.animation and not options.radiosity
    return playback if is_moving else Playback(flattened(start)), camera


def _animation(name: str, scene: SceneGraph, wanted: str | None) -> Animation | None:
    """By its name, or else its number. By default the first, if there is any."""
    if wanted is None:
        return next(iter(scene.animations), None)
    choices: dict[str, Animation | None] = {AT_REST: None}
    choices |= {str(number): each for number, each in enumerate(scene.animations)}
    choices |= {each.name: each for each in reversed(scene.animations) if each.name}
    if wanted not in choices:
        listed = ", ".join(f"{n} {each.name!r}" for n, each in enumerate(scene.animations))
        raise UsageError(f"{name}: has no animation {wanted!r}; it has {listed or 'none'}")
    return choices[wanted]


def _own_camera(name: str, scene: SceneGraph, number: int) -> Camera:
    if number >= (count := len(scene.cameras)):
        have = f"they go from 0 to {count - 1}" if count else "it has none"
        raise UsageError(f"{name}: has no camera {number}; {have}")
    return scene.cameras[number]
