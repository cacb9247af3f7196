"""The `@fused` decorator: trace a kernel once for each layout of arguments, and call the code."""

import importlib.util
import os
import struct
import sys
import threading
import time
import traceback
from collections.abc import Callable, Hashable, Iterator
from contextlib import AbstractContextManager, contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from functools import cache, partial, wraps
from typing import Any, TypeVar, cast

import numpy as np

from . import arguments, operations  # noqa: F401 (operations registers itself)
from .fingerprint import Stateful, is_in_package
from .ir import Graph, Node, Untraceable, tracing

Kernel = TypeVar("Kernel", bound=Callable[..., None])
Held = TypeVar("Held")
Run = Callable[[bytes], bool]
"""Compiled code. It takes a frame, and says whether it could work with those arguments."""

_MOST_VARIANTS = 64
_MOST_RECENT = 8
_MOST_PROMPT_TRACES = 8
_PATIENCE_SECONDS = 0.25
_LIBRARY_FOLDERS = tuple(os.path.dirname(file) for file in (np.__file__, os.path.dirname(__file__)))


@dataclass(frozen=True)
class Fallback:
    """Why a kernel ran as plain numpy, and the line of user code at fault, if there is one."""

    reason: str
    filename: str | None = None
    line: int | None = None


_UNFIT = Fallback(
    "an array to be written is strided or read-only, or an array or a Python int is too large"
)
_RESTLESS = Fallback("a value from outside the function keeps changing; pass it as an argument")
_CHANGES_ITS_DATA = Fallback("a function that changes data outside itself can't be fused")

_is_enabled = ContextVar("is_enabled", default=True)
_fallbacks: ContextVar[list[Fallback] | None] = ContextVar("fallbacks", default=None)

_compiling = threading.RLock()
if hasattr(os, "register_at_fork"):  # a child must not inherit a compiler that is halfway through
    _release = _compiling.release
    os.register_at_fork(
        before=_compiling.acquire, after_in_parent=_release, after_in_child=_release
    )


@contextmanager
def _setting(variable: ContextVar[Any], value: Held) -> Iterator[Held]:
    token = variable.set(value)
    try:
        yield value
    finally:
        variable.reset(token)


def enabled(is_on: bool) -> AbstractContextManager[bool]:
    """A `with` block in which kernels are fused where possible, or all run as plain numpy."""
    return _setting(_is_enabled, is_on)


def fallbacks() -> AbstractContextManager[list[Fallback]]:
    """A `with` block that gives a list, which gains a `Fallback` for each untraceable call."""
    return _setting(_fallbacks, [])


def is_active() -> bool:
    """Whether kernels called now would be fused."""
    return _is_enabled.get() and _has_compiler()


@cache
def _has_compiler() -> bool:
    if sys.implementation.name != "cpython":  # where `id` is no address
        return False
    return sys.platform == "emscripten" or importlib.util.find_spec("llvmlite") is not None


def fused(function: Kernel) -> Kernel:
    """Mark a kernel. It returns nothing, and writes its results into arrays that it is given.

    Arrays and numbers, also inside tuples, may change from call to call at no cost. Each new
    combination of dtypes, row widths, bools, strings, None and functions is traced anew.
    """
    # The package's own kernels read no variable from outside. Any other is checked like a shader.
    own = () if is_in_package(function) else (function,)
    variants = _Variants(_call_first if own else function)

    @wraps(function)
    def call(*given: Any) -> None:
        if _is_enabled.get():
            try:
                for packer, run in variants.recent:
                    if (frame := packer(own + given)) and run(frame):
                        return
            except (Untraceable, struct.error):
                pass  # the long way says why
            if _has_compiler() and not tracing.get():
                fallback = variants.run(own + given)
                if fallback is None:
                    return
                if (noted := _fallbacks.get()) is not None and fallback not in noted:
                    noted.append(fallback)
        with np.errstate(all="ignore"):
            function(*given)

    return cast(Kernel, call)


def _call_first(function: Callable[..., None], *given: Any) -> None:
    function(*given)


@dataclass
class _Variant:
    run: Run
    calls: int = 0
    packer: arguments.Packer | None = None


