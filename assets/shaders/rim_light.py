# A glow where the surface is seen edge-on. Move the
# pointer across the picture to change its colour.
import numpy as np

from rasterlab.vec import dot, mix, vec


def fragment(f):
    facing = np.clip(dot(f.normal, f.view), 0, 1)
    ice, fire = vec(0.2, 0.8, 1), vec(1, 0.4, 0.2)
    glow = mix(ice, fire, f.pointer.x)
    return f.lit * 0.45 + glow * (1 - facing) ** 2 * 1.4
