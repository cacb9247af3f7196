"""Runs every step from a mesh to a lit mesh, without a pause."""

from collections.abc import Generator
from typing import TypeVar

import numpy as np

from ..core import arguments
from ..core.arguments import Array
from ..world.mesh import Mesh
from .layout import lay_out
from .solution import Solution

Result = TypeVar("Result")

MOST_TRIANGLES = 200_000
MOST_PATCHES = 8_000
DETAIL = 5.5
UNSHOT = 1e-3


def solve(
    mesh: Mesh,
    *,
    exposure: float | None = None,
    patches: int = 2000,
    resolution: int = 64,
    lamp_samples: int = 256,
) -> Mesh:
    """A finer copy of `mesh` with the light in its vertex colours. Draw it with `shading="unlit"`.

    Args:
        mesh: A model with at least one emissive material. Its faces may be wound either way.
        exposure: A radiance of `1 / exposure` comes out white. By default the brightest surfaces
            that don't glow come out nearly white.
        patches: Roughly how many pieces exchange light. Time and memory grow as its square.
        resolution: Pixels across the top of each hemicube; a multiple of 2.
        lamp_samples: Roughly how many points on the lamps cast shadows. More make them smoother.
    """
    if exposure is not None:
        exposure = arguments.positive("exposure", exposure)
    solution = solved(mesh, patches=patches, resolution=resolution, lamp_samples=lamp_samples)
    radiance, skin = solution.radiance(), solution.skin
    exposed = radiance * (exposure or _automatic_exposure(solution, radiance))
    return skin.mesh(exposed)


def solved(
    mesh: Mesh, *, patches: int = 2000, resolution: int = 64, lamp_samples: int = 256
) -> Solution:
    """The finished `Solution` behind `solve`, for radiances and form factors as numbers."""
    if not isinstance(mesh, Mesh):
        raise TypeError(f"mesh: wanted rl.Mesh, got {type(mesh).__name__}")
    if len(mesh.faces) > MOST_TRIANGLES:
        raise ValueError(
            f"radiosity takes at most {MOST_TRIANGLES:,} triangles, got {len(mesh.faces):,}"
        )
    patches = arguments.whole("patches", patches, 1, MOST_PATCHES)
    resolution = arguments.whole("resolution", resolution, 8, 512)
    lamp_samples = arguments.whole("lamp_samples", lamp_samples, 1, 4096)
    if resolution % 2:
        raise ValueError(f"resolution: wanted an even number, got {resolution}")

    layout = _result(lay_out(mesh, patches, DETAIL))
    solution = Solution(mesh, layout)
    solution.light_lamps(lamp_samples)
    list(solution.draw_hemicubes(resolution))
    list(solution.spread(UNSHOT))
    return solution


def _result(steps: Generator[None, None, Result]) -> Result:
    while True:
        try:
            next(steps)
        except StopIteration as end:
            result: Result = end.value
            return result


def _automatic_exposure(solution: Solution, radiance: Array) -> float:
    """Puts all but the brightest twentieth of the lit surface below a radiance of 0.6."""
    levels = radiance.max(axis=1)
    is_counted = (levels > 0) & ~solution.emission[solution.skin.tile].any(axis=1)
    if not is_counted.any():
        is_counted = levels > 0
    areas = solution.skin.areas[is_counted]
    return float(0.6 / np.quantile(levels[is_counted], 0.95, weights=areas, method="inverted_cdf"))
