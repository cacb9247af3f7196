"""Write a graph as LLVM's text: `i8 @run(ptr %frame)`. See https://llvm.org/docs/LangRef.html

No operation has a fast-math flag, so LLVM keeps to IEEE 754 and fuses no multiply with an add.
"""

import struct
from collections.abc import Iterable
from itertools import count

from .fission import split_long_loops
from .ir import ADDRESS, BOOL, FLOAT32, FLOAT64, INT32, INT64, Block, Graph, Node

_TYPES = {BOOL: "i1", INT32: "i32", INT64: "i64", FLOAT32: "float", FLOAT64: "double"}
_SUFFIXES = _TYPES | {FLOAT32: "f32", FLOAT64: "f64"}
_WORD = _TYPES[ADDRESS]

# fmt: off
_FOR_INTS = {
    "div": "sdiv", "shr": "ashr",
    "eq": "icmp eq", "ne": "icmp ne", "lt": "icmp slt", "le": "icmp sle", "below": "icmp ult",
}
_FOR_FLOATS = {
    "add": "fadd", "sub": "fsub", "mul": "fmul", "div": "fdiv", "neg": "fneg",
    "eq": "fcmp oeq", "ne": "fcmp une", "lt": "fcmp olt", "le": "fcmp ole",
}
_INTRINSICS = {
    "abs": "fabs", "sqrt": "sqrt", "floor": "floor", "ceil": "ceil", "trunc": "trunc",
    "rint": "nearbyint",
}
# fmt: on


def module_of(graph: Graph, result: Node, lanes: int) -> str:
    split_long_loops(graph, lanes)
    writer = _Writer(lanes)
    writer.block(graph.entry)
    writer.lines.append(f"ret i8 {writer.assign(f'zext {writer.typed(result)} to i8')}")
    width = f'"min-legal-vector-width"="{32 * lanes}" "prefer-vector-width"="{32 * lanes}"'
    head = f"define i8 @run(ptr %frame) nounwind {width} {{"
    return "\n".join([*writer.declarations, head, *writer.slots, *writer.lines, "}"])


