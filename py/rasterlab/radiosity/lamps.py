"""Direct light from small, bright emitters.

A lamp covers only a few pixels of a hemicube drawn across the room, which would make its light
blotchy. So the hemicubes are drawn from points on the lamp instead, and serve as shadow maps. The
form factor to each node comes from a formula, and many points together give soft shadows.
"""

import math
from collections.abc import Iterator
from random import Random  # numpy's takes a noticeable time to import in a browser
from typing import Any

import numpy as np

from .. import vec
from ..core.arguments import Array
from ..core.rays import intersect, triangle_planes
from ..fuser import each, fused, only, scatter_add, take, take_row
from . import hemicube
from .meshing import halved
from .nodes import INSET, LIFT
from .triangles import NEXT, TriangleSoup, lengths

RESOLUTION = 128
LARGEST_AREA = 0.1
"""About a third of a wall. Broader emitters show up well in hemicubes, and are gathered."""


def is_lamp(emission: Array, areas: Array) -> Array:
    """The brightest triangles, as far as they stay small together."""
    levels, level = np.unique(-emission.max(axis=1), return_inverse=True)
    is_small = np.cumsum(np.bincount(level, areas)) <= min(LARGEST_AREA, 0.9 * areas.sum())
    return np.asarray((is_small & (levels < 0))[level])


def shine(
    lamps: TriangleSoup,
    emission: Array,
    occluders: TriangleSoup,
    points: Array,
    normals: Array,
    samples: int,
    seed: int,
) -> Iterator[Array]:
    """Ever better estimates of the light at `points`, (N, 3), as irradiance over pi.

    Only the fronts of `occluders` cast shadows.
    """
    power = lamps.areas * emission.sum(axis=1)
    lamp, sources = _sample(lamps, power, samples, Random(seed))
    sample_areas = lamps.areas[lamp] * power.sum() / power[lamp] / samples
    eyes = sources + LIFT * lamps.normals[lamp]
    frames = hemicube.frames(lamps.normals[lamp], eyes)

    renderer = hemicube.HemicubeRenderer(occluders, RESOLUTION)
    # Row 0 stands for an empty pixel: a triangle with no area, which hides nothing.
    corners = np.vstack([np.zeros((1, 3, 3)), occluders.corners])
    planes = tuple(triangle_planes(corners).astype(np.float32))
    receivers = tuple(np.ascontiguousarray([*points.T, *normals.T], np.float32))
    light = np.zeros((3, len(points)), np.float32)
    for rows in renderer.batches(samples, most=8):
        for k, seen in zip(rows, renderer.draw(eyes[rows], frames[rows]), strict=True):
            pose = tuple(map(tuple, np.array([eyes[k], *frames[k]], np.float32)))
            color = tuple(emission[lamp[k]].astype(np.float32))
            area = np.float32(sample_areas[k])
            _add_light(tuple(light), receivers, pose, color, area, seen, planes)
        yield light.T * (samples / (int(rows[-1]) + 1))


def _sample(lamps: TriangleSoup, power: Array, count: int, random: Random) -> tuple[Array, Array]:
    """A triangle and a point on it in each of `count` equal shares of the power."""
    # In this order, the first few shares already spread over the whole lamp.
    shares = np.argsort(np.argsort(np.arange(count) * (math.sqrt(5) - 1) / 2 % 1))
    ends = np.cumsum(power)
    places = (shares + np.array([random.random() for _ in shares])) / count * ends[-1]
    lamp = ends.searchsorted(places).clip(max=len(ends) - 1)
    within = 1 - (ends[lamp] - places) / power[lamp]
    corners = lamps.corners[lamp]
    for _ in range(14):  # each binary digit picks a half, so a share is a compact region
        half, within = np.divmod(within * 2, 1)
        longest = lengths(corners[:, NEXT] - corners).argmax(axis=1)
        corners = halved(corners, longest)[np.arange(count), half.astype(int).clip(0, 1)]
    return lamp, corners.mean(axis=1)


@fused
def _add_light(
    light: Any, receivers: Any, pose: Any, color: Any, area: Any, seen: Array, planes: Any
) -> None:
    eye, *frame = map(vec.Vec, pose)
    for i in each(receivers[0]):
        x, y, z, *normal = (take(column, i) for column in receivers)
        outward = vec.vec(x, y, z) - eye
        leaving, arriving = vec.dot(outward, frame[2]), -vec.dot(outward, normal)
        for keep in only((leaving > 0) & (arriving > 0)):
            ray = keep(outward)
            factor = _form_factor(vec.dot(ray, ray), keep(leaving), keep(arriving), area)
            factor = np.where(_is_hidden(eye, frame, ray, seen, planes), 0, factor)
            for channel, strength in zip(light, color, strict=True):
                scatter_add(channel, keep(i), factor * strength)


def _form_factor(squared: Any, leaving: Any, arriving: Any, area: Any) -> Any:
    """From a point to a disc, cos cos A / (pi r^2 + A), given r^2 and r times each cosine."""
    # Right beside a lamp the gaps between its samples would show, so measure from further out.
    standing_off = np.maximum(leaving, np.sqrt(area) * 16 * area / (squared + 16 * area))
    squared = squared + (standing_off * standing_off - leaving * leaving)
    return standing_off * arriving * area / (squared * (math.pi * squared + area))


def _is_hidden(eye: vec.Vec, frame: list[vec.Vec], ray: vec.Vec, seen: Array, planes: Any) -> Any:
    """Whether something lies on the ray, judging by the triangles in the four nearest pixels.

    Meeting the ray with each of those is exact, so a shadow starts right at a wall's foot.
    Triangles smaller than a pixel would slip through, so being well behind all four counts too.
    """
    margin = vec.length(ray) / RESOLUTION + 2 * INSET
    x, y, z = (vec.dot(ray, axis) for axis in frame)
    is_met, is_behind_all = False, True
    for pixel in hemicube.pixels_around(x, y, z, RESOLUTION):
        triangle = [take_row(table, take(seen, pixel) + 1) for table in planes]
        hit = intersect(eye, ray, triangle)
        is_behind = (hit.t > 0) & (hit.t < 1)
        is_met = is_met | (is_behind & hit.is_inside)
        (height,) = vec.transform(triangle[0], eye + ray)
        is_behind_all = is_behind_all & is_behind & (abs(height) > margin)
    return is_met | is_behind_all
