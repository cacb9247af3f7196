"""What a folder of views was made from, so that a rerun can tell which files are still right."""

import json
import os
from argparse import Namespace
from collections.abc import Iterable
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from . import inputs

NAME = ".rasterlab-views.json"
_VERSION = 1
_WITHOUT_EFFECT = ("models", "output", "jobs", "threads")


@dataclass(frozen=True)
class Receipt:
    """Paths are relative to the folder of views."""

    model: str
    settings: dict[str, Any]
    stamps: dict[str, list[int]]
    """The size and the time of last change of each file that was read."""
    is_whole: bool
    """Nothing that the model names was missing, so no new file can change its look."""

    def encode(self) -> bytes:
        return json.dumps({"version": _VERSION, **asdict(self)}, indent=1).encode()


def receipt_for(
    model: str, companions: Iterable[str], options: Namespace, folder: Path, is_whole: bool
) -> Receipt:
    def relative(path: str) -> str:
        return os.path.relpath(os.path.realpath(path), os.path.realpath(folder))

    given = {name: value for name, value in vars(options).items() if value is not None}
    settings = {name: value for name, value in given.items() if name not in _WITHOUT_EFFECT}
    files = filter(
        os.path.isfile, [model, *companions, options.shader or "", options.environment or ""]
    )
    statuses = {relative(path): os.stat(path) for path in files}
    stamps = {path: [status.st_size, status.st_mtime_ns] for path, status in statuses.items()}
    return Receipt(relative(model), json.loads(json.dumps(settings)), stamps, is_whole)


def read_receipt(folder: Path) -> Receipt | None:
    """None if there is none, or none that this version understands."""
    try:
        with inputs.recording():  # it is ours to replace, so it is no input
            fields = json.loads((folder / NAME).read_bytes())
        return Receipt(**fields) if fields.pop("version") == _VERSION else None
    except (OSError, ValueError, TypeError, KeyError, AttributeError):
        return None
