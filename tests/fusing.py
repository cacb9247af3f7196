"""Run a kernel both ways, for tests that compare them."""

import numpy as np

from rasterlab import fuser


def both_ways(kernel, outputs, *inputs):
    """Copies of `outputs` as written by the fused kernel, and as written by plain numpy."""
    results = []
    for is_fused in (True, False):
        written = [output.copy() for output in outputs]
        with fuser.enabled(is_fused), fuser.fallbacks() as fallbacks:
            assert fuser.is_active() == is_fused
            kernel(*written, *inputs)
        assert fallbacks == []
        results.append(written)
    return results


def assert_same_both_ways(kernel, outputs, *inputs):
    fused, plain = both_ways(kernel, outputs, *inputs)
    for got, wanted in zip(fused, plain, strict=True):
        np.testing.assert_array_equal(got, wanted)
    return fused
