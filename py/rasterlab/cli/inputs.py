"""Which files a job reads, so that no output replaces one.

Python's audit events report every file that is opened, whether by a reader or by a user's shader.
"""

import os
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from functools import cache
from typing import Any

from ..formats.companions import FOUND_EVENT


@dataclass
class Inputs:
    """Absolute paths."""

    opened: set[str] = field(default_factory=set)
    companions: set[str] = field(default_factory=set)
    """The files that models name, read or not."""


_recordings: list[Inputs] = []


@contextmanager
def recording() -> Iterator[Inputs]:
    """Note what is read meanwhile. A recording around this one is told nothing."""
    _listen()
    _recordings.append(Inputs())
    try:
        yield _recordings[-1]
    finally:
        _recordings.pop()


def current() -> Inputs:
    return _recordings[-1]


def among(paths: Iterable[str]) -> set[str]:
    """Those paths that lead to an input, by whatever name or link. Standard input is one too."""
    read: list[str | int] = [0, *current().opened, *current().companions]
    identities = set(map(identity, read)) - {None}
    return {path for path in paths if os.path.isfile(path) and identity(path) in identities}


def identity(file: str | int) -> tuple[int, int] | None:
    """What all the names of one file share; None if there is no such file."""
    with suppress(OSError, ValueError):
        status = os.stat(file)
        return status.st_dev, status.st_ino
    return None


@cache
def _listen() -> None:
    sys.addaudithook(_on_event)


def _on_event(event: str, details: tuple[Any, ...]) -> None:
    if event == "open" and _recordings:
        path, _, flags = details
        if not isinstance(path, int) and not flags & os.O_WRONLY:
            current().opened.add(os.path.abspath(os.fsdecode(path)))
    elif event == FOUND_EVENT and _recordings:
        current().companions.add(os.fspath(details[0]))
