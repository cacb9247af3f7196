"""The stack of transforms and the matrices, as the text that controls, links and `--set` hold.

Rows are separated by semicolons: `scale 1 2 1; rotate y 30; translate 1 0 0`, or a matrix's four.
"""

from dataclasses import dataclass

import numpy as np

from ...core import arguments
from ...core.arguments import Array
from ...core.matrices import rotate, scale, translate

MOST_STEPS = 8
LARGEST_NUMBER = 1000
AXES = {"x": (1, 0, 0), "y": (0, 1, 0), "z": (0, 0, 1)}


@dataclass(frozen=True)
class TransformStep:
    kind: str
    """`"translate"`, `"rotate"` or `"scale"`."""
    numbers: tuple[float, ...]
    """One for each axis, or the degrees of a rotation."""
    axis: str = ""

    def matrix(self, progress: float = 1) -> Array:
        """With a `progress` under 1, only that share of the step."""
        numbers = np.array(self.numbers)
        if self.kind == "rotate":
            return rotate(AXES[self.axis], self.numbers[0] * progress)
        if self.kind == "scale":
            return scale(1 + (numbers - 1) * progress)
        return translate(numbers * progress)

    def __str__(self) -> str:
        return " ".join(filter(None, [self.kind, self.axis, *(f"{n:.12g}" for n in self.numbers)]))


def product(steps: list[TransformStep], progress: float = MOST_STEPS) -> Array:
    """The matrix of the first `progress` steps. Each multiplies from the left."""
    matrix = np.eye(4)
    for number, step in enumerate(steps):
        matrix = step.matrix(min(max(progress - number, 0), 1)) @ matrix
    return matrix


def read_steps(text: str) -> list[TransformStep]:
    rows = _rows(text)
    if len(rows) > MOST_STEPS:
        raise ValueError(f"Steps: wanted at most {MOST_STEPS}, got {len(rows)}")
    return [_step(row) for row in rows]


def _step(words: list[str]) -> TransformStep:
    match words:
        case ["translate" | "scale" as kind, x, y, z]:
            return TransformStep(kind, _numbers(kind, [x, y, z]))
        case ["rotate", axis, degrees] if axis in AXES:
            return TransformStep("rotate", _numbers("rotate", [degrees]), axis)
    wanted = "translate X Y Z, scale X Y Z, or rotate with x, y or z and degrees"
    raise ValueError(f"Steps: wanted {wanted}, got {' '.join(words)[:40]!r}")


def read_matrix(name: str, text: str) -> Array:
    rows = _rows(text)
    if [len(row) for row in rows] != [4] * 4:
        raise ValueError(f"{name}: wanted four rows of four numbers, with ; between the rows")
    return np.array([_numbers(name, row) for row in rows])


def matrix_text(matrix: Array, is_exact: bool) -> str:
    """Rounded to fit the page, unless `is_exact`."""
    rows = (matrix if is_exact else matrix.round(3)) + 0.0  # which turns -0 into 0
    return "; ".join(" ".join(f"{n:.12g}" for n in row) for row in rows)


def _rows(text: str) -> list[list[str]]:
    return [row.split() for row in text.lower().split(";") if row.strip()]


def _numbers(name: str, words: list[str]) -> tuple[float, ...]:
    try:
        numbers = [float(word) for word in words]
    except ValueError:
        raise ValueError(f"{name}: wanted numbers, got {' '.join(words)[:40]!r}") from None
    return tuple(arguments.within(name, n, -LARGEST_NUMBER, LARGEST_NUMBER) for n in numbers)
