"""Reynolds's three rules (Flocks, Herds, and Schools, 1987). A boid sees to a distance of 1."""

from typing import Any, NamedTuple

import numpy as np

from ...core.arguments import Array
from ...fuser import each, fused, indices, length, scatter_add
from ...vec import Vec, dot, fract, vec
from ..columns import Columns, places, put_vec, take_vec
from .neighbours import NeighbourGrid, near_pairs, sorted_into_grid

ROOM_PER_BOID = 1.2
"""The flock's range is a ball that grows with their number, so that density stays the same."""
CRUISING_SPEED = 3.0
STRONGEST_TURN = 30.0
ALIGNMENT, COHESION, SEPARATION = 4.0, 5.0, 2.5
CROWD = 24
"""Among more neighbours than this a boid makes room, whatever the settings."""


class Urges(NamedTuple):
    """How much each rule counts. 1 is usual."""

    separation: float = 1.0
    alignment: float = 1.0
    cohesion: float = 1.0


class Lure(NamedTuple):
    """A line that draws boids to it, or with negative `strength` drives them off."""

    origin: Vec
    direction: Vec
    strength: float
    reach: float


class Flock:
    """Each array is (3, N) float32."""

    def __init__(self, count: int, random: np.random.Generator) -> None:
        self._random = random
        self.position: Array = np.zeros((3, 0), np.float32)
        self.velocity: Array = np.zeros((3, 0), np.float32)
        self.turning: Array = np.zeros((3, 0), np.float32)
        """Acceleration, smoothed over the last moments."""
        self.resize(count)

    def __len__(self) -> int:
        return int(self.position.shape[1])

    @property
    def radius(self) -> float:
        return radius_for(len(self))

    def resize(self, count: int) -> None:
        """Let boids go, or add some at random. The others keep their places in the range."""
        added = max(count - len(self), 0)
        outwards, heading = self._random.normal(size=(2, 3, added))
        place = outwards / np.linalg.norm(outwards, axis=0) * self._random.random(added) ** (1 / 3)
        heading /= np.linalg.norm(heading, axis=0)

        def joined(old: Array, new: Array) -> Array:
            return np.ascontiguousarray(np.hstack([old, new])[:, :count], np.float32)

        self.position = joined(self.position / self.radius, place) * radius_for(count)
        self.velocity = joined(self.velocity, heading * CRUISING_SPEED)
        self.turning = joined(self.turning, np.zeros((3, added)))

    def step(self, seconds: float, urges: Urges, lure: Lure | None = None) -> None:
        state = self.position.ravel(), self.velocity.ravel(), self.turning.ravel()
        _fly(*state, self.steering(urges).ravel(), lure, self.radius, float(seconds))

    def steering(self, urges: Urges) -> Array:
        """(3, N) the acceleration that each boid's neighbours ask of it."""
        order, grid = sorted_into_grid(self.position)
        position, velocity = (a.take(order, axis=1).ravel() for a in (self.position, self.velocity))
        sums = np.zeros((7, len(self)), np.float32)
        count, follow, avoid = sums[0], sums[1:4], sums[4:]
        _sum_neighbours(count, follow.ravel(), avoid.ravel(), position, velocity, grid, urges)
        crowding = np.maximum(count / CROWD - 1, 0)
        steering = np.empty_like(self.position)
        steering[:, order] = follow / np.maximum(count, 1) + avoid * (urges.separation + crowding)
        return steering


def temperament(boid: Array) -> Any:
    """A number in 0-1 for each boid, spread evenly by the golden ratio."""
    return fract(boid.astype(np.float32) * 0.618034)


def radius_for(count: int) -> float:
    return float((max(count, 200) * ROOM_PER_BOID * 3 / (4 * np.pi)) ** (1 / 3))


@fused
def _sum_neighbours(
    count: Array,
    follow: Columns,
    avoid: Columns,
    position: Columns,
    velocity: Columns,
    grid: NeighbourGrid,
    urges: Urges,
) -> None:
    # Each boid adds to its neighbours' sums, not to its own: theirs lie side by side in memory.
    for seen, boid, towards in near_pairs(position, grid):
        distance = np.sqrt(dot(towards, towards))
        catch_up = take_vec(velocity, seen) - take_vec(velocity, boid)
        pull = catch_up * (ALIGNMENT * urges.alignment) + towards * (COHESION * urges.cohesion)
        push = towards * (-SEPARATION * (1 - distance) ** 2 / (distance * distance + 0.01))
        scatter_add(count, boid, 1)
        for sums, vector in ((follow, pull), (avoid, push)):
            for place, part in zip(places(sums, boid), vector, strict=True):
                scatter_add(sums, place, part)


@fused
def _fly(
    position: Columns,
    velocity: Columns,
    turning: Columns,
    steering: Columns,
    lure: Lure | None,
    radius: float,
    seconds: float,
) -> None:
    for i in each(length(position) // 3):
        place, motion = take_vec(position, i), take_vec(velocity, i)
        wish = take_vec(steering, i) + _homing(place, radius)
        if lure is not None:
            wish = wish + _lured(place, lure)
        wish = wish * np.minimum(STRONGEST_TURN / _size(wish), 1)
        motion = motion + wish * seconds
        speed = _size(motion)
        # Each has its own pace, which draws a flock out into a stream.
        pace = CRUISING_SPEED * (0.7 + 0.6 * temperament(indices(i)))
        eased = speed + (pace - speed) * (3 * seconds)
        motion = motion * (np.clip(eased, 0.6 * CRUISING_SPEED, 2 * CRUISING_SPEED) / speed)
        turn = take_vec(turning, i)
        put_vec(turning, i, turn + (wish - turn) * (5 * seconds))
        put_vec(velocity, i, motion)
        put_vec(position, i, place + motion * seconds)


def _homing(place: Vec, radius: float) -> Vec:
    """Back towards the range, which is wider than it is high."""
    x, y, z = place
    outwards = vec(x * 0.8, y * 1.6, z * 0.9)
    distance = _size(outwards)
    return Vec(outwards * (-2.5 * np.maximum(distance - 0.75 * radius, 0) / distance))


def _lured(place: Vec, lure: Lure) -> Vec:
    from_origin = place - lure.origin
    towards = lure.direction * dot(from_origin, lure.direction) - from_origin
    distance = _size(towards)
    return Vec(towards * (lure.strength * np.maximum(1 - distance / lure.reach, 0) / distance))


def _size(vector: Vec) -> Any:
    """Its length, but never 0."""
    return np.sqrt(dot(vector, vector) + 1e-12)
