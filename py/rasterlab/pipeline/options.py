"""The arguments of `render`, after checking."""

from dataclasses import dataclass

from ..core.arguments import RGB, RGBA, Array
from ..world.light import Light
from ..world.shader import Shading
from .texture import Filter
from .uniforms import Uniforms

WIREFRAMES = (False, True, "hidden", "overlay")


@dataclass(frozen=True)
class Options:
    width: int
    height: int
    shading: Shading
    cull: bool
    samples: int
    background: RGBA
    lights: tuple[Light, ...] | None
    ambient: RGB
    shadows: bool
    ground_up: Array | None
    wireframe: bool | str
    line_color: RGBA
    textures: bool
    filter: Filter
    point_size: float
    uniforms: Uniforms
    depth_test: bool
    perspective_correct: bool
    near_clip: bool
