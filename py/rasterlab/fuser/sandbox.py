"""Kernels outside the browser, in wasmtime: the optional extra `rasterlab[fast]`.

WebAssembly can't see numpy's memory, so arrays are copied in and out around each call. Those made
by `empty` already live inside, at the start of the memory, and are used in place.
"""

import atexit
import ctypes
import math
import threading
import weakref
from collections import defaultdict
from collections.abc import Sequence
from functools import lru_cache
from typing import Any

import numpy as np
import wasmtime

from ..core.arguments import Array
from .runtime import Pack, Run

_PAGE_BYTES = 1 << 16
_RESIDENT_BYTES = 1 << 27
_ALIGNMENT = 64
_MOST_INSTANCES = 256

_config = wasmtime.Config()
_config.parallel_compilation = False  # its thread pool would not survive a fork
_engine = wasmtime.Engine(_config)
_owners: weakref.WeakSet[Any] = weakref.WeakSet([_config, _engine])


@atexit.register
def _never_finalize() -> None:
    """wasmtime's finalizers print errors if they run late in shutdown, so skip them."""
    for owner in _owners:
        ctypes.pythonapi.Py_IncRef(ctypes.py_object(owner))


class _Sandbox(threading.local):
    """One thread's WebAssembly memory."""

    def __init__(self) -> None:
        self._start_afresh()

    def _start_afresh(self) -> None:
        self.store = wasmtime.Store(_engine)
        _owners.add(self.store)
        limits = wasmtime.Limits(_RESIDENT_BYTES // _PAGE_BYTES, None)
        self.memory = wasmtime.Memory(self.store, wasmtime.MemoryType(limits))
        self.size = _RESIDENT_BYTES
        # All 4 GB are reserved at once, so growing never moves this.
        self.base = ctypes.addressof(self.memory.data_ptr(self.store).contents)
        self.functions: dict[wasmtime.Module, Any] = {}
        self.vacant: dict[int, list[int]] = defaultdict(list)
        self.resident_end = 0

    def function(self, module: wasmtime.Module) -> Any:
        if module not in self.functions:
            if len(self.functions) == _MOST_INSTANCES:  # a store frees them only all at once
                self._start_afresh()
            instance = wasmtime.Instance(self.store, module, [self.memory])
            self.functions[module] = instance.exports(self.store)["run"]
        return self.functions[module]

    def block(self, size: int) -> Any:
        """Resident memory that is given back with its last reference; None if there is no room."""
        if self.vacant[size]:
            address = self.vacant[size].pop()
        elif self.resident_end + size <= _RESIDENT_BYTES:
            address, self.resident_end = self.resident_end, self.resident_end + size
        else:
            return None
        block = (ctypes.c_char * size).from_address(self.base + address)
        vars(block)["store"] = self.store  # which must outlive it
        weakref.finalize(block, self.vacant[size].append, address).atexit = False
        return block

    def copy_in(self, address: int, source: int, size: int) -> None:
        if (lacking := address + size - self.size) > 0:
            self.memory.grow(self.store, lacking // _PAGE_BYTES + 1)
            self.size = self.memory.data_len(self.store)
        ctypes.memmove(self.base + address, source, size)


_sandbox = _Sandbox()


def empty(shape: tuple[int, ...], dtype: np.dtype[Any]) -> Array:
    """`np.empty`, inside this thread's sandbox while there is room."""
    size = max(1 << (math.prod(shape) * dtype.itemsize).bit_length(), _ALIGNMENT)
    return np.ndarray(shape, dtype, _sandbox.block(size))


@lru_cache(maxsize=_MOST_INSTANCES)
def load(module_bytes: bytes) -> Run:
    module = wasmtime.Module(_engine, module_bytes)
    _owners.add(module)

    def run(pack: Pack, arrays: Sequence[Array], is_written: Sequence[bool]) -> None:
        function = _sandbox.function(module)
        addresses, copies_out, end = [], [], _RESIDENT_BYTES
        for array, changes in zip(arrays, is_written, strict=True):
            home = array.ctypes.data
            address = home - _sandbox.base
            if not 0 <= address < _RESIDENT_BYTES:
                address, end = end, end + array.nbytes + -array.nbytes % _ALIGNMENT
                _sandbox.copy_in(address, home, array.nbytes)
                if changes:
                    copies_out.append((home, _sandbox.base + address, array.nbytes))
            addresses.append(address)
        frame = np.frombuffer(pack(addresses), np.uint8)
        _sandbox.copy_in(end, frame.ctypes.data, len(frame))
        function(_sandbox.store, end)
        for copy in copies_out:
            ctypes.memmove(*copy)

    return run
