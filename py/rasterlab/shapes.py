"""Meshes made from formulas, and lines to find one's way by.

Each mesh has texture coordinates, and its front faces outwards. Its keyword arguments beyond the
named ones go to `Mesh`: `shapes.sphere(materials=gold)`.
"""

from collections.abc import Callable
from itertools import product
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from .core import arguments
from .core.arguments import Array, Color
from .world.camera import Camera
from .world.lines import Lines
from .world.mesh import Mesh
from .world.scene_graph import SceneGraph

TURN = 2 * np.pi

Formula = Callable[[Array, Array], tuple[ArrayLike, ArrayLike, ArrayLike]]
"""x, y and z as functions of u and v, which run from 0 to 1."""


def cube(size: float = 1, **paint: Any) -> Mesh:
    """Centred on the origin. Two triangles a side, in the order +x, -x, +y, -y, +z, -z."""
    corners = np.array([(x, y, z) for x in (-1, 1) for y in (-1, 1) for z in (-1, 1)])
    sides = [(5, 4, 6, 7), (0, 1, 3, 2), (3, 7, 6, 2), (0, 4, 5, 1), (1, 5, 7, 3), (4, 0, 2, 6)]
    halves = [0, 1, 2, 0, 2, 3]
    square = np.array([(0, 0), (1, 0), (1, 1), (0, 1)])
    return Mesh(
        corners * size / 2,
        np.array(sides)[:, halves].reshape(12, 3),
        uvs=np.tile(square[halves], (6, 1)).reshape(12, 3, 2),
        **paint,
    )


def axes(length: float = 1, width: float = 2) -> Lines:
    """From the origin: x in red, y in green and z in blue. `width` is in pixels."""
    points = np.vstack([np.zeros(3), np.eye(3) * length])
    return Lines(points, [(0, 1), (0, 2), (0, 3)], ["#ff4d4d", "#4dd84d", "#4d6bff"], width)


def box(
    bounds: ArrayLike = ((-0.5,) * 3, (0.5,) * 3), colors: Color = "yellow", width: float = 2
) -> Lines:
    """The twelve edges of a (2, 3) box, such as `mesh.bounds`."""
    corners = list(product(*arguments.numbers("bounds", bounds, (2, 3)).T))
    edges = [(a, a | bit) for a in range(8) for bit in (1, 2, 4) if not a & bit]
    return Lines(corners, edges, colors, width)


def frustum(
    camera: Camera,
    depth: float = 1,
    size: tuple[int, int] | None = None,
    colors: Color = "orange",
    width: float = 2,
) -> Lines:
    """A camera as a pyramid, `depth` long, with a peak over the top edge of its picture.

    `size` is that picture's width and height; by default the camera's own, or 640x480.
    """
    across, down = camera.picture_size(*(size or (None, None)))
    forward = -camera.pose[:3, 2]
    places = [(0, 0), (1, 0), (1, 1), (0, 1), (0.3, 0), (0.5, 0), (0.7, 0)]
    rays = [camera.ray(x * across, y * down, across, down) for x, y in places]
    ends = [origin + direction * (depth / (direction @ forward)) for origin, direction in rays]
    ends[5] = ends[5] + 0.2 * (ends[0] - ends[3])
    edges = [(4, 5), (5, 6), *((k, (k + 1) % 4) for k in range(4)), *((k, 7 + k) for k in range(4))]
    return Lines([*ends, *(origin for origin, _ in rays[:4])], edges, colors, width)


def skeleton(scene: SceneGraph, colors: Color = "cyan", width: float = 3) -> Lines:
    """The bones of a scene's skins as it is posed: from each joint's parent joint to itself.

    Its `vertices` are the joints, in the order of the skins' `joints`, each counted once.
    """
    joints = dict.fromkeys(j for node in scene.nodes if node.skin for j in node.skin.joints)
    row_of = {joint: row for row, joint in enumerate(joints)}
    bones = []
    for joint, row in row_of.items():
        above = joint.parent
        while above is not None and above not in row_of:
            above = above.parent
        if above is not None:
            bones.append((row_of[above], row))
    return Lines([scene.transform_of(joint)[:3, 3] for joint in joints], bones, colors, width)


def grid_lines(cells: int = 10, size: float = 1, colors: Color = "gray", width: float = 1) -> Lines:
    """The lines of a level square, `cells` to a side. `grid` is the same square as a surface."""
    steps, half = np.linspace(-size / 2, size / 2, cells + 1), size / 2
    ends = [((s, 0, -half), (s, 0, half), (-half, 0, s), (half, 0, s)) for s in steps]
    points = np.reshape(ends, (-1, 3))
    return Lines(points, np.arange(len(points)).reshape(-1, 2), colors, width)


