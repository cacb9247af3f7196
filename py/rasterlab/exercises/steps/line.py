"""Exercise: the pixels of a line."""

import itertools
import math
from collections.abc import Iterator
from random import Random
from types import ModuleType
from typing import Any

from ...pipeline.reference import Vector
from .. import models, results
from ..exercise import Case, Check, Exercise, Finding, Function, Picture
from ..sketch import DEEP_BLUE, Sketch

LESSON = """
<p>A screen is a grid of squares. x runs right and y runs <b>down</b>, from the top left corner.
Pixel <code>(3, 1)</code> is the square from 3 to 4 across and from 1 to 2 down, so its centre is at
<code>(3.5, 1.5)</code>. To <b>rasterize</b> a shape is to choose the squares that stand for it.</p>
<p>For a line that is wider than it is tall, visit each column between its ends. Find the line's
height at the centre of that column, and take the pixel that holds that point:</p>
<pre>t = (x + 0.5 - ax) / (bx - ax)
y = floor(ay + t * (by - ay))</pre>
<p>A steep line would come out as a trail of dots, so there x and y change roles: visit each row.
A line may run in any direction.</p>
<p>Here <code>a</code> and <code>b</code> are always centres of pixels. You may leave out the two
end pixels, and where the line passes exactly between two pixels, either will do. So a DDA passes,
and so does Bresenham's method.</p>
"""

STARTER = '''\
def line(a, b):
    """The pixels from a to b, as a list of whole (x, y)."""
    ax, ay = a
    bx, by = b
    pixels = [(math.floor(ax), math.floor(ay))]
    # Add the pixels in between.
    return pixels
'''

HINT = (
    "Count the steps as n = max(|bx - ax|, |by - ay|). Step i is at a + (b - a) * i / n, and "
    "math.floor gives its pixel. That serves every direction at once. Mind n = 0."
)


def read(result: Any) -> list[tuple[int, ...]]:
    pixels = results.items(result, "a list of pixels")
    return [results.whole_numbers(pixel, "two whole numbers for a pixel", 2) for pixel in pixels]


def cases(random: Random) -> Iterator[Case]:
    steps = sorted(
        itertools.product(range(-4, 5), repeat=2),
        key=lambda step: (max(map(abs, step)) or 9, min(step) < 0, abs(step[1]), abs(step[0])),
    )
    for dx, dy in steps:
        x, y = max(-dx, 0) + 0.5, max(-dy, 0) + 0.5
        yield (x, y), (x + dx, y + dy)
    for reach in range(5, 35):
        low = -reach // 2 if reach % 3 == 0 else 0  # some leave the picture
        yield tuple(tuple(random.randint(low, reach) + 0.5 for _ in "xy") for _ in "ab")


def judge(case: tuple[Vector, ...], got: list[tuple[int, int]], wanted: Any) -> Finding | None:
    """By the rule itself, since right methods differ at ties and at the ends."""
    a, b = case
    along = int(abs(b[1] - a[1]) > abs(b[0] - a[0]))
    lane = ("column", "row")[along]
    first, last = sorted((math.floor(a[along]), math.floor(b[along])))

    def is_on_line(pixel: Vector) -> bool:
        t = (pixel[along] + 0.5 - a[along]) / ((b[along] - a[along]) or 1)
        exact = a[1 - along] + t * (b[1 - along] - a[1 - along])
        return first <= pixel[along] <= last and abs(pixel[1 - along] + 0.5 - exact) < 0.5 + 1e-9

    pixels = sorted(set(got))
    lanes = [pixel[along] for pixel in pixels]
    missing = [step for step in range(first + 1, last) if step not in lanes]
    if strays := [pixel for pixel in pixels if not is_on_line(pixel)]:
        if all(is_on_line(pixel[::-1]) for pixel in pixels):
            return Finding("x and y swapped", "For a steep line, swap them back in each pixel.")
        if min(*a, *b) < 0:
            advice = "int() rounds towards zero, which is wrong left of or above the picture."
            return Finding("Wrong below zero", f"{advice} Use math.floor.")
        return Finding(
            "A pixel off the line",
            f"The line doesn't pass through {strays[0]} at the centre of its {lane}. Centres are "
            "at x + 0.5, and math.floor, not round, gives the pixel that holds a point.",
        )
    if missing and b[along] < a[along] and len(pixels) <= 2:
        advice = f"This one runs {('left', 'up')[along]}, and a rising range over it is empty."
        return Finding("Lines run one way only", f"{advice} Swap the ends, or step by -1.")
    if missing and along:
        advice = "This line is taller than it is wide, so it needs a pixel in every row."
        return Finding("Gaps in a steep line", f"{advice} Step along y, and work out x.")
    if missing:
        return Finding("A gap in the line", f"Column {missing[0]} has no pixel.")
    if len(set(lanes)) < len(lanes):
        return Finding("A thick line", f"Each {lane} should have one pixel, and here one has two.")
    return None


def sketch(line: Function, a: Vector, b: Vector) -> Sketch:
    drawing = Sketch.of_pixels([a, b])
    for x, y in set(line(a, b)[:500]):
        drawing.cell(x, y, DEEP_BLUE)
    drawing.path([a, b])
    drawing.dot(a, "a")
    drawing.dot(b, "b")
    return drawing


def picture(book: ModuleType) -> Picture:
    """Rays in all directions, which every right method draws alike."""
    colors: dict[tuple[int, int], Vector] = {}
    ends = []
    for ray in range(28):
        direction = math.cos(ray * math.tau / 28), math.sin(ray * math.tau / 28)
        x, y = 32 + round(7 * direction[0]), 24 + round(7 * direction[1])
        # An odd number of steps never passes exactly between two pixels.
        dx, dy = (round(15 * part / max(map(abs, direction))) for part in direction)
        color = (models.CORAL, models.GOLD, models.TEAL, models.BLUE)[ray // 7]
        colors |= dict.fromkeys(book.line((x + 0.5, y + 0.5), (x + dx + 0.5, y + dy + 0.5)), color)
        ends += [(x, y), (x + dx, y + dy)]
    colors |= dict.fromkeys(ends, models.IVORY)
    columns, rows = range(models.WIDTH), range(models.HEIGHT)
    return [[colors.get((x, y), models.BLACK) for x in columns] for y in rows]


EXERCISE = Exercise(
    "line",
    "A line",
    LESSON,
    STARTER,
    HINT,
    [Check("line", read, cases, sketch, judge=judge)],
    ((0.5, 4.5), (9.5, 0.5)),
    picture,
)
