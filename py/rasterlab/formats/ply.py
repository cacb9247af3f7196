"""PLY: polygons, edges or a point cloud, with colours, normals and scanners' textures."""

from collections.abc import Iterator

import numpy as np

from ..core.arguments import Array
from ..world.lines import Lines
from ..world.material import Material
from ..world.mesh import CLAY, Mesh
from ..world.scene_graph import SceneGraph
from ..world.texture import Texture
from .colors import is_filler
from .merging import scene_of
from .ply_colors import read_colors, read_splat_colors
from .ply_elements import Element, read_elements
from .polygons import PolygonTooLargeError, triangulate
from .source import Source

_UV_NAMES = ("s t", "u v", "texture_u texture_v", "texture_s texture_t")
_SPLAT = Material(alpha_mode="mask", alpha_cutoff=0.05, name="splat")
"""As solid points, the faintest splats would hide the scene behind a haze."""


def read_ply(data: bytes, source: Source) -> SceneGraph:
    elements, comments = read_elements(data, source)
    vertex = elements.get("vertex")
    if vertex and "packed_position" in vertex.columns:
        raise source.error("holds compressed Gaussian splats; export it as a plain PLY")
    vertices = vertex.table("x y z") if vertex else None
    if vertex is None or vertices is None:
        raise source.error("holds no vertices with x, y and z")
    source.progress(0.7)
    meshes: list[Mesh] = []
    if face := elements.get("face") or elements.get("tristrips"):
        meshes.append(_surface(vertices, vertex, face, comments, source))
    ends = edge.table("vertex1 vertex2") if (edge := elements.get("edge")) else None
    if edge and ends is not None:
        meshes.append(_edges(vertices, vertex, edge, ends, source))
    if not face and (ends is None or len(np.unique(ends)) < vertex.count):
        meshes.append(_cloud(vertices, vertex, source))
    return scene_of(meshes, source.stem)


def _cloud(vertices: Array, vertex: Element, source: Source) -> Mesh:
    if not np.isfinite(vertices).all(axis=1).any():  # depth cameras write NaN for what they miss
        raise vertex.error(source, 0, "needs three finite numbers")
    colors = read_colors(vertex)
    if colors is None and (splat_colors := read_splat_colors(vertex)) is not None:
        source.warn("its Gaussian splats are drawn as points, without their sizes")
        return Mesh(vertices, colors=splat_colors, materials=_SPLAT)
    return Mesh(vertices, colors=colors, normals=vertex.table("nx ny nz"))


def _edges(vertices: Array, vertex: Element, edge: Element, ends: Array, source: Source) -> Lines:
    ends = _checked(ends.ravel(), np.full(edge.count, 2), edge, vertex.count, source)
    colors = read_colors(edge)
    if colors is not None:
        colors = colors.repeat(2, axis=0)
    elif (colors := read_colors(vertex)) is not None:
        colors = colors[ends]
    pairs = np.arange(len(ends)).reshape(-1, 2)
    return Lines(vertices[ends], pairs, CLAY.color if colors is None else colors)


def _surface(
    vertices: Array, vertex: Element, face: Element, comments: list[str], source: Source
) -> Mesh:
    indices, sizes, record_of_polygon = _polygons(face, vertex.count, source)
    if not (is_finite := np.asarray(np.isfinite(vertices).all(axis=1))[indices]).all():
        raise vertex.error(source, indices[~is_finite][0], "needs three finite numbers")
    source.progress(0.8)
    try:
        corners = triangulate(vertices, indices, sizes)  # (T, 3)
    except PolygonTooLargeError as error:
        raise face.error(source, error.polygon, f"is too large: {error}") from None
    source.progress(0.9)
    records = np.repeat(record_of_polygon, sizes - 2)  # (T,) the row of `face` for each triangle

    colors = read_colors(vertex)
    if (colors is None or is_filler(colors)) and (face_colors := read_colors(face)) is not None:
        colors = face_colors[records, None].repeat(3, axis=1)
    uvs, is_mapped = vertex.table(*_UV_NAMES), np.ones(len(corners), bool)
    uv_sizes = face.sizes.get("texcoord") if face.name == "face" else None
    if uv_sizes is not None and (has_uvs := uv_sizes == 2 * sizes).any():
        uvs, is_mapped = _corner_uvs(face, sizes, has_uvs)[corners], has_uvs[records]

    textures = [] if uvs is None else list(_textures(comments, source))
    if any(textures) and colors is not None and is_filler(colors):
        colors = None
    plain = CLAY if colors is None else Material()
    palette = [*(Material(texture=texture) if texture else plain for texture in textures), plain]
    ids = np.zeros(len(corners), np.int32)
    if textures and (numbers := face.table("texnumber")) is not None:
        ids = np.nan_to_num(numbers[records, 0]).clip(-1, len(textures) - 1).astype(np.int32)
    ids[~is_mapped | (ids < 0)] = len(textures)
    return Mesh(
        vertices,
        indices[corners],
        colors=colors,
        normals=vertex.table("nx ny nz"),
        uvs=uvs,
        materials=palette[: ids.max() + 1],
        material_ids=ids if ids.any() else None,
    )


