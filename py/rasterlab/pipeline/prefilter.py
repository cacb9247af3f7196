"""Preparing an environment: blur its panorama once for each roughness, as the mirrors would.

The blur is a weighted sum over all the texels within reach, so even a sun leaves no noise. Turning
about the pole doesn't change it, which makes it a convolution along each row, done by FFT.
"""

import math
from itertools import accumulate, pairwise
from typing import NamedTuple

import numpy as np

from ..core.arguments import Array
from ..fuser import each, fused, indices, put
from .brdf import distribution
from .environment_map import LEVEL_ROUGHNESS, folded, from_panorama

_ROWS = (128, 128, 96, 64, 32, 32, 32, 32)
"""The height of the panorama that each blurred level is made from."""
_MIRROR_ROWS = 512
_REACH = 24
"""Radians for each unit of alpha. Less than 1% of a lobe lies further out."""
_SUN_CONE = math.cos(math.radians(25))
_SUN_CONTRAST = 3
"""Light counts as the sun's where it is over this many times the mean."""


class Levels(NamedTuple):
    """As `EnvironmentMap` has them."""

    texels: Array
    levels: Array


class Sun(NamedTuple):
    """The brightest part of the upper half of a panorama, as one directional light."""

    towards: Array
    light: Array
    pixels: Array
    """What it stands for in the panorama, at the largest size that is blurred."""


def prefiltered(panorama: Array, sun: Sun | None = None) -> Levels:
    """From (H, W, 3) linear light. A sun is left out, except where its shape can be made out."""
    is_large = len(panorama) > _MIRROR_ROWS
    pictures = [_resized(panorama, _MIRROR_ROWS) if is_large else panorama]
    source = _resized(pictures[0], _ROWS[0])
    for number, (rows, roughness) in enumerate(zip(_ROWS, LEVEL_ROUGHNESS[1:], strict=True)):
        if sun and number == 1:
            source = np.maximum(source - sun.pixels, 0)
        source = _resized(source, rows)
        pictures.append(_blurred(source, roughness**2))

    sides = [_MIRROR_ROWS if len(panorama) > _ROWS[0] else 2 * _ROWS[0], *(2 * n for n in _ROWS)]
    starts = [0, *accumulate((cells + 1) ** 2 for cells in sides)]
    texels = np.empty((starts[-1], 4), np.float32)
    for picture, cells, (start, end) in zip(pictures, sides, pairwise(starts), strict=True):
        height, width, _ = picture.shape
        pixels = np.ascontiguousarray(picture, np.float32).reshape(-1, 3)
        _unfold(texels[start:end], cells, pixels, width, height)
    rows_of_levels = [(*a, *b) for a, b in pairwise(zip(starts, sides, strict=False))]
    return Levels(texels, np.array(rows_of_levels, np.int32))


def sun_of(panorama: Array) -> Sun:
    picture = _resized(panorama, _ROWS[0])
    directions = directions_of(_ROWS[0])
    areas = np.sin(_polar_angles(_ROWS[0]))[:, None] * (np.pi / _ROWS[0]) ** 2  # (H, 1)
    brightness = picture.mean(axis=2)
    # Of equally bright places, as in an even sky, the highest wins.
    glow = _blurred(_resized(picture, 32), 0.15)[:15].mean(axis=2) + 1e-30
    place = np.argmax(glow * np.linspace(1.01, 1, 15)[:, None])
    towards = directions_of(32).reshape(-1, 3)[place]

    usual = _SUN_CONTRAST * (brightness * areas).sum() / (4 * np.pi)
    excess = np.maximum(brightness - usual, 0) * (directions @ towards > _SUN_CONE)
    if excess.any():
        towards = ((excess * areas)[..., None] * directions).sum(axis=(0, 1))
    pixels = picture * (excess / (brightness + 1e-30))[..., None]
    return Sun(towards, (pixels * areas[..., None]).sum(axis=(0, 1)) / np.pi, pixels)


def directions_of(rows: int) -> Array:
    """(H, 2H, 3): the unit direction at the centre of each pixel of a panorama."""
    polar = _polar_angles(rows)[:, None]
    around = (np.arange(2 * rows) + 0.5) * (np.pi / rows) - np.pi
    parts = np.sin(polar) * np.cos(around), np.cos(polar), np.sin(polar) * np.sin(around)
    return np.stack(np.broadcast_arrays(*parts), axis=-1)


def _polar_angles(rows: int) -> Array:
    return (np.arange(rows) + 0.5) * (np.pi / rows)


def _resized(picture: Array, rows: int) -> Array:
    """(rows, 2 * rows, 3), each pixel the mean of the area that it covers."""
    for count in (rows, 2 * rows):
        old = len(picture)
        if old % count == 0:
            picture = picture.reshape(count, -1, *picture.shape[1:]).mean(axis=1)
        else:
            edges = np.arange(count + 1) * (old / count)
            cut = np.minimum(edges.astype(np.intp), old - 1)
            before = picture[cut] * (edges - cut)[:, None, None]  # the part of a row up to an edge
            whole = np.add.reduceat(picture, cut, dtype=np.float64)[:-1]
            whole[cut[1:] == cut[:-1]] = 0
            picture = np.maximum(whole + before[1:] - before[:-1], 0) * (count / old)
        picture = picture.swapaxes(0, 1)
    return picture


def _blurred(picture: Array, alpha: float) -> Array:
    """What mirrors of this alpha show in each direction, when they are seen from it."""
    rows, columns, _ = picture.shape
    polar, reach = _polar_angles(rows), min(_REACH * alpha, np.pi / 2)
    sines, cosines = np.sin(polar)[:, None], np.cos(polar)[:, None]
    around = np.cos(np.arange(columns) * (2 * np.pi / columns))

    def lobe(cosine: Array) -> Array:
        return np.asarray(distribution(alpha**2, np.sqrt(0.5 + 0.5 * abs(cosine))) * cosine)

    # A fourth channel of ones adds up the weights, and rows near the poles cover less sky.
    light = np.concatenate([np.moveaxis(picture, 2, 0), np.ones((1, rows, columns))]) * sines
    spectra = np.fft.rfft(light)  # (4, H, W / 2 + 1)
    total, faintest = np.zeros_like(spectra), lobe(np.cos(reach))
    for apart in range(math.ceil(reach * rows / np.pi)):
        upper, lower = slice(0, rows - apart), slice(apart, rows)
        cosine = cosines[upper] * cosines[lower] + sines[upper] * sines[lower] * around
        weights = np.fft.rfft(np.maximum(lobe(cosine) - faintest, 0)).real
        total[:, upper] += weights * spectra[:, lower]
        if apart:
            total[:, lower] += weights * spectra[:, upper]
    summed = np.fft.irfft(total, columns)
    return np.dstack(np.maximum(summed[:3], 0) / summed[3])


@fused
def _unfold(texels: Array, cells: int, pixels: Array, width: int, height: int) -> None:
    for texel in each(texels):
        row = indices(texel) // (cells + 1)
        across, down = (n.astype(np.float32) / cells for n in (indices(texel) % (cells + 1), row))
        put(texels, texel, (*from_panorama(pixels, width, height, folded(across, down)), 0.0))
