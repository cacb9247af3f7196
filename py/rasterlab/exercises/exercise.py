"""What an exercise is made of."""

import math
import pickle
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from random import Random
from types import ModuleType
from typing import Any, NamedTuple

from ..pipeline.reference import Vector
from .sketch import Sketch

Function = Callable[..., Any]
Case = tuple[Any, ...]
"""The arguments of one call."""
Picture = Sequence[Sequence[Vector]]
"""Rows of sRGB bytes, from the top."""

TOLERANCE = 1e-4
"""Wide enough for float32, and far below what any wrong formula gives."""


class Finding(NamedTuple):
    """What is wrong with a result."""

    title: str
    advice: str = ""


class Mistake(NamedTuple):
    """A classic mistake, known by a function that makes it."""

    title: str
    advice: str
    imitation: Function


def is_close(got: Any, wanted: Any) -> bool:
    """For numbers, or for sequences of them nested to any depth."""
    if isinstance(wanted, Sequence):
        return len(got) == len(wanted) and all(map(is_close, got, wanted))
    return math.isclose(got, wanted, rel_tol=TOLERANCE, abs_tol=TOLERANCE)


def compare(case: Case, got: Any, wanted: Any) -> Finding | None:
    return None if is_close(got, wanted) else Finding("Not the expected result")


def call(function: Function, case: Case) -> Any:
    """On a copy, so that a function which changes its arguments spoils no later check."""
    return function(*pickle.loads(pickle.dumps(case)))  # many times as fast as deepcopy


@dataclass(frozen=True, eq=False)
class Check:
    """How one function is tested."""

    name: str
    read: Function
    """Brings a result to one form, whether it came as a list, a generator or an array."""
    cases: Callable[[Random], Iterable[Case]]
    """The simplest first, so that the first to fail is the smallest."""
    sketch: Callable[..., Sketch]
    """Takes a function and a case's arguments, and draws what the function makes of them."""
    mistakes: Sequence[Mistake] = ()
    judge: Callable[[Case, Any, Any], Finding | None] = compare
    """Given what the student's function and the textbook's made of a case."""
    run: Callable[[Function, Case], Any] = call
    caption: Callable[[Case], str] | None = None
    """Words for a case that is too large to print."""
    rounds: int = 200_000
    """The allowance for the loops of one call."""


@dataclass(frozen=True)
class Exercise:
    name: str
    """Work is stored under it, so it never changes."""
    title: str
    lesson: str
    """HTML."""
    starter: str
    hint: str
    checks: Sequence[Check]
    figure: Case | None
    """The case of the first check that illustrates the lesson."""
    picture: Callable[[ModuleType], Picture]
    """Takes a copy of the textbook renderer, with any of its functions replaced."""
    helpers: Sequence[str] = ()
    """The textbook's functions that it is given, besides those that every exercise has."""
    answer_file: str = "reference"
    """The module of `pipeline` that the page links to for the answer."""

    @property
    def functions(self) -> list[str]:
        return [check.name for check in self.checks]
