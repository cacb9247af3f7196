"""Exercise: coverage, with the top-left rule."""

import itertools
from collections.abc import Callable
from random import Random
from types import ModuleType

from ...pipeline.reference import Vector, covers, edge_function, is_top_or_left
from .. import models, results
from ..exercise import Case, Check, Exercise, Finding, Function, Mistake, Picture
from ..sketch import DEEP_BLUE, DEEP_CORAL, PALE, Sketch

LESSON = """
<p>A triangle <b>covers</b> a pixel if it holds the pixel's centre. If its corners run clockwise,
that is when all three edge functions are positive. If they run the other way, swap two of them
first. A triangle with no area covers nothing.</p>
<p>What of a centre exactly on an edge that two triangles share? If both draw it, glass shows a
bright seam: a <b>double hit</b>. If neither does, the background shows through a <b>gap</b>. So
Direct3D gives it to one of them by the <b>top-left rule</b>. A triangle owns</p>
<ul><li>a <b>top</b> edge: exactly level, with the triangle below it, and</li>
<li>a <b>left</b> edge: not level, with the triangle on its right.</li></ul>
<p>Going clockwise with y down, a top edge runs right and a left edge runs up. A centre on a corner
is on two edges, and needs both to be owned.</p>
<p>Your <code>edge_function</code> is at hand here, as every earlier function is from now on. In the
picture, a pixel that is hit twice turns white.</p>
"""

STARTER = '''\
def covers(a, b, c, p):
    """Whether triangle a, b, c, of either winding, holds p."""
    return False
'''

HINT = (
    "If edge_function(a, b, c) < 0, swap b and c. Then for each of the edges (a, b), (b, c) and "
    "(c, a), p must give a value above 0, or exactly 0 on an edge that runs up, or level and right."
)


def with_rule(owns: Callable[[Vector, Vector], bool]) -> Function:
    """`covers`, with another rule for which edges of a clockwise triangle are owned."""

    def imitation(a: Vector, b: Vector, c: Vector, p: Vector) -> bool:
        area = edge_function(a, b, c)
        edges = [(a, b), (b, c), (c, a)] if area > 0 else [(a, c), (c, b), (b, a)]
        return bool(area) and all((edge_function(*e, p), owns(*e)) > (0, False) for e in edges)

    return imitation


def with_rule_before_swap(a: Vector, b: Vector, c: Vector, p: Vector) -> bool:
    is_clockwise = edge_function(a, b, c) > 0
    return bool(with_rule(lambda s, e: is_top_or_left(s, e) == is_clockwise)(a, b, c, p))


MISTAKES = [
    Mistake(
        "A double hit on a shared edge",
        "You take every point on an edge, and so does the neighbour across it. Where an edge "
        "function is 0, take the point only on a top or left edge.",
        with_rule(lambda start, end: True),
    ),
    Mistake(
        "A gap on a shared edge",
        "You leave out every point on an edge, and so does the neighbour across it. Where an edge "
        "function is 0, take the point if that is a top or left edge.",
        with_rule(lambda start, end: False),
    ),
    Mistake(
        "Flipped y: bottom edges in place of top ones",
        "y runs down. In a clockwise triangle, a level edge is at the top if it runs right.",
        with_rule(lambda s, e: e[1] < s[1] or (e[1] == s[1] and e[0] < s[0])),
    ),
    Mistake(
        "Flipped y: right edges in place of left ones",
        "y runs down. A left edge of a clockwise triangle runs up, so its y gets smaller.",
        with_rule(lambda s, e: e[1] > s[1] or (e[1] == s[1] and e[0] > s[0])),
    ),
    Mistake(
        "The bottom-right rule",
        "Yours is the opposite rule. Clockwise, a top edge runs right and a left edge runs up.",
        with_rule(lambda start, end: is_top_or_left(end, start)),
    ),
    Mistake(
        "One winding only",
        "These corners run counter-clockwise, so the edge functions are negative inside. If "
        "edge_function(a, b, c) < 0, swap two corners first.",
        lambda a, b, c, p: edge_function(a, b, c) > 0 and covers(a, b, c, p),
    ),
    Mistake(
        "The rule is reversed for the other winding",
        "When the corners run counter-clockwise, each edge runs the other way too. Swap two "
        "corners before you ask which edges are top or left.",
        with_rule_before_swap,
    ),
]


