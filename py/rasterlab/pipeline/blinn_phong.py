"""Blinn-Phong reflection (Blinn, 1977), in linear light."""

from typing import Any, NamedTuple

import numpy as np

from ..fuser import Carry, only_where
from ..vec import Vec, dot, reflect
from .environment_map import EnvironmentMap, radiance
from .fast_math import power
from .lighting import Incoming

_FAINTEST_HIGHLIGHT = 7
"""Highlights under exp(-7) of their peak are left out."""


class Gloss(NamedTuple):
    """What a highlight depends on, besides the light."""

    normal: Vec
    view: Vec
    specular: Vec
    shininess: Any


def blinn_phong(light: Incoming, albedo: Vec, gloss: Gloss | None) -> Vec:
    """light * (albedo * n.l + specular * (n.h)^shininess)."""
    reflected = albedo * light.cosine
    if gloss is not None and not light.is_fill:
        reflected = reflected + gloss.specular * highlight(light, gloss)
    return Vec(light.color * reflected)


def highlight(light: Incoming, gloss: Gloss) -> Any:
    halfway = light.direction + gloss.view
    along_normal = dot(gloss.normal, halfway)
    squared = along_normal * along_normal / dot(halfway, halfway)  # of the cosine: it needs no root
    is_near_peak = (gloss.shininess * (1 - squared) < 2 * _FAINTEST_HIGHLIGHT) & (along_normal > 0)

    def peak(keep: Carry) -> tuple[Any]:
        return (power(keep(squared), keep(gloss.shininess) * 0.5),)

    is_shown = is_near_peak & (light.cosine > 0) & (gloss.shininess > 0)
    return only_where(is_shown, peak, (np.float32(0),))[0]


def environment_highlight(environment: EnvironmentMap, gloss: Gloss) -> Vec:
    """The highlights of a whole environment, read from the level whose lobe is as wide."""
    normal, view, specular, shininess = gloss
    alpha_squared = 2 / (shininess + 2)
    light = radiance(environment, reflect(-view, normal), np.sqrt(np.sqrt(alpha_squared)))
    return Vec(light * specular * (np.minimum(4 * alpha_squared, 1) * (shininess > 0)))
