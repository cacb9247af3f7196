"""Four elements of one dtype in SIMD registers, and how they change dtype."""

from typing import Any, NamedTuple

import numpy as np

from . import wasm
from .graph import LANES, VECTOR_BYTES, Node, Untraceable, current
from .wasm import SIMD

DType = np.dtype[Any]
BOOL, INT32, INT64, FLOAT32, FLOAT64 = map(np.dtype, ("?", "i4", "i8", "f4", "f8"))

# A bool is a 32-bit lane of all ones or all zeros, as comparisons give it.
_SHAPES = {BOOL: "i32x4", INT32: "i32x4", INT64: "i64x2", FLOAT32: "f32x4", FLOAT64: "f64x2"}


class Lanes(NamedTuple):
    """One vector for a 32-bit dtype, and two for a 64-bit one."""

    dtype: DType
    vectors: tuple[Node, ...]

    @property
    def is_uniform(self) -> bool:
        return all(vector.block.is_uniform for vector in self.vectors)


def shape_of(dtype: DType) -> str:
    if dtype not in _SHAPES:
        raise Untraceable(f"arrays of {dtype} can't be fused")
    return _SHAPES[dtype]


def lane_bytes(dtype: DType) -> int:
    return 8 if shape_of(dtype).endswith("x2") else 4


def repeated(dtype: DType, vector: Node) -> Lanes:
    """Lanes made of a vector that holds one value throughout."""
    return Lanes(dtype, (vector,) * (LANES * lane_bytes(dtype) // VECTOR_BYTES))


def constant(number: Any, dtype: DType) -> Lanes:
    element = np.array(-int(bool(number)), INT32) if dtype == BOOL else np.array(number, dtype)
    content = element.tobytes() * (VECTOR_BYTES // lane_bytes(dtype))
    return repeated(dtype, current().vector(SIMD["v128.const"] + content))


def instruction(dtype: DType, name: str) -> bytes:
    code = SIMD.get(f"{shape_of(dtype)}.{name}") or SIMD.get(f"v128.{name}")
    if code is None:
        raise Untraceable(f"{name} of {dtype} can't be fused")
    return code


def lanewise(name: str, *operands: Lanes, immediate: bytes = b"") -> Lanes:
    """Apply one instruction to operands of the first one's dtype."""
    dtype = operands[0].dtype
    code = immediate + instruction(dtype, name)
    columns = zip(*(operand.vectors for operand in operands), strict=True)
    return Lanes(dtype, tuple(current().vector(*vectors, code) for vectors in columns))


def compare(name: str, a: Lanes, b: Lanes) -> Lanes:
    return Lanes(BOOL, (_low_words(lanewise(name, a, b)),))


def mask_for(dtype: DType, mask: Node) -> Lanes:
    """A mask with lanes as wide as those of `dtype`."""
    if lane_bytes(dtype) == 4:
        return Lanes(dtype, (mask,))
    halves = (wasm.shuffle(0, 0, 1, 1), wasm.shuffle(2, 2, 3, 3))
    return Lanes(dtype, tuple(current().vector(mask, mask, half) for half in halves))


def cast(lanes: Lanes, dtype: DType) -> Lanes:
    """What `astype` does."""
    graph, source = current(), lanes.dtype
    if source == dtype:
        return lanes
    if dtype == BOOL:
        return compare("ne", lanes, constant(0, source))
    if source == BOOL:
        return lanewise("and", mask_for(dtype, lanes.vectors[0]), constant(1, dtype))
    if (source, dtype) == (INT64, INT32):
        return Lanes(dtype, (_low_words(lanes),))
    convert = instruction(dtype, f"from_{shape_of(source)}")
    vectors = lanes.vectors
    if lane_bytes(source) < lane_bytes(dtype):  # widening reads the low half alone
        vectors = (*vectors, graph.vector(*vectors, *vectors, wasm.shuffle(2, 3, 2, 3)))
    vectors = tuple(graph.vector(vector, convert) for vector in vectors)
    if lane_bytes(source) > lane_bytes(dtype):  # narrowing fills the low half alone
        vectors = (graph.vector(*vectors, wasm.shuffle(0, 1, 4, 5)),)
    return Lanes(dtype, vectors)


def _low_words(lanes: Lanes) -> Node:
    if len(lanes.vectors) == 1:
        return lanes.vectors[0]
    return current().vector(*lanes.vectors, wasm.shuffle(0, 2, 4, 6))
