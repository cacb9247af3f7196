"""Ways to look at a radiosity solution other than as smooth light."""

from typing import Any

import numpy as np

from ..core.arguments import Array
from ..pipeline.fast_math import to_srgb
from ..pipeline.fragment import Fragment
from ..radiosity import Solution
from ..vec import dot
from ..world.mesh import Mesh

ROOM_CENTRE, ROOM_RADIUS = (0.0, 1.0, 0.0), 1.5


def _depth_as_grey(f: Fragment) -> Any:
    """White at the near side of the room and black at the far side, wherever the camera is."""
    beyond_centre = dot(f.position - ROOM_CENTRE, f.constants.rays.forward)
    grey = 0.55 - beyond_centre * (0.5 / ROOM_RADIUS)
    return grey, grey, grey


DEPTH: dict[str, Any] = {"shading": _depth_as_grey}
OUTLINED: dict[str, Any] = {"wireframe": "overlay", "line_color": "#2a2623"}


def in_the_dark(room: Mesh) -> Mesh:
    """The room before any light is known."""
    return room.with_colors(np.full((len(room.vertices), 3), 0.08))


def patches(solution: Solution, radiance: Array) -> Mesh:
    """Each patch in its one mean colour, as the hemicubes see it."""
    layout = solution.layout
    means = layout.patches_from_elements(radiance, solution.skin.of_corner)
    vertices = layout.placement.outward(layout.tiles.corners.reshape(-1, 3))
    colors = to_srgb(means[layout.patch_of_tile]).repeat(3, axis=0)
    return Mesh(vertices, np.arange(len(vertices)).reshape(-1, 3), colors=colors)
