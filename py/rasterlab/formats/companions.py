"""Finding the files that a model names, without letting it read anything else.

Paths in model files were written on someone else's computer: with backslashes, in another letter
case, or under `C:\\Users`. Nothing here opens a URL.
"""

import os
import unicodedata
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import islice
from pathlib import Path

from ..core.limits import MAX_ZIP_ENTRIES

_TEXTURE_FOLDERS = ("textures", "texture", "tex", "maps", "images", "materials")
"""Where downloads keep images when these lie beside the model's folder rather than in it."""


class Companions:
    """The files that came with a model.

    Args:
        home: The model's folder; None for a model that has no place on disk.
        folders: Further folders to search, at any depth.
        fence: The model may read only in or below this and `folders`.
    """

    def __init__(self, home: Path | None, folders: Sequence[Path], fence: Path | None) -> None:
        self.home = home
        self._folders = list(folders)
        self._allowed = [*folders, fence] if fence else self._folders
        self._listings: dict[Path, dict[str, Path]] = {}

    def find(self, reference: str, beside: Path | None = None) -> Path | None:
        """The file that `reference` means, when written in a file in the folder `beside`."""
        parts = path_parts(reference)
        if not parts or "\0" in reference:
            return None
        folder = beside or self.home
        written = self._follow(folder, reference.replace("\\", "/")) if folder else None
        return written or self._by_last_parts([_folded(part) for part in parts])

    def find_any(self, references: Iterable[str], beside: Path | None = None) -> Path | None:
        """The file that the first of several readings of a name means."""
        return next(filter(None, (self.find(name, beside) for name in references)), None)

    def _follow(self, folder: Path, reference: str) -> Path | None:
        """The path as written, ignoring letter case only where nothing matches exactly."""
        target = Path(os.path.normpath(folder / reference))
        path = next((root for root in self._allowed if target.is_relative_to(root)), None)
        if path is None:
            return None
        for part in target.relative_to(path).parts:
            if os.path.exists(path / part):
                path /= part
            elif (path := self._listing(path).get(_folded(part))) is None:
                return None
        return path if self._may_read(path) else None

    def _by_last_parts(self, wanted: list[str]) -> Path | None:
        """The file of that name whose folders agree best with `wanted`, then the nearest."""

        def agreement(path: Path) -> int:
            pairs = zip(reversed(wanted), map(_folded, reversed(path.parts)), strict=False)
            return next((n for n, (a, b) in enumerate(pairs) if a != b), len(wanted))

        namesakes = filter(self._may_read, self._by_name.get(wanted[-1], ()))
        return max(namesakes, key=agreement, default=None)

    @cached_property
    def _by_name(self) -> dict[str, list[Path]]:
        # Other folders beside the model's hold other models, whose files may share a name.
        searched = self._folders
        if self.home:
            siblings = self._listing(self.home.parent)
            textures = [siblings[name] for name in _TEXTURE_FOLDERS if name in siblings]
            searched = [self.home, *searched, *filter(self._is_allowed, textures)]
        by_name: dict[str, list[Path]] = {}
        for folder in searched:
            for path in islice(entries_below(folder), 2 * MAX_ZIP_ENTRIES):
                by_name.setdefault(_folded(path.name), []).append(path)
        return by_name

    def _listing(self, folder: Path) -> dict[str, Path]:
        if folder not in self._listings:
            self._listings[folder] = {_folded(path.name): path for path in _entries(folder)}
        return self._listings[folder]

    def _is_allowed(self, path: Path) -> bool:
        real = Path(os.path.realpath(path))
        return any(real.is_relative_to(root) for root in self._allowed)

    def _may_read(self, path: Path) -> bool:
        return self._is_allowed(path) and os.path.isfile(path)


def path_parts(reference: str) -> list[str]:
    """`"C:\\shed\\roof.png"` gives `["C:", "shed", "roof.png"]`."""
    return [part for part in reference.replace("\\", "/").split("/") if part not in ("", ".")]


def entries_below(folder: Path) -> Iterator[Path]:
    """What a folder holds, nearest first, without hidden files or what is in linked folders."""
    waiting = deque([folder])
    while waiting:
        for path in _entries(waiting.popleft()):
            if not path.name.startswith((".", "__MACOSX")):
                yield path
                if os.path.isdir(path) and not os.path.islink(path):
                    waiting.append(path)


def _entries(folder: Path) -> list[Path]:
    try:
        return [folder / name for name in sorted(os.listdir(folder))]
    except OSError:
        return []


def _folded(name: str) -> str:
    # macOS stores accented letters in file names decomposed.
    return unicodedata.normalize("NFC", name).casefold()
