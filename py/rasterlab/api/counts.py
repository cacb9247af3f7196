"""How much each stage handled, and what that says about a picture with nothing in it."""

import numpy as np

from ..core.arguments import Array
from ..fuser import fused, scatter_add
from ..pipeline.assembly import Projected, assembled, is_culled
from ..pipeline.coverage import covered_by
from ..pipeline.paint import culled_faces
from ..pipeline.tiles import Tile
from ..pipeline.vertex import Topology, vertex
from ..vec import Vec
from .outputs import Visibility


def overdraw(seen: Visibility) -> Array:
    """(H, W) int32: how many fragments of triangles and points competed for each pixel."""
    whole = seen.render_pass.view.whole
    counts = np.zeros(whole.size, np.int32)
    for each in seen.scene:
        for part in each.primitives.by_alpha_mode.values():
            if not part.are_lines:
                _count_fragments(counts, part, whole)
    return counts.reshape(whole.height, whole.width)


@fused
def _count_fragments(counts: Array, projected: Projected, tile: Tile) -> None:
    for found in covered_by(projected, tile):
        scatter_add(counts, found.pixel, 1)


def counts_of(seen: Visibility) -> dict[str, int]:
    """How many vertices, triangles, fragments and pixels each stage handled."""
    tallies, cull = np.zeros(4, np.int32), seen.render_pass.cull
    for batch in seen.render_pass.batches:
        vertices = vertex(batch, seen.render_pass.view)
        culled = culled_faces(batch.mesh, cull)
        _tally(tallies, vertices.topology, vertices.clip, vertices.screen, culled)
    outside, clipped, culled_count, whole = tallies.tolist()
    pieces = sum(len(cut.sources) for each in seen.scene if (cut := each.primitives.pieces))
    return {
        "vertices": sum(len(m.mesh.vertices) * len(m.transforms) for m in seen.models),
        "triangles": sum(model.primitive_count for model in seen.models),
        "outside": outside,
        "clipped": clipped,
        "culled": culled_count,
        "drawn": whole + pieces,
        "fragments": int(overdraw(seen).sum(dtype=np.int64)),
        "pixels": int(np.count_nonzero(seen.keys)),
    }


@fused
def _tally(
    tallies: Array, topology: Topology, clip: Array, screen: Array, culled: bool | Array
) -> None:
    for found in assembled(topology, clip, screen):
        is_left = ~found.is_outside & (found.has_area | (topology.kind != "triangles"))
        is_dropped = is_left & found.is_back & is_culled(culled, found.primitive)
        is_whole = is_left & ~is_dropped & ~found.must_clip
        for place, flag in enumerate((found.is_outside, found.must_clip, is_dropped, is_whole)):
            scatter_add(tallies, 0 * found.primitive + place, flag)


def why_empty(seen: Visibility) -> str:
    """The likeliest reason that nothing was drawn."""
    view = seen.render_pass.view
    if not seen.render_pass.batches:
        return "the scene has no triangles, lines or points"
    table = np.concatenate([vertex(batch, view).clip for batch in seen.render_pass.batches])
    clip, counts = Vec(table[np.isfinite(table).all(axis=1)].T), counts_of(seen)
    if not len(clip.w):
        return "no vertex has a finite position"
    depths, near, far = view.viewport.depth_of(clip), view.viewport.near, view.viewport.far
    if depths.max() <= 0:
        return "the scene is behind the camera"
    if not (abs(clip.z) <= clip.w).any():
        return (
            f"the scene lies at depths {depths.min():.4g} to {depths.max():.4g}, out of the range "
            f"from near ({near:.4g}) to far ({far:.4g})"
        )
    if counts["culled"] and not counts["drawn"]:
        return "all triangles in view face away and were culled; pass cull=False to draw them"
    if counts["fragments"]:
        return "all that is in view is transparent"
    if not ((abs(clip.x) <= clip.w) & (abs(clip.y) <= clip.w)).any():
        return "the scene is outside the field of view"
    return "what is in view is smaller than a pixel, or seen edge-on"
