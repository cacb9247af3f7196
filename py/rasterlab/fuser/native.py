"""Kernels outside the browser: compiled by llvmlite, which is the extra `rasterlab[fast]`."""

import ctypes
import functools
import importlib.util
import os
import sys
from collections.abc import Callable
from contextlib import suppress
from itertools import takewhile
from typing import Any

from . import cache, elf
from .ir import Graph, Node

_RUN = ctypes.CFUNCTYPE(ctypes.c_bool, ctypes.c_char_p)
"""Such a function releases the GIL."""


def load(trace: Callable[[], tuple[Graph, Node]], layout: Any) -> Callable[[bytes], bool]:
    """What a kernel that involves a user's function does can only be told by tracing it."""
    source_key = cache.source_key(layout)
    if source_key and (code := cache.read(_target() + source_key)):
        return linked(code)
    from .to_llvm import module_of

    text = module_of(*trace(), lane_count(), "avx512vl" in _features())
    if not (code := cache.read(_target() + text)):
        code = compiled(text)
        cache.write(_target() + text, code)
    if source_key:
        cache.write(_target() + source_key, code)
    return linked(code)


def lane_count() -> int:
    """As many 32-bit lanes as one register has."""
    features = _features()
    return 16 if "avx512vl" in features else 8 if "avx2" in features else 4


def compiled(text: str) -> bytes:
    """An object file."""
    llvm, machine = _llvm(), _machine()
    with llvm.create_context() as context, llvm.parse_assembly(text, context) as module:
        module.triple, module.data_layout = machine.triple, str(machine.target_data)
        module.verify()  # LLVM ends the process on what this would refuse
        builder = llvm.create_pass_builder(machine, llvm.create_pipeline_tuning_options())
        passes = llvm.create_new_module_pass_manager()
        passes.add_sroa_pass()
        passes.add_dead_code_elimination_pass()
        passes.run(module, builder)
        return bytes(machine.emit_object(module))


def linked(code: bytes) -> Callable[[bytes], bool]:
    owner: Any
    if _x86_linux_processor():
        address, owner = elf.load(code)
    else:
        llvm = _llvm()
        llvm.check_jit_execution()
        owner = llvm.create_mcjit_compiler(llvm.parse_assembly(""), _machine())
        owner.add_object_file(llvm.ObjectFileRef.from_data(code))
        owner.finalize_object()
        address = owner.get_function_address("run")
    run = _RUN(address)
    vars(run)["owner"] = owner  # of the code, which goes when the function does
    return run


@functools.cache
def _x86_linux_processor() -> str | None:
    """Its name and features, if it is one for which `elf` can load code without LLVM."""
    if sys.platform == "linux" and os.uname().machine == "x86_64" and sys.maxsize > 2**32:
        with suppress(OSError), open("/proc/cpuinfo") as file:
            lines = [
                line for line in takewhile(str.strip, file) if line.startswith(("model", "flags"))
            ]
            return "".join(lines) if "sse4_1" in "".join(lines) else None  # or floor is a call
    return None


@functools.cache
def _features() -> list[str]:
    if processor := _x86_linux_processor():
        return processor.split()
    return [name for name, is_there in _llvm().get_host_cpu_features().items() if is_there]


@functools.cache
def _target() -> str:
    """What machine code depends on besides its kernel. A home may be shared by many machines."""
    spec = importlib.util.find_spec("llvmlite")
    files = str(spec and spec.origin), __file__
    versions = [(status.st_size, status.st_mtime_ns) for status in map(os.stat, files)]
    return f"{sys.platform} {_features()} {versions} "


@functools.cache
def _llvm() -> Any:
    from llvmlite import binding  # type: ignore[import-untyped]

    binding.initialize_native_target()
    binding.initialize_native_asmprinter()
    return binding


def _machine() -> Any:
    llvm = _llvm()
    placement = {"reloc": "pic", "codemodel": "small"} if _x86_linux_processor() else {"jit": True}
    return llvm.Target.from_triple(llvm.get_process_triple()).create_target_machine(
        cpu=llvm.get_host_cpu_name(), features=llvm.get_host_cpu_features().flatten(), **placement
    )
