"""Write a graph as a WebAssembly module, whose `run(scratch, frame)` is a CPython function.

Both arguments are bytes objects, and it returns True or False. A vector is one or more registers
of 128 bits. A lane of bools is 32 bits that are all set or all clear, as comparisons give them.
"""

from collections.abc import Iterable

from . import wasm
from .fission import split_long_loops
from .ir import BOOL, COMPARISONS, FLOAT32, FLOAT64, INT32, INT64, Block, DType, Graph, Node
from .wasm import CODES, access, i32, shuffle

Code = bytes
"""Instructions that leave one value on the stack."""

_TYPES = {BOOL: "i32", INT32: "i32", INT64: "i64", FLOAT32: "f32", FLOAT64: "f64"}
_CONTENT = bytes.__basicsize__ - 1
"""Where a bytes object keeps its bytes."""
_REGISTER_BYTES = 16
_SCRATCH, _FRAME = wasm.get(0), wasm.get(1)
_AND, _OR, _BITSELECT = (CODES[f"v128.{name}"] for name in ("and", "or", "bitselect"))
_ZERO = CODES["v128.const"] + bytes(_REGISTER_BYTES)


def module_of(graph: Graph, result: Node, lanes: int) -> tuple[bytes, int]:
    """The module, and the size of the scratch memory that it needs."""
    split_long_loops(graph, lanes)
    writer = _WasmWriter(lanes)
    writer.block(graph.entry)
    writer.code += (i32(id(True)), i32(id(False)), *writer.values[result], wasm.SELECT)
    return wasm.module(writer.local_types, b"".join(writer.code)), writer.scratch_bytes


def _per_register(dtype: DType) -> int:
    return 2 if dtype.itemsize == 8 else 4


def _shape(node: Node) -> str:
    return _TYPES[node.dtype] + f"x{_per_register(node.dtype)}" * node.is_vector


