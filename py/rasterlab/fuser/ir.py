"""The record of a trace: nested blocks of typed nodes, each a scalar or a vector of lanes.

A node goes into the outermost block in which its inputs exist, and equal nodes are made once. So
whatever does not change within a loop is computed before it, with no optimizing pass. How many
lanes a vector has is left to the emitter, which must know these operations:

    constant, lanes, iota, splat    a number; the lane count; 0, 1, 2...; a scalar in every lane
    add sub mul div and or xor      as in C, with ints that wrap
    shl shr neg abs sqrt            shr keeps the sign; the last three are for floats
    floor ceil trunc rint
    min max                         `b if b < a else a`, and `b if a < b else a`
    eq ne lt le below select        below is < for unsigned ints
    convert, saturate, view         to another dtype: by value, clamped to an int's range, by bits
    any all bits lowest_bit         of a mask; the number of the lowest bit that is set
    running_sum, fold_lanes         across the lanes; the detail of the second is an operation
    frame, scratch, spill           addresses: of the arguments, of spare bytes, of a copy
    load, store                     at one address, plus the detail; a store may have a mask
    gather, part                    1, 2 or 4 neighbours, at a spilled offset for each lane
    scatter                         the reverse, at a spilled address for each lane
    variable, get, set, pin         pin is its input, but in a deeper block
    if, group, loop, repeat         the detail is their blocks; a loop ends with its repeat
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from itertools import count
from typing import Any

import numpy as np

DType = np.dtype[Any]
BOOL, INT32, INT64, FLOAT32, FLOAT64 = DTYPES = tuple(map(np.dtype, ("?", "i4", "i8", "f4", "f8")))
ADDRESS = np.dtype(f"i{np.dtype(np.intp).itemsize}")
COMPARISONS = ("eq", "ne", "lt", "le", "below")


class Untraceable(Exception):
    """The function does something that only numpy can do."""

    def __init__(self, reason: str) -> None:
        super().__init__(reason)
        if graph := tracing.get():  # which thus fails even if the function catches this
            graph.refusal = graph.refusal or self


@dataclass(eq=False, repr=False, slots=True)
class Node:
    op: str
    dtype: DType
    is_vector: bool
    inputs: tuple["Node", ...]
    detail: Any
    block: "Block"

    @property
    def number(self) -> Any:
        """What every lane holds, if that is a constant. Otherwise None."""
        if self.op == "splat":
            return self.inputs[0].number
        return np.frombuffer(self.detail, self.dtype)[0] if self.op == "constant" else None


@dataclass(eq=False, repr=False, slots=True)
class Block:
    order: int
    """Of two blocks that are open at once, the inner one has the higher order."""
    body: list[Node] = field(default_factory=list)
    is_open: bool = True
    host: "Block | None" = None
    """For a memo, the block that it stands in. A memo is skipped when it would give the same."""


class Graph:
    """One kernel being traced. `entry` reads the arguments, and runs `body` if they will do."""

    def __init__(self) -> None:
        self._orders = count()
        self._known: dict[tuple[object, ...], Node] = {}
        self._needs: dict[Node | Block, list[Node]] = defaultdict(list)
        self._conditions: list[Node] = []
        self.entry, self.body = self.block(), self.block()
        self.innermost = self.body
        self.stores: list[Node] = []
        self.refusal: Exception | None = None
        self.elements: Any = None
        """Those of the innermost loop."""

    def block(self) -> Block:
        return Block(next(self._orders))

    def node(
        self,
        op: str,
        dtype: DType,
        *inputs: Node,
        detail: Any = None,
        is_vector: bool | None = None,
        block: Block | None = None,
    ) -> Node:
        """The node for a pure operation. By default it is a vector if an input is."""
        if dtype not in DTYPES:
            raise Untraceable(f"arrays of {dtype} can't be fused")
        key = (op, dtype, inputs, detail, is_vector, block)
        if key not in self._known:
            home = self._home_of(inputs)
            block = block or home
            if is_vector is None:
                is_vector = any(node.is_vector for node in inputs)
            self._known[key] = self._append(block, op, dtype, is_vector, inputs, detail)
        return self._known[key]

    def effect(self, op: str, *inputs: Node, detail: Any = None, like: Node | None = None) -> Node:
        """A node that runs at this very point. It gives nothing, or something `like` another."""
        self._home_of(inputs)
        dtype, is_vector = (like.dtype, like.is_vector) if like else (BOOL, False)
        return self._append(self.innermost, op, dtype, is_vector, inputs, detail)

    def variable(self, first: Node) -> Node:
        variable = self._append(self.entry, "variable", first.dtype, first.is_vector, (), None)
        self.set(variable, first)
        return variable

    def get(self, variable: Node) -> Node:
        return self.effect("get", variable, like=variable)

    def set(self, variable: Node, value: Node) -> None:
        self._needs[variable].append(self.effect("set", variable, value))

    def pin(self, node: Node, block: Block | None = None) -> Node:
        """`node`, such that what follows from it is not computed outside the innermost block."""
        return self.node("pin", node.dtype, node, block=block or self.innermost)

    def require(self, condition: Node) -> None:
        """Leave a call to numpy if its arguments fail `condition`."""
        if condition.block is self.entry:
            self._conditions.append(condition)

    @contextmanager
    def inside(self, block: Block) -> Iterator[Block]:
        outer, self.innermost = self.innermost, block
        try:
            yield block
        except GeneratorExit:
            self.refusal = self.refusal or Untraceable("a loop that is left early can't be fused")
            raise
        finally:
            self.innermost, block.is_open = outer, False

    def attach(self, op: str, inputs: tuple[Node, ...], *blocks: Block, parent: Block) -> None:
        """Add finished blocks to `parent`. All that was hoisted out of them is there already."""
        owner = self._append(parent, op, BOOL, False, inputs, blocks)
        for block in blocks:
            self._needs[block].append(owner)

    @contextmanager
    def when(self, condition: Node) -> Iterator[None]:
        with self.inside(self.block()) as block:
            yield
        self.attach("if", (condition,), block, parent=self.innermost)

    def branch(self, condition: Node, *ways: Callable[[], None]) -> None:
        """If and else."""
        blocks = []
        for way in ways:
            with self.inside(self.block()) as block:
                way()
            blocks.append(block)
        self.attach("if", (condition,), *blocks, parent=self.innermost)

    @contextmanager
    def loop(self) -> Iterator[None]:
        """A block that runs once, and again as often as the `repeat_if` at its end says."""
        with self.inside(self.block()) as block:
            yield
        self.attach("loop", (), block, parent=self.innermost)

    def repeat_if(self, condition: Node) -> None:
        self._needs[self.innermost].append(self.effect("repeat", condition))

    @contextmanager
    def group(self) -> Iterator[list[Node]]:
        """Steps that are hoisted together, as one node is, unless they store.

        The variables that are put in the list are replaced by their last values. If the list stays
        empty, the steps are dropped.
        """
        stores, results = len(self.stores), list[Node]()
        with self.inside(self.block()) as block:
            yield results
        reads = [read for node in walk(block) for read in node.inputs]
        outside = [read.block.host or read.block for read in reads]
        parent = max((self.body, *(b for b in outside if b.is_open)), key=lambda b: b.order)
        if len(self.stores) > stores:
            parent = self.innermost
        if results or len(self.stores) > stores:
            self.attach("group", (), block, parent=parent)
        results[:] = (self._append(parent, "get", v.dtype, v.is_vector, (v,), 0) for v in results)

    def finish(self) -> Node:
        """Drop all that no store depends on. Gives the node that says whether the body ran."""
        if self.refusal:
            raise self.refusal
        is_fit = constant(True, BOOL)
        for condition in dict.fromkeys(self._conditions):
            is_fit = op("and", is_fit, condition)
        self.attach("if", (is_fit,), self.body, parent=self.entry)
        needed: set[Node | Block] = set()
        waiting: list[Node | Block] = [is_fit, *self.stores]
        while waiting:
            if (item := waiting.pop()) not in needed:
                needed.add(item)
                waiting += self._needs.get(item, ())
                if isinstance(item, Node):
                    waiting += (item.block, *item.inputs)
        for block in needed.union(*(blocks_of(n) for n in needed if isinstance(n, Node))):
            if isinstance(block, Block):
                block.body = [node for node in block.body if node in needed]
        return is_fit

    def _home_of(self, inputs: Iterable[Node]) -> Block:
        blocks = {self.entry, *(node.block for node in inputs)}
        if not all((block.host or block).is_open for block in blocks):
            raise Untraceable("a value that is used after its loop can't be fused")
        if len(inner := blocks - {self.entry, self.body}) == 1:
            return inner.pop()
        return max((block.host or block for block in blocks), key=lambda block: block.order)

    def _append(
        self,
        block: Block,
        op: str,
        dtype: DType,
        is_vector: bool,
        inputs: tuple[Node, ...],
        detail: Any,
    ) -> Node:
        inputs = tuple(
            self._recalled(node) if node.block.host and node.block is not block else node
            for node in inputs
        )
        block.body.append(Node(op, dtype, is_vector, inputs, detail, block))
        return block.body[-1]

    def _recalled(self, node: Node) -> Node:
        """A value from a memo. It comes through memory, which still has it if that was skipped."""
        if node.op == "spill":
            return node
        place, host = spill(node), node.block.host
        return self.node("load", node.dtype, place, detail=0, is_vector=node.is_vector, block=host)


tracing: ContextVar[Graph | None] = ContextVar("tracing", default=None)


def current() -> Graph:
    """The graph being traced."""
    graph = tracing.get()
    if graph is None:
        raise Untraceable("a traced value was kept after its trace")
    return graph


def blocks_of(node: Node) -> tuple[Block, ...]:
    return node.detail if node.op in ("if", "loop", "group") else ()


def walk(block: Block) -> Iterator[Node]:
    """All the nodes of a block and of those within it."""
    for node in block.body:
        yield node
        for inner in blocks_of(node):
            yield from walk(inner)


def constant(number: Any, dtype: DType) -> Node:
    return current().node("constant", dtype, detail=np.array(number, dtype).tobytes())


def lane_count() -> Node:
    return current().node("lanes", INT32)


def iota() -> Node:
    return current().node("iota", INT32, is_vector=True)


def splat(node: Node) -> Node:
    return node if node.is_vector else current().node("splat", node.dtype, node, is_vector=True)


def scalar(name: str, dtype: DType, vector: Node, detail: Any = None) -> Node:
    """An operation that makes one value of all the lanes."""
    return current().node(name, dtype, splat(vector), detail=detail, is_vector=False)


def spill(node: Node) -> Node:
    return current().node("spill", ADDRESS, node, is_vector=False)


def convert(node: Node, dtype: DType) -> Node:
    return node if node.dtype == dtype else current().node("convert", dtype, node)


def op(name: str, *operands: Any) -> Node:
    """An operation on each lane. Plain numbers take the dtype of the last node among them."""
    dtype = next(x.dtype for x in reversed(operands) if isinstance(x, Node))
    inputs = [x if isinstance(x, Node) else constant(x, dtype) for x in operands]
    is_vector = any(node.is_vector for node in inputs)
    if name in ("min", "max") and (dtype == INT64 or not is_vector):  # WebAssembly lacks these
        a, b = inputs
        return op("select", op("lt", b, a) if name == "min" else op("lt", a, b), b, a)
    inputs = [splat(node) for node in inputs] if is_vector else inputs
    if name == "select" and is_vector and dtype != INT64 and inputs[0].op == "lt":
        less, more = inputs[0].inputs
        if {less, more} == {*inputs[1:]}:
            return op("min", more, less) if inputs[1] is less else op("max", less, more)
    return current().node(name, BOOL if name in COMPARISONS else dtype, *inputs)
