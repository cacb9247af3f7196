"""The standard streams, any of which may be closed, full, or a pipe that nobody reads."""

import errno
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import BinaryIO, TextIO


def standard_input() -> BinaryIO:
    if sys.stdin is None:
        raise OSError(errno.EBADF, "is closed", "standard input")
    return sys.stdin.buffer


def show(text: str) -> None:
    """Print a result."""
    with _writing(sys.stdout, "standard output") as stream:
        encoding = stream.encoding or "utf-8"
        print(text.encode(encoding, "backslashreplace").decode(encoding), file=stream)


def pipe(data: bytes) -> None:
    with _writing(sys.stdout, "standard output") as stream:
        rest = memoryview(data)
        while rest:  # an unbuffered stream may take only a part, and not complain
            rest = rest[stream.buffer.write(rest) or 0 :]


def remark(text: str) -> None:
    """Print on standard error. If that fails, there is nowhere left to say so."""
    with suppress(OSError), _writing(sys.stderr, "standard error") as stream:
        print(text, file=stream)


def is_terminal(stream: TextIO | None) -> bool:
    return stream is not None and stream.isatty()


@contextmanager
def _writing(stream: TextIO | None, name: str) -> Iterator[TextIO]:
    if stream is None:
        raise OSError(errno.EBADF, "is closed", name)
    try:
        yield stream
        stream.flush()
    except OSError as error:
        # Or Python's own last flush would fail again, with a message and a status of its own.
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
        raise OSError(error.errno, error.strerror, name) from None
