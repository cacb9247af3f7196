"""Direct light from small, bright emitters.

A lamp covers only a few pixels of a hemicube drawn across the room, which would make its light
blotchy. So the hemicubes are drawn from points on the lamp instead, and serve as shadow maps. Many
points together give soft shadows. The form factor to the part of the lamp around each point comes
from a formula: that of a disc from afar, and the exact one for its triangles from close by.
"""

from collections.abc import Iterator
from typing import Any

import numpy as np

from .. import vec
from ..core.arguments import Array
from ..core.rays import intersect, triangle_planes
from ..fuser import each, fused, only, scatter_add, spread, take, take_row
from . import form_factors, hemicube
from .lamp_samples import Lamps, LampSamples, sample
from .nodes import INSET, LIFT
from .triangles import TriangleSoup

RESOLUTION = 128
LARGEST_AREA = 0.3
"""Just under one wall of a room. Broader emitters show up well in hemicubes, and are gathered."""
NEAR_RADII = 4
"""Beyond this many of its radii, a part of a lamp is a disc to within about 2%."""
MOST_TRIANGLES_PER_SAMPLE = 512
"""A dense lamp gets more samples, so that the exact sums close by stay short."""
SAMPLES_PER_ESTIMATE = 8


def is_lamp(emission: Array, areas: Array) -> Array:
    """The brightest triangles, as far as they stay small together."""
    levels, level = np.unique(-emission.max(axis=1), return_inverse=True)
    is_small = np.cumsum(np.bincount(level, areas)) <= min(LARGEST_AREA, 0.9 * areas.sum())
    return np.asarray((is_small & (levels < 0))[level])


