"""A viewer for the gallery's samples and for the user's own file."""

import math
import warnings
from dataclasses import asdict, dataclass, replace
from typing import Any

import numpy as np

from ..core import arguments
from ..core.arguments import Array
from ..core.matrices import rotate, scale
from ..world.light import DirectionalLight
from ..world.model import Model
from ..world.placement import moved_lights, moved_models
from ..world.scene_graph import SceneGraph
from . import viewer_light
from .base import Control, Label, Viewpoint
from .exhibit import AT_REST, Exhibit
from .gallery import LABELS, SAMPLES
from .showpiece import Showpiece
from .viewer_light import BUILT_IN, OwnSky, ViewerLight

FIRST_SAMPLE = next(iter(SAMPLES))
UPRIGHT = {
    "+Y": np.eye(4),
    "+Z": rotate((1, 0, 0), -90),
    "+X": rotate((0, 0, 1), 90),
    "-Y": rotate((1, 0, 0), 180),
    "-Z": rotate((1, 0, 0), 90),
    "-X": rotate((0, 0, 1), -90),
}
"""The turn that stands a model up, by the axis that points up in its file."""


@dataclass(frozen=True)
class ModelFile:
    """Names the user's file in a saved view, which can't hold the file itself."""

    name: str
    digest: str = ""
    """Tells files of one name apart. Views that were saved without one match any of them."""

    def matches(self, other: "ModelFile") -> bool:
        return self.name == other.name and self.digest in ("", other.digest)


