# The vertex shader moves the surface. It needs many
# vertices: try the Model scene.
import numpy as np

from rasterlab.vec import mix, vec


def wave(point, time):
    return np.sin(point.y * 12 - time * 4)


def vertex(v):
    sway = wave(v.position, v.time) * 0.04
    return v.position + vec(sway, 0, 0)


def fragment(f):
    crest = wave(f.local, f.time) * 0.5 + 0.5
    sea, foam = vec(0.1, 0.4, 0.8), vec(0.6, 1, 0.95)
    return f.light(mix(sea, foam, crest))
