"""glTF's reflection model and its tone curve in float64, as their specifications state them."""

import numpy as np


def khronos_neutral(color):
    x = color.min()
    color = color - (x - x * x / (4 * 0.04) if x <= 2 * 0.04 else 0.04)
    peak, start = color.max(), 0.8 - 0.04
    if peak <= start:
        return color
    new_peak = 1 - (1 - start) ** 2 / (peak + 1 - 2 * start)
    g = 1 / (0.15 * (peak - new_peak) + 1)
    return color * (new_peak / peak) * g + new_peak * (1 - g)


def unit(vector):
    vector = np.asarray(vector, float)
    return vector / np.linalg.norm(vector, axis=-1, keepdims=True)


def schlick(f0, cosine):
    return f0 + (1 - f0) * (1 - cosine) ** 5


def specular_brdf(roughness, normal, view, light):
    """D G / (4 n.l n.v), with G from Smith's lambda. `light` may be (N, 3)."""
    alpha = roughness**2
    n_l, n_v, n_h = light @ normal, view @ normal, unit(light + view) @ normal

    def smith_lambda(cosine):
        return (np.sqrt(1 + alpha**2 * (1 / cosine**2 - 1)) - 1) / 2

    d = alpha**2 / (np.pi * (n_h**2 * (alpha**2 - 1) + 1) ** 2)
    return d / (1 + smith_lambda(n_l) + smith_lambda(n_v)) / (4 * n_l * n_v)


def hemisphere(rings=200):
    """Directions about +z, (N, 3), and the solid angle of each."""
    polar, around = np.meshgrid(np.arange(rings) + 0.5, np.arange(4 * rings) + 0.5)
    polar, around = (angle.ravel() * np.pi / 2 / rings for angle in (polar, around))
    parts = np.sin(polar) * np.cos(around), np.sin(polar) * np.sin(around), np.cos(polar)
    return np.column_stack(parts), np.sin(polar) * (np.pi / 2 / rings) ** 2


def single_bounce_albedo(roughness, view, f0=1.0):
    """The share of an even light that mirrors about +z send along `view`."""
    lights, areas = hemisphere()
    fresnel = schlick(f0, unit(lights + view) @ view)
    brdf = specular_brdf(roughness, np.array([0, 0, 1.0]), view, lights)
    return (brdf * fresnel * lights[:, 2] * areas).sum()
