"""Split one long loop body into several short passes over a small queue.

Shading a vector of pixels is a chain of hundreds of operations, each waiting for the one before. A
processor can't see far enough ahead to start on the next vector meanwhile, but it easily overlaps
the rounds of a short loop. The order is that of numpy too, which takes each step for a whole chunk.
"""

from collections.abc import Iterator
from itertools import pairwise
from typing import Any

import numpy as np

from .ir import ADDRESS, BOOL, Block, Graph, Node, blocks_of, walk

_QUEUE_LANES = 128
_LONG_BODY = 100
_WEIGHTS = {"pin": 0, "get": 0, "load": 0, "gather": 18}
"""What a vector operation counts for, if not 1."""
_STAYS_IN_ITS_PASS = ("variable", "spill", "gather")


def split_long_loops(graph: Graph, lanes: int) -> None:
    """Change a finished graph."""
    for loop, tail in long_loops(graph):
        loop.op, loop.detail = "group", (_Fission(lanes).split(loop.detail[0], tail),)


def long_loops(graph: Graph) -> list[tuple[Node, Block]]:
    """The outermost loops that are worth splitting, each with its long part."""
    guarded = (block for guard in graph.body.body for block in blocks_of(guard))
    loops = (node for block in guarded for node in block.body if node.op == "loop")
    return [(loop, tail) for loop in loops if (tail := _long_tail_of(*loop.detail))]


def _long_tail_of(block: Block) -> Block | None:
    """The innermost `if` that ends each round, if it is long and has no loop over elements."""
    *_, last = None, *(n for n in block.body if blocks_of(n) or n.op in ("store", "scatter"))
    if last is None or last.op != "if" or len(last.detail) > 1 or _length(last) < _LONG_BODY:
        return None
    (tail,) = last.detail
    inside = set(walk(tail))
    is_tied = any(r.op == "spill" and r not in inside for node in inside for r in node.inputs)
    has_loop = any(node.op == "get" and isinstance(node.detail, Node) for node in inside)
    return _long_tail_of(tail) or (None if is_tied or has_loop or tail.host else tail)


class _Steps(Block):
    """A block that is written node by node. Nothing is hoisted or shared."""

    def __init__(self) -> None:
        super().__init__(0)

    def add(self, op: str, *inputs: Node, like: Any = ADDRESS, detail: Any = None) -> Node:
        dtype, is_vector = (like.dtype, like.is_vector) if isinstance(like, Node) else (like, False)
        self.body.append(Node(op, dtype, is_vector, inputs, detail, self))
        return self.body[-1]


