"""Each trick against the exact function that it stands in for."""

import numpy as np
import pytest

from rasterlab.pipeline import fast_math

RNG = np.random.default_rng(0)


@pytest.mark.parametrize(("dtype", "reach"), [(np.float32, 2**22), (np.float64, 2**31 - 1)])
def test_nearest_int(dtype, reach):
    x = np.append(RNG.uniform(-reach, reach, 999), np.arange(-9, 9) / 2).astype(dtype)
    np.testing.assert_array_equal(fast_math.nearest_int(x), np.rint(x))


@pytest.mark.parametrize("sign", [1, -1])
def test_ranks_sort_as_their_floats(sign):
    x = np.sort(sign * np.geomspace(1e-30, 1e30, 999, dtype=np.float32))
    ranks = fast_math.rank_of_float(x, sign > 0)
    assert (np.diff(ranks, prepend=0) > 0).all()
    np.testing.assert_array_equal(fast_math.float_of_rank(ranks, sign > 0), x)


def test_rough_log2():
    x = np.geomspace(1e-20, 1e20, 9999, dtype=np.float32)
    np.testing.assert_allclose(fast_math.rough_log2(x), np.log2(x), atol=0.09)


@pytest.mark.parametrize("exponent", [0.5, 20, 500])
def test_power(exponent):
    x = np.linspace(1e-6, 1, 9999, dtype=np.float32)
    np.testing.assert_allclose(fast_math.power(x, np.float32(exponent)), x**exponent, atol=2e-4)


@pytest.mark.parametrize("channels", [3, 4])
def test_packed_bytes(channels):
    levels = np.append(RNG.uniform(0, 255, (channels, 99)), [[0, 255]] * channels, 1).astype("f4")
    got = fast_math.packed_bytes(tuple(levels)).view(np.uint8).reshape(-1, 4).T
    np.testing.assert_array_equal(got, [*np.rint(levels), np.full(101, 255)][:4])


def test_arctan2():
    y, x = np.random.default_rng(0).normal(size=(2, 10_000)).astype(np.float32)
    y[:4], x[:4] = (0, 0, 1, 0), (1, -1, 0, 0)
    np.testing.assert_allclose(fast_math.arctan2(y, x), np.arctan2(y, x), atol=2e-5)
