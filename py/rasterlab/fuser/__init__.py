"""Runs element-wise numpy functions as compiled SIMD loops, with the same results.

A kernel is a function marked `@fused` that reads and writes arrays through the loops and memory
functions of `primitives`, and does its arithmetic with ordinary numpy:

    @fused
    def brighten(out, image, gain):
        for i in each(out):
            put(out, i, np.minimum(take(image, i) * gain, 1))

Plain numpy can run that as it stands. Where a compiler is at hand, the function is instead called
once (`kernel`) with stand-ins (`arguments`, `value`), which record each operation (`operations`,
`elementary`), load and store (`memory`) and loop (`loops`) in a graph (`ir`). That is written out
(`fission`) and loaded as WebAssembly (`to_wasm`, `in_pyodide`) or as machine code (`to_llvm`,
`native`), and kept (`fingerprint`, `cache`). Nothing here knows about graphics.
"""

from .ir import Untraceable
from .kernel import Fallback, enabled, fallbacks, fused, is_active
from .primitives import (
    Carry,
    Index,
    each,
    fetch_add,
    fold,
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
from .threads import parallel, thread_count

__all__ = [
    "Carry",
    "Fallback",
    "Index",
    "Untraceable",
    "each",
    "enabled",
    "fallbacks",
    "fetch_add",
    "fold",
    "fused",
    "indices",
    "is_active",
    "length",
    "only",
    "only_where",
    "parallel",
    "put",
    "runs",
    "scatter_add",
    "scatter_max",
    "spread",
    "take",
    "take_consecutive",
    "take_row",
    "thread_count",
]
