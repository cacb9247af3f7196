"""A triangle mesh: positions, faces and what is painted on them."""

import copy
from collections.abc import Callable, Iterable
from functools import wraps
from typing import Any, Literal, TypeVar

import numpy as np
from numpy.typing import ArrayLike

from ..core import arguments
from ..core.arguments import Array, Color
from ..core.limits import MAX_TRIANGLES
from .material import Material

Derived = TypeVar("Derived")
Kind = Literal["triangles", "lines", "points"]

CLAY = Material("#c9c4bb", name="clay")
"""The material of a mesh that has neither materials nor colours."""


class Mesh:
    """V vertices and T triangles. With no faces, the vertices are drawn as points.

    A mesh copies its inputs and never changes; `with_vertices` and `with_materials` make new ones.
    Colours, normals, uvs and tangents have a row per vertex (V, n) or per face corner (T, 3, n).

    Args:
        vertices: (V, 3) positions in any unit. Faces that touch a NaN draw nothing.
        faces: (T, 3) rows of `vertices`, counter-clockwise as seen from the front.
        colors: sRGB or sRGB with alpha, in 0-1 or 0-255. Or one colour for the whole mesh.
        normals: For smooth shading. Missing, zero or NaN ones are worked out from the faces.
        uvs: Texture coordinates, (0, 0) at the bottom left of the image.
        materials: One `Material` or several.
        material_ids: (T,) the row of `materials` that each face, or point, uses; 0 by default.
        smoothing_groups: (T,) faces are smoothed with neighbours in the same group, whatever the
            angle between them. Group 0 is flat, and in negative groups `crease_angle` decides.
        crease_angle: Degrees. Where faces meet at more than this, the edge stays sharp.
        face_colors: (T, 3) or (T, 4), in place of `colors`.
        color_mixing: Whether colours blend across a face as `"srgb"` numbers, or as `"linear"`
            light, which is glTF's rule.
        extra_uvs: More sets of texture coordinates, for a `Texture` with a `uv_set`.
        tangents: For normal maps: the way that u grows, then 1 or -1 for whether v grows along
            normal x tangent or against it. By default they are worked out from the faces.
    """

    vertices: Array
    """(V, 3) float64."""
    faces: Array
    """(T, 3) int32."""
    kind: Kind
    primitives: Array
    """(P, 3) rows of `vertices`. A line ends at its second corner, and a point at its first."""
    colors: Array | None
    """float32 in 0-1."""
    normals: Array | None
    uvs: Array | None
    materials: tuple[Material, ...]
    material_ids: Array | None
    smoothing_groups: Array | None
    crease_angle: float
    color_mixing: Literal["srgb", "linear"]
    extra_uvs: tuple[Array, ...]
    tangents: Array | None
    _derived: dict[str, dict[Any, Any]]
    _original: "Mesh | None" = None
    """The mesh that this one is a changed copy of. They share one topology."""

    def __init__(
        self,
        vertices: ArrayLike,
        faces: ArrayLike = (),
        *,
        colors: Color | None = None,
        normals: ArrayLike | None = None,
        uvs: ArrayLike | None = None,
        materials: Material | Iterable[Material] = (),
        material_ids: ArrayLike | None = None,
        smoothing_groups: ArrayLike | None = None,
        crease_angle: float = 40,
        face_colors: ArrayLike | None = None,
        color_mixing: Literal["srgb", "linear"] = "srgb",
        extra_uvs: Iterable[ArrayLike] = (),
        tangents: ArrayLike | None = None,
    ) -> None:
        positions = arguments.frozen(arguments.numbers("vertices", vertices, ("V", 3)), np.float64)
        triangles = arguments.row_numbers("faces", faces, ("T", 3), len(positions), "vertices")
        if (count := len(triangles) or len(positions)) > MAX_TRIANGLES:
            raise ValueError(f"faces: wanted at most {MAX_TRIANGLES:,}, got {count:,}")
        vars(self).update(
            vertices=positions,
            faces=triangles,
            kind="triangles" if len(triangles) else "points",
            primitives=triangles if len(triangles) else _as_points(count),
            _derived=_nothing_derived(),
        )
        arguments.one_of("color_mixing", color_mixing, ("srgb", "linear"))
        if face_colors is not None:
            if colors is not None:
                raise ValueError("face_colors: wanted this or colors, got both")
            colors = self._at_corners(face_colors)
        palette = _materials(materials) or (CLAY if colors is None else Material(),)
        per_face = (len(triangles),)
        if material_ids is not None:
            material_ids = arguments.row_numbers(
                "material_ids", material_ids, (count,), len(palette), "materials"
            )
        if smoothing_groups is not None:
            groups = arguments.numbers("smoothing_groups", smoothing_groups, per_face, finite=True)
            smoothing_groups = arguments.frozen(groups, np.int32)
        vars(self).update(
            colors=None if colors is None else self._colors(colors),
            normals=self._attribute("normals", normals, 3),
            uvs=self._attribute("uvs", uvs, 2, np.nan_to_num),
            extra_uvs=tuple(self._attribute("extra_uvs", e, 2, np.nan_to_num) for e in extra_uvs),
            tangents=self._attribute("tangents", tangents, 4),
            color_mixing=color_mixing,
            materials=palette,
            material_ids=material_ids,
            smoothing_groups=smoothing_groups,
            crease_angle=arguments.within("crease_angle", crease_angle, 0, 180),
        )

    def _attribute(
        self,
        name: str,
        given: ArrayLike | None,
        width: int,
        tidy: Callable[[Array], Array] = np.asarray,
    ) -> Array | None:
        if given is None:
            return None
        shapes = (len(self.vertices), width), (len(self.faces), 3, width)
        with np.errstate(over="ignore"):
            return arguments.frozen(tidy(arguments.numbers(name, given, *shapes)), np.float32)

    def _colors(self, given: Color) -> Array:
        count = len(self.vertices)
        colors = arguments.colors("colors", given, (count,), (len(self.faces), 3), ())
        return np.broadcast_to(colors, (count, len(colors))) if colors.ndim == 1 else colors

    def _at_corners(self, face_colors: ArrayLike) -> Array:
        return arguments.colors("face_colors", face_colors, (len(self.faces),))[:, None].repeat(
            3, 1
        )

    @property
    def material_of_primitive(self) -> Array:
        """(P,) `material_ids`, or zeros."""
        given = self.material_ids
        return np.zeros(len(self.primitives), np.int32) if given is None else given

    @property
    def bounds(self) -> Array:
        """(2, 3) the least and greatest finite coordinates that are drawn; zeros if none is."""
        return _bounds(self)

    @property
    def radius(self) -> float:
        """The distance from the middle of `bounds` to the farthest vertex that is drawn."""
        return _radius(self)

    @property
    def is_point_cloud(self) -> bool:
        """Whether the vertices are drawn as points."""
        return self.kind == "points"

    def with_vertices(
        self,
        vertices: ArrayLike,
        normals: ArrayLike | None = None,
        tangents: ArrayLike | None = None,
    ) -> "Mesh":
        """This mesh in a new shape. Cheap enough for every frame: the topology is shared."""
        positions = arguments.numbers("vertices", vertices, self.vertices.shape)
        return self._changed(
            "shape",
            vertices=arguments.frozen(positions, np.float64),
            normals=self._attribute("normals", normals, 3),
            tangents=self._attribute("tangents", tangents, 4),
        )

    def with_colors(self, colors: Color) -> "Mesh":
        """This mesh painted over, texture and all: in one colour, or one a vertex or corner."""
        is_clay = self.materials == (CLAY,)
        blanks = (Material(),) if is_clay else tuple(m.without_color for m in self.materials)
        return self._changed(
            "paint", colors=self._colors(colors), color_mixing="srgb", materials=blanks
        )

    def with_face_colors(self, colors: ArrayLike) -> "Mesh":
        """`with_colors` for (T, 3) or (T, 4) colours, one for each face."""
        return self.with_colors(self._at_corners(colors))

    def with_materials(self, materials: Material | Iterable[Material]) -> "Mesh":
        """This mesh with one material all over, or with each of its materials replaced."""
        palette = _materials(materials)
        if len(palette) not in (1, len(self.materials)):
            raise ValueError(f"materials: wanted 1 or {len(self.materials)}, got {len(palette)}")
        ids = self.material_ids if len(palette) > 1 else None
        return self._changed("paint", materials=palette, material_ids=ids)

    def _changed(self, aspect: str, **fields: Any) -> "Mesh":
        changed = copy.copy(self)
        derived = {**self._derived, aspect: {}}  # the other aspects' results stay shared
        vars(changed).update(fields, _derived=derived, _original=self._original or self)
        return changed

    def __setattr__(self, name: str, value: Any) -> None:
        raise AttributeError(f"a Mesh never changes, so {name} can't be set: make a new Mesh")

    def __getstate__(self) -> dict[str, Any]:
        return {**vars(self), "_derived": _nothing_derived()}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        for value in state.values():
            if isinstance(value, np.ndarray):
                value.flags.writeable = False

    def __repr__(self) -> str:
        return f"<Mesh of {len(self.vertices):,} vertices and {len(self.faces):,} triangles>"


