"""A mesh placed in the world, once or many times."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, singledispatch
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike

from ..core import arguments
from ..core.arguments import Array, Color
from ..core.limits import MAX_TRIANGLES, MAX_VERTICES
from .mesh import Mesh
from .shader import Shading, checked_shading

Wireframe = bool | Literal["hidden", "overlay"]
WIREFRAMES = (False, True, "hidden", "overlay")

IDENTITY = arguments.frozen([np.eye(4)], np.float64)


@dataclass(frozen=True, eq=False, init=False, repr=False)
class Model:
    """A mesh with its model matrix.

    Args:
        mesh: A `Mesh` or `Lines`, or a path, file, trimesh object or `(vertices, faces)` pair.
        transform: (4, 4) from the mesh's coordinates to the world's, or (I, 4, 4) for I instances.
        colors: An sRGB tint, with alpha or not: one for all instances, or one for each.
        shading, wireframe: Replace those of `render` for this model.
        name: For people to find it by.
    """

    mesh: Mesh
    transforms: Array
    """(I, 4, 4) float64."""
    colors: Array | None
    """(I, 3 or 4) or (1, 3 or 4) float32."""
    shading: Shading | None
    wireframe: Wireframe | None
    name: str
    is_in_place: bool
    """Whether no transform was given. Stored, as a pickled model has its own `IDENTITY`."""

    def __init__(
        self,
        mesh: Mesh | Any,
        transform: ArrayLike | None = None,
        *,
        colors: Color | None = None,
        shading: Shading | None = None,
        wireframe: Wireframe | None = None,
        name: str = "",
    ) -> None:
        transforms = IDENTITY
        if transform is not None:
            given = arguments.numbers("transform", transform, (4, 4), ("I", 4, 4), finite=True)
            transforms = arguments.frozen(given.reshape(-1, 4, 4), np.float64)
            if np.abs(transforms[:, 3] - IDENTITY[0, 3]).max(initial=0) > 1e-6:
                raise ValueError(
                    "transform: wanted a last row of (0, 0, 0, 1), with the translation in the "
                    "last column; got another last row (is the matrix transposed?)"
                )
        if colors is not None:
            colors = np.atleast_2d(arguments.colors("colors", colors, (len(transforms),), (1,), ()))
        if wireframe is not None:
            arguments.one_of("wireframe", wireframe, WIREFRAMES)
        vars(self).update(
            mesh=mesh if isinstance(mesh, Mesh) else as_mesh(mesh),
            transforms=transforms,
            colors=colors,
            shading=None if shading is None else checked_shading(shading),
            wireframe=wireframe,
            name=name,
            is_in_place=transform is None,
        )

    @cached_property
    def primitive_count(self) -> int:
        """Triangles, lines or points, with every instance counted."""
        return len(self.mesh.primitives) * len(self.transforms)

    @property
    def bounds(self) -> Array:
        """(2, 3) the corners of a box in the world that holds every instance."""
        return bounds_of([self])

    def with_mesh(self, mesh: Mesh) -> "Model":
        """Another mesh in the same places."""
        return Model(
            mesh,
            None if self.is_in_place else self.transforms,
            colors=self.colors,
            shading=self.shading,
            wireframe=self.wireframe,
            name=self.name,
        )

    def __repr__(self) -> str:
        name = f" {self.name!r}" if self.name else ""
        return f"<Model{name} of {len(self.transforms):,} x {self.mesh!r}>"


@singledispatch
def as_mesh(thing: Any) -> Mesh:
    """A `(vertices, faces)` pair as a mesh. `api` adds the kinds of thing that must be opened."""
    raise TypeError(f"mesh: wanted a Mesh, got {type(thing).__name__}")


as_mesh.register(list | tuple, lambda pair: Mesh(*pair))

SceneLike = Any
"""A `Mesh`, a `Model`, whatever `as_mesh` takes, or a sequence of these."""


def leaves_of(scene: SceneLike, whole: Any = ()) -> list[Any]:
    """The things in a scene, out of however many sequences. Those of class `whole` stay so."""
    if isinstance(scene, (Mesh, Model, str, bytes, whole)) or hasattr(scene, "read"):
        return [scene]
    if not isinstance(scene, (list, Sequence, Iterator)) or _is_vertices_and_faces(scene):
        return [scene]
    leaves: list[Any] = []
    for part in scene:
        leaves += [part] if isinstance(part, (Model, Mesh)) else leaves_of(part, whole)
    return leaves


def models_of(scene: SceneLike) -> list[Model]:
    """A scene as a list of models."""
    return as_models(leaves_of(scene))


def as_models(leaves: Iterable[Any]) -> list[Model]:
    """What `leaves_of` gives, as models."""
    models = [leaf if isinstance(leaf, Model) else Model(leaf) for leaf in leaves]
    if (count := sum(model.primitive_count for model in models)) > MAX_TRIANGLES:
        raise ValueError(f"mesh: wanted at most {MAX_TRIANGLES:,} triangles, got {count:,}")
    if (count := sum(len(m.mesh.vertices) * len(m.transforms) for m in models)) > MAX_VERTICES:
        raise ValueError(f"mesh: wanted at most {MAX_VERTICES:,} vertices, got {count:,}")
    return models


def bounds_of(models: Iterable[Model]) -> Array:
    """(2, 3) a box that holds all the models; zeros if they hold nothing."""
    models = [model for model in models if model.primitive_count]
    if len(models) == 1 and models[0].is_in_place:
        return models[0].mesh.bounds
    return box_around(instance_boxes(models)) if models else np.zeros((2, 3))


def instance_boxes(models: Sequence[Model]) -> Array:
    """(I, 2, 3) a box in the world around each instance of each model."""
    boxes, transforms, _ = _instances(models)
    linear = transforms[:, None, :3, :3]  # (I, 1, 3, 3)
    ends = linear * boxes[:, :, None]  # (I, 2, 3, 3) what the low and high coordinates each add
    sides = np.minimum(ends[:, 0], ends[:, 1]), np.maximum(ends[:, 0], ends[:, 1])
    return np.asarray(np.stack(sides, axis=1) @ np.ones(3) + transforms[:, None, :3, 3])


def box_around(boxes: Array) -> Array:
    return np.array([boxes[:, 0].min(axis=0), boxes[:, 1].max(axis=0)])


def bounding_sphere(scene: SceneLike) -> tuple[Array, float]:
    """The centre of the scene's bounding box, and a radius around it that holds everything."""
    models = [model for model in models_of(scene) if model.primitive_count]
    centre = bounds_of(models).mean(axis=0)
    if not models:
        return centre, 0.0
    boxes, transforms, counts = _instances(models)
    linear = transforms[:, :3, :3]
    middles = (linear @ boxes.mean(axis=1)[..., None] + transforms[:, :3, 3:])[..., 0]
    radii = np.repeat([model.mesh.radius for model in models], counts)
    stretches = np.linalg.norm(linear, ord=2, axis=(1, 2))
    return centre, float((np.linalg.norm(middles - centre, axis=1) + stretches * radii).max())


def _instances(models: Sequence[Model]) -> tuple[Array, Array, list[int]]:
    """The mesh's box and the transform of every instance, and how many each model has."""
    counts = [len(model.transforms) for model in models]
    boxes = np.array([model.mesh.bounds for model in models]).repeat(counts, axis=0)
    return boxes, np.concatenate([model.transforms for model in models]), counts


def _is_vertices_and_faces(parts: Any) -> bool:
    first = parts[0] if isinstance(parts, list | tuple) and len(parts) == 2 else None
    is_nested = isinstance(first, list | tuple) and first and isinstance(first[0], list | tuple)
    return isinstance(first, np.ndarray) or bool(is_nested)
