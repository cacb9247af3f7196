"""glTF's meshes: primitives of seven modes, with their morph targets and the weights of joints."""

from collections.abc import Mapping
from dataclasses import dataclass
from itertools import count, takewhile, zip_longest
from typing import NamedTuple

import numpy as np

from ..core.arguments import Array
from ..core.color import srgb_to_linear
from ..world.deformation import MorphTarget
from ..world.lines import Lines
from ..world.material import MAPS, Material
from ..world.mesh import Mesh
from ..world.model import Model
from .colors import srgb_of
from .gltf_document import Document, Json
from .merging import KINDS, joined, merge

_POINTS, _LINES, _LINE_LOOP, _LINE_STRIP, _TRIANGLES, _TRIANGLE_STRIP, _TRIANGLE_FAN = range(7)
_MORPHED = ("POSITION", "NORMAL", "TANGENT")
_LINE_WIDTH = 1


class MeshSize(NamedTuple):
    primitives: int
    """Triangles, lines or points."""
    vertices: int
    morph_targets: int


@dataclass(frozen=True)
class Deformable:
    """A mesh of V vertices, and what morphing and skinning need to know of them."""

    mesh: Mesh
    morph_targets: list[MorphTarget]
    joint_ids: Array | None
    """(V, K)"""
    joint_weights: Array | None

    @property
    def size(self) -> MeshSize:
        mesh = self.mesh
        return MeshSize(len(mesh.primitives), len(mesh.vertices), len(self.morph_targets))


def primitives_of(document: Document, index: int) -> list[Json]:
    """Those of a mesh that have positions. The others draw nothing."""
    listed = document.item("meshes", index)["primitives"]
    return [primitive for primitive in listed if "POSITION" in primitive["attributes"]]


