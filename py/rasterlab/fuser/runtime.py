"""Where traced kernels run: in Pyodide's own memory, or natively in a `sandbox` if there is one."""

import ctypes
import hashlib
import importlib.util
import sys
import tempfile
from collections.abc import Callable, Sequence
from functools import cache

from ..core.arguments import Array

IN_PYODIDE = sys.platform == "emscripten"

Pack = Callable[[Sequence[int]], bytearray]
"""Makes a kernel's frame (arguments and scratch memory) from the addresses of its arrays."""

Run = Callable[[Pack, Sequence[Array], Sequence[bool]], None]
"""Calls a kernel on arrays, given which of them it writes."""

LARGEST_CALL = 1 << 31
"""The bytes of arrays that one call can address."""

_linked: dict[bytes, Run] = {}
"""Emscripten never unloads a library, so none is loaded twice."""


@cache
def is_available() -> bool:
    return IN_PYODIDE or importlib.util.find_spec("wasmtime") is not None


def load(module: bytes) -> Run:
    """Make a module from `emit` callable."""
    if IN_PYODIDE:
        digest = hashlib.sha256(module).digest()
        if digest not in _linked:
            _linked[digest] = _link_into_pyodide(module)
        return _linked[digest]
    from . import sandbox

    return sandbox.load(module)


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
