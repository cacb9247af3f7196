"""glTF's metallic-roughness model: Appendix B of the glTF 2.0 specification, and its extensions
KHR_materials_ior, _specular, _clearcoat and _transmission.

A surface is a field of tiny mirrors. On a metal they are tinted by the base colour. On a non-metal
(a dielectric) they reflect a little, and the rest of the light goes in and comes back out diffusely
in the base colour. All of it is times pi here, so that intensity 1 shows white as white.
"""

from functools import reduce
from typing import Any, NamedTuple

import numpy as np

from ..vec import Vec, dot, mix
from .lighting import Incoming


class Microfacets(NamedTuple):
    """A layer of tiny mirrors, as it is seen."""

    normal: Vec
    view: Vec
    roughness: Any

    @property
    def n_dot_v(self) -> Any:
        return np.clip(dot(self.normal, self.view), 1e-4, 1)


class Physical(NamedTuple):
    """A material at N points, with its maps applied. None stands for what no material has."""

    facets: Microfacets
    first_bounce: Vec
    """Of an even light, one bounce off the mirrors sends the eye f0 * this.x + this.y."""
    color: Vec
    metallic: Any
    f0: Vec
    """What the non-metal reflects head-on."""
    specular_weight: Any
    transmission: Any | None
    clearcoat: Any | None
    coat_facets: Microfacets | None


class Reflection(NamedTuple):
    """The linear light that leaves towards the camera, by the way that it took."""

    diffuse: Vec
    specular: Vec
    clearcoat: Vec | None = None

    @property
    def total(self) -> Vec:
        base = self.diffuse + self.specular
        return Vec(base if self.clearcoat is None else base + self.clearcoat)


def fresnel(f0: Any, cosine: Any) -> Any:
    """F, by Schlick: the share that a mirror reflects, from `f0` head-on to 1 at a glance."""
    slant = 1 - cosine
    squared = slant * slant
    return f0 + (1 - f0) * (squared * squared * slant)


def distribution(alpha_squared: Any, n_dot_h: Any) -> Any:
    """D, by Trowbridge and Reitz (GGX): how dense the mirrors are that face the halfway vector."""
    spread = (1 - n_dot_h * n_dot_h) + n_dot_h * n_dot_h * alpha_squared
    return alpha_squared / (spread * spread)


def visibility(alpha_squared: Any, n_dot_l: Any, n_dot_v: Any) -> Any:
    """V, by Smith, height-correlated: the share that no other mirror hides, over 4 n.l n.v."""
    from_view = n_dot_l * np.sqrt(mix(n_dot_v * n_dot_v, 1, alpha_squared))
    from_light = n_dot_v * np.sqrt(mix(n_dot_l * n_dot_l, 1, alpha_squared))
    return 0.5 / (from_view + from_light)


def later_bounces(material: Physical, f0: Vec) -> Vec:
    """The gain from light that goes from mirror to mirror before it leaves (Fdez-Agüera, 2019).

    The specification's formulas leave this out, and so lose most of the light on rough metal.
    """
    mean_fresnel = f0 * (20 / 21) + 1 / 21
    return Vec(1 / (1 - mean_fresnel * (1 - sum(material.first_bounce))))


def microfacet_terms(facets: Microfacets, to_light: Vec) -> tuple[Any, Any, Any, Any]:
    """D, V, n.l, and the cosine v.h at which the light meets the mirrors."""
    halfway = to_light + facets.view
    halfway = halfway * (1 / np.sqrt(dot(halfway, halfway) + 1e-12))
    n_dot_l = np.maximum(dot(facets.normal, to_light), 0)
    alpha = facets.roughness * facets.roughness
    d = distribution(alpha * alpha, np.clip(dot(facets.normal, halfway), 0, 1))
    v = visibility(alpha * alpha, n_dot_l, facets.n_dot_v)
    return d, v, n_dot_l, dot(facets.view, halfway)


def direct(light: Incoming, material: Physical) -> Reflection:
    """What a surface makes of one light."""
    d, v, n_dot_l, v_dot_h = microfacet_terms(material.facets, light.direction)
    dielectric = fresnel(material.f0, v_dot_h)
    metal = fresnel(material.color, v_dot_h) * later_bounces(material, material.color)
    diffuse, specular, _ = shares(material, dielectric, metal)
    coat = None
    if material.coat_facets is not None:
        coat_d, coat_v, coat_cosine, _ = microfacet_terms(material.coat_facets, light.direction)
        coat = light.color * (coat_d * coat_v * coat_cosine * coat_share(material))
    arriving = light.color * n_dot_l
    if light.is_fill:
        return Reflection(arriving * diffuse, arriving * 0)
    return Reflection(arriving * diffuse, arriving * specular * (d * v), coat)


def shares(material: Physical, dielectric: Vec, metal: Vec) -> tuple[Vec, Vec, Vec | None]:
    """The diffuse, specular and transmitted shares, from what each kind of mirror reflects."""
    dielectric = Vec(dielectric * material.specular_weight)
    specular = mix(dielectric, metal, material.metallic)
    entering = material.color * ((1 - reduce(np.maximum, dielectric)) * (1 - material.metallic))
    entering, specular = under_coat(material, entering), under_coat(material, specular)
    if material.transmission is None:
        return entering, specular, None
    return entering * (1 - material.transmission), specular, entering * material.transmission


def coat_share(material: Physical) -> Any:
    """How much of what is seen is the clearcoat's reflection. Its index of refraction is 1.5."""
    assert material.coat_facets is not None
    return material.clearcoat * fresnel(0.04, material.coat_facets.n_dot_v)


def under_coat(material: Physical, light: Vec) -> Vec:
    return light if material.clearcoat is None else Vec(light * (1 - coat_share(material)))
