"""Exercise: the depth test."""

import math
import operator
from collections.abc import Callable, Iterator
from random import Random
from types import ModuleType
from typing import Any

from .. import models, results
from ..exercise import Case, Check, Exercise, Finding, Function, Mistake, Picture
from ..sketch import Sketch, css

LESSON = """
<p>One triangle's claim to one pixel is a <b>fragment</b>. Where several compete, the nearest must
win. Sorting the triangles can't settle it: in the picture they pass through each other, so none is
wholly in front.</p>
<p>The <b>z-buffer</b> settles it pixel by pixel. It holds the z of the nearest fragment so far,
and starts at infinity. z runs from -1 at the near plane to 1 at the far plane, so <b>smaller is
nearer</b>.</p>
<p>If a new fragment is nearer than what its pixel holds, write its z there and answer
<code>True</code>: it is to be drawn. If not, change nothing. In a tie, the earlier one stays.</p>
<p>The buffer is a list of rows, so a pixel is at <code>z_buffer[y][x]</code>. The checks look at
your answer, and at the buffer afterwards.</p>
"""

STARTER = '''\
def depth_test(z_buffer, x, y, z):
    """Whether z is the nearest so far at pixel (x, y).

    If it is, note it in z_buffer.
    """
    return True
'''

HINT = "Compare z with z_buffer[y][x] first, and write to the buffer only if it wins."

Buffer = list[list[float]]


def run(function: Function, case: Case) -> tuple[bool, Buffer]:
    """The answer, and the buffer afterwards."""
    z_buffer = [list(row) for row in case[0]]
    return function(z_buffer, *case[1:]), z_buffer


def judge(case: Case, got: Any, wanted: Any) -> Finding | None:
    if got[0] != wanted[0]:
        return Finding("The wrong fragment wins", "Answer True only if z is below what is stored.")
    if got[1] != wanted[1]:
        return Finding("The buffer is wrong afterwards", "Only a winner's own pixel may change.")
    return None


def variant(
    wins: Callable[[float, float], bool], writes: Callable[[bool], bool] = bool
) -> Function:
    def imitation(z_buffer: Buffer, x: int, y: int, z: float) -> bool:
        has_won = wins(z, z_buffer[y][x])
        if writes(has_won):
            z_buffer[y][x] = z
        return has_won

    return imitation


MISTAKES = [
    Mistake("The farthest wins", "A smaller z is nearer.", variant(operator.gt)),
    Mistake(
        "The buffer is never written",
        "Store the winner's z, or the next fragment is compared with infinity too.",
        variant(operator.lt, lambda has_won: False),
    ),
    Mistake(
        "A hidden fragment is written",
        "Store z only if it wins, or a third fragment is compared with the hidden one.",
        variant(operator.lt, lambda has_won: True),
    ),
    Mistake("A tie goes to the later fragment", "Use < and not <=.", variant(operator.le)),
    Mistake(
        "The sign of z is lost",
        "z runs from -1 to 1, so -0.5 is nearer than 0.25. Don't take abs().",
        variant(lambda z, stored: abs(z) < abs(stored)),
    ),
    Mistake(
        "x and y swapped",
        "The buffer is a list of rows, so the row comes first: z_buffer[y][x].",
        lambda z_buffer, x, y, z: variant(operator.lt)(z_buffer, y, x, z),
    ),
]


def cases(random: Random) -> Iterator[Case]:
    for stored, z in (math.inf, 0.5), (0.5, 0.25), (0.25, 0.5), (0.5, 0.5), (0.25, -0.5):
        yield [[stored]], 0, 0, z
    yield [[0.5, math.inf], [0.0, 0.5]], 1, 0, 0.25
    depths = [step / 4 for step in range(-4, 5)]
    for width, height in [(2, 2)] * 10 + [(3, 3)] * 15 + [(4, 3)] * 10:
        z_buffer = [random.choices([*depths, math.inf], k=width) for _ in range(height)]
        yield z_buffer, random.randrange(width), random.randrange(height), random.choice(depths)


def sketch(function: Function, z_buffer: Buffer, x: int, y: int, z: float) -> Sketch:
    is_drawn, after = run(function, (z_buffer, x, y, z))
    caption = f"z = {z:g} meets {z_buffer[y][x]:g}, and is {'drawn' if is_drawn else 'hidden'}"
    drawing = Sketch.of_pixels([(0, 0), (len(z_buffer[0]), len(z_buffer))], caption)
    for column, row in drawing.pixels():
        stored = after[row][column]
        drawing.cell(column, row, css([80 - 45 * min(stored, 1.1)] * 3))
        drawing.text((column + 0.5, row + 0.5), f"{stored:g}")
    drawing.polygon([(x, y), (x + 1, y), (x + 1, y + 1), (x, y + 1)], css(models.GOLD))
    return drawing


def picture(book: ModuleType) -> Picture:
    triangles = [
        [(4, 8, -0.8), (60, 20, 0.7), (10, 30, -0.5)],
        [(58, 5, -0.7), (46, 44, -0.2), (12, 18, 0.3)],
        [(26, 2, -0.9), (54, 40, 0.6), (14, 45, -0.1)],
    ]
    image = [[models.BLACK] * models.WIDTH for _ in range(models.HEIGHT)]
    z_buffer = models.empty_z_buffer()
    for corners, color in zip(triangles, (models.CORAL, models.TEAL, models.GOLD), strict=True):
        for x, y, _ in book.rasterize(corners, z_buffer):
            image[y][x] = color
    return image


EXERCISE = Exercise(
    "z-buffer",
    "The z-buffer",
    LESSON,
    STARTER,
    HINT,
    [Check("depth_test", results.truth, cases, sketch, MISTAKES, judge, run)],
    ([[math.inf, 0.5, 0.5, math.inf], [0.25, 0.5, 0.75, 0.75], [0, 0.25, 0.75, 1]], 1, 1, -0.5),
    picture,
)
