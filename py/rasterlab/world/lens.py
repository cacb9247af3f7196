"""Lens distortion, in the model of OpenCV's `projectPoints`.

Coordinates are normalized: x / z and y / z in OpenCV's camera space, before K. The coefficients are
(k1, k2, p1, p2[, k3[, k4, k5, k6[, s1, s2, s3, s4[, tau_x, tau_y]]]]): radial k, tangential p,
thin prism s, and the tilt of the sensor.
"""

import math
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ..core import arguments, matrices
from ..core.arguments import Array

_COUNTS = (4, 5, 8, 12, 14)
_APPROACH = (0.25, 0.5, 0.75, 0.9, *[1.0] * 8)
"""The share of the way to its goal that each of Newton's steps aims for. Aiming straight at the
goal can jump past the radius where a strong lens folds back."""
_TOLERANCE = 1e-5
"""A hundredth of a pixel at a focal length of 1000, and within reach of float32."""


def checked_distortion(given: ArrayLike | None) -> Array | None:
    """The coefficients as a flat read-only array, or None if they bend nothing."""
    if given is None:
        return None
    values = arguments.numbers("distortion", given, ("N",), (1, "N"), ("N", 1), finite=True).ravel()
    if len(values) not in _COUNTS:
        wanted = "OpenCV's 4, 5, 8, 12 or 14 coefficients"
        raise ValueError(f"distortion: wanted {wanted}, got {len(values)}")
    return arguments.frozen(values, np.float64) if values.any() else None


def distort(x: Any, y: Any, coefficients: Array) -> tuple[Any, Any]:
    """Where the lens shows what a pinhole would show at (x, y). Element-wise."""
    *bend, tau_x, tau_y = _all_fourteen(coefficients)
    (x, y), _ = _bent(x, y, bend)
    return _through(_tilt(tau_x, tau_y), x, y) if tau_x or tau_y else (x, y)


def undistort(x: Any, y: Any, coefficients: Array) -> tuple[Any, Any]:
    """The inverse of `distort`, by Newton's method. NaN where no ray reaches. Element-wise."""
    *bend, tau_x, tau_y = _all_fourteen(coefficients)
    goal_x, goal_y = (
        _through(np.linalg.inv(_tilt(tau_x, tau_y)), x, y) if tau_x or tau_y else (x, y)
    )
    x, y = 0 * goal_x, 0 * goal_y
    with np.errstate(all="ignore"):
        for share in _APPROACH:
            (at_x, at_y), (a, b, c, d) = _bent(x, y, bend)
            miss_x, miss_y = share * goal_x - at_x, share * goal_y - at_y
            determinant = a * d - b * c
            x = x + (d * miss_x - b * miss_y) / determinant
            y = y + (a * miss_y - c * miss_x) / determinant
        is_found = (abs(miss_x) + abs(miss_y) < _TOLERANCE) & (x * x + y * y < _fold(bend) ** 2)
    return np.where(is_found, x, np.nan), np.where(is_found, y, np.nan)


def _all_fourteen(coefficients: Array) -> list[float]:
    return [*map(float, coefficients), *[0.0] * 14][:14]


def _bent(x: Any, y: Any, bend: list[float]) -> tuple[tuple[Any, Any], tuple[Any, ...]]:
    """The point before the sensor's tilt, and the Jacobian there, row by row."""
    k1, k2, p1, p2, k3, k4, k5, k6, s1, s2, s3, s4 = bend
    r2 = x * x + y * y
    below = 1 + r2 * (k4 + r2 * (k5 + r2 * k6))
    radial = (1 + r2 * (k1 + r2 * (k2 + r2 * k3))) / below
    bent_x = x * radial + 2 * p1 * x * y + p2 * (r2 + 2 * x * x) + r2 * (s1 + r2 * s2)
    bent_y = y * radial + 2 * p2 * x * y + p1 * (r2 + 2 * y * y) + r2 * (s3 + r2 * s4)

    # Slopes by r2, whose own slopes by x and y are 2x and 2y.
    above_slope = k1 + r2 * (2 * k2 + r2 * 3 * k3)
    below_slope = k4 + r2 * (2 * k5 + r2 * 3 * k6)
    radial_slope = (above_slope - radial * below_slope) / below
    x_slope = x * radial_slope + p2 + s1 + 2 * s2 * r2
    y_slope = y * radial_slope + p1 + s3 + 2 * s4 * r2
    jacobian = (
        2 * x * x_slope + radial + 2 * p1 * y + 4 * p2 * x,
        2 * y * x_slope + 2 * p1 * x,
        2 * x * y_slope + 2 * p2 * y,
        2 * y * y_slope + radial + 2 * p2 * x + 4 * p1 * y,
    )
    return (bent_x, bent_y), jacobian


def _fold(bend: list[float]) -> float:
    """The radius past which the fitted polynomial turns back, as no real lens does."""
    radii = np.tan(np.linspace(0, math.radians(89), 2000))
    k1, k2, _, _, *higher = bend[:8]
    (shown, _), _ = _bent(radii, 0 * radii, [k1, k2, 0, 0, *higher, 0, 0, 0, 0])
    return float(radii[1:][np.diff(shown) <= 0].min(initial=math.inf))


def _tilt(tau_x: float, tau_y: float) -> Array:
    """(3, 3) homography onto a sensor that is turned by these radians about x and y."""
    about_x = matrices.rotate((1, 0, 0), -math.degrees(tau_x))
    turn = (matrices.rotate((0, 1, 0), -math.degrees(tau_y)) @ about_x)[:3, :3]
    across, down, forward = turn[:, 2]
    return np.asarray([[forward, 0, -across], [0, forward, -down], [0, 0, 1]] @ turn)


def _through(homography: Array, x: Any, y: Any) -> tuple[Any, Any]:
    across, down, w = (a * x + b * y + c for a, b, c in homography.tolist())
    return across / w, down / w
