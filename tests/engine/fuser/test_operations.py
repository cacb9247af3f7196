"""Every operation in the fuser's table gives what numpy gives."""

import numpy as np
import pytest

from fusing import assert_same_both_ways, both_ways
from rasterlab.fuser import each, fused, put, take
from rasterlab.fuser.elementary import FUNCTIONS
from rasterlab.fuser.value import OPERATIONS

LENGTHS = (0, 1, 2, 3, 4, 5, 7, 257)
FLOATS = (np.float32, np.float64)
SHIFTS = {np.left_shift, np.right_shift}
DIVISIONS = {np.floor_divide, np.remainder}
SERIES = {*FUNCTIONS, np.power, np.radians}
EXACT = [f for f in OPERATIONS if isinstance(f, np.ufunc) and f not in SHIFTS | DIVISIONS | SERIES]


@fused
def apply(out, function, operands):
    for i in each(out):
        put(out, i, function(*(take(operand, i) for operand in operands)))


def samples(rng, dtype, count, special=(0, -0.0, 1, -1, 0.5, 2.5, np.nan, np.inf, -np.inf)):
    values = rng.normal(size=count) * 10 ** rng.uniform(-2, 3, count)
    if dtype in FLOATS:
        values = np.where(rng.random(count) < 0.3, rng.choice(special, count), values)
    return values.astype(dtype)


def name(function):
    return function.__name__


def accepts(ufunc, dtype):
    try:
        ufunc(*[np.ones(1, dtype)] * ufunc.nin)
    except TypeError:
        return False
    return True


@pytest.mark.parametrize("ufunc", EXACT, ids=name)
def test_exact_operations(ufunc):
    rng = np.random.default_rng(1)
    dtypes = [dtype for dtype in (*FLOATS, np.int32) if accepts(ufunc, dtype)]
    assert dtypes
    for dtype in dtypes:
        for count in LENGTHS:
            operands = tuple(samples(rng, dtype, count) for _ in range(ufunc.nin))
            assert_same_both_ways(apply, [np.zeros(count)], ufunc, operands)


@pytest.mark.parametrize("ufunc", sorted(SERIES, key=name), ids=name)
@pytest.mark.parametrize(("dtype", "tolerance"), [(np.float32, 5e-7), (np.float64, 2e-11)])
def test_series_agree_to_rounding(ufunc, dtype, tolerance):
    rng = np.random.default_rng(2)
    special = (0, 1, -1, 0.5, 2, 3, np.nan, *([np.inf, -np.inf] if ufunc.nin == 1 else []))
    operands = tuple(samples(rng, dtype, 1001, special) for _ in range(ufunc.nin))
    (got,), (wanted,) = both_ways(apply, [np.zeros(1001, dtype)], ufunc, operands)
    np.testing.assert_allclose(got, wanted, rtol=tolerance, atol=4 * np.finfo(dtype).tiny)


@pytest.mark.parametrize("ufunc", sorted(DIVISIONS, key=name), ids=name)
@pytest.mark.parametrize("dtype", [np.float32, np.int32])
def test_floor_division_and_remainder(ufunc, dtype):
    rng = np.random.default_rng(3)
    operands = tuple(samples(rng, dtype, 1001, (0, 1, -1, 0.5, np.nan)) for _ in range(2))
    assert_same_both_ways(apply, [np.zeros(1001, dtype)], ufunc, operands)


EXPRESSIONS = {
    "where": lambda a, b, n: np.where(a < b, a, n),
    "where with numbers": lambda a, b, n: np.where(n, 0.1, a),
    "clip": lambda a, b, n: np.clip(a, -1, 2) + a.clip(b, None) + np.clip(n, 0, 9),
    "limit of NaN": lambda a, b, n: np.minimum(a, np.nan),
    "limit first": lambda a, b, n: np.maximum(0, a),
    "round": lambda a, b, n: np.round(a),
    "like": lambda a, b, n: np.zeros_like(a) + np.ones_like(n) * np.full_like(a, 0.1),
    "shifts": lambda a, b, n: (n << 27) + (n >> 3),
    "64 bits": lambda a, b, n: ((n.astype(np.int64) << 32 | 5) >> 30).astype(np.int32),
    "view": lambda a, b, n: a.view(np.int32) ^ n,
    "casts": lambda a, b, n: (n / 3).astype(np.int32) + (n.astype(np.float32) / 7).astype(np.int32),
    "narrowing": lambda a, b, n: b.astype(np.float32) * a,
    "bools": lambda a, b, n: ((a > 0) + (b > 0)) * 0.3 + ((a > 1) * (n > 0) > (b > 1)),
    "bool limits": lambda a, b, n: np.minimum(a > 0, abs(b > 0)) ^ np.maximum(~(a > 0), n > 0),
    "powers": lambda a, b, n: a**2 + abs(b) ** 0.5 + n**3,
    "float32 stays": lambda a, b, n: (1 - a * 0.1) / 3,
    "float64 widens": lambda a, b, n: a * np.float64(0.1) + n * a,
}


@pytest.mark.parametrize("label", EXPRESSIONS)
def test_functions_and_dtype_rules(label):
    rng = np.random.default_rng(4)
    for count in LENGTHS:
        operands = tuple(samples(rng, dtype, count) for dtype in (*FLOATS, np.int32))
        assert_same_both_ways(apply, [np.zeros(count)], EXPRESSIONS[label], operands)


def test_scalar_arguments_keep_their_kind():
    @fused
    def scaled(out, values, gain, count, narrow):
        for i in each(out):
            value = take(values, i)
            put(out, i, (value * (gain / 3) + count, value * np.sqrt(gain), narrow * 0.1 * count))

    values = samples(np.random.default_rng(5), np.float32, 9)
    assert_same_both_ways(scaled, [np.zeros((9, 3))], values, 0.7, 3, np.float32(0.3))


def test_changes_in_place_are_seen_through_other_names():
    def doubled(a):
        b = alias = a + 0
        b *= 2
        return alias

    (out,) = assert_same_both_ways(apply, [np.zeros(5)], doubled, (np.arange(5.0),))
    assert out.tolist() == [0, 2, 4, 6, 8]
