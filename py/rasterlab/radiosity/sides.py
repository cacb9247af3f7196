"""Works out which side of each triangle matters, because a file's winding can't be trusted.

Every triangle comes here twice, once for each side. A few small hemicubes show which smooth
surfaces can see each other. Light travels only along such lines of sight, so surfaces with no path
to an emitter, or to a surface that an emitter lights directly, are dropped.
"""

from collections.abc import Generator

import numpy as np

from ..core.arguments import Array
from ..core.vectors import lengths
from . import hemicube, lamps
from .lamp_samples import Lamps
from .nodes import LIFT
from .triangles import TriangleSoup, connected, numbered

RESOLUTION = 32
SPREAD_SAMPLES = 48
MOST_SURFACES = 400
"""Only this many of the largest get a hemicube. The others are all taken to be lit."""
LEAST_VISIBLE_SHARE = 0.01
"""Of a hemicube. A stray pixel may slip through where two surfaces meet."""
FLIP_RATIO = 10
"""An emitter shines from its back if what it faces there is this many times further away.

That corrects a ceiling lamp whose winding makes it face the ceiling.
"""


def lit_sides(
    sides: TriangleSoup, surface: Array, is_emissive: Array, is_solid: Array
) -> Generator[None, None, tuple[Array, Array]]:
    """Which of `sides`, all fronts and then all backs, light can reach; and which give it off."""
    count = int(surface.max()) + 1
    samples = _samples(sides, surface, is_emissive)
    normals = sides.normals[samples]
    eyes = sides.centres[samples] + LIFT * normals
    is_receiver = is_emissive if is_emissive.all() else ~is_emissive
    mean_distance, sees_sky = np.zeros(len(samples)), np.zeros(count, bool)
    visible_pairs: list[tuple[int, int]] = []
    renderer = hemicube.HemicubeRenderer(sides[is_solid], RESOLUTION)
    for rows in renderer.batches(len(samples)):
        factors = renderer.form_factors(
            eyes[rows], normals[rows], np.flatnonzero(is_solid), len(sides)
        )
        looking, seen = np.nonzero(factors)
        distances = lengths(sides.centres[seen] - eyes[rows][looking])
        shares = factors[looking, seen] * distances * is_receiver[seen]
        mean_distance[rows] = np.bincount(looking, shares, len(rows))
        for sample, row in zip(samples[rows], factors, strict=True):
            sees_sky[surface[sample]] |= row.sum() < 1 - LEAST_VISIBLE_SHARE
            in_view = np.flatnonzero(np.bincount(surface, row) > LEAST_VISIBLE_SHARE).tolist()
            visible_pairs += [(surface[sample], other) for other in in_view]
        yield

    sample_counts = np.bincount(surface[samples], minlength=count)
    distance_sums = np.bincount(surface[samples], mean_distance, count)
    space_in_front = (distance_sums / np.maximum(sample_counts, 1))[surface]
    emits = is_emissive & _is_chosen_side(sides, surface, space_in_front)
    # Out in the open, a lamp and what it lights may each be too small for the other to see.
    yield
    emitters = Lamps(sides, np.ones((len(sides), 3)), np.zeros(len(sides), int))[emits]
    middles = sides.centres + LIFT * sides.normals
    is_reached = lamps.is_reached(emitters, sides[is_solid], middles, sides.normals)
    is_lit_directly = sees_sky[surface] & is_reached
    group = connected(count, *np.array(visible_pairs, int).reshape(-1, 2).T)[surface]
    return np.isin(group, group[emits | is_lit_directly]) | (sample_counts[surface] == 0), emits


def _samples(sides: TriangleSoup, surface: Array, is_emissive: Array) -> Array:
    """The largest triangle of each surface, lights first, and more spread evenly by area."""
    by_size = np.argsort(-sides.areas, kind="stable")
    largest = by_size[numbered(surface[by_size])[0]]
    order = np.lexsort([-np.bincount(surface, sides.areas), ~is_emissive[largest]])
    running = np.cumsum(sides.areas)
    spread = running.searchsorted((np.arange(SPREAD_SAMPLES) + 0.5) / SPREAD_SAMPLES * running[-1])
    return np.union1d(largest[order[:MOST_SURFACES]], spread)


def _is_chosen_side(sides: TriangleSoup, surface: Array, space_in_front: Array) -> Array:
    """One side of each triangle: the front of most of its surface, unless `FLIP_RATIO` applies."""
    half = len(sides) // 2
    area_as_wound = np.bincount(surface[:half], sides.areas[:half], int(surface.max()) + 1)[surface]
    majority = area_as_wound[:half] - area_as_wound[half:]
    is_front = np.where(abs(majority) > 1e-12, majority > 0, surface[:half] <= surface[half:])
    is_front |= space_in_front[:half] > FLIP_RATIO * space_in_front[half:]
    is_front &= ~(space_in_front[half:] > FLIP_RATIO * space_in_front[:half])
    return np.concatenate([is_front, ~is_front])
