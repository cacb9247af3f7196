"""Exercise: the projection matrix, the divide by w and the viewport."""

import math
from collections.abc import Iterator
from random import Random
from types import ModuleType

from ...pipeline.reference import Matrix, Vector, perspective, to_screen, transform
from .. import models, results
from ..exercise import Case, Check, Exercise, Function, Mistake, Picture
from ..sketch import GOLD, GREY, TEAL, Sketch, obliquely
from .matrices import TRANSPOSED, transposed

LESSON = """
<p>Twice as deep looks half as large, so perspective is a division by <b>depth</b>: how far a point
is along the view axis, which is -z. A matrix can't divide. So it copies the depth into the fourth
number, <b>w</b>, and the division follows as a step of its own.</p>
<pre>f/aspect  0   0   0
   0      f   0   0
   0      0   A   B
   0      0  -1   0</pre>
<p><code>fov</code> is the angle from the bottom of the view to the top, in degrees. With
<code>f = 1 / tan(fov / 2)</code>, the edges of the view land on -1 and 1 after the division.
A and B make z / w run from -1 at the near plane to 1 at the far plane:</p>
<pre>A = (far + near) / (near - far)
B = 2 * far * near / (near - far)</pre>
<p>The result is in <b>clip space</b>. Then <code>to_screen</code> divides x, y and z by w, which
gives <b>normalized device coordinates</b>, and stretches x and y from -1…1 over the picture. Here
y <b>flips</b>: 1 is the top of the view, and the top row of pixels is 0. Don't round.</p>
"""

STARTER = '''\
def perspective(fov, aspect, near, far):
    """The matrix from view space to clip space."""
    # No perspective yet: w stays 1 at any depth.
    return [
        [0.2, 0, 0, 0],
        [0, 0.2, 0, 0],
        [0, 0, -0.02, 0],
        [0, 0, 0, 1],
    ]


def to_screen(clip, width, height):
    """x and y in pixels, and z from -1 to 1."""
    x, y, z, w = clip[:4]
    return width / 2 + 30 * x, height / 2 + 30 * y, z
'''

HINT = (
    "f is 1 / math.tan(math.radians(fov) / 2). On the screen, x / w of -1 goes to 0 and 1 goes to "
    "width, while y / w of 1 goes to 0 and -1 goes to height."
)


def with_rows(rows: Function) -> Function:
    """`perspective`, with the rows that `rows(near, far)` gives by number in place of its own."""

    def imitation(fov: float, aspect: float, near: float, far: float) -> Matrix:
        matrix = dict(enumerate(perspective(fov, aspect, near, far))) | rows(near, far)
        return list(matrix.values())

    return imitation


MATRIX_MISTAKES = [
    Mistake(
        TRANSPOSED,
        "The -1 that copies depth into w is in the last row, and B is in the last column.",
        lambda *case: transposed(perspective(*case)),
    ),
    Mistake(
        "Degrees taken for radians",
        "math.tan takes radians. Use math.radians(fov).",
        lambda fov, *rest: perspective(math.degrees(fov), *rest),
    ),
    Mistake(
        "The whole angle",
        "From the view axis to the top is half of fov.",
        lambda fov, *rest: perspective(2 * fov, *rest),
    ),
    Mistake(
        "f is upside down",
        "A wider view makes things smaller, so f is 1 over the tangent.",
        lambda fov, *rest: perspective(180 - fov, *rest),
    ),
    Mistake(
        "Multiplied by the aspect",
        "A wider picture takes in more of x, so x is divided by aspect.",
        lambda fov, aspect, *rest: perspective(fov, 1 / aspect, *rest),
    ),
    Mistake(
        "The aspect is left out",
        "Divide x by it, or a wide picture stretches the scene.",
        lambda fov, aspect, *rest: perspective(fov, 1, *rest),
    ),
    Mistake(
        "Near and far are swapped",
        "The near plane goes to -1. A and B are both divided by near - far, which is negative.",
        lambda fov, aspect, near, far: perspective(fov, aspect, far, near),
    ),
    Mistake(
        "w is z, not depth",
        "The camera looks down -z, so depth is -z, and the last row is 0, 0, -1, 0.",
        with_rows(lambda near, far: {3: (0, 0, 1, 0)}),
    ),
    Mistake(
        "A 1 is left in the corner",
        "w must be the depth alone, so the last row is 0, 0, -1, 0.",
        with_rows(lambda near, far: {3: (0, 0, -1, 1)}),
    ),
    Mistake(
        "z runs from 0 to 1",
        "That is the range in Direct3D and Vulkan. This renderer uses OpenGL's, from -1 to 1.",
        with_rows(lambda near, far: {2: (0, 0, far / (near - far), far * near / (near - far))}),
    ),
]

