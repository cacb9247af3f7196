"""Kernels in Pyodide: WebAssembly modules that share Python's memory."""

import ctypes
from collections.abc import Callable

from js import WebAssembly  # type: ignore[import-not-found]
from pyodide.ffi import to_js  # type: ignore[import-not-found]
from pyodide_js import _module as emscripten  # type: ignore[import-not-found]

from . import to_wasm
from .fission import long_loops
from .ir import Graph, Node

_NAME = ctypes.create_string_buffer(b"kernel")
_ONE_ARGUMENT = 8
"""CPython's METH_O."""

_new_function = ctypes.pythonapi["PyCFunction_NewEx"]
_new_function.argtypes = ctypes.c_void_p, ctypes.py_object, ctypes.c_void_p
_new_function.restype = ctypes.py_object


class _Scratch(bytes):
    """A kernel's spare memory. Only the kernel refers to it, so they are freed together."""

    definition: "ctypes.Array[ctypes.c_void_p]"
    """A PyMethodDef: name, function, flags and docstring."""

    def __del__(self, remove: Callable[[object], None] = emscripten.removeFunction) -> None:
        remove(self.definition[1])


def lane_count(graph: Graph) -> int:
    """Two registers to a value mean fewer branches. Long loops gain nothing for their size."""
    return 4 if long_loops(graph) else 8


def load(graph: Graph, result: Node) -> Callable[[bytes], bool]:
    """A built-in function, as a call through ctypes would take a detour through JavaScript.

    It does not come through Emscripten's loader either, which never unloads anything.
    """
    module, scratch_bytes = to_wasm.module_of(graph, result, lane_count(graph))
    imports = to_js({"env": {"memory": emscripten.memory}})
    instance = WebAssembly.Instance.new(WebAssembly.Module.new(to_js(module)), imports)
    address = emscripten.addFunction(instance.exports.run)
    scratch = _Scratch(scratch_bytes)
    scratch.definition = (ctypes.c_void_p * 4)(ctypes.addressof(_NAME), address, _ONE_ARGUMENT)
    return _new_function(scratch.definition, scratch, None)  # type: ignore[no-any-return]
