"""Split one long loop body into several short passes over a small queue.

Shading four pixels is a chain of several hundred instructions, each waiting for the one before. A
processor can't see far enough ahead to start on the next four meanwhile, but it easily overlaps the
rounds of a short loop. The order is that of numpy too, which takes each step for a whole chunk.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from . import wasm
from .graph import VECTOR_BYTES, Assign, Block, Code, Graph, Node, reads, writes
from .wasm import END, I32, I32_ADD, I32_AND, I32_LT_U, IF, LOOP, NO_RESULT, REPEAT_IF, i32

QUEUE_LENGTH = 32
PASS_DEPTH = 8
"""The longest chain of dependent nodes in one pass."""
_LONG_BODY = 100

Items = Iterator[bytes | Node | Assign]


class Step(NamedTuple):
    """A node, or a whole block, of the long body."""

    code: Code
    is_if_changed: bool


def long_tail_of(loop: Block) -> Block | None:
    """The block at the end of `loop` that is worth splitting, if there is one."""
    last = loop.body[-1] if loop.kind == "count" and loop.body else None
    if not isinstance(last, Block) or last.kind != "if":
        return None
    inside = list(_all_within(last))
    has_loop = any(isinstance(part, Block) and part.kind in ("count", "lanes") for part in inside)
    return last if len(inside) > _LONG_BODY and not has_loop else None


def in_passes(
    graph: Graph, loop: Block, parts: tuple[Code, Code, Code], test: Code, steps: Sequence[Step]
) -> Items:
    """A loop that queues the rounds that pass `test`, and does their `steps` when the queue fills.

    `parts` are the loop's opening, its body before the test, and its closing.
    """
    opening, head, closing = parts
    queue = _Queue(graph, loop, _grouped_by_depth(steps), (*head, *closing))
    start, end, has_more = queue.start, queue.end, graph.variable(I32, loop)
    size = queue.record_bytes * QUEUE_LENGTH
    offset = graph.reserve(size + VECTOR_BYTES) + VECTOR_BYTES - 1
    advance = closing[: closing.index(REPEAT_IF)]

    yield from (graph.frame, i32(offset), I32_ADD, i32(-VECTOR_BYTES), I32_AND, Assign(start))
    yield from (*opening, start, Assign(end), LOOP, NO_RESULT, *head, *test)
    yield from (*queue.saves(end, (*head, *closing)), *queue.next_record(end), END)
    has_room = (end, start, i32(size), I32_ADD, I32_LT_U)
    yield from (*advance, Assign(has_more), has_more, *has_room, I32_AND, REPEAT_IF, END)
    yield from (start, end, I32_LT_U, IF, NO_RESULT, *queue.drained(), END)
    yield from (has_more, *closing[len(advance) :])


class _Queue:
    """A record for each queued round, with a slot for each value that a later pass needs."""

    def __init__(self, graph: Graph, loop: Block, passes: list[list[Step]], head: Code) -> None:
        self.start, self.end, self._cursor = (graph.variable(I32, loop) for _ in range(3))
        self._passes = passes
        self._pass_of = dict.fromkeys(writes(head), -1)
        # Values that stay the same are not copied from record to record: a pointer says where.
        self._pointer_to: dict[Node, Node] = {}
        self._slots: dict[Node, int] = {}
        for number, group in enumerate(passes):
            for code, is_if_changed in group:
                for node in self._from_before(number, code):
                    self._slots.setdefault(node, VECTOR_BYTES * len(self._slots))
                self._pass_of |= dict.fromkeys(writes(code), number)
                if is_if_changed:
                    pointer = graph.variable(I32, loop)
                    self._pointer_to |= dict.fromkeys(writes(code), pointer)
        self.record_bytes = VECTOR_BYTES * len(self._slots)

    def saves(self, record: Node, code: Code) -> Items:
        for node in dict.fromkeys(writes(code)):
            if node in self._slots:
                yield from (record, node, wasm.store(node.type, self._slots[node]))

    def next_record(self, record: Node) -> Code:
        return record, i32(self.record_bytes), I32_ADD, Assign(record)

    def drained(self) -> Items:
        cursor = self._cursor
        for number, group in enumerate(self._passes):
            yield from (self.start, Assign(cursor), LOOP, NO_RESULT)
            loaded: dict[object, Node] = {}
            for step in group:
                for node in self._from_before(number, step.code):
                    if node not in loaded:
                        record = loaded.get(self._pointer_to.get(node), cursor)
                        loaded[node] = Node(node.type, (), node.block)
                        yield from (
                            record,
                            wasm.load(node.type, self._slots[node]),
                            Assign(loaded[node]),
                        )
                code = tuple(loaded.get(item, item) for item in step.code)
                yield from (
                    self._if_changed(code)
                    if step.is_if_changed
                    else (*code, *self.saves(cursor, code))
                )
            yield from (*self.next_record(cursor), cursor, self.end, I32_LT_U, REPEAT_IF, END)

    def _if_changed(self, code: Code) -> Items:
        cursor, pointer, test = self._cursor, self._pointer_to[next(writes(code))], code.index(IF)
        is_first_record = (cursor, self.start, wasm.I32_SUB, wasm.I32_EQZ)
        yield from (*code[:test], *is_first_record, wasm.I32_OR, *code[test:-1])
        yield from (*self.saves(cursor, code), cursor, Assign(pointer), END)
        yield from self.saves(cursor, (Assign(pointer),))

    def _from_before(self, number: int, code: Code) -> Iterator[Node]:
        """What `code` needs from the passes before pass `number`, pointers first."""
        for node in reads(code):
            if self._pass_of.get(node, number) < number:
                yield from filter(None, (self._pointer_to.get(node), node))


def _grouped_by_depth(steps: Sequence[Step]) -> list[list[Step]]:
    """Put each step in the first pass in which its inputs are ready.

    Loads get passes of their own, in which many cache misses can be under way at once.
    """
    ready: dict[Node, int] = {}
    passes: dict[tuple[int, bool], list[Step]] = {}
    # Stores must keep their order, so all from the first one on goes last.
    first_store = [*(_does(step.code, wasm.VECTOR_STORES) for step in steps), True].index(True)
    for step in steps[:first_store]:
        depth = max((ready.get(node, 0) for node in reads(step.code)), default=0)
        is_load = step.is_if_changed or _does(step.code, wasm.VECTOR_LOADS)
        is_address = not is_load and all(node.type == I32 for node in writes(step.code))
        stage = depth // PASS_DEPTH
        passes.setdefault((stage, is_load or is_address), []).append(step)
        done = (stage + 1) * PASS_DEPTH if is_load else depth + (not is_address)
        ready |= dict.fromkeys(writes(step.code), done)
    groups = [passes[key] for key in sorted(passes)]
    if not groups or any(step.is_if_changed for step in groups[-1]):
        groups.append([])
    groups[-1] += (step._replace(is_if_changed=False) for step in steps[first_store:])
    return groups


def _all_within(block: Block) -> Iterator[Node | Block]:
    for entry in block.body:
        yield entry
        if isinstance(entry, Block):
            yield from _all_within(entry)


def _does(code: Code, instructions: tuple[bytes, ...]) -> bool:
    return any(isinstance(item, bytes) and item.startswith(instructions) for item in code)
