"""Try a function on every case, and say what is wrong with the smallest that fails."""

import contextlib
import functools
import inspect
import math
from dataclasses import dataclass, field
from random import Random
from typing import Any, Literal, NamedTuple

from ..world.faults import explained
from .exercise import Case, Check, Finding, Function, Mistake
from .results import ResultError
from .running import ANSWERS, FAULTS, EndlessLoop, Printout, Runner

LEAST_LIKENESS = 0.75
"""To be named, a mistake must share this much of its wrong results with the student's."""


@dataclass(frozen=True)
class Failure:
    title: str
    advice: str = ""
    line: int | None = None
    """In the exercise's own text."""
    case: str = ""
    """The smallest call that fails."""
    got: str = ""
    expected: str = ""
    printed: str = ""
    figures: dict[str, str] = field(default_factory=dict)
    """SVG of that case: "yours", if it could be drawn, and "expected"."""


@dataclass(frozen=True)
class Verdict:
    status: Literal["passed", "failed", "not started"]
    passed: int = 0
    """Of the cases. An error ends the trial, so those after it count as failed."""
    cases: int = 0
    failure: Failure | None = None


class Trial(NamedTuple):
    passed: int
    cases: int
    failure: Failure | None


def reading(check: Check, function: Function) -> Function:
    """`function`, with its results in the form that the checks and the renderer take."""
    return lambda *arguments: check.read(function(*arguments))


def answer(check: Check) -> Function:
    return reading(check, getattr(ANSWERS, check.name))


@functools.cache
def expectations(check: Check) -> list[tuple[Case, Any]]:
    """Each case, with the textbook's result. They are seeded, so every machine has the same."""
    return [(case, check.run(answer(check), case)) for case in check.cases(Random(check.name))]


def trial(check: Check, function: Function, runner: Runner, filename: str) -> Trial:
    function, expected = reading(check, function), expectations(check)
    wrong: dict[int, Any] = {}
    """The student's result, by the number of the case."""
    smallest: tuple[int, Finding, int | None, str] | None = None
    passed = 0
    for number, (case, wanted) in enumerate(expected):
        printout = Printout()
        try:
            with runner.allowing(check.rounds, printout):
                got = check.run(function, case)
        except FAULTS as error:
            smallest = smallest or (number, *finding_for(error, filename), printout.getvalue())
            break
        if finding := check.judge(case, got, wanted):
            wrong[number] = got
            smallest = smallest or (number, finding, None, printout.getvalue())
        else:
            passed += 1
    if smallest is None:
        return Trial(passed, len(expected), None)

    number, finding, line, printed = smallest
    case, wanted = expected[number]
    figures, results = {}, ("", "")
    if wrong:
        if mistake := _likeliest_mistake(check, wrong):
            finding = Finding(mistake.title, mistake.advice)
        if not check.caption:
            results = _written_result(wrong[number]), _written_result(wanted)
        # A sketch makes calls of its own. If they fail, the numbers still say what is wrong.
        with contextlib.suppress(*FAULTS), runner.allowing(check.rounds):
            figures["yours"] = check.sketch(function, *case).svg()
    figures["expected"] = check.sketch(answer(check), *case).svg()
    call = check.caption(case) if check.caption else _written_call(check.name, case)
    return Trial(passed, len(expected), Failure(*finding, line, call, *results, printed, figures))


def finding_for(error: BaseException, filename: str) -> tuple[Finding, int | None]:
    """An error in plain words, and its line in `filename`."""
    cause, line = explained(error, filename)
    if isinstance(error, EndlessLoop):
        return Finding("An endless loop", str(error)), line
    if isinstance(error, ResultError):
        return Finding("A result of the wrong form", str(error)), line
    if isinstance(error, NameError) and hasattr(math, error.name or ""):
        cause = f"NameError: {error}. Did you mean math.{error.name}?"
    title = "Python can't read this" if isinstance(error, SyntaxError) else "An error"
    return Finding(title, cause), line


def _likeliest_mistake(check: Check, wrong: dict[int, Any]) -> Mistake | None:
    """One that gives the student's result in the smallest failing case, and fails much alike."""
    cases = [case for case, _ in expectations(check)]

    def likeness(mistake: Mistake) -> float:
        made = _wrong_results(check, mistake)
        shared = [n for n in made.keys() & wrong if not check.judge(cases[n], wrong[n], made[n])]
        return len(shared) / len(made.keys() | wrong) if min(wrong) in shared else 0

    best = max(check.mistakes, key=likeness, default=None)
    return best if best and likeness(best) >= LEAST_LIKENESS else None


@functools.cache
def _wrong_results(check: Check, mistake: Mistake) -> dict[int, Any]:
    """By the number of the case. Where the mistake raises an error, it has no result."""
    wrong = {}
    for number, (case, wanted) in enumerate(expectations(check)):
        with contextlib.suppress(ArithmeticError, ValueError, IndexError):
            made = check.run(reading(check, mistake.imitation), case)
            if check.judge(case, made, wanted):
                wrong[number] = made
    return wrong


def _written_call(name: str, case: Case) -> str:
    parameters = inspect.signature(getattr(ANSWERS, name)).parameters
    arguments = (f"{key}={written(value)}" for key, value in zip(parameters, case, strict=True))
    return f"{name}({', '.join(arguments)})"


def _written_result(value: Any) -> str:
    """A matrix has a line for each row, and a polygon for each corner."""
    is_table = isinstance(value, list) and value and len(value[0]) > 2
    return written(value).replace("), (", "),\n (") if is_table else written(value)


def written(value: Any) -> str:
    """As Python would, but with few digits, and with no more than the start of a long list."""
    if isinstance(value, float):
        return "math.inf" if value == math.inf else f"{round(value, 5) + 0.0:g}"
    if isinstance(value, list | tuple):
        parts = ", ".join([written(part) for part in value[:24]] + ["..."] * (len(value) > 24))
        return f"[{parts}]" if isinstance(value, list) else f"({parts})"
    return str(value)
