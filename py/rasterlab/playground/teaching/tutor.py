"""The exercises as the page sees them. It sends all the student's texts with each question."""

import base64
import functools
from collections.abc import Callable, Mapping
from dataclasses import asdict
from types import ModuleType
from typing import Any

import numpy as np

from ...core.arguments import Array
from ...exercises import workfile
from ...exercises.checking import answer
from ...exercises.exercise import Function, Picture
from ...exercises.running import ANSWERS
from ...exercises.steps import EXERCISES
from ...exercises.steps.render import teapot
from ...exercises.workbook import DrawingError, Workbook

LEVELS_OF_ROUNDING = 2
"""Pixels that differ by no more than this are the same."""
DIFFERENCE_COLOR = (255, 70, 150)


class Tutor:
    def __init__(self) -> None:
        self._workbook = Workbook()

    def course(self) -> list[dict[str, Any]]:
        """What the page shows of each exercise before any code has run."""
        return [
            {
                "name": exercise.name,
                "title": exercise.title,
                "lesson": exercise.lesson,
                "starter": exercise.starter,
                "hint": exercise.hint,
                "functions": exercise.functions,
                "answer": f"source/pipeline/{exercise.answer_file}.html#{check.name}",
                "figure": exercise.figure and check.sketch(answer(check), *exercise.figure).svg(),
            }
            for exercise in EXERCISES.values()
            for check in exercise.checks[:1]
        ]

    def check(self, texts: Mapping[str, str], name: str) -> dict[str, Any]:
        attempt = self._workbook.attempt(texts, name)
        return asdict(attempt.verdict) | {"printed": attempt.printed}

    def compare(self, texts: Mapping[str, str], name: str) -> dict[str, Any]:
        """The exercise's picture by the student and by the textbook, and where they differ."""
        attempt, expected = self._workbook.attempt(texts, name), _textbook_picture(name)
        if not attempt.functions:
            return {"expected": _encoded(expected), "problem": "Nothing to draw with yet."}
        try:
            yours = self._draw(attempt.functions, name, EXERCISES[name].picture)
        except DrawingError as error:
            return {"expected": _encoded(expected), "problem": str(error)}
        gap = np.abs(yours - expected).max(axis=2, keepdims=True)
        is_different = gap > LEVELS_OF_ROUNDING
        glow = np.minimum(0.45 + gap / 128, 1) * DIFFERENCE_COLOR
        difference = np.where(is_different, glow, expected.mean(axis=2, keepdims=True) / 5)
        return {
            "yours": _encoded(yours),
            "expected": _encoded(expected),
            "difference": _encoded(difference),
            "differing": int(is_different.sum()),
        }

    def frame(self, texts: Mapping[str, str], degrees: float, width: int) -> dict[str, Any]:
        """The teapot, by every function that has passed. The textbook's stand in for the rest."""
        functions = self._workbook.attempt(texts, "render").passed_functions
        try:
            pixels = self._draw(functions, "render", lambda book: teapot(book, degrees, width))
        except DrawingError as error:
            return {"problem": str(error)}
        return {"yours": _encoded(pixels)}

    def write(self, texts: Mapping[str, str]) -> str:
        return workfile.write(texts)

    def read(self, source: str) -> dict[str, str]:
        """The texts in a downloaded file. None of them runs."""
        try:
            return {name: cell.text for name, cell in workfile.read(source).items()}
        except ValueError as error:
            raise ValueError(f"This file of exercises can't be opened: {error}.") from error

    def _draw(
        self, functions: Mapping[str, Function], name: str, paint: Callable[[ModuleType], Picture]
    ) -> Array:
        return np.clip(self._workbook.draw(functions, name, paint), 0, 255)


@functools.cache
def _textbook_picture(name: str) -> Array:
    return np.array(EXERCISES[name].picture(ANSWERS), float)


def _encoded(colors: Array) -> dict[str, Any]:
    height, width, _ = colors.shape
    rgba = np.dstack([np.rint(colors), np.full((height, width), 255)]).astype(np.uint8)
    return {"width": width, "height": height, "rgba": base64.b64encode(rgba.tobytes()).decode()}
