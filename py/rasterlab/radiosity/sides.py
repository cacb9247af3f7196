"""Works out which side of each triangle matters, because a file's winding can't be trusted.

Every triangle comes here twice, once for each side. A few small hemicubes show which sheets see
which. A sheet is kept if a chain of those sightings leads from it to a light, or to a sheet that a
light shines on.
"""

from collections.abc import Generator

import numpy as np

from ..core.arguments import Array
from . import hemicube, lamps
from .lamp_samples import Lamps
from .nodes import LIFT
from .triangles import TriangleSoup, connected, lengths, numbered

RESOLUTION = 32
SPREAD_SAMPLES = 48
MOST_SHEETS = 400
"""Smaller sheets than these get no hemicube, and are kept to be safe."""
LEAST_SIGHTING = 0.01
"""Of a hemicube. A stray pixel may slip through where two surfaces meet."""
CRAMPED = 10
"""A light turns round if its back looks out on this many times the room that its front does."""


def lit_sides(
    sides: TriangleSoup, sheet: Array, is_emissive: Array, is_solid: Array
) -> Generator[None, None, tuple[Array, Array]]:
    """Which of `sides`, all fronts and then all backs, light can reach; and which give it off."""
    count = int(sheet.max()) + 1
    samples = _samples(sides, sheet, is_emissive)
    normals = sides.normals[samples]
    eyes = sides.centres[samples] + LIFT * normals
    is_worth_lighting = is_emissive if is_emissive.all() else ~is_emissive
    room, sees_sky = np.zeros(len(samples)), np.zeros(count, bool)
    sightings: list[tuple[int, int]] = []
    renderer = hemicube.HemicubeRenderer(sides[is_solid], RESOLUTION)
    for rows in renderer.batches(len(samples)):
        factors = renderer.form_factors(
            eyes[rows], normals[rows], np.flatnonzero(is_solid), len(sides)
        )
        looking, seen = np.nonzero(factors)
        distances = lengths(sides.centres[seen] - eyes[rows][looking])
        shares = factors[looking, seen] * distances * is_worth_lighting[seen]
        room[rows] = np.bincount(looking, shares, len(rows))
        for sample, row in zip(samples[rows], factors, strict=True):
            sees_sky[sheet[sample]] |= row.sum() < 1 - LEAST_SIGHTING
            in_view = np.flatnonzero(np.bincount(sheet, row) > LEAST_SIGHTING).tolist()
            sightings += [(sheet[sample], other) for other in in_view]
        yield

    sample_counts = np.bincount(sheet[samples], minlength=count)
    outlook = (np.bincount(sheet[samples], room, count) / np.maximum(sample_counts, 1))[sheet]
    shines = is_emissive & _is_chosen_side(sides, sheet, outlook)
    # Out in the open, a lamp and what it lights may each be too small for the other to see.
    yield
    emitters = Lamps(sides, np.ones((len(sides), 3)), np.zeros(len(sides), int))[shines]
    middles = sides.centres + LIFT * sides.normals
    is_reached = lamps.is_reached(emitters, sides[is_solid], middles, sides.normals)
    is_shone_on = sees_sky[sheet] & is_reached
    group = connected(count, *np.array(sightings, int).reshape(-1, 2).T)[sheet]
    return np.isin(group, group[shines | is_shone_on]) | (sample_counts[sheet] == 0), shines


def _samples(sides: TriangleSoup, sheet: Array, is_emissive: Array) -> Array:
    """The largest triangle of each sheet, lights first, and more spread evenly by area."""
    by_size = np.argsort(-sides.areas, kind="stable")
    largest = by_size[numbered(sheet[by_size])[0]]
    order = np.lexsort([-np.bincount(sheet, sides.areas), ~is_emissive[largest]])
    running = np.cumsum(sides.areas)
    spread = running.searchsorted((np.arange(SPREAD_SAMPLES) + 0.5) / SPREAD_SAMPLES * running[-1])
    return np.union1d(largest[order[:MOST_SHEETS]], spread)


def _is_chosen_side(sides: TriangleSoup, sheet: Array, outlook: Array) -> Array:
    """One side of each triangle: as most of its sheet is wound, unless that side is cramped."""
    half = len(sides) // 2
    area_as_wound = np.bincount(sheet[:half], sides.areas[:half], int(sheet.max()) + 1)[sheet]
    lead = area_as_wound[:half] - area_as_wound[half:]
    is_front = np.where(abs(lead) > 1e-12, lead > 0, sheet[:half] <= sheet[half:])
    is_front |= outlook[:half] > CRAMPED * outlook[half:]
    is_front &= ~(outlook[half:] > CRAMPED * outlook[:half])
    return np.concatenate([is_front, ~is_front])
