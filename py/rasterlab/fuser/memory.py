"""Traced loads and stores. Every address is checked, so no index reaches outside its array."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from . import lanes, wasm
from .graph import LANES, VECTOR_BYTES, Code, Node, Untraceable, current
from .lanes import BOOL, INT32, DType, Lanes
from .value import Value, as_value
from .wasm import I32, SIMD, V128


@dataclass(eq=False)
class Table:
    """The stand-in for an array argument: `rows` rows of `columns` elements."""

    dtype: DType
    columns: int
    address: Node
    rows: Any
    fewest_rows: int = 0
    """Shorter arrays can't be read safely, and are left to numpy."""
    stores: int = 0

    @property
    def is_used(self) -> bool:
        return self.fewest_rows > 0 or self.stores > 0

    @property
    def bits(self) -> int:
        if self.dtype == BOOL:
            raise Untraceable("arrays of bool can't be fused")
        return 8 * lanes.lane_bytes(self.dtype)

    @property
    def row_bytes(self) -> int:
        return self.columns * self.bits // 8


def load(table: Table, index: Any, count: int, rows: int = 1) -> tuple[Value, ...]:
    """The first `count` elements from row `index`, which is clamped so that `rows` rows fit."""
    table.fewest_rows = max(table.fewest_rows, rows)
    row: Any = as_value(index, INT32)
    last = table.rows - rows
    if row.is_consecutive and count == table.columns == 1:
        return (Value(_load_consecutive(table, row, last)),)
    addresses = _addresses(table, np.minimum(np.maximum(row, 0), last))
    size = table.bits // 8
    if row.lanes.is_uniform:
        splats = [wasm.access(f"load{table.bits}_splat", size * i) for i in range(count)]
        return tuple(
            Value(lanes.repeated(table.dtype, _read(table, addresses[0], s))) for s in splats
        )
    if table.bits == 32 and count >= LANES:
        # The last group of four overlaps the one before, so as not to read past the row.
        starts = [min(column - column % LANES, count - LANES) for column in range(count)]
        vectors = [_transposed(table, addresses, at)[i - at] for i, at in enumerate(starts)]
        return tuple(Value(Lanes(table.dtype, (vector,))) for vector in vectors)
    if table.bits == 32 and count == 2:
        pairs = _lane_by_lane(64, [(address,) for address in addresses], 0)
        low, high = (_read(table, *code) for code in pairs)
        picks = wasm.shuffle(0, 2, 4, 6), wasm.shuffle(1, 3, 5, 7)
        return tuple(Value(Lanes(table.dtype, (current().vector(low, high, p),))) for p in picks)
    codes = [_lane_by_lane(table.bits, [(a,) for a in addresses], size * i) for i in range(count)]
    return tuple(Value(Lanes(table.dtype, tuple(_read(table, *c) for c in code))) for code in codes)


