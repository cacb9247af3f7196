"""Traced loops. Each handles four elements at a time and keeps a mask of those that are real."""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from . import lanes, wasm
from .graph import LANES, VECTOR_BYTES, Assign, Block, Node, current
from .lanes import BOOL, INT32, Lanes
from .value import Value, as_value
from .wasm import END, I32, IF, NO_RESULT, REPEAT_IF, SIMD, V128


def count_up(start: Any, stop: Any) -> Iterator[Value]:
    """A loop over `range(start, stop)`, where both are the same in all lanes."""
    graph = current()
    first, end = (as_value(bound, INT32).lanes.vectors[0] for bound in (start, stop))
    steps = graph.vector(SIMD["v128.const"] + np.arange(LANES, dtype=np.int32).tobytes())
    stride = lanes.constant(LANES, INT32).vectors[0]
    block = graph.block("count")
    index, mask = graph.variable(V128, block), graph.variable(V128, block)
    any_left = (index, end, SIMD["i32x4.lt"], Assign(mask), mask, SIMD["v128.any_true"])
    begin = (first, steps, SIMD["i32x4.add"], Assign(index))
    advance = (index, stride, SIMD["i32x4.add"], Assign(index))
    block.mask = mask
    block.opening = (*begin, *any_left, IF, NO_RESULT, wasm.LOOP, NO_RESULT)
    block.closing = (*advance, *any_left, REPEAT_IF, END, END)
    with graph.inside(block):
        yield Value(Lanes(INT32, (index,)), is_consecutive=True)


def one_lane_at_a_time(is_wanted: Any) -> Iterator[Callable[[Value], Value]]:
    """A loop over the wanted lanes. Yields a function that copies that lane into all four."""
    graph = current()
    outer, block = graph.innermost, graph.block("lanes")
    waiting, lane = graph.variable(I32, block), graph.variable(I32, block)
    find_all = (_active_and(is_wanted), SIMD["i32x4.bitmask"], Assign(waiting))
    take_lowest = (waiting, wasm.I32_CTZ, Assign(lane))
    drop_lowest = (waiting, waiting, wasm.i32(1), wasm.I32_SUB, wasm.I32_AND, Assign(waiting))
    block.opening = (*find_all, waiting, IF, NO_RESULT, wasm.LOOP, NO_RESULT, *take_lowest)
    block.closing = (*drop_lowest, waiting, REPEAT_IF, END, END)

    def of_lane(value: Value) -> Value:
        # No instruction picks a lane by a variable, so the vectors pass through memory.
        size = lanes.lane_bytes(value.dtype)
        slot = graph.reserve(size * LANES)
        for half, vector in enumerate(value.lanes.vectors):
            spill = (graph.frame, vector, wasm.access("store", slot + VECTOR_BYTES * half))
            outer.body.append(Node(None, spill, outer))
        place = graph.node(I32, graph.frame, lane, wasm.i32(size), wasm.I32_MUL, wasm.I32_ADD)
        splat = graph.vector(place, wasm.access(f"load{8 * size}_splat", slot))
        return Value(lanes.repeated(value.dtype, splat))

    with graph.inside(block):
        yield of_lane


def if_any(is_wanted: Any) -> Iterator[Callable[[Value], Value]]:
    """A block that is skipped if no lane is wanted. Yields a function that brings values in."""
    graph = current()
    block = graph.block("if")
    block.mask = _active_and(is_wanted)
    block.opening, block.closing = (block.mask, SIMD["v128.any_true"], IF, NO_RESULT), (END,)
    with graph.inside(block):
        yield lambda value: _placed_in(block, value)


def if_changed(index: Value) -> tuple[Value, Callable[[Value], Value]]:
    """A block that runs only when `index` differs from last time; its variables keep their values.

    Returns the index inside the block, and a function that brings values out of it.
    """
    graph = current()
    outer, block = graph.innermost, graph.block("changed")
    now = index.lanes.vectors[0]
    previous, has_run = graph.variable(V128, block), graph.variable(I32, block)
    differs = (now, previous, SIMD["v128.xor"], SIMD["v128.any_true"])
    block.opening = (*differs, has_run, wasm.I32_EQZ, wasm.I32_OR, IF, NO_RESULT)
    block.closing = (now, Assign(previous), wasm.i32(1), Assign(has_run), END)
    outer.body.append(block)
    return _placed_in(block, index), lambda value: _placed_in(outer, value)


def brought_out(value: Any) -> Any:
    """A value from a block that has just closed. Lanes that were not wanted hold old content."""
    return _placed_in(current().innermost, value) if isinstance(value, Value) else value


def _placed_in(block: Block, value: Value) -> Value:
    vectors = tuple(current().node(V128, vector, block=block) for vector in value.lanes.vectors)
    return Value(Lanes(value.dtype, vectors), is_consecutive=value.is_consecutive)


def _active_and(is_wanted: Any) -> Node:
    graph = current()
    wanted, active = as_value(is_wanted, BOOL).lanes.vectors[0], graph.innermost.mask
    return wanted if active is None else graph.vector(wanted, active, SIMD["v128.and"])
