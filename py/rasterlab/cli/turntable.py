"""`rasterlab turntable`: the camera goes once around."""

import os
import re
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator

import numpy as np

from ..core.arguments import Array
from ..formats.animations import ANIMATION_ENDINGS, check_animation, encode_animation
from ..formats.writers import IMAGE_ENDINGS, check_size, encode_image
from . import outputs
from .messages import say, with_progress
from .options import declare_picture, declare_subject, declare_view
from .parsing import UsageError, number, whole
from .subjects import Subject, open_subject

SUMMARY = "animate one turn around a model or a scene"
EXAMPLES = """
rasterlab turntable model.obj -o spin.gif
rasterlab turntable model.obj -o spin.webp --frames 24 --fps 12 --background transparent
rasterlab turntable model.obj -o spin.mp4 --frames 30 --fps 30
rasterlab turntable model.obj -o frames/spin-%03d.png --frames 8
"""

_FRAME_NUMBER = re.compile(r"%(0?\d?)d|(#+)(?=\.\w+$)")


def declare(parser: ArgumentParser) -> None:
    declare_subject(parser)
    add = parser.add_argument_group("outputs").add_argument
    add(
        "-o",
        "--output",
        required=True,
        metavar="FILE",
        help="a .gif, .webp, .png, .apng or .mp4 file; - for a pipe; or for numbered frames, a "
        "name with %%03d in it, or a folder/",
    )
    endings = ANIMATION_ENDINGS | IMAGE_ENDINGS
    add("--format", choices=endings, help="(default: by the ending; gif for a pipe)")
    add("--frames", type=whole(1, 10_000), default=60, metavar="N", help="(default %(default)s)")
    add("--fps", type=number(0.1, 240), default=20, help="frames a second (default %(default)s)")
    declare_view(parser)
    declare_picture(parser, 640, 480)


def run(options: Namespace) -> int:
    pattern = options.output
    if pattern.endswith(("/", os.sep)) or os.path.isdir(pattern):
        pattern = os.path.join(pattern, f"frame-%04d.{options.format or 'png'}")
    details = f"{options.width}x{options.height}, {options.frames} frames"
    if _FRAME_NUMBER.search(os.path.basename(pattern)):
        _write_numbered(pattern, options)
    else:
        _write_animation(pattern, options)
    outputs.announce(pattern, details, outputs.is_standard_output(pattern))
    return 0


def _pictures(subject: Subject, options: Namespace) -> Iterator[Array]:
    for frame in with_progress(range(options.frames), options.frames, "frame"):
        yield np.asarray(subject.picture(turn=360 * frame / options.frames))
        subject.run_for(1 / options.fps)


def _write_animation(path: str, options: Namespace) -> None:
    format = outputs.format_of(path, options.format, ANIMATION_ENDINGS)
    try:
        check_animation(format, options.fps, options.width, options.height, options.frames)
    except ValueError as error:
        raise UsageError(str(error)) from None
    subject = open_subject(options, options.frames / options.fps)
    outputs.check_writable([path])
    outputs.deliver({path: encode_animation(_pictures(subject, options), format, options.fps)})


def _write_numbered(pattern: str, options: Namespace) -> None:
    """New frames appear as they are drawn. Earlier ones are replaced together, at the end."""
    format = outputs.format_of(pattern, options.format, IMAGE_ENDINGS)
    check_size(format, options.width, options.height)
    folder, name = os.path.split(pattern)
    place = next(_FRAME_NUMBER.finditer(name))
    digits = len(place[2]) if place[2] else int(place[1] or 0)
    *paths, one_more = (
        os.path.join(folder, f"{name[: place.start()]}{frame:0{digits}d}{name[place.end() :]}")
        for frame in range(options.frames + 1)
    )
    subject = open_subject(options, options.frames / options.fps)
    os.makedirs(folder or ".", exist_ok=True)
    outputs.check_writable(paths)
    is_replacing = any(map(os.path.lexists, paths))
    with outputs.together() as drafts:
        for path, picture in zip(paths, _pictures(subject, options), strict=True):
            drafts.write(path, encode_image(picture, format))
            if not is_replacing:
                drafts.commit()
    if os.path.exists(one_more):
        say(f"warning: {one_more} and any frames after it are left from before")
