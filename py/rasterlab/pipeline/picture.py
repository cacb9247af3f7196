"""From a prepared scene to pixels: fill, shade, blend and lines, once for each sample position."""

import warnings

import numpy as np

from ..core.arguments import Array
from ..core.limits import MAX_TRANSPARENT_LAYERS
from ..fuser import empty, zeros
from ..vec import Vec
from . import alpha, composite, depth, ground, lines, shade
from .draw import Batch, Drawing
from .fill import Fill
from .view import SAMPLE_PATTERNS, Viewport


def picture_of(drawing: Drawing) -> Array:
    """(H * W,) packed colours."""
    options = drawing.options
    is_solid = options.wireframe in (False, "overlay")
    surfaces = [
        (g, mode, batch) for g, mode, batch in drawing.batches if is_solid or batch.point_size
    ]
    opaque: list[Batch] = [(g, mode, batch) for g, mode, batch in surfaces if mode != "blend"]
    blended: list[Batch] = [(g, mode, batch) for g, mode, batch in surfaces if mode == "blend"]
    samples: list[Array] = []

    for position in SAMPLE_PATTERNS[options.samples]:
        fill = Fill(Viewport(options.width, options.height, *position), options.cull)
        keys = drawing.z_buffer(opaque, fill, drawing.environment, depth_test=options.depth_test)
        drawing.is_empty = drawing.is_empty and not (opaque and depth.is_anything_drawn(keys))
        drawing.lap("fill")

        if not samples:
            colors = _shade_opaque(drawing, keys, opaque)
            first_keys = keys
            is_painted_over = options.samples > 1 and (blended or options.wireframe)
            first_colors = colors.copy() if is_painted_over else colors
        else:  # samples are shaded at the pixel's centre, so two on one triangle have one colour
            marked = keys.copy() if blended else keys
            composite.mark_repeats(marked, first_keys)
            colors = _shade_opaque(drawing, marked, opaque)
            composite.copy_repeats(colors, marked, first_colors)
        drawing.lap("shade")

        if blended:
            _blend(drawing, colors, keys, blended, fill)
            drawing.lap("blend")
        if options.wireframe:
            _draw_lines(drawing, colors, fill)
            drawing.lap("lines")
        samples.append(colors)

    if len(samples) > 1:
        composite.average_samples(samples[0], tuple(samples[1:]))
        drawing.lap("resolve")
    elif len(opaque) == len(drawing.batches):
        drawing.known_centre_keys = first_keys
    return samples[0]


def _shade_opaque(drawing: Drawing, keys: Array, batches: list[Batch]) -> Array:
    """The background and the opaque models. Plain triangles are shaded once, not per pixel."""
    environment, options = drawing.environment, drawing.options
    plain = {}
    for geometry in dict.fromkeys(geometry for geometry, _, _ in batches):
        job = drawing.surface(geometry), drawing.fragment_shader(geometry)
        if shade.is_best_shaded_by_face(*job, environment):
            plain[geometry] = job
    colors = shade.by_face(keys, list(plain.values()), environment, options.background)
    others = [(geometry, mode, batch) for geometry, mode, batch in batches if geometry not in plain]
    drawing.shade(colors, keys, others, environment, has_alpha=False)
    if (up := options.ground_up) is not None:
        ground.draw_ground(colors, keys, drawing.bounds, up, environment, options.background)
    return colors


def _blend(
    drawing: Drawing, colors: Array, opaque: Array, batches: list[Batch], fill: Fill
) -> None:
    """Lay the transparent surfaces over `colors`, peeling them off from the front."""
    glass = Vec(zeros((4, len(colors)), np.float32))
    layer_colors = empty(colors.shape, np.int32)
    layer = np.full_like(opaque, np.iinfo(np.int64).max)
    for count in range(MAX_TRANSPARENT_LAYERS + 1):
        in_front, layer = layer, depth.empty_keys(fill.viewport)
        for geometry, _, batch in batches:
            surface = drawing.surface(geometry, "unlit")
            alpha.peel(layer, batch, fill, in_front, opaque, surface, drawing.environment)
        if not depth.is_anything_drawn(layer):
            break
        if count == MAX_TRANSPARENT_LAYERS:
            message = f"transparent surfaces behind the first {count} at a pixel were left out"
            warnings.warn(message, stacklevel=4)
            break
        drawing.is_empty = False
        drawing.shade(layer_colors, layer, batches, drawing.environment, has_alpha=True)
        composite.add_layer_behind(glass, layer, layer_colors)
    composite.lay_glass_over(colors, glass)


def _draw_lines(drawing: Drawing, colors: Array, fill: Fill) -> None:
    hiders = None
    if drawing.options.wireframe is not True:
        pushed_back = fill._replace(slope_bias=lines.SLOPE_BIAS)
        hiders = drawing.z_buffer(drawing.batches, pushed_back, drawing.environment)
    ink = zeros(colors.shape, np.float32)
    for geometry, _, batch in drawing.batches:
        if batch.point_size is None:
            is_whole = not fill.cull and batch.faces is geometry.model.mesh.faces
            owned = lines.owned_edges(geometry.model.mesh) if is_whole else None
            lines.ink_edges(ink, batch, fill, hiders, False, owned)
    drawing.is_empty = drawing.is_empty and not depth.is_anything_drawn(ink)
    lines.paint_ink(colors, ink, Vec(drawing.options.line_color))
