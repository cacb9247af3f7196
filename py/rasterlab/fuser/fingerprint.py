"""Tell whether a function would trace as it did before.

A trace fixes every global and closed-over value that the function reads, so all of those belong to
the cache key. A function that reaches anything that can't be compared is left to numpy.
"""

import builtins
import dis
import sys
from collections.abc import Hashable, Iterator
from functools import lru_cache
from types import CodeType, FunctionType, ModuleType
from typing import Any

import numpy as np

from .ir import Untraceable

_PACKAGE = __name__.partition(".")[0]
_STATELESS_PACKAGES = ("numpy", "math", _PACKAGE)
_STATELESS_BUILTINS = {
    *map(id, (abs, all, any, bool, dict, enumerate, float, int, len, list, map, max, min, pow)),
    *map(id, (range, reversed, round, sum, tuple, zip)),
}
_LARGEST_ARRAY = 4096


class Stateful(Untraceable):
    """A function depends on something that may change unseen."""

    def __init__(self, name: str, code: CodeType, line: int | None) -> None:
        super().__init__(f"{name} can't be fused, as it may change from call to call")
        self.filename, self.line = code.co_filename, line


def fingerprint(thing: Any, visiting: tuple[Any, ...] = ()) -> Any:
    """A value that is equal for things that trace alike."""
    if isinstance(thing, FunctionType):
        if _is_stateless(thing):
            return thing
        return thing.__code__ if thing in visiting else _of_function(thing, (*visiting, thing))
    if thing is None or isinstance(thing, (str, int, float, np.generic)):
        return type(thing), repr(thing)
    if isinstance(thing, dict):
        return dict, fingerprint(tuple(thing.items()), visiting)
    if isinstance(thing, tuple | list):
        return type(thing), *(fingerprint(part, visiting) for part in thing)
    if isinstance(thing, np.ndarray) and thing.size <= _LARGEST_ARRAY:
        return thing.dtype, thing.shape, thing.tobytes()
    if isinstance(thing, np.ufunc) or id(thing) in _STATELESS_BUILTINS or _is_stateless(thing):
        return thing
    raise Untraceable(f"a {type(thing).__name__} can't be fused; a plain function can")


def _is_stateless(thing: Any) -> bool:
    if isinstance(thing, ModuleType):
        home = thing.__name__
    else:  # only what can be found under its own name: not a closure, nor a bound method
        home = getattr(thing, "__module__", None) or ""
        if getattr(sys.modules.get(home), getattr(thing, "__name__", ""), None) is not thing:
            return False
    return home.partition(".")[0] in _STATELESS_PACKAGES and "random" not in home


def _of_function(function: FunctionType, visiting: tuple[Any, ...]) -> Hashable:
    code = function.__code__
    cells = dict(zip(code.co_freevars, function.__closure__ or (), strict=True))
    own = (function.__defaults__, function.__kwdefaults__, vars(function))
    parts = [code, code.co_filename, fingerprint(own, visiting)]
    for name, line in _outside_names(code):
        if name in cells:
            thing = cells[name].cell_contents
        else:
            thing = function.__globals__.get(name, getattr(builtins, name, None))
        try:
            parts.append(fingerprint(thing, visiting))
        except Stateful:
            raise
        except Untraceable:
            raise Stateful(name, code, line) from None
    return tuple(parts)


@lru_cache(maxsize=256)
def _outside_names(code: CodeType) -> tuple[tuple[str, int | None], ...]:
    """The names that `code` reads from outside itself, each with a line that does so."""
    lines: dict[str, int | None] = {}
    for step in _instructions(code):
        line = step.positions.lineno if step.positions else None
        is_shared = step.opname.endswith("DEREF") and step.argval in code.co_freevars
        changes_state = step.opname == "STORE_GLOBAL" or (is_shared and "STORE" in step.opname)
        if changes_state or step.opname == "IMPORT_NAME" or step.argval == "random":
            raise Stateful(step.argval, code, line)
        if step.opname == "LOAD_GLOBAL" or is_shared:
            lines.setdefault(step.argval, line)
    return tuple(lines.items())


def _instructions(code: CodeType) -> Iterator[dis.Instruction]:
    yield from dis.get_instructions(code)
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _instructions(constant)
