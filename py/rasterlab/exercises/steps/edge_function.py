"""Exercise: which side of an edge a point is on."""

import math
from collections.abc import Iterator
from random import Random
from types import ModuleType

from ...pipeline.reference import Vector, edge_function, interpolate
from .. import models, results
from ..exercise import (
    TOLERANCE,
    Case,
    Check,
    Exercise,
    Finding,
    Function,
    Mistake,
    Picture,
    compare,
)
from ..sketch import CORAL, TEAL, Sketch

LESSON = """
<p>To fill a triangle we must ask, of each pixel, which side of each edge it is on. One small
function answers that, and the next two exercises are built on it.</p>
<p>Take the arrow from <code>a</code> to <code>b</code>, and the arrow from <code>a</code> to a
point <code>p</code>. The <b>2D cross product</b> of two arrows u and v is</p>
<pre>u.x * v.y - u.y * v.x</pre>
<p>Its size is the area of the parallelogram that they span, which is <b>twice the area</b> of the
triangle a, b, p. Its sign tells the side. With y running down, it is positive when a, b, p run
clockwise, so that p is on your right as you walk from a to b. It is exactly 0 when p is on the
line.</p>
<p>The picture shows the smallest of a triangle's three edge functions. It is positive only inside,
where p is on the right of all three edges.</p>
"""

STARTER = '''\
def edge_function(a, b, p):
    """Twice the area of triangle a, b, p.

    Positive if it runs clockwise on the screen.
    """
    return 0
'''

HINT = "u is (b[0] - a[0], b[1] - a[1]), and v is the same with p in place of b. Don't halve it."

MISTAKES = [
    Mistake(
        "Flipped sign",
        "On the screen y runs down, so clockwise is positive. Swap the two products.",
        lambda a, b, p: -edge_function(a, b, p),
    ),
    Mistake(
        "The area, not twice the area",
        "Leave out the division by 2. Later on it would only cancel.",
        lambda a, b, p: edge_function(a, b, p) / 2,
    ),
    Mistake(
        "The sign is lost",
        "The sign says which side p is on, so don't take abs().",
        lambda a, b, p: abs(edge_function(a, b, p)),
    ),
    Mistake(
        "A dot product",
        "The cross product pairs each x with the other arrow's y, and subtracts.",
        lambda a, b, p: (b[0] - a[0]) * (p[0] - a[0]) + (b[1] - a[1]) * (p[1] - a[1]),
    ),
    Mistake(
        "Measured from the origin",
        "Both arrows start at a, so subtract a from p as well as from b.",
        lambda a, b, p: (b[0] - a[0]) * p[1] - (b[1] - a[1]) * p[0],
    ),
    Mistake(
        "The products are added",
        "The second is subtracted from the first.",
        lambda a, b, p: (b[0] - a[0]) * (p[1] - a[1]) + (b[1] - a[1]) * (p[0] - a[0]),
    ),
]


def cases(random: Random) -> Iterator[Case]:
    yield (0, 0), (1, 0), (0, 1)
    yield (0, 1), (1, 1), (0, 0)
    yield (0, 0), (0, 1), (1, 0)
    yield (0, 0), (2, 2), (1, 1)
    for reach in range(2, 14):
        yield tuple((random.randint(0, reach), random.randint(0, reach)) for _ in "abp")
    for _ in range(40):
        yield tuple((random.randint(-24, 56) / 4, random.randint(-24, 56) / 4) for _ in "abp")
    for _ in range(20):
        x, y, dx, dy = (random.randint(1, 19) / 4 for _ in range(4))
        yield (x, y), (x + 3 * dx, y + 3 * dy), (x + dx, y + dy)


def judge(case: Case, got: float, wanted: float) -> Finding | None:
    if wanted == 0 and 0 < abs(got) < TOLERANCE:
        return Finding(
            "Not exactly 0 on the line",
            f"Yours is {got:.1g}, but the next exercise must tell 0 from nearly 0. Here two "
            "products and a subtraction are exact; a division, root or matrix routine is not.",
        )
    return compare(case, got, wanted)


def sketch(function: Function, a: Vector, b: Vector, p: Vector) -> Sketch:
    value = function(a, b, p)
    side = "p is on the right" if value > 0 else "p is on the left" if value else "p is on the line"
    drawing = Sketch.of_pixels([a, b, p], f"{value:g}: {side}")
    drawing.polygon([a, b, p], TEAL if value > 0 else CORAL, 0.35 if value else 0)
    drawing.arrow(a, b, label="b")
    drawing.dot(a, "a")
    drawing.dot(p, "p")
    return drawing


def picture(book: ModuleType) -> Picture:
    a, b, c = (29, 4), (58, 36), (6, 42)

    def color(p: Vector) -> Vector:
        least = min(book.edge_function(*edge, p) for edge in ((a, b), (b, c), (c, a)))
        band = math.floor(abs(least) / 100 + 1e-6)
        if least > 0:
            return interpolate([models.TEAL], [min(0.5 + band / 9, 1)])
        return interpolate([models.CORAL], [0.55 * 0.85**band if least else 0])

    columns, rows = range(models.WIDTH), range(models.HEIGHT)
    return [[color((x + 0.5, y + 0.5)) for x in columns] for y in rows]


EXERCISE = Exercise(
    "edge-function",
    "The edge function",
    LESSON,
    STARTER,
    HINT,
    [Check("edge_function", results.number, cases, sketch, MISTAKES, judge)],
    ((1, 1), (7, 0), (4, 4)),
    picture,
)
