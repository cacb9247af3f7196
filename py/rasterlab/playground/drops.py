"""The files that the user gave, in one drop or several, laid out as one folder."""

import os
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path, PurePath

from ..formats.bundles import Unpacker, is_zip
from ..formats.companions import agreement, entries_below, folded

Files = dict[PurePath, Path]
"""Where each file is, by the path that the user knows it by."""


def files_in(drop: Path, scratch: Path, unpacker: Unpacker) -> Files:
    """The files of one drop. A zip is unpacked in `scratch`, and counts as a folder of its name."""
    files: Files = {}
    for path in filter(os.path.isfile, entries_below(drop)):
        name = path.relative_to(drop)
        if not is_zip(path):
            files[name] = path
            continue
        with path.open("rb") as file:
            unpacker.unpack(file, name.as_posix(), scratch / name)
        inside = filter(os.path.isfile, entries_below(scratch / name))
        files |= {inner.relative_to(scratch): inner for inner in inside}
    return files


def with_additions(files: Files, additions: Files) -> tuple[Files, list[str]]:
    """`files`, where each addition replaces the file of its name; and a note for each that did."""
    merged, notes = dict(files), []
    existing = _by_name(files)
    for name, added in _by_name(additions).items():
        for path in added:
            # Additions that share a name are told apart by their folders.
            replaced = _closest(path, existing[name], least=1 if len(added) == 1 else 2)
            if len({files[old].stat().st_size for old in replaced}) > 1:
                raise ValueError(
                    f"{path} could replace {replaced[0]} or {replaced[1]}. "
                    "Open it in a folder of the same name as the one that you mean."
                )
            merged |= dict.fromkeys(replaced or [path], additions[path])
            notes += [f"{old} is replaced by the new {path}." for old in replaced]
    return merged, notes


def with_fallbacks(files: Files, fallbacks: Files) -> Files:
    """`files`, and those of `fallbacks` whose names they lack."""
    taken = _by_name(files)
    return {
        path: file for path, file in fallbacks.items() if folded(path.name) not in taken
    } | files


def lay_out(files: Files, folder: Path) -> None:
    """Fill `folder` with links, so that a file which no model names is never read."""
    for path, file in files.items():
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).symlink_to(file)


def _by_name(paths: Iterable[PurePath]) -> defaultdict[str, list[PurePath]]:
    by_name = defaultdict(list)
    for path in paths:
        by_name[folded(path.name)].append(path)
    return by_name


def _closest(path: PurePath, namesakes: list[PurePath], least: int) -> list[PurePath]:
    """The namesakes whose last parts agree best with `path`, if in at least `least` of them."""
    scores = {other: agreement(path.parts, other.parts) for other in namesakes}
    best = max([least, *scores.values()])
    return [other for other, score in scores.items() if score == best]