def store(table: Table, index: Any, columns: Sequence[Any], combine: str | None = None) -> None:
    """Write the active lanes whose row exists. `combine` names how old and new are merged."""
    graph = current()
    if len(columns) != table.columns:
        raise Untraceable(f"wanted {table.columns} columns, got {len(columns)}")
    row = as_value(index, INT32)
    values = [as_value(column, table.dtype).lanes for column in columns]
    active = graph.innermost.mask
    if active is None:
        raise Untraceable("a store outside every loop can't be fused")
    table.stores += 1
    is_run = row.is_consecutive and table.columns == 1
    rows, limit = row.lanes.vectors[0], table.rows.lanes.vectors[0]
    is_valid: Code = (rows, limit, SIMD["i32x4.lt_u"], active, SIMD["v128.and"])
    if not is_run:
        is_valid = (graph.vector(*is_valid),)  # type: ignore[arg-type]
    # A lane that must not be written goes to a spare row instead: that needs no branch.
    spare = graph.node(I32, graph.frame, wasm.i32(graph.reserve(table.row_bytes)), wasm.I32_ADD)
    careful: list[bytes | Node | Any] = []
    for lane in range(LANES):
        wanted = _address(table, (rows, wasm.extract(lane)))
        address: Code = (*wanted, spare, *is_valid, wasm.extract(lane), wasm.SELECT)
        if not is_run:
            address = (graph.node(I32, *address),)
        for column, value in enumerate(values):
            half, place = divmod(lane, LANES // len(value.vectors))
            offset = column * table.bits // 8
            old = (*address, wasm.access(f"load{table.bits}_splat", offset))
            new = _combined(table.dtype, combine, old, value.vectors[half])
            careful += [*address, *new, wasm.access(f"store{table.bits}_lane", offset, place)]
    if not is_run:
        graph.store(*careful)
        return
    start, fits = _start_of_run(table, row)
    quick: list[bytes | Node | Any] = []
    masks = lanes.mask_for(table.dtype, active).vectors
    for half, (vector, mask) in enumerate(zip(values[0].vectors, masks, strict=True)):
        old = (start, wasm.access("load", VECTOR_BYTES * half))
        new = _combined(table.dtype, combine, old, vector, mask)
        quick += [start, *new, wasm.access("store", VECTOR_BYTES * half)]
    graph.store(fits, wasm.IF, wasm.NO_RESULT, *quick, wasm.ELSE, *careful, wasm.END)


def _combined(
    dtype: DType, how: str | None, old: Code, new: Node, mask: Node | None = None
) -> Code:
    select = SIMD["v128.bitselect"]
    if how == "max" and dtype == lanes.INT64:  # the one dtype that has no max instruction
        wins: Code = (new, *old, SIMD["i64x2.gt"])
        return (new, *old, *wins, *((mask, SIMD["v128.and"]) if mask else ()), select)
    merged: Code = (new,) if how is None else (*old, new, lanes.instruction(dtype, how))
    return (*merged, *old, mask, select) if mask else merged


def _read(table: Table, *code: Any) -> Node:
    return current().node(V128, *code, version=table.stores)


def _address(table: Table, row: Code) -> Code:
    return (table.address, *row, wasm.i32(table.row_bytes), wasm.I32_MUL, wasm.I32_ADD)


def _addresses(table: Table, row: Any) -> list[Node]:
    rows = row.lanes.vectors[0]
    return [current().node(I32, *_address(table, (rows, wasm.extract(i)))) for i in range(LANES)]


def _lane_by_lane(bits: int, addresses: Sequence[Code], offset: int) -> list[Code]:
    """Code for each vector of a gather: a scalar load into every lane."""
    per_vector = 8 * VECTOR_BYTES // bits
    codes = []
    for first in range(0, LANES, per_vector):
        code: Code = (*addresses[first], wasm.access(f"load{bits}_zero", offset))
        for lane in range(1, per_vector):
            insert = wasm.access(f"load{bits}_lane", offset, lane)
            code = (*addresses[first + lane], *code, insert)
        codes.append(code)
    return codes


def _transposed(table: Table, addresses: Sequence[Node], first_column: int) -> list[Node]:
    """Four columns at once: load a piece of each lane's row, and turn the 4x4 block over."""
    vector = current().vector
    a, b, c, d = (_read(table, at, wasm.access("load", 4 * first_column)) for at in addresses)
    columns = []
    for interleave in (wasm.shuffle(0, 4, 1, 5), wasm.shuffle(2, 6, 3, 7)):
        pairs = vector(a, b, interleave), vector(c, d, interleave)
        columns += [
            vector(*pairs, wasm.shuffle(0, 1, 4, 5)),
            vector(*pairs, wasm.shuffle(2, 3, 6, 7)),
        ]
    return columns


def _start_of_run(table: Table, row: Value) -> tuple[Node, Node]:
    """The address of lane 0, and whether all four lanes lie within the table."""
    graph = current()
    first = graph.node(I32, row.lanes.vectors[0], wasm.extract(0))
    starts = np.maximum(table.rows - (LANES - 1), 0)
    limit = graph.node(I32, starts.lanes.vectors[0], wasm.extract(0))
    return graph.node(I32, *_address(table, (first,))), graph.node(I32, first, limit, wasm.I32_LT_U)


def _load_consecutive(table: Table, row: Value, last: Value) -> Lanes:
    start, fits = _start_of_run(table, row)
    zero = lanes.constant(0, INT32).vectors[0]
    clamped: Code = (
        *row.lanes.vectors,
        zero,
        SIMD["i32x4.max"],
        *last.lanes.vectors,
        SIMD["i32x4.min"],
    )
    addresses = [_address(table, (*clamped, wasm.extract(lane))) for lane in range(LANES)]
    vectors = []
    for half, careful in enumerate(_lane_by_lane(table.bits, addresses, 0)):
        quick = (start, wasm.access("load", VECTOR_BYTES * half))
        vectors.append(_read(table, fits, wasm.IF, V128, *quick, wasm.ELSE, *careful, wasm.END))
    return Lanes(table.dtype, tuple(vectors))
