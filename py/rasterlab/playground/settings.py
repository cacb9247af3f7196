"""The settings that every scene shares, and what they mean to `render`."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from ..scenes.base import Control, Scene, SolidScene
from ..scenes.still import BACKGROUND
from ..world.camera import Camera
from .lighting import aimed_lights, light_angles
from .resolution import RESOLUTIONS
from .teaching.views import VIEWS

DEGREES, TIMES = "\N{DEGREE SIGN}", "\N{MULTIPLICATION SIGN}"

SHADINGS: dict[str, dict[str, Any]] = {
    "Textured": {"shading": "smooth", "textures": True},
    "Smooth": {"shading": "smooth", "textures": False},
    "Flat": {"shading": "flat", "textures": False},
    "Unlit": {"shading": "unlit", "textures": True},
}
LINE_STYLES = {"No hidden lines": "hidden", "See-through": True, "On the surface": "overlay"}
FAR_END = 20.0


def _choice(name: str, label: str, *choices: str) -> Control:
    return Control(name, label, "choice", choices[0], choices=choices)


@dataclass(frozen=True)
class Group:
    """Controls under one heading. `place` names the element of the page that holds them."""

    place: str
    title: str
    controls: tuple[Control, ...]


GROUPS = [
    Group(
        "toolbar",
        "",
        (
            Control("speed", "Speed", "slider", 1.0, 0.1, 4, 0.1, unit=TIMES),
            Control("wireframe", "Wireframe", "toggle", False),
        ),
    ),
    Group("transport", "", (Control("playing", "Playing", "toggle", True),)),
    Group("engine", "", (Control("fused", "Fused", "toggle", True),)),
    Group(
        "view",
        "Surface",
        (
            _choice("shading", "Shading", *SHADINGS),
            _choice("lines", "Line style", *LINE_STYLES),
            _choice("filter", "Texture filter", "Trilinear", "Bilinear", "Nearest"),
            Control("cull", "Cull back faces", "toggle", False),
        ),
    ),
    Group(
        "view",
        "Light",
        (
            Control("light_azimuth", "Light direction", "slider", 0, -180, 180, 1, unit=DEGREES),
            Control("light_elevation", "Light height", "slider", 45, -90, 90, 1, unit=DEGREES),
            Control("shadows", "Shadows", "toggle", False),
            Control("ground", "Ground", "toggle", False),
        ),
    ),
    Group(
        "view",
        "Camera",
        (
            _choice("projection", "Projection", "Perspective", "Orthographic"),
            Control("fov", "Field of view", "slider", 45, 10, 120, 1, unit=DEGREES),
            Control("near", "Near plane", "slider", 0.0, 0, 6, 0.01, is_automatic_at=0),
            Control("far", "Far plane", "slider", FAR_END, 0.5, FAR_END, is_automatic_at=FAR_END),
            Control("fly", "Fly mode", "toggle", False),
            Control("camera_speed", "Camera speed", "slider", 1.0, 0.1, 5, 0.1, unit=TIMES),
        ),
    ),
    Group(
        "view",
        "Picture",
        (
            _choice("resolution", "Resolution", *RESOLUTIONS),
            _choice("antialias", "Anti-aliasing", "When still", "Always", "Off"),
            Control("background", "Background", "color", BACKGROUND),
        ),
    ),
    Group(
        "stages",
        "",
        (
            _choice("stage", "Stage view", "Final picture", *VIEWS),
            Control("outside", "See the camera from outside", "toggle", False),
        ),
    ),
    Group("walk", "", (Control("slow_motion", "Slow motion", "toggle", False),)),
    Group(
        "breakers",
        "Break it on purpose",
        (
            Control("depth_test", "Depth test", "toggle", True),
            Control("perspective_correct", "Perspective correction", "toggle", True),
            Control("near_clip", "Near clipping", "toggle", True),
        ),
    ),
]

FOR_FLAT_SCENES = {"speed", "playing", "fused", "background"}
FORGOTTEN_WITH_THE_SCENE = {
    *("shading", "cull", "light_azimuth", "light_elevation", "shadows", "ground"),
    *("projection", "fov", "near", "far", "fly", "slow_motion"),
}


@dataclass
class Settings:
    """What the user has chosen. For the rest, the scene decides, and then the control's default."""

    scene: Scene
    chosen: dict[str, Any] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self._controls = {c.name: c for group in GROUPS for c in group.controls}
        self._defaults = {name: control.default for name, control in self._controls.items()}

    def __getitem__(self, name: str) -> Any:
        return self.chosen.get(name, self._defaults[name])

    def values(self) -> dict[str, Any]:
        """Every setting, as the page should show it."""
        return {**self._defaults, **self._preferred_by_scene(), **self.chosen}

    def choose(self, name: str, value: Any) -> None:
        if name not in self._controls:
            raise ValueError(f"there is no setting called {name!r}")
        self.chosen[name] = self._controls[name].checked(value)
        # The ground is there to catch shadows, and `render` draws them whenever it draws that.
        if (name, value) in (("ground", True), ("shadows", False)):
            self.chosen.update(ground=value, shadows=value)

    def carried_to(self, scene: Scene) -> "Settings":
        kept = {k: value for k, value in self.chosen.items() if k not in FORGOTTEN_WITH_THE_SCENE}
        return Settings(scene, kept)

    def groups(self) -> Iterator[Group]:
        """The controls that apply now, in their places."""
        if isinstance(self.scene, SolidScene):
            featured = self.scene.featured
            yield Group("featured", "", tuple(self._controls[name] for name in featured))
            shown = self._controls.keys() - {*featured, *(() if self["fly"] else ["camera_speed"])}
            shown -= {*self.scene.hidden_settings}
        else:
            shown = FOR_FLAT_SCENES
        for group in GROUPS:
            if controls := tuple(c for c in group.controls if c.name in shown):
                yield Group(group.place, group.title, controls)

    def lens(self) -> dict[str, Any]:
        """Arguments for `Camera.orbit`."""
        near = self["near"] or None
        far = None if self["far"] == FAR_END else max(self["far"], self["near"] + 0.01)
        return {"orthographic": self["projection"] == "Orthographic", "near": near, "far": far}

    def render_options(self, scene: SolidScene, camera: Camera, is_still: bool) -> dict[str, Any]:
        """Arguments for `render`: the scene's, with the user's on top."""
        options = {"background": BACKGROUND, **scene.render_options()}
        for name in self.chosen.keys() & {"cull", "shadows", "ground"}:
            options[name] = self[name]
        if "background" in self.chosen and not _is_environment(options["background"]):
            options["background"] = self["background"]
        if self.chosen.get("ground"):
            options["ground"] = scene.ground()
        if "shading" in self.chosen:
            options |= SHADINGS[self["shading"]]
        if "filter" in self.chosen:
            options["filter"] = self["filter"].lower()
        if self.chosen.keys() & {"light_azimuth", "light_elevation"}:
            lights = options.get("lights")
            angles = {k: self.chosen.get(k, usual) for k, usual in light_angles(lights).items()}
            options["lights"] = aimed_lights(lights, camera.view, **angles)
        if self["wireframe"]:
            options["wireframe"] = LINE_STYLES[self["lines"]]
        is_smoothed = {"Always": True, "When still": is_still, "Off": False}[self["antialias"]]
        return options | {"samples": 4 if is_smoothed else 1}

    def _preferred_by_scene(self) -> dict[str, Any]:
        if not isinstance(self.scene, SolidScene):
            return {}
        options = self.scene.render_options()
        preferred: dict[str, Any] = {
            k: bool(options[k]) for k in ("cull", "shadows", "ground") if k in options
        }
        preferred["fov"] = round(self.scene.viewpoint.fov)
        preferred |= light_angles(options.get("lights"))
        if options.get("shading") in ("flat", "unlit"):
            preferred["shading"] = options["shading"].title()
        if "filter" in options:
            preferred["filter"] = options["filter"].title()
        background = options.get("background")
        if isinstance(background, str) and not _is_environment(background):
            preferred["background"] = background
        return preferred


def _is_environment(background: Any) -> bool:
    return isinstance(background, str) and background == "environment"
