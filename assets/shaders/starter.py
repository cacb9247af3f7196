# Edit this, and the picture follows. `f` stands for
# every visible pixel at once: each input is a numpy
# array, or a Vec of them.
from rasterlab.vec import mix, vec


def fragment(f):
    tint = vec(1.0, 0.5, 0.3)
    return mix(f.lit, f.lit * tint, f.uv.y)
