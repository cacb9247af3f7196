# Three flat bands of light, and ink where the surface
# turns away.
import numpy as np

from rasterlab.vec import dot, mix, normalize, smoothstep, vec


def fragment(f):
    sun = normalize(vec(0.3, 0.8, 0.6))
    light = np.maximum(dot(f.normal, sun), 0)
    band = np.ceil(light * 3) / 3
    shade = f.color * vec(0.35, 0.35, 0.55)
    paint = mix(shade, f.color, band)
    facing = dot(f.normal, f.view)
    return paint * smoothstep(0.2, 0.25, facing)
