"""Loops and memory accesses, against plain Python and against each other."""

import numpy as np
import pytest

from fusing import assert_same_both_ways
from rasterlab.fuser import (
    each,
    fetch_add,
    fission,
    fold,
    fused,
    indices,
    kernel,
    only,
    only_where,
    primitives,
    put,
    runs,
    scatter_add,
    scatter_max,
    spread,
    take,
    take_consecutive,
    take_row,
)

DTYPES = (np.int32, np.int64, np.float32, np.float64)
LENGTHS = (0, 1, 2, 3, 4, 5, 11, 64)


@pytest.fixture(autouse=True)
def small_chunks(monkeypatch):
    monkeypatch.setattr(primitives, "CHUNK", 7)


def wild_indices(rng, count, rows):
    index = rng.integers(-3, rows + 3, count)
    extremes = rng.choice([-(2**31), 2**31 - 1, 2**30, 2**28], count)
    return np.where(rng.random(count) < 0.2, extremes, index).astype(np.int32)


@pytest.mark.parametrize("dtype", DTYPES)
@pytest.mark.parametrize("columns", [1, 3, 4, 6, 9])
def test_rows_are_clamped(dtype, columns):
    @fused
    def gather(out, fixed, table, index, one):
        for i in each(out):
            put(out, i, take_row(table, take(index, i)))
            put(fixed, i, take_row(table, one))

    rng = np.random.default_rng(1)
    for count in LENGTHS:
        table = rng.integers(1, 99, (count % 5 + 1, columns)).astype(dtype)
        index = wild_indices(rng, count, len(table))
        blank = np.zeros((count, columns), dtype)
        out, fixed = assert_same_both_ways(gather, [blank, blank], table, index, 99)
        assert (out == table[np.clip(index, 0, len(table) - 1)]).all()
        assert (fixed == table[-1]).all()


@pytest.mark.parametrize("dtype", DTYPES)
def test_runs_of_memory_stop_at_both_ends(dtype):
    @fused
    def shift(read, written, source, offset):
        for i in each(read):
            put(read, i, take(source, indices(i) + offset))
            put(written, indices(i) - offset, 7)

    for rows in LENGTHS[1:]:
        for offset in (-9, -2, 0, 1, 6):
            source = np.arange(rows).astype(dtype)
            blanks = [np.zeros(13, dtype), np.zeros(rows, dtype)]
            read, written = assert_same_both_ways(shift, blanks, source, offset)
            assert read.tolist() == [min(max(i + offset, 0), rows - 1) for i in range(13)]
            assert written.tolist() == [7 * (0 <= i + offset < 13) for i in range(rows)]


@pytest.mark.parametrize("count", [2, 4])
def test_consecutive_elements(count):
    @fused
    def windows(out, table, start):
        for i in each(out):
            put(out, i, take_consecutive(table, take(start, i), count))

    table, start = np.arange(9, dtype=np.int32), wild_indices(np.random.default_rng(2), 33, 9)
    (out,) = assert_same_both_ways(windows, [np.zeros((33, count), np.int32)], table, start)
    assert (out == np.clip(start, 0, 9 - count)[:, None] + np.arange(count)).all()


@pytest.mark.parametrize("dtype", DTYPES)
@pytest.mark.parametrize("write", [put, scatter_max, scatter_add])
def test_scatters_follow_the_order_and_never_leave_their_array(dtype, write):
    @fused
    def scatter(table, write, index, values):
        for i in each(index):
            write(table, take(index, i), take(values, i))

    merge = {put: lambda _, new: new, scatter_max: max, scatter_add: lambda old, new: old + new}
    rng = np.random.default_rng(3)
    for count in LENGTHS:
        for rows in (0, 1, 6):
            index, values = wild_indices(rng, count, rows), rng.integers(-9, 9, count).astype(dtype)
            wanted = [0] * rows
            for at, value in zip(index.tolist(), values.tolist(), strict=True):
                if 0 <= at < rows:
                    wanted[at] = merge[write](wanted[at], value)
            (table,) = assert_same_both_ways(scatter, [np.zeros(rows, dtype)], write, index, values)
            assert table.tolist() == wanted
            padded = np.zeros(rows + 16, dtype)
            scatter(padded[8 : 8 + rows], write, index, values)
            assert padded.tolist() == [0] * 8 + wanted + [0] * 8


