"""Texts run in order, stop when they loop, and come back whole from a file."""

import base64
from random import Random

import numpy as np
import pytest

from exercise_solutions import RIGHT, SOLVED
from rasterlab.exercises import workfile
from rasterlab.exercises.steps import EXERCISES
from rasterlab.exercises.workbook import Workbook
from rasterlab.playground.teaching.tutor import Tutor


def failure_of(text):
    return Workbook().attempt({"line": text}, "line").verdict.failure


@pytest.mark.parametrize(
    ("body", "line"),
    [
        ("while True: pass", 2),
        ("x = 0\n    while x < 1:\n        try: x *= 2\n        except: pass", 3),
        ("while True:\n        yield 0, 0", 2),
        ("import itertools\n    return [0 for _ in itertools.count() if False]", 3),
        ("pixels = [a]\n    for p in pixels:\n        pixels.append(p)\n        print(p)", 3),
    ],
)
def test_endless_loops_are_stopped_at_their_line(body, line):
    failure = failure_of(f"def line(a, b):\n    {body}\n")
    assert (failure.title, failure.line) == ("An endless loop", line)
    assert len(failure.printed) <= 2000


@pytest.mark.parametrize(
    ("text", "line", "words"),
    [
        ("def line(a, b)\n    pass", 1, "expected ':'"),
        ("def line(a, b):\n    return floor(a)", 2, "Did you mean math.floor?"),
        ("def line(a, b):\n    return line(a, b)", 2, "RecursionError"),
        ("def line(a):\n    pass", None, "takes 1 positional argument"),
        ("def line(a, b):\n    pass", None, "Is a `return` missing?"),
        ("def line(a, b):\n    return [(math.nan, 0)]", None, "got nan"),
        ("import sys\nsys.exit(3)", 2, "SystemExit"),
        ("x = 1", None, "called `line`"),
    ],
)
def test_errors_name_their_cause_and_line(text, line, words):
    failure = failure_of(text)
    assert words in failure.advice
    assert failure.line == line


def test_an_earlier_function_is_used_only_once_it_passes():
    probe = "def covers(a, b, c, p):\n    print(edge_function.__module__, helper)\n    return True"
    for text, module in (SOLVED["edge-function"], "exercise"), ("edge_function = max", "rasterlab"):
        texts = {"line": "helper = 7", "edge-function": text, "fill": probe}
        printed = Workbook().attempt(texts, "fill").verdict.failure.printed
        assert printed.startswith(module)
        assert printed.endswith(" 7\n")


def test_a_function_that_changes_its_arguments_spoils_no_later_check():
    workbook = Workbook()
    workbook.attempt({"clipping": "def clip_near(c):\n    c.clear()\n    return c"}, "clipping")
    assert workbook.attempt({"clipping": SOLVED["clipping"]}, "clipping").verdict.status == "passed"


TUTOR = Tutor()


def pixels(picture):
    levels = np.frombuffer(base64.b64decode(picture["rgba"]), np.uint8)
    return levels.reshape(picture["height"], picture["width"], 4).astype(int)


@pytest.mark.parametrize("name", list(EXERCISES)[:-1])
def test_a_right_answer_draws_the_textbooks_picture_and_the_starter_does_not(name):
    assert TUTOR.compare({name: RIGHT[name][1]}, name)["differing"] <= 2
    assert TUTOR.compare({}, name)["differing"] > 100


def test_the_teapot_is_drawn_by_the_students_functions():
    textbook, theirs = (pixels(TUTOR.frame(texts, 30, 32)["yours"]) for texts in ({}, SOLVED))
    assert np.abs(textbook - theirs).mean() < 2
    # This passes, as the checks use no shininess above 20. The teapot's is 40.
    dull = SOLVED["blinn-phong"].replace("<= 0:", "<= 0 or shininess > 20:")
    assert pixels(TUTOR.frame({"blinn-phong": dull}, 30, 32)["yours"])[..., :3].max() < 110
    assert textbook[..., :3].max() > 240


def test_a_picture_that_fails_says_why():
    text = "def depth_test(*_):\n    while True: pass"
    assert TUTOR.compare({"z-buffer": text}, "z-buffer")["problem"].startswith(
        "Line 2: It was stop"
    )


def texts_in(source):
    return {name: cell.text for name, cell in workfile.read(source).items()}


def test_any_texts_come_back_from_the_file():
    random = Random(0)
    lines = ["x = 1", "", "  # é", "# %% exercise: fill", "## %% exercise: x", "# %%", "\f'''"]
    lines += workfile.HEADING.splitlines()
    for _ in range(50):
        texts = {n: "\n".join(["a", *random.choices(lines, k=4), "z", ""]) for n in EXERCISES}
        assert texts_in(workfile.write(texts)) == texts


FORMAT_1 = """\
# rasterlab exercises, format 1
# To go on, open this file in the playground. To check it, run: rasterlab check FILE
import itertools

# %% exercise: line
def line(a, b): ...


# %% exercise: z-buffer
def depth_test(): ...
"""


@pytest.mark.parametrize("saved", [FORMAT_1, "\ufeff" + FORMAT_1.replace("\n", "\r\n")])
def test_format_1_opens_with_what_was_added_at_the_top(saved):
    assert workfile.read(saved) == {
        "line": ("import itertools\ndef line(a, b): ...\n", [3, 6]),
        "z-buffer": ("def depth_test(): ...\n", [10]),
    }


@pytest.mark.parametrize(
    ("right", "wrong", "message"),
    [
        ("format 1", "format 2", "in format 2"),
        ("# rasterlab", "#", "lacks the line"),
        ("z-buffer", "zbuffer", "line 9: there is no exercise called 'zbuffer'"),
        ("z-buffer", "line", "line 9: .* a second time"),
        ("%% ", "", "no line such as"),
        ("itertools", "x" * 1_000_000, "more than 1,000,000"),
    ],
    ids=range(6),
)
def test_a_damaged_file_is_refused_with_the_cause(right, wrong, message):
    with pytest.raises(ValueError, match=message):
        workfile.read(FORMAT_1.replace(right, wrong))
