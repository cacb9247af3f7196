"""Light sources. Amounts are linear: intensity 1 shows a surface facing it in its own colour."""

from dataclasses import dataclass
from functools import cached_property

from numpy.typing import ArrayLike

from ..core import arguments
from ..core.arguments import RGB, Array, Color

DEFAULT_AMBIENT = 0.14


class _Glowing:
    color: RGB
    intensity: float

    @cached_property
    def linear_color(self) -> tuple[float, ...]:
        """The colour as linear light, times the intensity."""
        linear = (c / 12.92 if c < 0.04045 else ((c + 0.055) / 1.055) ** 2.4 for c in self.color)
        return tuple(self.intensity * part for part in linear)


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
        )


@dataclass(frozen=True, init=False)
class PointLight(_Glowing):
    """A lamp, which fades with the square of the distance. It casts no shadow.

    Args:
        position: In the world.
        color: Its sRGB colour.
        intensity: Multiplies the colour, one scene unit away.
    """

    position: RGB
    color: RGB
    intensity: float

    def __init__(self, position: ArrayLike, color: Color = "white", intensity: float = 1) -> None:
        vars(self).update(
            position=tuple(arguments.point("position", position).tolist()),
            color=arguments.rgba("color", color)[:3],
            intensity=arguments.within("intensity", intensity, 0),
        )


Light = DirectionalLight | PointLight

STUDIO = (
    DirectionalLight((0.45, -0.6, -0.66), "#fffaf2", 0.88),
    DirectionalLight((-0.85, 0.15, -0.5), "#dfeaff", 0.24, is_fill=True),
)
"""The default lights, with directions in view space: they follow the camera."""


def studio_lights(view: Array) -> list[Light]:
    """The default lights in the world, for a camera with this view matrix."""
    return [
        DirectionalLight(
            light.direction @ view[:3, :3], light.color, light.intensity, light.is_fill
        )
        for light in STUDIO
    ]
