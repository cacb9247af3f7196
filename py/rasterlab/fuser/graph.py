"""The record of a trace: nested blocks of nodes, each node a few WebAssembly instructions.

A node goes into the outermost block in which its inputs exist, and equal nodes are made once. So
whatever does not change within a loop is computed before it, with no optimizing pass.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from typing import Literal

from . import wasm

LANES = 4
VECTOR_BYTES = 16

Kind = Literal["function", "count", "lanes", "if", "changed"]


class Untraceable(Exception):
    """The function does something that only numpy can do."""


@dataclass(eq=False, slots=True)
class Node:
    """Code that leaves one value in a local variable or, if `type` is None, stores to memory."""

    type: bytes | None
    code: "Code"
    block: "Block"

    @property
    def is_alias(self) -> bool:
        """Whether this only gives another node a place in a different block."""
        return len(self.code) == 1 and isinstance(self.code[0], Node)

    @property
    def source(self) -> "Node":
        first = self.code[0] if len(self.code) == 1 else None
        return first.source if isinstance(first, Node) else self


@dataclass(frozen=True, slots=True)
class Assign:
    """In code: pop a value into the variable of `node`."""

    node: Node


Code = tuple[bytes | Node | Assign, ...]
"""Instructions in stack order. A node stands for reading its variable."""


@dataclass(eq=False, slots=True)
class Block:
    """The body of a loop or an `if`, between the code that opens and closes it."""

    kind: Kind
    depth: int
    mask: Node | None = None
    """The lanes that stand for real elements."""
    opening: Code = ()
    closing: Code = ()
    body: "list[Node | Block]" = field(default_factory=list)

    @property
    def is_uniform(self) -> bool:
        """Whether all four lanes hold the same in every node of this block."""
        return self.kind in ("function", "lanes")


def reads(code: Code) -> Iterator[Node]:
    return (item for item in code if isinstance(item, Node))


def writes(code: Code) -> Iterator[Node]:
    return (item.node for item in code if isinstance(item, Assign))


class Graph:
    """One kernel being traced. Its only parameter is the address of its arguments."""

    def __init__(self, argument_bytes: int) -> None:
        self.root = self.innermost = Block("function", depth=0)
        self.frame_bytes = argument_bytes
        self._known: dict[tuple[object, ...], Node] = {}
        self.frame = self.node(wasm.I32, wasm.get(0))

    def node(
        self,
        type_: bytes,
        *code: bytes | Node | Assign,
        block: Block | None = None,
        version: int = 0,
    ) -> Node:
        """The node that computes `code`. Loads of one address differ by `version` of the memory."""
        key = (code, block, version)
        if key not in self._known:
            if block is None:
                block = self.root
                for item in code:
                    if isinstance(item, Node) and item.block.depth > block.depth:
                        block = item.block
            self._known[key] = Node(type_, code, block)
            block.body.append(self._known[key])
        return self._known[key]

    def vector(self, *code: bytes | Node) -> Node:
        return self.node(wasm.V128, *code)

    def variable(self, type_: bytes, block: Block) -> Node:
        """A variable that is set by `Assign` alone."""
        return Node(type_, (), block)

    def store(self, *code: bytes | Node | Assign) -> None:
        """Code that runs for its effect, at the present point of the innermost block."""
        self.innermost.body.append(Node(None, code, self.innermost))

    def reserve(self, size: int) -> int:
        """The offset of `size` bytes of scratch memory, past the arguments."""
        self.frame_bytes += size
        return self.frame_bytes - size

    def block(self, kind: Kind) -> Block:
        return Block(kind, self.innermost.depth + 1, self.innermost.mask)

    @contextmanager
    def inside(self, block: Block) -> Iterator[None]:
        outer, self.innermost = self.innermost, block
        try:
            yield
        finally:
            self.innermost = outer
        outer.body.append(block)  # only now, so that all that was hoisted comes before it


tracing: ContextVar[Graph | None] = ContextVar("tracing", default=None)


def current() -> Graph:
    """The graph being traced."""
    graph = tracing.get()
    if graph is None:
        raise Untraceable("a traced value was kept after its trace")
    return graph
