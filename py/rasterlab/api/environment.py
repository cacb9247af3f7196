"""Light from all around the scene, given as a panorama."""

import os
from dataclasses import dataclass, field
from functools import cache, cached_property
from typing import IO, Any

import numpy as np

from ..core import arguments
from ..core.arguments import Array
from ..core.color import LINEAR_OF_BYTE
from ..pipeline.prefilter import Levels, Sun, prefiltered, sun_of
from ..pipeline.studio import studio_panorama

_BRIGHTEST = 1e12
"""Far above the sun, and far enough below float32's limit that no sum of light overflows."""


@dataclass(eq=False)
class Panorama:
    """An environment's pixels, and what is made of them when a picture first needs it."""

    image: Array = field(repr=False)

    @cached_property
    def levels(self) -> Levels:
        return prefiltered(self.image)

    @cached_property
    def sun(self) -> Sun:
        return sun_of(self.image)

    @cached_property
    def levels_without_sun(self) -> Levels:
        return prefiltered(self.image, self.sun)


@dataclass(frozen=True, eq=False, init=False, repr=False)
class Environment:
    """Image-based light. Make it once and keep it: its first picture has to prepare it.

    Args:
        image: (H, W, 3) linear light, equirectangular: the direction (x, y, z) is at
            u = 0.5 + atan2(z, x) / 2π, and +y is the top row. A uint8 array or a Pillow image is
            taken as sRGB. Or another `Environment`, whose pixels and preparation are then shared.
        intensity: Multiplies the light. An even 1 shows a white matte surface as white.
        rotation: Degrees counter-clockwise about the `up` of `render`, seen from above.
    """

    panorama: Panorama
    intensity: float
    rotation: float

    def __init__(self, image: Any, intensity: float = 1, rotation: float = 0) -> None:
        shared = image.panorama if isinstance(image, Environment) else image
        vars(self).update(
            panorama=shared if isinstance(shared, Panorama) else Panorama(_light(image)),
            intensity=arguments.within("intensity", intensity, 0, _BRIGHTEST),
            rotation=arguments.within("rotation", rotation),
        )

    @classmethod
    def load(
        cls, source: str | os.PathLike[str] | IO[bytes], intensity: float = 1, rotation: float = 0
    ) -> "Environment":
        """Read a Radiance `.hdr` panorama from a path or an open file, or raise `LoadError`."""
        from ..formats.hdr import read_hdr

        light = read_hdr(source)  # it may take a gigabyte, so it is not copied
        np.minimum(light, _BRIGHTEST, out=light).flags.writeable = False
        return cls(Panorama(light), intensity, rotation)

    @classmethod
    def studio(cls, intensity: float = 1, rotation: float = 0) -> "Environment":
        """The built-in studio: grey walls and soft white lamps, the brightest at the front left."""
        return cls(_studio(), intensity, rotation)

    @property
    def image(self) -> Array:
        """(H, W, 3) float32 linear light."""
        return self.panorama.image

    def __repr__(self) -> str:
        return f"<Environment {self.image.shape[1]}x{self.image.shape[0]}>"


@cache
def _studio() -> Environment:
    return Environment(studio_panorama())


def _light(image: Any) -> Array:
    if isinstance(image, str | os.PathLike):
        raise TypeError("image: wanted an array; rl.Environment.load reads a file")
    if hasattr(image, "convert"):
        image = image.convert("RGB")
    pixels = arguments.numbers("image", image, ("H", "W", 3), ("H", "W", 4))[..., :3]
    if not pixels.size:
        raise ValueError(f"image: wanted at least one pixel, got shape {pixels.shape}")
    if pixels.dtype == np.uint8:
        pixels = LINEAR_OF_BYTE[pixels]
    if np.isnan(pixels.min()):
        raise ValueError("image: wanted amounts of light, got NaN")
    # Real captures hold slightly negative pixels, and suns that overflowed to infinity.
    light = np.clip(pixels, 0, _BRIGHTEST, out=np.empty(pixels.shape, np.float32), dtype=np.float32)
    light.flags.writeable = False
    return light
