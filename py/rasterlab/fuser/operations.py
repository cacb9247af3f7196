"""The table of numpy operations that the fuser knows, and the nodes for each."""

import math
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from . import elementary, ir
from .ir import BOOL, FLOAT64, INT32, Untraceable, op
from .primitives import fold
from .value import OPERATIONS, Value, as_value, dtype_of, elements_of


def _lanewise(name: str, *operands: Value) -> Any:
    return Value(op(name, *(operand.node for operand in operands)), elements_of(operands))


def _arithmetic(name: str, for_bools: str, a: Value, b: Value) -> Any:
    return _lanewise(for_bools if a.dtype == BOOL else name, a, b)


def _negative(a: Any) -> Any:
    return _lanewise("neg", a) if a.dtype.kind == "f" else 0 - a


def _absolute(a: Any) -> Any:
    if a.dtype == BOOL:
        return a
    return _lanewise("abs", a) if a.dtype.kind == "f" else np.maximum(a, -a)


def _invert(a: Value) -> Any:
    return _lanewise("xor", a, as_value(-1, a.dtype))


def _rounding(name: str, a: Value) -> Any:
    return _lanewise(name, a) if a.dtype.kind == "f" else a.copy()


def _extreme(name: str, for_bools: str, a: Value, b: Value) -> Any:
    if a.dtype.kind != "f":
        return _arithmetic(name, for_bools, a, b)
    if a.node.number is not None:
        a, b = b, a
    passing_on_nan_of_a = _lanewise(name, a, b)
    if b.node.number is not None and not math.isnan(b.node.number):
        return passing_on_nan_of_a
    return _where(b != b, b, passing_on_nan_of_a)


def _compare(name: str, a: Value, b: Value) -> Any:
    if a.dtype == BOOL:
        a, b = a.astype(INT32), b.astype(INT32)
    return _lanewise(name, a, b)


def _logical(name: str, *operands: Value) -> Any:
    return _lanewise(name, *(operand.astype(BOOL) for operand in operands))


def _shift(name: str, a: Any, bits: Any) -> Any:
    width = 8 * a.dtype.itemsize
    if bits.node.number is not None and 0 <= bits.node.number < width:
        return _lanewise(name, a, bits)
    all_shifted_out = a >> (width - 1) if name == "shr" else 0
    shifted = _lanewise(name, a, bits & (width - 1))
    return _where((bits >= 0) & (bits < width), shifted, all_shifted_out)


def _log2_of(divisor: Value) -> int | None:
    """n, if the divisor is the constant 2**n and at least 1."""
    mantissa, exponent = math.frexp(divisor.node.number or 0)
    is_power = mantissa == 0.5 and exponent > 0 and int(divisor.node.number) == 1 << exponent - 1
    return exponent - 1 if is_power else None


def _int_divmod(a: Any, b: Any) -> tuple[Any, Any]:
    if (bits := _log2_of(b)) is not None:
        return a >> bits, a & (b - 1)
    is_trivial = (b == 0) | (b == -1)  # these would trap
    divisor = _where(is_trivial, 1, b)
    if a.dtype == INT32:  # rounding such a quotient in float64 never takes it past a whole number
        quotient = Value(ir.convert(np.floor(a / divisor).node, INT32), elements_of((a, b)))
    else:
        toward_zero = _lanewise("div", a, divisor)
        quotient = toward_zero - ((toward_zero * divisor != a) & ((a < 0) != (divisor < 0)))
    return _where(is_trivial, a * b, quotient), a - quotient * divisor


def _float_divmod(a: Any, b: Any) -> tuple[Any, Any]:
    """The steps of Python's own divmod for floats, which numpy takes too."""
    rest = _fmod(a, b)
    has_wrong_sign = (rest != 0) & ((b < 0) != (rest < 0))
    quotient = (a - rest) / b - has_wrong_sign
    whole = np.floor(quotient)
    whole = _where(quotient - whole > 0.5, whole + 1, whole)
    whole = _where(b == 0, a / b, _where(quotient == 0, np.copysign(0, a / b), whole))
    return whole, _where(rest == 0, np.copysign(0, b), _where(has_wrong_sign, rest + b, rest))


def _fmod(a: Any, b: Any) -> Any:
    """The exact remainder with the sign of `a`, by long division with digits of 26 bits."""
    if _log2_of(b) is not None:
        return a - np.trunc(a / b) * b

    def head(x: Any) -> Any:
        """The first 26 bits. The product of two such is exact."""
        return (x.view(np.int64) & -(1 << 27)).view(np.float64)

    def divide_once(carry: Any, _: Any, rest: Any) -> Any:
        step = carry(divisor)
        for _ in range(2):  # keep the quotient finite
            step = _where(abs(rest) / step > 2.0**1000, step * 2.0**900, step)
        digit = head(np.trunc(rest / step))
        return rest - digit * head(step) - digit * (step - head(step))

    size, divisor = abs(a).astype(FLOAT64), abs(b).astype(FLOAT64)
    octaves = ((size.view(np.int64) >> 52) - (divisor.view(np.int64) >> 52)).astype(INT32)
    octaves = octaves + (divisor < 2.0**-1022) * np.int32(52)
    rest = fold(0, _where(size < divisor, 0, (octaves >> 4) + 1), divide_once, size)
    rest = _where(rest < 0, rest + divisor, rest)
    return np.copysign(_where((size < np.inf) & (divisor > 0), rest, np.nan).astype(a.dtype), a)


