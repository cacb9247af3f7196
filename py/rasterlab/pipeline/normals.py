"""Normals from the faces, smooth across gentle edges and sharp across creases."""

import math
from typing import Any, NamedTuple

import numpy as np

from ..core.arguments import Array
from ..core.welding import weld
from ..fuser import (
    each,
    fused,
    indices,
    only,
    put,
    scatter_add,
    scatter_max,
    spread,
    take,
    take_row,
)
from ..vec import Vec, cross, dot, length, normalize
from ..world.mesh import JoinedMesh, Mesh, derived_from

_MOST_NEIGHBOURS = 32
"""To either side in a fan. Without a limit, the tip of a fine cone would cost its faces squared."""


class _Fans(NamedTuple):
    """A fan is all the corners at one place, in one smoothing group. Corner 3t + k is in face t."""

    of_corner: Array
    corners: Array
    """(3T,) sorted by fan."""
    starts: Array
    """(F + 1,) where each fan begins in `corners`."""
    may_be_flipped: Array
    """(F,) 1 unless its faces close the fan with one winding."""
    cosines: Array
    """(T, 2) of the face's crease angle, and of half of it."""


class FaceNormals(NamedTuple):
    normals: Array
    """(T, 4) float32 unit vectors, padded."""
    corner_weights: Array
    """(3T,) grows with the face's area and with the corner's angle."""


@derived_from("shape")
def face_normals(mesh: Mesh) -> FaceNormals:
    if isinstance(mesh, JoinedMesh):
        return FaceNormals(
            *map(np.concatenate, zip(*map(face_normals, mesh.originals), strict=True))
        )
    count = len(mesh.faces)
    normals, weights = np.empty((count, 4), np.float32), np.empty((count, 3), np.float32)
    size = math.dist(*mesh.bounds.tolist()) or 1.0
    _measure_faces(normals, weights, mesh.vertices, mesh.faces, 1000 / size)
    return FaceNormals(normals, weights.ravel())


@derived_from("shape")
def corner_normals(mesh: Mesh) -> Array:
    """(T, 9) float32: a unit normal for each corner, on the front side of its face."""
    if isinstance(mesh, JoinedMesh):
        return np.concatenate([corner_normals(original) for original in mesh.originals])
    faces, given = face_normals(mesh), mesh.normals
    normals = np.zeros((len(mesh.faces), 9), np.float32)
    is_usable = given is not None and (np.abs(given).sum(axis=-1) > 0).all()
    if not is_usable:
        fans = _fans(mesh)
        means, is_creased = _fan_sums(faces, fans), np.zeros(len(fans.starts), np.int32)
        _share_out(normals, is_creased, means, faces, fans, fans.of_corner.reshape(-1, 3))
        if is_creased.any():
            _sum_neighbours(normals.ravel(), is_creased, faces, fans)
    _settle(normals, None if given is None else per_corner(mesh, given), faces.normals)
    return normals


@derived_from("shape")
def vertex_normals(mesh: Mesh) -> Array:
    """(V, 3) float32, the same for all vertices at one place, so that moving along them is safe."""
    places = _places(mesh)
    sums = np.zeros((3, len(places)), np.float32)
    _sum_by_group(Vec(sums), face_normals(mesh), places[mesh.faces.ravel()])
    return np.stack(tuple(normalize(tuple(sums))), axis=1)[places]


@derived_from("shape")
def point_normals(mesh: Mesh) -> Array | None:
    """`corner_normals` for points and lines, which have only the ones that they were given."""
    return None if mesh.normals is None else np.nan_to_num(per_corner(mesh, mesh.normals))


def per_corner(mesh: Mesh, attribute: Array) -> Array:
    """(T, 3n) from an attribute that has n numbers for each vertex or for each corner."""
    table = attribute if attribute.ndim == 3 else attribute.take(mesh.primitives, axis=0)
    return table.reshape(len(table), 3 * attribute.shape[-1])


@derived_from("topology")
def _places(mesh: Mesh) -> Array:
    """(V,) the same number for vertices at the same position, as along a texture seam."""
    return weld(mesh.vertices, 1e-9 * (np.ptp(mesh.bounds, axis=0).max() or 1))[1]


@derived_from("topology")
def _fans(mesh: Mesh) -> _Fans:
    places = _places(mesh)[mesh.faces]  # (T, 3)
    of_corner, degrees = places.ravel(), np.full(len(places), mesh.crease_angle)
    if (groups := mesh.smoothing_groups) is not None:
        pairs = of_corner.astype(np.int64) << 32 | groups.repeat(3).view(np.uint32)
        of_corner = np.unique(pairs, return_inverse=True)[1].astype(np.int32)
        degrees = np.where(groups < 0, degrees, 180 * (groups > 0))
    starts = np.concatenate([[0], np.bincount(of_corner).cumsum()]).astype(np.int32)
    # Around a closed fan of one winding, each neighbour comes once before and once after.
    imbalance = np.bincount(of_corner, (places[:, [1, 2, 0]] - places[:, [2, 0, 1]]).ravel())
    cosines = np.cos(np.radians(degrees)[:, None] * (1, 0.5)) - 1e-6
    order = np.argsort(of_corner, kind="stable").astype(np.int32)
    return _Fans(
        of_corner, order, starts, (imbalance != 0).astype(np.int32), cosines.astype(np.float32)
    )


