"""Split one long loop body into several short passes over a small queue.

Shading a vector of pixels is a chain of hundreds of operations, each waiting for the one before. A
processor can't see far enough ahead to start on the next vector meanwhile, but it easily overlaps
the rounds of a short loop. The order is that of numpy too, which takes each step for a whole chunk.
"""

from collections.abc import Iterator
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from .ir import ADDRESS, BOOL, Block, Graph, Node, blocks_of, walk

_ROUNDS_BY_LANES = {4: 64, 8: 16, 16: 8}
"""How many a queue holds."""
_LONG_BODY = 100
_LONG_BRANCH = 20
_PASS_LENGTH = 48
_WEIGHTS = {"pin": 0, "get": 0, "load": 0, "gather": 18}
"""What a vector operation counts for, if not 1."""
_LATENCIES = {"load": 0, "part": 0, "spill": 0, "div": 16, "gather": 18, "sqrt": 22}
"""What it counts for in a chain of operations that wait for each other, if not 4."""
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
    has_loop = any(node.op == "get" and isinstance(node.detail, Node) for node in walk(tail))
    return _long_tail_of(tail) or (None if _is_tied(tail) or has_loop or tail.host else tail)


def _is_tied(block: Block) -> bool:
    """Whether it reads a spill from outside, which would not last until a later pass."""
    inside = set(walk(block))
    return any(read.op == "spill" and read not in inside for n in inside for read in n.inputs)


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
            self.start.detail = self._used * _ROUNDS_BY_LANES[self._lanes]
            self.record_size.detail = np.array(self._used, ADDRESS).tobytes()
            self.size.detail = np.array(self.start.detail, ADDRESS).tobytes()
        return self.offsets[node]


class _Pass(NamedTuple):
    """A short loop over the records of `queue`, or over those of them that `visits` points to."""

    queue: _Queue
    visits: _Queue | None
    steps: _Steps
    record: Node


class _Fission:
    def __init__(self, lanes: int) -> None:
        self._lanes, self._setup = lanes, _Steps()
        self._cursor = self._setup.add("variable")
        self._queues = [_Queue(self._setup, lanes)]
        self._passes: list[_Pass] = []
        self._record = _Steps().add("record")
        """Stands for the address of the round's record, until a step is given its pass."""
        self._earlier: set[Node] = set()
        self._recalls: dict[Node, tuple[Node, int]] = {}
        """For each load from a memo, the record that holds its value, and the offset in that."""

    def split(self, rounds: Block, tail: Block) -> Block:
        """A loop that queues the rounds which reach `tail`, and empties the queue when it fills."""
        (queue,), outer = self._queues, _Steps()
        head = set(walk(rounds)) - set(walk(tail))
        self._earlier |= head
        self._plan(queue, None, tail.body)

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
        for one_pass in self._passes:
            walked, draining = one_pass.visits or one_pass.queue, _Steps()
            draining.add("set", self._cursor, walked.start)
            draining.add("loop", detail=(self._round_of(one_pass),))
            has_any = outer.add("below", walked.start, outer.add("get", walked.end), like=BOOL)
            outer.add("if", has_any, detail=(draining,))
        outer.add("repeat", outer.add("get", has_more, like=BOOL))
        self._setup.add("loop", detail=(outer,))
        return self._setup

    def _plan(self, queue: _Queue, visits: _Queue | None, body: list[Node]) -> None:
        """A memo or a long branch gets a queue of the rounds that take it, and so needs no `if`."""
        waiting: list[Node] = []
        for step in body:
            if step.op == "if" and (memo := step.detail[0]).host:
                self._queues.append(own := _Queue(self._setup, self._lanes))
                joining, record = _joining(own, step.inputs[0], _unpinned(memo.body[0]))
                for node in body:
                    if node.op == "load" and (spill := node.inputs[0]).block is memo:
                        self._recalls[node] = record, own.place(_unpinned(*spill.inputs))
                self._add_passes(queue, visits, waiting + joining)
                read = {read for node in walk(memo) for read in node.inputs}
                self._add_passes(own, None, [n for n in memo.body if n.op != "spill" or n in read])
                waiting = []
            elif _is_long_branch(step):
                defaults, *before, branch = step.detail[0].body
                (setting,), (taken,) = defaults.detail, branch.detail
                self._keep_in_record(queue, setting.body, [*setting.body, *taken.body, *body])
                self._queues.append(own := _Queue(self._setup, self._lanes))
                visiting = _visiting(own, branch.inputs[0], self._record)
                self._add_passes(queue, visits, waiting + setting.body + before + visiting)
                self._plan(queue, own, taken.body)
                waiting = []
            elif step not in self._recalls:
                waiting.append(step)
        self._add_passes(queue, visits, waiting)

    def _keep_in_record(self, queue: _Queue, sets: list[Node], steps: list[Node]) -> None:
        """The variables that a branch gives its results in have to last from pass to pass."""
        variables = {node.inputs[0] for node in sets if node.op == "set"}
        for step in steps:
            if step.op in ("get", "set") and step.inputs[0] in variables:
                step.op = "load" if step.op == "get" else "store"
                step.detail = queue.place(step.inputs[0])
                step.inputs = self._record, *step.inputs[1:]

    def _add_passes(self, queue: _Queue, visits: _Queue | None, steps: list[Node]) -> None:
        """Each loads what it needs from the earlier ones just before its first use."""

        def fetched(node: Node) -> Node:
            node = _unpinned(node)
            if node not in loaded and (node in self._earlier or node in self._recalls):
                recall = None if node in queue.offsets else self._recalls.get(node)
                start, offset = recall or (record, queue.place(node))
                loaded[node] = block.add("load", fetched(start), like=node, detail=offset)
            return loaded.get(node, node)

        for group in _cut([step for step in steps if step.op != "pin"]):
            block = _Steps()
            record = block.add("get", self._cursor)
            record = block.add("load", record, detail=0) if visits else record
            loaded = {self._record: record}
            for step in group:
                for node in _within(step):
                    node.inputs = tuple(map(fetched, node.inputs))
                block.body.append(step)
            self._earlier.update(group)
            self._passes.append(_Pass(queue, visits, block, record))

    def _round_of(self, each: _Pass) -> Block:
        """One pass, which saves what later ones need."""
        block, walked, cursor = _Steps(), each.visits or each.queue, each.steps.body[0]
        for step in each.steps.body:
            block.body.append(step)
            if step in each.queue.offsets:
                block.add("store", each.record, step, detail=each.queue.offsets[step])
        following = block.add("add", cursor, walked.record_size)
        block.add("set", self._cursor, following)
        block.add("repeat", block.add("below", following, block.add("get", walked.end), like=BOOL))
        return block


