"""The `@fused` decorator: trace a kernel once for each kind of arguments, then call the result."""

import math
import struct
import threading
import traceback
from collections.abc import Callable, Hashable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from functools import wraps
from pathlib import Path
from typing import Any, TypeVar, cast

import numpy as np
from numpy.typing import DTypeLike

from ..core.arguments import Array
from . import emit, lanes, operations, runtime, wasm  # noqa: F401 (operations registers itself)
from .fingerprint import Stateful, fingerprint
from .graph import Graph, Untraceable, tracing
from .memory import Table
from .primitives import rebuilt
from .value import Value

Kernel = TypeVar("Kernel", bound=Callable[..., None])
Setting = TypeVar("Setting")

_MOST_VARIANTS = 64
_SLOT_BYTES = 8
_SCALAR_FORMATS: dict[type, str] = {
    float: "d",
    int: "i4x",
    np.float64: "d",
    np.int32: "i4x",
    np.float32: "f4x",
}
_LIBRARY_FOLDERS = tuple(str(Path(file).parent) for file in (np.__file__, Path(__file__).parent))


@dataclass(frozen=True)
class Fallback:
    """Why a kernel ran as plain numpy, and the line of user code at fault, if there is one."""

    reason: str
    filename: str | None = None
    line: int | None = None


_is_enabled = ContextVar("is_enabled", default=True)
_fallbacks: ContextVar[list[Fallback] | None] = ContextVar("fallbacks", default=None)


@contextmanager
def _setting(variable: ContextVar[Any], value: Setting) -> Iterator[Setting]:
    token = variable.set(value)
    try:
        yield value
    finally:
        variable.reset(token)


def enabled(is_on: bool) -> Any:
    """A `with` block in which kernels are fused where possible, or all run as plain numpy."""
    return _setting(_is_enabled, is_on)


def fallbacks() -> Any:
    """A `with` block that gives a list, which gains a `Fallback` for each untraceable call."""
    return _setting(_fallbacks, [])


def is_active() -> bool:
    """Whether kernels called now would be fused."""
    return _is_enabled.get() and runtime.is_available()


def _is_sandboxed() -> bool:
    return not runtime.IN_PYODIDE and is_active()


def empty(shape: tuple[int, ...], dtype: DTypeLike) -> Array:
    """`np.empty` for an array that kernels will work on, placed where they reach it quickest."""
    if not _is_sandboxed():
        return np.empty(shape, dtype)
    from . import sandbox

    return sandbox.empty(shape, np.dtype(dtype))


def zeros(shape: tuple[int, ...], dtype: DTypeLike) -> Array:
    """`np.zeros`, placed as by `empty`."""
    if not _is_sandboxed():
        return np.zeros(shape, dtype)
    array = empty(shape, dtype)
    array.view(np.uint8).fill(0)
    return array


def fused(function: Kernel) -> Kernel:
    """Mark a kernel. It returns nothing, and writes its results into arrays that it is given.

    Arrays and numbers, also inside tuples, may change from call to call at no cost. Each new
    combination of dtypes, row widths, bools, strings, None and functions is traced anew.
    """
    variants: dict[Hashable, _Compiled | Fallback] = {}
    lock = threading.Lock()

    def compiled_for(
        given: tuple[Any, ...], arrays: list[Array], scalars: list[Any]
    ) -> "_Compiled | Fallback":
        try:
            key = _kind_of(given, arrays, scalars)
        except Untraceable as error:
            return _fallback_for(error)
        variant = variants.get(key)
        if variant is None:
            variant = _compile(function, given, len(arrays), scalars)
            with lock:
                if len(variants) == _MOST_VARIANTS:
                    del variants[next(iter(variants))]
                variants[key] = variant
        return variant

    @wraps(function)
    def call(*given: Any) -> None:
        if is_active():
            arrays: list[Array] = []
            scalars: list[Any] = []
            variant = compiled_for(given, arrays, scalars)
            if isinstance(variant, Fallback):
                if (noted := _fallbacks.get()) is not None and variant not in noted:
                    noted.append(variant)
            elif variant.ran(arrays, scalars):
                return
        with np.errstate(all="ignore"):
            function(*given)

    return cast(Kernel, call)


