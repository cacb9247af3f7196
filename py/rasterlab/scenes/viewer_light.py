"""The viewer's controls for light from an environment, and for how light becomes colour."""

from dataclasses import dataclass, replace
from typing import Any

from ..api.environment import Environment
from .base import Control

BUILT_IN = "Built-in studio"
TONE_MAPS = {"Neutral": "neutral", "ACES": "aces", "None": "none"}

ENVIRONMENT = Control("environment", "Environment", "choice", BUILT_IN, choices=(BUILT_IN,))
_OF_THE_SKY = (
    Control("shows_environment", "Show as background", "toggle", False),
    Control(
        "environment_turn", "Turn environment", "slider", 0, -180, 180, 1, unit="\N{DEGREE SIGN}"
    ),
)
_OF_THE_FILM = (
    Control("exposure", "Exposure", "slider", 0.0, -4, 4, 0.1, unit=" EV"),
    Control("tone_map", "Tone map", "choice", "Neutral", choices=tuple(TONE_MAPS)),
)
CONTROLS = (ENVIRONMENT, *_OF_THE_SKY, *_OF_THE_FILM)


@dataclass(frozen=True)
class OwnSky:
    """A panorama that the user opened."""

    name: str
    environment: Environment


@dataclass(frozen=True)
class ViewerLight:
    values: dict[str, Any]
    sky: OwnSky | None
    is_physical: bool
    """Whether the model is tone-mapped even under the built-in light."""

    @property
    def is_sky_in_use(self) -> bool:
        return self.sky is not None and self.values["environment"] == self.sky.name

    def controls(self) -> list[Control]:
        """Those that would change the picture."""
        offered = [replace(ENVIRONMENT, choices=(BUILT_IN, self.sky.name))] if self.sky else []
        if self.is_sky_in_use:
            offered += _OF_THE_SKY
        if self.is_sky_in_use or self.is_physical:
            offered += _OF_THE_FILM
        return offered

    def render_options(self) -> dict[str, Any]:
        values, options = self.values, dict[str, Any]()
        if self.sky and self.is_sky_in_use:
            turned = Environment(self.sky.environment, rotation=values["environment_turn"])
            options |= {"environment": turned, "lights": []}
            if values["shows_environment"]:
                options["background"] = "environment"
        if self.is_sky_in_use or self.is_physical:
            options["exposure"] = 2 ** values["exposure"]
            options["tone_map"] = TONE_MAPS[values["tone_map"]]
        return options
