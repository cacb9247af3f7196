"""What a scene is: a simulation, the controls that it declares, and the models that show it."""

import re
from dataclasses import dataclass
from typing import Any, ClassVar, Literal

from ..core import arguments
from ..core.arguments import RGB, Array
from ..world.camera import Camera
from ..world.model import Model
from .comparison import Comparison


@dataclass(frozen=True)
class Control:
    """One input that the page shows for a scene.

    A `button` has no value; it calls `Scene.press`. A `color` is `"#rrggbb"`. A `stack` of
    transforms and a 4x4 `matrix` are texts, as `transforms/steps.py` describes.
    """

    name: str
    label: str
    kind: Literal["slider", "toggle", "choice", "color", "text", "button", "stack", "matrix"]
    default: Any = None
    low: float = 0
    high: float = 1
    step: float = 0.01
    choices: tuple[str, ...] = ()
    unit: str = ""
    """Shown after a slider's number."""
    is_automatic_at: float | None = None
    """The place on a slider that reads "auto"."""

    def checked(self, value: Any) -> Any:
        """`value`, if this control could have produced it. Otherwise a `ValueError`."""
        if self.kind == "slider":
            number = arguments.within(self.label, value, self.low, self.high)
            is_whole = all(isinstance(n, int) for n in (self.low, self.step, self.default))
            return round(number) if is_whole else number
        if self.kind == "choice":
            arguments.one_of(self.label, value, self.choices)
        elif self.kind == "color":
            if not re.fullmatch("#[0-9a-fA-F]{6}", str(value)):
                raise ValueError(f"{self.label}: wanted #rrggbb, got {value!r}")
        elif not isinstance(value, bool if self.kind == "toggle" else str):
            wanted = "true or false" if self.kind == "toggle" else "text"
            raise ValueError(f"{self.label}: wanted {wanted}, got {value!r}")
        return value


@dataclass(frozen=True)
class Viewpoint:
    """Where an orbiting camera starts. Angles are degrees, as in `Camera.orbit`."""

    target: tuple[float, float, float] = (0, 0, 0)
    distance: float = 4
    azimuth: float = 30
    elevation: float = 20
    fov: float = 45

    def camera(self, aspect: float, **lens: Any) -> Camera:
        """The camera here, for a picture `aspect` times as wide as it is high."""
        distance = self.eye_distance(aspect)
        return Camera.orbit(
            self.target, distance, self.azimuth, self.elevation, fov=self.fov, **lens
        )

    def eye_distance(self, aspect: float) -> float:
        """The camera steps back for a tall picture, so that the sides stay in view."""
        return self.distance / min(aspect, 1)


@dataclass(frozen=True)
class Pointer:
    """A mouse, pen or finger over the picture. `x` and `y` are pixels from its top left."""

    action: Literal["down", "move", "up", "cancel", "leave", "zoom"]
    """`"cancel"` ends a drag in place of `"up"` if it was not meant: it became a pinch."""
    x: float
    y: float
    width: int
    height: int
    camera: Camera | None = None
    """The camera of the picture under the pointer; `None` in a `FlatScene`."""
    button: Literal["left", "middle", "right"] | None = None
    """The button that is held, if any."""
    shift: bool = False
    zoom: float = 1
    """For the action `"zoom"`: the factor by which the wheel or a pinch magnifies."""
    is_touch: bool = False
    """A finger, which can't hover. One finger is the left button, and two are the middle one."""


@dataclass(frozen=True)
class Label:
    """Words that the page shows beside a point of the world."""

    text: str
    at: tuple[float, float, float]
    color: str = "#ffffff"
    side: Literal["above", "below"] = "below"


@dataclass(frozen=True)
class Download:
    """Text that a button hands to the user as a file."""

    filename: str
    text: str