def _kind_of(given: tuple[Any, ...], arrays: list[Array], scalars: list[Any]) -> Hashable:
    """All that a trace depends on. The rest is appended to `arrays` and `scalars`."""
    kinds: list[Any] = [type(given)]
    for part in given:  # this loop is much of the cost of a small picture
        kind: Any = type(part)
        if kind in _SCALAR_FORMATS:
            scalars.append(part)
        elif kind is np.ndarray:
            arrays.append(part)
            kind = part.dtype, part.shape[1:]
        elif kind is bool or part is None:
            kind = part
        else:
            kind = _kind_of(part, arrays, scalars) if isinstance(part, tuple) else fingerprint(part)
        kinds.append(kind)
    return tuple(kinds)


class _Compiled:
    """A loaded kernel. Its frame holds a slot for each array, one for each scalar, then scratch."""

    def __init__(self, graph: Graph, tables: Sequence[Table], scalars: Sequence[Any]) -> None:
        self._run = runtime.load(emit.module_of(graph))
        formats = ["Ii"] * len(tables) + [_SCALAR_FORMATS[type(scalar)] for scalar in scalars]
        self._layout = struct.Struct("<" + "".join(formats))
        self._frame_bytes = graph.frame_bytes
        self._used = [(n, t.fewest_rows, t.stores > 0) for n, t in enumerate(tables) if t.is_used]
        self._is_written = [is_written for _, _, is_written in self._used]

    def ran(self, arrays: Sequence[Array], scalars: Sequence[Any]) -> bool:
        """Run, unless an array is too short to read, or laid out so that we can't write to it."""
        used, size = [], 0
        for n, fewest_rows, is_written in self._used:
            array = arrays[n]
            if len(array) < fewest_rows or (is_written and not array.flags.carray):
                return False
            used.append(np.ascontiguousarray(array))
            size += array.nbytes
        if size >= runtime.LARGEST_CALL:
            return False

        def pack(addresses: Sequence[int]) -> bytearray:
            slots = [0] * (2 * len(arrays))
            slots[1::2] = map(len, arrays)
            for (n, _, _), address in zip(self._used, addresses, strict=False):
                slots[2 * n] = address
            frame = bytearray(self._frame_bytes)
            self._layout.pack_into(frame, 0, *slots, *scalars)
            return frame

        self._run(pack, used, self._is_written)
        return True


def _compile(
    function: Callable[..., None], given: tuple[Any, ...], array_count: int, scalars: list[Any]
) -> _Compiled | Fallback:
    graph = Graph(_SLOT_BYTES * (array_count + len(scalars)))
    tables: list[Table] = []
    scalar_slots = iter(range(array_count, array_count + len(scalars)))

    def argument(offset: int, kind: type) -> Value:
        dtype = lanes.INT32 if kind is int else np.dtype(kind)
        splat = graph.vector(graph.frame, wasm.access(f"load{8 * dtype.itemsize}_splat", offset))
        return Value(lanes.repeated(dtype, splat), is_python_number=kind in (int, float))

    def stand_in(part: Any) -> Any:
        if type(part) in _SCALAR_FORMATS:
            return argument(_SLOT_BYTES * next(scalar_slots), type(part))
        if type(part) is np.ndarray:
            offset = _SLOT_BYTES * len(tables)
            address = graph.node(wasm.I32, graph.frame, wasm.load(wasm.I32, offset))
            rows = argument(offset + 4, int)
            tables.append(Table(part.dtype, math.prod(part.shape[1:]), address, rows))
            return tables[-1]
        return rebuilt(part, map(stand_in, part)) if isinstance(part, tuple) else part

    try:
        with _setting(tracing, graph), np.errstate(all="ignore"):
            function(*stand_in(given))
    except Exception as error:  # numpy runs it next, and raises again if the fault is real
        return _fallback_for(error)
    return _Compiled(graph, tables, scalars)


def _fallback_for(error: Exception) -> Fallback:
    if isinstance(error, Stateful):
        return Fallback(str(error), error.filename, error.line)
    for frame, line in reversed(list(traceback.walk_tb(error.__traceback__))):
        if not frame.f_code.co_filename.startswith(_LIBRARY_FOLDERS):
            return Fallback(str(error), frame.f_code.co_filename, line)
    return Fallback(str(error))
