"""Blinn-Phong lighting, in linear light."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from ..fuser import Carry, only_where
from ..vec import Vec, dot, normalize, vec
from .rounding import nearest_int
from .shadow import ShadowMap, visibility

if TYPE_CHECKING:
    from .fragment import Fragment

_FAINTEST_HIGHLIGHT = 8
"""Highlights under exp(-8) of their peak are left out."""


class Source(NamedTuple):
    """A light, as the stages use it."""

    color: Vec
    """Linear, with the intensity multiplied in."""
    toward: Vec
    """The unit direction to a directional light, or a point light's offset from the eye."""
    is_point: bool
    is_fill: bool
    shadow: ShadowMap | None = None


class Lighting(NamedTuple):
    ambient: Vec
    sources: tuple[Source, ...]

    @property
    def varies_across_a_face(self) -> bool:
        return any(source.is_point or source.shadow is not None for source in self.sources)


class Term(NamedTuple):
    """What one light gives to a fragment."""

    color: Vec
    arriving: Any
    """The share that distance and shadow leave."""
    diffuse: Any
    """Lambert's cosine."""
    highlight: Any | None


def terms(fragment: "Fragment", lighting: Lighting, is_shiny: bool) -> Iterator[Term]:
    normal = fragment.normal
    for source in lighting.sources:
        to_light, arriving = source.toward, None
        if source.is_point:
            offset = source.toward - fragment.from_eye
            to_light, arriving = normalize(offset), 1 / dot(offset, offset)
        diffuse = np.maximum(dot(normal, to_light), 0)
        if source.shadow is not None:
            arriving = visibility(source.shadow, fragment.from_eye, normal, diffuse > 0)
        has_highlight = is_shiny and not source.is_fill
        highlight = _highlight(fragment, to_light, diffuse) if has_highlight else None
        yield Term(source.color, arriving, diffuse, highlight)


def reflected(fragment: "Fragment", albedo: Vec, lighting: Lighting, is_shiny: bool) -> Vec:
    """albedo * (ambient + sum of light * n.l) + specular * sum of light * (n.h)^shininess."""
    finish = fragment.finish
    specular = vec(finish.specular_red, finish.specular_green, finish.specular_blue)
    irradiance, highlights = lighting.ambient, []
    for term in terms(fragment, lighting, is_shiny):
        light = term.color if term.arriving is None else term.color * term.arriving
        irradiance = irradiance + light * term.diffuse
        if term.highlight is not None:
            highlights.append(specular * light * term.highlight)
    return Vec(sum(highlights, albedo * irradiance))


def _highlight(fragment: "Fragment", to_light: Vec, diffuse: Any) -> Any:
    halfway = to_light + fragment.view
    cosine = dot(fragment.normal, halfway) / np.sqrt(dot(halfway, halfway))
    shininess = fragment.finish.shininess
    is_near_peak = (shininess * (1 - cosine) < _FAINTEST_HIGHLIGHT) & (shininess > 0)

    def peak(keep: Carry) -> tuple[Any]:
        return (_power(keep(cosine), keep(shininess)),)

    return only_where(is_near_peak & (diffuse > 0) & (cosine > 0), peak, (np.float32(0),))[0]


def _power(base: Any, exponent: Any) -> Any:
    """`base ** exponent` for a base up to 1, to four digits.

    np.power is slower, and its last bit differs from one machine to another.
    """
    octave = (base.view(np.int32) - 0x3F3504F3) >> 23  # those are the bits of 1/√2
    mantissa = (base.view(np.int32) - (octave << 23)).view(np.float32)
    t = (mantissa - 1) / (mantissa + 1)
    log2 = octave.astype(np.float32) + t * (2.88539 + t * t * 0.9791)
    scaled = np.clip(log2 * exponent, -30, 0)
    rest = scaled - np.rint(scaled)
    return ((nearest_int(scaled) + 127) << 23).view(np.float32) * (
        1 + rest * (0.693283 + rest * (0.242211 + rest * 0.055008))
    )
