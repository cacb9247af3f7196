"""A student's texts, run in the order of the course.

Each text sees what the earlier ones defined, as if they were one file. But a function that has not
passed its checks is replaced by the textbook's, so that one mistake fails one exercise.
"""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from types import ModuleType
from typing import Any

import numpy as np

from ..pipeline import reference
from .checking import Failure, Verdict, expectations, finding_for, reading, trial
from .exercise import Exercise, Function, Picture
from .running import FAULTS, Printout, Runner, textbook
from .steps import EXERCISES

HELPERS = ("dot", "cross", "normalize", "interpolate", "transform", "product")
"""The textbook's functions that every exercise is given."""

ROUNDS_PER_PICTURE = 3_000_000


class DrawingError(Exception):
    """The student's code gave no picture."""


@dataclass(frozen=True)
class Attempt:
    """One text, run and judged."""

    text: str
    verdict: Verdict
    printed: str
    """By the text as it was loaded."""
    functions: dict[str, Function]
    """For the renderer: the text's own functions, right or wrong, and earlier ones that passed."""
    passed_functions: dict[str, Function]
    legacy: dict[str, Any]
    """The names that the next text starts with."""


def filename_of(name: str) -> str:
    return f"<exercise {name}>"


class Workbook:
    """Takes texts by exercise. It runs one again only if it or an earlier one has changed."""

    def __init__(self) -> None:
        self._runner = Runner()
        self._attempts: list[Attempt] = []

    def attempt(self, texts: Mapping[str, str], name: str) -> Attempt:
        """An exercise with no text is at its starter."""
        for number, exercise in enumerate(EXERCISES.values()):
            text = texts.get(exercise.name, exercise.starter)
            if number == len(self._attempts) or self._attempts[number].text != text:
                del self._attempts[number:]
                self._attempts.append(self._attempted(exercise, text))
            if exercise.name == name:
                return self._attempts[number]
        raise ValueError(f"there is no exercise called {name!r}")

    def draw(
        self, functions: Mapping[str, Function], name: str, paint: Callable[[ModuleType], Picture]
    ) -> Picture:
        """What `paint` makes with these functions. An error is placed in the exercise `name`."""
        try:
            with self._runner.allowing(ROUNDS_PER_PICTURE):
                return paint(textbook(functions))
        except FAULTS as error:
            finding, line = finding_for(error, filename_of(name))
            raise DrawingError(f"Line {line}: " * bool(line) + finding.advice) from error

    def _attempted(self, exercise: Exercise, text: str) -> Attempt:
        if self._attempts:
            earlier, inherited = self._attempts[-1].passed_functions, self._attempts[-1].legacy
        else:
            helpers = {name: getattr(reference, name) for name in HELPERS}
            earlier, inherited = {}, {"__name__": "exercise", "math": math, "np": np, **helpers}
        book = textbook(earlier)
        inherited = inherited | {name: getattr(book, name) for name in exercise.helpers}
        namespace = {
            key: value for key, value in inherited.items() if key not in exercise.functions
        }

        printout = Printout()
        failure = self._load(exercise, text, namespace, printout)
        if failure:
            own = {}
            cases = sum(len(expectations(check)) for check in exercise.checks)
            verdict = Verdict("failed", 0, cases, failure)
        else:
            own = {check.name: reading(check, namespace[check.name]) for check in exercise.checks}
            verdict = self._judge(exercise, namespace)
        if verdict.status == "passed":
            return Attempt(
                text, verdict, printout.getvalue(), earlier | own, earlier | own, namespace
            )

        if text.strip() in ("", exercise.starter.strip()):
            verdict = Verdict("not started", 0, verdict.cases, verdict.failure)
        stand_ins = {name: getattr(book, name) for name in exercise.functions}
        functions = earlier | own if own else {}
        return Attempt(
            text, verdict, printout.getvalue(), functions, earlier, namespace | stand_ins
        )

    def _load(
        self, exercise: Exercise, text: str, namespace: dict[str, Any], printout: Printout
    ) -> Failure | None:
        filename = filename_of(exercise.name)
        try:
            with self._runner.allowing(ROUNDS_PER_PICTURE, printout):
                self._runner.execute(text, filename, namespace)
        except FAULTS as error:
            finding, line = finding_for(error, filename)
            return Failure(*finding, line)
        for name in exercise.functions:
            if not callable(namespace.get(name)):
                return Failure("A missing function", f"Define a function called `{name}`.")
        return None

    def _judge(self, exercise: Exercise, namespace: dict[str, Any]) -> Verdict:
        filename = filename_of(exercise.name)
        trials = [trial(c, namespace[c.name], self._runner, filename) for c in exercise.checks]
        passed, cases, failures = zip(*trials, strict=True)
        failure = next(filter(None, failures), None)
        return Verdict("failed" if failure else "passed", sum(passed), sum(cases), failure)