@pytest.mark.parametrize("in_step", [(False, False), (True, False), (False, True), (True, True)])
def test_nested_loops_match_python_loops(in_step):
    @fused
    def nest(sums, peaks, start, stop, weight):
        for i in each(start):
            for keep in only(take(weight, i) > 0.2):
                kept = keep(i)
                for of_outer, j in spread(take(start, kept), take(stop, kept), in_step[0]):
                    scale = of_outer(take(weight, kept))
                    for of_inner, k in spread(0, j, in_step[1]):
                        scatter_add(sums, k, of_inner(j) * 100 + of_inner(of_outer(kept)))
                        scatter_max(peaks, k, of_inner(scale) * k)

    rng = np.random.default_rng(4)
    for count in LENGTHS:
        start, stop = rng.integers(-2, 20, (2, count)).astype(np.int32)
        weight = rng.random(count)
        sums, peaks = np.zeros(15, np.int32), np.zeros(15)
        got = assert_same_both_ways(nest, [sums, peaks], start, stop, weight)
        for i in np.flatnonzero(weight > 0.2):
            for j in range(start[i], stop[i]):
                for k in range(min(j, 15)):
                    sums[k] += j * 100 + i
                    peaks[k] = max(peaks[k], weight[i] * k)
        assert (got[0] == sums).all()
        assert (got[1] == peaks).all()


def test_runs_and_skipped_work_change_no_result():
    @fused
    def look_up(out, index, table):
        for i in each(out):
            one_per_run, per_element = runs(take(index, i))
            value = per_element(take(table, one_per_run) * 2)
            (value,) = only_where(value > 9, lambda keep, v=value: (-keep(v),), (value,))
            put(out, i, value)

    rng = np.random.default_rng(5)
    index = np.repeat([0, *rng.integers(0, 9, 39)], [9, *rng.integers(1, 14, 39)]).astype(np.int32)
    table = np.arange(1.0, 10.0)
    (out,) = assert_same_both_ways(look_up, [np.zeros(len(index))], index, table)
    assert (out == np.where(table * 2 > 9, -table * 2, table * 2)[index]).all()


def test_a_read_after_a_write_sees_it():
    @fused
    def twice(out):
        for i in each(out):
            put(out, i, take(out, i) + 1)
            put(out, i, take(out, i) * 3)

    assert assert_same_both_ways(twice, [np.ones(6, np.int32)])[0].tolist() == [6] * 6


def test_strided_arrays_and_empty_tables():
    @fused
    def copy(out, source):
        for i in each(out):
            put(out, i, take(source, indices(i)))

    out = np.zeros(10)
    copy(out[::2], np.arange(5.0))
    assert out.tolist() == [0, 0, 1, 0, 2, 0, 3, 0, 4, 0]
    copy(out, np.arange(20.0)[::-2])
    assert out.tolist() == list(range(19, 0, -2))
    assert not assert_same_both_ways(copy, [out], np.zeros(0))[0].any()


def test_fold_matches_a_python_loop():
    @fused
    def sums(out, start, stop, weight, table, count):
        for i in each(out):

            def layer(carry, k, state, i=i):
                (total, steps), scale = state, carry(take(weight, i))
                (gain,) = only_where(k > 2, lambda keep: (keep(scale) * 2,), (scale,))
                return total + take(table, k) * gain, steps + 1

            def light(carry, k, total, i=i):
                return total + take(table, k) * carry(take(weight, i))

            total, steps = fold(take(start, i), take(stop, i), layer, (0, 0))
            put(out, i, (total, steps, fold(0, count, light, 0.5)))

    rng = np.random.default_rng(6)
    table = np.arange(9, dtype=np.float32)
    for count in LENGTHS:
        start, stop = rng.integers(0, 9, (2, count)).astype(np.int32)
        weight = rng.integers(1, 5, count).astype(np.float32)
        (out,) = assert_same_both_ways(
            sums, [np.zeros((count, 3))], start, stop, weight, table, count % 9
        )
        for row, first, end, scale in zip(out, start, stop, weight, strict=True):
            total = sum(k * scale * (1 + (k > 2)) for k in range(first, end))
            assert row.tolist() == [total, max(end - first, 0), 0.5 + sum(range(count % 9)) * scale]