class JoinedMesh(Mesh):
    """Several meshes end to end, each in its own coordinates. They keep their own normals."""

    originals: tuple[Mesh, ...]

    def __init__(self, originals: tuple[Mesh, ...], *tables: Any, **paint: Any) -> None:
        super().__init__(*tables, **paint)
        vars(self)["originals"] = originals


def derived_from(aspect: str) -> Callable[[Callable[[Mesh], Derived]], Callable[[Mesh], Derived]]:
    """Compute a function of a mesh once, and again only when `aspect` changes.

    The aspects are `"shape"` (vertices, normals), `"paint"` (colours, materials) and `"topology"`.
    """

    def decorate(derive: Callable[[Mesh], Derived]) -> Callable[[Mesh], Derived]:
        @wraps(derive)
        def remembered(mesh: Mesh) -> Any:
            results = mesh._derived[aspect]
            if derive not in results:
                results[derive] = derive(mesh._original or mesh if aspect == "topology" else mesh)
            return results[derive]

        return remembered

    return decorate


def _nothing_derived() -> dict[str, dict[Any, Any]]:
    return {"topology": {}, "shape": {}, "paint": {}}


@derived_from("shape")
def _bounds(mesh: Mesh) -> Array:
    drawn = _drawn_coordinates(mesh)
    box = [drawn.min(axis=1), drawn.max(axis=1)] if drawn.size else np.zeros((2, 3))
    return arguments.frozen(box, np.float64)


