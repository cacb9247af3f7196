"""The loops and memory accesses that kernels are written with, and what each means in numpy.

In numpy a loop body runs once per chunk of elements, which bounds memory and stays in the cache.
Under a trace it runs once, and becomes the body of a SIMD loop. Two rules make both agree: a value
enters an inner loop only through that loop's `Carry`, and an array that a kernel writes is read
only at the index being written, or where it is never written.
"""

import math
import sys
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any, Protocol, TypeVar

import numpy as np
from numpy.typing import NDArray

from . import loops, memory
from .ir import tracing
from .memory import TracedTable
from .value import Value

CHUNK = 1 << 16

if sys.platform == "linux":
    # glibc keeps freed memory up to twice the largest block that it has taken back. Without this
    # untouched one, it returns each frame's buffers to the system, and page faults double the time.
    np.empty(30 << 20, np.uint8)

Array = NDArray[Any]
Held = TypeVar("Held")
Index = Any
"""Row numbers: an int32 array, one int, or a slice from `each`."""


class Carry(Protocol):
    """Takes an array, or a tuple of them, from one loop's elements to another's."""

    def __call__(self, value: Held, /) -> Held: ...


def each(start: Any, stop: Any = None) -> Iterator[Index]:
    """Loop over `range(start, stop)`, over `range(count)`, or over the rows of an array."""
    if stop is None:
        start, stop = 0, length(start) if isinstance(start, np.ndarray | TracedTable) else start
    if tracing.get():
        yield from loops.each(start, stop)
    else:
        for first in range(start, stop, CHUNK):
            yield slice(first, min(first + CHUNK, stop))


def length(table: Any) -> Any:
    """`len(table)`."""
    return (
        Value(table.rows, is_python_number=True) if isinstance(table, TracedTable) else len(table)
    )


def indices(index: Index) -> Any:
    """The loop variable of `each` as int32 numbers, to calculate with."""
    if isinstance(index, Value) and index.elements and index is index.elements.counter:
        return index.copy()
    return np.arange(index.start, index.stop, dtype=np.int32) if isinstance(index, slice) else index


def spread(start: Any, stop: Any, in_step: bool = False) -> Iterator[tuple[Carry, Array]]:
    """A nested loop: for each element, for k in `range(start, stop)`. One bound may be a number.

    With start = [0, 5, 2] and stop = [2, 5, 5], k is [0, 1, 2, 3, 4], and the carry turns
    [a, b, c] into [a, a, c, c, c]. Fused, each range in turn fills the lanes. With `in_step` each
    lane goes through its own range, which suits short ones, and stores happen in another order.
    """
    if tracing.get():
        for move, traced in (loops.spread_in_step if in_step else loops.spread)(start, stop):
            yield _carry(move), traced  # type: ignore[misc]
        return
    counts = np.atleast_1d(np.maximum(stop - start, 0))
    ends = np.cumsum(counts, dtype=np.int64)
    shifts = stop - ends  # from a place in the list of all k, to k itself
    for low in range(0, int(ends[-1]), CHUNK):
        high = min(low + CHUNK, int(ends[-1]))
        first, last = ends.searchsorted([low, high - 1], side="right")
        parents = slice(first, last + 1)
        repeats = counts[parents].astype(np.intp)
        repeats[0] = ends[first] - low
        repeats[-1] -= ends[last] - high
        k = (shifts[parents] + low).astype(np.int32).repeat(repeats)
        k += np.arange(high - low, dtype=np.int32)
        yield _carry(lambda value, p=parents, r=repeats: value[p].repeat(r)), k


def only(is_wanted: Any) -> Iterator[Carry]:
    """A loop over the elements for which `is_wanted` holds. The carry is `value[is_wanted]`."""
    if tracing.get():
        for move in loops.only(is_wanted):
            yield _carry(move)
    elif np.all(is_wanted):
        yield _carry(np.ndarray.copy)
    elif len(kept := np.flatnonzero(is_wanted)):
        yield _carry(lambda value: value.take(kept))


def only_where(
    is_wanted: Any, compute: Callable[[Carry], tuple[Any, ...]], otherwise: tuple[Any, ...]
) -> tuple[Any, ...]:
    """`np.where` for each of several arrays, which spares `compute` the other elements.

    Each result has the dtype of its `otherwise`, unless that is one of Python's own numbers.
    """
    if tracing.get():
        return loops.only_where(is_wanted, lambda move: compute(_carry(move)), otherwise)
    shape = np.broadcast_shapes(*map(np.shape, (is_wanted, *otherwise)))
    kept = np.flatnonzero(np.broadcast_to(is_wanted, shape))
    has_dtypes = all(hasattr(old, "dtype") for old in otherwise)
    if has_dtypes and not len(kept):
        return tuple(np.full(shape, old)[()] for old in otherwise)
    merged = []
    for new, old in zip(compute(_carry(lambda value: value.take(kept))), otherwise, strict=True):
        array = np.full(shape, old, np.result_type(old if hasattr(old, "dtype") else new))
        array.reshape(-1)[kept] = new
        merged.append(array[()])
    return tuple(merged)


