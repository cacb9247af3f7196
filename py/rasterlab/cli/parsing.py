"""argparse, with examples in its help and one-line errors."""

import argparse
import math
import re
import sys
import textwrap
from collections.abc import Callable, Sequence
from typing import Any, NoReturn

from ..core import arguments
from .streams import show


class UsageError(ValueError):
    """The command line asks for something that can't be done."""


class Parser(argparse.ArgumentParser):
    def __init__(self, summary: str, examples: str, **settings: Any) -> None:
        super().__init__(
            description=summary,
            epilog="examples:" + textwrap.indent(examples, "  "),
            formatter_class=argparse.RawDescriptionHelpFormatter,
            **settings,
        )

    def parse_known_args(self, args: Any = None, namespace: Any = None) -> Any:
        words: Sequence[str] = sys.argv[1:] if args is None else args
        # argparse would take `-y` or `-1e3` for an option, but not with a space in front.
        is_value = re.compile(r"-([xyzXYZ]|[\d.]+e[-+]?\d+|\d+\.)").fullmatch
        return super().parse_known_args([f" {w}" if is_value(w) else w for w in words], namespace)

    def print_help(self, file: Any = None) -> None:
        show(self.format_help().rstrip())

    def error(self, message: str) -> NoReturn:
        raise UsageError(f"{message} (see '{self.prog} --help')")


class ShowVersion(argparse.Action):
    """Looks the version up only when asked, which saves every other run the time."""

    def __call__(self, parser: argparse.ArgumentParser, *_: Any) -> None:
        from importlib.metadata import version

        show(f"rasterlab {version('rasterlab')}")
        parser.exit()


def checked(convert: Callable[[str], Any], wanted: str, is_fit: Callable[[Any], bool]) -> Any:
    """An argparse type whose error says what was wanted."""

    def read(text: str) -> Any:
        try:
            if is_fit(value := convert(text)):
                return value
        except ValueError:
            pass
        raise argparse.ArgumentTypeError(f"wanted {wanted}, got {text!r}")

    return read


def whole(low: int, high: int) -> Any:
    return checked(int, f"a whole number from {low} to {high}", lambda n: low <= n <= high)


def number(low: float, high: float) -> Any:
    return checked(float, f"a number from {low:g} to {high:g}", lambda n: low <= n <= high)


FINITE = checked(float, "a finite number", math.isfinite)
POSITIVE = checked(float, "a number above 0", lambda n: 0 < n < math.inf)
COLOR = checked(
    str,
    "#rrggbb, #rrggbbaa or a name such as white or transparent",
    lambda text: bool(arguments.rgba("", text)),
)
