import numpy as np

import rasterlab as rl
from rasterlab import shapes
from rasterlab.scenes.base import Control, SolidScene, Viewpoint


def f(x, y, waves, time):
    r = np.hypot(x, y)
    return np.cos(np.pi * waves * r - time) / (1 + 6 * r**2)


SHEET = shapes.grid(96, 96, size=2)
LOW_TO_HIGH = [  # red, green and blue at z = -1, 0 and 1
    (0.45, 0.2, 1.0),
    (0.2, 0.7, 0.85),
    (0.95, 0.75, 0.35),
]


class Plot(SolidScene):
    summary = "The surface z = f(x, y). Change f to see another."
    controls = (
        Control("waves", "Waves", "slider", 4.0, 0, 10, 0.1),
        Control("height", "Height", "slider", 0.4, 0, 1),
    )
    viewpoint = Viewpoint((0, -0.1, 0), 3.3, elevation=32)
    time = 0.0

    def advance(self, seconds):
        self.time += 2 * seconds

    def models(self):
        # The picture's up is its y axis, so z goes there.
        x, y = SHEET.vertices[:, 0], -SHEET.vertices[:, 2]
        z = f(x, y, self.values["waves"], self.time) + 0 * x
        points = np.c_[x, z * self.values["height"], -y]
        ramp = [np.interp(z, (-1, 0, 1), c) for c in LOW_TO_HIGH]
        mesh = SHEET.with_vertices(points)
        return [rl.Model(mesh.with_colors(np.stack(ramp, 1)))]