def size_of(document: Document, primitive: Json) -> MeshSize:
    """The most that it can come to, by its accessors' counts."""
    positions = primitive["attributes"]["POSITION"]
    vertices, corners = map(document.count, (positions, primitive.get("indices", positions)))
    corners_each = {_TRIANGLES: 3, _LINES: 2}.get(primitive.get("mode", _TRIANGLES), 1)
    targets = len(primitive.get("targets", ()))
    return MeshSize(corners // corners_each, min(vertices, corners), targets)


def read_mesh(
    document: Document, index: int, materials: Mapping[int | None, Material]
) -> list[Deformable]:
    """Its primitives, merged into one mesh for each kind among them."""
    pieces = [
        _read_primitive(document, primitive, materials[primitive.get("material")])
        for primitive in primitives_of(document, index)
    ]
    drawn = [piece for piece in pieces if piece]
    by_kind = ([piece for piece in drawn if piece.mesh.kind == kind] for kind in KINDS)
    return [_merged(same) for same in by_kind if same]


def _merged(pieces: list[Deformable]) -> Deformable:
    if len(pieces) == 1:
        return pieces[0]

    def by_vertex(tables: list[Array | None]) -> Array | None:
        width = max(0 if table is None else table.shape[1] for table in tables)
        padded = [t if t is None else np.pad(t, ((0, 0), (0, width - t.shape[1]))) for t in tables]
        return joined(padded, [(len(piece.mesh.vertices), width) for piece in pieces], absent=0)

    targets = [
        MorphTarget(*(by_vertex([getattr(t, name) for t in same]) for name in vars(same[0])))
        for same in zip_longest(*(p.morph_targets for p in pieces), fillvalue=MorphTarget())
    ]
    return Deformable(
        merge([Model(piece.mesh) for piece in pieces]),
        targets,
        by_vertex([piece.joint_ids for piece in pieces]),
        by_vertex([piece.joint_weights for piece in pieces]),
    )


def _read_primitive(document: Document, primitive: Json, material: Material) -> Deformable | None:
    """None if it draws nothing."""
    vertices = _Vertices(document, primitive)
    if len(vertices.corners) == 0:
        return None
    if vertices.mode >= _TRIANGLES:
        mesh = _surface(vertices, material)
    elif vertices.mode == _POINTS:
        mesh = _cloud(vertices, material)
    else:
        mesh = _lines(vertices, material)
    if not np.isfinite(mesh.vertices).all():
        raise ValueError("a position is not a finite number")

    targets = []
    for target in primitive.get("targets", ()):
        targets.append(MorphTarget(*(vertices.offsets(target, name) for name in _MORPHED)))
        if any(name.startswith(("TEXCOORD", "COLOR")) for name in target):
            document.source.warn(
                "the colours and texture coordinates of morph targets are left out"
            )
    sets = list(takewhile(lambda n: vertices.has(f"JOINTS_{n}", f"WEIGHTS_{n}"), count()))
    joint_ids, weights = (
        np.hstack([vertices.read(f"{name}_{n}", 4) for n in sets]) if sets else None
        for name in ("JOINTS", "WEIGHTS")
    )
    return Deformable(mesh, targets, joint_ids, weights)


class _Vertices:
    """The attributes of the vertices that a primitive uses, and the `corners` that index them."""

    def __init__(self, document: Document, primitive: Json) -> None:
        self.document, self._accessors = document, primitive["attributes"]
        self.mode = primitive.get("mode", _TRIANGLES)
        if self.mode not in range(7):
            raise ValueError(f"a primitive has the unknown mode {self.mode!r:.20}")
        indices, self._decoded = document.draco(primitive)
        positions = self._values("POSITION", 3)
        self._count = len(positions)
        if indices is not None and self.mode == _TRIANGLE_STRIP:  # Draco gives whole triangles
            self.mode = _TRIANGLES
        if indices is None and "indices" in primitive:
            indices = document.accessor(primitive["indices"], 1)
        indices = np.arange(self._count) if indices is None else indices.ravel()
        if (is_past := (indices < 0) | (indices >= self._count)).any():
            raise ValueError(
                f"a face has the index {indices[is_past][0]}, but there are {self._count} vertices"
            )
        self.corners = _corners(indices.astype(np.int32), self.mode)
        # Primitives may share one long list of vertices. Each keeps only its own.
        self._rows: Array | slice = slice(None)
        if self.mode == _POINTS:
            self._rows = self.corners.ravel()
        elif len(indices) < self._count:
            self._rows, places = np.unique(self.corners, return_inverse=True)
            self.corners = places.reshape(self.corners.shape)
        self.positions = positions[self._rows]

    def has(self, *names: str) -> bool:
        return all(name in self._accessors for name in names)

    def read(self, name: str, *widths: int) -> Array:
        return self._kept(name, self._values(name, *widths))

    def optional(self, name: str, *widths: int) -> Array | None:
        return self.read(name, *widths) if self.has(name) else None

    def offsets(self, target: Json, name: str) -> Array | None:
        if name not in target:
            return None
        return np.nan_to_num(self._kept(name, self.document.accessor(target[name], 3, 4))[:, :3])

    def _values(self, name: str, *widths: int) -> Array:
        return self.document.accessor(self._accessors[name], *widths, data=self._decoded.get(name))

    def _kept(self, name: str, values: Array) -> Array:
        if len(values) < self._count:
            raise ValueError(
                f"a primitive has {self._count} positions, but {len(values)} of {name}"
            )
        return values[: self._count][self._rows]


def _corners(indices: Array, mode: int) -> Array:
    """(P, 3) triangles, (P, 2) lines or (P, 1) points, from a list, a strip, a loop or a fan."""
    if size := {_POINTS: 1, _LINES: 2, _TRIANGLES: 3}.get(mode):
        return indices[: len(indices) // size * size].reshape(-1, size)
    n = np.arange(len(indices) - {_LINE_LOOP: 0, _LINE_STRIP: 1}.get(mode, 2))
    places = {
        _TRIANGLE_STRIP: (n, n + 1 + n % 2, n + 2 - n % 2),
        _TRIANGLE_FAN: (0 * n, n + 1, n + 2),
    }.get(mode, (n, n + 1))
    return indices.take(np.stack(places, axis=1), mode="wrap")


def _surface(vertices: _Vertices, material: Material) -> Mesh:
    normals, colors = vertices.optional("NORMAL", 3), vertices.optional("COLOR_0", 3, 4)
    uvs, *extra_uvs = _uv_sets(vertices, material)
    return Mesh(
        vertices.positions,
        vertices.corners,
        colors=None if colors is None else srgb_of(colors),
        color_mixing="linear",
        normals=normals,
        # Without normals a surface is flat, and any tangents don't count.
        tangents=None if normals is None else vertices.optional("TANGENT", 4),
        smoothing_groups=np.zeros(len(vertices.corners), np.int32) if normals is None else None,
        uvs=uvs,
        extra_uvs=[values for values in extra_uvs if values is not None],
        materials=material,
    )


def _uv_sets(vertices: _Vertices, material: Material) -> list[Array | None]:
    """The first set, and on to the last that a map reads, with v from the image's bottom."""
    wanted = {texture.uv_set for slot in MAPS if (texture := getattr(material, slot))}
    sets: list[Array | None] = []
    for number in range(max(wanted, default=0) + 1):
        uvs = vertices.optional(f"TEXCOORD_{number}", 2)
        if uvs is None and wanted:
            uvs = np.zeros((len(vertices.positions), 2))
            if number in wanted:
                vertices.document.source.warn(f"a textured primitive has no TEXCOORD_{number}")
        sets.append(None if uvs is None else np.c_[uvs[:, 0], 1 - uvs[:, 1].astype(np.float32)])
    return sets


def _cloud(vertices: _Vertices, material: Material) -> Mesh:
    ink = Material(
        texture=material.texture,
        alpha_mode=material.alpha_mode,
        alpha_cutoff=material.alpha_cutoff,
        name=material.name,
        is_unlit=True,
    )
    uvs, *extra_uvs = _uv_sets(vertices, ink)
    return Mesh(
        vertices.positions,
        colors=_unlit_colors(vertices, material),
        normals=vertices.optional("NORMAL", 3),
        uvs=uvs,
        extra_uvs=[values for values in extra_uvs if values is not None],
        materials=ink,
    )


def _lines(vertices: _Vertices, material: Material) -> Lines:
    if material.texture:
        vertices.document.source.warn("the textures of its lines are left out")
    points, colors = vertices.positions, _unlit_colors(vertices, material)
    if material.alpha_mode != "blend":
        is_cut = (material.alpha_mode == "mask") & (colors[..., 3] < material.alpha_cutoff)
        colors[..., 3] = np.where(is_cut, 0, 1)
    return Lines(points, vertices.corners, colors, _LINE_WIDTH)


def _unlit_colors(vertices: _Vertices, material: Material) -> Array:
    """(V, 4) or (4,). Points and lines show the sum of their base colour and their emission."""
    linear = np.append(srgb_to_linear(material.color), material.opacity)
    if (colors := vertices.optional("COLOR_0", 3, 4)) is not None:
        linear = linear * np.pad(colors, ((0, 0), (0, 4 - colors.shape[1])), constant_values=1)
    return srgb_of(linear + np.append(material.emission, 0) * (material.emission_map is None))
