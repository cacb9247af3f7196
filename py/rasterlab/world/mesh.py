"""A triangle mesh: positions, faces and what is painted on them."""

import copy
from collections.abc import Callable, Iterable
from functools import wraps
from typing import Any, TypeVar

import numpy as np
from numpy.typing import ArrayLike

from ..core import arguments
from ..core.arguments import Array
from ..core.limits import MAX_TRIANGLES
from .material import Material

Derived = TypeVar("Derived")

CLAY = Material("#c9c4bb", name="clay")
"""The material of a mesh that has neither materials nor colours."""


class Mesh:
    """V vertices and T triangles. With no faces, the vertices are drawn as points.

    A mesh copies its inputs and never changes; `with_vertices` and `with_materials` make new ones.
    `colors`, `normals` and `uvs` have a row per vertex (V, n) or per face corner (T, 3, n).

    Args:
        vertices: (V, 3) positions in any unit. Faces that touch a NaN draw nothing.
        faces: (T, 3) rows of `vertices`, counter-clockwise as seen from the front.
        colors: sRGB or sRGB with alpha, in 0-1 or 0-255.
        normals: For smooth shading. Missing, zero or NaN ones are worked out from the faces.
        uvs: Texture coordinates, (0, 0) at the bottom left of the image.
        materials: One `Material` or several.
        material_ids: (T,) the row of `materials` that each face uses; 0 by default.
        smoothing_groups: (T,) faces are smoothed with neighbours in the same group, whatever the
            angle between them. Group 0 is flat, and in negative groups `crease_angle` decides.
        crease_angle: Degrees. Where faces meet at more than this, the edge stays sharp.
    """

    vertices: Array
    """(V, 3) float64."""
    faces: Array
    """(T, 3) int32."""
    colors: Array | None
    """float32 in 0-1."""
    normals: Array | None
    uvs: Array | None
    materials: tuple[Material, ...]
    material_ids: Array | None
    smoothing_groups: Array | None
    crease_angle: float
    _derived: dict[str, dict[Any, Any]]
    _original: "Mesh | None" = None
    """The mesh that this one is a changed copy of. They share one topology."""

    def __init__(
        self,
        vertices: ArrayLike,
        faces: ArrayLike = (),
        *,
        colors: ArrayLike | None = None,
        normals: ArrayLike | None = None,
        uvs: ArrayLike | None = None,
        materials: Material | Iterable[Material] = (),
        material_ids: ArrayLike | None = None,
        smoothing_groups: ArrayLike | None = None,
        crease_angle: float = 40,
    ) -> None:
        positions = arguments.frozen(arguments.numbers("vertices", vertices, ("V", 3)), np.float64)
        triangles = arguments.row_numbers("faces", faces, ("T", 3), len(positions), "vertices")
        if (count := len(triangles) or len(positions)) > MAX_TRIANGLES:
            raise ValueError(f"faces: wanted at most {MAX_TRIANGLES:,}, got {count:,}")
        vars(self).update(vertices=positions, faces=triangles, _derived=_nothing_derived())
        palette = _materials(materials) or (CLAY if colors is None else Material(),)
        per_face = (len(triangles),)
        if material_ids is not None:
            material_ids = arguments.row_numbers(
                "material_ids", material_ids, per_face, len(palette), "materials"
            )
        if smoothing_groups is not None:
            groups = arguments.numbers("smoothing_groups", smoothing_groups, per_face, finite=True)
            smoothing_groups = arguments.frozen(groups, np.int32)
        vars(self).update(
            colors=self._attribute("colors", colors, (3, 4), arguments.unit_colors),
            normals=self._attribute("normals", normals, (3,)),
            uvs=self._attribute("uvs", uvs, (2,), np.nan_to_num),
            materials=palette,
            material_ids=material_ids,
            smoothing_groups=smoothing_groups,
            crease_angle=arguments.within("crease_angle", crease_angle, 0, 180),
        )

    def _attribute(
        self,
        name: str,
        given: ArrayLike | None,
        widths: tuple[int, ...],
        tidy: Callable[[Array], Array] = np.asarray,
    ) -> Array | None:
        if given is None:
            return None
        layouts = [(len(self.vertices),), (len(self.faces), 3)]
        shapes = [(*layout, width) for layout in layouts for width in widths]
        with np.errstate(over="ignore"):
            return arguments.frozen(tidy(arguments.numbers(name, given, *shapes)), np.float32)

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
        """Whether there are no faces."""
        return len(self.faces) == 0

    def with_vertices(self, vertices: ArrayLike, normals: ArrayLike | None = None) -> "Mesh":
        """This mesh in a new shape. Cheap enough for every frame: the topology is shared."""
        positions = arguments.numbers("vertices", vertices, self.vertices.shape)
        return self._changed(
            "shape",
            vertices=arguments.frozen(positions, np.float64),
            normals=self._attribute("normals", normals, (3,)),
        )

    def with_colors(self, colors: ArrayLike) -> "Mesh":
        """This mesh with other vertex or corner colours."""
        return self._changed(
            "paint",
            colors=self._attribute("colors", colors, (3, 4), arguments.unit_colors),
            materials=(Material(),) if self.materials == (CLAY,) else self.materials,
        )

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
    is_drawn = np.isfinite(coordinates).all(axis=0) & (mesh.is_point_cloud | _is_used(mesh))
    return coordinates if is_drawn.all() else coordinates.compress(is_drawn, axis=1)


@derived_from("topology")
def _is_used(mesh: Mesh) -> Array:
    is_used = np.zeros(len(mesh.vertices), bool)
    is_used[mesh.faces.ravel()] = True
    return is_used


def _materials(given: Material | Iterable[Material]) -> tuple[Material, ...]:
    materials = tuple(given) if isinstance(given, Iterable) else (given,)
    for material in materials:
        if not isinstance(material, Material):
            raise TypeError(f"materials: wanted rl.Material, got {type(material).__name__}")
    return materials
