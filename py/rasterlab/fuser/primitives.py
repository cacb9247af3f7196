"""The loops and memory accesses that kernels are written with, and what each means in numpy.

In numpy a loop body runs once per chunk of elements, which bounds memory and stays in the cache.
Under a trace it runs once, and becomes the body of a SIMD loop. Two rules make both agree: a value
enters an inner loop only through that loop's `Carry`, and an array that a kernel writes is read
only at the index being written.
"""

import sys
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any, Protocol, TypeVar

import numpy as np

from ..core.arguments import Array
from . import loops, memory
from .graph import tracing
from .memory import Table
from .value import Value

CHUNK = 1 << 16

if sys.platform == "linux":
    # glibc keeps freed memory up to twice the largest block that it has taken back. Without this
    # untouched one, it returns each frame's buffers to the system, and page faults double the time.
    np.empty(30 << 20, np.uint8)

Held = TypeVar("Held")
Index = Any
"""Row numbers: an int32 array, one int, or a slice from `each`."""


class Carry(Protocol):
    """Takes an array, or a tuple of them, from one loop's elements to another's."""

    def __call__(self, value: Held, /) -> Held: ...


def each(start: Any, stop: Any = None) -> Iterator[Index]:
    """Loop over `range(start, stop)`, over `range(count)`, or over the rows of an array."""
    if stop is None:
        start, stop = 0, length(start) if isinstance(start, np.ndarray | Table) else start
    if tracing.get():
        yield from loops.count_up(start, stop)
    else:
        for first in range(start, stop, CHUNK):
            yield slice(first, min(first + CHUNK, stop))


def length(table: Any) -> Any:
    """`len(table)`."""
    return table.rows if isinstance(table, Table) else len(table)


def indices(index: Index) -> Any:
    """The loop variable of `each` as int32 numbers, to calculate with."""
    return np.arange(index.start, index.stop, dtype=np.int32) if isinstance(index, slice) else index


def spread(start: Any, stop: Any) -> Iterator[tuple[Carry, Array]]:
    """A nested loop: for each element, for k in `range(start, stop)`. One bound may be a number.

    With start = [0, 5, 2] and stop = [2, 5, 5], k is [0, 1, 2, 3, 4], and the carry turns
    [a, b, c] into [a, a, c, c, c].
    """
    if tracing.get():
        for of_lane in loops.one_lane_at_a_time(start < stop):
            carry = _carry(of_lane)
            for k in loops.count_up(carry(start), carry(stop)):
                yield carry, k  # type: ignore[misc]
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
        for bring_in in loops.if_any(is_wanted):
            yield _carry(bring_in)
    elif np.all(is_wanted):
        yield _carry(lambda value: value)
    elif len(kept := np.flatnonzero(is_wanted)):
        yield _carry(lambda value: value.take(kept))


def only_where(
    is_wanted: Any, compute: Callable[[Carry], tuple[Any, ...]], otherwise: tuple[Any, ...]
) -> tuple[Any, ...]:
    """`np.where` for each of several arrays, which spares `compute` the other elements."""
    found = [compute(keep) for keep in only(is_wanted)]
    if not found:
        return otherwise
    pairs = list(zip(found[0], otherwise, strict=True))
    if tracing.get():
        return tuple(np.where(is_wanted, loops.brought_out(new), old) for new, old in pairs)
    merged = tuple(np.array(np.broadcast_to(old, is_wanted.shape)) for _, old in pairs)
    for array, (new, _) in zip(merged, pairs, strict=True):
        array[is_wanted] = new
    return merged


def runs(index: Any) -> tuple[Any, Carry]:
    """One int32 for each run of equal ones, so that what follows from it is worked out once.

    [7, 7, 7, 2, 7] gives [7, 2, 7], and a carry that turns [a, b, c] into [a, a, a, b, c].
    """
    if isinstance(index, Value):
        inside, bring_out = loops.if_changed(index)
        return inside, _carry(bring_out)
    is_boundary = np.empty(len(index) + 1, bool)
    is_boundary[0] = is_boundary[-1] = True
    np.not_equal(index[1:], index[:-1], out=is_boundary[1:-1])
    boundaries = np.flatnonzero(is_boundary)
    lengths = boundaries[1:] - boundaries[:-1]
    return index.take(boundaries[:-1]), _carry(lambda value: value.repeat(lengths))


def take(table: Any, index: Index) -> Any:
    """`table[index]` for a flat array. An index past either end reads that end."""
    if isinstance(table, Table):
        return memory.load(table, index, 1)[0]
    return table[index] if isinstance(index, slice) else table.take(index, axis=0, mode="clip")


def take_row(table: Any, index: Index) -> tuple[Any, ...]:
    """Like `take` for an array of rows: one array for each column."""
    if isinstance(table, Table):
        return memory.load(table, index, table.columns)
    return tuple(take(table.reshape(len(table), -1), index).T)


def take_consecutive(table: Any, start: Any, count: int) -> tuple[Any, ...]:
    """`table[start]`, `table[start + 1]` and so on, with `start` moved so that all exist."""
    if isinstance(table, Table):
        return memory.load(table, start, count, rows=count)
    first = np.clip(start, 0, len(table) - count).astype(np.intp)
    return tuple(table[step:].take(first) for step in range(count))


def put(table: Any, index: Index, value: Any) -> None:
    """`table[index] = value`, with a tuple for a row. Indices outside the table write nothing."""
    if isinstance(table, Table):
        return memory.store(table, index, value if isinstance(value, tuple) else [value])
    index, value = _within(table, index, value)
    if isinstance(value, tuple):
        for column, part in zip(table.reshape(len(table), len(value)).T, value, strict=True):
            column[index] = part
    else:
        table[index] = value


def scatter_max(table: Any, index: Index, value: Any) -> None:
    """`np.maximum.at(table, index, value)`. Indices outside the table write nothing."""
    if isinstance(table, Table):
        return memory.store(table, index, [value], "max")
    np.maximum.at(table, *_within(table, indices(index), np.asarray(value, table.dtype)))


def scatter_add(table: Any, index: Index, value: Any) -> None:
    """`np.add.at(table, index, value)`. Indices outside the table write nothing."""
    if isinstance(table, Table):
        return memory.store(table, index, [value], "add")
    np.add.at(table, *_within(table, indices(index), np.asarray(value, table.dtype)))


def _within(table: Array, index: Index, value: Any) -> tuple[Index, Any]:
    if isinstance(index, slice):
        return index, value
    if index.view(f"u{index.itemsize}").max() >= len(table):  # unsigned, a negative one is huge
        is_inside = (index >= 0) & (index < len(table))
        return index[is_inside], _carry(lambda part: part[is_inside])(value)
    return index.astype(np.intp), value


def _carry(move: Callable[..., Any]) -> Carry:
    return partial(_carried, move)


def _carried(move: Callable[..., Any], value: Any, /) -> Any:
    """Extend `move` to tuples, and pass over whatever is the same for all elements."""
    if isinstance(value, tuple):
        return rebuilt(value, (_carried(move, part) for part in value))
    value = indices(value)
    if isinstance(value, Value):
        return value if value.lanes.is_uniform else move(value)
    return move(value) if isinstance(value, np.ndarray) and value.ndim else value


def rebuilt(like: tuple[Any, ...], parts: Iterator[Any]) -> Any:
    """A tuple or named tuple of the same class as `like`."""
    return getattr(like, "_make", type(like))(parts)
