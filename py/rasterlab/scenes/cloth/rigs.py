"""The ways in which the cloth is hung, and what it hangs from."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from ... import shapes
from ...core.arguments import Array
from ...core.matrices import rotate, translate
from ...vec import Vec
from ...world.material import Material
from ...world.model import Model
from ..palette import ramp
from ..still import BACKGROUND
from .sheet import Conditions, Sheet

ROWS, COLUMNS, SPACING = 33, 49, 0.045
WIDTH, HEIGHT = (COLUMNS - 1) * SPACING, (ROWS - 1) * SPACING
STEEL = Material("#aab2c0", specular=0.6, shininess=30)
BRASS = Material("#e0b04a", specular=0.7, shininess=50)


@dataclass(frozen=True)
class Rig:
    sheet: Sheet
    props: list[Model]
    wind: tuple[float, float, float]
    """For each m/s on the slider."""
    conditions: Conditions


def flag() -> Rig:
    left, top = -WIDTH / 2, 2.05
    across, up = _flat()
    ripples = 0.015 * across * np.sin(5 * across + 3 * up)  # a flat sheet would never buckle
    sheet = Sheet(np.stack([left + across, top - HEIGHT + up, ripples]), SPACING)
    sheet.is_pinned[::COLUMNS] = True
    pole = _rod((left - 0.02, 0, 0), top + 0.06)
    return Rig(
        sheet,
        [pole, _knobs([(left - 0.02, top + 0.1, 0)], 0.06)],
        (1.5, 0.25, 0.15),
        Conditions(),
    )


def curtain() -> Rig:
    top, gather, apart = 1.95, 0.8, 8
    across, up = _flat()
    pleats = 0.07 * np.sin(np.pi * across / (apart * SPACING))
    sheet = Sheet(np.stack([(across - WIDTH / 2) * gather, top - HEIGHT + up, pleats]), SPACING)
    sheet.is_pinned[-COLUMNS::apart] = True
    rings = _knobs(sheet.position.T[sheet.is_pinned] + (0, 0.02, 0), 0.04)
    rail = _rod((WIDTH / 2, top + 0.03, 0), WIDTH, tilt=90)
    return Rig(sheet, [rail, rings], (0.06, 0, -0.07), Conditions())


def dropped_on_a_ball() -> Rig:
    centre, radius = (0.0, 1.15, 0.0), 0.5
    across, up = _flat()
    sheet = Sheet(np.stack([across - WIDTH / 2, 0 * up + 2.0, HEIGHT / 2 - up]), SPACING)
    # A little smaller than it feels, because flat triangles cut the corners between masses.
    props = [_rod((0, 0, 0), centre[1]), _knobs([centre], radius - 0.01, 20)]
    return Rig(sheet, props, (0.03, 0, -0.02), Conditions(ball=(Vec(centre), radius)))


RIGS: dict[str, Callable[[], Rig]] = {
    "Flag": flag,
    "Curtain": curtain,
    "Dropped on a ball": dropped_on_a_ball,
}


def floor() -> Model:
    """A pool of light that fades into the playground's background."""
    disc = shapes.lathe(lambda v: (2.2 * (1 - v), 0), 40, 5)
    radius = np.linalg.norm(disc.vertices, axis=1)
    colors = ramp({0: "#39404f", 1.1: "#272c37", 2.2: BACKGROUND}, radius)
    return Model(disc.with_colors(colors), shading="unlit")


def _flat() -> tuple[Array, Array]:
    """Each mass's place on the cloth, from its bottom left."""
    up, across = np.indices((ROWS, COLUMNS)) * SPACING
    return across, up


def _rod(foot: tuple[float, float, float], length: float, tilt: float = 0) -> Model:
    rod = shapes.lathe(lambda v: (0.022, v * length), 10, 1, materials=STEEL)
    return Model(rod, translate(foot) @ rotate((0, 0, 1), tilt))


def _knobs(places: Array | list[tuple[float, float, float]], radius: float, rows: int = 6) -> Model:
    knob = shapes.sphere(radius, 2 * rows, rows, materials=BRASS)
    return Model(knob, np.array([translate(place) for place in places]))
