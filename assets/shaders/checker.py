# Cubes of two colours fill space, so the model needs
# no texture coordinates.
import numpy as np

from rasterlab.vec import mix, vec


def fragment(f):
    p = f.local * 4 + 0.37
    cube = np.floor(p.x) + np.floor(p.y) + np.floor(p.z)
    cream, coral = vec(1, 0.95, 0.85), vec(1, 0.4, 0.3)
    return f.light(mix(cream, coral, cube % 2))
