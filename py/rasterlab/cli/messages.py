"""What the command says: one line for each thing, and never a traceback for a user's mistake."""

import sys

from ..formats.errors import printable

EXPECTED_ERRORS = (ValueError, OSError, MemoryError)


def say(message: str) -> None:
    """Tell the user something on standard error, which keeps a pipe clean."""
    print(printable(f"rasterlab: {' '.join(message.splitlines())}"), file=sys.stderr)


def describe(error: BaseException) -> str:
    if isinstance(error, MemoryError):
        return "there is not enough memory; try a smaller picture or fewer samples"
    if isinstance(error, OSError) and error.filename:
        return f"{error.filename}: {error.strerror}"
    return str(error)
