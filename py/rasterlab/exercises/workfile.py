"""All of a student's work as one .py: a line that names the format, then a cell for each exercise.

Editors know `# %%` as the start of a cell. Progress is not written, since checking gives it again.
"""

import re
from collections.abc import Mapping
from typing import NamedTuple

from .steps import EXERCISES

VERSION = 1
HEADING = f"""\
# rasterlab exercises, format {VERSION}
# To go on, open this file in the playground. To check it, run: rasterlab check FILE
"""
MOST_CHARACTERS = 1_000_000

_FORMAT = re.compile(r"^# rasterlab exercises, format (\d+)", re.MULTILINE)
_CELL = re.compile(r"#\s*%%\s*exercise:\s*(\S+)\s*$")
_CELL_LIKE = re.compile(r"^(#+\s*%%\s*exercise:)", re.MULTILINE)
"""A student's own line of this kind gains a `#` in the file, and loses it again when read."""


class Cell(NamedTuple):
    text: str
    lines: list[int]
    """The file's line number for each line of the text."""


def write(texts: Mapping[str, str]) -> str:
    """Exercises with no text are written with their starters, to be done in any editor."""
    cells = (
        f"# %% exercise: {name}\n" + _CELL_LIKE.sub(r"#\1", texts.get(name, exercise.starter))
        for name, exercise in EXERCISES.items()
    )
    return "\n\n".join([HEADING, *(cell.rstrip() + "\n" for cell in cells)])


def read(source: str) -> dict[str, Cell]:
    """By exercise. What was added above the cells, such as imports, joins the first exercise."""
    if len(source) > MOST_CHARACTERS:
        raise ValueError(f"it has more than {MOST_CHARACTERS:,} characters")
    source = re.sub(r"\r\n?", "\n", source.removeprefix("\ufeff"))
    stated = _FORMAT.search(source)
    if not stated:
        raise ValueError(f"it lacks the line '{HEADING.splitlines()[0]}'")
    if int(stated[1]) != VERSION:
        raise ValueError(f"it is in format {stated[1]}, and this rasterlab reads format {VERSION}")

    preamble: list[tuple[int, str]] = []
    cells: dict[str, list[tuple[int, str]]] = {}
    current = preamble
    for number, line in enumerate(source.split("\n"), 1):
        if marker := _CELL.match(line):
            name = marker[1]
            if name not in EXERCISES:
                raise ValueError(f"line {number}: there is no exercise called {name!r}")
            if name in cells:
                raise ValueError(f"line {number}: the exercise {name!r} is here a second time")
            current = cells[name] = []
        elif cells or line not in HEADING.splitlines():
            current.append((number, line[1:] if _CELL_LIKE.match(line) else line))
    if not cells:
        raise ValueError("it has no line such as '# %% exercise: line' to start an exercise")
    if preamble := _trimmed(preamble):
        first = next(iter(EXERCISES))
        cells[first] = preamble + cells.get(first, [])
    return {name: _cell(_trimmed(lines)) for name, lines in cells.items()}


def _trimmed(lines: list[tuple[int, str]]) -> list[tuple[int, str]]:
    filled = [index for index, (_, line) in enumerate(lines) if line.strip()]
    return lines[filled[0] : filled[-1] + 1] if filled else []


def _cell(lines: list[tuple[int, str]]) -> Cell:
    return Cell("".join(f"{line}\n" for _, line in lines), [number for number, _ in lines])
