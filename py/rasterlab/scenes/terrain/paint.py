"""The landscape's texture, with sunlight and shadows painted in, since the sun never moves."""

from typing import Any

import numpy as np

from ...core.arguments import Array
from ...fuser import each, fused, indices, put, take
from ...pipeline.fast_math import packed_bytes
from ...vec import Vec, dot, mix, normalize, smoothstep, vec
from ..palette import image_of
from .land import SIDE, SUN, TEXELS, noise, sunlit

SUNLIGHT, SKYLIGHT = vec(3.4, 2.3, 1.35), vec(0.36, 0.44, 0.66)
# Reflectances, in linear light.
DEEP, SHALLOWS, SAND = vec(0.02, 0.16, 0.3), vec(0.1, 0.42, 0.42), vec(0.5, 0.43, 0.28)
MEADOW, FOREST = vec(0.15, 0.24, 0.05), vec(0.025, 0.085, 0.035)
ROCK, DARK_ROCK, SNOW = vec(0.27, 0.22, 0.19), vec(0.12, 0.105, 0.11), vec(0.8, 0.82, 0.86)
_TO_SUN = Vec(SUN.tolist())


def painted(height: Array, random: np.random.Generator) -> Array:
    """(TEXELS, TEXELS, 4) uint8, in the rows and columns of `height`."""
    patches = noise(random, 64, TEXELS)
    grain = random.random(height.shape, np.float32)
    maps = (np.ravel(m) for m in (height, sunlit(np.maximum(height, 0)), patches, grain))
    pixels = np.empty(height.shape, np.int32)
    _paint(pixels.ravel(), *maps)
    return image_of(pixels)


@fused
def _paint(pixels: Array, heights: Array, sun: Array, patches: Array, grains: Array) -> None:
    for i in each(pixels):
        height, grain = take(heights, i), take(grains, i)
        west, east, north, south = (
            np.maximum(take(heights, (indices(i) + to) & (TEXELS**2 - 1)), 0)
            for to in (-1, 1, -TEXELS, TEXELS)
        )
        normal = normalize(vec(west - east, 2 * SIDE / TEXELS, north - south))
        color = _ground(height, normal[1], take(patches, i), grain)
        direct = np.maximum(dot(normal, _TO_SUN), 0) * take(sun, i)
        light = color * (SUNLIGHT * direct + SKYLIGHT * (0.5 + 0.5 * normal[1]))
        put(pixels, i, packed_bytes(tuple(255 * _toned(part) for part in light)))


def _ground(height: Any, flatness: Any, patch: Any, grain: Any) -> Any:
    """What grows or lies at this height and slope."""
    is_wooded = smoothstep(-0.2, 0.2, patch + grain - 1.3 + np.minimum(height, 2) * 0.6)
    plants = mix(MEADOW * (0.9 + 0.2 * grain), FOREST * (0.5 + grain), is_wooded)
    rock = mix(ROCK, DARK_ROCK, smoothstep(-2, 2, patch + 2 * grain - 1))
    color = mix(plants, rock, smoothstep(5.0, 6.2, height + 0.3 * patch + 5 * (1 - flatness)))
    color = mix(color, SNOW, smoothstep(8.9, 9.5, height + 0.3 * patch + 5 * flatness))
    color = mix(SAND, color, smoothstep(0.01, 0.09, height))
    water = mix(DEEP, SHALLOWS, smoothstep(-0.6, 0.1, height))
    return mix(water, color, smoothstep(-0.04, 0.02, height))


def _toned(light: Any) -> Any:
    """Light as a level in 0-1. It rolls off as on film, so that sunlit snow keeps its shape."""
    return np.sqrt(light / np.sqrt(1 + light * light))
