"""Bit tricks and fitted curves. Each stands in for the exact function that its docstring names.

They use only operations that IEEE 754 defines exactly, so they give the same bits in numpy, in
WebAssembly and on every processor, which `np.power` and `np.log2` do not.
"""

from typing import Any

import numpy as np


def nearest_int(x: Any) -> Any:
    """`np.rint(x)` as int32, for float32 within ±2**22 or float64 within ±2**31.

    Adding a large number rounds away the fraction and leaves the rest in the low bits of the sum.
    """
    if x.dtype == np.float32:
        return (x + 1.5 * 2**23).view(np.int32) - np.float32(1.5 * 2**23).view(np.int32)
    return (x + 1.5 * 2**52).view(np.int64).astype(np.int32)


def rank_of_float(x: Any, is_positive: bool) -> Any:
    """An int32 from 0 up that sorts as the float32 `x` does. All x must have the one sign.

    The bits of a positive float, read as an integer, grow with it.
    """
    if is_positive:
        return np.maximum(x.view(np.int32), 0)
    return ~np.minimum(x, np.float32(-1e-37)).view(np.int32)


def float_of_rank(rank: Any, is_positive: bool) -> Any:
    """The inverse of `rank_of_float`."""
    return (rank if is_positive else ~rank).view(np.float32)


def rough_log2(x: Any) -> Any:
    """`np.log2(abs(x))` to within 0.09: a float's bits are nearly its logarithm."""
    return abs(x).view(np.int32).astype(np.float32) * 2.0**-23 - 127


def power(base: Any, exponent: Any) -> Any:
    """`base ** exponent` for a float32 base from 0 to 1, to four digits."""
    octave = (base.view(np.int32) - 0x3F3504F3) >> 23  # those are the bits of 1/√2
    mantissa = (base.view(np.int32) - (octave << 23)).view(np.float32)
    t = (mantissa - 1) / (mantissa + 1)
    log2 = octave.astype(np.float32) + t * (2.88539 + t * t * 0.9791)
    scaled = np.clip(log2 * exponent, -30, 0)
    rest = scaled - np.rint(scaled)
    return ((nearest_int(scaled) + 127) << 23).view(np.float32) * (
        1 + rest * (0.693283 + rest * (0.242211 + rest * 0.055008))
    )


def to_linear(srgb: Any) -> Any:
    """`core.color.srgb_to_linear`, to within 0.06 of a level in 255. White stays exactly 1."""
    cubic = ((-0.11113375 * srgb + 0.4071653) * srgb + 0.9709832) * srgb + 0.998939
    return np.where(srgb < 0.04045, srgb * (1 / 12.92), cubic * (srgb - 1) + 1)


def to_srgb(linear: Any) -> Any:
    """`core.color.linear_to_srgb` of at most 1, to within 0.06 of a level in 255."""
    return to_srgb_level(np.minimum(linear, 1)) * (1 / 255)


def to_srgb_level(linear: Any) -> Any:
    """`255 * to_srgb(linear)`, for light from 0 to 1."""
    root = np.sqrt(linear)
    curve = (23.099684 + 257.33683 * root) - (19.697694 * linear + 6.9558375 / (root + 0.2))
    curve, line = np.maximum(curve, 10.31473), linear * (12.92 * 255)
    return np.where(line < curve, line, curve)


def packed_bytes(levels: tuple[Any, ...]) -> Any:
    """Three or four float32 from 0 to 255, rounded, as the bytes of an int32. A missing one is 255.

    Adding 2**23 leaves the level in the lowest byte, with two zero bytes above it.
    """
    red, green, blue, *alpha = ((level + 2.0**23).view(np.int32) for level in levels)
    if alpha:
        return red & 255 | green << 8 | blue << 16 | alpha[0] << 24
    return red | green << 8 | blue << 16 | -1 << 24


def arctan2(y: Any, x: Any) -> Any:
    """`np.arctan2` to within 0.00002, by a polynomial in the first octant."""
    slope = np.minimum(abs(x), abs(y)) / (np.maximum(abs(x), abs(y)) + 1e-37)
    s = slope * slope
    angle = slope * (0.999866 + s * (-0.3302995 + s * (0.180141 + s * (-0.085133 + s * 0.0208351))))
    angle = np.where(abs(y) > abs(x), np.pi / 2 - angle, angle)
    angle = np.where(x < 0, np.pi - angle, angle)
    return np.where(y < 0, -angle, angle)
