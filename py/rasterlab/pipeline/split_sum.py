"""Light from all sides on a physically based surface, by Karis's split sum (2013).

The integral of light times reflectance is taken as the product of two that are known beforehand:
the mean light around the mirror direction (`prefilter`), and the share of an even light that the
mirrors send to the eye (`albedo_table`).
"""

from functools import cache

import numpy as np

from ..core.arguments import Array
from ..vec import Vec, mix, reflect
from . import brdf
from .brdf import Microfacets, Physical, Reflection
from .environment_map import irradiance, on_grid, radiance
from .lighting import Surroundings

_CELLS = np.int32(32)
_RINGS, _SPOKES = 24, 8


def indirect(around: Surroundings, material: Physical) -> tuple[Reflection, Vec | None]:
    """What a surface makes of its surroundings, and the share of what is behind it that shows."""
    facets = material.facets
    scale, bias = material.first_bounce
    dielectric, metal = (
        (f0 * scale + bias) * brdf.later_bounces(material, f0)
        for f0 in (material.f0, material.color)
    )
    diffuse, specular, transmitted = brdf.shares(material, dielectric, metal)
    coat = None
    if material.coat_facets is not None:
        coat = mirrored(around, material.coat_facets) * brdf.coat_share(material)
    reflection = diffuse * scattered(around, facets.normal), specular * mirrored(around, facets)
    return Reflection(*reflection, coat), transmitted


def scattered(around: Surroundings, normal: Vec) -> Vec:
    """The light that a white matte surface sends back."""
    if around.environment is None:
        return around.ambient
    return Vec(around.ambient + irradiance(around.environment, normal))


def mirrored(around: Surroundings, facets: Microfacets) -> Vec:
    """The mean of the light that the mirrors show."""
    if around.environment is None:
        return around.ambient
    normal, view, roughness = facets
    reflected, alpha = reflect(-view, normal), roughness * roughness
    # A rough surface reflects most from nearer to its normal than a mirror does.
    direction = mix(reflected, normal, alpha * alpha)
    return Vec(around.ambient + radiance(around.environment, direction, roughness))


def first_bounce(albedos: Array | None, facets: Microfacets) -> Vec:
    """A scale and a bias, from `albedo_table`."""
    return on_grid(albedos, 0, _CELLS, facets.n_dot_v, facets.roughness)


@cache
def albedo_table() -> Array:
    """A grid, by n.v across and roughness down: after one bounce, the share is f0 * scale + bias.

    It sums over halfway vectors h that are spread as D is, so D itself drops out.
    """
    steps = np.linspace(0, 1, _CELLS + 1, dtype=np.float32)
    n_dot_v = np.maximum(steps, 1e-2)[:, None, None]
    alpha_squared = steps[:, None, None, None] ** 4
    # The rings crowd towards the rim of the lobe, where its long tail is.
    root = ((np.arange(_RINGS, dtype=np.float32) + 0.5) / _RINGS)[:, None]
    outside, weight = root * root, 2 * root / (_RINGS * _SPOKES)
    around = np.cos((np.arange(_SPOKES, dtype=np.float32) + 0.5) * (np.pi / _SPOKES))

    n_dot_h = np.sqrt(outside / (outside + alpha_squared * (1 - outside)))
    sideways = np.sqrt((1 - n_dot_v**2) * (1 - n_dot_h**2)) * around
    v_dot_h = sideways + n_dot_v * n_dot_h  # (roughness, n.v, ring, spoke)
    n_dot_l = np.maximum(2 * v_dot_h * n_dot_h - n_dot_v, 0)
    seen = brdf.visibility(alpha_squared, n_dot_l + 1e-9, n_dot_v) * n_dot_l
    share = seen * v_dot_h * (4 * weight / n_dot_h)
    total, bias = (x.sum(axis=(2, 3)) for x in (share, share * brdf.fresnel(0, v_dot_h)))
    return np.column_stack([(np.minimum(total, 1) - bias).ravel(), bias.ravel()])
