"""Checks at the public edge. Each error names the argument, what was wanted and what was given."""

import inspect
import math
from collections.abc import Callable, Collection, Mapping
from functools import lru_cache, wraps
from numbers import Integral, Real
from typing import Any, TypeVar, cast

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

Array = NDArray[Any]
Shape = tuple[int | str, ...]
"""A wanted shape. A letter stands for any length."""

RGB = tuple[float, float, float]
RGBA = tuple[float, float, float, float]
Color = str | ArrayLike
"""`"#rgb"`, `"#rrggbb"`, `"#rrggbbaa"`, a name, or 3 or 4 sRGB values in 0-1 or 0-255."""
Check = Callable[[str, Any], Any]
"""From an argument's name and value to the value in a standard form. It raises if that is unfit."""
Function = TypeVar("Function", bound=Callable[..., Any])

_REAL = (float, int, Real)  # the plain types first, as they are much quicker to test for
_NAMED_COLORS = {
    "transparent": "#00000000",
    "black": "#000",
    "white": "#fff",
    "gray": "#808080",
    "grey": "#808080",
    "red": "#f00",
    "green": "#008000",
    "blue": "#00f",
    "yellow": "#ff0",
    "cyan": "#0ff",
    "magenta": "#f0f",
    "lime": "#0f0",
    "orange": "#ffa500",
    "purple": "#800080",
    "pink": "#ffc0cb",
    "brown": "#a52a2a",
}


def checked_by(checks: Mapping[str, Check]) -> Callable[[Function], Function]:
    """Pass each argument through the check of its name, unless it is left at its default."""

    def decorate(function: Function) -> Function:
        defaults = {n: p.default for n, p in inspect.signature(function).parameters.items()}

        @wraps(function)
        def call(*placed: Any, **named: Any) -> Any:
            values = list(placed)
            for place, (name, value) in enumerate(zip(defaults, placed, strict=False)):
                if name in checks and value is not defaults[name]:
                    values[place] = checks[name](name, value)
            for name, value in named.items():
                if name in checks and value is not defaults[name]:
                    named[name] = checks[name](name, value)
            return function(*values, **named)

        return cast(Function, call)

    return decorate


def numbers(name: str, given: Any, *shapes: Shape, finite: bool = False) -> Array:
    """`given` as an array of real numbers that has one of `shapes`."""

    def wanted() -> str:
        return " or ".join(str(shape).replace("'", "") for shape in shapes)

    try:
        array = np.asarray(given)
    except ValueError:
        raise ValueError(f"{name}: wanted shape {wanted()}, got rows of unequal length") from None
    if array.dtype.kind not in "biuf":
        kind = f"dtype {array.dtype}" if array.ndim else type(given).__name__
        raise TypeError(f"{name}: wanted real numbers of shape {wanted()}, got {kind}")
    if array.shape == (0,) and len(shapes[0]) == 2 and isinstance(shapes[0][0], str):
        array = array.reshape(0, int(shapes[0][1]))
    if array.shape not in shapes and not any(_fits(array.shape, shape) for shape in shapes):
        raise ValueError(f"{name}: wanted shape {wanted()}, got {array.shape}")
    if finite and not np.isfinite(array).all():
        raise ValueError(f"{name}: wanted finite numbers, got {array[~np.isfinite(array)][0]}")
    return array


def _fits(shape: tuple[int, ...], wanted: Shape) -> bool:
    return len(shape) == len(wanted) and all(
        isinstance(want, str) or want == length for length, want in zip(shape, wanted, strict=True)
    )


def row_numbers(name: str, given: Any, shape: Shape, count: int, of: str) -> Array:
    """`given` as read-only int32 indices into the `count` rows of the argument called `of`."""
    array = numbers(name, given, shape)
    is_valid = (array >= 0) & (array < count)
    if array.dtype.kind == "f":
        is_valid &= array == np.floor(array)
    if not is_valid.all():
        place = np.argwhere(~is_valid)[0]
        raise ValueError(
            f"{name}: wanted whole numbers from 0 to {count - 1} (there are {count} {of}), "
            f"got {array[tuple(place)]} in row {place[0]}"
        )
    return frozen(array, np.int32)


