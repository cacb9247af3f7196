"""Where traced kernels run: in Pyodide's own memory, or natively in wasmtime if it is installed."""

import ctypes
import importlib.util
import sys
import tempfile
import threading
from collections.abc import Callable, Sequence
from functools import cache, lru_cache
from typing import Any

import numpy as np

from ..arguments import Array

IN_PYODIDE = sys.platform == "emscripten"

Pack = Callable[[Sequence[int]], bytearray]
"""Makes a kernel's frame (arguments and scratch memory) from the addresses of its arrays."""

Run = Callable[[Pack, Sequence[Array], Sequence[bool]], None]
"""Calls a kernel on arrays, given which of them it writes."""

_PAGE_BYTES = 1 << 16
_ALIGNMENT = 64
LARGEST_CALL = 1 << 31
"""The bytes of arrays that one call can address."""


@cache
def is_available() -> bool:
    return IN_PYODIDE or importlib.util.find_spec("wasmtime") is not None


def load(module: bytes) -> Run:
    """Make a module from `emit` callable."""
    return _link_into_pyodide(module) if IN_PYODIDE else _compile_for_wasmtime(module)


@cache  # Emscripten never unloads a library, so none is loaded twice.
def _link_into_pyodide(module: bytes) -> Run:
    with tempfile.NamedTemporaryFile(suffix=".so") as file:
        file.write(module)
        file.flush()
        function = ctypes.PyDLL(file.name).run
    function.argtypes, function.restype = [ctypes.c_void_p], None

    def run(pack: Pack, arrays: Sequence[Array], _: Sequence[bool]) -> None:
        frame = pack([array.ctypes.data for array in arrays])
        function(ctypes.addressof(ctypes.c_char.from_buffer(frame)))

    return run


@cache
def _wasmtime_engine() -> Any:
    import wasmtime

    config = wasmtime.Config()
    config.parallel_compilation = False  # its thread pool would not survive a fork
    return wasmtime.Engine(config)


class _Sandbox(threading.local):
    """One thread's WebAssembly memory. It can't see numpy's, so arrays are copied in and out."""

    _MOST_INSTANCES = 256

    def __init__(self) -> None:
        self._start_afresh()

    def _start_afresh(self) -> None:
        import wasmtime

        self.store = wasmtime.Store(_wasmtime_engine())
        self.memory = wasmtime.Memory(self.store, wasmtime.MemoryType(wasmtime.Limits(0, None)))
        self.bytes = np.empty(0, np.uint8)
        self.functions: dict[Any, Any] = {}

    def function(self, compiled: Any) -> Any:
        import wasmtime

        if compiled not in self.functions:
            if len(self.functions) == self._MOST_INSTANCES:  # a store frees them only all at once
                self._start_afresh()
            instance = wasmtime.Instance(self.store, compiled, [self.memory])
            self.functions[compiled] = instance.exports(self.store)["run"]
        return self.functions[compiled]

    def place(self, address: int, array: Array) -> Array:
        """A view of this memory that is shaped like `array`."""
        end = address + array.nbytes
        if end > len(self.bytes):
            self.memory.grow(self.store, (end - len(self.bytes)) // _PAGE_BYTES + 1)
            self.bytes = np.asarray(self.memory.get_buffer_ptr(self.store)).view(np.uint8)
        return np.ndarray(array.shape, array.dtype, self.bytes, address)


_sandbox = cache(_Sandbox)


@lru_cache(maxsize=256)
def _compile_for_wasmtime(module: bytes) -> Run:
    import wasmtime

    compiled = wasmtime.Module(_wasmtime_engine(), module)

    def run(pack: Pack, arrays: Sequence[Array], is_written: Sequence[bool]) -> None:
        sandbox = _sandbox()
        function = sandbox.function(compiled)
        addresses = [0]
        for array in arrays:
            addresses.append(addresses[-1] + array.nbytes + -array.nbytes % _ALIGNMENT)
        frame = np.frombuffer(pack(addresses), np.uint8)
        for address, array in zip(addresses, [*arrays, frame], strict=True):
            sandbox.place(address, array)[...] = array
        function(sandbox.store, addresses[-1])
        for address, array, changed in zip(addresses, arrays, is_written, strict=False):
            if changed:
                array[...] = sandbox.place(address, array)

    return run
