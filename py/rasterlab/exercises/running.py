"""Run a student's code so that an endless loop ends, and what it prints is kept.

Loops are counted, not timed, so a verdict is the same on a slow phone as on a grader's machine.
"""

import importlib.util
import io
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from types import ModuleType
from typing import Any

from ..core import watched_loops
from ..pipeline import reference, reference_mipmaps

MOST_PRINTED = 2000


class EndlessLoop(BaseException):
    """Not an `Exception`, so that the loop's own `except` lets it through."""


class Printout(io.StringIO):
    """Keeps the start of what is written."""

    def write(self, text: str) -> int:
        super().write(text[: MOST_PRINTED - self.tell()])
        return len(text)


class Runner:
    """One allowance of rounds, shared by all the code that it has run."""

    def __init__(self) -> None:
        self._allowed = self._rounds = 0

    def execute(self, text: str, filename: str, namespace: dict[str, Any]) -> None:
        watched_loops.execute(text, filename, namespace, self._count_round)

    @contextmanager
    def allowing(self, rounds: int, printout: Printout | None = None) -> Iterator[None]:
        self._allowed, self._rounds = rounds, 0
        printout = printout or Printout()
        with redirect_stdout(printout), redirect_stderr(printout):
            yield

    def _count_round(self) -> bool:
        self._rounds += 1
        if self._rounds > self._allowed:
            raise EndlessLoop(
                f"It was stopped after {self._allowed:,} rounds. Does the loop never end, or do "
                "far more work than it needs to?"
            )
        return True


FAULTS = (Exception, EndlessLoop, SystemExit)
"""All that a student's code may raise, short of the user's own Ctrl-C."""


def textbook(functions: Mapping[str, Callable[..., Any]]) -> ModuleType:
    """A fresh copy of the textbook renderer, which calls `functions` in place of its own.

    It has the names of both of the textbook's files, and its `render` is the one with mipmaps.
    """
    stages, book = _fresh_copy(reference), _fresh_copy(reference_mipmaps)
    vars(stages).update(functions)
    vars(book).update({**vars(stages), **vars(book), "reference": stages, **functions})
    return book


def _fresh_copy(module: ModuleType) -> ModuleType:
    spec = module.__spec__
    assert spec is not None
    assert spec.loader is not None
    copy = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(copy)
    return copy


ANSWERS = textbook({})
"""The textbook with nothing replaced."""
