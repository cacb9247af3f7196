"""Set-up: work out, once for each primitive, what its fragments will need."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from ..core.arguments import Array
from ..fuser import each, fused, indices, put, take_row
from ..vec import Vec, cross, dot, vec
from ..world.shader import Shader
from .clip import Primitives
from .fragment import Fragment, lit, unlit
from .interpolation import Surface, SurfacePoint
from .normals import corner_normals, face_normals, point_normals
from .paint import paint_of
from .render_pass import Constants, RenderPass
from .tangents import tangents_of
from .tiles import Tile
from .timings import timed
from .view import Viewport

FragmentShader = Callable[[Fragment], Any]

_PIXELS_TO_REPAY = 20
"""In the picture, for each primitive. With fewer, planes for their attributes are not worth it."""


class Drawable(NamedTuple):
    """A batch that is ready to be rasterized and shaded."""

    primitives: Primitives
    surface: Surface
    shader: FragmentShader
    is_plain: bool
    """Whether each primitive is all one colour."""


@timed("set-up")
def set_up(
    batches: list[Primitives], render_pass: RenderPass, dtype: Any = None, is_shaded: bool = True
) -> list[Drawable]:
    """Make each batch ready to be rasterized and shaded; see `set_up_batch`."""
    scene = [set_up_batch(primitives, render_pass, dtype, is_shaded) for primitives in batches]
    # The short cut does not keep a point within its triangle, which anti-aliasing needs.
    has_short_cut = is_shaded and render_pass.samples == 1 and render_pass.perspective_correct
    width, height = render_pass.view.viewport[:2]
    if scene and has_short_cut and scene[-1].surface.labels[1] * _PIXELS_TO_REPAY < width * height:
        return [_with_attribute_planes(drawable, render_pass) for drawable in scene]
    return scene


def set_up_batch(
    primitives: Primitives, render_pass: RenderPass, dtype: Any = None, is_shaded: bool = True
) -> Drawable:
    """Only what the shader needs is worked out or, if it is not shaded, what alpha needs.

    With a `dtype`, fragments can tell their place in a primitive in any case, with that precision.
    """
    batch, clip, _, topology = primitives.vertices
    mesh, is_shaded = batch.mesh, is_shaded and batch.is_shown
    shading = batch.shading if is_shaded else "unlit"
    paint = paint_of(mesh, render_pass.filter, render_pass.textures)
    is_lit = mesh.kind == "triangles" and shading != "unlit"
    is_smooth = is_lit and shading != "flat"
    custom = shading.fragment if isinstance(shading, Shader) else None
    depends_on_place = render_pass.lighting.needs_position or paint.has.physical
    is_lit_evenly = not (is_smooth or (is_lit and depends_on_place))
    is_plain = paint.colors is None and not paint.maps and is_lit_evenly and not custom

    has_alpha = primitives.by_alpha_mode.keys() != {"opaque"}
    needs_planes = dtype or (not is_plain and (is_shaded or has_alpha))
    planes = np.empty((len(primitives.origins) if needs_planes else 0, 12), dtype or np.float32)
    if needs_planes:
        viewport, is_correct = render_pass.view.viewport, render_pass.perspective_correct
        _find_planes(planes, primitives.corners, clip, mesh.kind, viewport, is_correct)
    given_normals = None if mesh.kind == "triangles" else point_normals(mesh)
    surface = Surface(
        primitives.first_label,
        primitives.origins,
        planes,
        mesh.vertices,
        mesh.primitives,
        paint,
        batch.tints,
        topology.orientations,
        batch.owners and batch.owners.first_primitives,
        face_normals(mesh).normals if is_lit else None,
        corner_normals(mesh) if is_smooth else given_normals,
        tangents_of(mesh) if is_smooth and paint.has.normal_maps else None,
        topology.copies is not None or batch.owners is not None,
    )
    return Drawable(primitives, surface, custom or (lit if is_lit else unlit), is_plain)


def _with_attribute_planes(drawable: Drawable, render_pass: RenderPass) -> Drawable:
    surface = drawable.surface
    # A sharp texel would show it if a pixel's centre lay just outside its triangle, as it may.
    is_filtered = all(s.filter != "nearest" and not s.has_pixelated for _, s in surface.paint.maps)
    has_normals = surface.corner_normals is not None and surface.face_normals is not None
    wanted = has_normals and surface.tangents is None, bool(surface.paint.maps) and is_filtered
    normals, uvs = (np.empty((len(surface.planes), 9), np.float32) if w else None for w in wanted)
    if not (any(wanted) and len(surface.planes)):
        return drawable
    _find_attribute_planes(normals, uvs, surface, render_pass.constants)
    return drawable._replace(surface=surface._replace(normal_planes=normals, uv_planes=uvs))


@fused
def _find_attribute_planes(
    normals: Array | None, uvs: Array | None, surface: Surface, constants: Constants
) -> None:
    for row in each(surface.planes):
        label = indices(row) + surface.first_label
        triangle = SurfacePoint(surface, constants, Tile(0, 0, 0, 0), label, None)
        if normals is not None:
            put(normals, row, triangle.normal_planes())
        if uvs is not None:
            put(uvs, row, triangle.uv_planes())


@fused
def _find_planes(
    planes: Array, corners: Array, clip: Array, kind: str, viewport: Viewport, is_correct: bool
) -> None:
    """Write `Surface.planes`. They come from the whole primitive, so clipping changes nothing."""
    for row in each(planes):
        a, b, c = (Vec(take_row(clip, vertex)) for vertex in take_row(corners, row)[:3])
        weights = _weight_planes([vec(p.x, p.y, p.w) for p in (a, b, c)], kind, viewport)
        if not is_correct:
            weights = [plane * abs(p.w) for plane, p in zip(weights, (a, b, c), strict=True)]
        total = weights[0] + weights[1] + weights[2]
        # Scaled so that float32 holds them at any size, and so that the sum is positive inside.
        scale = np.where(dot(total, (a.x, a.y, a.w)) < 0, -1.0, 1.0) / sum(abs(total))
        depths = (viewport.depth_of(corner) for corner in (a, b, c))
        put(planes, row, (*weights[1] * scale, *weights[2] * scale, *total * scale, *depths))


def _weight_planes(corners: list[Vec], kind: str, viewport: Viewport) -> list[Vec]:
    """For each corner, the plane through the eye and the opposite edge (Olano and Greer, 1997).

    A ray's distances from the three are in proportion to the corners' weights where it meets the
    triangle. Nothing here is divided by w, so those weights are perspective-correct.
    """
    a, b, c = corners
    nothing = Vec(a * 0)
    if kind == "triangles":
        return [cross(b, c), cross(c, a), cross(a, b)]
    if kind == "points":
        return [vec(nothing.x, nothing.y, nothing.z + 1), nothing, nothing]
    # A line's third corner lies infinitely far off to its side, and has no weight.
    run, rise = b.xy * a.z - a.xy * b.z
    aspect = viewport.width / viewport.height
    side = vec(-rise / aspect, run * aspect, nothing.z)
    return [cross(b, side), cross(side, a), nothing]
