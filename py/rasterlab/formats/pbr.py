"""Physically based terms, which glTF and trimesh share, as arguments of `Material`."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ..core.arguments import Array


def srgb_of(linear: ArrayLike) -> Array:
    """(..., 3 or 4) linear colours in sRGB. Alpha is no colour, and stays as it is."""
    levels = np.nan_to_num(np.array(linear, np.float64)).clip(0, 1)
    rgb = levels[..., :3]
    levels[..., :3] = np.where(rgb <= 0.0031308, 12.92 * rgb, 1.055 * rgb ** (1 / 2.4) - 0.055)
    return np.asarray(levels)


def highlight(roughness: float | None) -> dict[str, Any]:
    """Smooth surfaces get a tight, bright highlight. None, for a map, gets the default."""
    if roughness is None:
        return {}
    roughness = min(max(roughness, 0.25), 1)  # a mirror's highlight would be too small to see
    # A lobe as wide as the microfacet one has the exponent 2 / alpha^2 - 2; alpha = roughness^2.
    return {
        "shininess": max(2 / roughness**4 - 2, 1),
        "specular": 0.02 + 0.6 * (1 - roughness) ** 2,
    }


def alpha_arguments(mode: str | None, cutoff: float | None) -> dict[str, Any]:
    """From `alphaMode` and `alphaCutoff`, either of which may be absent."""
    return {
        "alpha_mode": (mode or "OPAQUE").lower(),
        "alpha_cutoff": 0.5 if cutoff is None else cutoff,
    }
