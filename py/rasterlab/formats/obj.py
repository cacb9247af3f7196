"""Wavefront OBJ: polygons, polylines and points, with materials in separate MTL files."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

import numpy as np

from ..core.arguments import Array
from ..core.limits import MAX_OBJ_PARTS
from ..world.lines import Lines
from ..world.material import Material
from ..world.mesh import CLAY, Mesh
from ..world.node import SceneNode
from ..world.scene_graph import SceneGraph
from .colors import is_filler
from .merging import scene_of
from .mtl import Finish, read_libraries
from .obj_geometry import NOT_GIVEN, Geometry, read_geometry
from .obj_lines import read_runs
from .polygons import PolygonTooLargeError, triangulate
from .source import Source
from .splitting import split
from .text import JOINED, Text, tidy_lines
from .wavefront import join_continued_lines, without_comment

_PASSED_OVER = (
    "v vt vn vp f g o l p mg lod maplib usemap bevel c_interp d_interp shadow_obj trace_obj ctech "
    "stech cstype deg bmat step curv curv2 parm trim hole scrv sp end con"
)
# Any line that is not geometry, a comment or a keyword with no bearing on the picture.
_STATEMENT = re.compile(
    rb"\n(?![#\n]|(?:%b)(?:[\s,]|$))(\S+)([^\n]*)" % _PASSED_OVER.replace(" ", "|").encode(),
    re.IGNORECASE,
)
_NO_GROUP = -1


@dataclass
class _Statements:
    """The few lines that are not geometry. A choice holds from its offset until the next."""

    libraries: list[str] = field(default_factory=list)
    material_names: dict[str | None, int] = field(default_factory=lambda: {None: 0})
    material_from: dict[int, int] = field(default_factory=lambda: {0: 0})
    group_from: dict[int, int] = field(default_factory=lambda: {0: _NO_GROUP})
    first_unread: dict[bytes, int] = field(default_factory=dict)


def read_obj(data: bytes, source: Source) -> SceneGraph:
    text = Text(source.name, join_continued_lines(tidy_lines(data)))
    if text.data.isspace():
        raise source.error("holds no text")
    statements = _read_statements(text)
    finishes = read_libraries(statements.libraries, list(statements.material_names), source)
    geometry = read_geometry(text, source)
    _report_unread(text, statements.first_unread, geometry, source)

    colors = _vertex_colors(geometry.colors)
    strokes = list(_points_and_lines(text, geometry, colors, statements, finishes, source))
    if len(geometry.sizes) == 0:
        return scene_of(strokes or [_cloud(text, geometry, colors, source)], source.stem)

    names, part_of_polygon = _parts(text, geometry.offsets, source)
    corners = _triangle_corners(text, geometry)
    del text  # often larger than the mesh that is about to be built
    uvs = _per_corner(geometry.uvs, corners[..., 1], "texture coordinates", source)
    normals = _per_corner(geometry.normals, corners[..., 2], "normals", source)
    offsets = np.repeat(geometry.offsets, geometry.sizes - 2)  # (T,)
    is_textured = uvs is not None and any(f and "texture" in f.maps for f in finishes)
    if is_textured and colors is not None and is_filler(colors):
        colors = None
    materials, material_ids = _materials(
        finishes, _in_force(statements.material_from, offsets), uvs, colors is not None
    )
    has_groups = len(statements.group_from) > 1
    mesh = Mesh(
        geometry.positions,
        corners[..., 0],
        colors=colors,
        normals=normals,
        uvs=uvs,
        materials=materials,
        material_ids=material_ids if len(materials) > 1 else None,
        smoothing_groups=_in_force(statements.group_from, offsets) if has_groups else None,
    )
    parts = (
        split(mesh, np.repeat(part_of_polygon, geometry.sizes - 2)) if names[1:] else [(0, mesh)]
    )
    named = [(names[number], part) for number, part in parts] + [("", each) for each in strokes]
    return SceneGraph(SceneNode(name or source.stem, mesh=part) for name, part in named)


def _has_statement(text: Text, letter: bytes) -> bool:
    return any(b"\n%b " % case in text.data for case in (letter, letter.upper()))


def _cloud(text: Text, geometry: Geometry, colors: Array | None, source: Source) -> Mesh:
    source.check_count(len(geometry.positions), "points")
    if not _has_statement(text, b"p"):
        source.warn("has no faces, so it is drawn as points; it may be cut off")
    has_normals = len(geometry.normals) == len(geometry.positions)
    return Mesh(
        geometry.positions, colors=colors, normals=geometry.normals if has_normals else None
    )


def _points_and_lines(
    text: Text,
    geometry: Geometry,
    colors: Array | None,
    statements: _Statements,
    finishes: list[Finish | None],
    source: Source,
) -> Iterator[Mesh]:
    """Each in the colours of its vertices, or else of its material. Points alone are a `_cloud`."""
    keywords = [word for word in (b"p", b"l") if _has_statement(text, word)]
    if keywords == [b"p"] and len(geometry.sizes) == 0:
        return
    for keyword in keywords:
        rows, offsets = read_runs(text, keyword, len(geometry.positions), source)
        inks = np.array([(f.material(False, False) if f else CLAY).color for f in finishes])
        ink = inks[_in_force(statements.material_from, offsets)] if colors is None else colors[rows]
        starts = np.flatnonzero(np.diff(offsets) == 0)
        if keyword == b"p" and len(rows):
            yield Mesh(geometry.positions[rows], colors=ink)
        elif keyword == b"l" and len(starts):
            yield Lines(geometry.positions[rows], starts[:, None] + (0, 1), ink)


def _parts(text: Text, offsets: Array, source: Source) -> tuple[list[str], Array]:
    """The names of the objects, or of the groups if there are not several, and each polygon's."""
    whole = ""
    for keyword in () if source.is_flat else (rb"[oO]", rb"[gG]"):
        numbers, number_from = {"": 0}, {0: 0}
        for match in re.finditer(rb"\n%b(?: ([^\n]*)|(?=\n))" % keyword, text.data):
            name = without_comment((match[1] or b"").replace(JOINED, b" ").decode())
            number_from[match.start() + 1] = numbers.setdefault(name, len(numbers))
        part_of_polygon = _in_force(number_from, offsets)
        count = np.count_nonzero(np.bincount(part_of_polygon))
        if count > MAX_OBJ_PARTS:
            source.warn(f"names {count:,} parts, over {MAX_OBJ_PARTS:,}, so they are kept as one")
        elif count > 1:
            return list(numbers), part_of_polygon
        else:
            whole = whole or list(numbers)[part_of_polygon[0]]
    return [whole], np.zeros(0, np.int32)


