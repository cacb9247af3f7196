"""The checks accept any right method, and name the classic mistakes as students write them."""

import inspect
from xml.etree import ElementTree

import pytest

from exercise_solutions import RIGHT, SOLVED
from rasterlab.exercises.running import ANSWERS
from rasterlab.exercises.steps import EXERCISES
from rasterlab.exercises.workbook import Workbook

WORKBOOK = Workbook()


def verdict(name, text):
    return WORKBOOK.attempt(SOLVED | {name: text}, name).verdict


@pytest.mark.parametrize(
    ("name", "n"), [(name, n) for name in RIGHT for n in range(len(RIGHT[name]))]
)
def test_right_methods_pass(name, n):
    result = verdict(name, RIGHT[name][n])
    assert (result.status, result.failure, result.passed) == ("passed", None, result.cases)


@pytest.mark.parametrize("n", [1, 2])
def test_right_methods_work_together(n):
    texts, workbook = {name: each[n % len(each)] for name, each in RIGHT.items()}, Workbook()
    assert {workbook.attempt(texts, name).verdict.status for name in texts} == {"passed"}


@pytest.mark.parametrize("name", [name for name in EXERCISES if name != "render"])
def test_the_textbooks_own_text_passes(name):
    functions = [*EXERCISES[name].functions, "is_top_or_left"]
    source = "\n".join(inspect.getsource(getattr(ANSWERS, each)) for each in functions)
    assert verdict(name, f"from __future__ import annotations\n{source}").status == "passed"


@pytest.mark.parametrize("name", EXERCISES)
def test_a_starter_runs_and_fails_with_two_different_pictures(name):
    result = verdict(name, EXERCISES[name].starter)
    assert result.status == "not started"
    yours, expected = result.failure.figures.values()
    assert yours != expected
    assert ElementTree.fromstring(yours).tag.endswith("svg")


