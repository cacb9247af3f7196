"""Gathers and scatters for LLVM: a short load or store for each lane, and shuffles.

The processors' own gather instructions fetch one column at a time, and on AMD's gain nothing.
"""

from collections.abc import Callable, Iterable
from functools import partial

from .ir import Node
from .llvm import TYPES, FunctionText


class RowWriter(FunctionText):
    def _gather(self, node: Node, _: Node, offsets: Node) -> None:
        is_in_memo = node.block.host is not None
        if not (is_in_memo and self.has_avx512 and self.lanes == 16 and node.dtype.itemsize == 4):
            self.parts[node] = self.columns_by_lane(node)
            return
        kind, (_offset, columns) = self.type(node), node.detail
        slots = [self.assign(f"alloca {kind}", self.slots) for _column in range(columns)]

        def keep(way: Callable[[Node], list[str]]) -> None:
            for column, slot in zip(way(node), slots, strict=True):
                self.lines.append(f"store {kind} {column}, ptr {slot}")

        ways = (partial(keep, way) for way in (self.columns_by_run, self.columns_by_lane))
        self.branch(self.runs_in(offsets)[0], *ways)
        self.parts[node] = [self.assign(f"load {kind}, ptr {slot}") for slot in slots]

    def _part(self, node: Node, gather: Node) -> str:
        return self.parts[gather][node.detail]  # type: ignore[no-any-return]

    def _scatter(self, node: Node, addresses: Node, *values: Node) -> None:
        columns, element = len(values), TYPES[values[0].dtype]
        vectors = self.transposed([self.names[value] for value in values], element)
        for lane in range(self.lanes):
            pointer = self.pointer(self.spilled(addresses, lane), node.detail)
            picks = range(lane - lane % columns, lane - lane % columns + columns)
            piece = self.shuffle(self.lanes, element, vectors[lane % columns], "poison", picks)
            self.lines.append(f"store <{columns} x {element}> {piece}, {pointer}, align 1")

    def columns_by_lane(self, gather: Node) -> list[str]:
        """Load a piece of each lane's row, and turn the rows into columns."""
        (_, columns), element = gather.detail, TYPES[gather.dtype]
        pieces = self.pieces(gather, range(self.lanes))
        vectors = [self.joined(pieces[n::columns], columns, element) for n in range(columns)]
        return self.transposed(vectors, element)

    def columns_by_run(self, gather: Node) -> list[str]:
        """In a memo, neighbours mostly share a row. Each lane picks from 8, in two registers."""
        (_, columns), element, kind = gather.detail, TYPES[gather.dtype], self.type(gather)
        _, run_of_lane, *first_lanes = self.runs_in(gather.inputs[1])
        rows, size = self.joined(self.pieces(gather, first_lanes), columns, element), 8 * columns
        low, high = (
            f"{kind} " + self.shuffle(size, element, rows, "poison", (n % size for n in half))
            for half in (range(16), range(16, 32))
        )
        first = self.assign(f"mul <16 x i32> {run_of_lane}, splat (i32 {columns})")
        picks = (self.assign(f"add <16 x i32> {first}, splat (i32 {n})") for n in range(columns))
        name = f"x86.avx512.vpermi2var.{'d' if element == 'i32' else 'ps'}.512"
        return [self.assign(self.call(kind, name, low, f"<16 x i32> {n}", high)) for n in picks]

    def runs_in(self, offsets: Node) -> list[str]:
        """Whether there are at most 8 runs; each lane's run; and the first lane of each of them."""
        if offsets not in self.parts:
            (vector,), first_lanes = offsets.inputs, ["0"]
            before = self.shuffle(16, "i32", self.names[vector], "poison", [0, *range(15)])
            changes = self.assign(f"icmp ne {self.typed(vector)}, {before}")
            bits = left = self.bits_of(changes)
            for _ in range(7):
                lowest = self.assign(self.call("i32", "cttz.i32", f"i32 {left}", "i1 false"))
                first_lanes.append(self.assign(f"and i32 {lowest}, 15"))
                left = self.assign(f"and i32 {left}, {self.assign(f'sub i32 {left}, 1')}")
            every = self.assign(f"insertelement <16 x i32> poison, i32 {bits}, i32 0")
            every = self.shuffle(16, "i32", every, "poison", [0] * 16)
            up_to = ", ".join(f"i32 {(2 << lane) - 1}" for lane in range(16))
            so_far = self.assign(f"and <16 x i32> {every}, <{up_to}>")
            runs = self.assign(self.call("<16 x i32>", "ctpop.v16i32", f"<16 x i32> {so_far}"))
            self.parts[offsets] = [self.assign(f"icmp eq i32 {left}, 0"), runs, *first_lanes]
        return self.parts[offsets]

    def pieces(self, gather: Node, lanes: Iterable[int | str]) -> list[str]:
        """A short vector from the row of each of these lanes."""
        (start, offsets), (offset, columns), pieces = gather.inputs, gather.detail, []
        first, kind = self.pointer(self.names[start], offset), TYPES[gather.dtype]
        for lane in lanes:
            step = self.assign(f"zext i32 {self.spilled(offsets, lane)} to i64")
            at = self.assign(f"getelementptr i8, {first}, i64 {step}")
            pieces.append(self.assign(f"load <{columns} x {kind}>, ptr {at}, align 1"))
        return pieces

    def spilled(self, spill: Node, lane: int | str) -> str:
        """One lane, which is quicker to load than to take out of a wide vector."""
        kind, first = TYPES[spill.inputs[0].dtype], self.pointer(self.names[spill], 0)
        pointer = self.assign(f"getelementptr {kind}, {first}, i32 {lane}")
        return self.assign(f"load {kind}, ptr {pointer}")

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
