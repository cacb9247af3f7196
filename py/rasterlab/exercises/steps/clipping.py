"""Exercise: cutting a triangle at the near plane."""

import itertools
from collections.abc import Callable, Iterator, Sequence
from random import Random
from types import ModuleType
from typing import Any

from ...pipeline.reference import Vector, Vertex, interpolate
from .. import models, results
from ..exercise import Case, Check, Exercise, Finding, Function, Mistake, Picture, is_close
from ..sketch import CORAL, GREY, TEAL, Sketch

LESSON = """
<p>The floor in the picture goes on behind the camera. There w is negative, and dividing by it
throws a corner to the opposite side of the screen. So before the division, each triangle is cut at
the <b>near plane</b>, a little in front of the eye.</p>
<p>On that plane z / w is -1. So in clip space <code>d = z + w</code> is 0 on it, positive on the
side that we keep, and negative on the other.</p>
<p>Sutherland and Hodgman's method goes round the edges. For the edge from a to b, keep a if its d
is not negative. Then, if a and b are on opposite sides, add the point where the edge crosses:</p>
<pre>t = da / (da - db)
crossing = a + t * (b - a)</pre>
<p>A corner is <code>(x, y, z, w)</code> and then any number of attributes, such as u and v. Mix all
of them with the same t. You end with 0, 3 or 4 corners, in the order of the way round.</p>
"""

STARTER = '''\
def clip_near(corners):
    """The corners of the part of a triangle where z >= -w."""
    return corners
'''

HINT = (
    "Loop over i in range(3), with a = corners[i] and b = corners[(i + 1) % 3]. "
    "interpolate((a, b), (1 - t, t)) mixes every number of two corners."
)


def read(result: Any) -> list[Vertex]:
    corners = results.items(result, "a list of corners")
    return [results.vector(corner, "numbers for each corner") for corner in corners]


def outline(corners: Sequence[Vertex]) -> list[Vertex]:
    """Without repeated corners. With fewer than three left, there is nothing to draw."""
    distinct = [each for k, each in enumerate(corners) if not is_close(each, corners[k - 1])]
    return distinct if len(distinct) > 2 else []


def judge(case: Case, got: Sequence[Vertex], wanted: Sequence[Vertex]) -> Finding | None:
    """The outline may start at any corner."""
    if any(len(corner) != len(case[0][0]) for corner in got):
        return Finding("Attributes are lost", "A new corner needs all the numbers of an old one.")
    got, wanted = outline(got), outline(wanted)
    if any(is_close(got[k:] + got[:k], wanted) for k in range(len(got) or 1)):
        return None
    if len(got) != len(wanted):
        advice = f"There should be {len(wanted)} different ones. Is the edge back to the first cut?"
        return Finding("The wrong number of corners", advice)
    if all(any(is_close(corner, other) for other in got) for corner in wanted):
        advice = "They are the right ones, but must follow the triangle's own way round."
        return Finding("The corners are out of order", advice)
    return Finding("A new corner is in the wrong place", "Its z + w must be 0.")


def variant(
    distance: Callable[[Vertex], float] = lambda corner: corner[2] + corner[3],
    crossing: Function = lambda a, b, t: interpolate((a, b), (1 - t, t)),
) -> Function:
    def imitation(corners: Sequence[Vertex]) -> Iterator[Vertex]:
        for a, b in itertools.pairwise([*corners, corners[0]]):
            if distance(a) >= 0:
                yield a
            if distance(a) * distance(b) < 0:
                yield crossing(a, b, distance(a) / (distance(a) - distance(b)))

    return imitation


MISTAKES = [
    Mistake(
        "Nothing is cut",
        "A corner with z + w below 0 must go, and new ones are made where its edges cross.",
        lambda corners: corners,
    ),
    Mistake(
        "The whole triangle is dropped",
        "Part of it is in view. Dropping it leaves a hole in the floor at your feet.",
        lambda corners: corners if all(z + w >= 0 for _, _, z, w, *_ in corners) else [],
    ),
    Mistake(
        "No new corners",
        "Where an edge crosses the plane, add a corner at the crossing.",
        lambda corners: [corner for corner in corners if corner[2] + corner[3] >= 0],
    ),
    *(
        Mistake("Cut at the wrong plane", "The near plane is where z + w is 0.", variant(distance))
        for distance in (lambda v: v[2], lambda v: v[3], lambda v: v[3] - 1, lambda v: v[2] + 1)
    ),
    Mistake(
        "The wrong side is kept",
        "Keep the corners whose z + w is 0 or more.",
        variant(lambda corner: -corner[2] - corner[3]),
    ),
    Mistake(
        "t is measured from the wrong end",
        "At t = 0 the crossing is at a. So a has the weight 1 - t, and b has t.",
        variant(crossing=lambda a, b, t: interpolate((a, b), (t, 1 - t))),
    ),
    Mistake(
        "Attributes are not mixed",
        "The numbers after w need the same t as the position, or the texture slides at the cut.",
        variant(crossing=lambda a, b, t: (*interpolate((a, b), (1 - t, t))[:4], *a[4:])),
    ),
]


def cases(random: Random) -> Iterator[Case]:
    def corner(x: float, y: float, depth: float, near: float, *attributes: float) -> Vertex:
        return x, y, 2 * depth - 3 * near, depth, *attributes  # far is 3 times near

    for depths in (2, 2, 3), (0, 0, -1), (0, 0, 2), (2, 2, 0), (0, 2, 3), (1, 2, 0), (1, 1, 3):
        yield ([corner(x, 0, depth, 1) for x, depth in zip((-2, 2, 0), depths, strict=True)],)
    yield ([corner(-2, 0, 2, 1, 0), corner(2, 0, 2, 1, 1), corner(0, 0, -2, 1, 0.5)],)
    for count in [1] * 20 + [2] * 15 + [8] * 10:
        near = random.choice((0.5, 1, 2))
        triangle = []
        for x in random.sample(range(-6, 7), 3):
            attributes = (random.randint(0, 4) / 4 for _ in range(count))
            y, depth = random.randint(-9, 9) / 2, random.randint(-4, 10) / 2
            triangle.append(corner(x, y, depth, near, *attributes))
        yield (triangle,)


def sketch(function: Function, corners: Sequence[Vertex]) -> Sketch:
    def from_above(corner: Vertex) -> Vector:
        return corner[0], -(corner[2] + corner[3]) / 2

    whole, kept = map(list, (map(from_above, corners), map(from_above, function(list(corners)))))
    left, right = min(x for x, _ in whole) - 1, max(x for x, _ in whole) + 1
    drawing = Sketch([*whole, (left, 0), (right, 0)], "From above. The near plane is red")
    drawing.polygon(whole, GREY)
    drawing.path([(left, 0), (right, 0)], CORAL)
    drawing.polygon(kept, TEAL, 0.35)
    for number, point in enumerate(kept):
        drawing.dot(point, str(number))
    return drawing


def picture(book: ModuleType) -> Picture:
    mesh = models.floor(6, 3) + models.box((-1, 0.6, -1), 0.6)
    given = models.setup(book, models.chequers(2, 32), (1, 1.3, 3), (0, 0.9, 0), fov=50, near=0.5)
    image: Picture = book.render(mesh, given, models.WIDTH, models.HEIGHT)
    return image


EXERCISE = Exercise(
    "clipping",
    "Near clipping",
    LESSON,
    STARTER,
    HINT,
    [Check("clip_near", read, cases, sketch, MISTAKES, judge)],
    ([(-3, 0, 1, 2), (3, 0, 3, 3), (0.5, 0, -3, 0)],),
    picture,
)
