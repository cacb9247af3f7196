"""PLY: polygons or a point cloud, with colours, normals and the textures that scanners write."""

import numpy as np

from ..core.arguments import Array, unit_colors
from ..world.material import Material
from ..world.mesh import CLAY, Mesh
from .ply_elements import Element, read_elements
from .polygons import PolygonTooLargeError, triangulate
from .source import Source

_COLOR_NAMES = ("red green blue", "r g b", "diffuse_red diffuse_green diffuse_blue")
_UV_NAMES = ("s t", "u v", "texture_u texture_v", "texture_s texture_t")


def read_ply(data: bytes, source: Source) -> Mesh:
    elements, comments = read_elements(data, source)
    vertex, face = elements.get("vertex"), elements.get("face")
    vertices = _columns(vertex, "x y z") if vertex else None
    if vertex is None or vertices is None:
        raise source.error("holds no vertices with x, y and z")
    if "tristrips" in elements and face is None:
        raise source.error("holds triangle strips, which can't be read; export it with faces")
    colors, normals = _colors(vertex), _columns(vertex, "nx ny nz")
    is_finite = np.asarray(np.isfinite(vertices).all(axis=1))
    source.progress(0.7)
    if face is None:
        if not is_finite.any():  # a few are normal: depth cameras write NaN where they saw nothing
            raise vertex.error(source, 0, "needs three finite numbers")
        return Mesh(vertices, colors=colors, normals=normals)

    indices, sizes = _polygons(face, vertex.count, source)
    if not is_finite[indices].all():
        raise vertex.error(source, indices[~is_finite[indices]][0], "needs three finite numbers")
    source.progress(0.8)
    try:
        corners = triangulate(vertices, indices, sizes)  # (T, 3)
    except PolygonTooLargeError as error:
        raise face.error(source, error.polygon, f"is too large: {error}") from None
    source.progress(0.9)
    polygon_of_face = np.repeat(np.arange(face.count), sizes - 2)
    if colors is None and (face_colors := _colors(face)) is not None:
        colors = face_colors[polygon_of_face, None].repeat(3, axis=1)
    uvs = _columns(vertex, *_UV_NAMES)
    if "texcoord" in face.sizes and np.array_equal(face.sizes["texcoord"], 2 * sizes):
        uvs = face.columns["texcoord"]().reshape(-1, 2)[corners]

    materials = [] if uvs is None else _textured(comments, colors is not None, source)
    numbers = _columns(face, "texnumber") if len(materials) > 1 else None
    if numbers is not None:
        numbers = np.nan_to_num(numbers[polygon_of_face, 0]).clip(0, len(materials) - 1).astype(int)
    return Mesh(
        vertices,
        indices[corners],
        colors=colors,
        normals=normals,
        uvs=uvs,
        materials=materials,
        material_ids=numbers,
    )


def _columns(element: Element, *choices: str) -> Array | None:
    """(N, n) the first of these lists of names that the element has."""
    for names in map(str.split, choices):
        if all(name in element.columns and name not in element.sizes for name in names):
            return np.stack([element.columns[name]() for name in names], axis=1)
    return None


def _colors(element: Element) -> Array | None:
    """(N, 3 or 4) in 0-1."""

    def unit(levels: Array, names: list[str]) -> Array:
        # Text is read as floats, but 1 in a uchar column is nearly black.
        is_bytes = any(p.name in names and p.dtype == np.uint8 for p in element.properties)
        if is_bytes:
            levels = np.nan_to_num(levels).clip(0, 255).astype(np.uint8)
        return unit_colors(levels / 65535 if levels.max() > 255 else levels)

    rgb, alpha = _columns(element, *_COLOR_NAMES), _columns(element, "alpha")
    if rgb is None:
        return None
    rgb = unit(rgb, ["red", "r", "diffuse_red"])
    # Some scanners fill the alpha column with zeros.
    return rgb if alpha is None or not alpha.any() else np.hstack([rgb, unit(alpha, ["alpha"])])


def _polygons(face: Element, vertex_count: int, source: Source) -> tuple[Array, Array]:
    """(C,) vertex rows, and (P,) corners per polygon."""
    name = next((name for name in ("vertex_indices", "vertex_index") if name in face.sizes), None)
    if name is None:
        raise source.error("its faces have no list called 'vertex_indices'")
    sizes = face.sizes[name]
    if sizes.min() < 3:
        raise face.error(source, int(sizes.argmin()), "has fewer than three corners")
    source.check_count(int(sizes.sum()) - 2 * face.count)
    indices = face.columns[name]()
    if not (is_valid := (indices >= 0) & (indices < vertex_count) & (indices % 1 == 0)).all():
        corner = is_valid.argmin()
        polygon = int(np.searchsorted(np.cumsum(sizes), corner, side="right"))
        cause = f"has the index {indices[corner]:.12g}, but there are {vertex_count} vertices"
        raise face.error(source, polygon, cause)
    return indices.astype(np.int32), sizes


def _textured(comments: list[str], has_colors: bool, source: Source) -> list[Material]:
    """A material for each `comment TextureFile NAME`."""
    materials = []
    for keyword, _, reference in (comment.partition(" ") for comment in comments):
        if keyword.lower() != "texturefile":
            continue
        path = source.companions.find(reference.strip())
        if path is None:
            source.warn_missing("texture", reference.strip())
        if path is None or (pixels := source.image_file(path)) is None:
            materials.append(Material() if has_colors else CLAY)
        else:
            materials.append(Material(texture=source.texture(pixels)))
    return materials
