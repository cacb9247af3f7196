"""A mesh placed in the world, once or many times."""

import os
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import IO, Any

import numpy as np
from numpy.typing import ArrayLike

from ..core import arguments
from ..core.arguments import Array
from ..core.limits import MAX_TRIANGLES
from .mesh import Mesh
from .shader import Shading, checked_shading

_IDENTITY = arguments.frozen([np.eye(4)], np.float64)


@dataclass(frozen=True, eq=False, init=False, repr=False)
class Model:
    """A mesh with its model matrix.

    Args:
        mesh: A `Mesh`, or a path, file, trimesh object or `(vertices, faces)` pair.
        transform: (4, 4) from the mesh's coordinates to the world's, or (I, 4, 4) for I instances.
        colors: (I, 3) an sRGB tint for each instance, or (3,) one for all, in 0-1 or 0-255.
        shading: Replaces the `shading` of `render` for this model.
    """

    mesh: Mesh
    transforms: Array
    """(I, 4, 4) float64."""
    colors: Array | None
    shading: Shading | None

    def __init__(
        self,
        mesh: Mesh | Any,
        transform: ArrayLike | None = None,
        *,
        colors: ArrayLike | None = None,
        shading: Shading | None = None,
    ) -> None:
        mesh = _mesh_of(mesh)
        transforms = _IDENTITY
        if transform is not None:
            given = arguments.numbers("transform", transform, (4, 4), ("I", 4, 4), finite=True)
            transforms = arguments.frozen(given.reshape(-1, 4, 4), np.float64)
            if np.abs(transforms[:, 3] - _IDENTITY[0, 3]).max(initial=0) > 1e-6:
                raise ValueError(
                    "transform: wanted a last row of (0, 0, 0, 1), with the translation in the "
                    "last column; got another last row (is the matrix transposed?)"
                )
        if colors is not None:
            tints = arguments.numbers("colors", colors, (len(transforms), 3), (3,))
            colors = arguments.frozen(arguments.unit_colors(tints).reshape(-1, 3), np.float32)
        shading = None if shading is None else checked_shading(shading)
        vars(self).update(mesh=mesh, transforms=transforms, colors=colors, shading=shading)

    @property
    def is_in_place(self) -> bool:
        """Whether no transform was given."""
        return self.transforms is _IDENTITY

    @property
    def primitive_count(self) -> int:
        """Triangles, or points, with every instance counted."""
        return (len(self.mesh.faces) or len(self.mesh.vertices)) * len(self.transforms)

    @cached_property
    def bounds(self) -> Array:
        """(2, 3) the corners of a box in the world that holds every instance."""
        if self.is_in_place:
            return self.mesh.bounds
        low, high = self.mesh.bounds
        linear = self.transforms[:, :3, :3]
        centres = linear @ ((low + high) / 2) + self.transforms[:, :3, 3]  # (I, 3)
        reach = np.abs(linear) @ ((high - low) / 2)
        return np.array([(centres - reach).min(axis=0), (centres + reach).max(axis=0)])

    def with_mesh(self, mesh: Mesh) -> "Model":
        """Another mesh in the same places."""
        transform = None if self.is_in_place else self.transforms
        return Model(mesh, transform, colors=self.colors, shading=self.shading)

    def __repr__(self) -> str:
        return f"<Model of {len(self.transforms):,} x {self.mesh!r}>"


SceneLike = Mesh | Model | str | os.PathLike[str] | IO[Any] | Iterable[Any] | Any
"""A mesh, model, path, file or trimesh object, a `(vertices, faces)` pair, or a list of these."""


def models_of(scene: SceneLike) -> list[Model]:
    """Whatever `render` accepts, as a list of models."""
    if isinstance(scene, Iterator) and not hasattr(scene, "read"):
        scene = list(scene)
    if isinstance(scene, list | tuple) and not _is_vertices_and_faces(scene):
        models = [model for part in scene for model in models_of(part)]
    else:
        models = [scene if isinstance(scene, Model) else Model(scene)]
    if (count := sum(model.primitive_count for model in models)) > MAX_TRIANGLES:
        raise ValueError(f"mesh: wanted at most {MAX_TRIANGLES:,} triangles, got {count:,}")
    return models


def bounds_of(models: Iterable[Model]) -> Array:
    """(2, 3) a box that holds all the models; zeros if they hold nothing."""
    boxes = [model.bounds for model in models if model.primitive_count]
    if len(boxes) <= 1:
        return boxes[0] if boxes else np.zeros((2, 3))
    stacked = np.array(boxes)
    return np.array([stacked[:, 0].min(axis=0), stacked[:, 1].max(axis=0)])


def _is_vertices_and_faces(parts: Any) -> bool:
    first = parts[0] if len(parts) == 2 else None
    is_nested = isinstance(first, list | tuple) and first and isinstance(first[0], list | tuple)
    return isinstance(first, np.ndarray) or bool(is_nested)


def _mesh_of(thing: Any) -> Mesh:
    if isinstance(thing, Mesh):
        return thing
    if isinstance(thing, list | tuple):
        return Mesh(*thing)
    from .. import formats

    if isinstance(thing, str | os.PathLike) or hasattr(thing, "read"):
        return formats.load(thing)
    if any(kind.__module__.startswith("trimesh") for kind in type(thing).__mro__):
        return formats.from_trimesh(thing)
    raise TypeError(
        "mesh: wanted a Mesh, Model, path, file, trimesh object, (vertices, faces) or a list of "
        f"them, got {type(thing).__name__}"
    )
