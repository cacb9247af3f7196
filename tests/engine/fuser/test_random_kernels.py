"""Seeded random kernels give the same fused as in numpy: natively, and in Pyodide."""

import sys

import numpy as np
import pytest

from fusing import assert_same_both_ways
from rasterlab import fuser
from rasterlab.fuser import fission, primitives

COLUMNS = 6
KINDS = (np.float32, np.float64, np.int32, np.int64)
# Not copysign or division by a result of min or max: the sign of a zero from those is not defined.
BINARY = (np.add, np.subtract, np.multiply) * 2 + (np.floor_divide, np.remainder, np.less_equal)
BINARY += (np.equal, np.bitwise_and, np.bitwise_xor)
UNARY = (np.negative, abs, np.floor, np.ceil, np.rint, np.trunc, np.sign, np.isfinite, np.invert)


def grow(values, choices, tables):
    """Add a value for each choice. One that numpy would refuse for these dtypes adds nothing."""
    for kind, first, second, third, pick in choices:
        a, b, c = (values[-1 - n % len(values)] for n in (first, second, third))
        if a.dtype == bool:
            a = a * KINDS[pick % 4](3)
        b = (b, b, b, 3, -0.3, 0.1, 4, np.float32(0.7))[third % 8]
        is_int = (a + b).dtype.kind == "i"
        if kind < 8 and (pick % 12 < 10 or is_int):
            values.append(BINARY[pick % 12](a, b))
        elif kind == 8 and (pick % 9 < 8 or a.dtype.kind == "i"):
            values.append(UNARY[pick % 9](a))
        elif kind == 9:
            values.append(a.astype(KINDS[pick % 4]))
        elif kind == 10:
            values.append(np.where(c, a, b))
        elif kind == 11:
            values.append((np.minimum, np.maximum)[pick % 2](a, b))
        elif kind == 12:
            values.append(np.sqrt(a) / (abs(b) + 1))
        elif kind == 13 and is_int:
            values.append(a << b if pick % 2 else a >> b)
        elif kind == 14:
            alias = changed = a + 0
            if a.dtype.kind == "f" or is_int:
                changed += b
            values.append(alias)
        elif kind == 15:
            values += fuser.take_row(tables[pick % 4], a.astype(np.int32))[: 1 + third % 7]
        elif kind == 16:
            row, per_element = fuser.runs(values[0] >> pick % 6)
            values += per_element(tuple(x * 2 for x in fuser.take_row(tables[third % 4], row)))[:3]
        elif kind == 17:
            values += fuser.only_where(c > 0, branch(a, values[0], pick), (a,))
        elif kind == 18:

            def step(carry, k, total, a=a, table=tables[pick % 4]):
                return total * 0.5 + carry(a) * fuser.take_row(table, k)[0]

            stop = values[0] & 3 if pick % 2 else third % 4
            values.append(fuser.fold(second % 2, stop, step, 0.1))


def branch(a, index, pick):
    """Half the time, it has another within it."""

    def compute(keep):
        result = keep(a) * 3 - 1
        if pick % 2:
            return (result,)
        return fuser.only_where(keep(index) % 7 < 2, lambda k: (k(result) * 2 + 5,), (result,))

    return compute


@fuser.fused
def kernel(out, counts, inputs, tables, loop, choices):
    choices = [tuple(map(int, choice.split())) for choice in choices.split(",")]  # text is static
    for i in fuser.each(inputs[0]):
        values = [fuser.indices(i), *(fuser.take(column, i) for column in inputs)]
        grow(values, choices[:4], tables)
        for carry, row in inner_loop(loop, fuser.indices(i), values[1]):
            inside = list(carry(tuple(values)))
            grow(inside, choices[4:], tables)
            sums = [sum(np.isnan(v) + (v > 1) * 2 for v in inside[n::2]) for n in (0, 1)]
            fuser.put(out, row, (*inside[2 - COLUMNS :], *sums))
            fuser.scatter_add(counts, row >> 1, sums[0])


def inner_loop(loop, index, value):
    if loop == "only":
        for keep in fuser.only(value > -1):
            yield keep, keep(index)
    else:
        yield from fuser.spread(index * 5, index * 5 + index % 6, loop == "in step")


def numbers(rng, dtype, shape):
    values = rng.normal(size=shape) * 10 ** rng.uniform(-1, 3, shape)
    special = [0, 1, -1, 2**31 - 128, -(2**31)]
    if np.dtype(dtype).kind == "f":
        special += [0.1, 1e30, -1e-30, np.inf, np.nan]
    return np.where(rng.random(shape) < 0.1, rng.choice(special, shape), values).astype(dtype)


@pytest.fixture
def lanes(request, monkeypatch):
    host = "in_pyodide" if sys.platform == "emscripten" else "native"
    monkeypatch.setattr(f"rasterlab.fuser.{host}.lane_count", lambda *_: request.param)


@pytest.mark.parametrize(
    ("seed", "lanes"), [(n, 4 << n // 3 % 3) for n in range(18)], indirect=["lanes"]
)
def test_random_kernels(seed, lanes, monkeypatch):
    monkeypatch.setattr(primitives, "CHUNK", 200)
    if seed % 6 == 0:  # split the loop, and each of its branches, as finely as can be
        for name, length in ("_LONG_BODY", 1), ("_LONG_BRANCH", 1), ("_PASS_LENGTH", 6):
            monkeypatch.setattr(fission, name, length)
    rng = np.random.default_rng(seed)
    choices = ",".join(
        " ".join(map(str, row)) for row in rng.integers(0, [19, 9, 9, 99, 999], (24, 5))
    )
    tables = tuple(numbers(rng, dtype, (30, rng.integers(1, 8))) for dtype in KINDS)
    loop = ("only", "spread", "in step")[seed % 3]
    for count in (0, 3, 555):
        inputs = tuple(numbers(rng, dtype, count) for dtype in KINDS)
        blanks = [np.zeros((4 * count, COLUMNS)), np.zeros(count, np.int32)]
        assert_same_both_ways(kernel, blanks, inputs, tables, loop, choices)
