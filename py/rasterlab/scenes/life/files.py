"""Patterns as text: RLE (golly.sourceforge.net/Help/formats.html) and the LifeWiki's .cells."""

import re
from dataclasses import dataclass, replace

import numpy as np

from ...core.arguments import Array
from .board import LONGEST_SIDE, USUAL_SIDE, Board
from .rule import CONWAY, Rule

Lines = list[tuple[int, str]]
"""Line numbers, each with its text."""

LONGEST_COUNT = 7
"""Digits."""
_LINE_LENGTH = 70
_HEADER = re.compile(r"x\s*=\s*\d+[\s,]*y\s*=\s*\d+[\s,]*(?:rule\s*=(.*))?", re.IGNORECASE)
_OTHER_FORMATS = {"#Life 1.0": "Life 1.05 or 1.06", "[M2]": "macrocell", "#MCell": "MCell"}


@dataclass(frozen=True)
class BoardShape:
    """The board that a pattern asks for. A side of 0 is of any length."""

    width: int
    height: int
    wraps: bool


@dataclass(frozen=True)
class Pattern:
    cells: Array
    """(H, W) bool."""
    rule: Rule = CONWAY
    generation: int = 0
    grid: BoardShape | None = None
    corner: tuple[int, int] | None = None
    """Where its top left cell lies, from the middle of `grid`."""


def read_pattern(text: str, filename: str = "") -> Pattern:
    """RLE or .cells, whichever `text` is. A `ValueError` names the file, the line and the cause."""
    lines = list(enumerate(map(str.strip, text.removeprefix("\ufeff").splitlines()), start=1))
    try:
        return _read(lines)
    except ValueError as error:
        raise ValueError(f"{filename or 'The pasted text'}: {error}") from None


def _read(lines: Lines) -> Pattern:
    content = [(number, line) for number, line in lines if line and line[0] not in "#!"]
    if not content:
        raise ValueError("there is no pattern in it")
    for start, name in _OTHER_FORMATS.items():
        if any(line.startswith(start) for _, line in lines[: content[0][0]]):
            raise ValueError(f"this is the {name} format; save it as RLE")
    if re.search(r"^x\s*=|^[\dbo]*[$!]|^[\dbo$]*[\db][\dbo$]*$", content[0][1], re.IGNORECASE):
        return _read_rle(lines, first=content[0][0] - 1)
    return _read_cells(lines[content[0][0] - 1 : content[-1][0]])


def _read_cells(lines: Lines) -> Pattern:
    rows = [(number, line) for number, line in lines if not line.startswith(("!", "#"))]
    _refuse_any(r"[^.Oo*]", rows, ". for a dead cell or O for a live one")
    width = max(len(row) for _, row in rows)
    _check_size(width, len(rows))
    letters = "".join(row.ljust(width, ".") for _, row in rows).encode()
    return Pattern(np.frombuffer(letters, np.uint8).reshape(-1, width) != ord("."))


def _read_rle(lines: Lines, first: int) -> Pattern:
    comments = "\n".join(line for _, line in lines[:first])
    number, line = lines[first]
    rule_text = "".join(re.findall(r"^#r\s+(\S+)$", comments, re.MULTILINE)[-1:])
    if line[0] in "xX":
        if not (header := _HEADER.fullmatch(line)):
            raise ValueError(f"line {number}: wanted x = WIDTH, y = HEIGHT, got {line[:40]!r}")
        rule_text, first = (header[1] or rule_text).strip(), first + 1
    name, _, grid_text = rule_text.partition(":")
    # LifeHistory is Life with marks on the cells. Its odd states are the live ones.
    has_marks = name.lower() == "lifehistory"
    try:
        rule = Rule.parse(name) if name and not has_marks else CONWAY
        grid = _grid(grid_text) if grid_text else None
    except ValueError as error:
        raise ValueError(f"line {number}: {error}") from None

    dead, live = ("b.BD", "oACE") if has_marks else ("bB.", "oOAxyz")
    runs = _up_to_the_end(lines[first:])
    _refuse_any(rf"[^0-9\s${dead}{live}]", runs, "a count, b, o, $ or !")
    pattern = Pattern(_decoded("".join("".join(run.split()) for _, run in runs), live), rule)
    if found := re.search(r"^#CXRLE.*\bGen\s*=\s*(\d{1,30})\b", comments, re.MULTILINE):
        pattern = replace(pattern, generation=int(found[1]))
    if found := re.search(
        r"^#CXRLE.*\bPos\s*=\s*(-?\d{1,9}),(-?\d{1,9})\b", comments, re.MULTILINE
    ):
        pattern = replace(pattern, corner=(int(found[1]), int(found[2])))
    return replace(pattern, grid=grid)