class _Queue:
    """A record for each waiting round, with a place for each value that a later pass needs."""

    def __init__(self, setup: _Steps, lanes: int) -> None:
        self.start, self.record_size = setup.add("scratch"), setup.add("constant")
        self.size, self.end = setup.add("constant"), setup.add("variable")
        self.offsets: dict[Node, int] = {}
        self._lanes, self._used = lanes, 0

    def place(self, node: Node) -> int:
        if node not in self.offsets:
            self.offsets[node] = self._used
            self._used += self._lanes * (8 if node.is_vector and node.dtype.itemsize == 8 else 4)
            self.start.detail = self._used * max(_QUEUE_LANES // self._lanes, 8)
            self.record_size.detail = np.array(self._used, ADDRESS).tobytes()
            self.size.detail = np.array(self.start.detail, ADDRESS).tobytes()
        return self.offsets[node]


class _Fission:
    def __init__(self, lanes: int) -> None:
        self._lanes, self._setup = lanes, _Steps()
        self._cursor = self._setup.add("variable")
        self._queues = [_Queue(self._setup, lanes)]
        self._passes: list[tuple[_Queue, _Steps]] = []
        self._earlier: set[Node] = set()
        self._recalls: dict[Node, tuple[Node, int]] = {}
        """For each load from a memo, the record that holds its value, and the offset in that."""

    def split(self, rounds: Block, tail: Block) -> Block:
        """A loop that queues the rounds which reach `tail`, and empties the queue when it fills."""
        (queue,), outer, draining = self._queues, _Steps(), _Steps()
        head = set(walk(rounds)) - set(walk(tail))
        self._earlier |= head
        self._plan(queue, tail.body)

        queuing = _Steps()
        record = queuing.add("get", queue.end)
        for node in [node for node in queue.offsets if node in head]:
            queuing.add("store", record, node, detail=queue.offsets[node])
        queuing.add("set", queue.end, queuing.add("add", record, queue.record_size))
        tail.body = queuing.body

        closing, has_more = _Steps(), self._setup.add("variable", like=BOOL)
        (goes_on,) = rounds.body.pop().inputs
        limit = closing.add("add", queue.start, queue.size)
        has_room = closing.add("below", closing.add("get", queue.end), limit, like=BOOL)
        closing.add("set", has_more, goes_on)
        closing.add("repeat", closing.add("and", goes_on, has_room, like=BOOL))
        rounds.body += closing.body

        for each in self._queues:
            outer.add("set", each.end, each.start)
        outer.add("loop", detail=(rounds,))
        for each, steps in self._passes:
            draining.add("set", self._cursor, each.start)
            draining.add("loop", detail=(self._round_of(each, steps),))
        has_any = outer.add("below", queue.start, outer.add("get", queue.end), like=BOOL)
        outer.add("if", has_any, detail=(draining,))
        outer.add("repeat", outer.add("get", has_more, like=BOOL))
        self._setup.add("loop", detail=(outer,))
        return self._setup

    def _plan(self, queue: _Queue, body: list[Node]) -> None:
        """A memo gets a queue of its own, of the rounds in which it runs. That takes no branch."""
        waiting: list[Node] = []
        for step in body:
            if step.op == "if" and (memo := step.detail[0]).host:
                self._queues.append(own := _Queue(self._setup, self._lanes))
                joining, record = _joining(own, step.inputs[0], _unpinned(memo.body[0]))
                for node in body:
                    if node.op == "load" and (spill := node.inputs[0]).block is memo:
                        self._recalls[node] = record, own.place(_unpinned(*spill.inputs))
                self._add_passes(queue, waiting + joining)
                read = {read for node in walk(memo) for read in node.inputs}
                self._add_passes(own, [n for n in memo.body if n.op != "spill" or n in read])
                waiting = []
            elif step not in self._recalls:
                waiting.append(step)
        self._add_passes(queue, waiting)

    def _add_passes(self, queue: _Queue, steps: list[Node]) -> None:
        """Each loads what it needs from the earlier ones just before its first use."""

        def fetched(node: Node) -> Node:
            node = _unpinned(node)
            if node not in loaded and (node in self._earlier or node in self._recalls):
                recall = None if node in queue.offsets else self._recalls.get(node)
                start, offset = recall or (record, queue.place(node))
                loaded[node] = block.add("load", fetched(start), like=node, detail=offset)
            return loaded.get(node, node)

        for group in _cut([step for step in steps if step.op != "pin"], max(3 * self._lanes, 24)):
            block, loaded = _Steps(), dict[Node, Node]()
            record = block.add("get", self._cursor)
            for step in group:
                for node in _within(step):
                    node.inputs = tuple(map(fetched, node.inputs))
                block.body.append(step)
            self._earlier.update(group)
            self._passes.append((queue, block))

    def _round_of(self, queue: _Queue, steps: _Steps) -> Block:
        """One pass, which saves what later ones need."""
        block, record = _Steps(), steps.body[0]
        for step in steps.body:
            block.body.append(step)
            if step in queue.offsets:
                block.add("store", record, step, detail=queue.offsets[step])
        following = block.add("add", record, queue.record_size)
        block.add("set", self._cursor, following)
        block.add("repeat", block.add("below", following, block.add("get", queue.end), like=BOOL))
        return block


def _joining(queue: _Queue, is_new: Node, index: Node) -> tuple[list[Node], Node]:
    """Steps that add `index` to a memo's queue unless it is the last there, and give its record."""
    steps = _Steps()
    end = steps.add("get", queue.end)
    is_new = steps.add("or", is_new, steps.add("eq", end, queue.start, like=BOOL), like=BOOL)
    end = steps.add("select", is_new, steps.add("add", end, queue.record_size), end)
    steps.add("set", queue.end, end)
    record = steps.add("sub", end, queue.record_size)
    steps.add("store", record, index, detail=queue.place(index))
    return steps.body, record


def _cut(steps: list[Node], length: int) -> list[list[Node]]:
    """Cut the steps into passes of about `length` vector operations, where few values cross."""
    spans: dict[Node, list[int]] = {}
    for number, step in enumerate(steps):
        spans[step] = [number, number]
        for read in (_unpinned(read) for node in _within(step) for read in node.inputs):
            if read in spans or read.op == "variable":
                spans.setdefault(read, [number, number])[1] = number
    crossing = np.zeros(len(steps) + 1)
    for node, (first, last) in spans.items():
        crossing[first + 1 : last + 1] += np.inf if node.op in _STAYS_IN_ITS_PASS else 1
    done, cuts = np.cumsum([0, *map(_length, steps)]), [0]
    while (lengths := done - done[cuts[-1]])[-1] > 1.5 * length:
        costs = crossing + abs(lengths - length) / 4
        cuts.append(int(np.where(lengths > length / 2, costs, np.inf).argmin()))
    return [steps[a:b] for a, b in pairwise([*cuts, len(steps)]) if a < b]


def _length(step: Node) -> int:
    return sum(_WEIGHTS.get(node.op, 1) for node in _within(step) if node.is_vector)


def _within(step: Node) -> Iterator[Node]:
    yield step
    for block in blocks_of(step):
        yield from walk(block)


def _unpinned(node: Node) -> Node:
    return _unpinned(*node.inputs) if node.op == "pin" else node
