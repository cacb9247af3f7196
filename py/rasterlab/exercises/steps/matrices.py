"""Exercise: the model and view matrices."""

import math
from collections.abc import Iterator
from random import Random
from types import ModuleType
from typing import Any

from ...pipeline.reference import (
    Matrix,
    Vector,
    cross,
    interpolate,
    model_matrix,
    normalize,
    product,
    transform,
    view_matrix,
)
from .. import models, results
from ..exercise import Case, Check, Exercise, Function, Mistake, Picture
from ..sketch import FAINT, GOLD, GREY, INK, TEAL, Sketch, obliquely

LESSON = """
<p>Now into space, where y is up and z comes towards you. A point is a column
<code>(x, y, z, 1)</code>, and a matrix is four rows of four numbers. Its first three columns say
where the x, y and z axes go. Its <b>last column</b> is added to every point: a move.</p>
<p>The <b>model</b> matrix places a mesh in the world: scale it, then turn it about y, then move
it. A turn that is counter-clockwise from above takes the x axis towards -z:</p>
<pre> cos  0  sin  0
  0   1   0   0
-sin  0  cos  0
  0   0   0   1</pre>
<p>In <code>product(a, b)</code>, b acts first.</p>
<p>The <b>view</b> matrix moves the whole world until the eye is at the origin, looking down -z.
Find the camera's three axes, each of length 1:</p>
<pre>back   = normalize(eye - target)
right  = normalize(cross(up, back))
upward = cross(back, right)</pre>
<p>A point's place along an axis is <code>dot(axis, point - eye)</code>. So right, upward and back
are the first three <b>rows</b>, and each ends in <code>-dot(axis, eye)</code>.</p>
"""

STARTER = '''\
def model_matrix(scale, degrees, offset):
    """Scale, then turn about y, then move by offset."""
    return [
        [1, 0, 0, 0],
        [0, 1, 0, 0],
        [0, 0, 1, 0],
        [0, 0, 0, 1],
    ]


def view_matrix(eye, target, up):
    """Put eye at the origin, and target on the -z axis."""
    return [
        [1, 0, 0, -eye[0]],
        [0, 1, 0, -eye[1]],
        [0, 0, 1, -eye[2]],
        [0, 0, 0, 1],
    ]
'''

HINT = (
    "math.cos takes radians, so use math.radians(degrees). Tuples can't be subtracted: write "
    "[e - t for e, t in zip(eye, target)]. A row of the view matrix is [*axis, -dot(axis, eye)]."
)

ORIGIN = (0, 0, 0)
TRANSPOSED = "A transposed matrix"
ROWS_ADVICE = "Write it row by row, for points that are columns. A move goes in the last column."


def transposed(matrix: Matrix) -> Matrix:
    return list(zip(*matrix, strict=True))


def moved_by(offset: Vector, sign: float = 1) -> Matrix:
    return model_matrix(1, 0, [sign * part for part in offset])


def turn_of(eye: Vector, target: Vector, up: Vector) -> Matrix:
    return view_matrix(ORIGIN, interpolate((target, eye), (1, -1)), up)


def view_with_axes(axes: Function) -> Function:
    """A view matrix whose right and upward axes are made from `up` and `back` in another way."""

    def imitation(eye: Vector, target: Vector, up: Vector) -> Matrix:
        back = turn_of(eye, target, up)[2][:3]
        rows = [(*axis, 0) for axis in (*axes(up, back), back)]
        return product([*rows, (0, 0, 0, 1)], moved_by(eye, -1))

    return imitation


def view_flipped(*signs: int) -> Function:
    return lambda *case: [
        [sign * part for part in row] for sign, row in zip(signs, view_matrix(*case), strict=True)
    ]


MODEL_MISTAKES = [
    Mistake(TRANSPOSED, ROWS_ADVICE, lambda *case: transposed(model_matrix(*case))),
    Mistake(
        "It turns the wrong way",
        "The turn is transposed. The x axis goes towards -z, so the first column is cos, 0, -sin.",
        lambda scale, degrees, offset: model_matrix(scale, -degrees, offset),
    ),
    Mistake(
        "Degrees taken for radians",
        "math.sin and math.cos take radians. Use math.radians(degrees).",
        lambda scale, degrees, offset: model_matrix(scale, math.degrees(degrees), offset),
    ),
    Mistake(
        "The wrong order",
        "Yours moves first, so the offset is turned and scaled. In product(a, b), b acts first.",
        lambda scale, degrees, offset: product(
            model_matrix(scale, degrees, ORIGIN), moved_by(offset)
        ),
    ),
]