def _fan_sums(faces: FaceNormals, fans: _Fans) -> Vec:
    sums = Vec(np.zeros((3, len(fans.starts)), np.float32))
    _sum_by_group(sums, faces, fans.of_corner)
    return sums


def _normal_at(faces: FaceNormals, corner: Any) -> Vec:
    return Vec(take_row(faces.normals, corner // 3)[:3])


@fused
def _measure_faces(
    normals: Array, weights: Array, vertices: Array, faces: Array, scale: float
) -> None:
    for face in each(faces):
        a, b, c = (Vec(take_row(vertices, vertex)) for vertex in take_row(faces, face))
        edges = [(edge * scale).astype(np.float32) for edge in (b - a, c - b, a - c)]
        normal = cross(edges[2], edges[0])
        normal = Vec(np.where(np.isfinite(dot(normal, normal)), normal, 0))
        units = [normalize(edge) for edge in edges]
        # This chord is 2 sin(angle / 2), which is close enough to the angle.
        chords = Vec(length(units[k] + units[k - 1]) for k in range(3))
        put(normals, face, (*normalize(normal), 0))
        put(weights, face, Vec(np.where(length(normal) > 0, chords * length(normal), 0)))


@fused
def _sum_by_group(sums: Vec, faces: FaceNormals, group_of_corner: Array) -> None:
    for corner in each(group_of_corner):
        share = _normal_at(faces, indices(corner)) * take(faces.corner_weights, corner)
        for total, part in zip(sums, share, strict=True):
            scatter_add(total, take(group_of_corner, corner), part)


@fused
def _share_out(
    normals: Array, is_creased: Array, sums: Vec, faces: FaceNormals, fans: _Fans, of_face: Array
) -> None:
    """Give each corner its fan's sum, and mark the fans that have a crease.

    Faces within half the crease angle of their fan's mean are all within it of each other.
    """
    for face in each(of_face):
        own, (_, half_cosine) = take_row(faces.normals, face)[:3], take_row(fans.cosines, face)
        row: list[Any] = []
        for fan in take_row(of_face, face):
            total = Vec(take(part, fan) for part in sums)
            row.extend(total)
            for keep in only(dot(normalize(total), own) <= np.maximum(half_cosine, 0)):
                scatter_max(is_creased, keep(fan), 1)
        put(normals, face, tuple(row))


@fused
def _sum_neighbours(out: Array, is_creased: Array, faces: FaceNormals, fans: _Fans) -> None:
    """In a fan with a crease, each corner takes only the faces on its own side of that."""
    for place in each(fans.corners):
        corner = take(fans.corners, place)
        fan = take(fans.of_corner, corner)
        for keep in only(take(is_creased, fan) == 1):
            own, own_fan, own_place = keep((corner, fan, place))
            for axis in range(3):
                put(out, 3 * own + axis, 0)
            first = np.maximum(take(fans.starts, own_fan), own_place - _MOST_NEIGHBOURS)
            last = np.minimum(take(fans.starts, own_fan + 1), own_place + _MOST_NEIGHBOURS)
            rules = take_row(fans.cosines, own // 3)[0], take(fans.may_be_flipped, own_fan)
            own_normal = _normal_at(faces, own)
            for of_corner, other_place in spread(first, last):
                cosine, may_be_flipped = of_corner(rules)
                other = take(fans.corners, other_place)
                normal, weight = _normal_at(faces, other), take(faces.corner_weights, other)
                agreement = dot(normal, of_corner(own_normal))
                sign = np.where((agreement < 0) & (may_be_flipped == 1), np.float32(-1), 1)
                share = normal * np.where(agreement * sign >= cosine, weight * sign, 0)
                for axis, part in enumerate(share):
                    scatter_add(out, 3 * of_corner(own) + axis, part)


@fused
def _settle(normals: Array, given: Array | None, face_normals: Array) -> None:
    """Normalize, preferring the given normals, and turn over those that face the back."""
    for face in each(normals):
        front = Vec(take_row(face_normals, face)[:3])
        corners = [front] * 3
        for table in (normals, given):
            if table is not None:
                row = take_row(table, face)
                for k in range(3):
                    unit = normalize(row[3 * k : 3 * k + 3])
                    corners[k] = Vec(np.where(dot(unit, unit) > 0.5, unit, corners[k]))
        is_reversed = dot(corners[0] + corners[1] + corners[2], front) < -1
        put(
            normals, face, tuple(np.where(is_reversed, -p, p) for corner in corners for p in corner)
        )
