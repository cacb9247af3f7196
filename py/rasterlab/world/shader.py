"""Shaders that users write: plain numpy functions."""

from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from typing import Any, ClassVar, Literal
from weakref import WeakSet

import numpy as np

from .. import vec
from ..fuser import indices
from . import independence
from .faults import explained, suggestion

BUILT_IN = ("unlit", "flat", "smooth")
_PRELUDE = ("vec", "dot", "cross", "length", "normalize", "reflect", "mix", "smoothstep", "fract")
_PACKAGE = __name__.partition(".")[0] + "."
_DEPENDS_ON_OTHERS = (
    "the result for one pixel or vertex depends on the others, as with .max(), .mean() or "
    "np.roll. A shader gets them in batches, so that is not the whole picture or mesh. Work the "
    "number out beforehand, say from frame.depth of a first render, and pass it as a uniform or "
    "write it in. To compare two values, use np.maximum(a, b)"
)
_known_independent: WeakSet[Any] = WeakSet()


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
        names = prelude()
        with faults_of(filename):
            exec(compile(text, filename, "exec"), names)
        shader = shader_among(names, filename)
        vars(shader)["_source"] = text, filename
        return shader

    def __reduce__(self) -> tuple[Any, ...]:
        if self._source:  # its functions are in no module, so they can't be pickled by name
            return self.from_source, self._source
        return Shader, (self.fragment, self.vertex)


def prelude() -> dict[str, Any]:
    """The names that a shader file starts with."""
    return {"__name__": "shader", "np": np} | {name: getattr(vec, name) for name in _PRELUDE}


def shader_among(names: dict[str, Any], filename: str) -> Shader:
    """The shader that a file defined, given its names once it has run."""
    functions = {name: thing for name, thing in names.items() if callable(thing)}
    if "fragment" in functions or "vertex" in functions:
        return Shader(functions.get("fragment"), functions.get("vertex"))
    for name, function in functions.items():
        if name not in _PRELUDE and (advice := suggestion(name.lower(), ["fragment", "vertex"])):
            cause = f"wanted a function called fragment or vertex, found {name}{advice}"
            raise ShaderError(cause, filename, _place_of(function)[1])
    raise ShaderError("wanted a function called fragment or vertex, found none", filename)


def _place_of(function: Any) -> tuple[str | None, int | None]:
    code = getattr(function, "__code__", None)
    return (code.co_filename, code.co_firstlineno) if code else (None, None)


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
    """Call a shader and check that it gives one of `sizes` components, element by element."""
    parts = _components(function(inputs), sizes)
    is_ours = str(getattr(function, "__module__", "")).startswith(_PACKAGE)
    # What the fuser can trace is element-wise already.
    is_traced = not all(isinstance(part, np.ndarray | np.generic | float | int) for part in parts)
    if not (is_ours or is_traced or _is_known_independent(function)):
        _check_independence(function, inputs, sizes)
    return parts


def _is_known_independent(function: Any) -> bool:
    return isinstance(function, Hashable) and function in _known_independent


def _check_independence(function: Any, inputs: Any, sizes: tuple[int, ...]) -> None:
    elements = inputs.position.x
    if not isinstance(elements, np.ndarray):
        return
    if independence.depends_on_others(
        function, inputs, len(elements), lambda shader, sample: _components(shader(sample), sizes)
    ):
        filename, line = _place_of(function)
        raise ShaderError(
            _DEPENDS_ON_OTHERS, filename, independence.likeliest_line(function) or line
        )
    with suppress(TypeError):  # not every callable can be referred to weakly
        _known_independent.add(function)


def _components(result: Any, sizes: tuple[int, ...]) -> vec.Vec:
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
    filename, first_line = (source, None) if isinstance(source, str) else _place_of(source)
    try:
        yield
    except (Exception, SystemExit) as error:
        if source is None or isinstance(error, MemoryError | ShaderError):
            raise
        cause, line = explained(error, filename)
        if "broadcast" in cause:
            cause += (
                "; here an array holds a value for each element, so write vectors as vec(x, y, z)"
            )
        raise ShaderError(cause, filename, line or first_line) from error
