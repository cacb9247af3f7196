"""Stage views: each paints what one stage of a finished drawing produced, and gives a legend."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from ...core.arguments import Array
from ...pipeline import depth, outputs
from ...pipeline.color import packed
from ...pipeline.draw import Batch
from ...pipeline.fragment import Fragment
from ...pipeline.setup import Triangles
from ...vec import Vec, fract, mix, vec
from .canvas import BLUE, CORAL, SLATE, TEAL, VIOLET, WHITE, YELLOW, Canvas, relief, rgb

Legend = list[tuple[str, str]]
"""Colours, and what each means."""

MIP_COLORS = (BLUE, TEAL, YELLOW, CORAL, "#f06595", VIOLET)
OVERDRAW_COLORS = ("#2c4a8f", BLUE, TEAL, YELLOW, CORAL, WHITE)
FARTHEST_GREY = 0.2
CHECKS_PER_UNIT = 8


class StageView(NamedTuple):
    caption: str
    paint: Callable[[Canvas, Array], Legend]
    """Takes the z-buffer to show."""
    is_per_pixel: bool = True
    """Whether it follows that z-buffer alone, and so can show a half-finished one."""


def _triangles(batches: list[Batch]) -> list[Triangles]:
    return [triangles for _, _, triangles in batches]


def _line_opacity(canvas: Canvas) -> float:
    """Fainter for a fine mesh, whose lines would otherwise cover everything."""
    triangles = sum(model.primitive_count for model in canvas.drawing.models)
    return float(np.clip((len(canvas.colors) / max(triangles, 1)) ** 0.5 / 20, 0.3, 0.9))


def _vertices(canvas: Canvas, keys: Array) -> Legend:
    dots = depth.empty_keys(canvas.fill.viewport)
    tables = [geometry.vertices[1] for geometry in canvas.drawing.in_view]
    size = float(np.clip((len(dots) / max(sum(map(len, tables)), 1)) ** 0.5 / 5, 1, 7))
    for screen in tables:
        alone = np.arange(len(screen), dtype=np.int32).repeat(3).reshape(-1, 3)
        depth.keep_nearest(dots, Triangles(screen, alone, point_size=size), canvas.fill, True)
    hiders = canvas.z_buffer(canvas.drawing.batches, slope_bias=size)
    is_in_sight = depth.nearness_of(dots) >= depth.nearness_of(hiders) * 0.999
    canvas.tint(keys, "#2f343f")
    canvas.mark(dots != 0, SLATE)
    canvas.mark((dots != 0) & is_in_sight, YELLOW)
    return [(YELLOW, "in sight"), (SLATE, "behind a surface")]


def _wireframe(canvas: Canvas, keys: Array) -> Legend:
    batches = _triangles(canvas.drawing.batches)
    canvas.paint(canvas.edges(batches), SLATE, _line_opacity(canvas))
    canvas.paint(canvas.edges(batches, canvas.hiders()), WHITE, _line_opacity(canvas))
    return [(WHITE, "in sight"), (SLATE, "behind a surface")]


def _inside_out(batch: Triangles) -> Triangles:
    """With the winding reversed, culling keeps exactly what it would have dropped."""
    mirrors = np.zeros(batch.instances or 1, np.int32) if batch.mirrors is None else batch.mirrors
    return batch._replace(mirrors=1 - mirrors)


def _culled(canvas: Canvas, keys: Array) -> Legend:
    fronts = [entry for entry in canvas.drawing.batches if entry[2].point_size is None]
    backs = [(geometry, mode, _inside_out(batch)) for geometry, mode, batch in fronts]
    opacity = _line_opacity(canvas)
    canvas.tint(canvas.z_buffer(fronts, cull=True), "#1f5c56")
    canvas.tint(canvas.z_buffer(backs, cull=True), CORAL)
    canvas.paint(canvas.edges(_triangles(backs), cull=True), "#5c2415", opacity)
    canvas.paint(canvas.edges(_triangles(fronts), cull=True), TEAL, opacity, is_bold=opacity > 0.8)
    return [(CORAL, "faces away"), (TEAL, "faces the camera")]


def _clipped(canvas: Canvas, keys: Array) -> Legend:
    batches, hiders = canvas.drawing.batches, canvas.hiders()
    pieces = [entry for entry in batches if entry[2].original_edges is not None]
    canvas.tint(keys, SLATE)
    canvas.tint(np.where(canvas.z_buffer(pieces) == keys, keys, 0), "#3577c2")
    canvas.paint(canvas.edges(_triangles(batches), hiders), WHITE, _line_opacity(canvas) * 0.7)
    canvas.paint(canvas.edges(_triangles(pieces), hiders, cuts=True), CORAL, is_bold=True)
    return [(SLATE, "whole"), ("#3577c2", "clipped"), (CORAL, "new edge")]


def _color_of_id(f: Fragment) -> Any:
    # Steps of irrational length never come back to the same colour, and neighbours lie far apart.
    number = (f.face + f.instance * 7919 + f.surface.first_id) % 4093 + 1
    return fract(vec(0.8191725, 0.6710436, 0.5497005) * number.astype(np.float32)) * 0.75 + 0.25


def _weights(f: Fragment) -> Any:
    return f.barycentric


def _normal(f: Fragment) -> Any:
    return f.normal * 0.5 + 0.5


def _uv(f: Fragment) -> Any:
    u, v = fract(f.uv) + 0 * f.barycentric.x
    is_odd = (np.floor(u * CHECKS_PER_UNIT) + np.floor(v * CHECKS_PER_UNIT)) % 2
    return (vec(u, v, 0.45) * 0.85 + 0.15) * (1 - 0.35 * is_odd)


def _mip_color(f: Fragment) -> Any:
    if f.surface.paint.texture is None:
        return rgb(SLATE) * relief(f)
    color = rgb(MIP_COLORS[0])
    for level, coarser in enumerate(MIP_COLORS[1:]):
        color = mix(color, rgb(coarser), np.clip(f.mip_level - level, 0, 1))
    return color


def _shaded_by(function: Callable[[Fragment], Any], *legend: tuple[str, str]) -> Any:
    def paint(canvas: Canvas, keys: Array) -> Legend:
        canvas.shade(keys, function)
        return list(legend)

    return paint


def _depth_as_grey(f: Fragment) -> Any:
    return 1 - (f.depth - f.uniforms["nearest"]) * f.uniforms["greys_per_unit"]


def _z_buffer(canvas: Canvas, keys: Array) -> Legend:
    depths = outputs.attribute_image(canvas.drawing, "depth", np.inf, np.float32)
    depths = depths[np.isfinite(depths)]
    if not len(depths):
        return []
    nearest, farthest = float(depths.min()), float(depths.max())
    greys_per_unit = (1 - FARTHEST_GREY) / max(farthest - nearest, 1e-3 * abs(farthest), 1e-30)
    canvas.shade(keys, _depth_as_grey, nearest=nearest, greys_per_unit=greys_per_unit)
    return [(WHITE, f"{nearest:.2f} away"), ("#333333", f"{farthest:.2f} away")]


def _numbered(colors: tuple[str, ...], first: int) -> Legend:
    labels = [*map(str, range(first, first + len(colors) - 1)), f"{first + len(colors) - 1}+"]
    return list(zip(colors, labels, strict=True))


def _overdraw(canvas: Canvas, keys: Array) -> Legend:
    return paint_overdraw(canvas, outputs.overdraw(canvas.drawing).ravel())


def paint_overdraw(canvas: Canvas, counts: Array) -> Legend:
    """`counts` has the number of fragments at each pixel."""
    colors = np.array([canvas.drawing.options.background[:3], *map(rgb, OVERDRAW_COLORS)])
    palette = packed(Vec((*colors.T, np.ones(len(colors)))))
    palette.take(counts, mode="clip", out=canvas.colors)
    return _numbered(OVERDRAW_COLORS, 1)


def _axes(*labels: str) -> Legend:
    return list(zip(("#ff4d4d", "#4dd84d", "#4d6bff"), labels, strict=False))


VIEWS = {
    "Vertices": StageView(
        "Where the vertex stage put each vertex. There are no triangles yet.", _vertices, False
    ),
    "Edges": StageView("The wireframe: the triangles that go on to be filled.", _wireframe, False),
    "Culled faces": StageView(
        "The triangles that run clockwise on the screen, and that culling drops. The others are "
        "drawn as lines in front of them.",
        _culled,
        False,
    ),
    "Clipped triangles": StageView(
        "What is left of the triangles that cross a clipping plane. Push the near plane into the "
        "model to make some.",
        _clipped,
        False,
    ),
    "Triangle ids": StageView(
        "The triangle that won each pixel, each in a colour of its own.", _shaded_by(_color_of_id)
    ),
    "Barycentric weights": StageView(
        "How much of each corner a pixel has. The three sum to 1.",
        _shaded_by(_weights, *_axes("corner A", "corner B", "corner C")),
    ),
    "Z-buffer": StageView("The depth of the fragment that won each pixel.", _z_buffer),
    "Normals": StageView(
        "The direction in the world that each pixel's surface faces.",
        _shaded_by(_normal, *_axes("+x", "+y", "+z")),
    ),
    "UVs": StageView(
        "Texture coordinates, with eight checks to a unit. A mesh without them is dark blue.",
        _shaded_by(_uv, *_axes("u", "v")),
    ),
    "Mip level": StageView(
        "The size of the texture that each pixel reads: 0 is the full image, and each level halves "
        "it. Only the trilinear filter has levels.",
        _shaded_by(_mip_color, *_numbered(MIP_COLORS, 0), (SLATE, "no texture")),
    ),
    "Overdraw": StageView("How many fragments competed for each pixel.", _overdraw, False),
}
"""In the order of the pipeline."""