def cases(random: Random) -> list[Case]:
    triangles = [
        ((0.5, 0.5), (3.5, 0.5), (0.5, 3.5)),
        ((3.5, 0.5), (3.5, 3.5), (0.5, 3.5)),
        ((2.5, 0.5), (4.5, 2.5), (0.5, 4.5)),
    ]
    while len(triangles) < 8:
        a, b, c = ((random.randint(0, 10) / 2, random.randint(0, 10) / 2) for _ in "abc")
        if edge_function(a, b, c) > 4:
            triangles.append((a, b, c))
    triangles += [(b, a, c) for a, b, c in triangles]
    triangles.append(((0.5, 0.5), (2.5, 2.5), (4.5, 4.5)))

    def difficulty(case: Case) -> tuple[bool, bool, int]:
        a, b, c, p = case
        ties = [edge_function(*edge, p) for edge in ((a, b), (b, c), (c, a))].count(0)
        return edge_function(a, b, c) == 0, ties > 0, ties

    centres = [(x + 0.5, y + 0.5) for y in range(5) for x in range(5)]
    return sorted(((*corners, p) for corners in triangles for p in centres), key=difficulty)


def edges_through(a: Vector, b: Vector, c: Vector, p: Vector) -> list[tuple[Vector, ...]]:
    """If p is on the outline: the ends of each edge that holds it, and the far corner."""
    if not with_rule(lambda start, end: True)(a, b, c, p):
        return []
    return [turn for turn in ((a, b, c), (b, c, a), (c, a, b)) if not edge_function(*turn[:2], p)]


def judge(case: Case, got: bool, wanted: bool) -> Finding | None:
    if got == wanted:
        return None
    if not edge_function(*case[:3]):
        return Finding("A triangle with no area", "Its corners are in a line. It covers nothing.")
    if not edges_through(*case):
        if wanted:
            return Finding("A point inside is missed", "Its three edge functions have one sign.")
        return Finding("A point outside is covered", "It must be on the inner side of all 3 edges.")
    if wanted:
        advice = "p is on a top or left edge. The neighbour across it leaves p to this triangle."
        return Finding("A gap on a shared edge", advice)
    advice = "p is on an edge that is neither top nor left, so it belongs to the neighbour there."
    return Finding("A double hit on a shared edge", advice)


def sketch(function: Function, a: Vector, b: Vector, c: Vector, p: Vector) -> Sketch:
    """If p is on an edge, with the neighbour across that edge."""
    triangles = [(a, b, c)]
    for start, end, far in edges_through(a, b, c, p)[:1]:
        triangles.append((end, start, [start[k] + end[k] - far[k] for k in (0, 1)]))
    drawing = Sketch.of_pixels([p, *itertools.chain(*triangles)])
    for x, y in drawing.pixels():
        hits = [function(*corners, (x + 0.5, y + 0.5)) for corners in triangles]
        if any(hits):
            drawing.cell(x, y, PALE if sum(hits) > 1 else DEEP_BLUE if hits[0] else DEEP_CORAL)
    for corners in triangles:
        drawing.polygon(corners)
    for corner, name in zip((a, b, c), "abc", strict=True):
        drawing.dot(corner, name)
    drawing.ring(p, "p")
    hits = [function(*corners, p) for corners in triangles]
    drawing.caption = {
        (False,): "p is not covered",
        (True,): "p is covered",
        (False, False): "Neither triangle covers p",
        (True, False): "Only this triangle covers p",
        (False, True): "Only the neighbour covers p",
        (True, True): "Both triangles cover p",
    }[tuple(hits)]
    return drawing


def picture(book: ModuleType) -> Picture:
    """A fan of both windings, whose edges run through many centres."""
    hub = (15.5, 11.5)
    rim = [(15.5, 1.5), (23.5, 3.5), (28.5, 11.5), (24.5, 20.5), (15.5, 22.5), (7.5, 19.5)]
    rim += [(2.5, 11.5), (6.5, 2.5)]
    fan = [(hub, rim[k - 1], rim[k])[:: -1 if k % 3 == 2 else 1] for k in range(8)]
    colors = [models.CORAL, models.GOLD, models.TEAL, models.BLUE] * 2

    def color(p: Vector) -> Vector:
        hits = [each for each, corners in zip(colors, fan, strict=True) if book.covers(*corners, p)]
        return (255, 255, 255) if len(hits) > 1 else hits[0] if hits else models.BLACK

    return [[color((x + 0.5, y + 0.5)) for x in range(32)] for y in range(24)]


EXERCISE = Exercise(
    "fill",
    "Filling a triangle",
    LESSON,
    STARTER,
    HINT,
    [Check("covers", results.truth, cases, sketch, MISTAKES, judge)],
    ((0.5, 0.5), (6.5, 0.5), (0.5, 4.5), (3.5, 2.5)),
    picture,
)