def _read_statements(text: Text) -> _Statements:
    found = _Statements()
    group_names = {"off": 0, "0": 0, "": 0}
    for match in _STATEMENT.finditer(text.data):
        keyword, offset = match[1].lower(), match.start(1)
        rest = match[2].replace(JOINED, b" ").decode().strip()
        if keyword == b"mtllib":
            found.libraries.append(rest)
        elif keyword == b"usemtl":
            names = found.material_names
            found.material_from[offset] = names.setdefault(rest or None, len(names))
        elif keyword == b"s":
            name = rest.partition("#")[0].strip().lower()
            found.group_from[offset] = group_names.setdefault(name, len(group_names) - 2)
        else:
            found.first_unread.setdefault(keyword if keyword == b"surf" else b"", offset)
    return found


def _report_unread(
    text: Text, first_unread: dict[bytes, int], geometry: Geometry, source: Source
) -> None:
    if len(geometry.positions) == 0:
        if b"" in first_unread:
            raise text.error(first_unread[b""], "this is not an OBJ model")
        raise source.error("holds no vertices")
    if b"surf" in first_unread and len(geometry.sizes) == 0:
        cause = "free-form (NURBS) surfaces can't be read; export the model as polygons"
        raise text.error(first_unread[b"surf"], cause)
    causes = {
        b"": "is not OBJ and was skipped",
        b"surf": "is a free-form (NURBS) surface, and those are not drawn",
    }
    for keyword, offset in first_unread.items():
        source.warn(f"line {text.line_number(offset)} {causes[keyword]}: {text.quote(offset)}")