def fold(start: Any, stop: Any, step: Callable[[Carry, Any, Held], Held], state: Held) -> Held:
    """For each element, `for k in range(start, stop): state = step(carry, k, state)`.

    The state, which may be nested tuples, is first given the dtypes that `step` returns. To find
    those, `step` may be called more often, so it must not store. If both bounds are plain numbers,
    so is k, and the carry changes nothing.
    """

    def flat_step(move: Callable[..., Any], k: Any, parts: list[Any]) -> list[Any]:
        return _flattened(step(_carry(move), k, _nested(state, iter(parts))))

    run = loops.fold if tracing.get() else _fold_arrays
    parts = run(indices(start), indices(stop), flat_step, _flattened(state))
    return _nested(state, iter(parts))  # type: ignore[no-any-return]


def _fold_arrays(start: Any, stop: Any, step: Callable[..., Any], state: list[Any]) -> list[Any]:
    shape = np.broadcast_shapes(np.shape(start), np.shape(stop))
    counts = np.broadcast_to(stop - start, shape)

    def stepped(parts: list[Any], n: int, active: Any = None) -> Any:
        if active is None:
            return step(lambda value: value, int(start) + n, parts)
        k = np.broadcast_to(start, shape)[active].astype(np.int32) + n
        return step(lambda value: value[active], k, [part[active] for part in parts])

    def like(part: Any, new: Any) -> Any:
        if not shape and not hasattr(new, "dtype"):
            return type(new)(part)
        return np.full(shape or np.shape(new), part, np.result_type(new))[()]

    def kinds(parts: list[Any]) -> list[Any]:
        return [(type(part), np.result_type(part)) for part in parts]

    given, state = state, [like(part, part) for part in state]
    for _ in range(len(state) + 3):
        trial = stepped(state, 0, np.flatnonzero(counts > 0)[:1] if shape else None)
        before, state = state, list(map(like, given, trial))
        if kinds(before) == kinds(state):
            break
    for n in range(counts.max(initial=0)):
        if shape:
            active = np.flatnonzero(counts > n)
            for part, new in zip(state, stepped(state, n, active), strict=True):
                part[active] = new
        else:
            state = stepped(state, n) if n else trial
    return state


def runs(index: Any) -> tuple[Any, Carry]:
    """One int32 for each run of equal ones, so that what follows from it is worked out once.

    [7, 7, 7, 2, 7] gives [7, 2, 7], and a carry that turns [a, b, c] into [a, a, a, b, c].
    """
    if isinstance(index, Value):
        inside, bring_out = loops.runs(index)
        return inside, _carry(bring_out)
    is_boundary = np.empty(len(index) + 1, bool)
    is_boundary[0] = is_boundary[-1] = True
    np.not_equal(index[1:], index[:-1], out=is_boundary[1:-1])
    boundaries = np.flatnonzero(is_boundary)
    lengths = boundaries[1:] - boundaries[:-1]
    return index.take(boundaries[:-1]), _carry(lambda value: value.repeat(lengths))


def take(table: Any, index: Index) -> Any:
    """`table[index]` for a flat array. An index past either end reads that end, or 0 if none."""
    if isinstance(table, TracedTable):
        return memory.load(table, index, 1)[0]
    if _is_slice_of(table, index):
        return table[index].copy()
    return _padded(table, 1).take(_as_intp(indices(index)), axis=0, mode="clip")


def take_row(table: Any, index: Index) -> tuple[Any, ...]:
    """Like `take` for an array of rows: one array for each column."""
    if isinstance(table, TracedTable):
        return memory.load(table, index, table.columns)
    return tuple(take(table.reshape(len(table), math.prod(table.shape[1:])), index).T)


def take_consecutive(table: Any, start: Any, count: int) -> tuple[Any, ...]:
    """`table[start]`, `table[start + 1]` and so on, with `start` moved so that all exist."""
    if isinstance(table, TracedTable):
        return memory.load(table, start, 1, rows=count)
    table = _padded(table, count)
    first = np.clip(indices(start), 0, len(table) - count).astype(np.intp)
    return tuple(table[step:].take(first) for step in range(count))