def _divmod(part: int, a: Value, b: Value) -> Any:
    return (_float_divmod if a.dtype.kind == "f" else _int_divmod)(a, b)[part]


def _copysign(size: Any, sign: Any) -> Any:
    return _where(sign.copy().view(f"i{sign.dtype.itemsize}") < 0, -abs(size), abs(size))


def _power(base: Any, exponent: Any) -> Any:
    times = exponent.node.number
    if times == 0.5:
        return np.sqrt(base)
    if times == -1 and base.dtype.kind == "f":
        return 1 / base
    if times is None or not (1 <= times <= 256 and times == int(times)):
        return _in_float64(elementary.power, base, exponent)
    if times == 1:
        return base
    if times > 2 and base.dtype == np.float32:  # so that the roundings don't add up
        return (base.astype(FLOAT64) ** int(times)).astype(base.dtype)
    half = base ** (int(times) // 2)
    return half * half * base if times % 2 else half * half


def _in_float64(function: Callable[..., Any], *operands: Value) -> Any:
    if operands[0].dtype.kind != "f":
        raise Untraceable(f"{function.__name__} of {operands[0].dtype} can't be fused")
    return function(*(operand.astype(FLOAT64) for operand in operands)).astype(operands[0].dtype)


def _where(condition: Any, a: Any, b: Any) -> Any:
    examples = [kind() if isinstance(kind, type) else kind for kind in map(dtype_of, (a, b))]
    dtype = np.result_type(*examples)
    chosen = _lanewise("select", as_value(condition, BOOL), as_value(a, dtype), as_value(b, dtype))
    chosen.is_array = True
    return chosen


def _clip(a: Any, low: Any = None, high: Any = None) -> Any:
    if not isinstance(a, Value) or a.is_python_number:  # np.clip makes an array of this first
        a = as_value(a, dtype_of(a))
    raised = +a if low is None else np.maximum(a, low)
    return raised if high is None else np.minimum(raised, high)


def _full_like(a: Value, fill_value: Any, dtype: Any = None) -> Value:
    full = Value(as_value(fill_value, dtype or dtype_of(a)).node, elements_of((a, fill_value)))
    full.is_array = True
    return full


OPERATIONS.update(
    {
        np.add: partial(_arithmetic, "add", "or"),
        np.subtract: partial(_lanewise, "sub"),
        np.multiply: partial(_arithmetic, "mul", "and"),
        np.divide: partial(_lanewise, "div"),
        np.floor_divide: partial(_divmod, 0),
        np.remainder: partial(_divmod, 1),
        np.power: _power,
        np.negative: _negative,
        np.positive: lambda a: a,
        np.absolute: _absolute,
        np.copysign: _copysign,
        np.sqrt: partial(_lanewise, "sqrt"),
        np.square: lambda a: a * a,
        np.sign: lambda a: _where(a > 0, 1, _where(a < 0, -1, abs(a))),
        np.radians: lambda a: a * (math.pi / 180),
        np.floor: partial(_rounding, "floor"),
        np.ceil: partial(_rounding, "ceil"),
        np.trunc: partial(_rounding, "trunc"),
        np.rint: partial(_rounding, "rint"),
        np.round: partial(_rounding, "rint"),
        np.minimum: partial(_extreme, "min", "and"),
        np.maximum: partial(_extreme, "max", "or"),
        np.equal: partial(_compare, "eq"),
        np.not_equal: partial(_compare, "ne"),
        np.less: partial(_compare, "lt"),
        np.less_equal: partial(_compare, "le"),
        np.greater: lambda a, b: b < a,
        np.greater_equal: lambda a, b: b <= a,
        np.isnan: lambda a: a != a,
        np.isfinite: lambda a: a * 0 == 0,
        np.logical_and: partial(_logical, "and"),
        np.logical_or: partial(_logical, "or"),
        np.logical_xor: partial(_logical, "xor"),
        np.logical_not: lambda a: ~a.astype(BOOL),
        np.bitwise_and: partial(_lanewise, "and"),
        np.bitwise_or: partial(_lanewise, "or"),
        np.bitwise_xor: partial(_lanewise, "xor"),
        np.invert: _invert,
        np.left_shift: partial(_shift, "shl"),
        np.right_shift: partial(_shift, "shr"),
        np.where: _where,
        np.clip: _clip,
        np.full_like: _full_like,
        np.zeros_like: lambda a, dtype=None: _full_like(a, 0, dtype),
        np.ones_like: lambda a, dtype=None: _full_like(a, 1, dtype),
    }
)
OPERATIONS.update({ufunc: partial(_in_float64, f) for ufunc, f in elementary.FUNCTIONS.items()})
