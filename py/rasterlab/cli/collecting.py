"""The models that a batch is given, and a name for the output of each."""

import os
from collections import Counter
from collections.abc import Iterator
from itertools import takewhile
from pathlib import Path

from ..formats import MODEL_SUFFIXES
from ..formats.companions import entries_below
from ..formats.kinds import UNREAD_MODELS
from .messages import say
from .parsing import UsageError

_ANY_MODEL = (*MODEL_SUFFIXES, *UNREAD_MODELS)


def find_models(given: list[str]) -> list[str]:
    """Files as given, and folders searched. Models that we can't read count, to be reported."""
    models: dict[str, str] = {}
    for name in given:
        found = list(_models_below(name)) if os.path.isdir(name) else [name]
        if not found:
            say(f"warning: {name}: holds no models")
        models |= {os.path.abspath(model): model for model in found}
    if not models:
        raise UsageError("there are no models to draw")
    return list(models.values())


def _models_below(folder: str) -> Iterator[str]:
    for path in entries_below(Path(folder)):
        if os.path.isdir(path):
            if os.path.islink(path):
                say(f"warning: {path}: is a link to a folder, so it is searched only if named")
            elif not os.access(path, os.R_OK | os.X_OK):
                say(f"warning: {path}: can't be searched")
        elif os.path.isfile(path) or not os.path.exists(path):  # not a pipe, but a broken link
            suffix = path.suffix.lower()
            if suffix in _ANY_MODEL or (suffix == ".zip" and _may_hold_a_model(path)):
                yield str(path)


def _may_hold_a_model(archive: Path) -> bool:
    import zipfile

    try:
        with zipfile.ZipFile(archive) as opened:
            return any(name.lower().endswith((*_ANY_MODEL, ".zip")) for name in opened.namelist())
    except (zipfile.BadZipFile, OSError, ValueError, NotImplementedError):
        return True  # loading it will say what is wrong


def output_names(models: list[str], *, keeps_ending: bool) -> dict[str, str]:
    """A different name for each model: its own, or its path if another shares that."""
    paths = [Path(os.path.abspath(model)) for model in models]
    levels = zip(*(path.parent.parts for path in paths), strict=False)
    shared_depth = len(list(takewhile(lambda level: len(set(level)) == 1, levels)))
    own_names = [path.name if keeps_ending else path.stem for path in paths]
    namesakes = Counter(name.casefold() for name in own_names)
    names, taken = {}, set()
    for model, path, own in zip(models, paths, own_names, strict=True):
        last = [path.name] if keeps_ending else [path.stem, path.suffix[1:]]
        in_full = "-".join([*path.parent.parts[max(shared_depth, 1) :], *last])
        name = stem = own if namesakes[own.casefold()] == 1 else in_full
        copy = 1
        while name.casefold() in taken:  # some file systems ignore letter case
            name = f"{stem}-{(copy := copy + 1)}"
        taken.add(name.casefold())
        names[model] = name
    return names
