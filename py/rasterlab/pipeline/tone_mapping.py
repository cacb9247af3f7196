"""Tone mapping: from any amount of linear light to the 0-1 that a screen can show."""

from functools import reduce
from typing import Any, Literal, NamedTuple

import numpy as np

from ..vec import Vec, dot, mix

ToneCurve = Literal["neutral", "aces", "none"]
TONE_MAPS: tuple[ToneCurve, ...] = ("neutral", "aces", "none")

_TOE, _KNEE = 0.08, 0.76
"""Between these, the neutral curve is a straight line."""
_DESATURATION = 0.15
_INTO_ACES = (0.59719, 0.35458, 0.04823), (0.07600, 0.90834, 0.01566), (0.02840, 0.13383, 0.83777)
_FROM_ACES = (
    (1.60475, -0.53108, -0.07367),
    (-0.10208, 1.10813, -0.00605),
    (-0.00327, -0.07276, 1.07602),
)


class ToneMap(NamedTuple):
    curve: ToneCurve
    exposure: np.float32


def tone_mapped(light: Vec, tone_map: ToneMap | None) -> Vec:
    """Still linear. What is left above 1 is clipped later."""
    if tone_map is None:
        return light
    exposed = Vec(light * tone_map.exposure)
    if tone_map.curve == "none":
        return exposed
    return neutral(exposed) if tone_map.curve == "neutral" else aces(exposed)


def tone_mapped_glass(light: Vec, transmittance: Vec, tone_map: ToneMap | None) -> Vec:
    """What to add to the light from behind, which has been through the curve already.

    A curve darkens what is faint, but reflections lie on top of that light. So they are mapped
    over a stand-in for it, which is then taken away.
    """
    if tone_map is None:
        return light
    behind = Vec((_TOE / tone_map.exposure,) * 3)
    together = tone_mapped(light + transmittance * behind, tone_map)
    return Vec(together - transmittance * tone_mapped(behind, tone_map))


def neutral(light: Vec) -> Vec:
    """Khronos's PBR Neutral: base colours show as authored, and only highlights are compressed."""
    lowest = np.minimum(reduce(np.minimum, light), _TOE)
    color = light - (lowest - 6.25 * lowest * lowest)  # takes off a non-metal's 4% of reflection
    peak = np.maximum(reduce(np.maximum, color), _KNEE)  # up to the knee, the rest changes nothing
    new_peak = 1 - (1 - _KNEE) ** 2 / (peak + (1 - 2 * _KNEE))
    saturation = 1 / (_DESATURATION * (peak - new_peak) + 1)
    return Vec(mix(new_peak, color * (new_peak / peak), saturation))


def aces(light: Vec) -> Vec:
    """Stephen Hill's fit of the ACES film look, brightened by 1 / 0.6 as in three.js."""
    x: Any = Vec(dot(row, light) for row in _INTO_ACES) * (1 / 0.6)
    film = (x * (x + 0.0245786) - 0.000090537) / (x * (0.983729 * x + 0.4329510) + 0.238081)
    return Vec(np.maximum(dot(row, film), 0) for row in _FROM_ACES)