@dataclass
class _TraceHistory:
    """The traces of one layout and code, which differ in the outside values that the code reads."""

    traces: int = 0
    changes_its_data: bool = False
    first_seen: dict[Hashable, float] = field(default_factory=dict)

    def reason_to_wait(self, layout: Hashable) -> Fallback | None:
        """Compiling for each frame is slower than numpy, so in the end values have to last."""
        if self.changes_its_data:
            return _CHANGES_ITS_DATA
        if self.traces < _MOST_PROMPT_TRACES:
            return None
        since = self.first_seen.get(layout) or _kept(self.first_seen, layout, time.monotonic())
        return _RESTLESS if time.monotonic() - since < _PATIENCE_SECONDS else None


class _Variants:
    """What one kernel has been compiled to."""

    def __init__(self, function: Callable[..., None]) -> None:
        self._function = function
        self._by_layout: dict[Hashable, _Variant | Fallback] = {}
        self._histories: dict[Hashable, _TraceHistory] = {}
        self.recent: tuple[tuple[arguments.Packer, Run], ...] = ()

    def run(self, given: tuple[Any, ...]) -> Fallback | None:
        """Run compiled code, or say why that can't be done."""
        try:
            variant = self._variant_for(given)
            if isinstance(variant, Fallback):
                return variant
            variant.calls += 1
            if variant.calls > 1:  # a packer takes a millisecond to write
                variant.packer = variant.packer or arguments.packer_for(given)
                others = (pair for pair in self.recent if pair[0] is not variant.packer)
                self.recent = ((variant.packer, variant.run), *others)[:_MOST_RECENT]
            readable = arguments.replaced(given, _contiguous)
            return None if variant.run(arguments.frame_of(readable)) else _UNFIT
        except Untraceable as error:
            return _fallback_for(error)
        except struct.error:
            return _UNFIT

    def _variant_for(self, given: tuple[Any, ...]) -> _Variant | Fallback:
        layout = arguments.layout_of(given)
        if variant := self._by_layout.get(layout):
            return variant
        with _compiling:
            if variant := self._by_layout.get(layout):
                return variant
            outline = arguments.layout_of(arguments.replaced(given, _without_outside_values))
            history = self._histories.get(outline) or _kept(
                self._histories, outline, _TraceHistory()
            )
            if reason := history.reason_to_wait(layout):
                return reason
            variant = _compile(self._function, given, layout)
            history.traces += 1
            history.changes_its_data = arguments.layout_of(given) != layout
            if history.changes_its_data:
                return _CHANGES_ITS_DATA
            return _kept(self._by_layout, layout, variant)


def _kept(table: dict[Hashable, Held], key: Hashable, value: Held) -> Held:
    """Add an entry, in place of the oldest if there are many."""
    if len(table) >= _MOST_VARIANTS:
        del table[next(iter(table))]
    table[key] = value
    return value


def _without_outside_values(part: Any) -> Any:
    code = getattr(getattr(part, "func", part), "__code__", None)
    return part if code is None else str(hash(code))


def _contiguous(part: Any) -> Any:
    """A copy of a strided array. It is read-only, so that no write to it gets lost."""
    if arguments.is_table(part) and not part.flags.c_contiguous:
        part = part.copy()
        part.flags.writeable = False
    return part


def trace(function: Callable[..., None], given: tuple[Any, ...]) -> tuple[Graph, Node]:
    """The graph of a kernel, and the node that says whether it ran."""
    with _setting(tracing, Graph()) as graph, np.errstate(all="ignore"):
        function(*arguments.stand_ins(given))
        return graph, graph.finish()


def _compile(
    function: Callable[..., None], given: tuple[Any, ...], layout: Hashable
) -> _Variant | Fallback:
    try:
        if sys.platform == "emscripten":
            from . import in_pyodide

            return _Variant(in_pyodide.load(*trace(function, given)))
        from . import native

        return _Variant(native.load(partial(trace, function, given), (function, layout)))
    except Exception as error:  # numpy runs it next, and raises again if the fault is the kernel's
        return _fallback_for(error)


def _fallback_for(error: Exception) -> Fallback:
    if isinstance(error, Stateful):
        return Fallback(str(error), error.filename, error.line)
    reason = str(error) or type(error).__name__
    for frame, line in reversed(list(traceback.walk_tb(error.__traceback__))):
        if not frame.f_code.co_filename.startswith(_LIBRARY_FOLDERS):
            return Fallback(reason, frame.f_code.co_filename, line)
    return Fallback(reason)