def _triangle_corners(text: Text, geometry: Geometry) -> Array:
    """(T, 3, 3) the position, uv and normal index at each corner of each triangle."""
    indices, count = geometry.corners[:, 0], len(geometry.positions)
    if indices.max() >= count:
        is_past = indices >= count
        cause = f"a face has the index {indices[is_past][0] + 1}, but there are {count} vertices"
        text.refuse(is_past, np.repeat(geometry.offsets, geometry.sizes), cause)
    try:
        triangles = triangulate(geometry.positions, indices, geometry.sizes)
    except PolygonTooLargeError as error:
        raise text.error(geometry.offsets[error.polygon], str(error)) from None
    if triangles.size == len(indices):  # all were triangles already, so no copy is needed
        return geometry.corners.reshape(-1, 3, 3)
    return geometry.corners.take(triangles, axis=0)


def _per_corner(listed: Array, indices: Array, what: str, source: Source) -> Array | None:
    """(T, 3, n) rows of `listed`, NaN at corners that have none; None if no corner has one."""
    is_unlisted = indices >= len(listed)
    if is_unlisted.any():
        source.warn(f"faces name {what} that the file doesn't list")
        indices = np.where(is_unlisted, NOT_GIVEN, indices)
    if indices.max() == NOT_GIVEN:
        return None
    nothing = np.full((1, listed.shape[1]), np.nan, np.float32)
    padded = np.concatenate([np.where(np.isfinite(listed), listed, nothing), nothing])
    return padded.take(indices, axis=0)


def _vertex_colors(colors: Array) -> Array | None:
    """(V, 3 or 4) in 0-1; white where a vertex has none."""
    is_given = np.isfinite(colors)
    if not is_given.any():
        return None
    given = np.where(is_given, colors, 0)
    # Alpha has its own scale, since `255 128 0 1.0` is common. The margin is for rounding.
    for part in (given[:, :3], given[:, 3]):
        part /= 255 if part.max() > 1.001 else 1
    unit = np.where(is_given, given, 1).clip(0, 1)
    return np.asarray(unit if given[:, 3].any() else unit[:, :3])


def _in_force(choice_from: dict[int, int], offsets: Array) -> Array:
    """The latest choice before each of `offsets`."""
    latest = np.searchsorted(list(choice_from), offsets) - 1
    return np.array(list(choice_from.values()), np.int32)[latest]


def _materials(
    finishes: list[Finish | None], finish_of_face: Array, uvs: Array | None, has_colors: bool
) -> tuple[list[Material], Array]:
    """The materials in use, and (T,) each face's. A face without uvs gets one without maps."""
    has_uvs = False if uvs is None else ~np.isnan(uvs[..., 0].T).any(axis=0)
    choices = 2 * finish_of_face + has_uvs
    is_used = np.bincount(choices) > 0
    materials: list[Material] = []
    rows = np.zeros(len(is_used), np.int32)
    row_of: dict[tuple[int, bool], int] = {}
    for choice in np.flatnonzero(is_used).tolist():
        finish = finishes[choice // 2]
        is_mapped = bool(choice % 2 and finish and finish.maps)
        rows[choice] = row_of.setdefault((id(finish), is_mapped), len(materials))
        if rows[choice] == len(materials):
            plain = Material() if has_colors else CLAY
            materials.append(finish.material(is_mapped, has_colors) if finish else plain)
    return materials, rows[choices]