class Scene:
    """A simulation. Subclass `SolidScene` or `FlatScene`."""

    summary: ClassVar[str]
    """A sentence or two for the page: what this shows and what to try."""
    controls: ClassVar[tuple[Control, ...]] = ()
    file_types: ClassVar[tuple[str, ...]] = ()
    """Endings of the dropped files that `open_text` reads, such as `".rle"`."""
    wants_pause = False
    """Set it, and the page pauses."""

    def __init__(self, seed: int = 0) -> None:
        self.values: dict[str, Any] = {
            c.name: c.default for c in self.controls if c.kind != "button"
        }

    def offered_controls(self) -> tuple[Control, ...]:
        """The controls to show now, for a scene in which they change."""
        return self.controls

    def set(self, name: str, value: Any) -> None:
        """Change a control. A `ValueError` is shown to the user and leaves the scene as it was."""
        self.values[name] = value

    def press(self, name: str) -> Download | None:
        """Act on a button."""
        return None

    def open_text(self, text: str, filename: str) -> None:
        """Take a pasted text or a dropped file."""
        raise ValueError("this scene reads no text")

    def advance(self, seconds: float) -> None:
        """Move on by one frame of a live view. May drop time to stay quick and stable."""

    def run_for(self, seconds: float) -> None:
        """Move on by all of `seconds`, with the same result on every machine."""
        steps = round(seconds * 60)
        for _ in range(steps):
            self.advance(seconds / steps)

    @property
    def is_moving(self) -> bool:
        """Whether `advance` would change the picture. A still scene costs the page nothing."""
        return True

    @property
    def is_working(self) -> bool:
        """Whether the picture waits for a long calculation, which goes on even while paused."""
        return False

    def work(self) -> None:
        """Do one frame's share of that calculation."""

    def pointer(self, event: Pointer) -> bool:
        """React to the pointer. Return True from a `"down"` to keep that drag from the camera."""
        return False

    def status(self) -> dict[str, str]:
        """Live figures for the page, by label."""
        return {}

    def note(self) -> str:
        """Words to show on the picture when there is little to see: why, and what to do."""
        return ""

    @property
    def holds_work(self) -> bool:
        """Whether the user made something here. Then the page keeps it through a scene switch."""
        return False

    def saved(self) -> dict[str, Any]:
        """Plain data, beyond `values`, to keep through a reload. It is asked for every frame."""
        return {}

    def shared(self) -> dict[str, Any]:
        """The same for a link."""
        return self.saved()

    def restore(self, state: dict[str, Any]) -> dict[str, Any]:
        """Take that data back from `state`, untrusted. Gives the control values still to set."""
        return dict(state.get("values", {}))


class SolidScene(Scene):
    """A scene of meshes, drawn by the pipeline."""

    featured: ClassVar[tuple[str, ...]] = ()
    """Names of the page's view settings to show beside this scene's own controls."""

    @property
    def hidden_settings(self) -> tuple[str, ...]:
        """Names of those that mean nothing here, or that the scene's own controls replace."""
        return ()

    @property
    def pixel_size(self) -> int | None:
        """How many of the page's pixels one of the picture's is wide, if the scene must say."""
        return None

    @property
    def viewpoint(self) -> Viewpoint:
        """Where the camera starts, and returns to on reset."""
        return Viewpoint()

    def models(self) -> list[Model]:
        """What to draw now."""
        raise NotImplementedError

    def models_for(self, camera: Camera, options: dict[str, Any]) -> list[Model]:
        """`models`, for a scene in which they depend on the camera or on `render`'s arguments."""
        return self.models()

    def labels(self) -> list[Label]:
        return []

    def comparison(self) -> Comparison | None:
        """Two ways to draw the picture, to show side by side."""
        return None

    def allowed(self, view: Viewpoint, aspect: float) -> Viewpoint:
        """The nearest viewpoint to `view` that the user may take."""
        return view

    def camera(self, orbiting: Camera) -> Camera:
        """The camera to draw with, given the one that the user steers."""
        return orbiting

    def ground(self) -> bool | list[list[float]]:
        """`render`'s `ground` when it is on: a box, if the floor is not to follow the models."""
        return True

    def render_options(self) -> dict[str, Any]:
        """Arguments for `render`, such as lights. The user's settings go on top."""
        return {}


class FlatScene(Scene):
    """A scene that paints its own pixels."""

    def paint(self, width: int, height: int, background: RGB) -> Array:
        """The picture now: (height, width, 4) uint8. The page scales a smaller one up."""
        raise NotImplementedError
