"""`rasterlab check`, as a lecturer uses it."""

import json

import pytest

from exercise_solutions import SOLVED
from rasterlab import cli
from rasterlab.exercises import workfile


def check(capfd, *words):
    status = cli.main(["check", *map(str, words)])
    return status, *capfd.readouterr()


def test_hangs_crashes_and_errors_each_fail_alone(tmp_path, capfd):
    texts = SOLVED | {
        "line": "import itertools\nsum(itertools.count())",
        "edge-function": "import os\nos.write(1, b'noise')\nos._exit(0)",
        "fill": "def covers(a, b, c, p):\n    print('noise')\n    return input()",
        "bilinear": "",
    }
    source = workfile.write(texts)
    (tmp_path / "work.py").write_text(source)
    status, out, _ = check(capfd, tmp_path / "work.py", "--json", "--time-limit", 4)
    report = json.loads(out)
    failures = {name: e["failure"] for name, e in report["exercises"].items() if e["failure"]}
    assert (status, report["passed"], report["total"]) == (1, 9, 13)
    assert [f["title"] for f in failures.values()] == ["Out of time", "A crash", "An error"]
    assert source.splitlines()[failures["fill"]["line"] - 1] == "    return input()"
    assert report["exercises"]["bilinear"]["status"] == "not started"


def test_a_bad_file_is_reported_and_the_rest_go_on(tmp_path, capfd):
    texts = SOLVED | {"fill": SOLVED["fill"].replace("is_top or is_left", "True")}
    (tmp_path / "notepad.py").write_text(workfile.write(texts), "utf-16", newline="\r\n")
    (tmp_path / "other.py").write_text("print('hello')")
    files = [tmp_path / name for name in ("other.py", "absent.py", "notepad.py")]
    status, out, err = check(capfd, *files, "--only", "line", "fill")
    assert status == 1
    assert "other.py: it lacks the line" in err
    assert "absent.py: No such file" in err
    assert "notepad.py: 1 of 2 passed" in out
    assert "failed: A double hit on a shared edge" in out
    assert "case: covers(a=(0.5, 0.5)" in out


def test_an_unknown_exercise_is_a_usage_error(capfd):
    status, _, err = check(capfd, "work.py", "--only", "lines")
    assert status == 2
    assert "they are line, edge-function" in err


def test_help_says_that_the_code_runs_unrestricted(capfd):
    with pytest.raises(SystemExit):
        cli.main(["check", "--help"])
    assert "unrestricted" in capfd.readouterr().out
