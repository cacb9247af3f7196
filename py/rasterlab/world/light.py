"""Light sources. Amounts are linear: intensity 1 shows a surface facing it in its own colour."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from ..core import arguments
from ..core.arguments import RGB, Array, Color
from ..core.color import srgb_to_linear

DEFAULT_AMBIENT = 0.14


class _Glowing:
    color: RGB
    intensity: float
    kind: str
    """`"directional"`, `"fill"`, `"point"` or `"spot"`."""

    @cached_property
    def linear_color(self) -> tuple[float, ...]:
        """The colour as linear light, times the intensity."""
        return tuple((self.intensity * srgb_to_linear(self.color)).tolist())


@dataclass(frozen=True, init=False)
class DirectionalLight(_Glowing):
    """Parallel rays, as from the sun.

    Args:
        direction: The way that the light travels, in the world.
        color: Its sRGB colour.
        intensity: Multiplies the colour.
        is_fill: A fill light only brightens: it makes no highlight and no shadow.
    """

    direction: RGB
    color: RGB
    intensity: float
    is_fill: bool

    def __init__(
        self,
        direction: ArrayLike,
        color: Color = "white",
        intensity: float = 1,
        is_fill: bool = False,
    ) -> None:
        vars(self).update(
            direction=tuple(arguments.direction("direction", direction).tolist()),
            color=arguments.rgba("color", color)[:3],
            intensity=arguments.within("intensity", intensity, 0),
            is_fill=bool(is_fill),
            kind="fill" if is_fill else "directional",
        )


@dataclass(frozen=True, init=False)
class PointLight(_Glowing):
    """A lamp, which fades with the square of the distance.

    Args:
        position: In the world.
        color: Its sRGB colour.
        intensity: Multiplies the colour, one scene unit away.
        range: The distance at which it has faded out altogether; by default, none.
    """

    position: RGB
    color: RGB
    intensity: float
    range: float | None
    kind = "point"

    def __init__(
        self,
        position: ArrayLike,
        color: Color = "white",
        intensity: float = 1,
        range: float | None = None,
    ) -> None:
        vars(self).update(
            position=tuple(arguments.point("position", position).tolist()),
            color=arguments.rgba("color", color)[:3],
            intensity=arguments.within("intensity", intensity, 0),
            range=None if range is None else arguments.positive("range", range),
        )


@dataclass(frozen=True, init=False)
class SpotLight(PointLight):
    """A lamp that shines in a cone. The other arguments are those of `PointLight`.

    Args:
        direction: The cone's axis, the way that the light travels.
        inner_angle, outer_angle: Degrees from the axis at which it starts to fade, and is gone.
    """

    direction: RGB
    inner_angle: float
    outer_angle: float
    kind = "spot"

    def __init__(
        self,
        position: ArrayLike,
        direction: ArrayLike,
        color: Color = "white",
        intensity: float = 1,
        range: float | None = None,
        inner_angle: float = 0,
        outer_angle: float = 45,
    ) -> None:
        super().__init__(position, color, intensity, range)
        outer_angle = arguments.within("outer_angle", outer_angle, 0, 90)
        vars(self).update(
            direction=tuple(arguments.direction("direction", direction).tolist()),
            inner_angle=arguments.within("inner_angle", inner_angle, 0, outer_angle),
            outer_angle=outer_angle,
        )


Light = DirectionalLight | PointLight

STUDIO = (
    DirectionalLight((0.45, -0.6, -0.66), "#fffaf2", 0.88),
    DirectionalLight((-0.85, 0.15, -0.5), "#dfeaff", 0.24, is_fill=True),
)
"""The default lights, with directions in view space: they follow the camera."""
_STUDIO_DIRECTIONS = np.array([light.direction for light in STUDIO])


def studio_lights(view: Array) -> list[Light]:
    """The default lights in the world, for a camera with this view matrix."""
    lights: list[Light] = []
    for light, direction in zip(STUDIO, (_STUDIO_DIRECTIONS @ view[:3, :3]).tolist(), strict=True):
        turned = object.__new__(DirectionalLight)  # this runs every frame, so it skips the checks
        vars(turned).update(
            vars(light), direction=tuple(direction), linear_color=light.linear_color
        )
        lights.append(turned)
    return lights
