"""The table of numpy operations that the fuser knows, and the instructions for each."""

import math
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from . import elementary, lanes, wasm
from .graph import Untraceable
from .lanes import BOOL, FLOAT64, INT32
from .value import OPERATIONS, Value, as_value, dtype_of


def _lanewise(name: str, *operands: Value) -> Value:
    return Value(lanes.lanewise(name, *(operand.lanes for operand in operands)))


def _add(a: Value, b: Value) -> Value:
    total = _lanewise("or" if a.dtype == BOOL else "add", a, b)
    total.is_consecutive = a.dtype == INT32 and any(
        run.is_consecutive and offset.lanes.is_uniform for run, offset in ((a, b), (b, a))
    )
    return total


def _subtract(a: Value, b: Value) -> Value:
    difference = _lanewise("sub", a, b)
    difference.is_consecutive = a.is_consecutive and b.lanes.is_uniform
    return difference


def _multiply(a: Value, b: Value) -> Value:
    return _lanewise("and" if a.dtype == BOOL else "mul", a, b)


def _absolute(a: Value) -> Value:
    return a if a.dtype == BOOL else _lanewise("abs", a)


def _rounding(name: str, a: Value) -> Value:
    return _lanewise(name, a) if a.dtype.kind == "f" else a


def _extreme(name: str, a: Value, b: Value) -> Value:
    if a.dtype == BOOL:
        return _lanewise("and" if name == "min" else "or", a, b)
    if a.known is not None:
        a, b = b, a
    # pmin and pmax take one machine instruction, not eight, but pass on only the first NaN.
    is_quick = a.dtype.kind == "f" and b.known is not None and not math.isnan(b.known)
    return _lanewise("p" + name if is_quick else name, a, b)


def _compare(name: str, a: Value, b: Value) -> Value:
    if a.dtype == BOOL:
        a, b = a.astype(INT32), b.astype(INT32)
    return Value(lanes.compare(name, a.lanes, b.lanes))


def _logical(name: str, *operands: Value) -> Value:
    return _lanewise(name, *(operand.astype(BOOL) for operand in operands))


def _shift(name: str, a: Value, bits: Value) -> Value:
    if bits.known is None or not 0 <= bits.known < 8 * a.dtype.itemsize:
        raise Untraceable("only shifts by a fixed number of bits can be fused")
    return Value(lanes.lanewise(name, a.lanes, immediate=wasm.i32(int(bits.known))))


def _floor_divide(a: Any, b: Any) -> Any:
    # Rounding a float64 quotient of 32-bit numbers never carries it past a whole number.
    quotient = np.floor(a.astype(FLOAT64) / b.astype(FLOAT64))
    if a.dtype.kind == "i":
        return np.where(b == 0, 0, quotient.astype(a.dtype))
    return quotient.astype(a.dtype)


def _remainder(a: Any, b: Any) -> Any:
    if a.dtype.kind == "i":
        return np.where(b == 0, 0, a - a // b * b)
    wide_a, wide_b = a.astype(FLOAT64), b.astype(FLOAT64)
    return (wide_a - wide_a // wide_b * wide_b).astype(a.dtype)


def _power(base: Any, exponent: Any) -> Any:
    times = exponent.known
    if times == 0.5:
        return np.sqrt(base)
    if times is None or not (1 <= times <= 256 and times == int(times)):
        return _in_float64(elementary.power, base, exponent)
    if times == 1:
        return base
    half = base ** (int(times) // 2)
    return half * half * base if times % 2 else half * half


def _in_float64(function: Callable[..., Any], *operands: Value) -> Any:
    if operands[0].dtype.kind != "f":
        raise Untraceable(f"{function.__name__} of {operands[0].dtype} can't be fused")
    return function(*(operand.astype(FLOAT64) for operand in operands)).astype(operands[0].dtype)


def _where(condition: Any, a: Any, b: Any) -> Value:
    examples = [kind() if isinstance(kind, type) else kind for kind in map(dtype_of, (a, b))]
    dtype = np.result_type(*examples)
    mask = lanes.mask_for(dtype, as_value(condition, BOOL).lanes.vectors[0])
    return _lanewise("bitselect", as_value(a, dtype), as_value(b, dtype), Value(mask))


def _clip(a: Any, low: Any = None, high: Any = None) -> Any:
    raised = a if low is None else np.maximum(a, low)
    return raised if high is None else np.minimum(raised, high)


def _full_like(a: Value, fill_value: Any, dtype: Any = None) -> Value:
    return as_value(fill_value, dtype or a.dtype)


OPERATIONS.update(
    {
        np.add: _add,
        np.subtract: _subtract,
        np.multiply: _multiply,
        np.divide: partial(_lanewise, "div"),
        np.floor_divide: _floor_divide,
        np.remainder: _remainder,
        np.power: _power,
        np.negative: partial(_lanewise, "neg"),
        np.positive: lambda a: a,
        np.absolute: _absolute,
        np.sqrt: partial(_lanewise, "sqrt"),
        np.square: lambda a: a * a,
        np.sign: lambda a: _where(a > 0, 1, _where(a < 0, -1, a)),
        np.radians: lambda a: a * (math.pi / 180),
        np.floor: partial(_rounding, "floor"),
        np.ceil: partial(_rounding, "ceil"),
        np.trunc: partial(_rounding, "trunc"),
        np.rint: partial(_rounding, "nearest"),
        np.round: partial(_rounding, "nearest"),
        np.minimum: partial(_extreme, "min"),
        np.maximum: partial(_extreme, "max"),
        np.equal: partial(_compare, "eq"),
        np.not_equal: partial(_compare, "ne"),
        np.less: partial(_compare, "lt"),
        np.less_equal: partial(_compare, "le"),
        np.greater: partial(_compare, "gt"),
        np.greater_equal: partial(_compare, "ge"),
        np.isnan: lambda a: a != a,
        np.isfinite: lambda a: a * 0 == 0,
        np.logical_and: partial(_logical, "and"),
        np.logical_or: partial(_logical, "or"),
        np.logical_xor: partial(_logical, "xor"),
        np.logical_not: partial(_logical, "not"),
        np.bitwise_and: partial(_lanewise, "and"),
        np.bitwise_or: partial(_lanewise, "or"),
        np.bitwise_xor: partial(_lanewise, "xor"),
        np.invert: partial(_lanewise, "not"),
        np.left_shift: partial(_shift, "shl"),
        np.right_shift: partial(_shift, "shr"),
        np.where: _where,
        np.clip: _clip,
        np.full_like: _full_like,
        np.zeros_like: partial(_full_like, fill_value=0),
        np.ones_like: partial(_full_like, fill_value=1),
    }
)
OPERATIONS.update({ufunc: partial(_in_float64, f) for ufunc, f in elementary.FUNCTIONS.items()})
