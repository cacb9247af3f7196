"""Machine code on disk, so that a new process need neither trace nor compile.

A file is named after the SHA-256 of its key. It holds the SHA-256 of that name and the code, then
the code. Code is run from here, so the folder must belong to the user and be closed to all others.
"""

import hashlib
import os
import stat
import sys
import time
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from types import FunctionType
from typing import Any

import numpy as np

from .fingerprint import IMPORT_TIME, PACKAGE

MOST_BYTES = 32 << 20
_FOLDER_NAME = "kernels-1"
"""The number is that of the format."""
_DIGEST_BYTES = 32
_DAY = 24 * 3600


def read(key: str) -> bytes | None:
    """The code that was kept for `key`, if it is there and whole."""
    if folder := _folder():
        name = _name_of(key)
        with suppress(OSError), open(path := os.path.join(folder, name), "rb") as file:
            digest, code = file.read(_DIGEST_BYTES), file.read()
            if digest == _digest_of(name, code):
                if os.stat(path).st_mtime < time.time() - _DAY:
                    with suppress(OSError):
                        os.utime(path)  # what is in use is the last to go
                return code
    return None


def write(key: str, code: bytes) -> None:
    """Keep `code`, if the disk lets us. Other processes see all of it or nothing."""
    if folder := _folder():
        name = _name_of(key)
        draft = os.path.join(folder, f"{name}.{os.urandom(8).hex()}")
        with suppress(OSError):
            _make_room(folder, MOST_BYTES - len(code))
            with open(draft, "xb") as file:
                file.write(_digest_of(name, code) + code)
            os.replace(draft, os.path.join(folder, name))


def source_key(layout: Any) -> str | None:
    """A key for a trace that depends on nothing but this package's own source, and `layout`."""
    try:
        return _sources() and f"{_sources()} {_spelled(layout)}"
    except LookupError:
        return None


def _spelled(part: Any) -> str:
    if type(part) is tuple:
        return f"({','.join(map(_spelled, part))})"
    if isinstance(part, type | FunctionType):
        home = part.__module__.partition(".")[0]
        if home in (PACKAGE, "numpy", "builtins") and "<" not in part.__qualname__:
            return f"{part.__module__}.{part.__qualname__}"
    elif part is None or isinstance(part, int | str | bytes | np.dtype):
        return repr(part)
    raise LookupError(part)


@cache
def _sources() -> str | None:
    """When each file of the package last changed. None if one has since it was imported."""
    root = os.path.dirname(os.path.dirname(__file__))
    try:
        files = sorted(_files_in(root))
    except OSError:  # as in a zip file
        return None
    if max(changed for *_, changed in files) > IMPORT_TIME:
        return None
    return _name_of(f"{sys.version} {np.__version__} {files}")


def _files_in(folder: str) -> Iterator[tuple[str, int, int, int]]:
    for entry in os.scandir(folder):
        if entry.name.endswith((".py", ".pyc")):
            status = entry.stat()
            yield entry.path, status.st_size, status.st_mtime_ns, status.st_ctime_ns
        elif entry.is_dir() and entry.name != "__pycache__":
            yield from _files_in(entry.path)


@cache
def _folder() -> str | None:
    for parent in _places():
        folder = os.path.join(parent, _FOLDER_NAME)
        with suppress(OSError):
            os.makedirs(parent, 0o700, exist_ok=True)
            os.makedirs(folder, 0o700, exist_ok=True)
            if _is_private(parent) and _is_private(folder) and os.access(folder, os.W_OK):
                return folder
    return None


def _places() -> Iterator[str]:
    """The user's cache folder and, in case that is read-only, a temporary one."""
    home = os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache")
    if os.path.isabs(home):
        yield os.path.join(home, PACKAGE)
    if sys.platform != "win32":
        yield os.path.join(os.environ.get("TMPDIR") or "/tmp", f"{PACKAGE}-{os.getuid()}")


def _is_private(folder: str) -> bool:
    if sys.platform == "win32":  # where a folder in the user's profile is
        return True
    status = os.lstat(folder)
    is_shared = status.st_mode & (stat.S_IWGRP | stat.S_IWOTH)
    return stat.S_ISDIR(status.st_mode) and status.st_uid == os.getuid() and not is_shared


def _make_room(folder: str, most_bytes: int) -> None:
    files = []
    for entry in os.scandir(folder):
        with suppress(FileNotFoundError):  # another process is at it too
            files.append((entry.stat().st_mtime, entry.stat().st_size, entry.path))
    total = 0
    for _, size, path in sorted(files, reverse=True):
        total += size
        if total > most_bytes:
            with suppress(FileNotFoundError):
                os.remove(path)


def _name_of(key: str) -> str:
    return hashlib.sha256(key.encode(errors="backslashreplace")).hexdigest()


def _digest_of(name: str, code: bytes) -> bytes:
    return hashlib.sha256(name.encode() + code).digest()