# Each is one slip in a right answer: the text that was right, what it became, and its name.
SLIPS = {
    "line": [
        ("abs(dx), abs(dy), 1", "abs(dx), 1", "Gaps in a steep line"),
        ("abs(dx), abs(dy), 1", "dx, dy, 1", "Lines run one way only"),
        ("math.floor", "round", "A pixel off the line"),
        ("math.floor", "int", "Wrong below zero"),
        ("range(n + 1)", "range(n + 2)", "A pixel off the line"),
        ("range(n + 1)", "range(0, n + 1, 2)", "A gap in the line"),
        ("math.floor", "", "A result of the wrong form"),
        ("abs(dy), 1", "abs(dy)", "An error"),
    ],
    "edge-function": [
        ("ux * vy - uy * vx", "uy * vx - ux * vy", "Flipped sign"),
        ("ux * vy - uy * vx", "0.5 * (ux * vy - uy * vx)", "The area, not twice"),
        ("ux * vy - uy * vx", "abs(ux * vy - uy * vx)", "The sign is lost"),
        ("ux * vy - uy * vx", "ux * vx + uy * vy", "A dot product"),
        ("vy - uy", "vy + uy", "The products are added"),
        ("p[0] - a[0], p[1] - a[1]", "p[0], p[1]", "Measured from the origin"),
        ("ux * vy - uy * vx", "int(ux * vy - uy * vx)", "Not the expected"),
        ("ux * vy - uy * vx", "np.linalg.det([[*a, 1], [*b, 1], [*p, 1]])", "Not exactly 0"),
        ("return ", "", "A result of the wrong form"),
    ],
    "fill": [
        (" or (value == 0 and not (is_top or is_left))", "", "A double hit"),
        (" and not (is_top or is_left)", "", "A gap"),
        ("is_top or is_left", "is_left", "A gap"),
        ("end[1] < start[1]", "end[1] <= start[1]", "A double hit"),
        ("end[0] > start[0]", "end[0] < start[0]", "Flipped y: bottom"),
        ("end[1] < start[1]", "end[1] > start[1]", "Flipped y: right"),
        ("b, c = c, b", "pass", "One winding only"),
        (", (c, a):", ":", "A point outside"),
    ],
    "barycentric": [
        ("wa, wb, 1 - wa - wb", "1 - wa - wb, wa, wb", "The weights are on the wrong"),
        ("wa, wb, 1 - wa - wb", "wb, wa, 1 - wa - wb", "The weights are on the wrong"),
        ("wa, wb, 1 - wa - wb", "abs(wa), abs(wb), abs(1 - wa - wb)", "The sign is lost"),
        ("wa, wb, 1 - wa - wb", "wa * whole, wb * whole, (1 - wa - wb) * whole", "Areas"),
        ("edge_function(a, b, c)", "abs(edge_function(a, b, c))", "Not the expected"),
        (", 1 - wa - wb", "", "A result of the wrong form"),
    ],
    "z-buffer": [
        (">=", "<=", "The farthest wins"),
        (">=", ">", "A tie goes"),
        ("[y][x]", "[x][y]", "x and y swapped"),
        ("    z_buffer[y][x] = z\n", "", "The buffer is never written"),
        ("return False", "z_buffer[y][x] = z; return False", "A hidden fragment"),
        ("z_buffer[y][x] = z", "z_buffer[y] = z", "The buffer is wrong"),
        ("z_buffer[y][x] = z", "z_buffer[y][x] = 'z'", "The buffer is wrong"),
    ],
    "matrices": [
        ("product(move, product(turn, grow))", "zip(*product(move, product(turn, grow)))", "A tr"),
        ("product(move, product(turn, grow))", "product(grow, product(turn, move))", "The wrong o"),
        ("math.radians(degrees)", "degrees", "Degrees"),
        ("s, 0], [0, 1, 0, 0], [-s", "-s, 0], [0, 1, 0, 0], [s", "It turns the wrong way"),
        ("rows + [[0, 0, 0, 1]]", "zip(*rows, [0, 0, 0, 1])", "A transposed"),
        ("e - t", "t - e", "The camera looks backwards"),
        ("-dot", "dot", "It moves the wrong way"),
        ("cross(up, back)", "cross(back, up)", "A cross product"),
        ("normalize(cross(up, back))", "cross(up, back)", "An axis is not"),
        ("cross(back, right)", "up", "up is used"),
        ("rows + [[0, 0, 0, 1]]", "rows", "A result of the wrong form"),
        ("def view_matrix", "def look_at", "A missing function"),
    ],
    "perspective": [
        ("A, B], [0, 0, -1, 0]", "A, -1], [0, 0, B, 0]", "A transposed"),
        ("math.radians(fov)", "fov", "Degrees"),
        ("(fov) / 2", "(fov)", "The whole angle"),
        ("1 / math.tan", "math.tan", "f is upside down"),
        ("f / aspect", "f * aspect", "Multiplied by the aspect"),
        ("near - far", "far - near", "Near and far"),
        ("-1, 0]", "-1, 1]", "A 1 is left"),
        ("1 - y / w", "1 + y / w", "Flipped y"),
        (", z / w", ", z", "z is not divided"),
        (" / w", "", "No division"),
    ],
    "clipping": [
        ("a[2] + a[3], b[2] + b[3]", "a[2], b[2]", "Cut at the wrong plane"),
        ("a[2] + a[3], b[2] + b[3]", "a[3] - 1, b[3] - 1", "Cut at the wrong plane"),
        ("da / (da - db)", "db / (db - da)", "t is measured"),
        ("zip(a, b)]", "zip(a[:4], b)]", "Attributes are lost"),
        ("zip(a, b)]", "zip(a[:4], b)] + list(a[4:])", "Attributes are not mixed"),
        ("return kept", "return kept[::-1]", "The corners are out of order"),
        ("range(3)", "range(2)", "The wrong number"),
        ("return kept", "return kept[:3]", "The wrong number"),
    ],
    "perspective-correct": [
        ("weight / w", "weight", "Affine UVs"),
        ("weight / w", "weight * w", "Multiplied by w"),
        ("share / total", "share", "They don't add up"),
        ("share / total", "share * dot(weights, ws)", "w is mixed"),
    ],
    "bilinear": [
        ("(1 - v)", "v", "Flipped y"),
        (" - 0.5", "", "Half a texel"),
        ("math.floor", "int", "Wrong below zero"),
        ("s, t =", "t, s =", "s and t swapped"),
        ("a + share * (b - a)", "b + share * (a - b)", "The weights are reversed"),
        ("(left + 1) % width", "left + 1", "An error"),
        ("len(image), len(image[0])", "len(image), len(image)", "Not the expected"),
    ],
    "mip-level": [
        ("math.log2", "math.log", "The natural"),
        ("max(across, down, 1)", "max(min(across, down), 1)", "The shorter"),
        ("across, down, 1", "across, down", "A level below 0"),
        ("across, down, 1", "across, 1", "Only one step"),
        ("math.log2(max(across, down, 1))", "int(math.log2(max(across, down, 1)))", "Rounded"),
        ("* height", "* width", "Not the expected"),
    ],
    "blinn-phong": [
        ("return 0, 0", "pass", "Negative light"),
        ("return 0, 0", "diffuse = 0", "A highlight on the dark"),
        ("normalize([l + e", "([(l + e) / 2", "The halfway vector"),
        (" ** shininess", "", "The shininess"),
        ("max(dot(normal, halfway), 0)", "dot(normal, halfway)", "Not the expected"),
        ("[l + e for l, e in zip(to_light, to_eye)]", "to_light + to_eye", "An error"),
    ],
    "render": [
        ("return image", "return image[::-1]", "Flipped y"),
        ("perspective_correct(barycentric(a, b, c, p), ws)", "barycentric(a, b, c, p)", "Affine"),
        ("if depth_test(z_buffer, x, y, z)", "if True", "No depth test"),
        ("clip_near(corners)", "corners", "No clipping"),
        ("range(1, len(kept) - 1)", "range(1, 2)", "Half of a clipped"),
        ("uv, level)", "uv, 0)", "Aliasing"),
        ("to_byte(t", "255 * (t", "Linear light"),
        ("x + 0.5, y + 0.5", "x, y", "The wrong pixels"),
        ("*corner[3:6], 0", "*corner[3:6], 1", "The right pixels"),
        ("normalize(here[7:10])", "here[7:10]", "The right pixels"),
        (" + given.specular * highlight", "", "The right pixels"),
        ("given.ambient + ", "", "The right pixels"),
        ("return image", "return zip(*image)", "The wrong size"),
    ],
}


@pytest.mark.parametrize(
    ("name", "right", "wrong", "title"), [(name, *slip) for name in SLIPS for slip in SLIPS[name]]
)
def test_slips_fail_and_are_named(name, right, wrong, title):
    assert right in SOLVED[name]
    result = verdict(name, SOLVED[name].replace(right, wrong))
    assert result.status == "failed"
    assert result.failure.title.startswith(title), (result.failure.title, result.failure.advice)


def test_the_failing_case_is_the_smallest_and_shows_what_it_printed():
    text = SOLVED["line"].replace("abs(dx), abs(dy), 1))", "abs(dx), 1)); print('n is', n)")
    failure = verdict("line", text).failure
    assert failure.case == "line(a=(0.5, 0.5), b=(0.5, 2.5))"
    assert (failure.got, failure.printed) == ("[(0, 0), (0, 2)]", "n is 1\n")


def test_a_double_hit_is_drawn_with_the_neighbour():
    text = SOLVED["fill"].replace("is_top or is_left", "True")
    figures = verdict("fill", text).failure.figures
    assert "Both triangles cover p" in figures["yours"]
    assert "Only the neighbour covers p" in figures["expected"]
