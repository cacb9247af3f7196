"""Small vectors with one array for each component, and the usual shader functions on them.

`Vec((x, y, z))` of three arrays of length N stands for N vectors. Arithmetic and numpy's
element-wise functions act on each component, and a plain number or array applies to all of them.
`@` multiplies with a matrix: a small numpy array, or a `Vec` of rows.
"""

import operator
from collections.abc import Callable, Iterable
from functools import reduce
from typing import Any, NoReturn

import numpy as np


def _lists_components(operand: Any, like: "Vec") -> bool:
    """True for a tuple or list, and for a short array that can't hold a value for each element."""
    if isinstance(operand, np.ndarray) and operand.shape == (len(like),):
        if all(isinstance(part, np.float32) for part in like):  # the same for all elements
            return bool(operand.dtype != np.float32)
        shapes = (getattr(part, "shape", None) for part in like if not np.isscalar(part))
        return any(shape not in ((), operand.shape) for shape in shapes)
    return isinstance(operand, (tuple, list))


def _componentwise(function: Callable[..., Any], *operands: Any, **options: Any) -> "Vec":
    like = next(operand for operand in operands if isinstance(operand, Vec))
    size = len(like)
    columns = [part if _lists_components(part, like) else (part,) * size for part in operands]
    if any(len(column) != size for column in columns):
        raise ValueError(f"vectors of {' and '.join(str(len(c)) for c in columns)} components meet")
    return Vec(function(*parts, **options) for parts in zip(*columns, strict=True))


def _rows_of(operand: Any) -> list[Any] | None:
    """None for anything but a matrix. A wider array has a row for each component of N vectors."""
    if isinstance(operand, np.ndarray):
        is_matrix = operand.ndim == 2 and max(operand.shape) <= 4
        return list(operand.tolist()) if is_matrix else None  # plain numbers keep float32 as it is
    is_nested = isinstance(operand, tuple | list) and isinstance(operand[0], tuple | list)
    return list(operand) if is_nested else None


def _product(a: Any, b: Any) -> Any:
    """`a @ b`. A vector is a column on the right of a matrix, and a row on its left."""
    left, right = _rows_of(a), _rows_of(b)
    if left is not None:
        return Vec(_product(Vec(row), b) for row in left)
    if len(a) != len(b):
        advice = "; for a 4x4 matrix write a point as vec(*p, 1) and a direction as vec(*d, 0)"
        raise ValueError(f"@ met {len(a)} components on its left and {len(b)} on its right{advice}")
    return dot(a, b) if right is None else Vec(dot(a, row) for row in zip(*right, strict=True))


def _forward(function: Callable[..., Any]) -> Any:
    return lambda *operands: _componentwise(function, *operands)


def _both_ways(function: Callable[..., Any]) -> tuple[Any, Any]:
    return _forward(function), lambda self, other: _componentwise(function, other, self)


def _component(index: int) -> Any:
    return property(operator.itemgetter(index))


class Vec(tuple[Any, ...]):
    """A tuple of components, also named `x y z w` or `r g b a`."""

    __slots__ = ()

    x = r = _component(0)
    y = g = _component(1)
    z = b = _component(2)
    w = a = _component(3)
    xy = property(lambda self: Vec(self[:2]))
    xyz = rgb = property(lambda self: Vec(self[:3]))

    __add__, __radd__ = _both_ways(operator.add)
    __sub__, __rsub__ = _both_ways(operator.sub)
    __mul__, __rmul__ = _both_ways(operator.mul)
    __truediv__, __rtruediv__ = _both_ways(operator.truediv)
    __floordiv__, __rfloordiv__ = _both_ways(operator.floordiv)
    __mod__, __rmod__ = _both_ways(operator.mod)
    __pow__, __rpow__ = _both_ways(operator.pow)
    __lt__, __gt__ = _both_ways(operator.lt)
    __le__, __ge__ = _both_ways(operator.le)
    __matmul__, __rmatmul__ = _product, lambda self, other: _product(other, self)
    __neg__ = _forward(operator.neg)
    __abs__ = _forward(operator.abs)

    def __bool__(self) -> NoReturn:
        raise ValueError(
            "a vector is neither true nor false. In place of `if`, write np.where(test, a, b)"
        )

    def astype(self, dtype: Any) -> "Vec":
        return Vec(component.astype(dtype) for component in self)

    def __array_ufunc__(self, ufunc: np.ufunc, method: str, *inputs: Any, **options: Any) -> Any:
        if method != "__call__" or options:
            return NotImplemented
        return _product(*inputs) if ufunc is np.matmul else _componentwise(ufunc, *inputs)

    def __array_function__(self, function: Any, _: Any, inputs: Any, options: Any) -> Any:
        if function in (np.where, np.clip, np.round, np.zeros_like, np.ones_like):
            return _componentwise(function, *inputs, **options)
        if function in (np.dot, np.cross) and not options:
            return (_product if function is np.dot else cross)(*inputs)
        # To the rest of numpy, this is an array with a row for each component.
        arrays = [np.stack(np.broadcast_arrays(*i)) if isinstance(i, Vec) else i for i in inputs]
        return function(*arrays, **options)


def vec(*components: Any) -> Vec:
    """`vec(1, 0.5, 0)`: a vector of numbers, arrays or both."""
    return Vec(components)


def dot(a: Iterable[Any], b: Iterable[Any]) -> Any:
    """The dot product."""
    return reduce(operator.add, (p * q for p, q in zip(a, b, strict=True)))


def cross(a: Iterable[Any], b: Iterable[Any]) -> Vec:
    """The right-handed cross product."""
    (ax, ay, az), (bx, by, bz) = a, b
    return vec(ay * bz - az * by, az * bx - ax * bz, ax * by - ay * bx)


def length(a: tuple[Any, ...]) -> Any:
    """The Euclidean length."""
    return dot(a, a) ** 0.5


def normalize(a: tuple[Any, ...]) -> Vec:
    """`a` scaled to length 1. A zero vector stays zero."""
    return Vec(a) * (1 / (dot(a, a) + 1e-36) ** 0.5)  # type: ignore[no-any-return]


def reflect(incident: Iterable[Any], normal: Iterable[Any]) -> Vec:
    """The direction in which `incident` bounces off a surface with this unit normal, as in GLSL."""
    incident, normal = Vec(incident), Vec(normal)
    return Vec(incident - normal * (2 * dot(normal, incident)))


def transform(matrix: tuple[Any, ...], point: tuple[Any, ...]) -> Vec:
    """An affine map. `matrix` lists its rows end to end, each one longer than `point`."""
    size = len(point)
    starts = range(0, len(matrix), size + 1)
    return Vec(dot(matrix[i : i + size], point) + matrix[i + size] for i in starts)


def mix(a: Any, b: Any, amount: Any) -> Any:
    """`a` where `amount` is 0, `b` where it is 1, and a straight line between."""
    a, b = (Vec(end) if isinstance(end, tuple | list) else end for end in (a, b))
    return a + (b - a) * amount


def smoothstep(low: Any, high: Any, x: Any) -> Any:
    """0 up to `low`, 1 from `high`, and an S-curve between."""
    t = np.clip((x - low) / (high - low), 0, 1)
    return t * t * (3 - 2 * t)


def fract(x: Any) -> Any:
    """The part after the point, from 0 up to 1."""
    return x - np.floor(x)
