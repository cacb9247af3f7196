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
from ..fuser import fused, length, scatter_add, scatter_max, take
from ..pipeline import setup
from ..pipeline.clip import pieces_of
from ..pipeline.depth import key_of, label_of, nearness_of
from ..pipeline.fill import Fill, fragments
from ..pipeline.vertex import Projection, each_copy, transform_vertices
from ..pipeline.view import Viewport
from .triangles import TriangleSoup, dot, unit

_X, _Y, _Z = np.eye(3)
_AIMS = ((_Z, _Y), (_Z, -_Y), (_X, _Z), (-_X, _Z), (_Y, _Z), (-_Y, _Z))
VIEWS = np.array([(np.cross(forward, up), up, forward) for forward, up in _AIMS])
"""(6, 3, 3) right, up and forward, where z is the normal. Each shows its upper half only."""

_UPPER_HALF = translate((0, -1, 0)) @ scale((1, 2, 1)) @ perspective(90, 1, near=1e-5, far=2)
_ID_BITS = 21
"""An id holds the triangle in this many bits, and the view above them."""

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
        self._faces = triangles.vertex_ids.astype(np.int32)
        self._positions = np.empty((self._faces.max() + 1, 3))
        self._positions[self._faces] = triangles.corners
        self._fill = Fill(Viewport(resolution, resolution // 2), cull=True)

    def batches(self, count: int, most: int = 64) -> Iterator[Array]:
        """`range(count)` in runs that are quick to draw."""
        size = min(max(BATCH_WORK // (len(self._faces) + self._fill.viewport.size), 1), most)
        for first in range(0, count, size):
            yield np.arange(first, min(first + size, count))

    def draw(self, eyes: Array, axes: Array) -> Array:
        """(H, pixels) the triangle at each pixel of each hemicube, or -1."""
        keys = self._z_buffers(eyes, axes)
        seen = np.where(keys > 0, _triangle_of(keys), -1)
        return seen.reshape(len(eyes), -1)

    def form_factors(self, eyes: Array, normals: Array, patch: Array, count: int) -> Array:
        """(H, count) from each eye to each patch. `patch` is that of each triangle."""
        keys = self._z_buffers(eyes, frames(normals, eyes))
        factors = np.zeros((len(eyes), count), np.float32)
        shares = weights(self._fill.viewport.width).ravel()
        _add_up(factors.ravel(), keys, patch.astype(np.int32), shares, len(eyes), count)
        return factors

    def _z_buffers(self, eyes: Array, axes: Array) -> Array:
        """The pipeline from vertices to depth, with the pictures laid end to end."""
        matrices, viewport = _matrices(eyes, axes), self._fill.viewport
        views, vertices = len(matrices), len(self._positions)
        projection = Projection(viewport, is_perspective=True)
        clip = np.empty((views * vertices, 4), np.float32)
        screen = np.empty((views * vertices, 4), np.int32)
        transform_vertices(clip, screen, self._positions, matrices, views, projection, True)
        whole = setup.Triangles(
            screen,
            self._faces,
            instances=views,
            vertices_per_instance=vertices,
            ids_per_instance=1 << _ID_BITS,
        )
        keys = np.zeros(views * viewport.size, np.int64)
        for batch in (whole, pieces_of(whole, self._positions, matrices, projection)):
            if batch is not None and len(batch.faces):
                _keep_nearest(keys, batch, self._fill)
        return keys


def _matrices(eyes: Array, axes: Array) -> Array:
    """(6 H, 4, 4) from the world to each view's clip space."""
    turns = (VIEWS * [[1], [1], [-1]]) @ axes[:, None]  # a camera looks down its -z
    views = np.zeros((len(eyes), len(VIEWS), 4, 4))
    views[..., :3, :3] = turns
    views[..., :3, 3] = -dot(turns, eyes[:, None, None])
    views[..., 3, 3] = 1
    return np.asarray(_UPPER_HALF @ views.reshape(-1, 4, 4))


def _triangle_of(key: Any) -> Any:
    return label_of(key) >> 1 & (1 << _ID_BITS) - 1


@fused
def _keep_nearest(keys: Array, batch: setup.Triangles, fill: Fill) -> None:
    for found in fragments(batch, fill):
        view = found.label >> _ID_BITS + 1
        scatter_max(keys, found.pixel + view * fill.viewport.size, key_of(found))


@fused
def _add_up(
    factors: Array, keys: Array, patch: Array, shares: Array, hemicubes: int, patches: int
) -> None:
    for hemicube, pixel in each_copy(shares, hemicubes):
        key = take(keys, pixel + hemicube * length(shares))
        share = np.where(nearness_of(key) > 0, take(shares, pixel), 0)
        scatter_add(factors, take(patch, _triangle_of(key)) + hemicube * patches, share)