def point(name: str, given: ArrayLike) -> Array:
    """`given` as three finite float64 coordinates."""
    return numbers(name, given, (3,), finite=True).astype(np.float64)


def direction(name: str, given: ArrayLike) -> Array:
    """`given` scaled to unit length."""
    vector = point(name, given)
    length = math.hypot(*vector.tolist())
    if length == 0:
        raise ValueError(f"{name}: wanted a direction, got (0, 0, 0)")
    return vector / length


def within(name: str, given: Any, low: float = -math.inf, high: float = math.inf) -> float:
    """`given` as a finite float from `low` to `high`."""
    if not (isinstance(given, _REAL) and math.isfinite(given) and low <= float(given) <= high):
        raise ValueError(f"{name}: wanted a finite number from {low:g} to {high:g}, got {given!r}")
    return float(given)


def positive(name: str, given: Any, below: float = math.inf) -> float:
    """`given` as a float above 0 and under `below`."""
    if not (isinstance(given, _REAL) and 0 < float(given) < below):
        limit = f" and below {below:g}" if below < math.inf else ""
        raise ValueError(f"{name}: wanted a number above 0{limit}, got {given!r}")
    return float(given)


def amounts(name: str, given: Any) -> RGB:
    """One amount of linear light, or one each for red, green and blue, as three."""
    if isinstance(given, _REAL):
        return (within(name, given, 0),) * 3
    red, green, blue = (within(name, n, 0) for n in numbers(name, given, (3,)).tolist())
    return red, green, blue


def whole(name: str, given: Any, low: int, high: int) -> int:
    """`given` as an int from `low` to `high`."""
    if not (isinstance(given, (int, Integral)) and low <= int(given) <= high):
        raise ValueError(f"{name}: wanted a whole number from {low} to {high}, got {given!r}")
    return int(given)


def one_of(name: str, given: Any, choices: Collection[Any]) -> None:
    """Refuse `given` unless it is among `choices`."""
    if given not in tuple(choices):
        raise ValueError(f"{name}: wanted one of {', '.join(map(repr, choices))}, got {given!r}")


def unit_colors(values: Array) -> Array:
    """Colour values as float32 in 0-1. They count as 0-255 if uint8, or if any is 2 or more."""
    top = np.nanmax(values, initial=0)
    if values.dtype == np.uint16 and top > 255:
        full = 65535
    else:
        full = 255 if values.dtype == np.uint8 or top >= 2 else 1
    return np.asarray(np.clip(np.nan_to_num(values.astype(np.float32) / full), 0, 1))


@lru_cache
def _color_of_text(name: str, text: str) -> tuple[float, ...]:
    digits = _NAMED_COLORS.get(text.lower(), text).removeprefix("#")
    if len(digits) == 3:
        digits = "".join(digit * 2 for digit in digits)
    if len(digits) not in (6, 8) or digits.lower().strip("0123456789abcdef"):
        names = ", ".join(_NAMED_COLORS)
        raise ValueError(f"{name}: wanted #rrggbb or one of {names}, got {text!r}")
    return tuple(level / 255 for level in bytes.fromhex(digits))


def rgba(name: str, given: Color) -> RGBA:
    """A `Color` as red, green, blue and alpha in 0-1."""
    if isinstance(given, str):
        values = _color_of_text(name, given)
    else:
        values = unit_colors(numbers(name, given, (3,), (4,), finite=True)).tolist()
    red, green, blue, alpha = [*values, 1.0][:4]
    return red, green, blue, alpha


def colors(name: str, given: Any, *layouts: tuple[int, ...]) -> Array:
    """`Color`s in one of the `layouts`, as read-only float32 in 0-1 with 3 or 4 to a colour."""
    if isinstance(given, str):
        given = rgba(name, given)
    elif isinstance(given, list | tuple) and any(isinstance(color, str) for color in given):
        given = [rgba(name, color) for color in given]
    shapes = [(*layout, width) for layout in layouts for width in (3, 4)]
    return frozen(unit_colors(numbers(name, given, *shapes)), np.float32)


def frozen(array: ArrayLike, dtype: DTypeLike) -> Array:
    """A read-only C-ordered copy, so that nothing derived from it can go stale."""
    copy = np.array(array, dtype=dtype, order="C")
    copy.flags.writeable = False
    return copy
