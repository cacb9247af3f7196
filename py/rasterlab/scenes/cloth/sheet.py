"""Cloth as a grid of masses on damped springs (Provot, 1995), in metres and seconds.

Steps are so short that the springs can be stiff and still be worked out explicitly. Each mass then
needs only its neighbours' last state, which makes one step one simple kernel.
"""

import math
from typing import Any, NamedTuple

import numpy as np

from ...core.arguments import Array
from ...fuser import each, fused, indices, take
from ...vec import Vec, dot, vec
from ..columns import Columns, put_vec, take_vec

STEPS_PER_SECOND = 1200
STEP = 1 / STEPS_PER_SECOND
GRAVITY = 9.81

# Per unit of mass. However far the cloth is stretched, steps are stable while
# 2 * sum(shares) * (STIFFNESS * STEP**2 + 2 * DAMPING * STEP) stays under 4.
STIFFNESS, DAMPING = 0.3 / STEP**2, 0.04 / STEP
_THREADS, _SHEAR, _BENDING = 1.0, 0.03, 0.006
SPRINGS = (
    *((across, up, _THREADS) for across, up in [(1, 0), (-1, 0), (0, 1), (0, -1)]),
    *((across, up, _SHEAR) for across, up in [(1, 1), (-1, 1), (1, -1), (-1, -1)]),
    *((across, up, _BENDING) for across, up in [(2, 0), (-2, 0), (0, 2), (0, -2)]),
)
"""To which neighbour, and with what share of the stiffness."""

FASTEST_HAND = 8.0
THICKNESS = 0.012
FRICTION = 0.6


class Conditions(NamedTuple):
    """The floor is at y = 0. A drag is the acceleration for each m/s of passing air."""

    drag: float = 7.0
    skin_drag: float = 0.7
    ball: tuple[Vec, float] | None = None
    """Centre and radius."""


class Sheet:
    """Masses in `rows` of `columns`, `spacing` apart when relaxed. Arrays are (3, N) float32."""

    def __init__(self, points: Array, spacing: float) -> None:
        """`points` is (3, rows, columns)."""
        _, self.rows, self.columns = points.shape
        self.spacing = spacing
        self.position = np.array(points.reshape(3, -1), np.float32)
        self.velocity = np.zeros_like(self.position)
        self.is_pinned = np.zeros(self.rows * self.columns, bool)
        self.held: tuple[int, Array] | None = None
        """A mass in the user's hand, and where the hand is."""
        self._row, self._column = np.indices((self.rows, self.columns), np.int32).reshape(2, -1)

    def normals(self) -> Array:
        """(3, N) of unit length."""
        grid = self.position.reshape(3, self.rows, self.columns)
        across, up = np.gradient(grid, axis=2), np.gradient(grid, axis=1)
        normals = np.cross(across, up, axis=0).reshape(3, -1)
        return np.asarray(normals / np.sqrt((normals * normals).sum(axis=0) + 1e-20))

    def run(self, steps: int, wind: Array, conditions: Conditions) -> None:
        """Take some steps in a (3, N) wind."""
        is_free = (~self.is_pinned).astype(np.float32)
        self.velocity *= is_free
        if self.held and steps:
            mass, hand = self.held
            pace = (self._within_reach(mass, hand) - self.position[:, mass]) / max(
                steps * STEP, 0.03
            )
            self.velocity[:, mass] = pace * FASTEST_HAND / max(math.hypot(*pace), FASTEST_HAND)
            is_free[mass] = 0
        weave = _Weave(self._row, self._column, is_free, self.rows, self.columns, self.spacing)
        air = wind.astype(np.float32).ravel(), self.normals().ravel()
        states = np.array([[self.position, self.velocity]] * 2)
        now, then = ((position.ravel(), velocity.ravel()) for position, velocity in states)
        for _ in range(steps):
            _step(*then, *now, weave, *air, conditions)
            now, then = then, now
        self.position, self.velocity = states[steps % 2]

    def _within_reach(self, mass: int, hand: Array) -> Array:
        """The hand, drawn back to where the cloth between it and each other pin is just taut."""
        pins = np.flatnonzero(self.is_pinned)
        pins = pins[pins != mass]
        apart = np.hypot(self._row[pins] - self._row[mass], self._column[pins] - self._column[mass])
        for _ in range(min(len(pins), 4)):
            offsets = hand[:, None] - self.position[:, pins]
            distances = np.linalg.norm(offsets, axis=0)
            excess = np.maximum(distances - 1.04 * self.spacing * apart, 0)
            worst = excess.argmax()
            hand = hand - offsets[:, worst] * excess[worst] / max(distances[worst], 1e-9)
        return hand


class _Weave(NamedTuple):
    row: Array
    column: Array
    is_free: Array
    rows: int
    columns: int
    spacing: float


@fused
def _step(
    next_position: Columns,
    next_velocity: Columns,
    position: Columns,
    velocity: Columns,
    weave: _Weave,
    wind: Columns,
    normals: Columns,
    conditions: Conditions,
) -> None:
    for i in each(weave.row):
        place, motion = take_vec(position, i), take_vec(velocity, i)
        breeze, normal = take_vec(wind, i) - motion, take_vec(normals, i)
        force = breeze * conditions.skin_drag + normal * (dot(breeze, normal) * conditions.drag)
        force = force + vec(0, -GRAVITY, 0)
        for across, up, share in SPRINGS:
            row, column = take(weave.row, i) + up, take(weave.column, i) + across
            exists = (row >= 0) & (row < weave.rows) & (column >= 0) & (column < weave.columns)
            other = indices(i) + (up * weave.columns + across)
            span = take_vec(position, other) - place
            per_length = 1 / np.sqrt(dot(span, span) + 1e-12)
            stretch = 1 - weave.spacing * math.hypot(across, up) * per_length
            parting = dot(take_vec(velocity, other) - motion, span) * per_length * per_length
            tension = stretch * (share * STIFFNESS) + parting * (share * DAMPING)
            force = force + span * np.where(exists, tension, 0)
        motion = motion + force * (STEP * take(weave.is_free, i))
        if conditions.ball is not None:
            centre, radius = conditions.ball
            distance = np.sqrt(dot(place - centre, place - centre) + 1e-12)
            motion = _after_contact(motion, (place - centre) * (1 / distance), distance - radius)
        motion = _after_contact(motion, vec(0, 1, 0), place[1])
        put_vec(next_velocity, i, motion)
        put_vec(next_position, i, place + motion * STEP)


def _after_contact(motion: Vec, normal: Vec, gap: Any) -> Vec:
    """`motion`, less what would carry it into a surface in one step, and less Coulomb friction."""
    leaving = dot(motion, normal)
    blocked = np.maximum(np.minimum((THICKNESS - gap) * STEPS_PER_SECOND, 0.2) - leaving, 0)
    sliding = motion - normal * leaving
    grip = np.minimum(FRICTION * blocked / np.sqrt(dot(sliding, sliding) + 1e-12), 1)
    return Vec(motion + normal * blocked - sliding * grip)
