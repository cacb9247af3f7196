"""Runs element-wise numpy functions as WebAssembly SIMD loops, with the same results.

A kernel is a function marked `@fused` that reads and writes arrays through the loops and memory
functions of `primitives`, and does its arithmetic with ordinary numpy:

    @fused
    def brighten(out, image, gain):
        for i in each(out):
            put(out, i, np.minimum(take(image, i) * gain, 1))

Plain numpy can run that as it stands. Where WebAssembly is at hand, the function is instead called
once with stand-ins (`value`), which record each operation (`operations`, `elementary`, `memory`)
and loop (`loops`) in a `graph`. That is written out as a module (`emit`, `fission`, `wasm`), loaded
(`runtime`) and cached (`kernel`, `fingerprint`). Nothing here knows about graphics.
"""

from .graph import Untraceable
from .kernel import Fallback, empty, enabled, fallbacks, fused, is_active, zeros
from .primitives import (
    Carry,
    Index,
    each,
    indices,
    length,
    only,
    only_where,
    put,
    runs,
    scatter_add,
    scatter_max,
    spread,
    take,
    take_consecutive,
    take_row,
)

__all__ = [
    "Carry",
    "Fallback",
    "Index",
    "Untraceable",
    "each",
    "empty",
    "enabled",
    "fallbacks",
    "fused",
    "indices",
    "is_active",
    "length",
    "only",
    "only_where",
    "put",
    "runs",
    "scatter_add",
    "scatter_max",
    "spread",
    "take",
    "take_consecutive",
    "take_row",
    "zeros",
]
