"""Catches a shader whose result for one element depends on the others, as `f.depth.max()` does.

Shaders get their pixels or vertices in batches of no fixed size, so such a result would change
from batch to batch. The test runs the shader on a small sample, disturbs every other element's
inputs, and looks whether the results of the undisturbed ones change by more than random noise.
"""

import dis
from collections.abc import Callable
from types import FunctionType
from typing import Any

import numpy as np

from ..core.arguments import Array
from ..vec import Vec

SAMPLE_SIZE = 64
GAINS = (1, 3), (3, 1), (1, 0.4), (0.4, 1)
"""For even and odd elements. Signs stay, so a loop that ends for real inputs ends for these."""
TOLERANCE = 0.004
"""About one level in 255: a loop may well end early once all its elements are that close."""
REPEATS = 20
"""Of each kind of run. Noise keeps the two kinds apart at one value about once in 10^11."""
_ACROSS_ELEMENTS = {
    *("max", "min", "amax", "amin", "nanmax", "nanmin", "argmax", "argmin", "ptp", "sum", "norm"),
    *("mean", "average", "median", "percentile", "std", "var", "any", "all", "sort", "argsort"),
    *("cumsum", "roll", "diff", "gradient"),
}

Evaluate = Callable[[Callable[[Any], Any], Any], Vec]


class _Sample:
    """Some of the `count` elements of `inputs`, each multiplied by its gain."""

    def __init__(self, inputs: Any, count: int, gains: Array) -> None:
        self._inputs, self._count, self._gains = inputs, count, gains
        self._rows = np.arange(len(gains)) * (count - 1) // (len(gains) - 1)

    def __getattr__(self, name: str) -> Any:
        return self._sampled(getattr(self._inputs, name))

    def _sampled(self, value: Any) -> Any:
        if isinstance(value, tuple | list):
            return getattr(value, "_make", type(value))(map(self._sampled, value))
        if callable(value):
            return lambda *given, **named: self._sampled(value(*map(self._spread, given), **named))
        if not (isinstance(value, np.ndarray) and value.shape == (self._count,)):
            return value
        if value.dtype.kind != "f":  # an index must stay in range
            return value[np.where(self._gains == 1, self._rows, 0)]
        return (value[self._rows] * self._gains).astype(value.dtype)

    def _spread(self, value: Any) -> Any:
        """An argument for a method of the whole inputs, such as `light`."""
        if isinstance(value, tuple | list):
            return Vec(map(self._spread, value))
        if not (isinstance(value, np.ndarray) and value.shape == self._rows.shape):
            return value
        whole = np.zeros(self._count, value.dtype)
        whole[self._rows] = value
        return whole


def depends_on_others(function: Any, inputs: Any, count: int, evaluate: Evaluate) -> bool:
    """`evaluate(function, inputs)` gives the shader's components."""
    quiet, size = _without_print(function), min(count, SAMPLE_SIZE)

    def results(gains: Array) -> Array:
        parts = evaluate(quiet, _Sample(inputs, count, gains))
        return np.stack([np.broadcast_to(part, size) for part in parts], 1).astype(float)

    def is_moved_by(gains: Array) -> bool:
        plain, disturbed = [usual], [results(gains)]
        while True:
            below = np.min(plain, 0) - np.max(disturbed, 0)
            above = np.min(disturbed, 0) - np.max(plain, 0)
            is_apart = bool((np.maximum(below, above)[gains == 1] > TOLERANCE).any())
            if not is_apart or len(plain) > REPEATS:
                return is_apart
            # In this order, neither a clock nor a count of calls sets the two kinds apart.
            disturbed.append(results(gains))
            plain += [results(np.ones(size)), results(np.ones(size))]
            disturbed.append(results(gains))

    noise = np.random.get_state()  # noqa: NPY002 (a seeded shader must see its usual numbers)
    try:
        with np.errstate(all="ignore"):
            usual = results(np.ones(size))
            return any(is_moved_by(np.resize(gains, size)) for gains in GAINS)
    except Exception:  # it can't take made-up inputs, which proves nothing
        return False
    finally:
        np.random.set_state(noise)  # noqa: NPY002


def _without_print(function: Any) -> Any:
    if not isinstance(function, FunctionType):
        return function
    names = function.__globals__ | {"print": lambda *_, **__: None}
    copy = FunctionType(function.__code__, names, None, function.__defaults__, function.__closure__)
    copy.__kwdefaults__ = function.__kwdefaults__
    return copy


def likeliest_line(function: Any) -> int | None:
    """The first line that names a numpy function that works across elements."""
    steps = dis.get_instructions(function) if isinstance(function, FunctionType) else ()
    found = (s.positions for s in steps if s.opcode in dis.hasname and s.argval in _ACROSS_ELEMENTS)
    return next((place.lineno for place in found if place), None)