def _grid(text: str) -> BoardShape:
    """From what follows the colon in a rule such as `B3/S23:T40,30`."""
    if not (found := re.fullmatch(r"([TP])(\d{1,9})(?:,\s*(\d{1,9}))?", text.strip().upper())):
        raise ValueError(f"wanted a plain torus (:T40,30) or plane (:P40,30), got :{text[:40]}")
    grid = BoardShape(int(found[2]), int(found[3] or found[2]), wraps=found[1] == "T")
    _check_size(grid.width, grid.height)
    return grid


def _up_to_the_end(lines: Lines) -> Lines:
    """The lines of runs. Whatever follows the `!` is comment."""
    runs = []
    for number, line in lines:
        if not line.startswith("#"):
            before, end, _ = line.partition("!")
            runs.append((number, before))
            if end:
                return runs
    raise ValueError("the pattern has no ! at its end, so it may have been cut short")


def _decoded(runs: str, live: str) -> Array:
    """The cells that runs such as `b2o$2o$bo` spell. A count repeats the tag after it."""
    if re.search(rf"\d{{{LONGEST_COUNT + 1}}}", runs):
        raise ValueError(f"a run is longer than the largest board, {LONGEST_SIDE:,} cells a side")
    letters = np.frombuffer(f"{runs}$".encode(), np.uint8)
    tag_at = np.flatnonzero((letters < ord("0")) | (letters > ord("9")))
    digits = np.diff(tag_at, prepend=-1) - 1
    counts = (digits == 0).astype(np.int64)
    for place in range(digits.max()):
        is_long = digits > place
        counts[is_long] += (letters[tag_at[is_long] - 1 - place] - ord("0")) * np.int64(10**place)

    tags = letters[tag_at]
    ends_row, is_live = tags == ord("$"), np.isin(tags, list(live.encode()))
    passed = np.cumsum(counts * ~ends_row)
    stop = (passed - np.maximum.accumulate(passed * ends_row))[is_live]
    y = np.cumsum(counts * ends_row)[is_live]
    width, height = int(stop.max(initial=0)), int(y.max(initial=-1)) + 1
    _check_size(width, height)
    # Mark where each live run starts and stops; a running parity then fills it in.
    flips = np.zeros((height, width + 1), bool)
    for x in (stop - counts[is_live], stop):
        np.logical_xor.at(flips, (y.astype(np.intp), x.astype(np.intp)), True)
    return np.logical_xor.accumulate(flips, axis=1)[:, :width]


def _refuse_any(unwanted: str, lines: Lines, wanted: str) -> None:
    search = re.compile(unwanted).search
    for number, line in lines:
        if found := search(line):
            raise ValueError(f"line {number}: wanted {wanted}, got {found[0]!r}")


def _check_size(width: int, height: int) -> None:
    if max(width, height) > LONGEST_SIDE:
        raise ValueError(
            f"it needs {width:,} x {height:,} cells; the largest board has {LONGEST_SIDE:,} a side"
        )


def extent(cells: Array) -> tuple[slice, slice]:
    """The rows and columns of the least box that holds every live cell."""
    rows, columns = (np.flatnonzero(cells.any(axis)).tolist() for axis in (1, 0))
    if not rows:
        return slice(0, 0), slice(0, 0)
    return slice(rows[0], rows[-1] + 1), slice(columns[0], columns[-1] + 1)


def write_rle(board: Board) -> str:
    """The live cells, and the board too if it matters: if it is small, or they reach its edge."""
    cells, rule, notes = board.cells, str(board.rule), ""
    if min(cells.shape) < USUAL_SIDE or cells[[0, -1]].any() or cells[:, [0, -1]].any():
        rule += f":{'T' if board.wraps else 'P'}{board.width},{board.height}"
        notes += f" Pos={-(board.width // 2)},{-(board.height // 2)}"
    else:
        cells = cells[extent(cells)]
    if board.generation:
        notes += f" Gen={board.generation}"
    header = [f"#CXRLE{notes}"] if notes else []
    header.append(f"x = {cells.shape[1]}, y = {cells.shape[0]}, rule = {rule}")
    runs = "$".join(map(_runs_of, cells)).rstrip("$")
    runs = re.sub(r"\${2,}", lambda ends: f"{len(ends[0])}$", runs) + "!"
    return "\n".join([*header, *re.findall(rf".{{0,{_LINE_LENGTH - 1}}}\D", runs), ""])


def _runs_of(row: Array) -> str:
    lengths = np.diff(np.flatnonzero(np.diff(row, prepend=False, append=False)), prepend=0)
    return "".join(
        f"{n if n > 1 else ''}{'bo'[i % 2]}" for i, n in enumerate(lengths.tolist()) if n
    )
