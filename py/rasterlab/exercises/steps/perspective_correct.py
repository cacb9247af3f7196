"""Exercise: weights in space from weights on the screen."""

from collections.abc import Iterator
from random import Random
from types import ModuleType

from ...pipeline.reference import Vector, dot, interpolate, perspective_correct
from .. import models, results
from ..exercise import Case, Check, Exercise, Function, Mistake, Picture
from ..sketch import BLUE, GOLD, GREY, Sketch

LESSON = """
<p>Each corner names a place in a texture, <code>(u, v)</code>, and a pixel mixes the three. But
your barycentric weights were measured on the screen, and halfway on the screen is not halfway along
a surface that leans away: the far half looks smaller. Mixing with the screen's weights is
<b>affine</b> mapping, and it bends the texture at every diagonal.</p>
<p>What does change evenly across the screen is any attribute divided by w, and 1 / w itself. So
divide each weight by its corner's w. Then scale the three so that they add up to 1 again:</p>
<pre>share  = weight / w
result = share / (sum of the three shares)</pre>
<p>These weights serve for uv, normals, colours and positions. Only the z-buffer's z keeps the
screen's weights, because it has been divided by w already.</p>
"""

STARTER = '''\
def perspective_correct(weights, ws):
    """The three corners' weights in space.

    weights are those on the screen, and ws the corners' w.
    """
    return weights
'''

HINT = "Make a list of the three weight / w with zip(weights, ws), and divide each by its sum."

MISTAKES = [
    Mistake(
        "Affine UVs",
        "These are still the screen's weights. A near corner must count for more: divide each "
        "weight by its own corner's w, and then by the sum of the three results.",
        lambda weights, ws: weights,
    ),
    Mistake(
        "They don't add up to 1",
        "After dividing by w, divide each by the sum of the three.",
        lambda weights, ws: [weight / w for weight, w in zip(weights, ws, strict=True)],
    ),
    Mistake(
        "Multiplied by w",
        "That goes from space to the screen. For the way back, divide by w.",
        lambda weights, ws: perspective_correct(weights, [1 / w for w in ws]),
    ),
    Mistake(
        "w is mixed, in place of 1 / w",
        "It is 1 / w that changes evenly across the screen. Divide by the sum of the shares.",
        lambda weights, ws: [
            weight / w * dot(ws, weights) for weight, w in zip(weights, ws, strict=True)
        ],
    ),
]


def cases(random: Random) -> Iterator[Case]:
    yield (0.5, 0.5, 0), (1, 1, 1)
    yield (0.5, 0.5, 0), (1, 3, 1)
    yield (0, 0.5, 0.5), (1, 1, 3)
    yield (0.5, 0.25, 0.25), (2, 2, 2)
    for _ in range(40):
        low, high = sorted(random.randint(0, 20) for _ in range(2))
        weights = low / 20, (high - low) / 20, (20 - high) / 20
        yield weights, tuple(random.randint(1, 40) / 4 for _ in "abc")


def sketch(function: Function, weights: Vector, ws: Vector) -> Sketch:
    corners = (0, 1.5), (2, 1.5), (1, 0)
    drawing = Sketch(corners, "Where pixels fall on the surface")
    drawing.polygon(corners, GREY)

    def on_surface(on_screen: Vector) -> Vector:
        return interpolate(corners, function(on_screen, ws))

    for i in range(9):
        for j in range(9 - i):
            drawing.dot(on_surface((i / 8, j / 8, (8 - i - j) / 8)), color=BLUE, radius=3)
    for corner, w in zip(corners, ws, strict=True):
        drawing.dot(corner, f"w = {w:g}")
    drawing.ring(on_surface(weights), color=GOLD)
    return drawing


def picture(book: ModuleType) -> Picture:
    texture = models.chequers(4, 32, models.COBALT)
    given = models.setup(book, texture, (1.7, 1.7, 2.4), (0, -0.1, 0), fov=62, near=0.5)
    image: Picture = book.render(models.box(), given, models.WIDTH, models.HEIGHT)
    return image


EXERCISE = Exercise(
    "perspective-correct",
    "Perspective-correct UVs",
    LESSON,
    STARTER,
    HINT,
    [
        Check(
            "perspective_correct",
            lambda result: results.vector(result, "three weights", 3),
            cases,
            sketch,
            MISTAKES,
        )
    ],
    ((0.5, 0, 0.5), (1, 1, 4)),
    picture,
)
