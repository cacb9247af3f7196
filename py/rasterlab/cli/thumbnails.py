"""`rasterlab thumbnails`: a picture of each of many models."""

import os
from argparse import ArgumentParser, Namespace

import numpy as np

from ..formats.drafts import Drafts
from ..formats.writers import IMAGE_ENDINGS, encode_image
from . import batch, outputs
from .collecting import find_models, output_names
from .options import declare_picture, declare_view
from .subjects import open_model, render_arguments

SUMMARY = "draw many models into one folder"
EXAMPLES = """
rasterlab thumbnails models -o thumbs
rasterlab thumbnails models/*.obj -o thumbs --jobs 2 --width 128 --height 128 --format webp
"""


def declare(parser: ArgumentParser) -> None:
    batch.declare(parser)
    add = parser.add_argument_group("outputs").add_argument
    add("-o", "--output", required=True, metavar="FOLDER", help="gets spot.obj.png for spot.obj")
    add("--format", choices=IMAGE_ENDINGS, default="png", help="(default %(default)s)")
    declare_view(parser)
    declare_picture(parser, 256, 256)


def run(options: Namespace) -> int:
    # The model's ending stays, because `spot.png` is often the texture of `spot.obj`.
    names = output_names(find_models(options.models), keeps_ending=True)
    places = {
        model: os.path.join(options.output, f"{name}.{options.format}")
        for model, name in names.items()
    }
    render_arguments(options)  # a fault in the options is said once, not once for each model
    written = batch.draw_all(_draw, places, options)
    outputs.announce(options.output, f"{written} of {len(places)} thumbnails")
    return 0 if written == len(places) else 1


def _draw(model: str, path: str, options: Namespace, drafts: Drafts) -> None:
    picture = open_model(model, options).picture()
    drafts.write(path, encode_image(np.asarray(picture), options.format))
