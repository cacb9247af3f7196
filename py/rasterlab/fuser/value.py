"""The stand-in for an array while a kernel is traced. It follows numpy's rules for dtypes."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cache
from typing import Any, NoReturn

import numpy as np
from numpy.typing import DTypeLike

from . import ir
from .ir import BOOL, FLOAT64, INT32, DType, Node, Untraceable, op

OPERATIONS: dict[Any, Callable[..., "Value"]] = {}
"""How each ufunc and numpy function is traced; `operations` fills it."""


@dataclass(eq=False)
class Elements:
    """What one loop runs over. In numpy, arrays over different elements differ in length."""

    mask: Node
    """The lanes that stand for real elements."""
    is_full: Node
    """Whether all do."""
    counter: "Value | None" = None
    """The loop variable of `each`, which in numpy is a slice."""


class Value:
    """An array with a value for each of `elements` or, if that is None, one number for them all."""

    def __init__(
        self, node: Node, elements: Elements | None = None, *, is_python_number: bool = False
    ) -> None:
        self.node, self.elements = node, elements
        self.is_python_number = is_python_number
        """Python's own numbers take the dtype of the arrays that they meet."""
        self.is_array = elements is not None
        """`+=` changes an array, even one without dimensions, but replaces a number."""
        self.has_view = False

    @property
    def dtype(self) -> DType:
        return self.node.dtype

    def astype(self, dtype: DTypeLike) -> "Value":
        return self._same_kind(cast(self.node, np.dtype(dtype)))

    def copy(self) -> "Value":
        return self._same_kind(self.node)

    def view(self, dtype: DTypeLike) -> "Value":
        if np.dtype(dtype).itemsize != self.dtype.itemsize or self.dtype == BOOL:
            raise Untraceable(f"a view of {self.dtype} as {np.dtype(dtype)} can't be fused")
        view = self._same_kind(ir.current().node("view", np.dtype(dtype), self.node))
        self.has_view = view.has_view = True
        return view

    def clip(self, low: Any = None, high: Any = None) -> "Value":
        return OPERATIONS[np.clip](self, low, high)

    def _same_kind(self, node: Node) -> "Value":
        value = Value(node, self.elements)
        value.is_array = self.is_array
        return value

    def __array_ufunc__(self, ufunc: np.ufunc, method: str, *inputs: Any, **options: Any) -> Any:
        if any(map(_handles_numpy_itself, inputs)):
            return NotImplemented
        if method != "__call__" or options:
            raise Untraceable(f"this use of np.{ufunc.__name__} can't be fused")
        return _apply(ufunc, inputs)

    def __array_function__(self, function: Any, _: Any, inputs: Any, options: Any) -> Any:
        if any(map(_handles_numpy_itself, inputs)):
            return NotImplemented
        return _operation(function)(*inputs, **options)

    def __bool__(self) -> NoReturn:
        raise Untraceable("a branch on a value can't be fused; np.where can")

    def _refuse(self, *_: Any, **__: Any) -> NoReturn:
        raise Untraceable("only element-by-element numpy can be fused")

    __array__ = __len__ = __getitem__ = __setitem__ = __index__ = __float__ = _refuse

    def __getattr__(self, name: str) -> NoReturn:
        raise AttributeError(f".{name} of an array can't be fused")


def cast(node: Node, dtype: DType) -> Node:
    """What `astype` does."""
    if node.dtype == dtype:
        return node
    if dtype == BOOL:
        return op("ne", node, 0)
    if node.dtype == BOOL:
        return op("select", node, ir.constant(1, dtype), 0)
    if not (node.dtype.kind == "f" and dtype.kind == "i"):
        return ir.convert(node, dtype)
    limits = np.iinfo(dtype)
    if _saturates(node.dtype, dtype):
        return ir.current().node("saturate", dtype, node)
    fits = op("lt", op("abs", node), -float(limits.min))
    return op("select", fits, ir.convert(node, dtype), limits.min)


@cache
def _saturates(source: DType, target: DType) -> bool:
    """Whether a float that is too large becomes the largest int here. On x86 it is the smallest."""
    with np.errstate(invalid="ignore"):
        return bool(np.full(1, np.inf, source).astype(target)[0] > 0)


def elements_of(operands: Iterable[Any]) -> Elements | None:
    """The elements that those operands share which have a value for each."""
    found = {x.elements for x in operands if isinstance(x, Value) and x.elements}
    if len(found) > 1:
        raise Untraceable("values of different loops meet; one of them lacks its carry")
    return found.pop() if found else None


def as_value(operand: Any, dtype: DTypeLike) -> Value:
    """A traced value or a plain number as a new `Value` of `dtype`."""
    if isinstance(operand, Value):
        return operand.astype(dtype)
    dtype_of(operand)
    return Value(ir.constant(operand, np.dtype(dtype)))


