"""LLVM's text format, as much of it as one function needs. See https://llvm.org/docs/LangRef.html"""

from collections.abc import Callable, Iterable
from itertools import count

from .ir import ADDRESS, BOOL, FLOAT32, FLOAT64, INT32, INT64, Node

TYPES = {BOOL: "i1", INT32: "i32", INT64: "i64", FLOAT32: "float", FLOAT64: "double"}
_SUFFIXES = TYPES | {FLOAT32: "f32", FLOAT64: "f64"}
WORD = TYPES[ADDRESS]


class FunctionText:
    """The lines of a function. Its methods write some, and give the name of the value."""

    def __init__(self, lanes: int, has_avx512: bool) -> None:
        self.lanes, self.has_avx512 = lanes, has_avx512
        self.lines: list[str] = []
        self.slots: list[str] = []
        self.declarations: dict[str, None] = {}
        self.names: dict[Node, str] = {}
        self.parts: dict[Node, list[str]] = {}
        self.loops: list[str] = []
        self.numbers = count()

    def type(self, node: Node) -> str:
        return f"<{self.lanes} x {TYPES[node.dtype]}>" if node.is_vector else TYPES[node.dtype]

    def typed(self, node: Node) -> str:
        return f"{self.type(node)} {self.names[node]}"

    def assign(self, text: str, lines: list[str] | None = None) -> str:
        name = f"%v{next(self.numbers)}"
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

    def bits_of(self, mask: str) -> str:
        packed = self.assign(f"bitcast <{self.lanes} x i1> {mask} to i{self.lanes}")
        return self.assign(f"zext i{self.lanes} {packed} to i32")

    def slot(self, kind: str) -> tuple[str, str]:
        """Room on the stack: a pointer, and that as an address."""
        pointer = self.assign(f"alloca {kind}, align 64", self.slots)
        return pointer, self.assign(f"ptrtoint ptr {pointer} to {WORD}", self.slots)

    def pointer(self, address: str, offset: int) -> str:
        start = self.assign(f"inttoptr {WORD} {address} to ptr")
        return "ptr " + self.assign(f"getelementptr i8, ptr {start}, i32 {offset}")

    def branch(self, condition: str, *ways: Callable[[], None]) -> None:
        *labels, end = (f"b{next(self.numbers)}" for _ in range(len(ways) + 1))
        yes, no, *_ = *labels, end
        self.lines.append(f"br i1 {condition}, label %{yes}, label %{no}")
        for label, way in zip(labels, ways, strict=True):
            self.lines.append(f"{label}:")
            way()
            self.lines.append(f"br label %{end}")
        self.lines.append(f"{end}:")
