"""`rasterlab turntable`: the camera goes once around."""

import io
import os
import re
from argparse import ArgumentParser, Namespace
from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np

from ..core.arguments import Array
from ..formats.writers import IMAGE_ENDINGS, encode_image
from . import outputs
from .options import declare_picture, declare_subject, declare_view
from .parsing import UsageError, number, whole
from .subjects import open_subject

SUMMARY = "animate one turn around a model or a scene"
EXAMPLES = """
rasterlab turntable model.obj -o spin.gif
rasterlab turntable model.obj -o spin.webp --frames 24 --fps 12 --background transparent
rasterlab turntable model.obj -o frames/spin-%03d.png --frames 8
"""

ANIMATION_ENDINGS = {"gif": "gif", "webp": "webp", "png": "png", "apng": "png"}
MAX_ANIMATION_PIXELS = 1 << 27
"""In all frames together, since the encoders hold them at once. Numbered frames have no limit."""

_CLEAR = 255
"""The entry of a GIF's palette that is kept for transparent pixels."""
_FRAME_NUMBER = re.compile(r"%(0?\d?)d|(#+)(?=\.\w+$)")


def declare(parser: ArgumentParser) -> None:
    declare_subject(parser)
    add = parser.add_argument_group("outputs").add_argument
    add(
        "-o",
        "--output",
        required=True,
        metavar="FILE",
        help="a .gif, .webp, .png or .apng file; - for a pipe; or for numbered frames, a name "
        "with %%03d in it, or a folder/",
    )
    endings = ANIMATION_ENDINGS | IMAGE_ENDINGS
    add("--format", choices=endings, help="(default: by the ending; gif for a pipe)")
    add("--frames", type=whole(1, 10_000), default=60, metavar="N", help="(default %(default)s)")
    add("--fps", type=number(0.1, 50), default=20, help="frames a second (default %(default)s)")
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
        format = outputs.format_of(pattern, options.format, ANIMATION_ENDINGS)
        outputs.check_writable([pattern], (options.model, options.shader))
        if options.frames * options.width * options.height > MAX_ANIMATION_PIXELS:
            limit = f"{MAX_ANIMATION_PIXELS:,} pixels"
            raise UsageError(f"an animation holds at most {limit}; write numbered frames instead")
        outputs.deliver(pattern, _encode_animation(_pictures(options), format, options.fps))
    outputs.announce(pattern, details, outputs.is_standard_output(pattern))
    return 0


def _pictures(options: Namespace) -> Iterator[Array]:
    from tqdm import tqdm

    subject = open_subject(options)
    for frame in tqdm(range(options.frames), unit="frame", leave=False, disable=None):
        yield np.asarray(subject.picture(turn=360 * frame / options.frames))
        subject.run_for(1 / options.fps)


def _write_numbered(pattern: str, options: Namespace) -> None:
    format = outputs.format_of(pattern, options.format, IMAGE_ENDINGS)
    folder, name = os.path.split(pattern)
    place = next(_FRAME_NUMBER.finditer(name))
    digits = len(place[2]) if place[2] else int(place[1] or 0)
    for frame, picture in enumerate(_pictures(options)):
        os.makedirs(folder or ".", exist_ok=True)
        numbered = f"{name[: place.start()]}{frame:0{digits}d}{name[place.end() :]}"
        outputs.deliver(os.path.join(folder, numbered), encode_image(picture, format))


def _encode_animation(pictures: Iterable[Array], format: str, fps: float) -> bytes:
    from PIL import Image

    frames = list(pictures)
    is_opaque = all(frame[..., 3].min() == 255 for frame in frames)
    settings: dict[str, Any] = {"duration": round(1000 / fps), "loop": 0}
    if format == "gif":
        first, *rest = _in_one_palette(frames)
        settings["duration"] = 10 * round(100 / fps)  # GIF counts in hundredths of a second
        settings |= {} if is_opaque else {"transparency": _CLEAR, "disposal": 2, "optimize": False}
    else:
        first, *rest = map(Image.fromarray, frames)
        settings |= {"quality": 90} if format == "webp" else {}
    file = io.BytesIO()
    first.save(file, format, save_all=True, append_images=rest, **settings)
    return file.getvalue()


def _in_one_palette(frames: list[Array]) -> Iterator[Any]:
    """Frames as Pillow images that share their 255 colours, so that none flickers."""
    from PIL import Image

    height, width, _ = frames[0].shape
    strip = Image.fromarray(np.concatenate([frame[..., :3] for frame in frames])).quantize(_CLEAR)
    strip.putpalette([*(strip.getpalette() or ()), *bytes(768)][:768])  # so that it has _CLEAR
    for row, frame in enumerate(frames):
        image = strip.crop((0, row * height, width, (row + 1) * height))
        image.paste(_CLEAR, mask=Image.fromarray(frame[..., 3] < 128))
        yield image
