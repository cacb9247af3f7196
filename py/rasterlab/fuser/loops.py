"""Traced loops. Each handles a vector of elements at a time, with a mask of those that are real."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from typing import Any

from . import ir
from .ir import ADDRESS, BOOL, INT32, Node, Untraceable, current, op, splat
from .value import Elements, Value, as_value, cast, dtype_of, elements_of

Move = Callable[[Value], Value]
"""Takes a value from one loop's elements to another's."""


def each(start: Any, stop: Any) -> Iterator[Value]:
    if elements_of((start, stop)) or current().elements:
        raise Untraceable("each within a loop can't be fused; spread can")
    for index in _count(as_value(start, INT32).node, as_value(stop, INT32).node):
        current().elements.counter = index
        yield index


def spread(start: Any, stop: Any) -> Iterator[tuple[Move, Value]]:
    """Take the lanes one at a time, and give each range all the lanes."""
    outer = _innermost(start, stop)
    first, end = as_value(start, INT32).node, as_value(stop, INT32).node
    if outer is None:
        for k in _count(first, end):
            yield partial(_moved, None, None, splat), k
        return
    for lane in each_lane(op("and", op("lt", first, end), outer.mask)):
        pick = partial(of_lane, lane)
        for k in _count(pick(first), pick(end), may_be_empty=False):
            yield partial(_moved, outer, k.elements, pick), k


def spread_in_step(start: Any, stop: Any) -> Iterator[tuple[Move, Value]]:
    """Leave the lanes as they are, and go through all their ranges together."""
    outer = _innermost(start, stop)
    if outer is None:
        yield from spread(start, stop)
        return
    for k in _steps(start, stop, outer):
        yield partial(_moved, outer, k.elements, lambda node: node), k


def only(is_wanted: Any) -> Iterator[Move]:
    """A block that is skipped if no lane is wanted."""
    _innermost(is_wanted)
    yield from _if_any(is_wanted)


def only_where(
    is_wanted: Any, compute: Callable[[Move], Sequence[Any]], otherwise: Sequence[Any]
) -> tuple[Value, ...]:
    graph, elements = current(), elements_of((is_wanted, *otherwise))
    wanted = as_value(is_wanted, BOOL).node
    with graph.group() as results:
        defaults = graph.block()  # filled last, once the dtypes are known
        graph.attach("group", (), defaults, parent=graph.innermost)
        for move in _if_any(Value(wanted, elements)):
            for new, old in zip(compute(move), otherwise, strict=True):
                if elements_of((new,)) not in (None, graph.elements):
                    raise Untraceable("a result of only_where lacks its carry")
                dtype = dtype_of(new if isinstance(dtype_of(old), type) else old)
                new, old = as_value(new, dtype).node, as_value(old, dtype).node
                with graph.inside(defaults):
                    results.append(graph.variable(splat(old) if elements else old))
                chosen = op("select", wanted, new, old)
                graph.set(results[-1], splat(chosen) if elements else chosen)
    return tuple(Value(node, elements) for node in results)


def fold(
    start: Any, stop: Any, step: Callable[[Move, Value, list[Any]], list[Any]], state: list[Any]
) -> list[Any]:
    """Trace the loop again and again, until the state is of the kind that `step` returns."""
    graph, outer = current(), elements_of((start, stop))
    stores = len(graph.stores)
    kinds = [(dtype_of(part), elements_of((part,)) or outer) for part in state]
    for _ in range(len(state) + 3):
        with graph.group() as results:
            variables = [graph.variable(_as_kind(*pair)) for pair in zip(state, kinds, strict=True)]
            for k in _steps(start, stop, outer):
                before = [graph.get(variable) for variable in variables]
                move = partial(_moved, outer, k.elements, lambda node: node) if outer else _same
                inner = [(dtype, k.elements or elements) for dtype, elements in kinds]
                after = step(move, k, list(map(_of_kind, before, inner)))
                if outer:
                    elements_of((k, *after))
                found = [(dtype_of(part), outer or elements_of((part,))) for part in after]
                is_settled, kinds = list(map(_exactly, found)) == list(map(_exactly, kinds)), found
                for variable, old, new, kind in zip(variables, before, after, kinds, strict=True):
                    if is_settled:
                        new = _as_kind(new, kind)
                        new = op("select", k.elements.mask, new, old) if k.elements else new
                        graph.set(variable, new)
                        results.append(variable)
        if len(graph.stores) > stores:
            raise Untraceable("a store within a fold can't be fused")
        if is_settled:
            return list(map(_of_kind, results, kinds))
    raise Untraceable("the dtypes of a fold's state never settle")


def runs(index: Value) -> tuple[Value, Move]:
    """A memo, which runs only when `index` differs from the last time."""
    graph, outer = current(), index.elements
    now = index.node
    if not now.is_vector or outer is None:
        return index, _same
    if now.block.host or now.block.order <= graph.body.order:
        now = graph.pin(now, now.block.host)
    host, memo = now.block, graph.block()
    start = graph.block()
    with graph.inside(start):
        previous = graph.variable(splat(ir.constant(0, now.dtype)))
        is_first = graph.variable(ir.constant(True, BOOL))
    graph.attach("group", (), start, parent=graph.entry)
    with graph.inside(host):
        differs = ir.scalar("any", BOOL, op("ne", now, graph.get(previous)))
        is_new = op("or", differs, graph.get(is_first))
        graph.set(previous, now)
        graph.set(is_first, ir.constant(False, BOOL))
    graph.attach("if", (is_new,), memo, parent=host)
    host.is_open, memo.host = True, host
    inner = Elements(outer.mask, outer.is_full)
    bring_out = partial(_moved, inner, outer, lambda node: _out_of(memo, node))
    return Value(graph.pin(now, memo), inner), bring_out


def each_lane(mask: Node) -> Iterator[Node]:
    """A scalar loop over the numbers of the lanes that are set."""
    graph, bits = current(), ir.scalar("bits", INT32, mask)
    with graph.when(op("ne", bits, 0)):
        waiting = graph.variable(bits)
        with graph.loop():
            now = graph.get(waiting)
            yield graph.node("lowest_bit", INT32, now)
            rest = op("and", now, op("sub", now, 1))
            graph.set(waiting, rest)
            graph.repeat_if(op("ne", rest, 0))


def of_lane(lane: Node, node: Node) -> Node:
    """One lane as a scalar. No instruction picks one by a variable, so it passes through memory."""
    if not node.is_vector:
        return node
    if node.dtype == BOOL:
        return op("ne", of_lane(lane, cast(node, INT32)), 0)
    offset = op("mul", ir.convert(lane, ADDRESS), node.dtype.itemsize)
    return current().node("load", node.dtype, op("add", ir.spill(node), offset), detail=0)


def first_of_run(index: Node) -> Node | None:
    """Lane 0, if each lane of an int32 vector is sure to hold one more than the lane before."""
    if index.op == "pin" and not index.block.host:
        first = first_of_run(index.inputs[0])
        return first and current().pin(first, index.block)
    if index.op == "get" and isinstance(index.detail, Node):
        return index.detail
    if index.op in ("add", "sub"):
        for run, shift in (index.inputs, index.inputs[::-1])[: 1 + (index.op == "add")]:
            if shift.op == "splat" and (first := first_of_run(run)):
                return op(index.op, first, shift.inputs[0])
    return None


def _count(start: Node, stop: Node, may_be_empty: bool = True) -> Iterator[Value]:
    """A loop over a range between scalars, with the next numbers in the next lanes."""
    graph, lanes = current(), ir.lane_count()
    if may_be_empty:
        with graph.when(op("lt", start, stop)):
            yield from _count(start, stop, may_be_empty=False)
        return
    firsts, indices = graph.variable(start), graph.variable(op("add", start, ir.iota()))
    with graph.loop():
        first = graph.get(firsts)
        index = graph.effect("get", indices, like=indices, detail=first)
        left = op("sub", stop, first)
        is_full = op("below", op("sub", lanes, 1), left)
        with _over(Elements(op("lt", index, stop), is_full)) as elements:
            yield Value(index, elements)
        graph.set(firsts, op("add", first, lanes))
        graph.set(indices, op("add", index, lanes))
        graph.repeat_if(op("below", lanes, left))


def _steps(start: Any, stop: Any, outer: Elements | None) -> Iterator[Value]:
    """A loop in which each lane counts through its own range, until the longest is done."""
    graph, end = current(), as_value(stop, INT32).node

    def mask_at(k: Node) -> Node:
        return op("and", op("lt", k, end), outer.mask) if outer else op("lt", k, end)

    def is_any_at(k: Node) -> Node:
        return ir.scalar("any", BOOL, mask_at(k)) if outer else mask_at(k)

    first = as_value(start, INT32).node
    with graph.when(is_any_at(first)):
        counter = graph.variable(first)
        with graph.loop():
            k = graph.get(counter)
            if outer:
                with _over(_masked(mask_at(k))) as elements:
                    yield Value(k, elements)
            else:
                yield Value(k, is_python_number=True)
            following = op("add", op("min", k, end), 1) if k.is_vector else op("add", k, 1)
            graph.set(counter, following)
            graph.repeat_if(is_any_at(following))


def _if_any(is_wanted: Any) -> Iterator[Move]:
    graph, outer = current(), elements_of((is_wanted,))
    wanted = as_value(is_wanted, BOOL).node
    if outer is None:
        with graph.when(wanted):
            yield Value.copy
        return
    mask = op("and", wanted, outer.mask)
    with graph.when(ir.scalar("any", BOOL, mask)), _over(_masked(mask)) as inner:
        block = graph.innermost
        yield partial(_moved, outer, inner, lambda n: graph.pin(n, block) if n.is_vector else n)


def _masked(mask: Node) -> Elements:
    return Elements(mask, ir.scalar("all", BOOL, current().pin(mask)))


@contextmanager
def _over(elements: Elements) -> Iterator[Elements]:
    graph = current()
    outer, graph.elements = graph.elements, elements
    try:
        yield elements
    finally:
        graph.elements = outer


def _innermost(*operands: Any) -> Elements | None:
    elements = elements_of(operands)
    if elements not in (None, current().elements):
        raise Untraceable("a value entered a loop without its carry")
    return elements


def _moved(
    outer: Elements | None, inner: Elements | None, move: Callable[[Node], Node], value: Value
) -> Value:
    if value.elements is not outer:
        raise Untraceable("a carry was given a value of another loop")
    return Value(move(value.node), inner)


def _out_of(memo: ir.Block, node: Node) -> Node:
    return current().pin(node, memo.host) if node.block is memo else node


def _same(value: Value) -> Value:
    return value


def _as_kind(part: Any, kind: tuple[Any, Elements | None]) -> Node:
    dtype, elements = kind
    node = as_value(part, INT32 if dtype is int else dtype).node
    return splat(node) if elements else node


def _of_kind(node: Node, kind: tuple[Any, Elements | None]) -> Value:
    dtype, elements = kind
    return Value(node, elements, is_python_number=isinstance(dtype, type) and not elements)


def _exactly(kind: tuple[Any, Elements | None]) -> tuple[str, Elements | None]:
    return str(kind[0]), kind[1]  # numpy counts float as equal to float64