@derived_from("shape")
def _radius(mesh: Mesh) -> float:
    offsets = _drawn_coordinates(mesh) - mesh.bounds.mean(axis=0)[:, None]
    return float(np.sqrt((offsets * offsets).sum(axis=0).max(initial=0)))


def _drawn_coordinates(mesh: Mesh) -> Array:
    """(3, n) the finite vertices that are in use."""
    coordinates = np.ascontiguousarray(mesh.vertices.T)
    is_finite, is_used = np.isfinite(coordinates), _is_used(mesh)
    if is_finite.all() and is_used.all():
        return coordinates
    return coordinates.compress(is_finite.all(axis=0) & is_used, axis=1)


@derived_from("topology")
def _is_used(mesh: Mesh) -> Array:
    is_used = np.zeros(len(mesh.vertices), bool)
    is_used[mesh.primitives.ravel()] = True
    return is_used


def _as_points(count: int) -> Array:
    rows = np.arange(count, dtype=np.int32).repeat(3).reshape(-1, 3)
    rows.flags.writeable = False
    return rows


def _materials(given: Material | Iterable[Material]) -> tuple[Material, ...]:
    materials = tuple(given) if isinstance(given, Iterable) else (given,)
    for material in materials:
        if not isinstance(material, Material):
            raise TypeError(f"materials: wanted rl.Material, got {type(material).__name__}")
    return materials
