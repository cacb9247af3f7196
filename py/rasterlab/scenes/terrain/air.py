"""The shaders for sky and fog. Fog takes the colour of the sky behind it, so land fades unseen."""

from typing import Any

import numpy as np

from ...pipeline.fragment import Fragment
from ...vec import Vec, dot, mix, vec
from .land import SUN

HAZE, ZENITH, GLOW = vec(0.8, 0.8, 0.84), vec(0.24, 0.44, 0.78), vec(1.0, 0.9, 0.72)
_TO_SUN = Vec(SUN.tolist())


def sky(f: Fragment) -> Any:
    sun = np.maximum((-dot(f.view, _TO_SUN) - 0.9997) * 6000, 0)
    return _air(f) + sun


def misty_land(f: Fragment) -> Any:
    """`uv_shift` slides the texture with the land. From `visibility` on, there is only fog.

    `haze` is more fog, which sets in much nearer.
    """
    # Texture coordinates are a map of the land, and already at hand: distance is measured in them.
    away = (f.uv - f.uniforms["bird_uv"]) * (1 / f.uniforms["visibility"])
    far = np.minimum(dot(away, away), 1)
    ground = f.texture(f.uv + f.uniforms["uv_shift"])
    fog, haze = far * (1.5 - 0.5 * far * far), f.uniforms["haze"] * far / (far + 0.03)
    return mix(ground, _air(f), fog + haze * (1 - fog))


def _air(f: Fragment) -> Any:
    lowness = np.minimum(1 + f.view.y, 1)
    sunward = np.maximum(-dot(f.view, _TO_SUN), 0)
    return mix(mix(ZENITH, HAZE, lowness**3), GLOW, 0.5 * sunward**4 + 0.45 * sunward**64)
