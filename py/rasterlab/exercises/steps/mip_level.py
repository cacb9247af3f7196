"""Exercise: how large a texel should be."""

import math
from collections.abc import Iterator
from random import Random
from types import ModuleType

from ...pipeline.reference import Vector, interpolate
from ...pipeline.reference_mipmaps import mip_level
from .. import models, results
from ..exercise import Case, Check, Exercise, Function, Mistake, Picture
from ..sketch import BLUE, GOLD, Sketch

LESSON = """
<p>Far away, one pixel spans many texels. Reading only four of them picks light or dark by chance,
and the floor breaks into false patterns that flicker as it moves. That is <b>aliasing</b>.</p>
<p>A <b>mipmap</b> holds the averages, made ahead of time. Level 0 is the image, level 1 is half as
wide and high, level 2 a quarter. The level to read is the one whose texels are as large as the
pixel.</p>
<p>You are given how <code>(u, v)</code> changes from this pixel to the next one across, and to the
next one down. Turn each step into texels: u times <code>width</code>, v times <code>height</code>.
Take the length of each, and keep the <b>longer</b>:</p>
<pre>level = log2(longer step, in texels)</pre>
<p>A step of 4 texels gives level 2. A step of one texel or less gives 0, as there is no finer
image. Keep the fraction: the renderer uses it to mix two levels, which is <b>trilinear</b>
filtering.</p>
"""

STARTER = '''\
def mip_level(uv_per_x, uv_per_y, width, height):
    """The level to read, from 0 up.

    uv_per_x is the change in (u, v) to the next pixel across.
    """
    return 0
'''

HINT = (
    "math.hypot(du * width, dv * height) is one step's length. Put a 1 into the max with the two "
    "lengths, and math.log2 can neither fall below 0 nor fail on a step of 0."
)


def variant(level: Function, length: Function = math.hypot) -> Function:
    """`level` takes the lengths of the two steps."""
    return lambda across, down, width, height: level(
        *(length(du * width, dv * height) for du, dv in (across, down))
    )


def at_least_0(span: float) -> float:
    return math.log2(max(span, 1))


MISTAKES = [
    Mistake(
        "Measured in uv, not in texels",
        "The level stays 0. Multiply the change in u by width, and the change in v by height.",
        lambda across, down, width, height: mip_level(across, down, 1, 1),
    ),
    Mistake(
        "width and height are mixed up",
        "In each of the two steps, u goes with width and v with height.",
        lambda across, down, width, height: mip_level(across, down, height, width),
    ),
    Mistake(
        "The shorter step",
        "Along the longer step the texture would still alias. Take the max.",
        variant(lambda *spans: at_least_0(min(spans))),
    ),
    Mistake(
        "Only one step is used",
        "A floor shrinks most from row to row, and a wall from column to column. Measure both.",
        variant(lambda across, down: at_least_0(across)),
    ),
    Mistake(
        "The natural logarithm",
        "Each level halves the image, so use math.log2.",
        variant(lambda *spans: math.log(max(*spans, 1))),
    ),
    Mistake(
        "No logarithm",
        "A step of 8 texels needs level 3, since each level halves the image. Use math.log2.",
        variant(lambda *spans: max(*spans, 1)),
    ),
    Mistake(
        "The square of the length",
        "Take the square root, or halve the logarithm.",
        variant(lambda *spans: 2 * at_least_0(max(spans))),
    ),
    Mistake(
        "A level below 0",
        "There is no image finer than level 0.",
        variant(lambda *spans: math.log2(max(spans))),
    ),
    *(
        Mistake(
            "Rounded to a whole level",
            "Keep the fraction, or a line shows where one level meets the next.",
            lambda *case, whole=whole: whole(mip_level(*case)),
        )
        for whole in (math.floor, round, math.ceil)
    ),
    Mistake(
        "An estimate of the length",
        "The larger of du and dv is a cheap estimate, but up to half a level too sharp on a "
        "diagonal. Use math.hypot.",
        variant(lambda *spans: at_least_0(max(spans)), lambda du, dv: max(abs(du), abs(dv))),
    ),
]


def cases(random: Random) -> Iterator[Case]:
    for across, down in (4, 4), (1, 1), (4, 1), (1, 4), (3, 3), (0.5, 0.5), (-4, 1):
        yield (across / 16, 0), (0, down / 16), 16, 16
    yield (0.25, 0.25), (0, 0), 16, 16
    yield (0.25, 0), (0, 0.25), 16, 4
    for _ in range(40):
        steps = ((random.randint(-20, 20) / 100, random.randint(-20, 20) / 100) for _ in "xy")
        yield *steps, random.choice((8, 16, 64)), random.choice((4, 16, 32))
    yield (0, 0), (0, 0), 16, 16


def sketch(function: Function, across: Vector, down: Vector, width: int, height: int) -> Sketch:
    level = function(across, down, width, height)
    steps = [(du * width, dv * height) for du, dv in (across, down)]
    footprint = [interpolate(steps, share) for share in ((0, 0), (1, 0), (1, 1), (0, 1))]
    side = 2 ** mip_level(across, down, width, height)
    caption = f"A pixel, and a texel of level {level:.3g}"
    drawing = Sketch.of_pixels([*footprint, (-1, -1), (side + 1, side + 1)], caption)
    side = 2 ** min(level, 12)
    drawing.polygon([(0, 0), (side, 0), (side, side), (0, side)], GOLD, 0.2)
    drawing.polygon(footprint, BLUE, 0.35)
    for step, name in zip(steps, "xy", strict=True):
        drawing.arrow((0, 0), step, label=name)
    return drawing


def picture(book: ModuleType) -> Picture:
    texture = models.chequers(2, 16, (30, 34, 48))
    given = models.setup(book, texture, (0.3, 2, 9), (-1, -0.2, 0), fov=50, near=0.5)
    image: Picture = book.render(models.floor(40, 40), given, models.WIDTH, models.HEIGHT)
    return image


EXERCISE = Exercise(
    "mip-level",
    "Choosing a mip level",
    LESSON,
    STARTER,
    HINT,
    [Check("mip_level", results.number, cases, sketch, MISTAKES)],
    ((0.25, 0.0625), (-0.0625, 0.15), 16, 16),
    picture,
    answer_file="reference_mipmaps",
)
