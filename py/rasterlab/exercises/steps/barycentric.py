"""Exercise: barycentric weights."""

from collections.abc import Iterator
from random import Random
from types import ModuleType

from ...pipeline.reference import Vector, barycentric, edge_function, interpolate, to_byte
from .. import models, results
from ..exercise import Case, Check, Exercise, Function, Mistake, Picture
from ..sketch import BLUE, CORAL, GOLD, INK, TEAL, Sketch

LESSON = """
<p>A mesh gives colours, depths and texture coordinates only at its corners. A pixel in between
takes a mixture, and its <b>barycentric weights</b> say how much of each corner:</p>
<pre>p = wa * a + wb * b + wc * c
wa + wb + wc = 1</pre>
<p>Join p to the three corners, which cuts the triangle in three. As p nears a, the piece
<b>opposite</b> a grows until it is the whole triangle. So a's weight is that piece's share of the
area, and the same goes for b and c.</p>
<p>The edge function gives each area, doubled and with a sign. Divide by the edge function of the
whole triangle, and both the 2 and the winding cancel. Outside the triangle a weight is negative;
keep it so, since later steps look just past the edge.</p>
"""

STARTER = '''\
def barycentric(a, b, c, p):
    """The weights of a, b and c at p. They add up to 1."""
    return 1 / 3, 1 / 3, 1 / 3
'''

HINT = (
    "The weight of a is edge_function(b, c, p) / edge_function(a, b, c). Go round for the others."
)


def reordered(*order: int) -> Function:
    return lambda *case: [barycentric(*case)[k] for k in order]


def scaled(factor: Function) -> Function:
    """By a function of the triangle's doubled area."""
    return lambda *case: [w * factor(edge_function(*case[:3])) for w in barycentric(*case)]


MISTAKES = [
    *(
        Mistake(
            "The weights are on the wrong corners",
            "A corner's weight comes from the edge opposite it: a's from b to c, b's from c to a, "
            "and c's from a to b.",
            reordered(*order),
        )
        for order in ((2, 0, 1), (1, 2, 0), (0, 2, 1), (2, 1, 0), (1, 0, 2))
    ),
    Mistake(
        "Areas, not shares",
        "Divide each by the edge function of the whole triangle, so that they add up to 1.",
        scaled(lambda doubled_area: doubled_area),
    ),
    *(
        Mistake(
            "Off by a factor of 2",
            "An edge function is twice an area. Halve the pieces and the whole, or neither.",
            scaled(lambda _, factor=factor: factor),
        )
        for factor in (2, 0.5)
    ),
    Mistake(
        "Flipped sign",
        "Go round the pieces in the same direction as the whole: b to c, c to a, a to b.",
        scaled(lambda _: -1),
    ),
    Mistake(
        "One winding only",
        "Keep the sign of the whole triangle's area. It cancels the sign of the pieces.",
        scaled(lambda doubled_area: 1 if doubled_area > 0 else -1),
    ),
    Mistake(
        "The sign is lost",
        "Outside the triangle a weight is negative, so don't take abs().",
        lambda *case: [abs(weight) for weight in barycentric(*case)],
    ),
]


def cases(random: Random) -> Iterator[Case]:
    a, b, c = (0, 0), (4, 0), (0, 4)
    for p in (1, 1), (2, 1), a, b, c, (2, 0), (3, 3):
        yield a, b, c, p
    yield a, c, b, (2, 1)
    for _ in range(60):
        case = tuple((random.randint(0, 24) / 2, random.randint(0, 24) / 2) for _ in "abcp")
        if abs(edge_function(*case[:3])) > 8:
            yield case


def sketch(function: Function, a: Vector, b: Vector, c: Vector, p: Vector) -> Sketch:
    weights = function(a, b, c, p)
    drawing = Sketch.of_pixels([a, b, c, p], "The weights lead to the ring")
    colors = CORAL, TEAL, BLUE
    for edge, color in zip(((b, c), (c, a), (a, b)), colors, strict=True):
        drawing.polygon([*edge, p], color, 0.3)
    for corner, name, weight, color in zip((a, b, c), "abc", weights, colors, strict=True):
        drawing.dot(corner, f"{name}: {weight + 0.0:.2g}", color)
    drawing.ring(interpolate((a, b, c), weights), color=GOLD)
    drawing.dot(p, "p", INK, 3)
    return drawing


def picture(book: ModuleType) -> Picture:
    image: list[list[Vector]] = [[models.BLACK] * models.WIDTH for _ in range(models.HEIGHT)]
    z_buffer = models.empty_z_buffer()
    for corners in [(22, 3, 0), (41, 44, 0), (3, 38, 0)], [(33, 5, 0), (48, 42, 0), (61, 9, 0)]:
        for x, y, weights in book.rasterize(corners, z_buffer):
            image[y][x] = [to_byte(weight) for weight in weights]
    return image


EXERCISE = Exercise(
    "barycentric",
    "Barycentric colour",
    LESSON,
    STARTER,
    HINT,
    [
        Check(
            "barycentric",
            lambda result: results.vector(result, "three weights", 3),
            cases,
            sketch,
            MISTAKES,
        )
    ],
    ((3, 0), (8, 5), (0, 5), (3.5, 2.5)),
    picture,
)
