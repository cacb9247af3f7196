"""The `rasterlab` command. A subcommand is a module with `declare(parser)` and `run(options)`."""

import os
import sys
import warnings
from collections.abc import Sequence

from . import info, render, scenes, thumbnails, turntable
from .interrupts import unwinding_on_signals
from .messages import EXPECTED_ERRORS, describe, say
from .parsing import Parser, ShowVersion, UsageError

COMMANDS = {
    "render": render,
    "turntable": turntable,
    "thumbnails": thumbnails,
    "info": info,
    "scenes": scenes,
}
EXAMPLES = """
rasterlab render -o cube.ppm
rasterlab render model.obj -o model.png --shadows --depth depth.npy
rasterlab turntable model.obj -o spin.gif
rasterlab thumbnails models -o thumbs
rasterlab render --help
"""


def main(argv: Sequence[str] | None = None) -> int:
    """Run a command line. Returns 0, or 1 for a failure, 2 for bad arguments, 130 for Ctrl-C."""
    try:
        options = build_parser().parse_args(argv)
        with unwinding_on_signals(), warnings.catch_warnings():
            warnings.showwarning = lambda message, *_: say(f"warning: {message}")
            status: int = COMMANDS[options.command].run(options)
        sys.stdout.flush()
        return status
    except KeyboardInterrupt:
        say("interrupted")
        return 130
    except BrokenPipeError:
        # The reader has had enough. Python's own last flush must not complain of it.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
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
