"""Values that a program hands to its shaders. They can change every frame at no cost."""

from collections.abc import Mapping
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np

from ..core import arguments
from ..vec import Vec
from ..world.texture import Filter, Texture
from .atlas import Sampler, sampler_of

Uniforms = tuple[tuple[str, Any], ...]

_DEFAULTS = {"time": 0.0, "pointer": (0.0, 0.0)}
_samplers: WeakKeyDictionary[Texture, dict[Filter, Sampler]] = WeakKeyDictionary()


class ShaderInputs:
    """What vertex and fragment shaders both see."""

    uniforms: dict[str, Any]

    @property
    def time(self) -> Any:
        """`uniforms["time"]`: seconds."""
        return self.uniforms["time"]

    @property
    def pointer(self) -> Any:
        """`uniforms["pointer"]`: x and y."""
        return self.uniforms["pointer"]


def uniforms_of(given: Mapping[str, Any], filter: Filter) -> Uniforms:
    """Numbers as float32, sequences and matrices as `Vec`s, and textures as samplers."""
    return tuple(
        (name, _uniform(name, value, filter)) for name, value in {**_DEFAULTS, **given}.items()
    )


def _uniform(name: str, value: Any, filter: Filter) -> Any:
    if isinstance(value, Texture):
        samplers = _samplers.setdefault(value, {})
        if filter not in samplers:
            samplers[filter] = sampler_of([value], "data", filter)
        return samplers[filter]
    shapes = (), ("n",), (2, 2), (3, 3), (4, 4)
    numbers = arguments.numbers(f"uniforms[{name!r}]", value, *shapes).astype(np.float32)
    if numbers.ndim == 2:
        return Vec(map(Vec, numbers))
    return Vec(numbers) if numbers.ndim else numbers[()]
