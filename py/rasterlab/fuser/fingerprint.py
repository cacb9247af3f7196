"""Tell whether a function would trace as it did before.

A trace fixes every global and closed-over value that the function reads, so all of those belong to
the cache key. A function that reaches anything that can't be compared is left to numpy.
"""

import builtins
import dis
import re
import sys
import time
from collections.abc import Hashable, Iterator
from functools import lru_cache, partial
from itertools import takewhile
from types import CodeType, FunctionType, ModuleType, SimpleNamespace
from typing import Any

import numpy as np

from .ir import Untraceable

PACKAGE = __name__.partition(".")[0]
IMPORT_TIME = time.time_ns()

_STATELESS_PACKAGES = ("numpy", "math", PACKAGE)
_STATEFUL_NAMES = re.compile(r"random|^(load|save)|txt$|^from(file|regex)|memmap|datetime|^empty")
"""The parts of those packages that do depend on more than their arguments."""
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
    kind = type(thing)
    if thing is None or kind in (str, bool, int, float, range):
        return kind, repr(thing)
    if kind is np.ufunc or id(thing) in _STATELESS_BUILTINS or _is_stateless(thing):
        return thing
    for depth, outer in enumerate(visiting):
        if outer is thing:
            return depth
    visiting = (*visiting, thing)
    if kind is FunctionType:
        return _of_function(thing, visiting)
    if kind is partial:
        return kind, fingerprint((thing.func, thing.args, thing.keywords), visiting)
    if kind is dict:
        return kind, fingerprint(tuple(thing.items()), visiting)
    if kind is list or (isinstance(thing, tuple) and _is_only_its_items(thing)):
        return kind, *(fingerprint(part, visiting) for part in thing)
    is_array = kind is np.ndarray or isinstance(thing, np.generic)
    if is_array and thing.size <= _LARGEST_ARRAY and not thing.dtype.hasobject:
        return kind, thing.dtype, thing.shape, thing.tobytes()
    raise Untraceable(f"a {kind.__name__} can't be fused; a plain function can")


def is_in_package(function: Any) -> bool:
    return str(function.__globals__.get("__name__")).partition(".")[0] == PACKAGE


def _is_stateless(thing: Any) -> bool:
    if isinstance(thing, ModuleType):
        home = name = thing.__name__
    else:  # only what can be found under its own name: not a closure, nor a bound method
        home, name = str(getattr(thing, "__module__", "")), str(getattr(thing, "__name__", ""))
        if getattr(sys.modules.get(home), name, None) is not thing:
            return False
    is_stateful = _STATEFUL_NAMES.search(name) or "random" in home
    return home.partition(".")[0] in _STATELESS_PACKAGES and not is_stateful


def _is_only_its_items(thing: tuple[Any, ...]) -> bool:
    """False if its class has methods or values of a user's, which could read anything."""
    kind = type(thing)
    if kind is tuple or _is_stateless(kind):
        return True
    own = {name for name in vars(kind) if not name.startswith("_")}
    return kind.__bases__ == (tuple,) and own == set(getattr(kind, "_fields", "_"))


def _of_function(function: FunctionType, visiting: tuple[Any, ...]) -> Hashable:
    code = function.__code__
    cells = dict(zip(code.co_freevars, function.__closure__ or (), strict=True))
    own = (function.__defaults__, function.__kwdefaults__, vars(function))
    parts = [code, code.co_filename, fingerprint(own, visiting)]
    for (name, *attributes), line in _outside_names(code):
        try:
            if name in cells:
                thing = cells[name].cell_contents
            else:
                thing = function.__globals__.get(name, getattr(builtins, name, None))
            while attributes and isinstance(thing, ModuleType | SimpleNamespace):
                name += f".{attributes[0]}"
                thing = getattr(thing, attributes.pop(0), None)
            parts.append(fingerprint(thing, visiting))
        except Stateful:
            raise
        except (Untraceable, ValueError):  # the second is for a variable that is not set yet
            raise Stateful(name, code, line) from None
    return tuple(parts)


@lru_cache(maxsize=256)
def _outside_names(code: CodeType) -> tuple[tuple[tuple[str, ...], int | None], ...]:
    """The dotted names that `code` reads from outside itself, each with a line that does so."""
    lines: dict[tuple[str, ...], int | None] = {}
    steps = [step for step in _instructions(code) if step.opname != "EXTENDED_ARG"]
    for number, step in enumerate(steps):
        line = step.positions.lineno if step.positions else None
        is_shared = step.opname.endswith("DEREF") and step.argval in code.co_freevars
        changes_state = step.opname == "STORE_GLOBAL" or (is_shared and "STORE" in step.opname)
        if (
            changes_state
            or (_is_attribute(step) and step.argval == "random")
            or step.opname == "IMPORT_NAME"
        ):
            raise Stateful(step.argval, code, line)
        if step.opname in ("LOAD_GLOBAL", "LOAD_NAME") or is_shared:
            attributes = takewhile(_is_attribute, steps[number + 1 :])
            lines.setdefault((step.argval, *(each.argval for each in attributes)), line)
    return tuple(lines.items())


def _is_attribute(step: dis.Instruction) -> bool:
    return step.opname in ("LOAD_ATTR", "LOAD_METHOD")


def _instructions(code: CodeType) -> Iterator[dis.Instruction]:
    yield from dis.get_instructions(code)
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _instructions(constant)
