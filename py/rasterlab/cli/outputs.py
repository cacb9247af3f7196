"""Where results go. Paths are checked before any work, and again when all inputs are known."""

import os
import sys
from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

from ..formats.drafts import Drafts, check_not_read_only, is_stream
from ..formats.errors import printable
from . import inputs, streams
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


def check_writable(paths: Collection[str]) -> None:
    """Refuse outputs that can't be written, or that would replace one another or an input."""
    read = inputs.among(path for path in paths if path != PIPE)
    taken = set()
    for path in paths:
        place = inputs.identity(1 if path == PIPE else path) or os.path.realpath(path)
        if path in read:
            raise UsageError(describe_clash(path))
        if place in taken and path != os.devnull:
            raise UsageError(f"{path}: is also another output")
        taken.add(place)
        if path == PIPE:
            if streams.is_terminal(sys.stdout):
                raise UsageError("an image can't go to a terminal; name a file or use a pipe")
        elif os.path.isdir(path):
            raise UsageError(f"{path}: is a folder")
        elif not os.path.isdir(folder := os.path.dirname(path) or "."):
            raise UsageError(f"{path}: there is no folder {folder}")
        else:
            check_not_read_only(path)


def describe_clash(path: str) -> str:
    return f"{path}: is also an input, such as a texture; write to another name"


@contextmanager
def together() -> Iterator[Drafts]:
    """Drafts that replace their files at the end, unless one of those has been read by then."""
    with Drafts() as drafts:
        yield drafts
        check_writable(drafts.waiting)


def deliver(files: Mapping[str, bytes]) -> None:
    """Write all the files or none. Streams come last, since what they get can't be taken back."""
    check_writable(files)
    with Drafts() as drafts:
        for path in sorted(files, key=lambda path: path == PIPE or is_stream(path)):
            if path == PIPE:
                streams.pipe(files[path])
            else:
                drafts.write(path, files[path])


def announce(path: str, details: str, is_piping: bool = False) -> None:
    """Say what was written: on standard output, unless an image is going there or it is closed."""
    if path != PIPE:
        tell = streams.remark if is_piping or sys.stdout is None else streams.show
        tell(printable(f"wrote {path} ({details})"))


def is_standard_output(path: str) -> bool:
    return path in (PIPE, "/dev/stdout", "/dev/fd/1")
