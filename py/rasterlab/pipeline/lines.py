"""The pixels of lines, each with the share of it that the line covers (Xiaolin Wu, 1991).

A line is walked along the axis in which it is longer. At each step it covers a stretch of the other
axis, and a pixel's share is how much of that stretch lies in it.
"""

from collections.abc import Iterator
from typing import Any

import numpy as np

from ..fuser import only, spread
from ..vec import Vec, vec
from .fast_math import nearest_int
from .fill import Covered
from .projected import Primitive, Projected, Stroke, primitives_in
from .tiles import SUBPIXELS, Tile


def trace(projected: Projected, tile: Tile) -> Iterator[Covered]:
    """Loop over every pixel of every line."""
    for line in primitives_in(projected, tile):
        yield from _pixels_of(line, projected.stroke, tile, projected.is_fine)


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
    slope, nearness_slope = rise / run, (b.nearness - a.nearness) / run
    least, most = np.minimum(start.x, end.x), np.maximum(start.x, end.x)

    is_hairline = stroke.shape == "edge"
    reach, overhang = np.float32(0.5), np.float32(0)
    if not is_hairline:
        stretch = np.sqrt(1 + slope * slope)  # length for each step along
        reach = stretch * (stroke.width / 2)
        # A long segment has square caps, to fill the corner where it meets the next one.
        is_long = (most - least) * stretch > stroke.width
        cap = np.where(is_long, np.maximum(stroke.width - 1, 0) / 2 / stretch, np.float32(0))
        least, most, overhang = least - cap, most + cap, (reach + 0.5) / 2
    first, last = (
        np.minimum(np.maximum(nearest_int(np.ceil(bound)), low.x), high.x)
        for bound in (least - overhang, most + overhang)
    )
    origin = tile.pixel_at(0, 0) + line.first_pixel

    for of_line, along in spread(first, np.where(run != 0, last, first), in_step=is_fine):
        place = along.astype(np.float32)
        steps = place - of_line(start.x)
        middle = of_line(start.y) + of_line(slope) * steps
        nearness = of_line(a.nearness) + of_line(nearness_slope) * steps
        base = of_line(origin) + along * of_line(strides.x)
        known = base, nearness, *of_line((line.label, strides.y, low.y, high.y))
        if is_hairline:
            before, share = nearest_int(np.floor(middle)), middle - np.floor(middle)
            yield from _covered(known, before, 1 - share)
            yield from _covered(known, before + 1, share)
            continue
        sides = middle - of_line(reach), middle + of_line(reach)
        rows = nearest_int(np.ceil(sides[0] - 0.5)), nearest_int(np.ceil(sides[1] + 0.5))
        for of_step, across in spread(*rows):
            centre, (near_side, far_side) = across.astype(np.float32), of_step(sides)
            share = np.minimum(centre + 0.5, far_side) - np.maximum(centre - 0.5, near_side)
            # The ends are square to the line, so that one segment stops where the next begins.
            tilt, from_, to = of_step(of_line((slope / (1 + slope * slope), least, most)))
            foot = of_step(place) + (centre - of_step(middle)) * tilt
            yield from _covered(of_step(known), across, share * ((foot >= from_) & (foot < to)))


def _covered(known: tuple[Any, ...], across: Any, share: Any) -> Iterator[Covered]:
    base, nearness, label, stride, low, high = known
    for keep in only((across >= low) & (across < high) & (share > 0)):
        yield keep(Covered(base + across * stride, label, nearness, share))
