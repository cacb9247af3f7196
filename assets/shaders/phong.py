# Phong's model, light by light. Light adds up in linear
# numbers, so the colour is decoded first and encoded last.
import numpy as np

from rasterlab.vec import dot, reflect


def fragment(f):
    albedo = f.color**2.2
    total = albedo * 0.05
    for light in f.lights:
        mirrored = reflect(-light.direction, f.normal)
        glint = np.maximum(dot(mirrored, f.view), 0) ** 24
        total += light.color * light.cosine * (albedo + glint)
    return total ** (1 / 2.2)
