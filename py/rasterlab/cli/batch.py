"""Many models, side by side. One that fails stops no other."""

import os
import warnings
from argparse import ArgumentParser, Namespace
from collections.abc import Callable
from contextlib import closing
from dataclasses import dataclass, field
from functools import partial

from ..formats.drafts import Drafts, sweep
from ..fuser import thread_count
from . import inputs
from .messages import describe, say, with_progress
from .options import declare_folders, declare_time
from .outputs import describe_clash
from .parsing import whole
from .workers import map_in_workers

Draw = Callable[[str, str, Namespace, Drafts], None]
"""Given a model, the place for its output and the options, it writes the files as drafts."""


@dataclass
class ModelResult:
    drafts: Drafts
    read: inputs.Inputs = field(default_factory=inputs.Inputs)
    warnings: list[str] = field(default_factory=list)
    error: str | None = None


def declare(parser: ArgumentParser) -> None:
    parser.add_argument("models", nargs="+", metavar="MODEL", help="files, or folders to search")
    declare_folders(parser)
    declare_time(parser)
    parser.add_argument(
        "-j", "--jobs", type=whole(1, 60), metavar="N", help="at once (default: cores, up to 8)"
    )


def draw_all(draw: Draw, places: dict[str, str], options: Namespace) -> int:
    """Draw each model to its place in the output folder. Returns how many succeeded.

    New files appear as they are drawn. Any model may turn out to read an existing one, so those
    are replaced only at the end.
    """
    os.makedirs(options.output, exist_ok=True)
    cores = thread_count()
    jobs = min(options.jobs or min(cores, 8), len(places))
    options.threads = options.threads or max(cores // jobs, 1)
    owner = os.urandom(4).hex()
    attempt, tasks = partial(_attempt, draw, options, owner), list(places.items())
    outcomes = map_in_workers(attempt, tasks, jobs) if tasks[1:] else (attempt(t) for t in tasks)
    read = inputs.current()
    read.opened |= set(map(os.path.abspath, places))
    replacing: dict[str, Drafts] = {}
    done = 0
    try:
        with closing(outcomes):
            steps = with_progress(outcomes, len(tasks), "model") if tasks[1:] else outcomes
            for outcome, model in zip(steps, places, strict=True):
                outcome = outcome or ModelResult(
                    Drafts(), error="the process that drew it was killed"
                )
                read.opened |= outcome.read.opened | outcome.read.companions
                for warning in outcome.warnings:
                    _report("warning", model, warning)
                if outcome.error is not None:
                    _report("error", model, outcome.error)
                elif any(map(os.path.lexists, outcome.drafts.paths)):
                    replacing[model] = outcome.drafts
                else:
                    done += _commit(model, outcome.drafts, set())
        clashes = inputs.among(path for drafts in replacing.values() for path in drafts.paths)
        done += sum(_commit(model, drafts, clashes) for model, drafts in replacing.items())
    finally:
        if done < len(places):
            sweep(options.output, owner)
    return done


def _attempt(draw: Draw, options: Namespace, owner: str, task: tuple[str, str]) -> ModelResult:
    outcome = ModelResult(Drafts(owner))
    with warnings.catch_warnings(record=True) as caught, inputs.recording() as outcome.read:
        warnings.simplefilter("always", UserWarning)
        try:
            draw(*task, options, outcome.drafts)
        except Exception as error:  # whatever it is, the other models go on
            outcome.drafts.discard()
            outcome.error = describe(error)
    outcome.warnings = list(dict.fromkeys(str(warning.message) for warning in caught))
    return outcome


def _commit(model: str, drafts: Drafts, clashes: set[str]) -> bool:
    try:
        with drafts:
            for path in drafts.paths:
                if path in clashes:
                    raise ValueError(describe_clash(path))
    except (OSError, ValueError) as error:
        _report("error", model, describe(error))
        return False
    return True


def _report(kind: str, model: str, message: str) -> None:
    is_named = message.startswith((f"{model}:", f"{model},", f"{model}/"))
    say(f"{kind}: {message if is_named else f'{model}: {message}'}")
