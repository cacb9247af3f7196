"""What a frame can tell besides colour: geometry at the pixel centres, and counts by stage."""

from typing import Any

import numpy as np

from ..core.arguments import Array
from ..fuser import fused, put, scatter_add
from ..vec import Vec
from . import depth
from .draw import Drawing
from .fill import Fill
from .fragment import Environment, Fragment, Surface
from .setup import Triangles, assembled, drawable, is_outside, needs_clipping
from .shade import visible_pixels
from .vertex import FAR, NEAR
from .view import Viewport


def attribute_image(drawing: Drawing, name: str, empty: Any, dtype: type) -> Array:
    """A `Fragment` attribute at every pixel, or `empty`. The name "object" counts instances."""
    viewport = drawing.view.viewport
    image = np.full((viewport.size, *np.shape(empty)), empty, dtype)
    first_object = 0
    for geometry in drawing.geometries:
        if not geometry.is_out_of_view:
            surface = drawing.surface(geometry, None if name == "normal" else "unlit")
            if name == "normal" and surface.face_normals is None:
                surface = drawing.surface(geometry, "smooth")
            if name in (
                "depth",
                "barycentric",
            ):  # worth float64, for triangles larger than the view
                surface = surface._replace(clip=geometry.transformed(np.float64)[0])
            keys, environment = drawing.centre_keys, drawing.environment
            _write(image, keys, geometry.pixels, surface, environment, name, first_object)
        first_object += len(geometry.model.transforms)
    return image.reshape(viewport.height, viewport.width, *np.shape(empty))


@fused
def _write(
    image: Array,
    keys: Array,
    pixels: tuple[int, int],
    surface: Surface,
    environment: Environment,
    name: str,
    first_object: int,
) -> None:
    for label, pixel in visible_pixels(keys, pixels, surface):
        fragment = Fragment(surface, environment, label, pixel)
        put(
            image,
            pixel,
            fragment.instance + first_object if name == "object" else getattr(fragment, name),
        )


def overdraw(drawing: Drawing) -> Array:
    """(H, W) int32: how many fragments competed for each pixel."""
    viewport = drawing.view.viewport
    counts = np.zeros(viewport.size, np.int32)
    for _, _, batch in drawing.batches:
        depth.count_overdraw(counts, batch, Fill(viewport, drawing.options.cull))
    return counts.reshape(viewport.height, viewport.width)


def counts_of(drawing: Drawing) -> dict[str, int]:
    """How many vertices, triangles, fragments and pixels each stage handled."""
    tallies = np.zeros((2, 4), np.int32)  # of the meshes' own triangles, and of clipped pieces
    for _, _, batch in drawing.batches:
        _tally(tallies[int(batch.original_edges is not None)], batch, drawing.view.viewport)
    outside, clipped, *_ = tallies[0].tolist()
    front, back = tallies[:, 2:].sum(axis=0).tolist()
    unseen = sum(g.model.primitive_count for g in drawing.geometries if g.is_out_of_view)
    return {
        "vertices": sum(len(m.mesh.vertices) * len(m.transforms) for m in drawing.models),
        "triangles": sum(model.primitive_count for model in drawing.models),
        "outside": outside + unseen,
        "clipped": clipped,
        "culled": back if drawing.options.cull else 0,
        "drawn": front if drawing.options.cull else front + back,
        "fragments": int(overdraw(drawing).sum(dtype=np.int64)),
        "pixels": int(np.count_nonzero(drawing.centre_keys)),
    }


@fused
def _tally(tallies: Array, batch: Triangles, viewport: Viewport) -> None:
    for triangle in assembled(batch, viewport):
        scatter_add(tallies, 0 * triangle.face, is_outside(triangle))
        scatter_add(tallies, 0 * triangle.face + 1, needs_clipping(triangle))
    for drawn in drawable(batch, viewport, cull=False):
        scatter_add(tallies, 2 + (drawn.label & 1), 1)


def why_empty(drawing: Drawing) -> str:
    """The likeliest reason that nothing was drawn."""
    geometries = [g for g in drawing.geometries if g.model.primitive_count]
    if not geometries:
        return "the scene has no triangles or points"
    view, counts = drawing.view, counts_of(drawing)
    tables = [geometry.transformed(np.float64)[0] for geometry in geometries]
    clip = Vec(np.concatenate([t[np.isfinite(t).all(axis=1)] for t in tables]).T)
    if not len(clip.w):
        return "no vertex has a finite position"
    rays = view.rays
    depths = (clip.w if rays.is_perspective else clip.z) * rays.depth_scale + rays.depth_offset
    if depths.max() <= 0:
        return "the scene is behind the camera"
    if (
        all(g.box_outcodes[0] & (NEAR | FAR) for g in geometries)
        or not (abs(clip.z) <= clip.w).any()
    ):
        return (
            f"the scene lies at depths {depths.min():.4g} to {depths.max():.4g}, out of the range "
            f"from near ({view.near:.4g}) to far ({view.far:.4g})"
        )
    if counts["culled"] and not counts["drawn"]:
        return "all triangles in view face away and were culled; pass cull=False to draw them"
    if counts["fragments"]:
        return "all that is in view is transparent"
    if not ((abs(clip.x) <= clip.w) & (abs(clip.y) <= clip.w)).any():
        return "the scene is outside the field of view"
    return "what is in view is smaller than a pixel, or seen edge-on"
