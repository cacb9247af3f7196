"""The scene in the page's editor. A fault in it is reported at its line, and harms nothing else."""

import dis
import inspect
import sys
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from types import FunctionType, ModuleType
from typing import Any, get_args, get_type_hints

import numpy as np

from ..api.rendering import EmptyPictureWarning
from ..core import arguments
from ..core.arguments import RGB, Array
from ..navigation.steering import checked_viewpoint
from ..scenes.base import Control, Download, FlatScene, Label, Scene, SolidScene, Viewpoint
from ..scenes.comparison import Comparison
from ..scenes.still import render_scene
from ..world.camera import Camera
from ..world.faults import explained, suggestion
from ..world.model import Model
from ..world.shader import ShaderError
from .settings import Settings
from .stage import Stage
from .teaching.user_code import OutputTail, execute, remark, time_limit

OWN, OWN_TITLE, FILENAME = "own", "Your own scene", "scene.py"
SECONDS_FOR_A_CALL = 5.0
MAY_REFUSE = ("set", "press", "open_text")
"""A `ValueError` that they raise is a message to the user, and no fault."""


def _is_all(kind: type) -> Callable[[Any], bool]:
    return lambda given: isinstance(given, list | tuple) and all(isinstance(g, kind) for g in given)


def _is_picture(given: Any) -> bool:
    is_bytes = isinstance(given, np.ndarray) and given.dtype == np.uint8
    return is_bytes and given.shape[2:] == (4,) and given.size > 0


RESULTS: dict[str, tuple[str, Callable[[Any], bool]]] = {
    "models": ("a list of rl.Model", _is_all(Model)),
    "models_for": ("a list of rl.Model", _is_all(Model)),
    "labels": ("a list of Label", _is_all(Label)),
    "comparison": ("a Comparison or None", lambda given: isinstance(given, Comparison | None)),
    "paint": ("a (height, width, 4) array of uint8", _is_picture),
    "offered_controls": ("a tuple of Control", _is_all(Control)),
    "viewpoint": ("a Viewpoint", lambda given: isinstance(given, Viewpoint)),
    "allowed": ("a Viewpoint", lambda given: isinstance(given, Viewpoint)),
    "camera": ("an rl.Camera", lambda given: isinstance(given, Camera)),
    "press": ("a Download or None", lambda given: isinstance(given, Download | None)),
    "note": ("a text", lambda given: isinstance(given, str)),
    **dict.fromkeys(
        ("status", "render_options", "saved", "shared"),
        ("a dict", lambda given: isinstance(given, dict)),
    ),
}
"""What each of a scene's methods must give."""


class Vacancy(FlatScene):
    """Stands in until the editor's code runs. Its `values` are a link's, which wait for that."""

    summary = "Write a scene in Python, or start from one of these. It runs as you type."
    is_moving = False

    def paint(self, width: int, height: int, background: RGB) -> Array:
        return np.full((height, width, 4), np.rint(np.multiply((*background, 1), 255)), np.uint8)

    def note(self) -> str:
        return "The scene appears here once its code runs."

    def restore(self, state: dict[str, Any]) -> dict[str, Any]:
        self.values = super().restore(state)
        return {}


class Fault(Exception):
    def __init__(self, cause: str, line: int | None) -> None:
        super().__init__(cause)
        self.remark = remark(line, cause)


class Supervisor:
    """Calls one text's code. After a fault its scene stands still, until a control changes."""

    def __init__(self) -> None:
        self.printout = OutputTail()
        self.fault: Fault | None = None
        self.is_inside = False

    @contextmanager
    def watching(self, line: int | None = None) -> Iterator[None]:
        """Any error becomes a `Fault`, at `line` if none of the user's lines raised it."""
        self.is_inside = True
        try:
            with time_limit(SECONDS_FOR_A_CALL), self.printout.listening():
                yield
        except Fault:
            raise
        except ShaderError as error:
            raise Fault(error.cause, error.line if error.filename == FILENAME else line) from error
        except (Exception, SystemExit) as error:
            cause, found = explained(error, FILENAME)
            raise Fault(cause, found or line) from error
        finally:
            self.is_inside = False

    def supervised(self, kind: type[Scene]) -> type[Scene]:
        """A subclass in which each method that the page calls is watched."""
        base = SolidScene if issubclass(kind, SolidScene) else FlatScene
        members: dict[str, Any] = {"summary": str(getattr(kind, "summary", "")), "holds_work": True}
        for name in (name for name in dir(base) if not name.startswith("_")):
            own, usual = getattr(kind, name), getattr(base, name)
            if isinstance(own, FunctionType) and isinstance(usual, FunctionType):
                members[name] = self._watched(name, own, _STAND_INS.get(name, usual))
            elif isinstance(own, property) and isinstance(usual, property) and name not in members:
                members[name] = property(self._watched(name, own.fget, usual.fget), own.fset)
        return type(kind.__name__, (kind,), members)

    def _watched(self, name: str, method: Any, stand_in: Any) -> Callable[..., Any]:
        line = _line_of(method)
        last_good: list[Any] = []

        def call(scene: Scene, *given: Any, **named: Any) -> Any:
            if self.is_inside:
                return _checked(name, method(scene, *given, **named), line)
            if name in MAY_REFUSE:
                self.fault = None
            if self.fault is None:
                try:
                    with self.watching(line):
                        last_good[:] = [_checked(name, method(scene, *given, **named), line)]
                    return last_good[0]
                except Fault as fault:
                    if name in MAY_REFUSE and _is_refusal(fault.__cause__):
                        raise ValueError(str(fault.__cause__)) from None
                    self.fault = fault
            if name in ("is_moving", "is_working", "pointer", "press"):
                return None
            return last_good[0] if last_good else stand_in(scene, *given, **named)

        return call


