"""Read what a student's function returns. Any container will do; the wrong shape is explained."""

import math
import reprlib
from collections.abc import Iterable
from numbers import Real
from typing import Any

import numpy as np


class ResultError(Exception):
    """A result that has the wrong form, whatever its numbers."""

    def __init__(self, wanted: str, got: Any) -> None:
        reminder = " Is a `return` missing?" if got is None else ""
        super().__init__(f"Expected {wanted}, but got {reprlib.repr(got)}.{reminder}")


def number(result: Any, wanted: str = "a number") -> float:
    if not isinstance(result, (float, Real)) or not math.isfinite(result):
        raise ResultError(wanted, result)
    return float(result)


def truth(result: Any) -> bool:
    if not isinstance(result, (int, np.bool_)) or result not in (0, 1):
        raise ResultError("True or False", result)
    return bool(result)


def items(result: Any, wanted: str, count: int | None = None) -> list[Any]:
    if not isinstance(result, Iterable) or isinstance(result, str):
        raise ResultError(wanted, result)
    listed = list(result)
    if count not in (None, len(listed)):
        raise ResultError(wanted, listed)
    return listed


def vector(result: Any, wanted: str, count: int | None = None) -> tuple[float, ...]:
    return tuple([number(part, wanted) for part in items(result, wanted, count)])


def matrix(result: Any) -> list[tuple[float, ...]]:
    rows = items(result, "four rows of four numbers", 4)
    return [vector(row, "four numbers in each row", 4) for row in rows]


def whole_numbers(result: Any, wanted: str, count: int) -> tuple[int, ...]:
    parts = vector(result, wanted, count)
    if not all(part.is_integer() for part in parts):
        raise ResultError(wanted, parts)
    return tuple(map(int, parts))