class Viewer(Showpiece):
    summary = (
        "Pick a sample, or drop your own OBJ, glTF, STL or PLY: as files, a folder or a zip. "
        "Drop an .hdr to light it. Your files stay in your browser."
    )
    controls = (
        Control("sample", "Sample", "choice", FIRST_SAMPLE, choices=tuple(SAMPLES)),
        Control("up", "Up axis", "choice", "+Y", choices=tuple(UPRIGHT)),
        Control(
            "scale", "Model scale", "slider", 1.0, 0.1, 4, 0.05, unit="\N{MULTIPLICATION SIGN}"
        ),
        Control("point_size", "Point size", "slider", 0, 0, 16, 1, unit=" px", is_automatic_at=0),
        *viewer_light.CONTROLS,
    )
    featured = ("shading", "shadows", "ground")

    def __init__(self, seed: int = 0) -> None:
        super().__init__(seed)
        self.file: ModelFile | None = None
        """The user's file that this is a view of. A sample stands in for it until it is opened."""
        self._own: dict[str, tuple[ModelFile, Exhibit]] = {}
        self._sky: OwnSky | None = None
        self._sample: tuple[str, Exhibit] | None = None
        self._posed: tuple[tuple[Exhibit, str, float], SceneGraph] | None = None

    def open(self, file: ModelFile, exhibit: Exhibit) -> None:
        """Show the user's model, and list it beside the samples."""
        self._own = {file.name: (file, exhibit)}
        self.values["sample"], self.file = file.name, file
        self._cue(self.values.get("animation"), self.values.get("time", 0))

    def light_with(self, sky: OwnSky) -> None:
        """Use the user's panorama, and list it beside the built-in light."""
        self._sky, self.values["environment"] = sky, sky.name

    def light_like(self, other: "Viewer") -> None:
        self.values |= {c.name: other.values[c.name] for c in viewer_light.CONTROLS}

    def set(self, name: str, value: Any) -> None:
        super().set(name, value)
        if name == "sample":
            self.file = self._own[value][0] if value in self._own else None
            self._cue(None)
        elif name == "animation":
            self._cue(value)
        elif name == "time":
            self.wants_pause = True

    def _cue(self, label: str | None, seconds: float = 0) -> None:
        """Go to a moment of that animation or, if the model has no such one, of its first."""
        for name in ("animation", "time"):
            self.values.pop(name, None)
        if labels := list(self._exhibit.animations):
            label = label if label in (*labels, AT_REST) else labels[0]
            self.values.update(animation=label, time=min(seconds, self._exhibit.duration(label)))

    def saved(self) -> dict[str, Any]:
        return {"file": asdict(self.file)} if self.file else {}

    def restore(self, state: dict[str, Any]) -> dict[str, Any]:
        """Show the model of a saved view, or ask for its file. Gives the values still to set."""
        values = dict(state.get("values", {}))
        sample = str(values.pop("sample", FIRST_SAMPLE))
        label = str(values.pop("animation", ""))[:255]
        seconds = arguments.within("Time", values.pop("time", 0), 0)
        environment = str(values.pop("environment", BUILT_IN))[:255]
        named = state.get("file", {} if sample in SAMPLES else {"name": sample})
        wanted = ModelFile(**{k: str(text)[:255] for k, text in named.items()}) if named else None
        if wanted and not any(wanted.matches(file) for file, _ in self._own.values()):
            self.set("sample", FIRST_SAMPLE)
            self.file = wanted
            if label:
                self.values.update(animation=label, time=seconds)
            message = f"This view was of {wanted.name}. Open that file to see it."
            warnings.warn(message, stacklevel=1)
        else:
            self.set("sample", wanted.name if wanted else self.controls[0].checked(sample))
            self._cue(label, seconds)
        self.values["environment"] = BUILT_IN
        if self._sky and environment == self._sky.name:
            self.light_with(self._sky)
        elif environment != BUILT_IN:
            warnings.warn(f"This view was lit by {environment}. Open that file.", stacklevel=1)
        return values

    def offered_controls(self) -> tuple[Control, ...]:
        sample, up, size, point_size, *_ = self.controls
        offered = [replace(sample, choices=(*SAMPLES, *self._own))]
        if labels := tuple(self._exhibit.animations):
            choices = (*labels, AT_REST)
            offered.append(Control("animation", "Animation", "choice", labels[0], choices=choices))
        if self._duration:
            end = math.ceil(round(self._duration * 100, 3)) / 100
            offered.append(Control("time", "Time", "slider", 0.0, 0, end, 0.01, unit=" s"))
        offered += [up, size, point_size] if self._exhibit.point_count else [up, size]
        return *offered, *self._light.controls()

    @property
    def hidden_settings(self) -> tuple[str, ...]:
        """Those that aim the main light, where there is none."""
        lights = self.render_options().get("lights")
        has_main = lights is None or any(isinstance(each, DirectionalLight) for each in lights)
        return () if has_main else ("light_azimuth", "light_elevation")

    @property
    def viewpoint(self) -> Viewpoint:
        return Viewpoint(distance=2.9 * self.values["scale"])

    def advance(self, seconds: float) -> None:
        """An animation plays in front of a steady camera. Any other model spins."""
        if self._duration:
            self.values["time"] = (self.values["time"] + seconds) % self._duration
        else:
            super().advance(seconds)

    def models(self) -> list[Model]:
        return moved_models(self._pose_now(), self._placement())

    def labels(self) -> list[Label]:
        labels_for = LABELS.get(self.values["sample"])
        return labels_for(self.models()) if labels_for else []

    def ground(self) -> bool | list[list[float]]:
        """Under the whole of an animation, so that the floor doesn't rise with a jump."""
        if not self._duration:
            return True
        low, high = self._exhibit.extent(self._animation).bounds
        reach = np.abs(self._placement()[:3, :3]) @ (high - low) / 2
        return [(-reach).tolist(), reach.tolist()]

    def render_options(self) -> dict[str, Any]:
        options = self._light.render_options()
        if self._exhibit.is_single_sided:
            options["cull"] = True  # as its materials say, but this way the page's switch shows it
        if count := self._exhibit.point_count:
            usual = min(max(round(200 / math.sqrt(count)), 2), 8)  # few points are hard to find
            options["point_size"] = self.values["point_size"] or usual
        if lights := self._pose_now().lights:
            options["lights"] = moved_lights(lights, self._placement())
        if lights or self._light.is_sky_in_use:
            return options  # the user's own light starts without shadows, as in other viewers
        return options | {"shadows": True, "ground": self.ground()}

    @property
    def _exhibit(self) -> Exhibit:
        name = self.values["sample"]
        if name in self._own:
            return self._own[name][1]
        if self._sample is None or self._sample[0] != name:
            self._sample = name, Exhibit(SAMPLES[name]())
        return self._sample[1]

    @property
    def _light(self) -> ViewerLight:
        return ViewerLight(self.values, self._sky, self._exhibit.is_physical)

    @property
    def _animation(self) -> str:
        return str(self.values.get("animation", AT_REST))

    @property
    def _duration(self) -> float:
        return self._exhibit.duration(self._animation)

    def _pose_now(self) -> SceneGraph:
        exhibit, label, seconds = moment = (
            self._exhibit,
            self._animation,
            self.values.get("time", 0),
        )
        if self._posed is None or self._posed[0] != moment:
            self._posed = moment, exhibit.at(seconds, label)
        return self._posed[1]

    def _placement(self) -> Array:
        stance = self.pose @ scale(self.values["scale"]) @ UPRIGHT[self.values["up"]]
        return np.asarray(stance @ self._exhibit.fit(self._animation))
