"""Shaders that users write: plain numpy functions."""

import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any, ClassVar, Literal

import numpy as np

from .. import vec
from ..fuser import indices

BUILT_IN = ("unlit", "flat", "smooth")
_PRELUDE = ("vec", "dot", "cross", "length", "normalize", "mix", "smoothstep", "fract")


class ShaderError(ValueError):
    """A fault in a shader. `filename` and `line` say where, if that is known."""

    def __init__(self, cause: str, filename: str | None = None, line: int | None = None) -> None:
        super().__init__(cause, filename, line)
        self.cause, self.filename, self.line = cause, filename, line

    def __str__(self) -> str:
        place = ", ".join(filter(None, [self.filename, f"line {self.line}" if self.line else None]))
        return f"{place}: {self.cause}" if place else self.cause


@dataclass(frozen=True)
class Shader:
    """A fragment shader, a vertex shader or both. Each handles many elements in one call.

    Args:
        fragment: Takes a `Fragment`; returns an sRGB colour in 0-1 as three components, four with
            alpha (used where the material blends), or one for grey. By default, smooth shading.
        vertex: Takes a `Vertex`; returns its new position in the mesh's own coordinates.
    """

    fragment: Callable[[Any], Any] | None = None
    vertex: Callable[[Any], Any] | None = None
    _source: ClassVar[tuple[str | bytes, str] | None] = None

    @classmethod
    def from_source(cls, text: str | bytes, filename: str = "shader.py") -> "Shader":
        """Run Python source that defines `fragment`, `vertex` or both.

        `np` and the functions of `rasterlab.vec` need no import there.
        """
        names = {"__name__": "shader", "np": np} | {name: getattr(vec, name) for name in _PRELUDE}
        with faults_of(filename):
            exec(compile(text, filename, "exec"), names)
        functions: dict[str, Any] = {
            name: thing for name, thing in names.items() if callable(thing)
        }
        fragment, vertex = functions.get("fragment"), functions.get("vertex")
        if fragment is None and vertex is None:
            raise ShaderError("wanted a function called fragment or vertex, found none", filename)
        shader = cls(fragment, vertex)
        vars(shader)["_source"] = text, filename
        return shader

    def __reduce__(self) -> tuple[Any, ...]:
        if self._source:  # its functions are in no module, so they can't be pickled by name
            return self.from_source, self._source
        return Shader, (self.fragment, self.vertex)


Shading = Literal["unlit", "flat", "smooth"] | Callable[[Any], Any] | Shader


def checked_shading(shading: Shading) -> Shading:
    """A built-in's name or a `Shader`."""
    if callable(shading):
        return Shader(fragment=shading)
    if not isinstance(shading, Shader) and shading not in BUILT_IN:
        names = ", ".join(map(repr, BUILT_IN))
        raise ValueError(f"shading: wanted one of {names} or a function, got {shading!r}")
    return shading


def padded(index: Any) -> Any:
    """Elements for a shader, repeated if they are so few that they could pass for components."""
    index = indices(index)
    return np.resize(index, 5) if isinstance(index, np.ndarray) and len(index) < 5 else index


def run(function: Callable[[Any], Any], inputs: Any, sizes: tuple[int, ...]) -> vec.Vec:
    """Call a shader and check that it gives one of `sizes` components."""
    result = function(inputs)
    if isinstance(result, np.ndarray) and result.ndim:
        if len(result) in sizes:
            result = tuple(result)
        elif result.ndim == 2:
            result = tuple(result.T)
    parts = vec.Vec(result if isinstance(result, tuple | list) else [result])
    if len(parts) not in sizes or any(p is None or isinstance(p, tuple | str) for p in parts):
        wanted = " or ".join(map(str, sizes))
        got = f"{len(parts)}" if len(parts) not in sizes else "something that is not a number"
        raise TypeError(f"the shader must return {wanted} components, got {got}")
    return parts


@contextmanager
def faults_of(source: str | Callable[..., Any] | None) -> Iterator[None]:
    """Report any error as a `ShaderError` at the last line that ran in a shader, or its file."""
    code = getattr(source, "__code__", None)
    filename = code.co_filename if code else source if isinstance(source, str) else None
    try:
        yield
    except (Exception, SystemExit) as error:
        if source is None or isinstance(error, MemoryError):
            raise
        line, cause = code.co_firstlineno if code else None, str(error)
        if isinstance(error, SyntaxError):
            line, cause = error.lineno, error.msg
        elif "broadcast" in cause:
            cause += (
                "; here an array holds a value for each element, so write vectors as vec(x, y, z)"
            )
        for frame, number in traceback.walk_tb(error.__traceback__):
            if frame.f_code.co_filename == filename:
                line = number
        raise ShaderError(f"{type(error).__name__}: {cause}", filename, line) from error
