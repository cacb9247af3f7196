"""Traced loads and stores. Every index is checked here, so none reaches outside its array."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from . import ir
from .ir import ADDRESS, BOOL, DTYPES, INT32, DType, Node, Untraceable, current, op, splat
from .loops import each_lane, first_of_run, of_lane
from .value import Elements, Value, as_value, dtype_of, elements_of

WIDEST_ROW_BYTES = 4096


@dataclass(eq=False)
class TracedTable:
    """The stand-in for an array argument: `rows` rows of `columns` elements."""

    dtype: DType
    columns: int
    rows: Node
    start: Node
    zeros: Node
    """The address of a row of zeros, which is read in place of a table that is too short."""
    is_readable: Node
    is_writable: Node
    is_written: bool = False

    @property
    def shape(self) -> tuple[None, int]:
        """As of an array of rows. Only the width is known beforehand."""
        return None, self.columns

    @property
    def row_bytes(self) -> int:
        return self.columns * self.dtype.itemsize

    def address_of(self, row: Node, start: Node | None = None) -> Node:
        start = current().pin(start or self.start, current().body)  # past the checks
        return op("add", op("mul", ir.convert(row, ADDRESS), self.row_bytes), start)

    def holds_run(self, first: Node) -> Node:
        """Whether a whole vector of rows from `first` is within the table."""
        starts = op("max", op("sub", self.rows, op("sub", ir.lane_count(), 1)), 0)
        return op("below", first, starts)

    def check(self, columns: int, is_for_writing: bool) -> None:
        if self.dtype not in DTYPES[1:] or not 0 < self.row_bytes <= WIDEST_ROW_BYTES:
            raise Untraceable(f"arrays with rows of {self.columns} {self.dtype} can't be fused")
        if columns != self.columns:
            raise Untraceable(f"wanted {self.columns} columns, got {columns}")
        current().require(self.is_writable if is_for_writing else self.is_readable)
        self.is_written |= is_for_writing


def load(table: TracedTable, index: Any, columns: int, rows: int = 1) -> tuple[Value, ...]:
    """The elements of `rows` rows from `index`, which is clamped so that they all exist."""
    graph, row = current(), _row_of(index)
    table.check(columns, is_for_writing=False)
    if rows * table.row_bytes > WIDEST_ROW_BYTES:
        raise Untraceable(f"{rows} rows at once can't be fused")
    if table.is_written:  # so this load must stay after that store
        row = graph.effect("pin", row, like=row)
    first = first_of_run(row)
    if first is None or columns * rows > 1:
        nodes = _load_clamped(table, row, rows)
    else:
        with graph.group() as nodes:
            found = graph.variable(splat(ir.constant(0, table.dtype)))
            graph.branch(
                table.holds_run(first),
                lambda: graph.set(found, _load(table, table.address_of(first), is_vector=True)),
                lambda: graph.set(found, _load_clamped(table, graph.pin(row), 1)[0]),
            )
            nodes.append(found)
    return tuple(Value(node, elements_of((index,))) for node in nodes)


def store(table: TracedTable, index: Any, columns: Sequence[Any]) -> None:
    """Write the real elements whose row exists."""
    graph, elements, row = current(), _writers(index, *columns), _row_of(index)
    table.check(len(columns), is_for_writing=True)
    values = [as_value(column, table.dtype).node for column in columns]
    size = table.dtype.itemsize
    if elements is None:
        with graph.when(op("below", row, table.rows)):
            for column, value in enumerate(values):
                _store("store", table.address_of(row), value, offset=column * size)
    elif len(values) == 1 and first_of_run(row):
        _update(table, row, values[0], elements, lambda _, new: new)
    else:
        # A lane that must not be written goes to a spare row instead, which needs no branch.
        spare = graph.node("scratch", ADDRESS, detail=table.row_bytes)
        addresses = op("select", _is_valid(table, row, elements), table.address_of(row), spare)
        for at, count in _pieces(table.dtype, len(values)):
            _store(
                "scatter",
                ir.spill(addresses),
                *map(splat, values[at : at + count]),
                offset=at * size,
            )


def combine(table: TracedTable, index: Any, value: Any, ufunc: np.ufunc) -> Value:
    """`ufunc.at(table, index, value)`. Gives what each element found there, if that is a sum."""
    graph, elements, row = current(), _writers(index, value), _row_of(index)
    table.check(1, is_for_writing=True)
    if elements is None:
        raise Untraceable(f"{ufunc.__name__} of one number at one index can't be fused")
    new = as_value(value, table.dtype).node

    def merged(old: Node, new: Node) -> Node:
        return ufunc(Value(old), Value(new)).node  # type: ignore[no-any-return]

    if row.is_vector or (ufunc is np.add and table.dtype.kind == "f"):  # whose order matters
        return Value(_update(table, row, new, elements, merged), elements)
    # All the lanes meet at one place, so they are combined among themselves first.
    lowest = -np.inf if table.dtype.kind == "f" else np.iinfo(table.dtype).min
    new = op("select", elements.mask, new, 0 if ufunc is np.add else lowest)
    found = graph.variable(splat(ir.constant(0, table.dtype)))
    with graph.when(op("below", row, table.rows)):
        address = table.address_of(row)
        old = _load(table, address)
        total = ir.scalar("fold_lanes", table.dtype, new, "add" if ufunc is np.add else "max")
        if table.dtype.kind == "f":
            has_nan = ir.scalar("any", BOOL, op("ne", new, new))
            total = op("select", has_nan, np.nan, total)
        _store("store", address, merged(old, total))
        if table.dtype == INT32:
            graph.set(found, op("add", op("sub", graph.node("running_sum", INT32, new), new), old))
    return Value(graph.get(found), elements)


def _update(
    table: TracedTable,
    row: Node,
    new: Node,
    elements: Elements,
    merged: Callable[[Node, Node], Node],
) -> Node:
    """Merge `new` into a table of one column, in the order of the lanes. Gives what was there."""
    graph, first = current(), first_of_run(row)
    found = graph.variable(splat(ir.constant(0, table.dtype)))

    def at_once(*mask: Node) -> None:
        assert first
        address = table.address_of(first)
        old = _load(table, address, is_vector=True)
        result = splat(merged(old, new))
        if mask and result.op == "select" and result.inputs[2] is old:  # one blend will do
            mask, result = (op("and", result.inputs[0], *mask),), result.inputs[1]
        _store("store", address, result, *mask)
        graph.set(found, old)

    def lane_by_lane() -> None:
        rows, values = graph.pin(row), graph.pin(new)
        for lane in each_lane(_is_valid(table, rows, elements)):
            address = table.address_of(of_lane(lane, rows))
            old = _load(table, address)
            _store("store", address, merged(old, of_lane(lane, values)))
            graph.set(found, op("select", op("eq", ir.iota(), lane), old, graph.get(found)))

    def as_a_run() -> None:
        graph.branch(elements.is_full, at_once, lambda: at_once(elements.mask))

    if first is None:
        lane_by_lane()
    else:
        graph.branch(table.holds_run(first), as_a_run, lane_by_lane)
    return graph.get(found)


def _load_clamped(table: TracedTable, row: Node, rows: int) -> list[Node]:
    graph, size = current(), table.dtype.itemsize
    last = op("sub", table.rows, rows)
    start = op("select", op("lt", last, 0), table.zeros, table.start)
    row = op("min", op("max", row, 0), op("max", last, 0))
    columns = range(rows * table.columns)
    if not row.is_vector:
        address = table.address_of(row, start)
        return [graph.node("load", table.dtype, address, detail=at * size) for at in columns]
    places = graph.pin(start, graph.body), ir.spill(op("mul", row, table.row_bytes))
    nodes: dict[int, Node] = {}
    for at, count in _pieces(table.dtype, len(columns)):
        piece = graph.node(
            "gather", table.dtype, *places, detail=(at * size, count), is_vector=True
        )
        nodes |= {at + n: graph.node("part", table.dtype, piece, detail=n) for n in range(count)}
    return [nodes[column] for column in columns]


def _pieces(dtype: DType, columns: int) -> Iterator[tuple[int, int]]:
    """Cut a row into (first column, count) of 16 bytes or less. The last may overlap another."""
    count = min(16 // dtype.itemsize, 1 << columns.bit_length() - 1)
    for at in range(0, columns, count):
        left = min(count, 1 << (columns - at - 1).bit_length())
        yield min(at, columns - left), left


def _row_of(index: Any) -> Node:
    dtype = dtype_of(index)
    if np.dtype(dtype).kind != "i":
        raise Untraceable(f"an index of {np.dtype(dtype)} can't be fused")
    if dtype is not int and dtype != INT32:
        index = np.clip(index, -1, np.iinfo(INT32).max)
    return as_value(index, INT32).node


def _writers(*operands: Any) -> Elements | None:
    elements = elements_of(operands)
    if elements not in (None, current().elements):
        raise Untraceable("a value to be stored entered its loop without a carry")
    return elements


def _is_valid(table: TracedTable, row: Node, elements: Elements) -> Node:
    return op("and", op("below", row, table.rows), elements.mask)


def _load(table: TracedTable, address: Node, is_vector: bool = False) -> Node:
    like = ir.constant(0, table.dtype)
    return current().effect("load", address, detail=0, like=splat(like) if is_vector else like)


def _store(name: str, *inputs: Node, offset: int = 0) -> None:
    current().stores.append(current().effect(name, *inputs, detail=offset))
