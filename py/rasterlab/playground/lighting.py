"""The light that the user aims."""

from typing import Any

from .. import Camera
from .settings import Settings


def with_aimed_light(options: dict[str, Any], settings: Settings, camera: Camera) -> dict[str, Any]:
    return options
