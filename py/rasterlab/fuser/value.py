"""The stand-in for an array while a kernel is traced. It follows numpy's rules for dtypes."""

from collections.abc import Callable
from typing import Any, NoReturn

import numpy as np
from numpy.typing import DTypeLike

from . import lanes
from .graph import Untraceable
from .lanes import BOOL, INT32, DType, Lanes

OPERATIONS: dict[Any, Callable[..., "Value"]] = {}
"""How each ufunc and numpy function is traced; `operations` and `elementary` fill it."""

_SCALARS = (int, float, np.generic)


class Value:
    """An array, or a scalar argument, whose content is not known yet."""

    def __init__(
        self,
        held: Lanes,
        *,
        known: Any = None,
        is_python_number: bool = False,
        is_consecutive: bool = False,
    ) -> None:
        self.lanes = held
        self.known = known
        """The number itself, if it was written in the source."""
        self.is_python_number = is_python_number
        """Python's own numbers take the dtype of the arrays that they meet."""
        self.is_consecutive = is_consecutive
        """Each lane holds one more than the one before, so one vector load reads all four."""

    @property
    def dtype(self) -> DType:
        return self.lanes.dtype

    def astype(self, dtype: DTypeLike) -> "Value":
        return Value(lanes.cast(self.lanes, np.dtype(dtype)))

    def view(self, dtype: DTypeLike) -> "Value":
        if np.dtype(dtype).itemsize != self.dtype.itemsize:
            raise Untraceable("a view that changes the length can't be fused")
        return Value(Lanes(np.dtype(dtype), self.lanes.vectors))

    def clip(self, low: Any = None, high: Any = None) -> "Value":
        return OPERATIONS[np.clip](self, low, high)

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


def as_value(operand: Any, dtype: DTypeLike) -> Value:
    """A traced value or a plain number as a `Value` of `dtype`."""
    if isinstance(operand, Value):
        is_ready = operand.dtype == dtype and not operand.is_python_number
        return operand if is_ready else operand.astype(dtype)
    dtype_of(operand)
    return Value(lanes.constant(operand, np.dtype(dtype)), known=operand)


def dtype_of(operand: Any) -> Any:
    """A dtype, or `int` or `float` for a Python number, as `ufunc.resolve_dtypes` wants them."""
    if isinstance(operand, Value):
        if operand.is_python_number:
            return int if operand.dtype == INT32 else float
        return operand.dtype
    if isinstance(operand, np.generic | np.ndarray) and operand.ndim == 0:
        return operand.dtype
    if not isinstance(operand, _SCALARS):
        raise Untraceable(f"{type(operand).__name__} operands can't be fused; numbers can")
    return BOOL if isinstance(operand, bool) else type(operand)


def _handles_numpy_itself(operand: Any) -> bool:
    return isinstance(operand, tuple) and hasattr(operand, "__array_ufunc__")


def _operation(function: Any) -> Callable[..., Value]:
    if function not in OPERATIONS:
        raise Untraceable(f"np.{function.__name__} can't be fused")
    return OPERATIONS[function]


def _apply(ufunc: np.ufunc, inputs: tuple[Any, ...], is_operator: bool = False) -> Value:
    operation = _operation(ufunc)
    given = [dtype_of(operand) for operand in inputs]
    is_plain_python = all(dtype is int or dtype is float for dtype in given)
    if is_plain_python:  # int32 stands in for Python's int, whatever numpy's default is here
        given = [INT32 if dtype is int else np.dtype(float) for dtype in given]
    *wanted, _ = ufunc.resolve_dtypes((*given, None))
    result = operation(*map(as_value, inputs, wanted))
    return Value(
        result.lanes,
        is_python_number=is_operator and is_plain_python and result.dtype != BOOL,
        is_consecutive=result.is_consecutive,
    )


def _define_operator(name: str, ufunc: np.ufunc) -> None:
    def forward(self: Value, *other: Any) -> Any:
        if any(map(_handles_numpy_itself, other)):
            return NotImplemented
        return _apply(ufunc, (self, *other), is_operator=True)

    def reflected(self: Value, other: Any) -> Value:
        return _apply(ufunc, (other, self), is_operator=True)

    def in_place(self: Value, other: Any) -> Any:
        result = forward(self, other)
        if result is NotImplemented or self.lanes.is_uniform:
            return result
        # As with an array, every other name for this value sees the change.
        self.lanes, self.is_consecutive = lanes.cast(result.lanes, self.dtype), False
        return self

    for prefix, method in (("", forward), ("r", reflected), ("i", in_place)):
        setattr(Value, f"__{prefix}{name}__", method)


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
# fmt: on
for _name, _ufunc in _OPERATORS.items():
    _define_operator(_name, _ufunc)
