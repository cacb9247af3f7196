"""What the command says: one line for each thing, and never a traceback for a user's mistake."""

import sys
from collections.abc import Iterable, Iterator
from typing import TypeVar

from ..formats.errors import printable
from .streams import is_terminal, remark

Step = TypeVar("Step")

EXPECTED_ERRORS = (ValueError, OSError, MemoryError)


def say(message: str) -> None:
    """Tell the user something on standard error, which keeps a pipe clean."""
    line = printable(f"rasterlab: {' '.join(message.splitlines())}")
    if is_terminal(sys.stderr):
        from tqdm import tqdm

        with tqdm.external_write_mode(sys.stderr):  # above any progress bar
            remark(line)
    else:
        remark(line)


def describe(error: BaseException) -> str:
    if isinstance(error, MemoryError):
        return "there is not enough memory; try a smaller picture or fewer samples"
    if isinstance(error, OSError) and error.filename:
        return f"{error.filename}: {error.strerror}"
    return str(error)


def with_progress(steps: Iterable[Step], total: int, unit: str) -> Iterator[Step]:
    """`steps`, with a progress bar if there is a terminal to show it."""
    if is_terminal(sys.stderr):
        from tqdm import tqdm

        tqdm.monitor_interval = 0  # its thread would make forking unsafe
        steps = tqdm(steps, total=total, unit=unit, leave=False)
    yield from steps
