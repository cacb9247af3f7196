"""`rasterlab render`: one picture, and its depth, mask and normals."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

import numpy as np

from ..api.frame import Frame
from ..core.arguments import Array
from ..formats import LoadError
from ..formats.images import decode_photo
from ..formats.source import read_file
from ..formats.writers import IMAGE_ENDINGS, check_size, encode_image
from . import maps, outputs
from .cameras import settle_camera
from .options import declare_picture, declare_subject, declare_view
from .parsing import POSITIVE, UsageError
from .subjects import open_subject

SUMMARY = "draw a model or a scene"
EXAMPLES = """
rasterlab render -o cube.ppm
rasterlab render model.obj -o model.png --width 800 --height 800 --shadows
rasterlab render model.obj -o top.png --up z --elevation 90 --projection orthographic
rasterlab render model.obj -o cutout.png --background transparent --depth depth.npy
rasterlab render model.obj -o - --format jpeg > model.jpg
rasterlab render --scene triangle --time 2 -o triangle.png
"""


def declare(parser: ArgumentParser) -> None:
    declare_subject(parser)
    add = parser.add_argument_group("outputs").add_argument
    add("-o", "--output", metavar="FILE", help="a .png, .ppm, .jpg or .webp file, or - for a pipe")
    add("--format", choices=IMAGE_ENDINGS, help="(default: by the ending; png for a pipe)")
    add("--depth", metavar="FILE", help=".npy in scene units, or 16-bit .png")
    add(
        "--depth-scale", type=POSITIVE, metavar="N", help="PNG levels per unit (default: what fits)"
    )
    add("--mask", metavar="FILE", help=".npy or 16-bit .png")
    add("--normals", metavar="FILE", help=".npy or 16-bit .png")
    declare_view(parser, is_placeable=True)
    declare_picture(parser, None, None)
    parser.add_argument_group("photo").add_argument(
        "--background-image", metavar="FILE", help="draw over this picture, at its size"
    )


def run(options: Namespace) -> int:
    paths = {name: path for name in ("output", *maps.NAMES) if (path := vars(options)[name])}
    if not paths:
        raise UsageError("name a file to write, as in '-o out.png'")
    outputs.check_writable(paths.values())
    formats = {
        name: outputs.format_of(path, options.format, IMAGE_ENDINGS)
        if name == "output"
        else outputs.format_of(path, None, maps.FORMATS)
        for name, path in paths.items()
    }
    if options.background_image:
        _settle_photo(options)
    settle_camera(options)
    check_size(formats.get("output", ""), options.width, options.height)
    subject = open_subject(options)
    if options.background_image and subject.tripod is None:
        raise UsageError(
            f"--background-image: the scene {options.scene} is flat, and would hide it"
        )
    return _write(subject.picture(), paths, formats, options)


def _settle_photo(options: Namespace) -> None:
    """Make the pixels of the background image the background, and its size the picture's."""
    name = options.background_image
    if options.background is not None:
        raise UsageError("--background and --background-image both set the background; give one")
    data = read_file(Path(name))
    try:
        options.background = decode_photo(data)
    except ValueError as error:
        raise LoadError(name, str(error)) from None
    height, width = options.background.shape[:2]
    if (options.width or width, options.height or height) != (width, height):
        raise UsageError(f"{name} is {width}x{height}, so leave out --width and --height")
    options.width, options.height = width, height


def _write(
    picture: Frame | Array, paths: dict[str, str], formats: dict[str, str], options: Namespace
) -> int:
    size = f"{options.width}x{options.height}"
    files = {}
    for name, path in paths.items():
        if name == "output":
            files[path] = encode_image(np.asarray(picture), formats[name]), size
        elif isinstance(picture, Frame):
            data, details = maps.encode_map(picture, name, formats[name], options.depth_scale)
            files[path] = data, f"{size}, {details}"
        else:
            raise UsageError(f"--{name}: the scene {options.scene} is flat, so it has none")
    is_piping = any(map(outputs.is_standard_output, files))
    outputs.deliver({path: data for path, (data, _) in files.items()})
    for path, (_, details) in files.items():
        outputs.announce(path, details, is_piping)
    return 0
