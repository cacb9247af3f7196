"""The cameras of a multi-view data set, and the files that describe them to other tools.

Its world is the model's, with the bounding box centred and the longest side scaled to 1.
"""

import json
import math
from argparse import Namespace
from dataclasses import replace
from typing import Any

import numpy as np

from ..core import matrices
from ..core.arguments import Array
from ..world.camera import Camera
from .options import AXES

RADIUS = math.sqrt(3) / 2
"""Every model lies within this of the origin."""
TRANSFORM_FILES = tuple(f"transforms{part}.json" for part in ("_train", "_val", "_test", ""))
_GOLDEN_ANGLE = 180 * (3 - math.sqrt(5))
_HELD_OUT = 8
"""One view in this many is for testing."""


def cameras_around(options: Namespace) -> list[Camera]:
    """A Fibonacci spiral from the top down, which gives each view an equal share of the sphere."""
    low, high = np.sin(np.radians(sorted(options.elevations)))
    shares = (np.arange(options.count) + 0.5) / options.count
    elevations = np.degrees(np.arcsin(high + shares * (low - high)))
    step = _GOLDEN_ANGLE if low < high else 360 / options.count
    narrowest = math.tan(math.radians(options.fov / 2)) * min(options.width / options.height, 1)
    distance = options.distance or RADIUS / math.sin(math.atan(narrowest))
    lens: dict[str, Any] = {"up": AXES[options.up or "y"], "fov": options.fov}
    return [
        Camera.orbit((0, 0, 0), distance, number * step, elevation, **lens)
        for number, elevation in enumerate(elevations.tolist())
    ]


def normalizing(bounds: Array) -> Array:
    """(4, 4) from the coordinates of a model with this (2, 3) box to the data set's world."""
    longest = float(np.ptp(bounds, axis=0).max())
    if not 0 < longest < math.inf:
        raise ValueError("has no size, so it can't be scaled to 1")
    return matrices.scale(1 / longest) @ matrices.translate(-bounds.mean(axis=0))


def seen_by_model(camera: Camera, model_to_world: Array) -> Camera:
    """The same view in the model's coordinates. Moving the camera spares moving the model."""
    return replace(
        camera, view=matrices.scale(1 / model_to_world[0, 0]) @ camera.view @ model_to_world
    )


def view_files(number: int, options: Namespace) -> dict[str, str]:
    """The paths of one view's files within the data set, by the attribute of `Frame` in each."""
    folders = {"color": "images", "depth": "depth", "normals": "normals"}
    wanted = [name for name in folders if name == "color" or vars(options)[name]]
    return {name: f"{folders[name]}/{number:04d}.png" for name in wanted}


def transform_files(
    cameras: list[Camera], model_to_world: Array, options: Namespace
) -> dict[str, bytes]:
    """`transforms.json`, and the same views split as in NeRF's synthetic scenes."""
    width, height = options.width, options.height
    focal = cameras[0].to_opencv(width, height)[0][0, 0]
    header = {
        "rasterlab_views": 1,  # the version of this layout
        "camera_angle_x": 2 * math.atan(width / 2 / focal),
        "camera_angle_y": math.radians(options.fov),
        **{
            "fl_x": focal,
            "fl_y": focal,
            "cx": width / 2,
            "cy": height / 2,
            "w": width,
            "h": height,
        },
        "model_to_world": model_to_world.tolist(),
    }
    if options.depth:
        header |= {
            "depth_scale": options.depth_scale,
            "integer_depth_scale": 1 / options.depth_scale,
        }
    keys = {"color": "file_path", "depth": "depth_file_path", "normals": "normal_file_path"}
    frames: list[dict[str, Any]] = [
        {keys[name]: path for name, path in view_files(number, options).items()}
        | {"transform_matrix": camera.pose.tolist()}
        for number, camera in enumerate(cameras)
    ]
    # Readers of the split files add the ending themselves.
    bare = [frame | {"file_path": frame["file_path"].removesuffix(".png")} for frame in frames]
    held_out = bare[_HELD_OUT // 2 :: _HELD_OUT]
    training = [frame for number, frame in enumerate(bare) if number % _HELD_OUT != _HELD_OUT // 2]
    return {
        name: json.dumps(header | {"frames": listed}, indent=1).encode()
        for name, listed in zip(
            TRANSFORM_FILES, (training, held_out, held_out, frames), strict=True
        )
    }
