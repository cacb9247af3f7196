import numpy as np

import rasterlab as rl
from rasterlab import shapes
from rasterlab.scenes.base import Control, SolidScene, Viewpoint

UP = (0, 1, 0)
BALL = shapes.sphere(1, 32, 16, colors="white")
TURN = np.linspace(0, 2 * np.pi, 97)
CIRCLE = rl.Lines(
    np.c_[np.cos(TURN), 0 * TURN, np.sin(TURN)],
    colors="white",
    width=1,
)
RING = shapes.torus(1.8, 0.4, 48, 8)
PLANETS = [  # distance, size, colour, moons
    (1.1, 0.11, "#f06595", 0),
    (1.8, 0.19, "#4ea3ff", 1),
    (2.9, 0.28, "#ff9a62", 3),
]


class SolarSystem(SolidScene):
    summary = "Each moon's matrix starts from its planet's."
    controls = (
        Control("tilt", "Tilt", "slider", 25, 0, 90, 1, unit="°"),
        Control("reach", "Moons' reach", "slider", 2.6, 1.5, 4),
    )
    viewpoint = Viewpoint(distance=7.5, elevation=28)
    time = 20.0

    def advance(self, seconds):
        self.time += seconds

    def orbit(self, radius, speed):
        # Read from the right: move out, then turn.
        turn = rl.rotate(UP, speed * self.time)
        return turn @ rl.translate((radius, 0, 0))

    def models(self):
        tilt = rl.rotate((0, 0, 1), self.values["tilt"])
        models = [part(BALL, rl.scale(0.55), "#ffd166", "unlit")]
        for far, size, color, moons in PLANETS:
            # Kepler: the outer planets are slower.
            planet = self.orbit(far, 70 / far**1.5)
            planet = planet @ tilt @ rl.scale(size)
            path = part(CIRCLE, rl.scale(far), "#4a5160", "unlit")
            models += [path, part(BALL, planet, color)]
            for n in range(moons):
                reach = self.values["reach"] + 0.4 * n
                moon = planet @ self.orbit(reach, 150 - 40 * n)
                models.append(part(BALL, moon @ rl.scale(0.2)))
        # The last planet has a ring too.
        flat = planet @ rl.scale((1, 0.04, 1))
        return [*models, part(RING, flat, "#f0dcb0")]

    def render_options(self):
        sun = rl.PointLight((0, 0, 0), "#fff1dd", 6)
        return {"lights": [sun], "ambient": 0.22}


def part(mesh, matrix, color="white", shading="smooth"):
    return rl.Model(mesh, matrix, colors=color, shading=shading)