VIEW_MISTAKES = [
    Mistake(TRANSPOSED, ROWS_ADVICE, lambda *case: transposed(view_matrix(*case))),
    Mistake(
        "The camera's own matrix",
        "That one places the camera in the world, and the view matrix undoes it. The axes are "
        "rows, and each ends in -dot(axis, eye).",
        lambda eye, *rest: product(moved_by(eye), transposed(turn_of(eye, *rest))),
    ),
    Mistake(
        "The turn is transposed",
        "The camera's axes are the rows, not the columns.",
        lambda eye, *rest: product(transposed(turn_of(eye, *rest)), moved_by(eye, -1)),
    ),
    Mistake(
        "The move is not turned",
        "The world moves by -eye first, and then turns. So each row ends in -dot(axis, eye).",
        lambda eye, *rest: product(moved_by(eye, -1), turn_of(eye, *rest)),
    ),
    Mistake(
        "It moves the wrong way",
        "The eye must land on the origin, so each row ends in minus dot(axis, eye).",
        lambda eye, *rest: product(turn_of(eye, *rest), moved_by(eye)),
    ),
    *(
        Mistake(
            "The camera looks backwards",
            "It looks down -z, so the third row points from the target to the eye.",
            view_flipped(sign, 1, -1, 1),
        )
        for sign in (1, -1)
    ),
    *(
        Mistake(
            "A cross product is reversed",
            "cross(a, b) is -cross(b, a). right is cross(up, back); upward is cross(back, right).",
            view_flipped(*signs, 1, 1),
        )
        for signs in ((-1, -1), (-1, 1), (1, -1))
    ),
    Mistake(
        "An axis is not of length 1",
        "up is seldom at a right angle to back, so their cross product must be normalized.",
        view_with_axes(lambda up, back: (cross(up, back), cross(back, cross(up, back)))),
    ),
    Mistake(
        "up is used as an axis",
        "up is only a rough direction. The camera's own is cross(back, right).",
        view_with_axes(lambda up, back: (normalize(cross(up, back)), up)),
    ),
]


def somewhere(random: Random, reach: int) -> Vector:
    return tuple(random.randint(-2 * reach, 2 * reach) / 2 for _ in "xyz")


def model_cases(random: Random) -> Iterator[Case]:
    yield from [(1, 0, ORIGIN), (2, 0, ORIGIN), (1, 0, (2, 0, 0)), (1, 90, ORIGIN)]
    yield from [(1, 90, (2, 0, 0)), (2, 0, (0, 1, 0))]
    for _ in range(30):
        yield random.randint(2, 10) / 4, random.randint(-180, 360), somewhere(random, 3)


def view_cases(random: Random) -> Iterator[Case]:
    yield ORIGIN, (0, 0, -1), (0, 1, 0)
    for eye in (0, 0, 3), (3, 0, 0), (0, 3, 4):
        yield eye, ORIGIN, (0, 1, 0)
    for number in range(30):
        place, target = somewhere(random, 5), somewhere(random, 1)
        up = somewhere(random, 1) if number > 20 else (0, 1, 0)
        if math.hypot(*cross(up, interpolate((place, target), (1, -1)))) > 1:
            yield place, target, up


GABLE = [(-0.5, 0), (0.5, 0), (0.5, 0.6), (0, 1), (-0.5, 0.6), (-0.5, 0)]
HOUSE = [
    *([(x, y, z) for x, y in GABLE] for z in (-0.6, 0.6)),
    *([(x, y, -0.6), (x, y, 0.6)] for x, y in GABLE),
    [(0.05, 0, 0.6), (0.05, 0.45, 0.6), (0.3, 0.45, 0.6), (0.3, 0, 0.6)],
]
"""Lines, with a door so that no two sides look alike."""


def house(matrix: Matrix) -> list[list[Vector]]:
    return [[obliquely(transform(matrix, (*point, 1))) for point in line] for line in HOUSE]


def with_axes(lines: list[list[Vector]], caption: str) -> Sketch:
    """Room for these lines, with the x, y and z axes drawn."""
    tips = [obliquely(tip) for tip in ((2, 0, 0), (0, 1.6, 0), (0, 0, 2))]
    drawing = Sketch([*tips, (-1, 0), *(point for line in lines for point in line)], caption)
    for tip, name in zip(tips, "xyz", strict=True):
        drawing.arrow((0, 0), tip, GREY, name)
    return drawing


def model_sketch(function: Function, *case: Any) -> Sketch:
    drawing = with_axes(house(model_matrix(*case)), "A house, before and after")
    for matrix, color in (moved_by(ORIGIN), FAINT), (function(*case), GOLD):
        for line in house(matrix):
            drawing.path(line, color)
    return drawing


def view_sketch(function: Function, eye: Vector, target: Vector, up: Vector) -> Sketch:
    view, expected = function(eye, target, up), view_matrix(eye, target, up)
    caption = "Eye and target, in view space"
    drawing = with_axes(house(product(expected, moved_by(target))), caption)
    for line in house(product(view, moved_by(target))):
        drawing.path(line, TEAL)
    ends = [obliquely(transform(view, (*point, 1))) for point in (eye, target)]
    drawing.path(ends, GOLD, 1)
    drawing.dot(ends[0], "eye", GOLD)
    drawing.dot(ends[1], color=INK)
    return drawing


def picture(book: ModuleType) -> Picture:
    mesh = models.box() + models.box((0.5, 1.5, 0.5), 0.5)
    texture = models.chequers(2, 16, models.TEAL)
    given = models.setup(book, texture, (2, 3, 6), (0.4, 0.6, 0), (1.1, 50, (0.4, 0.2, 0)))
    image: Picture = book.render(mesh, given, models.WIDTH, models.HEIGHT)
    return image


EXERCISE = Exercise(
    "matrices",
    "Model and view matrices",
    LESSON,
    STARTER,
    HINT,
    [
        Check("model_matrix", results.matrix, model_cases, model_sketch, MODEL_MISTAKES),
        Check("view_matrix", results.matrix, view_cases, view_sketch, VIEW_MISTAKES),
    ],
    (1.5, 60, (2.5, 0, -1.5)),
    picture,
)
