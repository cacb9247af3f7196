"""Exercise: reading a texture between its texels."""

import itertools
import math
from collections.abc import Iterator
from random import Random
from types import ModuleType

from ...pipeline.reference import Image, Vector, bilinear, interpolate, to_byte
from .. import models, results
from ..exercise import Case, Check, Exercise, Function, Mistake, Picture
from ..sketch import Sketch, css_of_linear

LESSON = """
<p>A texture's pixels are <b>texels</b>, and a <code>(u, v)</code> seldom falls on the centre of
one. Taking the nearest gives blocks. <b>Bilinear</b> filtering mixes the four around it.</p>
<p><code>image[row][column]</code> is a colour of three numbers, and row 0 is at the top. But (0, 0)
is the image's <b>bottom</b> left corner, and (1, 1) its top right. Texel centres are half a texel
in, as pixel centres are. This puts them on whole numbers:</p>
<pre>x = u * width - 0.5
y = (1 - v) * height - 0.5</pre>
<p><code>floor(x)</code> and <code>floor(y)</code> give the top left of the four. The fractions that
are left over, s and t, say how far you are towards the next column and row. Mix the upper two by s,
the lower two by s, and those two results by t.</p>
<p>The image <b>repeats</b> in all directions, so u and v may be any number, and the column after
the last is the first.</p>
"""

STARTER = '''\
def bilinear(image, u, v):
    """The colour at (u, v), mixed from four texels."""
    height, width = len(image), len(image[0])
    # This takes only the nearest.
    column = math.floor(u * width) % width
    row = math.floor((1 - v) * height) % height
    return image[row][column]
'''

HINT = (
    "Wrap each index with % width or % height. The four weights are (1 - s) * (1 - t), "
    "s * (1 - t), (1 - s) * t and s * t, and interpolate(texels, weights) adds them up."
)


def variant(place: Function, split: Function = lambda x: (math.floor(x), x % 1)) -> Function:
    """`bilinear`, with another way to x and y, or to their whole parts and fractions."""

    def imitation(image: Image, u: float, v: float) -> Vector:
        height, width = len(image), len(image[0])
        (left, s), (top, t) = map(
            split, place(u * width - 0.5, (1 - v) * height - 0.5, width, height)
        )
        texels = [image[(top + j) % height][(left + i) % width] for j in (0, 1) for i in (0, 1)]
        return interpolate(texels, ((1 - s) * (1 - t), s * (1 - t), (1 - s) * t, s * t))

    return imitation


def unmoved(x: float, y: float, *size: int) -> Vector:
    return x, y


MISTAKES = [
    Mistake(
        "Flipped y",
        "v runs up from the bottom, and rows run down from the top. Use 1 - v.",
        lambda image, u, v: bilinear(image, u, 1 - v),
    ),
    Mistake(
        "Half a texel off",
        "A texel's own colour is at its centre, so subtract 0.5 from x and from y.",
        variant(lambda x, y, *size: (x + 0.5, y + 0.5)),
    ),
    Mistake(
        "Scaled by the size less one",
        "u = 0 is the image's left edge, not the first texel's centre. x is u * width - 0.5.",
        variant(lambda x, y, w, h: ((x + 0.5) / w * (w - 1), (y + 0.5) / h * (h - 1))),
    ),
    Mistake(
        "Only the nearest texel",
        "Between two centres, the colour is a mixture of both.",
        variant(unmoved, lambda x: (math.floor(x + 0.5), 0)),
    ),
    Mistake(
        "The edges don't repeat",
        "Past the last texel comes the first. Wrap each index with %, and don't clamp it.",
        variant(lambda x, y, w, h: (min(max(x, 0), w - 1), min(max(y, 0), h - 1))),
    ),
    *(
        Mistake(
            "Wrong below zero",
            "int() rounds towards zero, and x or y may be negative. Use math.floor.",
            variant(unmoved, split),
        )
        for split in (lambda x: (int(x), x - int(x)), lambda x: (int(x), x % 1))
    ),
    Mistake(
        "The weights are reversed",
        "At s = 0 you are on the left texel, so its weight is 1 - s. The same goes for t.",
        variant(unmoved, lambda x: (math.floor(x), 1 - x % 1)),
    ),
    Mistake(
        "s and t swapped",
        "s, the fraction of x, mixes columns. t, the fraction of y, mixes rows.",
        variant(lambda x, y, *size: (math.floor(x) + y % 1, math.floor(y) + x % 1)),
    ),
]

SWATCHES = [[(1, 0, 0), (0, 1, 0)], [(0, 0, 1), (1, 1, 1)]]


def cases(random: Random) -> Iterator[Case]:
    for u, v in (0.25, 0.75), (0.75, 0.25), (0.5, 0.75), (0.25, 0.375), (0.5, 0.5), (0.375, 0.5):
        yield SWATCHES, u, v
    for u, v in (1, 0.75), (0.125, 0.75), (0.25, 0.875), (1.5, -0.75):
        yield SWATCHES, u, v
    for width, height in [(3, 2)] * 20 + [(3, 4)] * 20 + [(1, 1)]:
        image = [
            [tuple(random.randint(0, 4) / 4 for _ in "rgb") for _ in range(width)]
            for _ in range(height)
        ]
        yield image, random.randint(-30, 70) / 40, random.randint(-30, 70) / 40


def sketch(function: Function, image: Image, u: float, v: float) -> Sketch:
    """The tile that holds (u, v), as `function` fills it."""
    left, bottom, samples = math.ceil(u) - 1 if u else 0, math.floor(v), 16
    drawing = Sketch([(left, -bottom), (left + 1, -bottom - 1)], "The image, magnified. v is up")
    for i, j in itertools.product(range(samples), repeat=2):
        color = function(image, left + (i + 0.5) / samples, bottom + (j + 0.5) / samples)
        x, y = left + i / samples, -bottom - (j + 1) / samples
        drawing.cell(x, y, css_of_linear(color), 1 / samples, gap=-0.4)
    drawing.ring((u, -v), "u, v")
    return drawing


def picture(book: ModuleType) -> Picture:
    dark = (24, 28, 48)
    colors = [
        [models.CORAL, models.GOLD, models.GOLD, dark],
        [models.CORAL, dark, dark, dark],
        [models.CORAL, models.TEAL, dark, models.BLUE],
        [models.IVORY, dark, dark, dark],
    ]
    image = models.linear(colors).tolist()
    return [
        [
            [to_byte(part) for part in book.bilinear(image, (x - 11.5) / 40, (43.5 - y) / 40)]
            for x in range(models.WIDTH)
        ]
        for y in range(models.HEIGHT)
    ]


EXERCISE = Exercise(
    "bilinear",
    "Bilinear sampling",
    LESSON,
    STARTER,
    HINT,
    [
        Check(
            "bilinear",
            lambda result: results.vector(result, "a colour of three numbers", 3),
            cases,
            sketch,
            MISTAKES,
        )
    ],
    (
        models.linear([[models.CORAL, models.GOLD], [models.COBALT, models.TEAL]]).tolist(),
        0.4,
        0.55,
    ),
    picture,
)
