"""Lens distortion: where the samples of a bent picture lie in a pinhole camera's picture.

The geometry is projected by a pinhole, so triangles stay straight, and it is the samples that move.
They are sorted by the pinhole pixel that they fall in, so that a triangle can still find its own
row by row: the irregular z-buffer of Johnson, Lee, Burns and Mark (2005). Nothing is resampled.
"""

from collections.abc import Callable
from functools import lru_cache, partial
from typing import NamedTuple

import numpy as np

from ..core.arguments import Array
from ..world.camera import Camera
from ..world.lens import undistort
from .tiles import SUBPIXELS, Tile, Warp


class Lens(NamedTuple):
    width: int
    height: int
    intrinsics: tuple[float, ...]
    coefficients: tuple[float, ...]
    zoom: float = 1.0
    """The pinhole's picture is scaled by this about its centre, so that it holds every sample."""


def lens_of(camera: Camera, width: int, height: int) -> Lens | None:
    if camera.distortion is None:
        return None
    intrinsics = tuple(camera.to_opencv(width, height)[0].ravel().tolist())
    return _fitted(Lens(width, height, intrinsics, tuple(camera.distortion.tolist())))


@lru_cache(maxsize=8)
def _fitted(lens: Lens) -> Lens:
    x, y = np.meshgrid(np.linspace(0, lens.width, 200), np.linspace(0, lens.height, 200))
    reach = np.abs(_straightened(lens, x.ravel(), y.ravel()) / lens[:2] * 2 - 1)
    return lens._replace(zoom=1 / (1.02 * float(np.nanmax(reach, initial=1))))


def _straightened(lens: Lens, x: Array, y: Array) -> Array:
    """(N, 2) from pixels of the bent picture to those of the pinhole's. NaN where no ray comes."""
    intrinsics, centre = np.reshape(lens.intrinsics, (3, 3)), np.divide(lens[:2], 2)
    bent_x, bent_y, _ = np.linalg.inv(intrinsics) @ np.stack([x - 0.5, y - 0.5, np.ones_like(x)])
    straight = np.column_stack(undistort(bent_x, bent_y, np.array(lens.coefficients)))
    pixels = straight @ intrinsics[:2, :2].T + intrinsics[:2, 2] + 0.5
    return np.asarray((pixels - centre) * lens.zoom + centre)


def through_lens(tile: Tile, lens: Lens | None) -> Tile:
    """The tile, knowing where its samples lie."""
    return tile if lens is None else tile._replace(warp=_warps(lens)(Tile(*tile[:6])))


@lru_cache(maxsize=2)
def _warps(lens: Lens) -> Callable[..., Warp]:
    """They take longer than a frame to work out, and hold for every pose of a camera."""
    return lru_cache(maxsize=256)(partial(_warp_of, lens))


def _warp_of(lens: Lens, tile: Tile) -> Warp:
    x, y = tile.point_of(np.arange(tile.size), np.float64)
    points = _straightened(lens, x, y)
    snapped = np.rint(points * SUBPIXELS)
    pixels = np.flatnonzero(((snapped >= 0) & (snapped < np.multiply(lens[:2], SUBPIXELS))).all(1))
    snapped = snapped[pixels].astype(np.int32)
    columns, rows = (snapped // SUBPIXELS).T
    top, bottom = (int(rows.min()), int(rows.max()) + 1) if len(rows) else (0, 0)
    cells = (rows - top) * lens.width + columns
    counts = np.bincount(cells, minlength=(bottom - top) * lens.width)
    samples = np.column_stack([snapped, pixels, pixels])[cells.argsort(kind="stable")]
    starts = np.concatenate([[0], counts.cumsum()]).astype(np.int32)
    return Warp(
        points.astype(np.float32),
        samples.astype(np.int32),
        starts,
        lens.width,
        top,
        bottom,
        lens.zoom,
    )
