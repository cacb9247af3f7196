"""`rasterlab check`: the exercises' checks, on a file that the playground saved."""

import textwrap
from argparse import ArgumentParser, Namespace
from dataclasses import asdict
from pathlib import Path
from typing import Any

from ..formats.errors import printable
from ..formats.text import decode
from .messages import describe, say
from .parsing import UsageError, number
from .streams import show

SUMMARY = "check a student's exercises (this runs their code, unrestricted)"
EXAMPLES = """
rasterlab check work.py
rasterlab check work.py --only line fill --time-limit 5
rasterlab check *.py --json > marks.jsonl
"""


def declare(parser: ArgumentParser) -> None:
    parser.add_argument(
        "files",
        metavar="FILE",
        nargs="+",
        help="a .py saved from the playground's exercises. It runs with all your rights, so check "
        "other people's files in a container or a virtual machine",
    )
    parser.add_argument("--json", action="store_true", help="print a line of JSON for each file")
    parser.add_argument("--only", metavar="NAME", nargs="+", help="report only these exercises")
    parser.add_argument(
        "--time-limit",
        metavar="SECONDS",
        type=number(0.1, 3600),
        default=20,
        help="for each exercise (default: 20)",
    )


def run(options: Namespace) -> int:
    # Imported here, to keep the start of every other command quick.
    import json

    from ..exercises.steps import EXERCISES

    names = options.only or list(EXERCISES)
    if unknown := [name for name in names if name not in EXERCISES]:
        raise UsageError(f"no exercise is called {unknown[0]!r}; they are {', '.join(EXERCISES)}")
    status = 0
    for file in options.files:
        try:
            report = _report(file, names, options.time_limit)
        except (ValueError, OSError) as error:
            report = {"file": file, "error": describe(error)}
            say(f"error: {report['error']}")
        if options.json:
            show(json.dumps(report))
        elif "error" not in report:
            show(_table(report))
        if "error" in report or report["passed"] < report["total"]:
            status = 1
    return status


def _report(file: str, names: list[str], seconds: float) -> dict[str, Any]:
    from ..exercises import workfile
    from ..exercises.grading import grade

    with Path(file).open("rb") as stream:
        source = decode(stream.read(4 * workfile.MOST_CHARACTERS + 8))
    try:
        cells = workfile.read(source)
    except ValueError as error:
        raise ValueError(f"{file}: {error}") from error
    exercises = {}
    for name, verdict in grade({n: cell.text for n, cell in cells.items()}, seconds).items():
        if name in names:
            entry = exercises[name] = asdict(verdict)
            if verdict.status != "failed":
                entry["failure"] = None
            elif verdict.failure and (line := verdict.failure.line):
                lines = cells[name].lines
                entry["failure"]["line"] = lines[min(line, len(lines)) - 1]
    passed = sum(entry["status"] == "passed" for entry in exercises.values())
    return {"file": file, "passed": passed, "total": len(exercises), "exercises": exercises}


def _table(report: dict[str, Any]) -> str:
    rows = [f"{report['file']}: {report['passed']} of {report['total']} passed"]
    for name, entry in report["exercises"].items():
        rows.append(f"  {name:<20} {entry['status']}")
        if failure := entry["failure"]:
            place = f" (line {failure['line']})" if failure["line"] else ""
            rows[-1] += f": {failure['title']}{place}"
            details = [
                f"{key}: {failure[key]}" for key in ("case", "got", "expected") if failure[key]
            ]
            for text in [failure["advice"], *details]:
                rows += textwrap.wrap(text, 100, initial_indent=" " * 6, subsequent_indent=" " * 6)
    return "\n".join(map(printable, rows))
