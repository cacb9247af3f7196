"""Form factors by rasterizing: Cohen and Greenberg's hemicube (1985).

Stand half a cube on a surface and draw the scene onto it, noting which triangle wins each pixel.
A pixel is worth a fixed share of all the light that arrives, so a patch's form factor is the sum
over its pixels. The top is drawn as two halves, which makes six pictures of one shape.
"""

from collections.abc import Iterator
from functools import cache
from typing import Any

import numpy as np

from ..core.arguments import Array
from ..core.matrices import perspective, scale, translate
from ..core.vectors import dot, unit
from ..fuser import fused, length, scatter_add, take
from ..pipeline.batches import Batch
from ..pipeline.depth import label_of
from ..pipeline.render import depth_pass
from ..pipeline.render_pass import RenderPass
from ..pipeline.vertex import each_copy
from ..pipeline.view import view_of
from ..world.camera import Camera
from ..world.mesh import Mesh
from .triangles import TriangleSoup

_X, _Y, _Z = np.eye(3)
_AIMS = ((_Z, _Y), (_Z, -_Y), (_X, _Z), (-_X, _Z), (_Y, _Z), (-_Y, _Z))
VIEWS = np.array([(np.cross(forward, up), up, forward) for forward, up in _AIMS])
"""(6, 3, 3) right, up and forward, where z is the normal. Each shows its upper half only."""

_NEAR, _FAR = 1e-5, 2
_UPPER_HALF = translate((0, -1, 0)) @ scale((1, 2, 1)) @ perspective(90, 1, _NEAR, _FAR)

BATCH_WORK = 80_000
"""Triangles and pixels to take on at once: a few milliseconds' worth."""


@cache
def weights(resolution: int) -> Array:
    """(6, resolution / 2, resolution) each pixel's form factor, cos cos dA / (pi r^2)."""
    steps = (np.arange(resolution) + 0.5) * 2 / resolution
    right, up = np.meshgrid(steps - 1, 1 - steps[: resolution // 2])
    rays = np.stack([right, up, np.ones_like(up)], axis=-1)
    shares = np.stack([dot(rays, view[:, 2]) / dot(rays, rays) ** 2 for view in VIEWS])
    return np.asarray(shares / shares.sum(), np.float32)


def frames(normals: Array, eyes: Array) -> Array:
    """(H, 3, 3) the x, y and z axes of hemicubes.

    Each is turned about its normal by an arbitrary angle, or their pixels' errors would line up
    into bands.
    """
    across = unit(np.cross(normals, np.eye(3)[abs(normals).argmin(axis=1)]))
    angles = dot(eyes, np.array([7919.0, 5147.0, 3571.0]))[:, None]
    x = np.cos(angles) * across + np.sin(angles) * np.cross(normals, across)
    return np.stack([x, np.cross(normals, x), normals], axis=1)


def pixels_around(x: Any, y: Any, z: Any, resolution: int) -> list[Any]:
    """The four pixels nearest to a direction, given along a hemicube's own axes."""
    is_top, is_along_x = z >= np.maximum(abs(x), abs(y)), abs(x) > abs(y)
    sign_x, sign_y = (np.where(axis < 0, np.float32(-1), np.float32(1)) for axis in (x, y))

    def by_view(top: Any, along_x: Any, along_y: Any) -> Any:
        return np.where(is_top, top, np.where(is_along_x, along_x, along_y))

    view = by_view(0.5 - sign_y / 2, 2.5 - sign_x / 2, 4.5 - sign_y / 2)
    right, up = by_view(-x * sign_y, -y * sign_x, x * sign_y), np.where(is_top, abs(y), z)
    half = resolution // 2
    zoom = half / by_view(z, abs(x), abs(y))
    column = np.clip(np.floor(half + right * zoom - 0.5), 0, resolution - 2)
    row = np.clip(np.floor(half - up * zoom - 0.5), 0, half - 2)
    first = ((view * half + row) * resolution + column).astype(np.int32)
    return [first, first + 1, first + resolution, first + resolution + 1]


class HemicubeRenderer:
    """Triangles whose fronts are to be drawn onto many hemicubes. Each view is one instance."""

    def __init__(self, triangles: TriangleSoup, resolution: int) -> None:
        positions = np.zeros((triangles.vertex_ids.max() + 1, 3))
        positions[triangles.vertex_ids] = triangles.corners
        self._mesh, self._resolution = Mesh(positions, triangles.vertex_ids), resolution
        lens = Camera(np.eye(4), fov=90, near=_NEAR, far=_FAR)
        self._view = view_of(lens, self._mesh.bounds, resolution, resolution // 2)

    def batches(self, count: int, most: int = 64) -> Iterator[Array]:
        """`range(count)` in runs that are quick to draw."""
        size = min(max(BATCH_WORK // (len(self._mesh.faces) + self._resolution**2 // 2), 1), most)
        for first in range(0, count, size):
            yield np.arange(first, min(first + size, count))

    def draw(self, eyes: Array, axes: Array) -> Array:
        """(H, pixels) the triangle at each pixel of each hemicube, or -1."""
        keys, triangles = self._z_buffers(eyes, axes)
        seen = np.append(triangles, -1).take(label_of(keys), mode="clip")
        return np.asarray(seen).reshape(len(eyes), -1)

    def form_factors(self, eyes: Array, normals: Array, patch: Array, count: int) -> Array:
        """(H, count) from each eye to each patch. `patch` is that of each triangle."""
        keys, triangles = self._z_buffers(eyes, frames(normals, eyes))
        factors = np.zeros((len(eyes), count), np.float32)
        shares = weights(self._resolution).ravel()
        if len(triangles):
            patches = patch[triangles].astype(np.int32)
            _add_up(factors.ravel(), keys, patches, shares, len(eyes), count)
        return factors

    def _z_buffers(self, eyes: Array, axes: Array) -> tuple[Array, Array]:
        """The views' z-buffers end to end, and the triangle that each label stands for."""
        view = self._view._replace(world_to_clip=_matrices(eyes, axes))
        batch = Batch(self._mesh, None, None, "unlit", [0])
        scene, keys = depth_pass(RenderPass([batch], view, cull=True))
        return keys, scene[0].primitives.origins[:, 0] if scene else np.zeros(0, np.int32)


def _matrices(eyes: Array, axes: Array) -> Array:
    """(6 H, 4, 4) from the world to each view's clip space."""
    turns = (VIEWS * [[1], [1], [-1]]) @ axes[:, None]  # a camera looks down its -z
    views = np.zeros((len(eyes), len(VIEWS), 4, 4))
    views[..., :3, :3] = turns
    views[..., :3, 3] = -dot(turns, eyes[:, None, None])
    views[..., 3, 3] = 1
    return np.asarray(_UPPER_HALF @ views.reshape(-1, 4, 4))


@fused
def _add_up(
    factors: Array, keys: Array, patch: Array, shares: Array, hemicubes: int, patches: int
) -> None:
    for hemicube, pixel in each_copy(shares, hemicubes):
        label = label_of(take(keys, pixel + hemicube * length(shares)))
        share = np.where(label < length(patch), take(shares, pixel), 0)
        scatter_add(factors, take(patch, label) + hemicube * patches, share)
