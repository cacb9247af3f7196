"""The checks of `render`'s arguments."""

import os
from collections.abc import Iterable
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from ..core import arguments
from ..core.arguments import RGBA, Array, Check
from ..core.limits import MAX_IMAGE_PIXELS, MAX_IMAGE_SIDE
from ..pipeline.tiles import SAMPLE_PATTERNS
from ..pipeline.tone_mapping import TONE_MAPS
from ..world.camera import DEFAULT_SIZE, Camera, checked_side
from ..world.light import Light
from ..world.model import WIREFRAMES
from ..world.shader import checked_shading
from ..world.texture import FILTERS, Texture
from .environment import Environment


class Background(NamedTuple):
    color: RGBA
    photo: Array | None = None
    """(H, W, 4) uint8, which covers the colour."""
    is_environment: bool = False


def background_of(given: Any) -> Background:
    if isinstance(given, str):
        if given == "environment":
            return Background((0.0, 0.0, 0.0, 1.0), is_environment=True)
    elif isinstance(given, Texture) or np.ndim(given) >= 2:
        photo = Texture(given).image
        # The colour gives the frame an alpha channel only if the picture needs one.
        return Background((0.0, 0.0, 0.0, float(photo[..., 3].min() == 255)), photo)
    return Background(arguments.rgba("background", given))


def size_of(
    width: int | None, height: int | None, camera: Camera | None, photo: Array | None
) -> tuple[int, int]:
    """The picture's width and height, with those that were left open filled in."""
    if photo is not None and width is None and height is None:
        height, width = photo.shape[:2]
    if camera is not None:
        width, height = camera.picture_size(width, height)
    width, height = width or DEFAULT_SIZE[0], height or DEFAULT_SIZE[1]
    if width * height > MAX_IMAGE_PIXELS or max(width, height) > MAX_IMAGE_SIDE:
        most = f"{MAX_IMAGE_PIXELS:,} pixels, and {MAX_IMAGE_SIDE:,} to a side"
        raise ValueError(f"width, height: wanted at most {most}, got {width}x{height}")
    if photo is not None and photo.shape[:2] != (height, width):
        given = f"{photo.shape[1]}x{photo.shape[0]}"
        raise ValueError(f"background: wanted a picture of {width}x{height}, got {given}")
    return width, height


def _camera(name: str, given: Any) -> Camera:
    if not isinstance(given, Camera):
        raise TypeError(f"{name}: wanted rl.Camera or None, got {type(given).__name__}")
    return given


def _lights(name: str, given: Any) -> list[Light]:
    lights = list(given) if isinstance(given, Iterable) else [given]
    for light in lights:
        if not isinstance(light, Light):
            wanted = "rl.DirectionalLight, rl.PointLight or rl.SpotLight"
            raise TypeError(f"{name}: wanted {wanted}, got {type(light).__name__}")
    return lights


def _environment(name: str, given: Any) -> Environment:
    if isinstance(given, str | os.PathLike):
        return Environment.load(given)
    if not isinstance(given, Environment):
        raise TypeError(f"{name}: wanted rl.Environment or a path, got {type(given).__name__}")
    return given


def _ground(name: str, given: Any) -> bool | Array:
    return arguments.numbers(name, given, (2, 3)) if np.ndim(given) else bool(given)


def _choice(*choices: Any) -> Check:
    """It gives the choice itself for anything equal to it: True for 1, say."""

    def check(name: str, given: Any) -> Any:
        arguments.one_of(name, given, choices)
        return choices[choices.index(given)]

    return check


def _switch(_: str, given: Any) -> bool:
    return bool(given)


CHECKS: dict[str, Check] = {
    "camera": _camera,
    "width": checked_side,
    "height": checked_side,
    "shading": lambda _, given: checked_shading(given),
    "cull": _choice(False, True, None),
    "samples": _choice(*SAMPLE_PATTERNS),
    "lights": _lights,
    "ambient": arguments.amounts,
    "environment": _environment,
    "tone_map": _choice(*TONE_MAPS, None),
    "exposure": arguments.positive,
    "shadows": _switch,
    "ground": _ground,
    "wireframe": _choice(*WIREFRAMES),
    "line_color": arguments.rgba,
    "textures": _switch,
    "filter": _choice(*FILTERS),
    "point_size": arguments.positive,
    "point_shape": _choice("square", "round"),
    "point_units": _choice("pixels", "scene"),
    "depth_test": _switch,
    "perspective_correct": _switch,
    "near_clip": _switch,
    "threads": partial(arguments.whole, low=1, high=1024),
}
