"""Kernels in Pyodide: WebAssembly modules that share Python's memory."""

import ctypes
import hashlib
import tempfile
from collections.abc import Callable

from . import to_wasm
from .ir import Graph, Node

LANES = 4
_METH_O = 8


class _MethodDef(ctypes.Structure):
    _fields_ = (
        ("name", ctypes.c_char_p),
        ("function", ctypes.c_void_p),
        ("flags", ctypes.c_int),
        ("doc", ctypes.c_char_p),
    )


_new_function = ctypes.PYFUNCTYPE(
    ctypes.py_object, ctypes.c_void_p, ctypes.py_object, ctypes.c_void_p
)(("PyCFunction_NewEx", ctypes.pythonapi))
_linked: dict[bytes, _MethodDef] = {}
"""Emscripten never unloads a library, so none is loaded twice."""


def load(graph: Graph, result: Node) -> Callable[[bytes], bool]:
    """A built-in function, as a call through ctypes would take a detour through JavaScript."""
    module, scratch_bytes = to_wasm.module_of(graph, result, LANES)
    digest = hashlib.sha256(module).digest()
    if digest not in _linked:
        with tempfile.NamedTemporaryFile(suffix=".so") as file:
            file.write(module)
            file.flush()
            address = ctypes.cast(ctypes.PyDLL(file.name).run, ctypes.c_void_p)
        _linked[digest] = _MethodDef(b"kernel", address, _METH_O)
    return _new_function(ctypes.addressof(_linked[digest]), bytes(scratch_bytes), None)  # type: ignore[no-any-return]