def _is_long_branch(step: Node) -> bool:
    """Whether it is what `only_where` leaves: a group that sets defaults, and ends with an `if`."""
    if step.op != "group" or _length(step) < _LONG_BRANCH:
        return False
    first, last = step.detail[0].body[0], step.detail[0].body[-1]
    has_shape = first.op == "group" and last.op == "if" and len(last.detail) == 1
    return has_shape and not _is_tied(*last.detail)


def _visiting(visits: _Queue, is_taken: Node, record: Node) -> list[Node]:
    """Steps that add a record's address to a branch's queue, if the branch is taken."""
    steps = _Steps()
    end = steps.add("get", visits.end)
    steps.add("store", end, record, detail=visits.place(record))
    further = steps.add("add", end, visits.record_size)
    steps.add("set", visits.end, steps.add("select", is_taken, further, end))
    return steps.body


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


def _cut(steps: list[Node]) -> list[list[Node]]:
    """Cut the steps into passes of about `_PASS_LENGTH`, where few values cross."""
    spans: dict[Node, list[int]] = {}
    for number, step in enumerate(steps):
        spans[step] = [number, number]
        for read in (_unpinned(read) for node in _within(step) for read in node.inputs):
            if read in spans or read.op == "variable":
                spans.setdefault(read, [number, number])[1] = number
    crossing = np.zeros(len(steps) + 1)
    for node, (first, last) in spans.items():
        crossing[first + 1 : last + 1] += np.inf if node.op in _STAYS_IN_ITS_PASS else 1
    cuts = [0]
    while (lengths := _lengths_from(cuts[-1], steps))[-1] > 1.3 * _PASS_LENGTH:
        costs = crossing + abs(lengths - _PASS_LENGTH) / 4
        cuts.append(int(np.where(lengths > _PASS_LENGTH / 2, costs, np.inf).argmin()))
    return [steps[a:b] for a, b in pairwise([*cuts, len(steps)]) if a < b]


def _lengths_from(first: int, steps: list[Node]) -> Any:
    """For each end, the length of a pass from `first`: its operations or its longest chain."""
    lengths, operations, longest = np.zeros(len(steps) + 1), 0, 0.0
    ready: dict[Node, float] = {}
    for end, step in enumerate(steps[first:], first + 1):
        operations += _length(step)
        waited = max((ready.get(_unpinned(read), 0) for read in step.inputs), default=0)
        ready[step] = waited + _LATENCIES.get(step.op, 4)
        longest = max(longest, ready[step])
        lengths[end] = max(operations, longest)
    return lengths


def _length(step: Node) -> int:
    return sum(_WEIGHTS.get(node.op, 1) for node in _within(step) if node.is_vector)


def _within(step: Node) -> Iterator[Node]:
    yield step
    for block in blocks_of(step):
        yield from walk(block)


def _unpinned(node: Node) -> Node:
    return _unpinned(*node.inputs) if node.op == "pin" else node
