"""Kernels outside the browser: compiled by llvmlite, which is the extra `rasterlab[fast]`."""

import ctypes
from collections.abc import Callable
from functools import cache
from typing import Any

from . import to_llvm
from .ir import Graph, Node

_RUN = ctypes.CFUNCTYPE(ctypes.c_bool, ctypes.c_char_p)
"""Such a function releases the GIL."""


def load(graph: Graph, result: Node) -> Callable[[bytes], bool]:
    return _linked(_compiled(to_llvm.module_of(graph, result, lane_count())))


@cache
def _llvm() -> Any:
    from llvmlite import binding  # type: ignore[import-untyped]

    binding.initialize_native_target()
    binding.initialize_native_asmprinter()
    return binding


def lane_count() -> int:
    features = _llvm().get_host_cpu_features()
    return 16 if features.get("avx512vl") else 8 if features.get("avx2") else 4


def _machine() -> Any:
    llvm = _llvm()
    return llvm.Target.from_triple(llvm.get_process_triple()).create_target_machine(
        cpu=llvm.get_host_cpu_name(), features=llvm.get_host_cpu_features().flatten(), jit=True
    )


def _compiled(text: str) -> bytes:
    llvm, machine = _llvm(), _machine()
    module = llvm.parse_assembly(text)
    module.triple, module.data_layout = machine.triple, str(machine.target_data)
    module.verify()  # LLVM ends the process on what this would refuse
    passes = llvm.create_new_module_pass_manager()
    passes.add_sroa_pass()
    passes.add_dead_code_elimination_pass()
    passes.run(module, llvm.create_pass_builder(machine, llvm.create_pipeline_tuning_options()))
    return machine.emit_object(module)  # type: ignore[no-any-return]


def _linked(code: bytes) -> Callable[[bytes], bool]:
    llvm = _llvm()
    llvm.check_jit_execution()
    engine = llvm.create_mcjit_compiler(llvm.parse_assembly(""), _machine())
    engine.add_object_file(llvm.ObjectFileRef.from_data(code))
    engine.finalize_object()
    run: Any = _RUN(engine.get_function_address("run"))
    run.engine = engine  # which owns the code
    return run  # type: ignore[no-any-return]