def dtype_of(operand: Any) -> Any:
    """A dtype, or `int` or `float` for a Python number, as `ufunc.resolve_dtypes` wants them."""
    if isinstance(operand, Value):
        if operand.is_python_number and operand.dtype != BOOL:
            return int if operand.dtype == INT32 else float
        return operand.dtype
    if isinstance(operand, np.generic | np.ndarray) and operand.ndim == 0:
        return operand.dtype
    if type(operand) not in (bool, int, float):
        raise Untraceable(f"{type(operand).__name__} operands can't be fused; numbers can")
    return BOOL if isinstance(operand, bool) else type(operand)


def _handles_numpy_itself(operand: Any) -> bool:
    return isinstance(operand, tuple) and hasattr(operand, "__array_ufunc__")


def _operation(function: Any) -> Callable[..., Value]:
    if function not in OPERATIONS:
        raise Untraceable(f"np.{function.__name__} can't be fused")
    return OPERATIONS[function]


def _apply(ufunc: np.ufunc, inputs: Iterable[Any], dtypes: Iterable[Any] = ()) -> Value:
    *wanted, _ = ufunc.resolve_dtypes((*(dtypes or map(dtype_of, inputs)), None))
    if wanted[0].kind == "O":  # numpy compares two Python ints as objects
        wanted = [INT32] * len(wanted)
    return Value(_operation(ufunc)(*map(as_value, inputs, wanted)).node, elements_of(inputs))


def _is_python_number(operand: Any) -> bool:
    if isinstance(operand, Value):
        return operand.is_python_number
    return type(operand) in (bool, int, float)


def _as_python_does(ufunc: np.ufunc, inputs: tuple[Any, ...]) -> Value:
    """An operator on Python's own numbers. If Python would differ or raise, it gets the call."""
    graph, kinds = ir.current(), [dtype_of(x) for x in inputs]
    is_logic = ufunc in _LOGIC and not any(kind is int for kind in kinds)
    dtypes = [FLOAT64 if kind is float else BOOL if is_logic else INT32 for kind in kinds]
    result = _apply(ufunc, inputs, dtypes)
    if ufunc in (np.divide, np.floor_divide, np.remainder):
        graph.require(as_value(inputs[1], BOOL).node)
    if result.dtype == INT32 and ufunc in _MAY_OVERFLOW:
        exact = _MAY_OVERFLOW[ufunc](*(as_value(x, FLOAT64) for x in inputs))
        graph.require((abs(exact) < 2**31).node)
    elif ufunc is np.power:
        graph.require(_apply(np.isfinite, (result,)).node)
    return Value(result.node, is_python_number=True)


def _define_operator(name: str, ufunc: np.ufunc) -> None:
    def forward(*inputs: Any) -> Any:
        if any(map(_handles_numpy_itself, inputs)):
            return NotImplemented
        is_python = all(map(_is_python_number, inputs))
        return _as_python_does(ufunc, inputs) if is_python else _apply(ufunc, inputs)

    def in_place(self: Value, other: Any) -> Any:
        result = forward(self, other)
        if not self.is_array:
            return result
        if (
            result is NotImplemented
            or result.elements is not self.elements
            or self.has_view
            or not np.can_cast(result.dtype, self.dtype, "same_kind")
        ):
            raise Untraceable(f"this np.{ufunc.__name__} in place can't be fused")
        self.node = cast(result.node, self.dtype)  # every other name for this array sees it
        return self

    setattr(Value, f"__{name}__", forward)
    setattr(Value, f"__r{name}__", lambda self, other: forward(other, self))
    setattr(Value, f"__i{name}__", in_place)


# fmt: off
_OPERATORS: dict[str, np.ufunc] = {
    "add": np.add, "sub": np.subtract, "mul": np.multiply, "truediv": np.divide,
    "floordiv": np.floor_divide, "mod": np.remainder, "pow": np.power,
    "lshift": np.left_shift, "rshift": np.right_shift,
    "and": np.bitwise_and, "or": np.bitwise_or, "xor": np.bitwise_xor,
    "lt": np.less, "le": np.less_equal, "gt": np.greater, "ge": np.greater_equal,
    "eq": np.equal, "ne": np.not_equal,
    "neg": np.negative, "pos": np.positive, "abs": np.absolute, "invert": np.invert,
}
_LOGIC = (np.bitwise_and, np.bitwise_or, np.bitwise_xor)
_MAY_OVERFLOW: dict[np.ufunc, Callable[..., Any]] = {
    f: f for f in (np.add, np.subtract, np.multiply, np.power, np.negative, np.absolute)
} | {np.floor_divide: np.divide, np.left_shift: lambda a, bits: a * np.exp2(bits)}
# fmt: on
for _name, _ufunc in _OPERATORS.items():
    _define_operator(_name, _ufunc)
