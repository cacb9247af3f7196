"""Floats to whole numbers, in two machine instructions where `astype` takes six."""

from typing import Any

import numpy as np


def nearest_int(x: Any) -> Any:
    """`np.rint(x)` as int32, for float32 within ±2**22 or float64 within ±2**31.

    Adding a large number rounds away the fraction and leaves the rest in the low bits of the sum.
    """
    if x.dtype == np.float32:
        return (x + 1.5 * 2**23).view(np.int32) - np.float32(1.5 * 2**23).view(np.int32)
    return (x + 1.5 * 2**52).view(np.int64).astype(np.int32)