def put(table: Any, index: Index, value: Any) -> None:
    """`table[index] = value`, with a tuple for a row. Indices outside the table write nothing."""
    columns = tuple(map(indices, value if isinstance(value, tuple) else (value,)))
    if isinstance(table, TracedTable):
        return memory.store(table, index, columns)
    if not _is_slice_of(table, index):
        index, columns, _ = _within(table, index, columns)
    if not isinstance(value, tuple):
        table[index] = columns[0]
        return
    for place, column in zip(np.ndindex(table.shape[1:]), columns, strict=True):
        table[(index, *place)] = column


def scatter_max(table: Any, index: Index, value: Any) -> None:
    """`np.maximum.at(table, index, value)`. Indices outside the table write nothing."""
    _scatter(np.maximum, table, index, value)


def scatter_add(table: Any, index: Index, value: Any) -> None:
    """`np.add.at(table, index, value)`. Indices outside the table write nothing."""
    _scatter(np.add, table, index, value)


def fetch_add(table: Any, index: Index, amount: Any) -> Any:
    """`scatter_add` to an int32 table, giving what each element found there: 0 if outside it.

    With index 0 and amounts [1, 1, 3, 1], a table [10] becomes [16] and gives [10, 11, 12, 15].
    The index, the amount or both must have a value for each element.
    """
    if table.dtype != np.int32:
        raise TypeError(f"fetch_add wants a table of int32, got {table.dtype}")
    if isinstance(table, TracedTable):
        return memory.combine(table, index, amount, np.add)
    rows, (amounts,), is_inside = _within(table, index, (np.asarray(indices(amount), np.int32),))
    order = np.argsort(rows, kind="stable")
    rows, amounts = rows[order], np.broadcast_to(amounts, rows.shape)[order]
    earlier = np.cumsum(amounts, dtype=np.int32) - amounts
    found = np.zeros(is_inside.shape, np.int32)
    found[np.flatnonzero(is_inside)[order]] = (
        table[rows] + earlier - earlier[rows.searchsorted(rows)]
    )
    np.add.at(table, rows, amounts)
    return found


def _scatter(ufunc: np.ufunc, table: Any, index: Index, value: Any) -> None:
    if isinstance(table, TracedTable):
        memory.combine(table, index, value, ufunc)
    else:
        rows, (values,), _ = _within(table, index, (np.asarray(indices(value), table.dtype),))
        ufunc.at(table, rows, values)


def _is_slice_of(table: Array, index: Index) -> bool:
    return isinstance(index, slice) and index.start >= 0 and index.stop <= len(table)


def _padded(table: Array, rows: int) -> Array:
    return table if len(table) >= rows else np.zeros((rows, *table.shape[1:]), table.dtype)


def _as_intp(index: Any) -> Any:
    """int64 indices as numpy wants them where addresses have 32 bits."""
    is_wide = isinstance(index, np.ndarray) and index.itemsize > np.dtype(np.intp).itemsize
    return np.clip(index, -1, np.iinfo(np.intp).max).astype(np.intp) if is_wide else index


def _within(table: Array, index: Index, columns: tuple[Any, ...]) -> tuple[Array, Any, Array]:
    """The indices that are within the table, their values, and a mask of which those are."""
    index = np.atleast_1d(indices(index))
    if index.dtype.kind != "i":
        raise TypeError(f"wanted indices that are ints, got {index.dtype}")
    is_inside = index.view(f"u{index.itemsize}") < len(table)  # unsigned, a negative one is huge
    if len(index) == 1:
        index, is_inside, *_ = np.broadcast_arrays(index, is_inside, *columns)
    if not is_inside.all():
        index, columns = _carry(lambda part: part[is_inside])((index, columns))
    return index.astype(np.intp), columns, is_inside


def _carry(move: Callable[..., Any]) -> Carry:
    return partial(_carried, move)


def _carried(move: Callable[..., Any], value: Any, /) -> Any:
    """Extend `move` to tuples, and pass over whatever is the same for all elements."""
    if isinstance(value, tuple):
        return rebuilt(value, (_carried(move, part) for part in value))
    value = indices(value)
    if isinstance(value, Value):
        return move(value) if value.elements else value
    return move(value) if isinstance(value, np.ndarray) and value.ndim else value


def rebuilt(like: tuple[Any, ...], parts: Iterator[Any]) -> Any:
    """A tuple or named tuple of the same class as `like`."""
    return tuple.__new__(type(like), parts)


def _flattened(state: Any) -> list[Any]:
    if isinstance(state, tuple):
        return [leaf for part in state for leaf in _flattened(part)]
    return [] if state is None else [indices(state)]


def _nested(like: Any, leaves: Iterator[Any]) -> Any:
    if isinstance(like, tuple):
        return rebuilt(like, (_nested(part, leaves) for part in like))
    return None if like is None else next(leaves)
