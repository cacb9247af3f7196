"""An endless landscape: one square of mountains that repeats, with a river to fly along.

A map is a square array that covers `SIDE` units, its rows along z and its columns along x.
"""

from typing import Any

import numpy as np

from ...core import arguments
from ...core.arguments import Array

SIDE = 128
TEXELS = 1024
SUN = arguments.direction("sun", (-0.53, 0.235, -0.81))
"""Towards it."""
VALLEY_WIDTH = 19


def river_x(z: Any) -> Any:
    """Where the middle of the river is."""
    phase = 2 * np.pi / SIDE * z
    return 9 * np.sin(phase) + 2.5 * np.sin(2 * phase + 1)


def doubled(values: Array) -> Array:
    """A repeating map at twice the resolution, by the four-point cubic rule."""
    for _ in range(2):
        before, after, beyond = (np.roll(values, shift, axis=0) for shift in (1, -1, -2))
        between = (9 * (values + after) - before - beyond) / 16
        values = np.stack([values, between], axis=1).reshape(-1, values.shape[1]).T
    return values


def noise(random: np.random.Generator, waves: int, size: int) -> Array:
    """A smooth random map, `size` a side, with about `waves` ups and downs across it."""
    values = random.standard_normal((waves, waves), np.float32)
    while len(values) < size:
        values = doubled(values)
    return values


def heights(random: np.random.Generator) -> Array:
    """(TEXELS, TEXELS) above the water, which is at 0. Ridges grow finer where the land is high."""
    size = 2 * SIDE
    relief, roughness = np.zeros((size, size), np.float32), np.ones((size, size), np.float32)
    for waves, height in [(8, 9), (16, 4.6), (32, 2.0), (64, 0.8)]:
        ridges = 1 / (1 + 1.2 * np.abs(noise(random, waves, size))) ** 2
        relief += height * ridges * roughness
        roughness = np.minimum(0.3 + roughness * ridges * 1.3, 1)
    along = np.arange(size, dtype=np.float32) * (SIDE / size)
    from_river = np.abs((along - river_x(along)[:, None] + SIDE / 2) % SIDE - SIDE / 2)
    bank = np.clip((from_river - 1) / VALLEY_WIDTH, 0, 1)
    land = (relief + 1.2) * bank * bank * (3 - 2 * bank) * 0.8 + relief * 0.05 - 0.75
    for crags in (0.06, 0.022):
        land = doubled(land)
        land = (
            land + random.standard_normal(land.shape, np.float32) * np.clip(land / 6, 0, 1) * crags
        )
    return np.ascontiguousarray(land)


def sunlit(height: Array) -> Array:
    """From 0 in the shadow of other land to 1 in the sun."""
    texel = SIDE / len(height)
    level = np.hypot(SUN[0], SUN[2])
    # The top of the shadow is carried away from the sun, twice as far in every round.
    shadow_top = height
    for distance in texel * 2.0 ** np.arange(1, int(np.log2(len(height) / 2))):
        shift = np.rint(-SUN[[2, 0]] / level * distance / texel).astype(int)
        fall = float(np.hypot(*shift) * texel * SUN[1] / level)
        cast = np.roll(shadow_top, tuple(shift), axis=(0, 1)) - fall
        shadow_top = np.where(cast > shadow_top, cast, shadow_top)
    return np.asarray(np.clip(1 - (shadow_top - height) / 0.5, 0, 1))
