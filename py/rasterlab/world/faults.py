"""Errors in code that users wrote: where they happened, and what to write instead."""

import builtins
import difflib
import traceback
from collections.abc import Iterable
from types import FrameType

import numpy as np

BRANCH_ADVICE = (
    "an array holds many values, so it is neither true nor false. In place of `if`, write "
    "np.where(test, a, b); in place of `and`, `or` and `max`, write &, | and np.maximum"
)


def suggestion(misspelt: str, names: Iterable[str]) -> str:
    """A question to end a message with, or nothing if no name is close."""
    close = difflib.get_close_matches(misspelt, [n for n in names if not n.startswith("_")], 1)
    return f". Did you mean {close[0]}?" if close else ""


def explained(error: BaseException, filename: str | None) -> tuple[str, int | None]:
    """The cause, with advice for the usual slips, and the last line that ran in `filename`."""
    cause, line, frame = str(error), None, None
    if isinstance(error, SyntaxError):
        cause, line = error.msg, error.lineno
    for passed, number in traceback.walk_tb(error.__traceback__):
        if passed.f_code.co_filename == filename:
            frame, line = passed, number
    if "truth value of an array" in cause:
        cause = BRANCH_ADVICE
    elif isinstance(error, AttributeError) and error.name:
        cause += suggestion(error.name, dir(error.obj))
    elif isinstance(error, NameError) and error.name and frame:
        cause += _name_in_place_of(error.name, frame)
    return f"{type(error).__name__}: {cause}", line


def _name_in_place_of(name: str, frame: FrameType) -> str:
    if hasattr(np, name):
        return f". Did you mean np.{name}?"
    return suggestion(name, [*frame.f_locals, *frame.f_globals, *vars(builtins)])