def _polygons(face: Element, vertex_count: int, source: Source) -> tuple[Array, Array, Array]:
    """(C,) vertex rows, (P,) corners per polygon, and (P,) the record that each comes from."""
    name = next((name for name in ("vertex_indices", "vertex_index") if name in face.sizes), None)
    if name is None:
        raise source.error("its faces have no list called 'vertex_indices'")
    sizes = face.sizes[name]
    if sizes.min() < 3:
        raise face.error(source, int(sizes.argmin()), "has fewer than three corners")
    source.check_count(int(sizes.sum()) - 2 * face.count)
    indices = face.columns[name]()
    if face.name == "face":
        return _checked(indices, sizes, face, vertex_count, source), sizes, np.arange(face.count)
    is_break = indices == -1
    indices = _checked(np.where(is_break, 0, indices), sizes, face, vertex_count, source)
    records = np.repeat(np.arange(face.count), sizes)
    places = _strip_corners(np.cumsum(is_break) + records, is_break)
    if len(places) == 0:
        raise source.error("its triangle strips are all too short")
    return indices[places].ravel(), np.full(len(places), 3), records[places[:, 0]]


def _strip_corners(strip: Array, is_break: Array) -> Array:
    """(T, 3) places in a list of strips. `strip` numbers them, and each may begin with a break."""
    firsts = np.flatnonzero((strip[:-2] == strip[2:]) & ~is_break[:-2])
    starts = np.searchsorted(strip, strip[firsts])
    is_odd = (firsts - starts - is_break[starts]) % 2
    return np.stack([firsts, firsts + 1 + is_odd, firsts + 2 - is_odd], axis=1)


def _checked(indices: Array, sizes: Array, element: Element, count: int, source: Source) -> Array:
    """`indices` as int32, if they are rows of `count` vertices. Each record has `sizes` of them."""
    if not (is_valid := (indices >= 0) & (indices < count) & (indices % 1 == 0)).all():
        corner = is_valid.argmin()
        record = int(np.searchsorted(np.cumsum(sizes), corner, side="right"))
        cause = f"has the index {indices[corner]:.12g}, but there are {count} vertices"
        raise element.error(source, record, cause)
    return indices.astype(np.int32)


def _corner_uvs(face: Element, sizes: Array, has_uvs: Array) -> Array:
    """(C, 2), with zeros for the polygons that have none."""
    written = face.columns["texcoord"]()[np.repeat(has_uvs, face.sizes["texcoord"])]
    uvs = np.zeros((sizes.sum(), 2), np.float32)
    uvs[np.repeat(has_uvs, sizes)] = written.reshape(-1, 2)
    return uvs


def _textures(comments: list[str], source: Source) -> Iterator[Texture | None]:
    """One for each `comment TextureFile NAME`; None where it can't be had."""
    words = (comment.partition(" ") for comment in comments)
    names = [name.strip() for keyword, _, name in words if keyword.lower() == "texturefile"]
    paths = list(map(source.companions.find, names))
    decoded = source.read_images({path: path.name for path in paths if path})
    for name, path in zip(names, paths, strict=True):
        if path is None:
            source.warn_missing("texture", name)
        yield source.texture(decoded[path]) if path in decoded else None
