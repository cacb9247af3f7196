"""The built-in environment: a photographer's studio, painted from a few soft shapes."""

import numpy as np

from ..core.arguments import Array
from ..core.matrices import look_at
from ..vec import smoothstep
from .prefilter import directions_of

_ROWS = 128
_HEIGHTS = -1, -0.35, -0.03, 0.03, 0.45, 1
_WALLS = 0.28, 0.26, 0.10, 0.42, 0.52, 0.60
"""The light of the floor, walls and ceiling, at those heights on the unit sphere."""
_SOFTBOXES = (
    ((-0.45, 0.60, 0.66), (0.28, 0.22), (6.0, 5.8, 5.5)),  # key, where the default key light is
    ((0.92, 0.12, 0.38), (0.11, 0.55), (3.4, 3.7, 4.2)),  # fill
    ((-0.80, 0.20, -0.56), (0.13, 0.60), (5.0, 5.0, 5.0)),  # rim
    ((0.25, 0.85, -0.45), (0.55, 0.22), (4.0, 4.0, 4.0)),  # top
    ((0.10, 0.02, 1.00), (0.60, 0.34), (0.55, 0.55, 0.55)),  # a reflector behind the camera
)
"""The direction of each, its half width and half height at distance 1, and its linear light."""


def studio_panorama() -> Array:
    """(H, 2H, 3), to be seen from +z. A white matte ball in it is about white on its lit side."""
    directions = directions_of(_ROWS)
    light = np.interp(directions[..., 1:2], _HEIGHTS, _WALLS).repeat(3, axis=2)
    for towards, half_size, color in _SOFTBOXES:
        seen = directions @ look_at((0, 0, 0), towards)[:3, :3].T
        x, y = np.moveaxis(seen[..., :2] / np.maximum(-seen[..., 2:], 1e-3) / half_size, 2, 0)
        outwards = np.sqrt(np.sqrt(np.square(x * x) + np.square(y * y)))  # 1 on a rounded square
        light += smoothstep(1.15, 0.8, outwards)[..., None] * color
    return light
