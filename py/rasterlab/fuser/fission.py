"""Split one long loop body into several short passes over a small queue.

Shading four pixels is a chain of several hundred instructions, each waiting for the one before. A
processor can't see far enough ahead to start on the next four meanwhile, but it easily overlaps the
rounds of a short loop. The order is that of numpy too, which takes each step for a whole chunk.
"""

from collections.abc import Iterator, Sequence

from . import wasm
from .graph import VECTOR_BYTES, Assign, Block, Code, Graph, Node, reads, writes
from .wasm import END, I32, I32_ADD, I32_AND, I32_LT_U, IF, LOOP, NO_RESULT, REPEAT_IF, i32

QUEUE_LENGTH = 32
PASS_DEPTH = 12
"""The longest chain of dependent nodes in one pass."""
_LONG_BODY = 100


def long_tail_of(loop: Block) -> Block | None:
    """The block at the end of `loop` that is worth splitting, if there is one."""
    last = loop.body[-1] if loop.kind == "count" and loop.body else None
    if not isinstance(last, Block) or last.kind != "if":
        return None
    inside = list(_all_within(last))
    has_loop = any(isinstance(entry, Block) and entry.kind != "if" for entry in inside)
    return last if len(inside) > _LONG_BODY and not has_loop else None


def in_passes(
    graph: Graph, loop: Block, parts: tuple[Code, Code, Code], test: Code, steps: Sequence[Code]
) -> Code:
    """A loop that queues the rounds that pass `test`, and does their `steps` when the queue fills.

    `parts` are the loop's opening, its body before the test, and its closing.
    """
    opening, head, closing = parts
    passes = _grouped_by_depth(steps)
    pass_of = {node: n for n, group in enumerate(passes) for step in group for node in writes(step)}
    pass_of |= dict.fromkeys(writes((*head, *closing)), -1)
    slots: dict[Node, int] = {}
    for n, group in enumerate(passes):
        for node in (node for step in group for node in reads(step) if pass_of.get(node, n) < n):
            slots.setdefault(node, VECTOR_BYTES * len(slots))
    record = VECTOR_BYTES * len(slots)
    offset = graph.reserve(record * QUEUE_LENGTH + VECTOR_BYTES) + VECTOR_BYTES - 1
    start, end, cursor, has_more = (graph.variable(I32, loop) for _ in range(4))

    def saves(at: Node, code: Code) -> Iterator[bytes | Node]:
        for node in dict.fromkeys(writes(code)):
            if node in slots:
                yield from (at, node, wasm.store(node.type, slots[node]))

    code: list[bytes | Node | Assign] = []
    code += [graph.frame, i32(offset), I32_ADD, i32(-VECTOR_BYTES), I32_AND, Assign(start)]
    code += [*opening, start, Assign(end), LOOP, NO_RESULT, *head]
    code += [*test, *saves(end, (*head, *closing)), end, i32(record), I32_ADD, Assign(end), END]
    advance = closing[: closing.index(REPEAT_IF)]
    has_room = (end, start, i32(record * QUEUE_LENGTH), I32_ADD, I32_LT_U)
    code += [*advance, Assign(has_more), has_more, *has_room, I32_AND, REPEAT_IF, END]

    code += [start, end, I32_LT_U, IF, NO_RESULT]
    for n, group in enumerate(passes):
        code += [start, Assign(cursor), LOOP, NO_RESULT]
        reloaded: dict[object, Node] = {}
        for step in group:
            for node in reads(step):
                if pass_of.get(node, n) < n and node not in reloaded:
                    reloaded[node] = Node(node.type, (), loop)
                    code += [cursor, wasm.load(node.type, slots[node]), Assign(reloaded[node])]
            code += [*(reloaded.get(item, item) for item in step), *saves(cursor, step)]
        code += [
            cursor,
            i32(record),
            I32_ADD,
            Assign(cursor),
            cursor,
            end,
            I32_LT_U,
            REPEAT_IF,
            END,
        ]
    return (*code, END, has_more, *closing[len(advance) :])


def _grouped_by_depth(steps: Sequence[Code]) -> list[list[Code]]:
    """Put each step in the first pass in which its inputs are ready."""
    ready: dict[Node, int] = {}
    passes: dict[int, list[Code]] = {}
    # Stores must keep their order, so all from the first one on goes last.
    first_store = next(n for n, step in enumerate([*steps, ()]) if not step or _stores(step))
    for step in steps[:first_store]:
        depth = max((ready.get(node, 0) for node in reads(step)), default=0)
        passes.setdefault(depth // PASS_DEPTH, []).append(step)
        for node in writes(step):
            ready[node] = depth + (node.type != I32)  # an address stays with its load
    groups = [passes[n] for n in sorted(passes)] or [[]]
    groups[-1] += steps[first_store:]
    return groups


def _all_within(block: Block) -> Iterator[Node | Block]:
    for entry in block.body:
        yield entry
        if isinstance(entry, Block):
            yield from _all_within(entry)


def _stores(code: Code) -> bool:
    return any(isinstance(item, bytes) and item.startswith(wasm.VECTOR_STORES) for item in code)
