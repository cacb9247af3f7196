"""`rasterlab views`: a multi-view data set of each model, for NeRF and Gaussian splatting."""

import math
import os
import warnings
from argparse import ArgumentParser, BooleanOptionalAction, Namespace
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path

from ..api.environment import Environment
from ..api.frame import Frame
from ..formats import LoadWarning
from ..formats.drafts import Drafts, sweep
from ..formats.writers import TOP_LEVEL, encode_depth, encode_png
from ..fuser import parallel
from ..world.camera import Camera
from ..world.light import DirectionalLight
from ..world.model import bounds_of
from . import batch, inputs, maps, outputs, receipts, rig
from .collecting import find_models, output_names
from .messages import with_progress
from .options import AXES, declare_lens, declare_picture
from .parsing import POSITIVE, UsageError, number, whole
from .receipts import Receipt, read_receipt, receipt_for
from .subjects import Subject, open_model, render_arguments

SUMMARY = "make a multi-view data set of each of many models"
EXAMPLES = """
rasterlab views model.obj -o views --count 8
rasterlab views models -o sets --count 4 --jobs 2 --elevations 0 60 --no-normals
"""

_LIGHTS = (
    ((-0.4, -0.75, -0.53), 0.8, False),
    ((0.8, -0.1, 0.6), 0.45, True),
    ((-0.5, 0.8, 0.3), 0.3, True),
)
"""Direction as seen from the front, intensity, and whether it only fills. No side is left dark."""


def declare(parser: ArgumentParser) -> None:
    batch.declare(parser)
    add = parser.add_argument_group("outputs").add_argument
    add(
        "-o",
        "--output",
        required=True,
        metavar="FOLDER",
        help="gets the data set of one file, or else a folder for each model; a rerun resumes",
    )
    add("--depth", action=BooleanOptionalAction, default=True, help="as 16-bit PNG (default: on)")
    add("--normals", action=BooleanOptionalAction, default=True, help="likewise (default: on)")
    add("--depth-scale", type=POSITIVE, default=1000.0, metavar="N", help="levels per unit (1000)")
    add = (view := parser.add_argument_group("view")).add_argument
    add("--count", type=whole(1, 10_000), default=24, metavar="N", help="(default %(default)s)")
    add(
        "--elevations",
        type=number(-90, 90),
        nargs=2,
        default=[-90.0, 90.0],
        metavar=("LOW", "HIGH"),
        help="in degrees (default: the whole sphere)",
    )
    add("--distance", type=POSITIVE, help="in longest sides (default: so that any model fits)")
    declare_lens(view)
    declare_picture(parser, 512, 512)
    unplaced = dict.fromkeys(("azimuth", "elevation", "target", "projection", "eye", "camera"))
    parser.set_defaults(fov=45.0, background="transparent", ground=False, **unplaced)


def run(options: Namespace) -> int:
    if outputs.PIPE in options.models:
        raise UsageError("views can't read standard input; name a file")
    models = find_models(options.models)
    render_arguments(options)  # a fault in the options is said once, not once for each model
    farthest = math.hypot(*rig.cameras_around(options)[0].eye) + rig.RADIUS
    if options.depth and farthest * options.depth_scale > TOP_LEVEL:
        most = TOP_LEVEL / farthest
        raise UsageError(f"--depth-scale: at this distance, 16 bits hold at most {most:.4g}")
    names = output_names(models, keeps_ending=False)
    places = {model: os.path.join(options.output, name) for model, name in names.items()}
    if len(options.models) == 1 and not os.path.isdir(options.models[0]):
        places = {models[0]: options.output}
    done = batch.draw_all(_draw, places, options)
    outputs.announce(options.output, f"{done} of {len(models)} models, {options.count} views each")
    return 0 if done == len(models) else 1


