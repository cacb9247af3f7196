"""The subcommands. Each is a module with `declare(parser)` and `run(options)`."""

import warnings
from collections.abc import Sequence

from . import check, info, inputs, render, scenes, thumbnails, turntable, views
from .messages import EXPECTED_ERRORS, describe, say
from .parsing import Parser, ShowVersion, UsageError

COMMANDS = {
    "render": render,
    "turntable": turntable,
    "thumbnails": thumbnails,
    "views": views,
    "info": info,
    "scenes": scenes,
    "check": check,
}
EXAMPLES = """
rasterlab render -o cube.ppm
rasterlab render model.obj -o model.png --shadows --depth depth.npy
rasterlab turntable model.obj -o spin.gif
rasterlab thumbnails models -o thumbs
rasterlab render --help
"""


def run(argv: Sequence[str] | None) -> int:
    try:
        options = build_parser().parse_args(argv)
        with warnings.catch_warnings(), inputs.recording():
            warnings.showwarning = lambda message, *_: say(f"warning: {message}")
            status: int = COMMANDS[options.command].run(options)
        return status
    except BrokenPipeError:  # the reader has had enough
        return 141
    except EXPECTED_ERRORS as error:
        say(f"error: {describe(error)}")
        return 2 if isinstance(error, UsageError) else 1


def build_parser() -> Parser:
    parser = Parser("Draw 3D models and simulations without OpenGL.", EXAMPLES, prog="rasterlab")
    parser.add_argument("--version", action=ShowVersion, nargs=0, help="show the version and exit")
    commands = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")
    for name, command in COMMANDS.items():
        summary = command.SUMMARY
        command.declare(
            commands.add_parser(name, help=summary, summary=summary, examples=command.EXAMPLES)
        )
    return parser