class _WasmWriter:
    """Has a method for each operation, which gives the code for each register of its value."""

    def __init__(self, lanes: int) -> None:
        self.lanes = lanes
        self.code: list[bytes] = []
        self.local_types: list[str] = []
        self.values: dict[Node, list[Code]] = {}
        self.scratch_bytes = _REGISTER_BYTES
        self._parts: dict[Node, list[list[Code]]] = {}
        self._wide_masks: dict[Node, list[Code]] = {}
        self._offsets: dict[Node, int] = {}
        aligned = i32(_CONTENT + _REGISTER_BYTES - 1) + CODES["i32.add"] + i32(-_REGISTER_BYTES)
        self._scratch_start = self.kept(_SCRATCH + aligned + CODES["i32.and"], "i32")

    def block(self, block: Block) -> None:
        for node in block.body:
            codes = getattr(self, "_" + node.op, self._instruction)(node, *node.inputs)
            if codes is not None:
                kind = "v128" if node.is_vector else _TYPES[node.dtype]
                is_ready = self.is_free(node)
                self.values[node] = [code if is_ready else self.kept(code, kind) for code in codes]

    def is_free(self, node: Node) -> bool:
        """Whether the node's code is best repeated wherever it is used."""
        if node.op == "load":  # from a memo: loading it early would only have it spilled again
            return node.inputs[0].op == "spill" and node.inputs[0].block.host is not None
        return node.op in ("pin", "part", "constant", "lanes", "spill", "scratch", "variable")

    def local(self, kind: str) -> Code:
        self.local_types.append(kind)
        return wasm.get(len(self.local_types) + 1)  # the parameters come first

    def kept(self, code: Code, kind: str = "v128") -> Code:
        """Run `code` now, and give the code that fetches what it gave."""
        local = self.local(kind)
        self.code += (code, wasm.as_set(local))
        return local

    def registers(self, node: Node) -> range:
        return range(self.lanes // _per_register(node.dtype) if node.is_vector else 1)

    def lane(self, node: Node, lane: int) -> Code:
        register, place = divmod(lane, _per_register(node.dtype))
        return self.values[node][register] + CODES[f"{_shape(node)}.extract"] + bytes([place])

    # Values

    def _constant(self, node: Node) -> list[Code]:
        content = node.detail if node.dtype.kind == "f" else wasm.signed(int(node.number))
        return [CODES[f"{_shape(node)}.const"] + content]

    def _lanes(self, _: Node) -> list[Code]:
        return [i32(self.lanes)]

    def _iota(self, node: Node) -> list[Code]:
        words = [lane.to_bytes(4, "little") for lane in range(self.lanes)]
        return [
            CODES["v128.const"] + b"".join(words[4 * n : 4 * n + 4]) for n in self.registers(node)
        ]

    def _splat(self, node: Node, value: Node) -> None:
        (code,) = self.values[value]
        code = i32(0) + code + CODES["i32.sub"] if node.dtype == BOOL else code
        self.values[node] = [self.kept(code + CODES[f"{_shape(node)}.splat"])] * len(
            self.registers(node)
        )

    def _pin(self, _: Node, value: Node) -> list[Code]:
        return self.values[value]

    def _instruction(self, node: Node, *inputs: Node) -> list[Code]:
        operands = [self.values[value] for value in inputs]
        code = CODES.get(f"{_shape(inputs[0])}.{node.op}") or CODES.get(f"v128.{node.op}")
        if node.op in ("shl", "shr") and node.is_vector:
            if inputs[1].op != "splat":
                return self.lane_by_lane(node, node.op)
            if node.op == "shl" and inputs[1].number == 32 and _is_widened(inputs[0]):
                halves = shuffle(0, 4, 1, 5), shuffle(2, 6, 3, 7)
                return [
                    _ZERO + code + h for code in self.values[inputs[0].inputs[0]] for h in halves
                ]
            bits = self.values[inputs[1].inputs[0]][0]
            operands[1] = [bits + CODES["i32.from_i64"] * (node.dtype == INT64)] * len(operands[0])
        if code is None:
            return self.lane_by_lane(node, node.op)
        codes = [b"".join(parts) + code for parts in zip(*operands, strict=True)]
        if node.op in COMPARISONS and len(codes) > len(self.registers(node)):
            self._wide_masks[node] = codes = list(map(self.kept, codes))
            return self.narrowed(codes, 0, 2, 4, 6)
        return codes

    def lane_by_lane(self, node: Node, name: str) -> list[Code]:
        """For the few operations that have no vector instruction."""
        codes = [_ZERO for _ in self.registers(node)]
        for lane in range(self.lanes):
            register, place = divmod(lane, _per_register(node.dtype))
            codes[register] += b"".join(self.lane(value, lane) for value in node.inputs)
            codes[register] += CODES[f"{_TYPES[node.dtype]}.{name}"]
            codes[register] += CODES[f"{_shape(node)}.replace"] + bytes([place])
        return codes

    def narrowed(self, codes: list[Code], *words: int) -> list[Code]:
        return [a + b + shuffle(*words) for a, b in zip(codes[::2], codes[1::2], strict=True)]

    def mask_for(self, dtype: DType, mask: Node) -> list[Code]:
        """A mask with lanes as wide as those of `dtype`."""
        if dtype.itemsize < 8:
            return self.values[mask]
        if mask.op == "and" and mask.inputs[0] in self._wide_masks:
            pairs = zip(*(self.mask_for(dtype, each) for each in mask.inputs), strict=True)
            return [a + b + _AND for a, b in pairs]
        halves = shuffle(0, 0, 1, 1), shuffle(2, 2, 3, 3)
        return self._wide_masks.get(mask) or [m + m + h for m in self.values[mask] for h in halves]

    def _select(self, node: Node, condition: Node, yes: Node, no: Node) -> list[Code]:
        if not node.is_vector:
            return [b"".join(self.values[x][0] for x in (yes, no, condition)) + wasm.SELECT]
        masks = self.mask_for(node.dtype, condition)
        triples = zip(self.values[yes], self.values[no], masks, strict=True)
        if _is_zero(no):  # a bitselect takes three machine instructions
            return [a + mask + _AND for a, _, mask in triples]
        if _is_zero(yes):
            return [b + mask + CODES["v128.andnot"] for _, b, mask in triples]
        return [a + b + mask + _BITSELECT for a, b, mask in triples]

    def _view(self, node: Node, value: Node) -> list[Code]:
        is_same = node.is_vector or node.dtype == value.dtype
        return [c if is_same else c + CODES[f"{_shape(node)}.view"] for c in self.values[value]]

    def _convert(self, node: Node, value: Node) -> list[Code]:
        name, codes = f"from_{_TYPES[value.dtype]}", self.values[value]
        if node.is_vector and (value.dtype, node.dtype) == (INT64, INT32):
            if value.op == "shr" and value.inputs[1].number == 32:  # which takes six instructions
                return self.narrowed(self.values[value.inputs[0]], 1, 3, 5, 7)
            return self.narrowed(codes, 0, 2, 4, 6)
        if f"{_shape(node)}.{name}" not in CODES:
            return self.lane_by_lane(node, name)
        if len(codes) < len(self.registers(node)):  # widening reads the low half alone
            codes = [half for code in codes for half in (code, code + code + shuffle(2, 3, 2, 3))]
        codes = [code + CODES[f"{_shape(node)}.{name}"] for code in codes]
        # Narrowing fills the low half alone.
        return self.narrowed(codes, 0, 1, 4, 5) if len(codes) > len(self.registers(node)) else codes

    _saturate = _convert

    # Across the lanes

    def merged(self, codes: Iterable[Code], instruction: Code) -> Code:
        first, *others = codes
        return first + b"".join(code + instruction for code in others)

    def _any(self, _: Node, mask: Node) -> list[Code]:
        bits = self.merged(self.values[mask], _OR) + CODES["i32x4.bitmask"]
        return [bits + i32(0) + CODES["i32.ne"]]

    def _all(self, _: Node, mask: Node) -> list[Code]:
        bits = self.merged(self.values[mask], _AND) + CODES["i32x4.bitmask"]
        return [bits + i32(0b1111) + CODES["i32.eq"]]

    def _bits(self, _: Node, mask: Node) -> list[Code]:
        fours = [
            code + CODES["i32x4.bitmask"] + i32(4 * n) + CODES["i32.shl"]
            for n, code in enumerate(self.values[mask])
        ]
        return [self.merged(fours, CODES["i32.or"])]

    def _running_sum(self, _: Node, value: Node) -> list[Code]:
        sums: list[Code] = []
        for total in self.values[value]:
            for earlier in (shuffle(3, 4, 5, 6), shuffle(2, 3, 4, 5)):
                total = self.kept(_ZERO + total + earlier + total + CODES["i32x4.add"])
            if sums:
                total = self.kept(sums[-1] * 2 + shuffle(3, 3, 3, 3) + total + CODES["i32x4.add"])
            sums.append(total)
        return sums

    def _fold_lanes(self, node: Node, value: Node) -> list[Code]:
        def merge(a: Code, b: Code) -> Code:
            if code := CODES.get(f"{_shape(value)}.{node.detail}"):
                return self.kept(a + b + code)
            return self.kept(b + a + a + b + CODES["i64x2.lt"] + _BITSELECT)

        total, *others = self.values[value]
        for other in others:
            total = merge(total, other)
        for swap in (shuffle(2, 3, 0, 1), shuffle(1, 0, 3, 2))[: _per_register(node.dtype) // 2]:
            total = merge(total, total + total + swap)
        return [total + CODES[f"{_shape(value)}.extract"] + b"\0"]

    # Memory

    def _frame(self, _: Node) -> list[Code]:
        return [_FRAME + i32(_CONTENT) + CODES["i32.add"]]

    def reserved(self, node: Node, size: int) -> list[Code]:
        self._offsets[node] = self.scratch_bytes - _REGISTER_BYTES
        self.scratch_bytes += size + -size % _REGISTER_BYTES
        return [self._scratch_start + i32(self._offsets[node]) + CODES["i32.add"]]

    def _scratch(self, node: Node) -> list[Code]:
        return self.reserved(node, node.detail)

    def _spill(self, node: Node, value: Node) -> list[Code]:
        address = self.reserved(node, _REGISTER_BYTES * len(self.registers(value)))
        for code, (start, store) in zip(
            self.values[value], self.accesses("store", value, node, 0), strict=True
        ):
            self.code += (start, code, store)
        return address

    def accesses(
        self, name: str, value: Node, address: Node, offset: int
    ) -> list[tuple[Code, Code]]:
        """For each register of `value`, the code for its address and the load or store."""
        if address in self._offsets:
            start, offset = self._scratch_start, offset + self._offsets[address]
        else:
            (start,) = self.values[address]
        name = f"{'v128' if value.is_vector else _shape(value)}.{name}"
        return [(start, access(name, offset + _REGISTER_BYTES * n)) for n in self.registers(value)]

    def _load(self, node: Node, address: Node) -> list[Code]:
        return [start + load for start, load in self.accesses("load", node, address, node.detail)]

    def _store(self, node: Node, address: Node, value: Node, mask: Node | None = None) -> None:
        codes = self.values[value]
        if mask:  # with no other threads, it is safe to write back what was there
            olds = (a + b for a, b in self.accesses("load", value, address, node.detail))
            triples = zip(codes, olds, self.mask_for(value.dtype, mask), strict=True)
            codes = [new + old + is_new + _BITSELECT for new, old, is_new in triples]
        stores = self.accesses("store", value, address, node.detail)
        for code, (start, store) in zip(codes, stores, strict=True):
            self.code += (start, code, store)

    def spilled(self, spill: Node, lane: int) -> Code:
        """One lane, which is quicker to take from its register than to load."""
        return self.lane(spill.inputs[0], lane)

    def _gather(self, node: Node, start: Node, offsets: Node) -> None:
        """Load a piece of each lane's row, and turn the rows into columns."""
        (offset, columns), size = node.detail, _per_register(node.dtype)
        bits, groups = 8 * node.dtype.itemsize * columns, []
        for first in range(0, self.lanes, size):
            steps, rows = [self.spilled(offsets, first + n) for n in range(size)], []
            starts = [self.values[start][0] + step + CODES["i32.add"] for step in steps]
            for n in range(0, size, size // columns):
                code = starts[n] + access("v128.load" + f"{bits}_zero" * (bits < 128), offset)
                for place in range(1, size // columns):
                    code = starts[n + place] + code + access(f"v128.load{bits}_lane", offset, place)
                rows.append(self.kept(code))
            groups.append(self.to_columns(rows, size))
        self._parts[node] = [list(column) for column in zip(*groups, strict=True)]

    def _part(self, node: Node, gather: Node) -> list[Code]:
        return self._parts[gather][node.detail]

    def _scatter(self, node: Node, addresses: Node, *values: Node) -> None:
        size = _per_register(values[0].dtype)
        bits, per_row = 128 * len(values) // size, size // len(values)
        for group, columns in enumerate(zip(*(self.values[v] for v in values), strict=True)):
            rows = self.to_rows(list(columns), size)
            for n in range(size):
                store = access("v128.store", node.detail)
                if bits < 128:
                    store = access(f"v128.store{bits}_lane", node.detail, n % per_row)
                self.code += (self.spilled(addresses, group * size + n), rows[n // per_row], store)

    def to_columns(self, rows: list[Code], size: int) -> list[Code]:
        """Deal the elements of n registers out to n registers."""
        picks = ((0, 2, 4, 6), (1, 3, 5, 7)) if size == 4 else ((0, 1, 4, 5), (2, 3, 6, 7))
        for _ in range(len(rows) // 2):
            rows = [self.kept(code) for words in picks for code in self.narrowed(rows, *words)]
        return rows

    def to_rows(self, columns: list[Code], size: int) -> list[Code]:
        """The inverse of `to_columns`."""
        picks = ((0, 4, 1, 5), (2, 6, 3, 7)) if size == 4 else ((0, 1, 4, 5), (2, 3, 6, 7))
        for _ in range(half := len(columns) // 2):
            pairs = zip(columns, columns[half:], strict=False)
            columns = [self.kept(a + b + shuffle(*words)) for a, b in pairs for words in picks]
        return columns

    # Control

    def _variable(self, node: Node) -> list[Code]:
        kind = "v128" if node.is_vector else _TYPES[node.dtype]
        return [self.local(kind) for _ in self.registers(node)]

    def _get(self, _: Node, variable: Node) -> list[Code]:
        return self.values[variable]

    def _set(self, _: Node, variable: Node, value: Node) -> None:
        for get, code in zip(self.values[variable], self.values[value], strict=True):
            self.code += (code, wasm.as_set(get))

    def _group(self, node: Node) -> None:
        self.block(*node.detail)

    def _if(self, node: Node, condition: Node) -> None:
        self.code += self.values[condition]
        for opening, block in zip((wasm.IF, wasm.ELSE), node.detail, strict=False):
            self.code.append(opening)
            self.block(block)
        self.code.append(wasm.END)

    def _loop(self, node: Node) -> None:
        self.code.append(wasm.LOOP)
        self.block(*node.detail)

    def _repeat(self, _: Node, condition: Node) -> None:
        self.code += (*self.values[condition], wasm.REPEAT_IF, wasm.END)


def _is_widened(node: Node) -> bool:
    return node.op == "convert" and (node.inputs[0].dtype, node.dtype) == (INT32, INT64)


def _is_zero(node: Node) -> bool:
    return node.number is not None and not any(node.number.tobytes())
