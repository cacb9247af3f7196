"""The bulk of an OBJ file: its `v`, `vt`, `vn` and `f` lines."""

import re
from collections import defaultdict
from dataclasses import dataclass

import numpy as np

from ..core.arguments import Array
from .numerals import COMMENT, count_per_line, read_numbers, read_rows, word_starts
from .source import Source
from .text import Text, TextLines

_SLASH = ord("/")
_LARGEST_INDEX = 2**31 - 1

NOT_GIVEN = -1
NOT_LISTED = _LARGEST_INDEX


@dataclass(frozen=True)
class Geometry:
    """What the file lists, and P polygons with C corners in all. Indices count from 0."""

    positions: Array
    """(V, 3)"""
    colors: Array
    """(V, 4), NaN where a vertex has none."""
    uvs: Array
    normals: Array
    corners: Array
    """(C, 3) rows of `positions`, `uvs` and `normals`. They may lie past the end."""
    sizes: Array
    """(P,)"""
    offsets: Array
    """(P,) where each polygon's line is in the text."""


def read_geometry(text: Text, source: Source) -> Geometry:
    """Read the text a chunk at a time. It must hold at least one line."""
    pieces: defaultdict[str, list[Array]] = defaultdict(list)
    listed = np.zeros(3, np.int64)  # positions, uvs and normals in earlier chunks
    triangle_count = 0
    for lines in text.chunks():
        is_v, is_vt, is_vn, is_f = map(lines.begin_with, (b"v", b"vt", b"vn", b"f"))
        positions, colors = _vertices(text, _select(lines, is_v, 1), lines.offsets[is_v])
        uvs = read_rows(_select(lines, is_vt, 2), 2).columns(0, 2, missing=0)
        normals = read_rows(_select(lines, is_vn, 2), 3).columns(0, 3)

        offsets = lines.offsets[is_f]
        written, sizes = _faces(text, _select(lines, is_f, 1), offsets)
        is_listed = np.stack([is_v, is_vt, is_vn], axis=1)  # (L, 3)
        corners = written - 1
        if (is_relative := written < 0).any():
            so_far = np.repeat(listed + np.cumsum(is_listed, axis=0)[is_f], sizes, axis=0)
            from_end = np.where(so_far + written < 0, NOT_LISTED, so_far + written)
            is_early = is_relative[:, 0] & (from_end[:, 0] == NOT_LISTED)
            cause = "a face's index counts back past the first vertex"
            text.refuse(is_early, np.repeat(offsets, sizes), cause)
            corners = np.where(is_relative, from_end, corners).astype(np.int32)

        uvs, normals, colors = (a.astype(np.float32) for a in (uvs, normals, colors))
        chunk = Geometry(positions, colors, uvs, normals, corners, sizes, offsets)
        for name, piece in vars(chunk).items():
            pieces[name].append(piece)
        listed += (len(positions), len(uvs), len(normals))
        triangle_count += len(corners) - 2 * len(sizes)
        source.check_count(triangle_count)
        source.progress(0.9 * (lines.start + len(lines.data) - 1) / len(text.data))
    return Geometry(**{name: np.concatenate(pieces.pop(name)) for name in list(pieces)})


def _select(lines: TextLines, is_wanted: Array, keyword_length: int) -> bytes:
    return COMMENT.sub(b"", lines.select(is_wanted, keyword_length)) if is_wanted.any() else b""


def _vertices(text: Text, lines: bytes, offsets: Array) -> tuple[Array, Array]:
    """Positions and colours from `x y z [w]` or `x y z r g b [a]`."""
    rows = read_rows(lines, 3)
    positions = rows.columns(0, 3)
    if not np.isfinite(positions).all():
        is_bad = ~np.isfinite(positions).all(axis=1)
        text.refuse(is_bad, offsets, "a vertex needs three finite numbers")
    colors = np.full((len(positions), 4), np.nan)
    if (has_color := rows.counts >= 6).any():
        colors[has_color] = rows.columns(3, 7)[has_color]
    return positions, colors


def _faces(text: Text, lines: bytes, offsets: Array) -> tuple[Array, Array]:
    """(C, 3) indices as written in `v/vt/vn`, 0 where left out, and (P,) corners per face."""
    lines = lines.replace(b",", b" ").replace(b";", b" ")
    if b"/ " in lines:
        lines = b"\n".join(map(_without_padding, lines.split(b"\n")))
    lines = lines.replace(b"//", b"/0/")
    fields = lines.replace(b"/", b" ")
    starts = word_starts(fields)
    values = read_numbers(fields, len(starts), np.int64)
    firsts = np.flatnonzero(np.frombuffer(lines, np.uint8)[starts - 1] != _SLASH)  # (C,)
    sizes = count_per_line(lines, starts[firsts]).astype(np.int32)

    is_index = (values >= -_LARGEST_INDEX) & (values <= _LARGEST_INDEX)
    if values.dtype.kind == "f":
        is_index &= values == np.floor(values)
    if not is_index.all():
        line_of_field = np.repeat(offsets, count_per_line(lines, starts))
        text.refuse(~is_index, line_of_field, "a face holds something that is not an index")
    text.refuse(sizes < 3, offsets, "a face is cut off; it needs three corners or more")

    written = np.zeros((len(firsts), 3), np.int32)
    written[:, 0] = values[firsts]
    if len(firsts) < len(values):
        field_counts = np.diff(firsts, append=len(values))
        for field in (1, 2):
            written[:, field] = values.take(firsts + field, mode="clip") * (field_counts > field)
        is_last_line = text.data.find(b"\n", offsets[-1]) < 0
        if is_last_line and field_counts[-1] < field_counts[-sizes[-1] : -1].min():
            raise text.error(offsets[-1], "the file ends in the middle of a face")
    if not written[:, 0].all():
        cause = "a face has the index 0, but OBJ counts vertices from 1"
        text.refuse(written[:, 0] == 0, np.repeat(offsets, sizes), cause)
    return written, sizes


def _without_padding(face: bytes) -> bytes:
    """`8/ 8  9/ 9 10/10`, from a program that aligns columns, as `8/8 9/9 10/10`.

    In `1/1/ 2/2/ 3/3/` the spaces do part the corners, so that is left as it is.
    """
    tight = re.sub(rb" */ *", b"/", face)
    slashes = [corner.count(b"/") for corner in tight.split()]
    is_regular = len(slashes) >= 3 and min(slashes) == max(slashes) <= 2
    return tight if is_regular else face
