import numpy as np

import rasterlab as rl
from rasterlab import shapes
from rasterlab.scenes.base import Control, SolidScene, Viewpoint

COUNT, LIFETIME = 3000, 3.0
DROP = shapes.sphere(0.024, 4, 2, colors="white")
YOUNG, OLD = np.array([(0.6, 1, 0.9), (0.4, 0.3, 1)])
GRAVITY = np.array([0, -5, 0])


def fly(position, velocity, seconds):
    after = velocity + GRAVITY * seconds
    return position + (velocity + after) / 2 * seconds, after


class Fountain(SolidScene):
    summary = "One small mesh, drawn once for each particle."
    controls = (
        Control("spread", "Spread", "slider", 0.7, 0, 2),
        Control("bounce", "Bounce", "slider", 0.45, 0, 0.9),
    )
    viewpoint = Viewpoint((0, 0.75, 0), distance=6.3)

    def __init__(self, seed=0):
        super().__init__(seed)
        self.random = np.random.default_rng(seed)
        self.age = np.linspace(0, LIFETIME, COUNT)
        self.position = np.zeros((COUNT, 3))
        self.velocity = np.zeros((COUNT, 3))
        self.run_for(LIFETIME)

    def advance(self, seconds):
        self.age += seconds
        self.position, self.velocity = fly(
            self.position, self.velocity, seconds
        )

        landed = self.position[:, 1] < 0
        self.position[landed, 1] = 0
        self.velocity[landed, 1] *= -self.values["bounce"]

        spent = self.age > LIFETIME
        self.age[spent] -= LIFETIME
        angle = self.random.uniform(0, 2 * np.pi, spent.sum())
        out = self.random.normal(1, 0.15, angle.shape)
        out *= self.values["spread"]
        up = self.random.normal(4.8, 0.2, angle.shape)
        jet = np.c_[out * np.cos(angle), up, out * np.sin(angle)]
        born = fly(0, jet, self.age[spent, None])
        self.position[spent], self.velocity[spent] = born

    def models(self):
        matrices = np.tile(np.eye(4), (COUNT, 1, 1))
        matrices[:, :3, 3] = self.position
        worn = self.age[:, None] / LIFETIME
        colors = YOUNG + (OLD - YOUNG) * worn
        return [rl.Model(DROP, matrices, colors=colors)]

    def render_options(self):
        return {"shading": "unlit"}
