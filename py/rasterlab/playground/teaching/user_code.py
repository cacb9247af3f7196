"""Runs what is typed into the page: its loops can be timed out, and its printing is kept."""

import io
import math
import time
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout
from typing import Any

import numpy as np

from ...core import watched_loops

MOST_LINES, MOST_CHARACTERS = 40, 8000
MOST_ARRAY_VALUES = 64

_deadline, _allowed_seconds = math.inf, math.inf


def check_the_time() -> bool:
    """Every loop in the user's code calls this each time around."""
    if time.perf_counter() > _deadline:
        raise TimeoutError(f"stopped after {_allowed_seconds:g} seconds. Does this loop ever end?")
    return True


@contextmanager
def time_limit(seconds: float) -> Iterator[None]:
    """Raise in the user's own loop once this time is up, so that the error names its line."""
    global _deadline, _allowed_seconds
    earlier = _deadline, _allowed_seconds
    _deadline, _allowed_seconds = time.perf_counter() + seconds, seconds
    try:
        yield
    finally:
        _deadline, _allowed_seconds = earlier


def execute(text: str, filename: str, names: dict[str, Any]) -> None:
    """`exec`, with loops that heed `time_limit`."""
    watched_loops.execute(text, filename, names, check_the_time)


class OutputTail(io.StringIO):
    """A stream that remembers only its end."""

    text = ""

    def write(self, text: str) -> int:
        self.text = (self.text + text)[-MOST_CHARACTERS:]
        return len(text)

    @contextmanager
    def listening(self) -> Iterator[None]:
        """Take what is printed. Long arrays show only their ends, or one would fill the tail."""
        with redirect_stdout(self), np.printoptions(threshold=MOST_ARRAY_VALUES):
            yield

    def lines(self) -> list[str]:
        return self.text.splitlines()[-MOST_LINES:]


def remark(line: int | None, message: str, severity: str = "error") -> dict[str, Any]:
    """What the editor shows at a line."""
    return {"line": line, "message": message, "severity": severity}
