"""Files that are written whole, and together, or not at all."""

import errno
import os
import stat
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Self

PathLike = str | os.PathLike[str]


class Drafts:
    """New content, kept in hidden files beside the files that it is to replace.

    As a context, it commits at the end, or discards if there was an error. `owner` goes into the
    hidden names, so that `sweep` can clear up after a process that was killed.
    """

    def __init__(self, owner: str = "") -> None:
        self._owner = owner
        self.waiting: dict[str, tuple[Path, Path]] = {}
        """By the path as given: its draft, and the file that the path leads to."""
        self.unwanted: list[str] = []

    @property
    def paths(self) -> list[str]:
        """All that a commit would change."""
        return [*self.waiting, *self.unwanted]

    def write(self, path: PathLike, data: bytes) -> None:
        """Write a draft. A device or a pipe can't be replaced, so it gets the data at once."""
        with _naming(path):
            if is_stream(path):
                Path(path).write_bytes(data)
                return
            check_not_read_only(path)
            target = Path(os.path.realpath(path))
            draft = target.with_name(f".rasterlab-{self._owner}{os.urandom(8).hex()}.part")
            self.waiting[os.fspath(path)] = draft, target
            with open(draft, "xb") as file:
                file.write(data)
            if target.exists():
                draft.chmod(stat.S_IMODE(target.stat().st_mode))

    def remove(self, path: PathLike) -> None:
        """Have a commit remove a file that the new ones make obsolete."""
        check_not_read_only(path)
        self.unwanted.append(os.fspath(path))

    def commit(self) -> None:
        """Put every draft in its place. If one can't be, those before it are taken back."""
        begun: list[tuple[Path, Path, Path | None]] = []
        try:
            for path, (draft, target) in self.waiting.items():
                with _naming(path):
                    is_at_risk = len(self.waiting) > 1 and target.exists()
                    former = draft.with_suffix(".old") if is_at_risk else None
                    begun.append((draft, target, former))
                    if former:
                        _keep_as(target, former)
                    draft.replace(target)
        except BaseException:
            for draft, target, former in begun:
                if len(self.waiting) > 1 and not draft.exists():
                    former.replace(target) if former else target.unlink()
            raise
        else:
            for path in self.unwanted:
                _remove(Path(path))
        finally:
            for _, _, former in begun:
                _remove(former)
            self.discard()

    def discard(self) -> None:
        for draft, _ in self.waiting.values():
            _remove(draft)
        self.waiting, self.unwanted = {}, []

    def __enter__(self) -> Self:
        return self

    def __exit__(self, failure: type[BaseException] | None, *_: object) -> None:
        try:
            if failure is None:
                self.commit()
        finally:
            self.discard()


def write_atomically(path: PathLike, data: bytes) -> None:
    """Write a file so that, whatever happens, it holds all of its old content or all of the new."""
    with Drafts() as drafts:
        drafts.write(path, data)


def sweep(folder: PathLike, owner: str = "") -> None:
    """Remove the drafts that `owner`, or by default anyone, has left in or below a folder."""
    for draft in Path(folder).rglob(f".rasterlab-{owner}*.part"):
        _remove(draft)


def is_stream(path: PathLike) -> bool:
    return os.path.exists(path) and not os.path.isfile(path)


def check_not_read_only(path: PathLike) -> None:
    """Renaming would replace such a file. Its mode counts even for root, who may write anything."""
    if os.path.isfile(path) and not (os.stat(path).st_mode & 0o222 and os.access(path, os.W_OK)):
        raise PermissionError(errno.EACCES, "is read-only", os.fspath(path))


def _keep_as(file: Path, second_name: Path) -> None:
    try:
        os.link(file, second_name)
    except (OSError, AttributeError):  # some file systems have no links, nor has Pyodide
        second_name.write_bytes(file.read_bytes())


def _remove(path: Path | None) -> None:
    if path:
        with suppress(OSError):
            path.unlink()


@contextmanager
def _naming(path: PathLike) -> Iterator[None]:
    """Errors name the user's path, not a draft."""
    try:
        yield
    except OSError as error:
        raise OSError(error.errno, error.strerror, os.fspath(path)) from None