def grid_faces(columns: int, rows: int) -> Array:
    """(2 * columns * rows, 3) triangles over `rows + 1` rows of `columns + 1` vertices."""
    index = np.arange((rows + 1) * (columns + 1), dtype=np.int32).reshape(rows + 1, columns + 1)
    here, across, both, along = index[:-1, :-1], index[:-1, 1:], index[1:, 1:], index[1:, :-1]
    return np.stack([here, across, both, here, both, along], axis=-1).reshape(-1, 3)


def surface(formula: Formula, columns: int, rows: int, **paint: Any) -> Mesh:
    """A sheet of cells, `columns` along u and `rows` along v. From the front, v is up, u right."""
    u, v = np.meshgrid(np.linspace(0, 1, columns + 1), np.linspace(0, 1, rows + 1))

    def at(u: Array, v: Array) -> Array:
        return np.stack(np.broadcast_arrays(*formula(u, v)), axis=-1).reshape(-1, 3)

    # Normals come from the formula, a hair inside the sheet, so seams and poles shade smoothly.
    hair = 1e-5
    inner_u, inner_v = (np.clip(t, 2 * hair, 1 - 2 * hair) for t in (u, v))
    inner = at(inner_u, inner_v)
    normals = np.cross(at(inner_u + hair, inner_v) - inner, at(inner_u, inner_v + hair) - inner)
    normals /= np.maximum(np.linalg.norm(normals, axis=1, keepdims=True), 1e-300)
    uvs = np.stack([u.ravel(), v.ravel()], axis=1)
    return Mesh(at(u, v), grid_faces(columns, rows), normals=normals, uvs=uvs, **paint)


def grid(columns: int = 1, rows: int = 1, size: float = 1, **paint: Any) -> Mesh:
    """A level square that faces +y. u follows +x, and v follows -z."""
    return surface(lambda u, v: ((u - 0.5) * size, 0, (0.5 - v) * size), columns, rows, **paint)


def lathe(
    profile: Callable[[Array], tuple[ArrayLike, ArrayLike]], columns: int, rows: int, **paint: Any
) -> Mesh:
    """A profile, radius and height as functions of v from the bottom up, turned about y."""

    def formula(u: Array, v: Array) -> tuple[ArrayLike, ArrayLike, ArrayLike]:
        radius, height = profile(v)
        return np.sin(TURN * u) * radius, height, np.cos(TURN * u) * radius

    return surface(formula, columns, rows, **paint)


def sphere(radius: float = 1, columns: int = 64, rows: int = 32, **paint: Any) -> Mesh:
    """Centred on the origin, with u as longitude and v as latitude."""
    return lathe(
        lambda v: (radius * np.sin(np.pi * v), -radius * np.cos(np.pi * v)), columns, rows, **paint
    )


def torus(
    radius: float = 1, thickness: float = 0.35, columns: int = 64, rows: int = 32, **paint: Any
) -> Mesh:
    """A ring about y. `thickness` is the radius of its tube."""
    return lathe(
        lambda v: (radius - thickness * np.cos(TURN * v), -thickness * np.sin(TURN * v)),
        columns,
        rows,
        **paint,
    )


def tube(
    path: Callable[[Array], Array],
    radius: Callable[[Array, Array], ArrayLike],
    columns: int,
    rows: int,
    **paint: Any,
) -> Mesh:
    """A tube of `radius(u, v)` around `path(u)`, (3, ...) points that never run along z."""

    def formula(u: Array, v: Array) -> tuple[Array, Array, Array]:
        centre = path(u)
        ahead = path(u + 1e-4) - path(u - 1e-4)
        side = np.stack([ahead[1], -ahead[0], np.zeros_like(u)])
        above = np.cross(side, ahead, axis=0)
        side, above = (axis / np.linalg.norm(axis, axis=0) for axis in (side, above))
        x, y, z = centre + radius(u, v) * (side * np.cos(TURN * v) + above * np.sin(TURN * v))
        return x, y, z

    return surface(formula, columns, rows, **paint)


def torus_knot(
    p: int = 2, q: int = 3, thickness: float = 0.2, columns: int = 256, rows: int = 24, **paint: Any
) -> Mesh:
    """A closed tube that goes `p` times around z and `q` times through the hole."""

    def path(u: Array) -> Array:
        around, through = p * TURN * u, q * TURN * u
        reach = 0.7 + 0.32 * np.cos(through)
        return np.stack([reach * np.sin(around), reach * np.cos(around), 0.36 * np.sin(through)])

    return tube(path, lambda u, v: thickness, columns, rows, **paint)
