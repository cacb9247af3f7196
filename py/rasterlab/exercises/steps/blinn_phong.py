"""Exercise: diffuse light and a highlight."""

import math
from collections.abc import Iterator
from random import Random
from types import ModuleType

from ...pipeline.reference import Vector, blinn_phong, dot, interpolate, normalize, to_byte
from .. import models, results
from ..exercise import Case, Check, Exercise, Function, Mistake, Picture
from ..sketch import BLUE, CORAL, FAINT, GOLD, GREY, INK, Sketch

LESSON = """
<p>Light that arrives at a slant is spread over more surface. So a matt surface is as bright as the
cosine of the angle between its <b>normal</b> and the direction to the light. That is Lambert's
<b>diffuse</b> term, and for vectors of length 1 it is a dot product.</p>
<p>A glossy surface is made of tiny mirrors that mostly face along the normal. Those that send the
light to your eye face <b>halfway</b> between the two. The nearer the normal is to that direction,
the more of them there are, which gives Blinn's <b>highlight</b>:</p>
<pre>diffuse   = dot(normal, to_light)
halfway   = normalize(to_light + to_eye)
highlight = max(dot(normal, halfway), 0) ** shininess</pre>
<p>A higher shininess makes the spot smaller. If the light is behind the surface, both terms are 0.
The three vectors that you are given have length 1, and point away from the surface.</p>
"""

STARTER = '''\
def blinn_phong(normal, to_light, to_eye, shininess):
    """The diffuse term and the highlight, each from 0 to 1."""
    return 0.5, 0
'''

HINT = (
    "Return 0, 0 at once if dot(normal, to_light) <= 0. On tuples, + joins and doesn't add: write "
    "[l + e for l, e in zip(to_light, to_eye)]."
)


def with_cosine(cosine: Function) -> Function:
    """`blinn_phong`, with another number raised to the shininess."""

    def imitation(normal: Vector, to_light: Vector, to_eye: Vector, shininess: float) -> Vector:
        diffuse = max(dot(normal, to_light), 0)
        return diffuse, max(cosine(normal, to_light, to_eye), 0) ** shininess if diffuse else 0

    return imitation


def unguarded(normal: Vector, to_light: Vector, to_eye: Vector, shininess: float) -> Vector:
    halfway = normalize(interpolate((to_light, to_eye), (1, 1)))
    return dot(normal, to_light), max(dot(normal, halfway), 0) ** shininess


MISTAKES = [
    Mistake(
        "Negative light",
        "Facing away, the dot product is below 0. Then both terms are 0.",
        unguarded,
    ),
    Mistake(
        "A highlight on the dark side",
        "If the light is behind the surface, the highlight is 0 as well.",
        lambda *case: (blinn_phong(*case)[0], unguarded(*case)[1]),
    ),
    Mistake(
        "Phong's highlight",
        "That mirrors the light and compares it with the eye. Blinn's compares the normal with "
        "the halfway vector.",
        with_cosine(lambda n, light, eye: 2 * dot(n, light) * dot(n, eye) - dot(light, eye)),
    ),
    *(
        Mistake(
            "The halfway vector is not of length 1",
            "Neither the sum of two directions nor their average is. Use normalize.",
            with_cosine(lambda n, light, eye, share=share: share * (dot(n, light) + dot(n, eye))),
        )
        for share in (1, 0.5)
    ),
    Mistake(
        "The light is reversed",
        "to_light already points from the surface to the light.",
        lambda normal, light, *rest: blinn_phong(normal, [-part for part in light], *rest),
    ),
    Mistake(
        "The shininess is left out",
        "Raise the highlight's cosine to that power, with **.",
        lambda normal, light, eye, shininess: blinn_phong(normal, light, eye, 1),
    ),
]


def cases(random: Random) -> Iterator[Case]:
    up = (0, 1, 0)
    yield up, up, up, 1
    yield up, (0.6, 0.8, 0), (-0.6, 0.8, 0), 2
    yield up, (0.8, 0.6, 0), up, 4
    yield up, (0.8, -0.6, 0), up, 2
    yield up, (0.8, 0.6, 0), (0.6, -0.8, 0), 2
    for _ in range(60):
        vectors = (tuple(normalize([random.uniform(-1, 1) + y for y in up])) for _ in range(2))
        light = tuple(normalize([random.uniform(-1, 1) + y / 3 for y in up]))
        yield next(vectors), light, next(vectors), random.choice((1, 2, 5, 8, 20))


def sketch(function: Function, normal: Vector, light: Vector, eye: Vector, power: float) -> Sketch:
    """Each direction at its true angle from the normal: the light on one side, the eye opposite."""
    drawing = Sketch([(-1.2, -1.1), (2.6, 0.7)])
    drawing.path([(-1.1, 0), (1.1, 0)], GREY, 3)
    drawing.arrow((0, 0), (0, -1), INK, "normal")
    for vector, side, color, name in (light, -1, GOLD, "light"), (eye, 1, BLUE, "eye"):
        cosine = dot(normal, vector)
        tip = 0.75 * side * math.sqrt(max(1 - cosine**2, 0)), -0.75 * cosine
        drawing.arrow((0, 0), tip, color, name)
    diffuse, highlight = function(normal, light, eye, power)
    for x, value, color in (1.7, diffuse, CORAL), (2.3, highlight, INK):
        drawing.path([(x, 0), (x, -1)], FAINT, 22)
        drawing.path([(x, 0), (x, -value)], color, 22)
    drawing.caption = f"Diffuse {diffuse + 0.0:.3g}, highlight {highlight:.3g}"
    return drawing


def picture(book: ModuleType) -> Picture:
    to_light, paint = normalize((-3, 3, 2.5)), models.linear(models.CORAL).tolist()

    def color(x: float, y: float) -> Vector:
        if math.hypot(x, y) >= 1:
            return models.BLACK
        normal = x, y, math.sqrt(1 - x * x - y * y)
        diffuse, highlight = book.blinn_phong(normal, to_light, (0, 0, 1), 30)
        return [to_byte(part * (0.05 + 0.8 * diffuse) + 0.6 * highlight) for part in paint]

    columns, rows = range(models.WIDTH), range(models.HEIGHT)
    return [[color((x - 31.5) / 21, (23.5 - y) / 21) for x in columns] for y in rows]


EXERCISE = Exercise(
    "blinn-phong",
    "Blinn-Phong lighting",
    LESSON,
    STARTER,
    HINT,
    [
        Check(
            "blinn_phong",
            lambda result: results.vector(result, "two numbers: diffuse and highlight", 2),
            cases,
            sketch,
            MISTAKES,
        )
    ],
    ((0, 1, 0), (0.8, 0.6, 0), (-0.6, 0.8, 0), 20),
    picture,
)
