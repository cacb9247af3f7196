"""Text files as arrays: lines and the numbers on them, with no Python work per line.

A line is known by its offset in the text. Only an error turns an offset into a line number.
"""

import io
import re
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from ..core.arguments import Array
from .errors import LoadError, quoted

NEWLINE, SPACE = b"\n "
JOINED = b"\v"
"""Stands where a backslash joined two lines: a space to the parser, a line break to an editor."""

_CHUNK_BYTES = 1 << 20
_ENCODINGS = ["utf_8", "utf_32", "utf_16", "cp1252", "latin_1"]
_BLANKS = bytes.maketrans(b"\r\t\v\f\x1a", b"\n    ")
_TYPESET = {"\0": "", "\ufeff": "", "\u200b": "", "\u00a0": " ", "\u202f": " ", "\u2212": "-"}
"""What arrives with text that was pasted from a page, or with files that were joined or padded."""


def decode(data: bytes) -> str:
    """Text in any of the encodings that model files come in."""
    from charset_normalizer import from_bytes

    fits = from_bytes(data, cp_isolation=_ENCODINGS, threshold=np.inf, preemptive_behaviour=False)
    # The library ranks by how much text looks like prose, which says nothing about rows of numbers.
    return str(min(fits, key=lambda fit: _ENCODINGS.index(fit.encoding), default=""))


def tidy_lines(data: bytes) -> bytes:
    """UTF-8 in which every line follows a newline, starts with its first word and holds no tab."""
    tidy = io.BytesIO()
    tidy.write(b"\n")
    text = decode(data)
    # Piece by piece, since each step makes a copy and a file may fill much of a browser's memory.
    start = 0
    while start < len(text):
        end = text.find("\n", start + _CHUNK_BYTES) + 1 or len(text)
        piece, start = text[start:end], end
        for typeset, plain in _TYPESET.items():
            piece = piece.replace(typeset, plain)
        lines = piece.encode().replace(b"\r\n", b"\n").translate(_BLANKS)
        tidy.write(re.sub(rb"\n +", b"\n", lines).lstrip(b" "))
    return tidy.getvalue()


@dataclass(frozen=True)
class Text:
    """A file's name and its `tidy_lines`."""

    name: str
    data: bytes

    def line_number(self, offset: int) -> int:
        return self.data.count(b"\n", 0, offset) + self.data.count(JOINED, 0, offset)

    def quote(self, offset: int) -> str:
        return quoted(self.data[offset : offset + 200].partition(b"\n")[0])

    def error(self, offset: int, cause: str) -> LoadError:
        """An error that quotes the line at `offset`."""
        return LoadError(self.name, f"{cause}: {self.quote(offset)}", self.line_number(offset))

    def refuse(self, is_bad: Array | np.bool, offsets: Array, cause: str) -> None:
        """Raise an error for the first of the lines at `offsets` that is bad, if any is."""
        if is_bad.any():
            raise self.error(int(offsets[is_bad.argmax()]), cause)

    def chunks(self, start: int = 1) -> Iterator["TextLines"]:
        """Whole lines, about a megabyte at a time, so that working memory stays small."""
        while start < len(self.data):
            end = self.data.find(b"\n", start + _CHUNK_BYTES) + 1 or len(self.data)
            chunk = self.data[start:end].removesuffix(b"\n") + b"\n"
            ends = np.flatnonzero(np.frombuffer(chunk, np.uint8) == NEWLINE) + 1
            yield TextLines(chunk, np.append(0, ends), start)
            start = end


@dataclass(frozen=True)
class TextLines:
    """L consecutive lines of a `Text`, each with its newline."""

    data: bytes
    bounds: Array
    """(L + 1,) where each line starts in `data`, and where the last one ends."""
    start: int
    """Where `data` starts in the `Text`."""

    @property
    def offsets(self) -> Array:
        return self.bounds[:-1] + self.start

    def begin_with(self, keyword: bytes) -> Array:
        """(L,) whether each line's first word is `keyword`, in any letter case."""
        letters = np.frombuffer(self.data + bytes(len(keyword)), np.uint8)
        starts = self.bounds[:-1]
        after = letters[starts + len(keyword)]
        matches: Array = (after <= SPACE) | (after == ord(","))
        for place, letter in enumerate(keyword):
            matches &= letters[starts + place] | 0x20 == letter
        return matches

    def select(self, is_wanted: Array, skip: int = 0) -> bytes:
        """The wanted lines, with their first `skip` letters blanked."""
        letters = bytearray(self.data)
        starts = self.bounds[:-1][is_wanted]
        for place in range(skip):
            np.frombuffer(letters, np.uint8)[starts + place] = SPACE
        # TextLines of one kind come in long runs, so slicing runs beats masking bytes.
        edges = self.bounds[np.flatnonzero(np.diff(is_wanted, prepend=False, append=False))]
        return b"".join([letters[start:end] for start, end in edges.reshape(-1, 2).tolist()])
