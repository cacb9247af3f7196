"""Write a graph out as a module, leaving out every node that no store depends on."""

from . import fission, wasm
from .graph import Assign, Block, Code, Graph, Node, reads


def module_of(graph: Graph) -> bytes:
    """The bytes of a module whose function `run` does what was traced."""
    _prune(graph.root, set())
    local_of: dict[Node, int] = {}

    def local(node: Node) -> int:
        return local_of.setdefault(node, len(local_of) + 1)  # local 0 is the parameter

    def encode(item: bytes | Node | Assign) -> bytes:
        if isinstance(item, Node):
            return wasm.get(local(item))
        return wasm.set_(local(item.node)) if isinstance(item, Assign) else item

    body = b"".join(map(encode, _code_of(graph.root, graph)))
    return wasm.module([node.type for node in local_of if node.type], body)


def _prune(block: Block, needed: set[Node]) -> None:
    """Working backwards, drop the nodes that nothing later reads."""
    kept = []
    needed.update(reads(block.closing))
    for entry in reversed(block.body):
        if isinstance(entry, Block):
            _prune(entry, needed)
        elif entry.type is None or entry in needed:
            needed.update(reads(entry.code))
        else:
            continue
        kept.append(entry)
    needed.update(reads(block.opening))
    block.body = kept[::-1]


def _code_of(entry: Node | Block, graph: Graph) -> Code:
    if isinstance(entry, Node):
        if entry.is_alias:
            return ()
        code = _resolved(entry.code)
        return code if entry.type is None else (*code, Assign(entry))
    opening, closing = _resolved(entry.opening), _resolved(entry.closing)
    last = fission.long_tail_of(entry)
    head = [item for part in entry.body if part is not last for item in _code_of(part, graph)]
    if last is None:
        return (*opening, *head, *closing)
    steps = [
        fission.Step(code, isinstance(part, Block) and part.kind == "changed")
        for part in last.body
        if (code := _code_of(part, graph))
    ]
    parts = opening, tuple(head), closing
    return tuple(fission.in_passes(graph, entry, parts, _resolved(last.opening), steps))


def _resolved(code: Code) -> Code:
    return tuple(item.source if isinstance(item, Node) else item for item in code)
