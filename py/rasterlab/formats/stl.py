"""STL, binary or text: loose triangles. Their normals are often wrong, so they are not read."""

import re

import numpy as np

from ..core.arguments import Array
from ..core.welding import weld
from ..world.mesh import Mesh
from .kinds import is_binary_stl
from .numerals import read_rows
from .polygons import PolygonTooLargeError, triangulate
from .source import Source
from .text import Text, tidy_lines

_HEADER_BYTES = 84
_TEXT_SHARE = 0.8
"""The part of a text file's load that goes to reading its numbers."""
_FACET = np.dtype([("normal", "<f4", 3), ("corners", "<f4", (3, 3)), ("attribute", "<u2")])


def read_stl(data: bytes, source: Source) -> Mesh:
    # Binary files often begin with "solid" too, so it is the facets that tell.
    start = data[:2048].replace(b"\0", b"")
    is_text = not is_binary_stl(data) and re.search(rb"(?i)facet\s+normal|loop\s|endsolid", start)
    corners = _text_corners(data, source) if is_text else _binary_corners(data, source)
    if len(corners) == 0:
        raise source.error("holds no triangles")
    read = _TEXT_SHARE if is_text else 0.1
    distinct, vertex_of_corner = weld(
        corners, progress=lambda done: source.progress(read + (0.95 - read) * done)
    )
    return Mesh(corners[distinct], vertex_of_corner.reshape(-1, 3))


def _binary_corners(data: bytes, source: Source) -> Array:
    """(3T, 3) positions."""
    if len(data) < _HEADER_BYTES:
        raise source.error("is too short to be an STL model")
    stated = int.from_bytes(data[_HEADER_BYTES - 4 : _HEADER_BYTES], "little")
    held = (len(data) - _HEADER_BYTES) // _FACET.itemsize
    if stated > held:
        raise source.error(
            f"is cut off or is not STL: its header counts {stated:,} triangles, and it has room "
            f"for {held:,}"
        )
    count = stated or held  # a program that streams can't go back to fill in the count
    source.check_count(count)
    corners = np.frombuffer(data, _FACET, count, _HEADER_BYTES)["corners"].reshape(-1, 3)
    if not (is_finite := np.isfinite(corners)).all():
        place = int(is_finite.argmin())
        raise source.error(f"triangle {place // 9 + 1} has the coordinate {corners.flat[place]}")
    return corners


def _text_corners(data: bytes, source: Source) -> Array:
    """(3T, 3) positions."""
    text = Text(source.name, tidy_lines(data))
    if text.data.isspace():
        raise source.error("holds no text")
    positions, vertex_offsets, loop_ends = [], [], []
    count = 0
    for lines in text.chunks():
        is_vertex = lines.begin_with(b"vertex")
        rows = read_rows(lines.select(is_vertex, len(b"vertex")), 3)
        positions.append(rows.columns(0, 3))
        is_bad = (rows.counts != 3) | ~np.isfinite(positions[-1]).all(axis=1)
        text.refuse(is_bad, lines.offsets[is_vertex], "a vertex needs three finite numbers")
        vertex_offsets.append(lines.offsets[is_vertex])
        loop_ends.append(lines.offsets[lines.begin_with(b"endloop")])
        count += len(rows.counts)
        source.check_count(count // 3)
        source.progress(_TEXT_SHARE * lines.start / len(text.data))

    offsets, ends = np.concatenate(vertex_offsets), np.concatenate(loop_ends)
    sizes = np.diff(np.searchsorted(offsets, ends), prepend=0)
    text.refuse(sizes < 3, ends, "a facet ends with fewer than three vertices")
    if sizes.sum() < count:
        raise text.error(offsets[-1], "the file is cut off in the middle of a facet")
    if not re.search(rb"(?i)end ?solid", text.data[-1024:]):
        source.warn("ends without 'endsolid', so it may be cut off")
    vertices = np.concatenate(positions)
    try:
        return np.asarray(vertices[triangulate(vertices, np.arange(count), sizes).ravel()])
    except PolygonTooLargeError as error:
        raise text.error(ends[error.polygon], str(error)) from None
