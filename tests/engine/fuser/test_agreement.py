"""Where a trace could differ from numpy, it gives the same or falls back and says why."""

import numpy as np
import pytest

from fusing import assert_same_both_ways
from rasterlab import fuser
from rasterlab.fuser import each, fused, only, put, spread, take


@fused
def apply(out, values, function, number):
    for i in each(out):
        put(out, i, function(take(values, i), number))


def add_one(total):
    total += 1


def through_an_argument(x, _):
    total = np.zeros_like(x)
    add_one(total)
    return total


def through_an_array_without_dimensions(x, n):
    alias = total = np.where(n > 0, np.float32(0.1), 0)
    total += np.float64(0.1)
    return alias + x


def keeps_its_dtype(x, _):
    total = np.zeros_like(x, np.float32)
    total += x
    return total


def leaves_the_table_alone(x, _):
    x += 1
    return x


FUSED = {
    through_an_argument: [1, 1],
    through_an_array_without_dimensions: [1 + float(np.float32(0.2)), 0.1 + float(np.float32(0.2))],
    keeps_its_dtype: [1, float(np.float32(0.1))],
    leaves_the_table_alone: [2, 1.1],
    lambda x, _: x // 0.1: [1.0 // 0.1, 1],
    lambda x, _: x % 0.1: [1.0 % 0.1, 0],
    lambda x, _: x * 1e300 % 1e-300: [1e300 % 1e-300, 0.1 * 1e300 % 1e-300],
    lambda x, n: x * ((n > 1) + (n > 2)) + n // -7: [-1, -2.8],
}


@pytest.mark.parametrize("function", FUSED)
def test_these_fuse_and_agree(function):
    (out,) = assert_same_both_ways(apply, [np.zeros(2)], np.array([1, 0.1]), function, 20)
    assert out.tolist() == FUSED[function]


@pytest.mark.parametrize("source", [np.float32, np.float64])
@pytest.mark.parametrize("target", [np.int32, np.int64])
def test_floats_that_no_int_holds(source, target):
    values = np.array([np.nan, np.inf, -np.inf, 3e9, -3e9, 1e19, -(2.0**31), 2.0**31, -1.9], source)
    assert_same_both_ways(apply, [np.zeros(9, target)], values, lambda x, _: x.astype(target), 0)


def through_a_view(x, _):
    bits = x.view(np.int64)
    bits += 1
    return x


def hiding_the_refusal(x, _):
    try:
        return np.interp(x, [0, 1], [0, 5])
    except:  # noqa: E722
        return x


@pytest.mark.parametrize(
    ("function", "number", "wanted"),
    [
        (lambda x, n: x + n * n, 100_000, 1e10 + 1),
        (lambda x, n: x + (n << 20), 100_000, (100_000 << 20) + 1),
        (lambda x, n: x + n, 2**40, 2**40 + 1),
        (through_a_view, 0, np.nextafter(1, 2)),
        (hiding_the_refusal, 0, 5),
    ],
)
def test_these_fall_back_and_say_so(function, number, wanted):
    for _ in range(3):  # later calls take a shorter way
        out = np.zeros(1)
        with fuser.fallbacks() as fallbacks:
            apply(out, np.ones(1), function, number)
        assert (out[0], len(fallbacks)) == (wanted, 1)


def ints_gain_a_float(x, _):
    total = x.astype(np.int32)
    total += x
    return total


@pytest.mark.parametrize(
    ("function", "error"),
    [(lambda x, n: x + 1 / n, ZeroDivisionError), (ints_gain_a_float, TypeError)],
)
def test_what_raises_in_numpy_raises_fused(function, error):
    with pytest.raises(error):
        apply(np.zeros(2), np.ones(2), function, 0)


@pytest.mark.parametrize(
    "loop", [lambda n: spread(0, n), lambda n: ((c, c(n)) for c in only(n > 1))]
)
def test_a_forgotten_carry_fails_as_in_numpy(loop):
    @fused
    def forgetful(out, counts):
        for i in each(counts):
            count = take(counts, i)
            for _, k in loop(count):
                put(out, k, k + count)

    with fuser.fallbacks() as fallbacks, pytest.raises(ValueError, match="broadcast"):
        forgetful(np.zeros(9), np.int32([1, 2, 3]))
    assert "carry" in fallbacks[0].reason


def test_a_loop_that_is_left_early_keeps_its_stores():
    @fused
    def first_chunk(out):
        for i in each(out):
            put(out, i, 1)
            break

    first_chunk(out := np.zeros(3))
    assert out.tolist() == [1, 1, 1]


def test_a_read_only_array_is_not_written():
    out = np.zeros(2)
    out.flags.writeable = False
    with pytest.raises(ValueError, match="read-only"):
        apply(out, np.ones(2), through_an_argument, 0)
