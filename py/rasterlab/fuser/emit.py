"""Write a graph out as a module, leaving out every node that no store depends on."""

from collections.abc import Iterator

from . import wasm
from .graph import Assign, Block, Code, Graph, Node


def module_of(graph: Graph) -> bytes:
    """The bytes of a module whose function `run` does what was traced."""
    needed = _needed_nodes(graph.root)
    local_of: dict[Node, int] = {}

    def local(node: Node) -> int:
        return local_of.setdefault(node, len(local_of) + 1)  # local 0 is the parameter

    def encode(item: bytes | Node | Assign) -> bytes:
        if isinstance(item, Node):
            return wasm.get(local(item))
        return wasm.set_(local(item.node)) if isinstance(item, Assign) else item

    body = b"".join(
        encode(item) for node, code in _in_order(graph.root) if node is None or node in needed
        for item in code
    )  # fmt: skip
    return wasm.module([node.type for node in local_of if node.type], body)


def _in_order(block: Block) -> Iterator[tuple[Node | None, Code]]:
    """Each piece of code with the node that it computes, or with None if it must always run."""
    yield None, block.opening
    for entry in block.body:
        if isinstance(entry, Block):
            yield from _in_order(entry)
        elif entry.type is None:
            yield None, entry.code
        else:
            yield entry, (*entry.code, Assign(entry))
    yield None, block.closing


def _needed_nodes(root: Block) -> set[Node]:
    needed: set[Node] = set()
    for node, code in reversed(list(_in_order(root))):
        if node is None or node in needed:
            needed.update(item for item in code if isinstance(item, Node))
    return needed
