"""STL, binary or text: loose triangles. Their normals are often wrong, so they are not read."""

import re
from typing import Any

import numpy as np

from ..core.arguments import Array
from ..core.welding import weld
from ..world.material import Material
from ..world.mesh import CLAY, Mesh
from ..world.scene_graph import SceneGraph
from .kinds import is_binary_stl
from .merging import scene_of
from .numerals import read_rows, without_remarks
from .polygons import PolygonTooLargeError, triangulate
from .source import Source
from .stl_colors import facet_colors
from .text import Text, tidy_lines

_HEADER_BYTES = 84
_TEXT_SHARE = 0.8
"""The part of a text file's load that goes to reading its numbers."""
_TEXT = re.compile(rb"(?i)facet\s+normal|loop\s|^\W*solid[ -~]*\s+endsolid")
_FACET = np.dtype([("normal", "<f4", 3), ("corners", "<f4", (3, 3)), ("attribute", "<u2")])


def read_stl(data: bytes, source: Source) -> SceneGraph:
    # Binary files often begin with "solid" too, so it is the facets that tell.
    start = data[:2048].replace(b"\0", b"")
    is_text = not is_binary_stl(data) and _TEXT.search(start)
    facets = None if is_text else _facets(data, source)
    corners = _text_corners(data, source) if facets is None else _binary_corners(facets, source)
    if len(corners) == 0:
        raise source.error("holds no triangles")
    read = _TEXT_SHARE if is_text else 0.1
    distinct, vertex_of_corner = weld(
        corners, progress=lambda done: source.progress(read + (0.95 - read) * done)
    )
    paint: dict[str, Any] = {}
    colors = None if facets is None else facet_colors(data[:80], facets["attribute"], CLAY.color)
    if colors is not None:
        paint = {"face_colors": colors} if len(colors) > 1 else {"materials": Material(colors[0])}
    mesh = Mesh(corners[distinct], vertex_of_corner.reshape(-1, 3), **paint)
    return scene_of([mesh], source.stem)


def _facets(data: bytes, source: Source) -> Array:
    """(T,) the records of a binary file."""
    if len(data) < _HEADER_BYTES:
        raise source.error("is too short to be an STL model")
    stated = int.from_bytes(data[_HEADER_BYTES - 4 : _HEADER_BYTES], "little")
    held = (len(data) - _HEADER_BYTES) // _FACET.itemsize
    if stated > held:
        raise source.error(
            f"is cut off or is not STL: its header counts {stated:,} triangles, and it has room "
            f"for {held:,}"
        )
    facets = np.frombuffer(data, _FACET, held, _HEADER_BYTES)
    # A program that streams can't go back to fill in the count, and one that appends may forget.
    count = stated or held
    if not re.fullmatch(rb"[\0\s -~]*", facets[count:].tobytes()):
        if _are_plausible(facets[count:]):
            count = held
        else:
            source.warn(f"what follows its {count:,} triangles is not STL, and was skipped")
    source.check_count(count)
    return facets[:count]


def _are_plausible(facets: Array) -> bool:
    """Bytes that are not floats at all soon make a huge one or a NaN."""
    return all((np.abs(facets[field]) < 1e9).all() for field in ("normal", "corners"))


def _binary_corners(facets: Array, source: Source) -> Array:
    """(3T, 3) positions."""
    corners = facets["corners"].reshape(-1, 3)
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
        rows = read_rows(without_remarks(lines.select(is_vertex, len(b"vertex"))), 3)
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
