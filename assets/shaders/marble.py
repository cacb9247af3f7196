# Straight veins, bent by ever finer ripples.
import numpy as np

from rasterlab.vec import mix, smoothstep, vec


def fragment(f):
    x, y, z = f.local * 3
    for size in (1.0, 2.1, 4.3):
        x = x + np.sin(y * size + 1) * 0.7 / size
        y = y + np.sin(z * size + 2) * 0.7 / size
        z = z + np.sin(x * size + 3) * 0.7 / size
    vein = np.abs(np.sin(2 * (x + y + z)))
    jade, white = vec(0.1, 0.3, 0.3), vec(0.95, 0.95, 0.9)
    stone = mix(jade, white, smoothstep(-0.2, 0.7, vein))
    return f.light(stone)
