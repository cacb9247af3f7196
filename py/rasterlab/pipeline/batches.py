"""Batches: many models drawn as one, so that a frame costs by its triangles and not its models."""

from collections.abc import Hashable, Sequence
from typing import NamedTuple

import numpy as np

from ..core.arguments import Array
from ..world.mesh import Mesh
from ..world.model import Model, Wireframe
from ..world.shader import Shading
from .joining import Owners, joined, likeness_of


class Batch(NamedTuple):
    """I instances of one kind of primitive: copies of one mesh, or the `owners` of its parts."""

    mesh: Mesh
    transforms: Array | None
    """(I, 4, 4), or None for one instance that is already in the world."""
    tints: Array | None
    """(I or 1, 3 or 4) sRGB."""
    shading: Shading
    members: Sequence[int]
    """The places in the scene's list of its models: one for each instance, or one for all."""
    owners: Owners | None = None
    wireframe: Wireframe | None = None
    is_shown: bool = True
    """If not, it only hides the lines behind it."""


class _Run(NamedTuple):
    """Models that follow one another among those of their kind, and can share a batch."""

    likeness: Hashable
    members: list[int]


def batches_of(models: Sequence[Model], shading: Shading) -> list[Batch]:
    """Only neighbours share a batch, which keeps each kind of primitive in draw order."""
    runs: list[_Run] = []
    latest: dict[str, _Run] = {}
    for number, model in enumerate(models):
        if not model.primitive_count:
            continue
        kind, likeness = likeness_of(model.mesh)
        is_single = len(model.transforms) == 1
        likeness = (likeness, model.shading, model.wireframe) if is_single else number
        if kind not in latest or latest[kind].likeness != likeness:
            latest[kind] = _Run(likeness, [])
            runs.append(latest[kind])
        latest[kind].members.append(number)
    return [_batch_of([models[n] for n in run.members], run.members, shading) for run in runs]


def _batch_of(models: list[Model], members: list[int], shading: Shading) -> Batch:
    first = models[0]
    shading = first.shading or ("unlit" if first.mesh.kind == "lines" else shading)
    if len(models) == 1:
        transforms = None if first.is_in_place else first.transforms
        return Batch(first.mesh, transforms, first.colors, shading, members, None, first.wireframe)
    meshes = tuple([model.mesh for model in models])
    is_one_mesh = meshes.count(first.mesh) == len(meshes)
    mesh, owners = (first.mesh, None) if is_one_mesh else joined(meshes)
    tints = None
    if any(model.colors is not None for model in models):
        tints = np.ones((len(models), 4), np.float32)
        for tint, model in zip(tints, models, strict=True):
            if model.colors is not None:
                tint[: model.colors.shape[1]] = model.colors
    transforms = np.concatenate([model.transforms for model in models])
    return Batch(mesh, transforms, tints, shading, members, owners, first.wireframe)