SCREEN_MISTAKES = [
    Mistake(
        "Flipped y",
        "In clip space y runs up, and on the screen it runs down. Use 1 - y / w.",
        lambda clip, *size: to_screen((clip[0], -clip[1], clip[2], clip[3]), *size),
    ),
    Mistake(
        "No division by w",
        "Divide x, y and z by w first. That is what makes far things small.",
        lambda clip, *size: to_screen((*clip[:3], 1), *size),
    ),
    Mistake(
        "z is not divided",
        "The z-buffer takes z / w, which runs from -1 to 1.",
        lambda clip, *size: (*to_screen(clip, *size)[:2], clip[2]),
    ),
    Mistake(
        "One pixel short",
        "The picture's right edge is at width, not width - 1: that is where the last pixel starts.",
        lambda clip, width, height: to_screen(clip, width - 1, height - 1),
    ),
    *(
        Mistake(
            "Rounded to whole pixels",
            "Keep the fractions, or corners jump from pixel to pixel as the model turns.",
            lambda *case, whole=whole: (*map(whole, to_screen(*case)[:2]), to_screen(*case)[2]),
        )
        for whole in (int, round)
    ),
]


def matrix_cases(random: Random) -> Iterator[Case]:
    yield from [(90, 1, 1, 3), (60, 1, 1, 3), (90, 2, 1, 3), (90, 1, 2, 10)]
    for _ in range(30):
        near = random.randint(1, 20) / 10
        yield random.randint(20, 85), random.randint(4, 16) / 8, near, random.randint(3, 100)


def screen_cases(random: Random) -> Iterator[Case]:
    clip: Vector
    for clip in (0, 0, 0, 1), (0.5, 0, 0, 1), (0, 0.5, 0, 1), (1, 1, 0, 2), (0, 0, 1, 2):
        yield clip, 8, 4
    for _ in range(30):
        w = random.randint(2, 12)
        clip = (*(random.randint(-4 * w, 4 * w) / 4 for _ in "xyz"), w)
        yield clip, random.randint(5, 16), random.randint(4, 12)


def matrix_sketch(function: Function, fov: float, aspect: float, near: float, far: float) -> Sketch:
    matrix, slope = function(fov, aspect, near, far), math.tan(math.radians(fov) / 2)
    square = (-1, -1), (1, -1), (1, 1), (-1, 1)

    def projected(x: float, y: float, depth: float) -> Vector:
        *clip, w = transform(matrix, (x * depth * slope * aspect, y * depth * slope, -depth, 1))
        return obliquely([part / w * sign for part, sign in zip(clip, (1, 1, -1), strict=True)])

    cube = [[obliquely((x, y, z)) for x, y in square] for z in (1, -1)]
    frustum = [[projected(x, y, depth) for x, y in square] for depth in (near, far)]
    drawing = Sketch([*cube[0], *cube[1]], "The frustum should fill the cube")
    for (front, back), color in (cube, GREY), (frustum, TEAL):
        drawing.polygon(back, color)
        for edge in zip(front, back, strict=True):
            drawing.path(edge, color)
        drawing.polygon(front, color)
    drawing.polygon(frustum[0], GOLD, 0.15)
    drawing.text(projected(0, 0, near), "near", GOLD)
    return drawing


def screen_sketch(function: Function, clip: Vector, width: int, height: int) -> Sketch:
    x, y, z = function(clip, width, height)
    drawing = Sketch.of_pixels([(0, 0), (width, height)], f"x = {x:.3g}, y = {y:.3g}, z = {z:.3g}")
    drawing.dot((0, 0), "0, 0")
    drawing.dot((x, y), color=GOLD, radius=6)
    return drawing


def picture(book: ModuleType) -> Picture:
    mesh = [
        face for x in (-1.6, 1.6) for z in (1, -2, -5, -8) for face in models.box((x, 0, z), 0.7)
    ]
    given = models.setup(book, models.chequers(2, 16, models.BLUE), (0.6, 2.4, 6.5), (0, -0.2, -1))
    image: Picture = book.render(mesh, given, models.WIDTH, models.HEIGHT)
    return image


EXERCISE = Exercise(
    "perspective",
    "Perspective",
    LESSON,
    STARTER,
    HINT,
    [
        Check("perspective", results.matrix, matrix_cases, matrix_sketch, MATRIX_MISTAKES),
        Check(
            "to_screen",
            lambda result: results.vector(result, "three numbers: x, y and z", 3),
            screen_cases,
            screen_sketch,
            SCREEN_MISTAKES,
        ),
    ],
    (60, 1, 1, 3),
    picture,
)
