"""The model of the Transforms scene. No two sides are alike, so any turn or mirroring shows."""

import numpy as np

from ...world.lines import Lines
from ...world.material import Material
from ...world.mesh import Mesh

_GABLE = [(0, 1.2), (0.5, 0.7), (0.5, 0), (-0.5, 0), (-0.5, 0.7)]
CORNERS = np.array([(x, y, z) for z in (0.5, -0.5) for x, y in _GABLE])
"""(10, 3) the front gable from its peak, clockwise, and then the back one."""
_DOOR = [(0.05, 0, 0.505), (0.32, 0, 0.505), (0.32, 0.5, 0.505), (0.05, 0.5, 0.505)]
_POLYGONS = {
    "#ffd166": (4, 3, 2, 1, 0),
    "#8f7bff": (5, 6, 7, 8, 9),
    "#ff7a59": (0, 1, 6, 5),
    "#f06595": (4, 0, 5, 9),
    "#3fc7b4": (1, 2, 7, 6),
    "#4ea3ff": (3, 4, 9, 8),
    "#9aa3b2": (2, 3, 8, 7),
    "#5a3a22": (10, 11, 12, 13),
}


def house() -> Mesh:
    fans = [[(p[0], p[k], p[k + 1]) for k in range(1, len(p) - 1)] for p in _POLYGONS.values()]
    return Mesh(
        np.vstack([CORNERS, _DOOR]),
        np.concatenate(fans),
        materials=[Material(color, specular=0) for color in _POLYGONS],
        material_ids=np.arange(len(fans)).repeat([len(fan) for fan in fans]),
    )


def outline(color: str) -> Lines:
    around = [(n + gable, (n + 1) % 5 + gable) for gable in (0, 5) for n in range(5)]
    return Lines(CORNERS, around + [(n, n + 5) for n in range(5)], color, width=1.5)
