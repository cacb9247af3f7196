"""The pixels of lines, each with the share of it that the line covers.

A line is walked along the axis in which it is longer. At each step a wireframe's hairline is shared
between two pixels (Xiaolin Wu, 1991). A wider line takes every pixel within its reach.
"""

from collections.abc import Iterator
from typing import Any

import numpy as np

from ..fuser import only, spread
from ..vec import Vec, dot, vec
from .assembly import Projected
from .fast_math import nearest_int
from .fill import Covered, Primitive, primitives_in
from .strokes import Stroke
from .tiles import SUBPIXELS, Tile


def trace(projected: Projected, stroke: Stroke, tile: Tile) -> Iterator[Covered]:
    """Loop over every pixel of every line."""
    for line in primitives_in(projected, tile):
        yield from _pixels_of(line, stroke, tile, projected.is_fine)


def _pixels_of(line: Primitive, stroke: Stroke, tile: Tile, is_fine: bool) -> Iterator[Covered]:
    a, b = line.corners[:2]
    is_steep = abs(b.y - a.y) > abs(b.x - a.x)

    def along_and_across(x: Any, y: Any) -> Vec:
        x, y = x + 0 * a.x, y + 0 * a.x
        return vec(np.where(is_steep, y, x), np.where(is_steep, x, y))

    start, end = (along_and_across(*p[:2]).astype(np.float32) * (1 / SUBPIXELS) for p in (a, b))
    low, high = along_and_across(tile.left, tile.top), along_and_across(tile.right, tile.bottom)
    strides = along_and_across(1, tile.width)
    run, rise = end - start
    run = run + (run == 0)  # a line that is seen end-on has no slope
    slope, nearness_slope = rise / run, (b.nearness - a.nearness) / run
    least, most = np.minimum(start.x, end.x), np.maximum(start.x, end.x)

    is_hairline = stroke.shape == "edge"
    overhang = np.float32(0) if is_hairline else np.maximum(stroke.width, 1) / 2 + 0.5
    overhang = overhang.astype(np.float32)
    first, last = (
        np.minimum(np.maximum(nearest_int(np.ceil(bound)), low.x), high.x)
        for bound in (least - overhang, most + overhang)
    )
    origin = tile.pixel_at(0, 0) + line.first_pixel

    for of_line, along in spread(first, last, in_step=is_fine):
        steps = along.astype(np.float32) - of_line(start.x)
        middle = of_line(start.y) + of_line(slope) * steps
        base = of_line(origin) + along * of_line(strides.x)
        known = base, *of_line((line.label, strides.y, low.y, high.y))
        if is_hairline:
            nearness = of_line(a.nearness) + of_line(nearness_slope) * steps
            before, share = nearest_int(np.floor(middle)), middle - np.floor(middle)
            yield from _covered(known, before, 1 - share, nearness)
            yield from _covered(known, before + 1, share, nearness)
            continue
        reach = overhang * np.sqrt(1 + of_line(slope * slope))
        first_across, end_across = (nearest_int(np.ceil(middle + way * reach)) for way in (-1, 1))
        for of_step, across in spread(first_across, end_across, in_step=True):
            from_y, span, ends = of_step(of_line((start.y, end - start, (a.nearness, b.nearness))))
            offset = vec(of_step(steps), across.astype(np.float32) - from_y)
            yield from _covered(of_step(known), across, *in_line(offset, span, ends, stroke.width))


def in_line(offset: Vec, span: Vec, nearness: tuple[Any, Any], width: Any) -> tuple[Any, Any]:
    """The share of a pixel that a line with round ends covers, and its nearness there.

    `offset` is the pixel's centre and `span` the line's far end, both from its start, in pixels.
    """
    along = np.clip(dot(offset, span) / (dot(span, span) + 1e-12), 0, 1)
    aside = Vec(offset - span * along)
    reach, strength = (np.float32(1) * part for part in (width / 2 + 0.5, width))
    share = np.clip(np.maximum(reach, 1) - np.sqrt(dot(aside, aside)), 0, 1)
    share = share * np.minimum(strength, 1)  # a line under a pixel wide is drawn fainter instead
    return share, nearness[0] + (nearness[1] - nearness[0]) * along


def _covered(known: tuple[Any, ...], across: Any, share: Any, nearness: Any) -> Iterator[Covered]:
    base, label, stride, low, high = known
    for keep in only((across >= low) & (across < high) & (share > 0)):
        yield keep(Covered(base + across * stride, label, nearness, share))
