"""Normal maps from what files call bump maps, which are heights or normals under one keyword."""

import numpy as np

from ..core.arguments import Array

_RELIEF = 0.01
"""How far white stands above black in a height map, as a fraction of the image's width."""


def as_normal_map(pixels: Array, strength: float) -> Array:
    """Tangent-space normals from an (H, W, 4) height map or normal map."""
    if _holds_normals(pixels):
        return scaled_normal_map(pixels, strength)
    heights = pixels[..., :3].mean(axis=2, dtype=np.float32)
    per_level = np.float32(strength * _RELIEF / 255 / 2)
    rows, columns = heights.shape
    # Central differences that wrap, as the texture does. Row 0 is on top, where v is greatest.
    along_u = (np.roll(heights, -1, axis=1) - np.roll(heights, 1, axis=1)) * (per_level * columns)
    along_v = (np.roll(heights, 1, axis=0) - np.roll(heights, -1, axis=0)) * (per_level * rows)
    return _encoded(-along_u, -along_v, np.ones_like(heights))


def scaled_normal_map(pixels: Array, strength: float) -> Array:
    """A normal map with its slopes multiplied by `strength`."""
    if strength == 1:
        return pixels
    x, y, z = (pixels[..., channel] / np.float32(127.5) - 1 for channel in range(3))
    return _encoded(x * np.float32(strength), y * np.float32(strength), z)


def _holds_normals(pixels: Array) -> bool:
    """On average, normals point straight out, which is stored as (128, 128, 255)."""
    sample = pixels[:: len(pixels) // 64 + 1, :: pixels.shape[1] // 64 + 1, :3].reshape(-1, 3)
    baked = sample[sample.any(axis=1)]  # bakers leave black between the charts
    if len(baked) == 0:
        return False
    red, green, blue = baked.mean(axis=0)
    return bool(blue > 170 and blue > (red + green) / 2 + 30)


def _encoded(x: Array, y: Array, z: Array) -> Array:
    to_level = 127.5 / np.sqrt(x * x + y * y + z * z)
    return np.dstack([(part * to_level + 128).clip(0, 255).astype(np.uint8) for part in (x, y, z)])
