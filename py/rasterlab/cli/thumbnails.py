"""`rasterlab thumbnails`: a picture of each of many models. One that fails stops no other."""

import os
import signal
import sys
import warnings
from argparse import ArgumentParser, Namespace
from collections import Counter, deque
from collections.abc import Generator
from contextlib import closing
from dataclasses import dataclass
from itertools import takewhile
from pathlib import Path

import numpy as np

from ..formats import MODEL_SUFFIXES
from ..formats.companions import entries_below
from ..formats.writers import IMAGE_ENDINGS, encode_image, write_atomically
from . import outputs
from .messages import describe, say
from .options import declare_folders, declare_picture, declare_view
from .parsing import UsageError, whole
from .subjects import open_model, render_arguments

SUMMARY = "draw many models into one folder"
EXAMPLES = """
rasterlab thumbnails models -o thumbs
rasterlab thumbnails models/*.obj -o thumbs --jobs 2 --width 128 --height 128 --format webp
"""


@dataclass(frozen=True)
class Outcome:
    model: str
    image: bytes | None
    messages: list[str]


def declare(parser: ArgumentParser) -> None:
    parser.add_argument("models", nargs="+", metavar="MODEL", help="files, or folders to search")
    declare_folders(parser)
    add = parser.add_argument_group("outputs").add_argument
    add("-o", "--output", required=True, metavar="FOLDER", help="gets spot.obj.png for spot.obj")
    add("--format", choices=IMAGE_ENDINGS, default="png", help="(default %(default)s)")
    add("-j", "--jobs", type=whole(1, 60), metavar="N", help="at once (default: cores, up to 8)")
    declare_view(parser)
    declare_picture(parser, 256, 256)
    parser.set_defaults(time=0.0)


def run(options: Namespace) -> int:
    from tqdm import tqdm

    names = output_names(_find_models(options.models))
    render_arguments(options)  # a fault in the options is said once, not once for each model
    os.makedirs(options.output, exist_ok=True)
    jobs = min(options.jobs or min(os.cpu_count() or 1, 8), len(names))
    written = 0
    tqdm.monitor_interval = 0  # its thread would make forking unsafe
    with (
        tqdm(total=len(names), unit="model", leave=False, disable=None) as bar,
        closing(_draw_all(list(names), options, jobs)) as outcomes,
    ):
        for outcome in outcomes:
            try:
                if outcome.image is not None:
                    name = f"{names[outcome.model]}.{options.format}"
                    write_atomically(Path(options.output, name), outcome.image)
                    written += 1
            except OSError as error:
                outcome.messages.append(f"error: {describe(error)}")
            for message in outcome.messages:
                with tqdm.external_write_mode(sys.stderr):
                    say(message)
            bar.update()
    outputs.announce(options.output, f"{written} of {len(names)} thumbnails")
    return 0 if written == len(names) else 1


def output_names(models: list[str]) -> dict[str, str]:
    """A different name for each model: its own, or with its folders if another shares that.

    The model's ending stays, so `spot.obj` can't replace `spot.png`, which may be its texture.
    """
    paths = [Path(os.path.abspath(model)) for model in models]
    levels = zip(*(path.parent.parts for path in paths), strict=False)
    shared_depth = len(list(takewhile(lambda level: len(set(level)) == 1, levels)))
    namesakes = Counter(path.name.casefold() for path in paths)
    names, taken = {}, set()
    for model, path in zip(models, paths, strict=True):
        is_unique = namesakes[path.name.casefold()] == 1
        name = stem = path.name if is_unique else "-".join(path.parts[max(shared_depth, 1) :])
        copy = 1
        while name.casefold() in taken:  # some file systems ignore letter case
            name = f"{stem}-{(copy := copy + 1)}"
        taken.add(name.casefold())
        names[model] = name
    return names


def _find_models(given: list[str]) -> list[str]:
    models: dict[str, str] = {}
    for name in given:
        found = [name]
        if os.path.isdir(name):
            inside = entries_below(Path(name))
            found = [str(p) for p in inside if p.suffix.lower() in MODEL_SUFFIXES and p.is_file()]
            if not found:
                say(f"warning: {name}: holds no models")
        models |= {os.path.abspath(model): model for model in found}
    if not models:
        raise UsageError("there are no models to draw")
    return list(models.values())


def _draw(model: str, options: Namespace) -> Outcome:
    image, faults = None, []
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always", UserWarning)
        try:
            picture = open_model(model, options).picture()
            image = encode_image(np.asarray(picture), options.format)
        except Exception as error:  # whatever it is, the other models go on
            faults.append(("error", describe(error)))
    notes = [*(("warning", str(warning.message)) for warning in caught), *faults]
    messages = [f"{kind}: {t if t.startswith(model) else f'{model}: {t}'}" for kind, t in notes]
    return Outcome(model, image, messages)


def _draw_all(models: list[str], options: Namespace, jobs: int) -> Generator[Outcome]:
    """Outcomes in order. Workers only draw; this process writes, so they are safe to stop."""
    import multiprocessing
    from concurrent.futures.process import BrokenProcessPool, ProcessPoolExecutor

    waiting = deque(models)
    is_suspect = False
    while waiting:
        # When a worker dies, for lack of memory say, the next model is tried alone to place blame.
        batch = [waiting[0]] if is_suspect else list(waiting)
        pool = ProcessPoolExecutor(min(jobs, len(batch)), initializer=_leave_signals_to_the_parent)
        try:
            for outcome in pool.map(_draw, batch, [options] * len(batch)):
                waiting.popleft()
                yield outcome
            is_suspect = False
        except BrokenProcessPool:
            if is_suspect:
                model = waiting.popleft()
                yield Outcome(model, None, [f"error: {model}: the process that drew it was killed"])
            is_suspect = not is_suspect
        except BaseException:
            for worker in multiprocessing.active_children():
                worker.terminate()
            raise
        finally:
            pool.shutdown(cancel_futures=True)


def _leave_signals_to_the_parent() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