@pytest.mark.parametrize("where", ["one place", "a run", "anywhere"])
def test_fetch_add_gives_what_each_element_found(where):
    @fused
    def count_up(table, found, index, amounts, where):
        for i in each(amounts):
            for keep in only(take(amounts, i) != 0):
                at = {"one place": 2, "a run": indices(i) - 1, "anywhere": take(index, i)}[where]
                put(found, keep(i), fetch_add(table, keep(at), keep(take(amounts, i))))

    rng = np.random.default_rng(7)
    for count in LENGTHS:
        index, amounts = wild_indices(rng, count, 5), rng.integers(-2, 4, count).astype(np.int32)
        blanks = [np.arange(40, dtype=np.int32), np.zeros(count, np.int32)]
        got = assert_same_both_ways(count_up, blanks, index, amounts, where)
        table, found = blanks
        for i in np.flatnonzero(amounts):
            if 0 <= (at := {"one place": 2, "a run": i - 1, "anywhere": index[i]}[where]) < 40:
                found[i] = table[at]
                table[at] += amounts[i]
        assert (got[0] == table).all()
        assert (got[1] == found).all()


@pytest.mark.parametrize("dtype", DTYPES)
def test_scatters_to_one_place_reduce(dtype):
    @fused
    def reduce(table, values):
        for i in each(values):
            scatter_max(table, 0, take(values, i))
            scatter_add(table, 1, take(values, i))
            scatter_add(table, 2, take(values, i))

    for count in LENGTHS:
        values = np.random.default_rng(count).integers(-50, -2, count).astype(dtype)
        (table,) = assert_same_both_ways(reduce, [np.array([-99, 0], dtype)], values)
        assert table.tolist() == [values.max(initial=-99), values.sum()]


@pytest.mark.parametrize("share", [0, 0.02, 0.5, 1])
def test_long_branches_of_a_split_loop_run_only_where_they_are_wanted(share):
    def polynomial(x, terms):
        total = x
        for n in range(terms):
            total = total * x + n
        return total

    def shade(out, xs):
        for i in each(out):
            for keep in only(take(xs, i) >= 0):
                x = keep(take(xs, i))

                def outer(carry, x=x):
                    y = polynomial(carry(x), 30)
                    rarer = carry(x) < share / 2
                    return *only_where(rarer, lambda c: (polynomial(c(y) / 64, 15),), (y,)), y + 1

                first, second = only_where(x < share, outer, (x, np.float32(-1)))
                put(out, keep(i), (first, polynomial(x, 10) + second))

    xs = np.random.default_rng(1).random(1500, "f4")
    assert fission.long_loops(kernel.trace(shade, (np.zeros((1500, 2)), xs))[0])
    (out,) = assert_same_both_ways(fused(shade), [np.zeros((1500, 2))], xs)
    y = polynomial(xs, 30)
    wanted = np.select([xs < share / 2, xs < share], [polynomial(y / 64, 15), y], xs)
    np.testing.assert_array_equal(out[:, 0], wanted)
    np.testing.assert_array_equal(out[:, 1], polynomial(xs, 10) + np.where(xs < share, y + 1, -1))


@pytest.mark.parametrize("longest_run", [2, 9, 300])
def test_a_long_loop_is_split_and_gives_the_same(longest_run):
    def shade(out, total, labels, rows):
        for i in each(out):
            for keep in only(take(labels, i) % 5 > 0):
                label, per_element = runs(keep(take(labels, i)))
                row = take_row(rows, label)
                group, per_label = runs(label >> 2)
                row = per_element((*row, per_label(take_row(rows, group)[0] + 1)))
                value = keep(indices(i)).astype(np.float32)
                for n in range(60):
                    value = value * 0.5 + row[n % len(row)]
                put(out, keep(i), value)
                scatter_add(total, 0, value.astype(np.int32))

    rng = np.random.default_rng(longest_run)
    labels = rng.integers(0, 40, 999).repeat(rng.integers(1, longest_run, 999))[:999]
    given = np.zeros(999), np.zeros(1, np.int32), labels.astype(np.int32), rng.random((40, 7), "f4")
    assert fission.long_loops(kernel.trace(shade, given)[0])
    out, _ = assert_same_both_ways(fused(shade), given[:2], *given[2:])
    assert ((out > 0) == (labels % 5 > 0)).all()
