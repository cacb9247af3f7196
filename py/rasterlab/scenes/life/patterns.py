"""The pattern menu."""

from collections.abc import Callable

import numpy as np

from ...core.arguments import Array
from .files import Pattern, read_pattern
from .rule import Rule

Recipe = Callable[[np.random.Generator, tuple[int, int]], Pattern]
"""Makes a pattern for a board of a given height and width."""


def soup(random: np.random.Generator, shape: tuple[int, int], density: float = 0.3) -> Array:
    """Cells that are each alive by chance."""
    return random.random(shape, np.float32) < density


def nothing(random: np.random.Generator, shape: tuple[int, int]) -> Pattern:
    """The recipe for an empty board."""
    return Pattern(np.zeros((0, 0), bool))


def _everywhere(rule: str, density: float) -> Recipe:
    return lambda random, shape: Pattern(soup(random, shape, density), Rule.parse(rule))


def _mirrored(rule: str, half_side: int) -> Recipe:
    """A random square with all eight symmetries, which every B/S rule preserves."""

    def recipe(random: np.random.Generator, _: tuple[int, int]) -> Pattern:
        eighth = np.triu(soup(random, (half_side, half_side), 0.45))
        return Pattern(np.pad(eighth | eighth.T, (0, half_side), "symmetric"), Rule.parse(rule))

    return recipe


def _known(runs: str, rule: str = "B3/S23") -> Recipe:
    return lambda *_: read_pattern(f"#r {rule}\n{runs}")


PATTERNS: dict[str, Recipe] = {
    "Random soup": _everywhere("B3/S23", 0.3),
    "Kaleidoscope": _mirrored("B3/S23", 60),
    "Glider": _known("bo$2bo$3o!"),
    "Gosper glider gun": _known(
        "24bo$22bobo$12b2o6b2o12b2o$11bo3bo4b2o12b2o$2o8bo5bo3b2o$2o8bo3bob2o4bobo$10bo5bo7bo$"
        "11bo3bo$12b2o!"
    ),
    "Pulsar": _known(
        "2b3o3b3o2$o4bobo4bo$o4bobo4bo$o4bobo4bo$2b3o3b3o2$2b3o3b3o$o4bobo4bo$o4bobo4bo$"
        "o4bobo4bo2$2b3o3b3o!"
    ),
    "Copperhead": _known("b2o2b2o$3b2o$3b2o$obo2bobo$o6bo2$o6bo$b2o2b2o$2b4o2$3b2o$3b2o!"),
    "Puffer train": _known("3bo$4bo$o3bo$b4o4$o$b2o$2bo$2bo$bo3$3bo$4bo$o3bo$b4o!"),
    "R-pentomino": _known("b2o$2o$bo!"),
    "Acorn": _known("bo$3bo$2o2b3o!"),
    "Diehard": _known("6bo$2o$bo3b3o!"),
    "Replicator (HighLife)": _known("2b3o$bo2bo$o3bo$o2bo$3o!", "B36/S23"),
    "Islands (Day & Night)": _everywhere("B3678/S34678", 0.5),
    "Maze": _mirrored("B3/S12345", 8),
    "Persian rug": _known("2o$2o!", "B234/S"),
}
