"""Sines, logarithms and the like, which WebAssembly lacks, as series in float64.

Each brings its argument near zero and sums a Taylor series there. Results agree with numpy's to
about 12 digits, so in float32 they differ by one unit in the last place at most.
"""

import math
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

# π in two parts. The first has 24 bits, so its multiples are exact.
_PI_HEAD = float(np.float32(math.pi))
_PI_TAIL = math.pi - _PI_HEAD + math.sin(math.pi)

_MANTISSA_BITS, _EXPONENT_BIAS = 52, 1023
_WHOLE_NUMBER_SHIFT = 2.0**_MANTISSA_BITS
"""Adding this to a small whole number leaves that number in the low bits of the sum."""


def _series(x: Any, coefficients: Sequence[float]) -> Any:
    total = coefficients[-1]
    for coefficient in reversed(coefficients[:-1]):
        total = total * x + coefficient
    return total


def _sine_past(x: Any, half_turns: Any, sign_flips: Any) -> Any:
    near_zero = np.clip(x - half_turns * _PI_HEAD - half_turns * _PI_TAIL, -2, 2)
    terms = [(-1) ** n / math.factorial(2 * n + 1) for n in range(9)]
    sign = 1 - 2 * (sign_flips - 2 * np.floor(sign_flips * 0.5))
    return sign * near_zero * _series(near_zero * near_zero, terms)


def sin(x: Any) -> Any:
    half_turns = np.rint(x * (1 / math.pi))
    return _sine_past(x, half_turns, half_turns)


def cos(x: Any) -> Any:
    half_turns = np.ceil(x * (1 / math.pi))
    return _sine_past(x, half_turns - 0.5, half_turns)


def exp2(x: Any) -> Any:
    # At the ends of this range the exponent field spells zero and infinity.
    bounded = np.clip(x, -_EXPONENT_BIAS, _EXPONENT_BIAS + 1)
    whole = np.rint(bounded)
    exponent_field = (whole + (_WHOLE_NUMBER_SHIFT + _EXPONENT_BIAS)).view(np.int64)
    terms = [math.log(2) ** n / math.factorial(n) for n in range(11)]
    return (exponent_field << _MANTISSA_BITS).view(np.float64) * _series(bounded - whole, terms)


def log2(x: Any) -> Any:
    # Split x into 2**exponent * mantissa, with the mantissa between 1/√2 and √2.
    field = (x * math.sqrt(2)).view(np.int64) >> _MANTISSA_BITS
    exponent = field.astype(np.int32) - _EXPONENT_BIAS
    mantissa = x / (field << _MANTISSA_BITS).view(np.float64)
    ratio = (mantissa - 1) / (mantissa + 1)  # ln(m) = 2 artanh(ratio)
    terms = [2 / math.log(2) / (2 * n + 1) for n in range(8)]
    result = exponent + ratio * _series(ratio * ratio, terms)
    special = np.where(x == 0, -np.inf, np.sqrt(x))  # sqrt keeps inf and NaN, and rejects negatives
    return np.where((x > 0) & (x < np.inf), result, special)


def exp(x: Any) -> Any:
    return exp2(x * math.log2(math.e))


def power(base: Any, exponent: Any) -> Any:
    size = exp2(log2(abs(base)) * exponent)
    is_whole, is_even = np.floor(exponent) == exponent, np.floor(exponent / 2) * 2 == exponent
    of_negative = np.where(is_even, size, np.where(is_whole, -size, np.nan))
    return np.where((exponent == 0) | (base == 1), 1, np.where(base < 0, of_negative, size))


def tanh(x: Any) -> Any:
    return np.where(abs(x) < 1e-4, x - x * x * x / 3, 1 - 2 / (exp(2 * x) + 1))


def arctan2(y: Any, x: Any) -> Any:
    is_steep = abs(y) > abs(x)
    rise, run = np.where(is_steep, abs(x), abs(y)), np.where(is_steep, abs(y), abs(x))
    slope = np.where(rise == run, np.sign(run), rise / run)
    for _ in range(2):  # halve the angle twice, so that the series is short
        slope = slope / (1 + np.sqrt(1 + slope * slope))
    angle = slope * _series(slope * slope, [4 * (-1) ** n / (2 * n + 1) for n in range(9)])
    angle = np.where(is_steep, math.pi / 2 - angle, angle)
    angle = np.where(x.view(np.int64) < 0, math.pi - angle, angle)
    return np.where(y.view(np.int64) < 0, -angle, angle)


FUNCTIONS: dict[Any, Callable[..., Any]] = {
    np.sin: sin,
    np.cos: cos,
    np.tan: lambda x: sin(x) / cos(x),
    np.tanh: tanh,
    np.exp: exp,
    np.exp2: exp2,
    np.log: lambda x: log2(x) * math.log(2),
    np.log2: log2,
    np.hypot: lambda x, y: np.sqrt(x * x + y * y),
    np.arctan2: arctan2,
    np.arctan: lambda x: arctan2(x, np.ones_like(x)),
    np.arcsin: lambda x: arctan2(x, np.sqrt((1 - x) * (1 + x))),
    np.arccos: lambda x: arctan2(np.sqrt((1 - x) * (1 + x)), x),
}
