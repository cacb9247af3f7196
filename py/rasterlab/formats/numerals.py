"""Rows of numbers as programs and people write them."""

import re
from dataclasses import dataclass

import numpy as np

from ..core.arguments import Array
from .text import NEWLINE, SPACE

# Windows' C library writes NaN and infinity as 1.#QNAN, -1.#IND and 1.#INF.
COMMENT = re.compile(rb"#(?!(?<=1\.#)(?:[QS]NAN|IND|INF))[^\n]*")
_REMARK = re.compile(COMMENT.pattern + rb"|(?://|[{!%]|; *[A-Za-z]|(?i:comment|obj_info))[^\n]*")


@dataclass(frozen=True)
class Rows:
    """The N numbers on L lines. A word that is not a number is NaN."""

    values: Array
    """(N,)"""
    counts: Array
    """(L,)"""

    @property
    def firsts(self) -> Array:
        """(L,) where each line's numbers start in `values`."""
        return np.asarray(np.cumsum(self.counts) - self.counts)

    def columns(self, start: int, stop: int, missing: float = np.nan) -> Array:
        """(L, stop - start) those numbers of each line; `missing` where a line is too short."""
        if len(self.counts) and stop <= self.counts.min() == self.counts.max():
            return self.values.reshape(len(self.counts), -1)[:, start:stop]
        wanted = np.arange(start, stop)
        places = np.where(wanted < self.counts[:, None], self.firsts[:, None] + wanted, -1)
        return np.asarray(np.append(self.values, missing)[places])


def without_remarks(lines: bytes) -> bytes:
    """For formats that have no comments among their numbers, where people write them anyway."""
    is_plain = not lines.translate(None, b"0123456789.,+-eE \n")
    return lines if is_plain else _REMARK.sub(b"", lines)


def read_rows(lines: bytes, width: int) -> Rows:
    """The numbers on `lines`, each of which ends in a newline and should hold `width` or more."""
    lines = lines.replace(b";", b" ")
    if b"," in lines:
        lines = _without_commas(lines, width)
    starts = word_starts(lines)
    return Rows(read_numbers(lines, len(starts), np.float64), count_per_line(lines, starts))


def read_numbers(words: bytes, count: int, dtype: type[np.generic]) -> Array:
    """The `count` words as `dtype`, or as floats with NaNs if some word doesn't fit that."""
    try:
        # Old numpy stops at a bad word without an error, and so never reaches the last 0.
        values = np.fromstring(words + b" 0", dtype, sep=" ")
        if len(values) == count + 1:
            return values[:-1]
    except (ValueError, DeprecationWarning):
        pass
    spaced = np.maximum(np.frombuffer(words, np.uint8), SPACE).tobytes()
    return np.fromiter(map(_number, spaced.split()), np.float64, count)


def word_starts(lines: bytes) -> Array:
    """Where each word starts: `b" 12 3"` gives `[1, 4]`."""
    is_blank = np.frombuffer(b" " + lines, np.uint8) <= SPACE
    return np.flatnonzero(is_blank[:-1] > is_blank[1:])


def count_per_line(lines: bytes, places: Array) -> Array:
    """(L,) how many of the sorted `places` lie on each line."""
    ends = np.flatnonzero(np.frombuffer(lines, np.uint8) == NEWLINE)
    return np.diff(np.searchsorted(places, ends), prepend=0)


def _number(word: bytes) -> float:
    try:
        return float(word.lower().replace(b"d", b"e"))  # Fortran writes 1.5D+03
    except ValueError:
        return np.nan


def _without_commas(lines: bytes, width: int) -> bytes:
    """Each comma as the decimal point or the separator that it stands for.

    A comma beside a space separates: `1, 2, 3`. One inside a word is a decimal point, `1,5 2 3`,
    unless that leaves the line short of numbers: `1,2,3` and `1.5,2, 3`.
    """
    letters = np.frombuffer(b" " + lines, np.uint8).copy()
    commas = np.flatnonzero(letters == ord(","))
    is_inside = (letters[commas - 1] > SPACE) & (letters[commas + 1] > SPACE)
    letters[commas[~is_inside]] = SPACE
    lines, commas = letters.tobytes(), commas[is_inside]

    words = count_per_line(lines, word_starts(lines))
    has_point = count_per_line(lines, np.flatnonzero(letters == ord("."))) > 0
    comma_counts = count_per_line(lines, commas)
    separates = (words < width) & (has_point | (words == 1))
    # `1,5,2,5,3,5` could be read either way, so it is left unreadable.
    separates &= has_point | (comma_counts != 2 * width - 1)
    letters[commas] = np.where(np.repeat(separates, comma_counts), SPACE, ord("."))
    return letters.tobytes()
