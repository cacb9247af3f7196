"""A kernel's arguments: the layout that a trace depends on, and the frame that holds the rest.

A frame has eight bytes for each number and array. For an array that is the address of the ndarray
object, from which the kernel reads the data's address and length: Python has no quick way to.
"""

import math
import struct
from collections.abc import Callable, Iterator
from itertools import count
from typing import Any

import numpy as np

from . import ir
from .fingerprint import fingerprint
from .ir import ADDRESS, FLOAT32, FLOAT64, INT32, INT64, DType, Node, op
from .memory import WIDEST_ROW_BYTES, TracedTable
from .primitives import rebuilt
from .value import Value

Packer = Callable[[tuple[Any, ...]], bytes | None]
"""Gives the frame for arguments of one layout, and None for any others."""

_SLOT_BYTES = 8
_MOST_BYTES = 2**32 - 1
"""In one array, so that 32 bits hold any offset."""
_NUMBERS: dict[type, DType] = {int: INT32, float: FLOAT64} | {
    kind: np.dtype(kind) for kind in (np.intc, np.long, np.longlong, np.float32, np.float64)
}
_FORMATS = {INT32: "i4x", INT64: "q", FLOAT32: "f4x", FLOAT64: "d"}
_ADDRESS_FORMAT = "Q"
_ZEROS = np.zeros(WIDEST_ROW_BYTES, np.uint8)
_ZEROS_ADDRESS = _ZEROS.__array_interface__["data"][0]

# From PyArrayObject_fields, which is part of numpy's binary interface.
_DATA, _DIMENSIONS, _FLAGS = (object.__basicsize__ + n * ADDRESS.itemsize for n in (0, 2, 6))
_C_CONTIGUOUS, _WRITEABLE = 0x1, 0x400


def is_table(part: Any) -> bool:
    return type(part) is np.ndarray and part.ndim > 0


def layout_of(part: Any) -> Any:
    """All that a trace depends on."""
    if type(part) in _NUMBERS:
        return type(part)
    if is_table(part):
        return part.dtype, part.shape[1:]
    if isinstance(part, tuple):
        return type(part), *map(layout_of, part)
    return fingerprint(part)


def replaced(part: Any, replace: Callable[[Any], Any]) -> Any:
    """The arguments, with something else for each that is not a tuple."""
    if isinstance(part, tuple):
        return rebuilt(part, (replaced(inner, replace) for inner in part))
    return replace(part)


def frame_of(given: tuple[Any, ...]) -> bytes:
    """Raises `struct.error` for a Python int of more than 32 bits."""
    slots = [(_ADDRESS_FORMAT, _ZEROS_ADDRESS), *_slots(given)]
    return struct.pack("=" + "".join(code for code, _ in slots), *(value for _, value in slots))


def _slots(part: Any) -> Iterator[tuple[str, Any]]:
    if type(part) in _NUMBERS:
        yield _FORMATS[_NUMBERS[type(part)]], part
    elif is_table(part):
        yield _ADDRESS_FORMAT, id(part)
    elif isinstance(part, tuple):
        for inner in part:
            yield from _slots(inner)


def packer_for(given: tuple[Any, ...]) -> Packer:
    """`layout_of` and `frame_of` written out for one layout, which is ten times as quick."""
    known: dict[str, Any] = {"fingerprint": fingerprint, "ndarray": np.ndarray}
    lines, slots, numbers = [], [str(_ZEROS_ADDRESS)], count()

    def name_of(thing: Any) -> str:
        known[name := f"known{next(numbers)}"] = thing
        return name

    def visit(part: Any, name: str) -> None:
        differs = f"type({name}) is not {name_of(type(part))}"
        if type(part) in _NUMBERS:
            slots.append(name)
        elif is_table(part):
            slots.append(f"id({name})")
            row = f"shape[1:] != {part.shape[1:]}" if part.ndim > 1 else "ndim != 1"
            differs += f" or {name}.dtype != {name_of(part.dtype)} or {name}.{row}"
        elif isinstance(part, tuple):
            differs += f" or len({name}) != {len(part)}"
        elif part is None or type(part) is bool or fingerprint(part) is part:
            differs = f"{name} is not {name_of(part)}"
        elif type(part) is str:
            differs += f" or {name} != {name_of(part)}"
        else:
            differs += f" or fingerprint({name}) != {name_of(fingerprint(part))}"
        lines.append(f"if {differs}: return None")
        if isinstance(part, tuple) and len(part):
            names = [f"part{next(numbers)}" for _ in part]
            lines.append(f"{', '.join(names)}, = {name}")
            for inner, inner_name in zip(part, names, strict=True):
                visit(inner, inner_name)

    visit(given, "given")
    codes = [_ADDRESS_FORMAT, *(code for code, _ in _slots(given))]
    known["pack"] = struct.Struct("=" + "".join(codes)).pack
    exec("\n ".join(["def packer(given):", *lines, f"return pack({', '.join(slots)})"]), known)
    return known["packer"]  # type: ignore[no-any-return]


def stand_ins(given: tuple[Any, ...]) -> tuple[Any, ...]:
    """The arguments to trace with, which read the frame."""
    graph, offsets = ir.current(), count(0, _SLOT_BYTES)

    def read(address: Node, offset: int, dtype: DType = ADDRESS) -> Node:
        return graph.node("load", dtype, address, detail=offset)

    frame = graph.node("frame", ADDRESS)
    zeros = read(frame, next(offsets))

    def stand_in(part: Any) -> Any:
        if type(part) in _NUMBERS:
            number = read(frame, next(offsets), _NUMBERS[type(part)])
            return Value(number, is_python_number=type(part) in (int, float))
        if not is_table(part):
            return part
        array = read(frame, next(offsets))
        rows, flags = read(read(array, _DIMENSIONS), 0), read(array, _FLAGS, INT32)
        columns = math.prod(part.shape[1:])
        is_small = op("le", rows, min(_MOST_BYTES // max(columns * part.itemsize, 1), 2**31 - 1))
        is_readable, is_writable = (
            op("and", op("eq", op("and", flags, wanted), wanted), is_small)
            for wanted in (_C_CONTIGUOUS, _C_CONTIGUOUS | _WRITEABLE)
        )
        size = columns, ir.convert(rows, INT32)
        return TracedTable(part.dtype, *size, read(array, _DATA), zeros, is_readable, is_writable)

    return replaced(given, stand_in)  # type: ignore[no-any-return]
