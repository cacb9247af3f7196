"""A calibrated camera from JSON. Every field is used, or else refused."""

import json
from pathlib import Path
from typing import Any

from ..formats import LoadError
from ..formats.source import read_file
from ..formats.text import decode
from ..world.camera import Camera

_OPTIONAL = ("width", "height", "dist", "near", "far")


def read_camera(name: str) -> Camera:
    text = decode(read_file(Path(name)))
    try:
        return _camera_of(json.loads(text))
    except json.JSONDecodeError as error:
        raise LoadError(name, f"is not valid JSON: {error.msg}", error.lineno) from None
    except (ValueError, TypeError, RecursionError) as error:
        raise LoadError(name, str(error)) from None


def _camera_of(fields: Any) -> Camera:
    match fields:
        case {"K": intrinsics, "R": rotation, "t": shift, **rest}:
            return Camera.from_opencv(intrinsics, rotation, shift, **_optional(rest))
        case {"K": intrinsics, "pose": pose, "axes": axes, **rest}:
            return Camera.from_pose(pose, axes=axes, K=intrinsics, **_optional(rest))
    raise ValueError("wanted an object with K, R and t, or with K, pose and axes")


def _optional(fields: dict[Any, Any]) -> dict[str, Any]:
    if unused := [name for name in fields if name not in _OPTIONAL]:
        raise ValueError(
            f"can't use the field {unused[0]!r}; besides K and either R and t or pose and axes, "
            f"a camera has only {', '.join(_OPTIONAL)}"
        )
    width, height, distortion, near, far = map(fields.get, _OPTIONAL)
    if (width is None) != (height is None):
        raise ValueError("wanted both width and height, or neither")
    size = None if width is None else (width, height)
    return {"size": size, "distortion": distortion, "near": near, "far": far}