_STAND_INS = {"models": lambda scene: [], "paint": Vacancy.paint}


def _is_refusal(error: BaseException | None) -> bool:
    """Whether it is a `ValueError` that no slip in the user's code caused: they raised it, or
    none of their lines ran."""
    is_meant, step = isinstance(error, ValueError), error.__traceback__ if error else None
    while step:
        if (code := step.tb_frame.f_code).co_filename == FILENAME:
            is_raise = dis.opname[code.co_code[step.tb_lasti]] == "RAISE_VARARGS"
            is_meant = isinstance(error, ValueError) and is_raise
        step = step.tb_next
    return is_meant


def _line_of(function: Any) -> int | None:
    code = getattr(function, "__code__", None)
    return code.co_firstlineno if code and code.co_filename == FILENAME else None


def _checked(name: str, result: Any, line: int | None) -> Any:
    if name in RESULTS and not RESULTS[name][1](result):
        is_array = isinstance(result, np.ndarray)
        got = f"{result.shape} of {result.dtype}" if is_array else repr(result)[:80]
        raise Fault(f"{name} must give {RESULTS[name][0]}, got {got}", line)
    if name == "offered_controls":
        _check_controls(result)
    if name == "status":
        return {str(label): str(figure) for label, figure in result.items()}
    return bool(result) if name in ("is_moving", "is_working", "pointer") else result


def _check_controls(controls: Any) -> None:
    if not _is_all(Control)(controls):
        raise TypeError("controls: wanted a tuple of Control. A single one needs a comma after it")
    for control in controls:
        arguments.one_of("kind", control.kind, get_args(get_type_hints(Control)["kind"]))
        if control.kind != "button":
            control.checked(control.default)


def _scene_class(text: str) -> type[Scene]:
    """The last scene that `text` defines."""
    module = sys.modules["scene"] = ModuleType("scene")  # dataclasses look for it there
    module.__package__ = Scene.__module__.rpartition(".")[0]
    execute(text, FILENAME, vars(module))
    classes = [c for c in vars(module).values() if isinstance(c, type) and c.__module__ == "scene"]
    kinds = [kind for kind in classes if issubclass(kind, SolidScene | FlatScene)]
    if not kinds:
        raise Fault("wanted a subclass of SolidScene or FlatScene, found none", None)
    kind = kinds[-1]
    base, needed = (SolidScene, "models") if issubclass(kind, SolidScene) else (FlatScene, "paint")
    if getattr(kind, needed) is getattr(base, needed):
        alike = next((name for name in vars(kind) if suggestion(name, [needed])), None)
        cause = f"{kind.__name__} needs a method called {needed}"
        if alike:
            raise Fault(f"{cause}, and has {alike}", _line_of(vars(kind)[alike]))
        raise Fault(cause, None)
    _check_controls(kind.controls)
    return kind


def _try_out(scene: Scene, printout: OutputTail) -> None:
    """Do what the page will, on a tiny picture."""
    printed = printout.text
    if not hasattr(scene, "values"):
        raise Fault("__init__ must call super().__init__()", _line_of(type(scene).__init__))
    if isinstance(scene, SolidScene):
        checked_viewpoint(vars(_checked("viewpoint", scene.viewpoint, None)))
        for name in scene.featured:
            arguments.one_of("featured", name, Settings(scene).values())
    Settings(scene).values()
    scene.offered_controls()
    scene.status()
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", EmptyPictureWarning)
        render_scene(scene, 64, 48)
    printout.text = printed  # what the tiny picture printed helps only if it failed


def _carry_over(old: Stage, new: Stage) -> None:
    """Keep what the user has changed, unless the code now says otherwise."""
    defaults = {control.name: control.default for control in old.scene.controls}
    for control in new.scene.controls:
        is_same = defaults.get(control.name, control.default) == control.default
        value = old.scene.values.get(control.name, control.default)
        if is_same and value != control.default:
            with suppress(ValueError):
                new.set(control.name, value)
    new.settings.chosen.update(old.settings.chosen)
    is_linked = isinstance(old.scene, Vacancy) and old.viewpoint != old.home()
    if is_linked or old.home() == new.home():
        new.viewpoint = old.viewpoint


class LiveScene:
    def __init__(self) -> None:
        self._running = self._latest = Supervisor()

    def staged(self, text: str, old: Stage, is_edit: bool) -> Stage | None:
        """The stage to show for `text`, or `None` if it is faulty. An empty text runs nothing."""
        supervisor = self._latest = Supervisor()
        if not text.strip():
            return old if isinstance(old.scene, Vacancy) else Stage(OWN, Vacancy(), old.settings)
        try:
            with supervisor.watching():
                kind = supervisor.supervised(_scene_class(text))
                scene = kind(0) if inspect.signature(kind).parameters else kind()
                _try_out(scene, supervisor.printout)
        except Fault as fault:
            supervisor.fault = fault
            return None
        self._running, new = supervisor, Stage(OWN, scene, old.settings)
        if is_edit:
            _carry_over(old, new)
        return new

    def verdict(self, scene: Scene) -> dict[str, Any]:
        """For the editor: whether the text runs, its fault, and what it printed."""
        fault = self._latest.fault
        if isinstance(scene, Vacancy):
            if self._latest is self._running:  # a link has taken its place
                self._latest, fault = Supervisor(), None
            status = "No scene runs." if fault else ""
        elif self._latest is not self._running:
            status = "The last good scene is still running."
        else:
            status = "Stopped. Change the code or a control to go on." if fault else "Running."
        remarks = [fault.remark] if fault else []
        return {"status": status, "remarks": remarks, "printed": self._latest.printout.lines()}
