"""Stage views: each paints what one stage of a finished frame produced, and gives a legend."""

from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

import numpy as np

from ...api.counts import overdraw
from ...api.outputs import attribute_image
from ...core.arguments import Array
from ...core.color import srgb_to_linear
from ...effects.shadows import shadow_maps
from ...pipeline.assembly import Projected, packed_rows
from ...pipeline.clip import Primitives
from ...pipeline.depth import high_half
from ...pipeline.fast_math import float_of_rank
from ...pipeline.fragment import Fragment
from ...pipeline.strokes import Stroke
from ...pipeline.vertex import MUST_CLIP, NOT_FINITE, vertex
from ...vec import fract, mix, vec
from ...world.light import DirectionalLight, studio_lights
from .canvas import BLUE, CORAL, SLATE, TEAL, VIOLET, WHITE, YELLOW, Canvas, relief, rgb

Legend = list[tuple[str, str]]
"""Colours, and what each means."""

MIP_COLORS = (BLUE, TEAL, YELLOW, CORAL, "#f06595", VIOLET)
OVERDRAW_COLORS = ("#2c4a8f", BLUE, TEAL, YELLOW, CORAL, WHITE)
FARTHEST_GREY = 0.2
CHECKS_PER_UNIT = 8
_ONE_IN_A_THOUSAND = 1 << 13
"""Of a depth, in ranks."""


class StageView(NamedTuple):
    caption: str
    paint: Callable[[Canvas, Array], Legend]
    """Takes the z-buffer to show."""
    is_per_pixel: bool = True
    """Whether it follows that z-buffer alone, and so can show a half-finished one."""
    is_from_camera: bool = True
    """If not, nothing that marks a place in the camera's picture may be laid over it."""


def _parts(batches: list[Primitives], is_back: bool | None = None) -> Iterator[Projected]:
    """What there is to rasterize, or just the part of it that faces one way."""
    for batch in batches:
        for part in batch.by_alpha_mode.values():
            backs = batch.origins[part.corners[:, 3], 1] & 1
            yield part if is_back is None else part.picked(np.flatnonzero(backs == is_back))


def _edges(canvas: Canvas) -> list[Projected]:
    return list(_parts(canvas.triangles(canvas.seen.render_pass.cull or None, as_edges=True)))


def _line_opacity(canvas: Canvas) -> float:
    """Fainter for a fine mesh, whose lines would otherwise cover everything."""
    triangles = sum(model.primitive_count for model in canvas.seen.models)
    return float(np.clip((canvas.tile.size / max(triangles, 1)) ** 0.5 / 20, 0.3, 0.9))


def _on_screen(screen: Array, corners: Array, stroke: Stroke, canvas: Canvas) -> Projected:
    rows = np.full(len(corners), packed_rows(0, canvas.tile.height), np.int32)
    return Projected(screen, np.pad(corners, ((0, 0), (0, 1))).astype(np.int32), rows, 0, stroke)


def _vertices(canvas: Canvas, keys: Array) -> Legend:
    render_pass = canvas.seen.render_pass
    tables = [vertex(batch, render_pass.view).screen for batch in render_pass.batches]
    size = float(np.clip((canvas.tile.size / max(sum(map(len, tables)), 1)) ** 0.5 / 5, 1, 7))
    parts = []
    for screen in tables:
        rows = np.flatnonzero(screen[:, 3] & (MUST_CLIP | NOT_FINITE) == 0)
        parts.append(
            _on_screen(screen, rows.repeat(3).reshape(-1, 3), Stroke("square", size), canvas)
        )
    dots = canvas.z_buffer(parts)
    is_in_sight = high_half(dots) >= high_half(canvas.occluders(size)) - _ONE_IN_A_THOUSAND
    canvas.tint(keys, "#2f343f")
    canvas.paint(dots != 0, SLATE)
    canvas.paint((dots != 0) & is_in_sight, YELLOW)
    return [(YELLOW, "in sight"), (SLATE, "behind a surface")]


def _wireframe(canvas: Canvas, keys: Array) -> Legend:
    edges = _edges(canvas)
    canvas.paint(canvas.ink(edges), SLATE, _line_opacity(canvas))
    canvas.paint(canvas.ink(edges, canvas.occluders()), WHITE, _line_opacity(canvas))
    return [(WHITE, "in sight"), (SLATE, "behind a surface")]


def _culled(canvas: Canvas, keys: Array) -> Legend:
    faces, edges = canvas.triangles(cull=False), canvas.triangles(cull=False, as_edges=True)
    opacity = _line_opacity(canvas)
    canvas.tint(canvas.z_buffer(_parts(faces, is_back=False)), "#1f5c56", faces)
    canvas.tint(canvas.z_buffer(_parts(faces, is_back=True)), CORAL, faces)
    canvas.paint(canvas.ink(_parts(edges, is_back=True)), "#5c2415", opacity**0.25)
    canvas.paint(canvas.ink(_parts(edges, is_back=False)), TEAL, opacity, is_bold=opacity > 0.8)
    return [(CORAL, "faces away"), (TEAL, "faces the camera")]


