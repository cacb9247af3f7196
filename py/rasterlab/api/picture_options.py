"""Checks of `render`'s arguments about the picture itself: its size, background and points."""

from typing import Any

import numpy as np

from ..core import arguments
from ..core.arguments import RGBA, Array
from ..core.limits import MAX_IMAGE_PIXELS, MAX_IMAGE_SIDE
from ..world.camera import Camera
from ..world.texture import Texture


def checked_background(background: Any) -> tuple[RGBA, Array | None, bool]:
    """The plain colour; any (H, W, 4) uint8 picture over it; whether the environment shows."""
    if isinstance(background, str):
        if background == "environment":
            return (0.0, 0.0, 0.0, 1.0), None, True
    elif isinstance(background, Texture) or np.ndim(background) >= 2:
        photo = Texture(background).image
        # The plain colour gives the frame an alpha channel only if the picture needs one.
        return (0.0, 0.0, 0.0, float(photo[..., 3].min() == 255)), photo, False
    return arguments.rgba("background", background), None, False


def checked_size(
    width: int | None, height: int | None, camera: Camera | None, photo: Array | None
) -> tuple[int, int]:
    if not isinstance(camera, Camera | None):
        raise TypeError(f"camera: wanted rl.Camera or None, got {type(camera).__name__}")
    if photo is not None and width is None and height is None:
        height, width = photo.shape[:2]
    if camera is not None:
        width, height = camera.picture_size(width, height)
    width = arguments.whole("width", 640 if width is None else width, 1, MAX_IMAGE_SIDE)
    height = arguments.whole("height", 480 if height is None else height, 1, MAX_IMAGE_SIDE)
    if width * height > MAX_IMAGE_PIXELS:
        raise ValueError(
            f"width, height: wanted at most {MAX_IMAGE_PIXELS:,} pixels, got {width}x{height}"
        )
    if photo is not None and photo.shape[:2] != (height, width):
        given = f"{photo.shape[1]}x{photo.shape[0]}"
        raise ValueError(f"background: wanted a picture of {width}x{height}, got {given}")
    return width, height


def checked_point_size(size: float, shape: str, units: str) -> float:
    arguments.one_of("point_shape", shape, ("square", "round"))
    arguments.one_of("point_units", units, ("pixels", "scene"))
    if units == "scene":
        return arguments.positive("point_size", size)
    return arguments.within("point_size", size, 1, 256)