def shine(
    lamps: Lamps, occluders: TriangleSoup, points: Array, normals: Array, count: int, seed: int
) -> Iterator[Array]:
    """Ever better estimates of the light at `points`, (N, 3), as irradiance over pi.

    About `count` points on the lamps cast shadows, of the fronts of `occluders` only.
    """
    samples = sample(lamps, max(count, len(lamps.triangles) // MOST_TRIANGLES_PER_SAMPLE), seed)
    receivers = _columns(points, normals)
    pieces = samples.pieces.triangles.corners.reshape(-1, 9), samples.pieces.emission
    piece_table = np.hstack(pieces).astype(np.float32)
    discs = samples.centres, samples.mean_normals, samples.emission
    columns = *discs, samples.points, samples.normals, samples.areas, samples.radii
    parts = np.column_stack(columns).astype(np.float32)
    first_piece = samples.first_piece.tolist()
    power_so_far = np.cumsum(samples.areas * samples.emission.sum(axis=1))
    light = np.zeros((3, len(points)), np.float32)
    for k, is_visible in enumerate(_visibility(samples, occluders, receivers)):
        own_pieces = first_piece[k], first_piece[k + 1]
        _add_light(tuple(light), receivers, is_visible, tuple(parts[k]), piece_table, *own_pieces)
        if (k + 1) % SAMPLES_PER_ESTIMATE == 0 or k + 1 == len(samples):
            yield light.T * float(power_so_far[-1] / power_so_far[k])


def is_reached(lamps: Lamps, occluders: TriangleSoup, points: Array, normals: Array) -> Array:
    """(N,) whether each point gets any direct light, judging by a few points on the lamps."""
    seen_from = _visibility(sample(lamps, 8, seed=0), occluders, _columns(points, normals))
    return np.asarray(sum(seen_from)) > 0


def _columns(points: Array, normals: Array) -> tuple[Array, ...]:
    return tuple(np.ascontiguousarray([*points.T, *normals.T], np.float32))


def _visibility(
    samples: LampSamples, occluders: TriangleSoup, receivers: tuple[Array, ...]
) -> Iterator[Array]:
    """For each sample, (N,) 1 for the receivers that face it and see it, and 0 for the others."""
    eyes = samples.points + LIFT * samples.normals
    frames = hemicube.frames(samples.normals, eyes)
    renderer = hemicube.HemicubeRenderer(occluders, RESOLUTION)
    # Row 0 stands for an empty pixel: a triangle with no area, which hides nothing.
    corners = np.vstack([np.zeros((1, 3, 3)), occluders.corners])
    planes = tuple(triangle_planes(corners).astype(np.float32))
    for rows in renderer.batches(len(samples), most=SAMPLES_PER_ESTIMATE):
        for k, seen in zip(rows, renderer.draw(eyes[rows], frames[rows]), strict=True):
            pose = tuple(map(tuple, np.array([eyes[k], *frames[k]], np.float32)))
            is_visible = np.zeros(len(receivers[0]), np.int32)
            _mark_visible(is_visible, receivers, pose, seen, planes)
            yield is_visible


@fused
def _add_light(
    light: Any, receivers: Any, is_visible: Array, part: Any, pieces: Array, first: int, end: int
) -> None:
    """Add the light of one part of a lamp, made of the rows `first` to `end` of `pieces`."""
    centre, facing, emission, eye, gaze, (area, radius) = _vectors(part)
    for i in each(is_visible):
        point, normal = _vectors([take(column, i) for column in receivers])
        distance = vec.length(centre - point)
        is_near = distance < NEAR_RADII * radius
        # A curved part also lights points behind its hemicube. So close by, nothing is between.
        is_beside = (distance < 2 * radius) & (vec.dot(point - eye, gaze) <= LIFT)
        is_lit = (take(is_visible, i) > 0) | is_beside
        factor = form_factors.to_disc(normal, centre - point, facing, area)
        _add_color(light, i, emission * np.where(is_lit & ~is_near, factor, 0))
        for of_receiver, piece in spread(first, np.where(is_lit & is_near, end, first)):
            *corners, radiance = _vectors(take_row(pieces, piece))
            from_point = [corner - of_receiver(point) for corner in corners]
            exact = form_factors.to_triangle(of_receiver(normal), from_point)
            _add_color(light, of_receiver(i), radiance * exact)


def _vectors(components: Any) -> list[vec.Vec]:
    """Three at a time."""
    return [vec.Vec(components[k : k + 3]) for k in range(0, len(components), 3)]


def _add_color(light: Any, receiver: Any, color: vec.Vec) -> None:
    for channel, amount in zip(light, color, strict=True):
        scatter_add(channel, receiver, amount)


@fused
def _mark_visible(is_visible: Array, receivers: Any, pose: Any, seen: Array, planes: Any) -> None:
    eye, *frame = map(vec.Vec, pose)
    for i in each(is_visible):
        point, normal = _vectors([take(column, i) for column in receivers])
        ray = point - eye
        for keep in only((vec.dot(ray, frame[2]) > 0) & (vec.dot(ray, normal) < 0)):
            is_hidden = _is_hidden(eye, frame, keep(ray), seen, planes)
            scatter_add(is_visible, keep(i), (~is_hidden).astype(np.int32))


def _is_hidden(eye: vec.Vec, frame: list[vec.Vec], ray: vec.Vec, seen: Array, planes: Any) -> Any:
    """Whether something lies on the ray, judging by the triangles in the four nearest pixels.

    Intersecting the ray with those is exact, so a shadow starts right at a wall's foot.
    Triangles smaller than a pixel would slip through, so being well behind all four counts too.
    """
    margin = vec.length(ray) / RESOLUTION + 2 * INSET
    x, y, z = (vec.dot(ray, axis) for axis in frame)
    is_hit, is_behind_all = False, True
    for pixel in hemicube.pixels_around(x, y, z, RESOLUTION):
        triangle = [take_row(table, take(seen, pixel) + 1) for table in planes]
        hit = intersect(eye, ray, triangle)
        is_behind = (hit.t > 0) & (hit.t < 1)
        is_hit = is_hit | (is_behind & hit.is_inside)
        (height,) = vec.transform(triangle[0], eye + ray)
        is_behind_all = is_behind_all & is_behind & (abs(height) > margin)
    return is_hit | is_behind_all
