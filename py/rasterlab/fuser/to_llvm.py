"""Write a graph as LLVM's text: `i8 @run(ptr %frame)`.

No operation has a fast-math flag, so LLVM keeps to IEEE 754 and fuses no multiply with an add.
"""

import struct
from functools import partial

from .fission import split_long_loops
from .ir import Block, Graph, Node
from .llvm import TYPES, WORD
from .llvm_rows import RowWriter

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


def module_of(graph: Graph, result: Node, lanes: int, has_avx512: bool = False) -> str:
    split_long_loops(graph, lanes)
    writer = _LlvmWriter(lanes, has_avx512)
    writer.block(graph.entry)
    writer.lines.append(f"ret i8 {writer.assign(f'zext {writer.typed(result)} to i8')}")
    width = f'"min-legal-vector-width"="{32 * lanes}" "prefer-vector-width"="{32 * lanes}"'
    head = f"define i8 @run(ptr %frame) nounwind {width} {{"
    return "\n".join([*writer.declarations, head, *writer.slots, *writer.lines, "}"])


class _LlvmWriter(RowWriter):
    """Has a method for each operation, which writes its lines and gives the name of its value."""

    def block(self, block: Block) -> None:
        for node in block.body:
            self.names[node] = getattr(self, "_" + node.op, self._instruction)(node, *node.inputs)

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
        return self.shuffle(self.lanes, TYPES[node.dtype], first, "poison", [0] * self.lanes)

    def _pin(self, _: Node, value: Node) -> str:
        return self.names[value]

    def _instruction(self, node: Node, *inputs: Node) -> str:
        if node.op in _INTRINSICS:
            name = f"{_INTRINSICS[node.op]}.{self.suffix(node)}"
            return self.assign(self.call(self.type(node), name, *map(self.typed, inputs)))
        return self.apply(node.op, inputs[0], *(self.names[value] for value in inputs))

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

    def _bits(self, _: Node, mask: Node) -> str:
        return self.bits_of(self.names[mask])

    def _any(self, node: Node, mask: Node) -> str:
        return self.assign(f"icmp ne i32 {self._bits(node, mask)}, 0")

    def _all(self, node: Node, mask: Node) -> str:
        return self.assign(f"icmp eq i32 {self._bits(node, mask)}, {2**self.lanes - 1}")

    def _lowest_bit(self, _: Node, bits: Node) -> str:
        return self.assign(self.call("i32", "cttz.i32", self.typed(bits), "i1 true"))

    def _distances(self) -> list[int]:
        return [1 << n for n in range(self.lanes.bit_length() - 1)]

    def _running_sum(self, node: Node, value: Node) -> str:
        total, lanes = self.names[value], self.lanes
        for distance in self._distances():
            picks = range(lanes - distance, 2 * lanes - distance)
            earlier = self.shuffle(lanes, "i32", "zeroinitializer", total, picks)
            total = self.apply("add", node, total, earlier)
        return total

    def _fold_lanes(self, node: Node, value: Node) -> str:
        total = self.names[value]
        for distance in self._distances():
            picks = (lane ^ distance for lane in range(self.lanes))
            other = self.shuffle(self.lanes, TYPES[node.dtype], total, "poison", picks)
            total = self.apply(node.detail, value, total, other)
        return self.assign(f"extractelement {self.type(value)} {total}, i32 0")

    # Memory

    def _frame(self, _: Node) -> str:
        return self.assign(f"ptrtoint ptr %frame to {WORD}")

    def _scratch(self, node: Node) -> str:
        return self.slot(f"[{node.detail} x i8]")[1]

    def _spill(self, _: Node, value: Node) -> str:
        pointer, address = self.slot(self.type(value))
        self.lines.append(f"store {self.typed(value)}, ptr {pointer}")
        return address

    def _load(self, node: Node, address: Node) -> str:
        pointer = self.pointer(self.names[address], node.detail)
        return self.assign(f"load {self.type(node)}, {pointer}, align 1")

    def _store(self, node: Node, address: Node, value: Node, mask: Node | None = None) -> None:
        operands = self.typed(value), self.pointer(self.names[address], node.detail)
        if mask is None:
            self.lines.append(f"store {', '.join(operands)}, align 1")
        else:
            name = f"masked.store.{self.suffix(value)}.p0"
            self.lines.append(self.call("void", name, *operands, "i32 1", self.typed(mask)))

    # Control

    def _variable(self, node: Node) -> str:
        return self.assign(f"alloca {self.type(node)}", self.slots)

    def _get(self, node: Node, variable: Node) -> str:
        return self.assign(f"load {self.type(node)}, ptr {self.names[variable]}")

    def _set(self, _: Node, variable: Node, value: Node) -> None:
        self.lines.append(f"store {self.typed(value)}, ptr {self.names[variable]}")

    def _group(self, node: Node) -> None:
        self.block(*node.detail)

    def _if(self, node: Node, condition: Node) -> None:
        self.branch(self.names[condition], *(partial(self.block, block) for block in node.detail))

    def _loop(self, node: Node) -> None:
        self.loops.append(top := f"b{next(self.numbers)}")
        self.lines += (f"br label %{top}", f"{top}:")
        self.block(*node.detail)

    def _repeat(self, _: Node, condition: Node) -> None:
        top, end = self.loops.pop(), f"b{next(self.numbers)}"
        self.lines += (f"br {self.typed(condition)}, label %{top}, label %{end}", f"{end}:")