class _Writer:
    """Has a method for each operation, which writes its lines and gives the name of its value."""

    def __init__(self, lanes: int) -> None:
        self.lanes = lanes
        self.lines: list[str] = []
        self.slots: list[str] = []
        self.declarations: dict[str, None] = {}
        self._names: dict[Node, str] = {}
        self._parts: dict[Node, list[str]] = {}
        self._loops: list[str] = []
        self._numbers = count()

    def block(self, block: Block) -> None:
        for node in block.body:
            self._names[node] = getattr(self, "_" + node.op, self._instruction)(node, *node.inputs)

    def type(self, node: Node) -> str:
        return f"<{self.lanes} x {_TYPES[node.dtype]}>" if node.is_vector else _TYPES[node.dtype]

    def typed(self, node: Node) -> str:
        return f"{self.type(node)} {self._names[node]}"

    def assign(self, text: str, lines: list[str] | None = None) -> str:
        name = f"%v{next(self._numbers)}"
        (self.lines if lines is None else lines).append(f"{name} = {text}")
        return name

    def call(self, result: str, name: str, *typed: str) -> str:
        types = ", ".join(argument.rpartition(" ")[0] for argument in typed)
        self.declarations[f"declare {result} @llvm.{name}({types})"] = None
        return f"call {result} @llvm.{name}({', '.join(typed)})"

    def suffix(self, node: Node) -> str:
        return f"v{self.lanes}" * node.is_vector + _SUFFIXES[node.dtype]

    def shuffle(self, size: int, element: str, a: str, b: str, picks: Iterable[int]) -> str:
        mask = [f"i32 {pick}" for pick in picks]
        vectors = f"<{size} x {element}> {a}, <{size} x {element}> {b}"
        return self.assign(f"shufflevector {vectors}, <{len(mask)} x i32> <{', '.join(mask)}>")

    # Values

    def _constant(self, node: Node) -> str:
        if node.dtype.kind == "f":  # even a float is spelled as the bits of a double
            return "0x" + struct.pack(">d", node.number).hex()
        return str(int(node.number))

    def _lanes(self, _: Node) -> str:
        return str(self.lanes)

    def _iota(self, _: Node) -> str:
        values = ", ".join(f"i32 {lane}" for lane in range(self.lanes))
        return self.assign(f"add <{self.lanes} x i32> <{values}>, zeroinitializer")

    def _splat(self, node: Node, value: Node) -> str:
        first = self.assign(f"insertelement {self.type(node)} poison, {self.typed(value)}, i32 0")
        return self.shuffle(self.lanes, _TYPES[node.dtype], first, "poison", [0] * self.lanes)

    def _pin(self, _: Node, value: Node) -> str:
        return self._names[value]

    def _instruction(self, node: Node, *inputs: Node) -> str:
        if node.op in _INTRINSICS:
            name = f"{_INTRINSICS[node.op]}.{self.suffix(node)}"
            return self.assign(self.call(self.type(node), name, *map(self.typed, inputs)))
        return self.apply(node.op, inputs[0], *(self._names[value] for value in inputs))

    def apply(self, op: str, like: Node, *names: str) -> str:
        kind = self.type(like)
        if op in ("min", "max"):
            a, b = names
            is_b = self.apply("lt", like, *((b, a) if op == "min" else (a, b)))
            return self.assign(f"select <{self.lanes} x i1> {is_b}, {kind} {b}, {kind} {a}")
        instruction = (_FOR_FLOATS if like.dtype.kind == "f" else _FOR_INTS).get(op, op)
        return self.assign(f"{instruction} {kind} {', '.join(names)}")

    def _select(self, _: Node, *inputs: Node) -> str:
        return self.assign(f"select {', '.join(map(self.typed, inputs))}")

    def _view(self, node: Node, value: Node) -> str:
        return self.assign(f"bitcast {self.typed(value)} to {self.type(node)}")

    def _convert(self, node: Node, value: Node) -> str:
        is_wider = node.dtype.itemsize > value.dtype.itemsize
        instruction = {
            "ii": "sext" if is_wider else "trunc",
            "ff": "fpext" if is_wider else "fptrunc",
            "if": "sitofp",
            "fi": "fptosi",
        }[value.dtype.kind + node.dtype.kind]
        converted = self.assign(f"{instruction} {self.typed(value)} to {self.type(node)}")
        is_risky = instruction == "fptosi"  # out of range it gives poison, which would spread
        return self.assign(f"freeze {self.type(node)} {converted}") if is_risky else converted

    def _saturate(self, node: Node, value: Node) -> str:
        name = f"fptosi.sat.{self.suffix(node)}.{self.suffix(value)}"
        return self.assign(self.call(self.type(node), name, self.typed(value)))

    # Across the lanes

    def _packed(self, mask: Node) -> str:
        return f"i{self.lanes} " + self.assign(f"bitcast {self.typed(mask)} to i{self.lanes}")

    def _any(self, _: Node, mask: Node) -> str:
        return self.assign(f"icmp ne {self._packed(mask)}, 0")

    def _all(self, _: Node, mask: Node) -> str:
        return self.assign(f"icmp eq {self._packed(mask)}, -1")

    def _bits(self, _: Node, mask: Node) -> str:
        return self.assign(f"zext {self._packed(mask)} to i32")

    def _lowest_bit(self, _: Node, bits: Node) -> str:
        return self.assign(self.call("i32", "cttz.i32", self.typed(bits), "i1 true"))

    def _distances(self) -> list[int]:
        return [1 << n for n in range(self.lanes.bit_length() - 1)]

    def _running_sum(self, node: Node, value: Node) -> str:
        total, lanes = self._names[value], self.lanes
        for distance in self._distances():
            picks = range(lanes - distance, 2 * lanes - distance)
            earlier = self.shuffle(lanes, "i32", "zeroinitializer", total, picks)
            total = self.apply("add", node, total, earlier)
        return total

    def _fold_lanes(self, node: Node, value: Node) -> str:
        total = self._names[value]
        for distance in self._distances():
            picks = (lane ^ distance for lane in range(self.lanes))
            other = self.shuffle(self.lanes, _TYPES[node.dtype], total, "poison", picks)
            total = self.apply(node.detail, value, total, other)
        return self.assign(f"extractelement {self.type(value)} {total}, i32 0")

    # Memory

    def _frame(self, _: Node) -> str:
        return self.assign(f"ptrtoint ptr %frame to {_WORD}")

    def slot(self, kind: str) -> tuple[str, str]:
        """Room on the stack: a pointer, and that as an address."""
        pointer = self.assign(f"alloca {kind}, align 64", self.slots)
        return pointer, self.assign(f"ptrtoint ptr {pointer} to {_WORD}", self.slots)

    def _scratch(self, node: Node) -> str:
        return self.slot(f"[{node.detail} x i8]")[1]

    def _spill(self, _: Node, value: Node) -> str:
        pointer, address = self.slot(self.type(value))
        self.lines.append(f"store {self.typed(value)}, ptr {pointer}")
        return address

    def pointer(self, address: str, offset: int) -> str:
        start = self.assign(f"inttoptr {_WORD} {address} to ptr")
        return "ptr " + self.assign(f"getelementptr i8, ptr {start}, i32 {offset}")

    def _load(self, node: Node, address: Node) -> str:
        pointer = self.pointer(self._names[address], node.detail)
        return self.assign(f"load {self.type(node)}, {pointer}, align 1")

    def _store(self, node: Node, address: Node, value: Node, mask: Node | None = None) -> None:
        operands = self.typed(value), self.pointer(self._names[address], node.detail)
        if mask is None:
            self.lines.append(f"store {', '.join(operands)}, align 1")
        else:
            name = f"masked.store.{self.suffix(value)}.p0"
            self.lines.append(self.call("void", name, *operands, "i32 1", self.typed(mask)))

    def spilled(self, spill: Node, lane: int) -> str:
        """One lane, which is quicker to load than to take out of a wide vector."""
        (vector,) = spill.inputs
        pointer = self.pointer(self._names[spill], lane * vector.dtype.itemsize)
        return self.assign(f"load {_TYPES[vector.dtype]}, {pointer}")

    def _gather(self, node: Node, start: Node, offsets: Node) -> None:
        """Load a piece of each lane's row, and turn the rows into columns."""
        (offset, columns), element = node.detail, _TYPES[node.dtype]
        first, pieces = self.pointer(self._names[start], offset), []
        for lane in range(self.lanes):
            step = self.assign(f"zext i32 {self.spilled(offsets, lane)} to i64")
            at = self.assign(f"getelementptr i8, {first}, i64 {step}")
            pieces.append(self.assign(f"load <{columns} x {element}>, ptr {at}, align 1"))
        vectors = [self.joined(pieces[n::columns], columns, element) for n in range(columns)]
        self._parts[node] = self.transposed(vectors, element)

    def _part(self, node: Node, gather: Node) -> str:
        return self._parts[gather][node.detail]  # type: ignore[no-any-return]

    def _scatter(self, node: Node, addresses: Node, *values: Node) -> None:
        columns, element = len(values), _TYPES[values[0].dtype]
        vectors = self.transposed([self._names[value] for value in values], element)
        for lane in range(self.lanes):
            pointer = self.pointer(self.spilled(addresses, lane), node.detail)
            picks = range(lane - lane % columns, lane - lane % columns + columns)
            piece = self.shuffle(self.lanes, element, vectors[lane % columns], "poison", picks)
            self.lines.append(f"store <{columns} x {element}> {piece}, {pointer}, align 1")

    def joined(self, pieces: list[str], size: int, element: str) -> str:
        while len(pieces) > 1:
            pairs = zip(pieces[::2], pieces[1::2], strict=True)
            pieces = [self.shuffle(size, element, a, b, range(2 * size)) for a, b in pairs]
            size *= 2
        return pieces[0]

    def transposed(self, vectors: list[str], element: str) -> list[str]:
        """Turn over each square of n lanes in n vectors, by interleaving them log2(n) times."""
        size, lanes = len(vectors), self.lanes
        low = [at - at % size + at % size // 2 + at % 2 * lanes for at in range(lanes)]
        for _ in range(size.bit_length() - 1):
            vectors = [
                self.shuffle(lanes, element, a, b, (pick + shift for pick in low))
                for a, b in zip(vectors, vectors[size // 2 :], strict=False)
                for shift in (0, size // 2)
            ]
        return vectors

    # Control

    def _variable(self, node: Node) -> str:
        return self.assign(f"alloca {self.type(node)}", self.slots)

    def _get(self, node: Node, variable: Node) -> str:
        return self.assign(f"load {self.type(node)}, ptr {self._names[variable]}")

    def _set(self, _: Node, variable: Node, value: Node) -> None:
        self.lines.append(f"store {self.typed(value)}, ptr {self._names[variable]}")

    def _group(self, node: Node) -> None:
        self.block(*node.detail)

    def _if(self, node: Node, condition: Node) -> None:
        *labels, end = (f"b{next(self._numbers)}" for _ in range(len(node.detail) + 1))
        yes, no, *_ = *labels, end
        self.lines.append(f"br {self.typed(condition)}, label %{yes}, label %{no}")
        for label, block in zip(labels, node.detail, strict=True):
            self.lines.append(f"{label}:")
            self.block(block)
            self.lines.append(f"br label %{end}")
        self.lines.append(f"{end}:")

    def _loop(self, node: Node) -> None:
        self._loops.append(top := f"b{next(self._numbers)}")
        self.lines += (f"br label %{top}", f"{top}:")
        self.block(*node.detail)

    def _repeat(self, _: Node, condition: Node) -> None:
        top, end = self._loops.pop(), f"b{next(self._numbers)}"
        self.lines += (f"br {self.typed(condition)}, label %{top}, label %{end}", f"{end}:")
