"""From the view options to a camera."""

import math
from argparse import Namespace
from collections.abc import Callable
from dataclasses import replace

import numpy as np

from ..core.arguments import Array
from ..scenes.base import SolidScene, Viewpoint
from ..world.camera import DEFAULT_SIZE, Camera
from ..world.mesh import Mesh
from .camera_files import read_camera
from .options import AXES
from .parsing import UsageError

Tripod = Callable[[float], Camera]
"""The camera, after a turn of some degrees around its subject."""

_ORBIT = ("azimuth", "elevation", "distance")
_REPLACES = {"eye": _ORBIT, "camera": (*_ORBIT, "eye", "target", "fov", "projection")}


def check_view(options: Namespace) -> None:
    given = {name for name, value in vars(options).items() if value is not None}
    for name, replaced in _REPLACES.items():
        if name in given and (clashes := [other for other in replaced if other in given]):
            raise UsageError(f"--{name} and --{clashes[0]} both place the camera; give one")


def settle_camera(options: Namespace) -> None:
    """Replace the name of a camera file with its camera, and fill in the size that is left open."""
    if not isinstance(options.camera, str):
        options.width = options.width or DEFAULT_SIZE[0]
        options.height = options.height or DEFAULT_SIZE[1]
        return
    check_view(options)
    name, options.camera = options.camera, read_camera(options.camera)
    try:
        options.width, options.height = options.camera.picture_size(options.width, options.height)
    except ValueError as error:
        raise UsageError(f"{name}: {error}, in the file or as --width and --height") from None


def model_tripod(bounds: Array, radius: float, options: Namespace) -> Tripod:
    """One that shows all that is within `radius` of the middle of a (2, 3) box."""
    centre = bounds.mean(axis=0)
    diameter = Mesh(centre + np.outer((-radius, radius), (1, 0, 0)))
    aspect, fov = options.width / options.height, options.fov or Viewpoint.fov
    framing = Camera.framing(diameter, aspect, fov=fov)
    start = Viewpoint(tuple(centre), math.dist(framing.eye, centre))
    if options.radiosity and options.azimuth is None and options.elevation is None:
        start = _into_room(bounds, replace(start, fov=options.fov or start.fov), options)
    return _tripod(start, options)


def _into_room(bounds: Array, start: Viewpoint, options: Namespace) -> Viewpoint:
    """Straight in through the front, from where that nearly fills the picture."""
    level = replace(start, azimuth=0, elevation=0)
    turn = level.camera(1, up=AXES[options.up or "y"]).view[:3, :3]
    width, height, depth = abs(turn @ (bounds[1] - bounds[0]))
    half_height = 1.1 * max(height, width * options.height / options.width) / 2
    return replace(level, distance=depth / 2 + half_height / math.tan(math.radians(level.fov / 2)))


def scene_tripod(scene: SolidScene, options: Namespace) -> Tripod:
    start = scene.viewpoint
    distance = math.dist(start.camera(options.width / options.height).eye, start.target)
    orbiting = _tripod(replace(start, distance=distance), options)
    return orbiting if options.eye or options.camera else lambda turn: scene.camera(orbiting(turn))


def _tripod(start: Viewpoint, options: Namespace) -> Tripod:
    told = {name: vars(options)[name] for name in (*_ORBIT, "target", "fov")}
    start = replace(start, **{name: value for name, value in told.items() if value is not None})
    if options.camera or options.eye:
        fixed = options.camera or _at_eye(start, options)
        return lambda turn: fixed
    lens = {"up": AXES[options.up or "y"], "orthographic": options.projection == "orthographic"}
    return lambda turn: replace(start, azimuth=start.azimuth + turn).camera(1, **lens)


def _at_eye(start: Viewpoint, options: Namespace) -> Camera:
    up = AXES[options.up or "y"]
    if options.projection == "orthographic":
        height = 2 * math.dist(options.eye, start.target) * math.tan(math.radians(start.fov / 2))
        return Camera.orthographic(options.eye, start.target, up, height)
    return Camera.look_at(options.eye, start.target, up, start.fov)
