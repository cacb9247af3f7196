"""Divides lamps into small, compact parts of about equal power, with a random point on each."""

import math
from dataclasses import dataclass
from random import Random  # numpy's takes a noticeable time to import in a browser

import numpy as np

from ..core.arguments import Array
from ..core.vectors import lengths
from .clusters import clusters
from .meshing import halved
from .triangles import TriangleSoup, means, numbered

PIECES_PER_SAMPLE = 4
"""At least. With fewer, the parts would be ragged and unequal."""


@dataclass(frozen=True)
class Lamps:
    """T triangles that give off light from their fronts."""

    triangles: TriangleSoup
    emission: Array
    """(T, 3) radiance."""
    surface: Array
    """(T,) the smooth surface that each belongs to."""

    def __getitem__(self, chosen: Array) -> "Lamps":
        return Lamps(self.triangles[chosen], self.emission[chosen], self.surface[chosen])

    @property
    def power(self) -> Array:
        """(T,) summed over the colours."""
        return np.asarray(self.triangles.areas * self.emission.sum(axis=1))


@dataclass(frozen=True)
class LampSamples:
    """S parts, in an order in which the first few already spread over all of the lamps."""

    pieces: Lamps
    """Sorted by the part that they make up."""
    first_piece: Array
    """(S + 1,)."""
    centres: Array
    radii: Array
    areas: Array
    emission: Array
    mean_normals: Array
    """(S, 3) each. These are shorter than 1 on a curved part, which looks that much smaller."""
    points: Array
    """(S, 3) a random point on each, from which its shadows are cast."""
    normals: Array
    """(S, 3) at those points."""

    def __len__(self) -> int:
        return len(self.points)


def sample(lamps: Lamps, count: int, seed: int) -> LampSamples:
    """Divide `lamps` into roughly `count` parts."""
    pieces = _subdivided(lamps[lamps.power > 0], lamps.power.sum() / (PIECES_PER_SAMPLE * count))
    part = _parts(pieces, count)
    golden_order = np.argsort(np.arange(part.max() + 1) * (math.sqrt(5) - 1) / 2 % 1)
    part = golden_order[part]
    pieces, part = pieces[np.argsort(part, kind="stable")], np.sort(part)
    triangles, first_piece = pieces.triangles, part.searchsorted(np.arange(part[-1] + 2))

    centres = means(part, triangles.centres, pieces.power)
    reaches = lengths(triangles.corners - centres[part, None]).max(axis=1)
    chosen, points = _random_points(pieces, first_piece, Random(seed))
    return LampSamples(
        pieces=pieces,
        first_piece=first_piece,
        centres=centres,
        radii=np.maximum.reduceat(reaches, first_piece[:-1]),
        areas=np.bincount(part, triangles.areas),
        emission=means(part, pieces.emission, triangles.areas),
        mean_normals=means(part, triangles.normals, triangles.areas),
        points=points,
        normals=triangles.normals[chosen],
    )


def _subdivided(lamps: Lamps, most_power: float) -> Lamps:
    """With triangles halved across their longest edges until none has more than `most_power`."""
    while (is_split := lamps.power > most_power).any():
        whole = lamps.triangles
        halves = halved(whole.corners[is_split], lengths(whole.edges[is_split]).argmax(axis=1))
        corners = np.concatenate([whole.corners[~is_split], halves.reshape(-1, 3, 3)])
        rows = np.concatenate([np.flatnonzero(~is_split), np.flatnonzero(is_split).repeat(2)])
        lamps = Lamps(TriangleSoup(corners, rows), lamps.emission[rows], lamps.surface[rows])
    return lamps


def _parts(pieces: Lamps, count: int) -> Array:
    """(T,) the part of each piece: a cell of a grid, which is finer on brighter lamps."""
    triangles, power = pieces.triangles, pieces.power
    octave = np.rint(np.log2(power / triangles.areas))
    magnification = 2 ** ((octave - octave.max()) / 2)
    cell_size = math.sqrt(triangles.areas @ magnification**2 / count)
    # One point decides a part's shadows, so it must not reach round a corner or under a floor.
    is_large = np.bincount(pieces.surface, power)[pieces.surface] > power.sum() / count
    kind = numbered(np.column_stack([np.where(is_large, pieces.surface, -1), octave]))[1]
    points, may_join = triangles.centres * magnification[:, None], np.ones(len(power), bool)
    return clusters(points, triangles.normals, kind, may_join, cell_size, round(1.3 * count))[1]


def _random_points(pieces: Lamps, first_piece: Array, random: Random) -> tuple[Array, Array]:
    """For each part a piece, chosen in proportion to its power, and a point on that."""
    pick, u, v = np.array([[random.random() for _ in first_piece[1:]] for _ in range(3)])
    running = np.concatenate([[0], np.cumsum(pieces.power)])
    low, high = running[first_piece[:-1]], running[first_piece[1:]]
    chosen = running.searchsorted(low + pick * (high - low), side="right") - 1
    chosen = chosen.clip(first_piece[:-1], first_piece[1:] - 1)
    weights = np.column_stack([1 - np.sqrt(u), np.sqrt(u) * (1 - v), np.sqrt(u) * v])
    return chosen, np.einsum("sk,skx->sx", weights, pieces.triangles.corners[chosen])
