"""Wireframes: a mesh's edges as a batch of lines."""

import numpy as np

from ..core.arguments import RGBA
from ..pipeline.batches import Batch
from ..world.lines import Edges
from ..world.mesh import Mesh, derived_from
from ..world.model import Wireframe


def with_wireframes(
    batches: list[Batch], style: Wireframe, color: RGBA | None, background: RGBA, cull: bool
) -> list[Batch]:
    """`style` is for the batches that have none of their own. With no colour, one stands out."""
    result = []
    for batch in batches:
        own = style if batch.wireframe is None else batch.wireframe
        if not own or batch.mesh.kind != "triangles":
            result.append(batch)
            continue
        if own is not True:
            result.append(batch._replace(is_shown=own == "overlay"))
        result.append(edges_of(batch, color or _contrasting(own, background), is_per_face=cull))
    return result


def edges_of(batch: Batch, color: RGBA, is_per_face: bool) -> Batch:
    """With `is_per_face`, a shared edge comes once for each triangle, and is culled with it."""
    edges = (_edges_per_face if is_per_face else _shared_edges)(batch.mesh)
    owners = batch.owners and batch.owners._replace(
        of_primitive=batch.owners.of_vertex[edges.primitives[:, 0]]
    )
    return batch._replace(
        mesh=edges, tints=np.array([color], np.float32), shading="unlit", owners=owners
    )


def _contrasting(style: Wireframe, background: RGBA) -> RGBA:
    if style == "overlay":
        return 0.05, 0.06, 0.09, 0.95
    is_dark = sum(background[:3]) < 1.5 and background[3] > 0.5
    return (0.84, 0.9, 1.0, 0.75) if is_dark else (0.1, 0.12, 0.17, 1.0)


@derived_from("shape")
def _shared_edges(mesh: Mesh) -> Mesh:
    return _edges_at_rest(mesh).with_vertices(mesh.vertices)


@derived_from("topology")
def _edges_at_rest(mesh: Mesh) -> Edges:
    return Edges(mesh, is_shared_once=True)


@derived_from("shape")
def _edges_per_face(mesh: Mesh) -> Mesh:
    return Edges(mesh, is_shared_once=False)
