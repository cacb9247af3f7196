"""The options that several commands share. One left as None lets a scene's own choice stand."""

from argparse import ArgumentParser, BooleanOptionalAction
from typing import Any

from ..core.limits import MAX_IMAGE_SIDE
from ..pipeline.tone_mapping import TONE_MAPS
from .parsing import COLOR, FINITE, POSITIVE, checked, number, whole

MODES: dict[str, dict[str, Any]] = {
    "smooth": {"shading": "smooth"},
    "flat": {"shading": "flat"},
    "unlit": {"shading": "unlit"},
    "wireframe": {"wireframe": True},
    "hidden-line": {"wireframe": "hidden"},
    "overlay": {"wireframe": "overlay"},
}
"""Arguments for `render`, by the name of the mode."""

STUDIO = "studio"
"""The built-in environment."""

AXES = {
    sign + axis: tuple(float(f"{sign}1") * (axis == other) for other in "xyz")
    for sign in ("", "-")
    for axis in "xyz"
}


def declare_folders(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--folder",
        action="append",
        default=[],
        dest="folders",
        metavar="FOLDER",
        help="also search here for materials and textures; may be repeated",
    )


def declare_time(parser: ArgumentParser) -> None:
    add = parser.add_argument_group("time").add_argument
    add("--time", type=number(0, 3600), metavar="SECONDS", help="into an animation or a scene")
    add("--animation", metavar="NAME", help="or its number, or none (default: the first)")


def declare_subject(parser: ArgumentParser) -> None:
    """A model, or else a scene."""
    parser.add_argument(
        "model",
        nargs="?",
        metavar="MODEL",
        help="an OBJ, STL, PLY, glTF or GLB file, a zip or folder that holds one, or - for "
        "standard input; without one, a cube is drawn",
    )
    declare_folders(parser)
    declare_time(parser)
    add = parser.add_argument_group("scenes").add_argument
    add("--scene", metavar="NAME", help="draw a simulation; 'rasterlab scenes' lists them")
    add("--seed", type=whole(0, 2**32 - 1), default=0, metavar="N", help="for its random choices")
    add(
        "--set",
        action="append",
        default=[],
        dest="settings",
        metavar="NAME=VALUE",
        help="change one of its controls; may be repeated",
    )


def declare_view(parser: ArgumentParser, *, is_placeable: bool = False) -> None:
    add = (view := parser.add_argument_group("view")).add_argument
    add("--azimuth", type=FINITE, metavar="DEGREES", help="around the up axis (default 30)")
    add("--elevation", type=number(-90, 90), metavar="DEGREES", help="above level (default 20)")
    add("--distance", type=POSITIVE, help="from the target (default: so that all is seen)")
    add("--target", type=FINITE, nargs=3, metavar=tuple("XYZ"), help="the point to look at")
    add("--projection", choices=("perspective", "orthographic"), help="(default perspective)")
    declare_lens(view)
    if is_placeable:
        add("--eye", type=FINITE, nargs=3, metavar=tuple("XYZ"), help="where the camera stands")
        add(
            "--camera",
            type=lambda text: int(text) if text.isdecimal() else text,
            metavar="JSON|N",
            help="a file with OpenCV's K, and R and t or a pose; or the number of one in the model",
        )
    else:
        parser.set_defaults(eye=None, camera=None)


def declare_lens(group: Any) -> None:
    add = group.add_argument
    add("--up", type=_axis_name, choices=AXES, help="the model's up axis (default y)")
    angle = checked(float, "an angle between 0 and 180", lambda degrees: 0 < degrees < 180)
    add("--fov", type=angle, metavar="DEGREES", help="vertical field of view (default 45)")


def declare_picture(parser: ArgumentParser, width: int | None, height: int | None) -> None:
    add = parser.add_argument_group("picture").add_argument
    side, switch = whole(1, MAX_IMAGE_SIDE), BooleanOptionalAction
    add("--width", type=side, default=width, metavar="PIXELS", help=f"(default {width or 640})")
    add("--height", type=side, default=height, metavar="PIXELS", help=f"(default {height or 480})")
    add(
        "--samples",
        type=int,
        choices=(1, 2, 4, 8),
        default=4,
        help="for smooth edges (default 4)",
    )
    add("--mode", "--shading", choices=MODES, help="(default smooth)")
    add(
        "--background",
        type=lambda text: text if text == "environment" else COLOR(text),
        metavar="COLOR",
        help="'#rrggbb', a name, transparent, or environment",
    )
    add("--line-color", type=COLOR, metavar="COLOR", help="of wireframe lines")
    add("--textures", action=switch, help="(default: on)")
    add("--filter", choices=("trilinear", "bilinear", "nearest"), help="for textures")
    add("--cull", action=switch, help="drop faces that look away (default: as each material says)")
    add("--point-size", type=POSITIVE, metavar="SIZE", help="for point clouds (default 2 pixels)")
    add("--point-units", choices=("pixels", "scene"), help="of that size (default pixels)")
    add("--point-shape", choices=("square", "round"), help="(default square)")
    add("--shader", metavar="FILE.py", help="run this file's fragment and vertex functions")
    add("--radiosity", action="store_true", help="light the model by its own emissive materials")
    add(
        "--threads",
        type=whole(1, 256),
        metavar="N",
        help="for each model (default: its share of the cores)",
    )
    _declare_light(parser)


def _declare_light(parser: ArgumentParser) -> None:
    add, switch = parser.add_argument_group("light").add_argument, BooleanOptionalAction
    add("--lights", choices=("model", "default", "none"), help="(default: the model's, if any)")
    add("--shadows", action=switch, help="cast shadows, also on a ground plane")
    add("--ground", action=switch, help="a plane under the model (default: with --shadows)")
    add("--environment", metavar="FILE.hdr", help=f"light from a panorama, or {STUDIO}")
    add("--environment-rotation", type=FINITE, metavar="DEGREES", help="about the up axis")
    add("--tone-map", choices=TONE_MAPS, help="(default: neutral for physical light, else none)")
    add("--exposure", type=POSITIVE, metavar="FACTOR", help="2 is one stop brighter (default 1)")


def _axis_name(text: str) -> str:
    return text.strip().lower().removeprefix("+")
