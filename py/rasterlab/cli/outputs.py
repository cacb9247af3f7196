"""Where results go. Every path is checked before any work is done."""

import os
import sys
from collections.abc import Iterable, Mapping
from pathlib import Path

from ..formats.errors import printable
from ..formats.writers import write_atomically
from .parsing import UsageError

PIPE = "-"


def format_of(path: str, stated: str | None, by_ending: Mapping[str, str]) -> str:
    """The stated format, or else the one that the path's ending means; the first for a pipe."""
    ending = stated or Path(path).suffix.lower().removeprefix(".")
    if path == PIPE and not stated:
        return next(iter(by_ending.values()))
    if ending not in by_ending:
        raise UsageError(f"{path}: wanted a name that ends in .{', .'.join(by_ending)}")
    return by_ending[ending]


def check_writable(paths: Iterable[str], inputs: Iterable[str | None]) -> None:
    """Refuse outputs that can't be written, or that would replace an input or one another."""
    taken = {os.path.realpath(path): "an input" for path in inputs if path and path != PIPE}
    for path in paths:
        real = os.path.realpath(path)
        if real in taken:
            raise UsageError(f"{path}: is also {taken[real]}")
        taken[real] = "another output"
        if path == PIPE:
            if sys.stdout.isatty():
                raise UsageError("an image can't go to a terminal; name a file or use a pipe")
        elif os.path.isdir(path):
            raise UsageError(f"{path}: is a folder")
        elif not os.path.isdir(folder := os.path.dirname(path) or "."):
            raise UsageError(f"{path}: there is no folder {folder}")


def deliver(path: str, data: bytes) -> None:
    if path == PIPE:
        sys.stdout.buffer.write(data)
        sys.stdout.buffer.flush()
    else:
        write_atomically(path, data)


def announce(path: str, details: str, is_piping: bool = False) -> None:
    """Say what was written: on standard output, unless an image is going there."""
    if path != PIPE:
        print(printable(f"wrote {path} ({details})"), file=sys.stderr if is_piping else sys.stdout)


def is_standard_output(path: str) -> bool:
    return path in (PIPE, "/dev/stdout", "/dev/fd/1")