def _draw(model: str, place: str, options: Namespace, drafts: Drafts) -> None:
    """Write those of a model's files that are missing, or all of them if they are outdated."""
    folder, cameras = Path(place), rig.cameras_around(options)
    views = [rig.view_files(number, options) for number in range(options.count)]
    names = [*(name for view in views for name in view.values()), *rig.TRANSFORM_FILES]
    present = {name for name in names if os.path.lexists(folder / name)}
    former = read_receipt(folder)
    _check_is_ours(folder, present, former, model)
    if former and len(present) == len(names) and _is_current(former, model, options, folder):
        return

    subject, is_whole = _open(model, options)
    receipt = receipt_for(model, inputs.current().companions, options, folder, is_whole)
    model_to_world = rig.normalizing(bounds_of(subject.pose))
    for inner in views[0].values():
        (folder / inner).parent.mkdir(parents=True, exist_ok=True)
        sweep((folder / inner).parent)
    is_outdated = former is not None and former != receipt
    kept = set() if is_outdated else present
    if former != receipt:
        drafts.write(folder / receipts.NAME, receipt.encode())
    if former and is_outdated:
        _remove_surplus(folder, former, set(names), drafts)

    wanted = [
        (rig.seen_by_model(camera, model_to_world), missing)
        for camera, view in zip(cameras, views, strict=True)
        if (missing := {kind: name for kind, name in view.items() if name not in kept})
    ]
    drawn = _encoded_views(subject, wanted, model_to_world[0, 0], options)
    is_alone = place == options.output
    for files in with_progress(drawn, len(wanted), "view") if is_alone else drawn:
        for name, data in files.items():
            drafts.write(folder / name, data)
        if not is_outdated:  # nothing is replaced, so each view can be kept as soon as it is done
            drafts.commit()
    for name, data in rig.transform_files(cameras, model_to_world, options).items():
        if name not in kept:
            drafts.write(folder / name, data)


def _check_is_ours(folder: Path, present: set[str], former: Receipt | None, model: str) -> None:
    if former is None:
        if present:
            found = folder / min(present)
            raise ValueError(f"{found} was not made by this command; write to another folder")
    elif inputs.identity(other := _real(folder, former.model)) not in (
        None,
        inputs.identity(model),
    ):
        raise ValueError(f"{folder} holds the views of {other}; write to another folder")


def _is_current(former: Receipt, model: str, options: Namespace, folder: Path) -> bool:
    """Whether nothing has changed since `former`, as far as can be told without a load."""
    read = [_real(folder, path) for path in former.stamps]
    is_current = former == receipt_for(model, read, options, folder, is_whole=True)
    if is_current:
        inputs.current().companions.update(read)  # no other model's views may replace these
    return is_current


def _real(folder: Path, relative: str) -> str:
    return os.path.realpath(folder / relative)


def _remove_surplus(folder: Path, former: Receipt, names: set[str], drafts: Drafts) -> None:
    """Earlier views that the new set lacks would otherwise pass for a part of it."""
    settings = Namespace(**former.settings)
    for view in range(settings.count):
        for name in set(rig.view_files(view, settings).values()) - names:
            drafts.remove(folder / name)


def _open(model: str, options: Namespace) -> tuple[Subject, bool]:
    """The model under lights that stay put, and whether all of its files were found."""
    with warnings.catch_warnings(record=True) as caught:
        subject = open_model(model, options)
    for note in caught:
        warnings.warn(note.message, stacklevel=1)
    _fix_lights(subject, options)
    is_whole = not any(isinstance(n.message, LoadWarning) and n.message.missing for n in caught)
    return subject, is_whole


def _fix_lights(subject: Subject, options: Namespace) -> None:
    """The default lights and the default studio follow the camera, so state others."""
    arguments, pose = subject.arguments, subject.pose
    is_physical = any(material.is_physical for model in pose for material in model.mesh.materials)
    if is_physical or options.background == "environment":
        arguments.setdefault("environment", Environment.studio())
    has_own_lights = subject.uses_own_lights and pose.lights
    if not (has_own_lights or "lights" in arguments or "environment" in arguments):
        level = Camera.orbit((0, 0, 0), 1, 0, 0, up=AXES[options.up or "y"]).view[:3, :3]
        arguments["lights"] = [
            DirectionalLight(direction @ level, "white", intensity, is_fill)
            for direction, intensity, is_fill in _LIGHTS
        ]


def _encoded_views(
    subject: Subject,
    wanted: list[tuple[Camera, dict[str, str]]],
    zoom: float,
    options: Namespace,
) -> Iterator[dict[str, bytes]]:
    """The files of each view, by name. Threads take whole views, so compression is shared too."""

    def files_of(view: tuple[Camera, dict[str, str]]) -> dict[str, bytes]:
        camera, names = view
        frame = subject.seen_by(camera)
        assert isinstance(frame, Frame)
        encoders = {
            "color": lambda: encode_png(frame.color, is_hasty=True),
            "depth": lambda: encode_depth(frame.depth * zoom, options.depth_scale, is_hasty=True),
            "normals": lambda: encode_png(maps.levels_of(frame, "normals"), is_hasty=True),
        }
        return {name: encoders[kind]() for kind, name in names.items()}

    # The first goes alone, or each thread would make its own mipmaps.
    ends = [0, *range(1, len(wanted), 4 * options.threads), len(wanted)]
    for group in filter(None, (wanted[start:end] for start, end in pairwise(ends))):
        subject.arguments["threads"] = max(options.threads // len(group), 1)
        yield from parallel(files_of, group, options.threads)