def _clipped(canvas: Canvas, keys: Array) -> Legend:
    occluders, pieces, cuts = canvas.occluders(), [], []
    for batch in (each.primitives for each in canvas.seen.scene):
        if batch.pieces is None or batch.vertices.batch.mesh.kind != "triangles":
            continue
        whole_count = len(batch.vertices.screen)
        parts = [
            part.picked(np.flatnonzero(part.corners[:, 0] >= whole_count))
            for part in _parts([batch])
        ]
        # An edge is part of an original one if the same weight is zero at both of its ends.
        is_zero = batch.pieces.corners[..., 4:] == 0
        piece, start = np.nonzero(~(is_zero & is_zero[:, [1, 2, 0]]).any(axis=2))
        ends = whole_count + 3 * piece[:, None] + (start[:, None] + (0, 1, 1)) % 3
        cuts.append(_on_screen(parts[0].screen, ends, Stroke("edge", 1.0), canvas))
        pieces += parts
    canvas.tint(keys, SLATE)
    canvas.tint(np.where(canvas.z_buffer(pieces) == keys, keys, 0), "#3577c2")
    canvas.paint(canvas.ink(_edges(canvas), occluders), WHITE, _line_opacity(canvas) * 0.7)
    canvas.paint(canvas.ink(cuts, occluders), CORAL, is_bold=True)
    return [(SLATE, "whole"), ("#3577c2", "clipped"), (CORAL, "new edge")]


def _shadow_map(canvas: Canvas, keys: Array) -> Legend:
    """The first directional light's map, or the key light's if the scene has no such light."""
    render_pass, tile = canvas.seen.render_pass, canvas.tile
    suns = [group for group in render_pass.lighting.groups if group.kind == "directional"]
    key = studio_lights(render_pass.view.camera.view)[0]
    light = DirectionalLight(-suns[0].table[0, 3:6]) if suns else key
    maps = shadow_maps([light], canvas.seen.models, render_pass, None)
    ranks, side = maps.ranks.reshape(maps.side, maps.side), min(tile.width, tile.height)
    texels = np.arange(side) * maps.side // side
    shown = np.zeros((tile.height, tile.width), np.int32)
    top, left = (tile.height - side) // 2, (tile.width - side) // 2
    shown[top : top + side, left : left + side] = ranks[texels[:, None], texels]
    is_drawn = shown > 0
    if not is_drawn.any():
        return []
    nearness = np.where(is_drawn, float_of_rank(shown, is_positive=False), np.nan)
    least, most = np.nanmin(nearness), np.nanmax(nearness)
    greys = FARTHEST_GREY + (1 - FARTHEST_GREY) * (nearness - least + 1e-9) / (most - least + 1e-9)
    canvas.paint(is_drawn, "black")
    canvas.paint(srgb_to_linear(np.nan_to_num(greys)), WHITE)
    return [(WHITE, "nearest to the light"), ("#333333", "farthest")]


def _color_of_id(f: Fragment) -> Any:
    # Steps of irrational length never come back to the same colour, and neighbours lie far apart.
    number = (f.face + f.instance * 7919) % 4093 + 1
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
    color = rgb(MIP_COLORS[0])
    for level, coarser in enumerate(MIP_COLORS[1:]):
        color = mix(color, rgb(coarser), np.clip(f.mip_level - level, 0, 1))
    is_textured = (f.material("is_textured") > 0) & bool(f.surface.paint.map("color"))
    return np.where(is_textured, color, rgb(SLATE) * relief(f))


def _shaded_by(function: Callable[[Fragment], Any], *legend: tuple[str, str]) -> Any:
    def paint(canvas: Canvas, keys: Array) -> Legend:
        canvas.shade(keys, function)
        return list(legend)

    return paint


def _depth_as_grey(f: Fragment) -> Any:
    return 1 - (f.depth - f.uniforms["nearest"]) * f.uniforms["greys_per_unit"]


def _z_buffer(canvas: Canvas, keys: Array) -> Legend:
    depths = attribute_image(canvas.seen, "depth", np.inf, np.float32)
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
    return paint_overdraw(canvas, overdraw(canvas.seen).ravel())


def paint_overdraw(canvas: Canvas, counts: Array) -> Legend:
    """`counts` has the number of fragments at each pixel."""
    capped = np.minimum(counts, len(OVERDRAW_COLORS))
    for count, color in enumerate(OVERDRAW_COLORS[: capped.max()], 1):
        canvas.paint(capped == count, color)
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
    "Shadow map": StageView(
        "The z-buffer as the light sees it. A point is in shadow if this holds something nearer.",
        _shadow_map,
        is_per_pixel=False,
        is_from_camera=False,
    ),
    "Overdraw": StageView("How many fragments competed for each pixel.", _overdraw, False),
}
"""In the order of the pipeline."""
