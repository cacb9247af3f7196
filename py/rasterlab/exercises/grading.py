"""Check a student's texts in another process, which is ended if an exercise takes too long."""

import multiprocessing
import os
import signal
from collections.abc import Iterator, Mapping
from contextlib import closing
from multiprocessing.connection import Connection

from .checking import Failure, Verdict, expectations
from .steps import EXERCISES
from .workbook import Workbook


def grade(texts: Mapping[str, str], seconds: float) -> dict[str, Verdict]:
    """A verdict for every exercise. One that hangs or crashes fails alone."""
    verdicts: dict[str, Verdict] = {}
    texts = dict(texts)
    while names := [name for name in EXERCISES if name not in verdicts]:
        for name, result in _results(texts, names, seconds):
            if isinstance(result, Failure):
                texts[name] = ""  # so that the next process gets past it
                cases = sum(len(expectations(check)) for check in EXERCISES[name].checks)
                result = Verdict("failed", 0, cases, result)
            verdicts[name] = result
    return verdicts


def _results(
    texts: Mapping[str, str], names: list[str], seconds: float
) -> Iterator[tuple[str, Verdict | Failure]]:
    """One process's verdicts. If it is lost, the last result is a `Failure` that says how."""
    context = multiprocessing.get_context("spawn")
    receiver, sender = context.Pipe(duplex=False)
    process = context.Process(target=_check_all, args=(texts, sender))
    with closing(sender):
        process.start()
    name = names[0]
    try:
        receiver.recv()  # Starting Python is not the student's time.
        for each in EXERCISES:
            # Those that have a verdict run again, as the later ones may use what they define.
            name = each if each in names else name
            if not receiver.poll(seconds):
                yield name, Failure("Out of time", f"It was stopped after {seconds:g} s.")
                return
            verdict = receiver.recv()
            if each in names:
                yield name, verdict
    except EOFError:
        yield name, Failure("A crash", "Python ended while it ran this exercise.")
    finally:
        process.kill()
        process.join()
        receiver.close()


def _check_all(texts: Mapping[str, str], sender: Connection) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the parent's to handle.
    nowhere = os.open(os.devnull, os.O_WRONLY)
    os.dup2(nowhere, 1)  # Nothing that the student writes may get into the report.
    for exercise in EXERCISES.values():
        for check in exercise.checks:
            expectations(check)
    sender.send("ready")
    os.dup2(nowhere, 2)
    workbook = Workbook()
    for name in EXERCISES:
        sender.send(workbook.attempt(texts, name).verdict)
