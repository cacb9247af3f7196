"""Finding the files that a model names, without letting it read anything else.

Paths in model files were written on someone else's computer: with backslashes, in another letter
case, or under `C:\\Users`. Nothing here opens a URL.
"""

import os
import sys
import unicodedata
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import islice
from pathlib import Path

from ..core.limits import MAX_ZIP_ENTRIES

_TEXTURE_FOLDERS = ("textures", "texture", "tex", "maps", "materials", "material")
"""Where downloads keep images beside the model's folder. Not `images`, which may hold anything."""
_ADVICE = "; if it is outside the model's folder, allow its own with --folder or folders="

FOUND_EVENT = "rasterlab.companion"
"""The audit event, with its path, for each file that a model names, whether or not it is read."""


class Companions:
    """The files that came with a model: in its folder and below, or in a texture folder beside it.

    Args:
        home: The model's folder; None for a model that has no place on disk.
        folders: Further folders that the user allows, at any depth.
        bundle: The folder or unpacked zip that was opened, all of which belongs to the model.
        is_sealed: What lies beside the bundle is unrelated to it, as for an unpacked zip.
    """

    def __init__(
        self,
        home: Path | None,
        folders: Sequence[Path],
        bundle: Path | None = None,
        is_sealed: bool = False,
    ) -> None:
        self.home = home
        self._allowed = [folder for folder in (home, bundle, *folders) if folder]
        if home and not is_sealed:
            names = (name for name in _names_in(home.parent) if name.lower() in _TEXTURE_FOLDERS)
            self._allowed += [home.parent / name for name in names]
        self._listings: dict[Path, dict[str, Path]] = {}
        is_all_in_reach = is_sealed or (home and any(map(home.is_relative_to, folders)))
        self.advice = "" if is_all_in_reach else _ADVICE
        """How to allow more folders, to end a message about a missing file."""

    def find(self, reference: str, beside: Path | None = None) -> Path | None:
        """The file that `reference` means, when written in a file in the folder `beside`."""
        parts = path_parts(reference)
        if not parts or "\0" in reference:
            return None
        folder = beside or self.home
        written = self._follow(folder, reference.replace("\\", "/")) if folder else None
        found = written or self._by_last_parts(parts)
        if found:
            sys.audit(FOUND_EVENT, found)
        return found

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
            elif (path := self._listing(path).get(folded(part))) is None:
                return None
        return path if self._may_read(path) else None

    def _by_last_parts(self, wanted: list[str]) -> Path | None:
        """The file of that name whose folders agree best with `wanted`, then the nearest."""
        namesakes = filter(self._may_read, self._by_name.get(folded(wanted[-1]), ()))
        return max(namesakes, key=lambda path: agreement(wanted, path.parts), default=None)

    @cached_property
    def _by_name(self) -> dict[str, list[Path]]:
        by_name: dict[str, list[Path]] = {}
        for folder in dict.fromkeys(self._allowed):
            for path in islice(entries_below(folder), 2 * MAX_ZIP_ENTRIES):
                by_name.setdefault(folded(path.name), []).append(path)
        return by_name

    def _listing(self, folder: Path) -> dict[str, Path]:
        if folder not in self._listings:
            self._listings[folder] = {folded(path.name): path for path in _entries(folder)}
        return self._listings[folder]

    def _may_read(self, path: Path) -> bool:
        real = Path(os.path.realpath(path))
        return any(map(real.is_relative_to, self._allowed)) and os.path.isfile(real)


def path_parts(reference: str) -> list[str]:
    """`"C:\\shed\\roof.png"` gives `["C:", "shed", "roof.png"]`."""
    return [part for part in reference.replace("\\", "/").split("/") if part not in ("", ".")]


def agreement(parts: Sequence[str], other_parts: Sequence[str]) -> int:
    """How many of their last parts two paths share."""
    pairs = list(zip(reversed(parts), reversed(other_parts), strict=False))
    return next((n for n, (a, b) in enumerate(pairs) if folded(a) != folded(b)), len(pairs))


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
    return [folder / name for name in _names_in(folder)]


def _names_in(folder: Path) -> list[str]:
    try:
        return sorted(os.listdir(folder))
    except OSError:
        return []


def folded(name: str) -> str:
    # macOS stores accented letters in file names decomposed.
    return unicodedata.normalize("NFC", name).casefold()
