"""`rasterlab scenes`: the simulations, and their controls as `--set` takes them."""

from argparse import ArgumentParser, Namespace
from typing import TYPE_CHECKING, Any

from .parsing import UsageError
from .streams import show

if TYPE_CHECKING:
    from ..scenes.base import Control, Scene

SUMMARY = "list the scenes and their controls"
EXAMPLES = """
rasterlab scenes
"""

_SWITCH = {"on": True, "true": True, "1": True, "off": False, "false": False, "0": False}


def declare(parser: ArgumentParser) -> None:
    """There are no options."""


def run(options: Namespace) -> int:
    from ..scenes import SCENES, scene_class

    for name, title in SCENES.items():
        show(f"{name}: {title}")
        for control in scene_class(name).controls:
            if control.kind != "button":
                default = control.default
                shown = ("off", "on")[default] if control.kind == "toggle" else default
                show(f"  {f'{control.name}={shown}':<32} {control.label}: {_wanted(control)}")
    return 0


def apply_setting(scene: "Scene", setting: str) -> None:
    """Change a control, given `NAME=VALUE`."""
    name, equals, text = setting.partition("=")
    controls = {control.name: control for control in scene.controls if control.kind != "button"}
    if not equals or name not in controls:
        names = ", ".join(controls) or "none"
        raise UsageError(f"--set {setting}: wanted NAME=VALUE; this scene's controls: {names}")
    control = controls[name]
    try:
        value = control.checked(_value(control, text))
    except ValueError:
        raise UsageError(f"--set {setting}: wanted {_wanted(control)}") from None
    scene.set(name, value)


def _value(control: "Control", text: str) -> Any:
    if control.kind == "slider":
        return float(text)
    if control.kind == "toggle":
        return _SWITCH.get(text.lower())
    return next((choice for choice in control.choices if choice.lower() == text.lower()), text)


def _wanted(control: "Control") -> str:
    return {
        "slider": f"{control.low:g} to {control.high:g}",
        "toggle": "on or off",
        "choice": " | ".join(control.choices),
        "color": "#rrggbb",
    }.get(control.kind, "text")
