"""The last exercise: the loop that joins the others, and the teapot that it turns."""

import functools
from collections.abc import Sequence
from random import Random
from types import ModuleType
from typing import Any

import numpy as np

from ...pipeline import reference, reference_mipmaps
from ...pipeline.reference import Setup, Vector
from .. import models, results
from ..exercise import Case, Check, Exercise, Finding, Function, Mistake, Picture, call
from ..running import textbook
from ..sketch import Sketch, css

LESSON = """
<p>Every stage is now a function. What is left is the loop that calls them. Until yours passes, the
textbook's loop turns the teapot with your functions.</p>
<p><code>mesh</code> is a list of triangles, and a corner is <code>(x, y, z, nx, ny, nz, u,
v)</code>: its position, normal and uv. <code>given</code> has the matrices <code>model</code>,
<code>view</code> and <code>projection</code>, and <code>eye</code>, <code>to_light</code>,
<code>mipmaps</code>, <code>ambient</code>, <code>specular</code> and <code>shininess</code>.</p>
<ol><li><b>Transform.</b> The model matrix takes the position (with w = 1) and the normal (with
w = 0) to the world. View and projection take that position on to clip space. Join clip position,
world position, normal and uv into one list of 12 numbers.</li>
<li><b>Clip</b>, and make two triangles of any four corners.</li>
<li><b>Cover.</b> Put the corners on the screen. <code>bounding_box(points, width, height)</code>
gives the columns and rows whose centres are worth testing.</li>
<li><b>Test depth</b>, with z mixed by the screen's weights.</li>
<li><b>Shade.</b> Mix the 12 numbers by the corrected weights. Do so again one pixel across and one
down, to see how uv changes. <code>trilinear(given.mipmaps, uv, level)</code> mixes two levels with
your <code>bilinear</code>. Then, for red, green and blue:</li></ol>
<pre>to_byte(texel * (ambient + diffuse)
        + specular * highlight)</pre>
<p><code>to_byte</code> encodes linear light as sRGB. Draw both windings. Nothing here is beyond the
far plane.</p>
"""

STARTER = '''\
def render(mesh, given, width, height):
    """Rows of (red, green, blue) from 0 to 255, on black."""
    image = [[(0, 0, 0)] * width for y in range(height)]
    z_buffer = [[math.inf] * width for y in range(height)]
    for face in mesh:
        # 1. Transform the three corners.
        # 2. Clip, and for each triangle that is left:
        #    3. find the pixels that it covers,
        #    4. test their depth,
        #    5. and shade those that pass.
        pass
    return image
'''

HINT = (
    "Paint every covered pixel white first, and add a step at a time. A small function that gives "
    "interpolate(corners, perspective_correct(barycentric(a, b, c, p), ws)) for any p serves the "
    "pixel and both its neighbours. Normalize the mixed normal, and the direction to the eye."
)

WIDTH, HEIGHT = 16, 12
LEVELS_OF_ROOM = 12
PIXELS_OF_ROOM = 3
"""Right renderers differ a little: in snapping corners, and in how uv's change is measured."""


def read(result: Any) -> Picture:
    rows = [
        results.items(row, "a list of colours for each row")
        for row in results.items(result, "a list of rows")
    ]
    return [
        [results.vector(color, "three numbers for each pixel", 3) for color in row] for row in rows
    ]


@functools.cache
def trials() -> dict[str, Case]:
    """By caption. Each needs one more stage to be right."""
    white, stripes = models.chequers(1, 1), models.chequers(2, 32, models.COBALT)
    fine = models.chequers(64, 64, models.BLACK)
    square = models.quad((0.1, 0.25, 0), (1.13, 0, 0), (0, 0.83, 0))
    crossed = square + models.quad((0, 0, 0), (0, 0.61, 0), (1.3, 0, 1.1))
    rounded = [
        [(*each[:3], *reference.normalize((*each[:2], 0.7)), *each[6:]) for each in face]
        for face in square
    ]

    def case(mesh: models.Triangles, *scene: Any, **more: Any) -> Case:
        return mesh, models.setup(reference, *scene, **more), WIDTH, HEIGHT

    front = (0, 0, 4)
    return {
        "One white triangle": case(square[:1], white, front),
        "A square that the model matrix turns and moves": case(
            square, white, front, model=(0.8, -35, (0.4, -0.3, 0))
        ),
        "Two squares that pass through each other": case(crossed, white, (0.5, 0.7, 4)),
        "A square with a different normal at each corner": case(rounded, white, front),
        "A textured square, face on": case(square, stripes, (0, 0, 3.1)),
        "A textured square that leans away": case(
            square, stripes, (0, 0.2, 1.9), model=(1, 50, (0, 0, 0)), fov=70, near=0.5
        ),
        "A floor that goes on behind the eye": case(models.floor(5, 1), white, (0.3, 1, 3.1)),
        "A texture much finer than the pixels": case(square, fine, (0.1, 0, 4)),
    }


def cases(random: Random) -> Sequence[Case]:
    return list(trials().values())


def caption(case: Case) -> str:
    return next(words for words, each in trials().items() if each is case)


def has_size(image: Picture, width: int, height: int) -> bool:
    return [len(row) for row in image] == [width] * height


def judge(case: Case, got: Picture, wanted: Picture) -> Finding | None:
    if not has_size(got, WIDTH, HEIGHT):
        return Finding("The wrong size", f"It should be {HEIGHT} rows of {WIDTH} pixels each.")
    ours, theirs = np.array(wanted), np.array(got)
    is_wrong = np.abs(ours - theirs).max(axis=2) > LEVELS_OF_ROOM
    if is_wrong.sum() <= PIXELS_OF_ROOM:
        return None
    if not theirs.any():
        return Finding("Nothing is drawn", "Start by painting every covered pixel white.")
    if (ours.any(axis=2) != theirs.any(axis=2)).sum() > PIXELS_OF_ROOM:
        advice = "The order is model, view, projection, clip_near, to_screen. Centres are at + 0.5."
        return Finding("The wrong pixels are covered", advice)
    y, x = np.argwhere(is_wrong)[0]
    colors = [tuple(map(round, image[y][x])) for image in (got, wanted)]
    return Finding(
        "The right pixels, in the wrong colours",
        "Pixel ({}, {}) is {}, and should be near {}.".format(x, y, *colors),
    )


def without(**functions: Function) -> Function:
    """The textbook's `render`, with some stages spoilt."""
    book = functools.cache(lambda: textbook(functions))
    return lambda *case: book().render(*case)


def with_no_far_plane(clip: Vector, width: int, height: int) -> Vector:
    """`to_screen`, with z kept in order but so small that the textbook's loop drops nothing."""
    x, y, z = reference.to_screen(clip, width, height)
    return x, y, z / 1000


MISTAKES = [
    Mistake(
        "Flipped y",
        "to_screen has flipped y already, so row 0 of the image is the top.",
        lambda *case: reference_mipmaps.render(*case)[::-1],
    ),
    Mistake(
        "The model matrix is left out",
        "It acts first, on the position and on the normal.",
        lambda mesh, given, *size: reference_mipmaps.render(
            mesh, Setup(reference.model_matrix(1, 0, (0, 0, 0)), *given[1:]), *size
        ),
    ),
    Mistake(
        "No depth test",
        "The last triangle drawn is on top. Draw a pixel only if depth_test says so.",
        without(depth_test=lambda *_: True),
    ),
    Mistake(
        "Affine UVs",
        "Mix attributes with the weights from perspective_correct, not with the screen's.",
        without(perspective_correct=lambda weights, ws: weights),
    ),
    *(
        Mistake(
            "No clipping",
            "Call clip_near before to_screen, and draw two triangles if it gives four corners.",
            without(clip_near=list, to_screen=to_screen),
        )
        for to_screen in (reference.to_screen, with_no_far_plane)
    ),
    Mistake(
        "Half of a clipped triangle is lost",
        "Four corners make two triangles: 0, 1, 2 and 0, 2, 3.",
        without(clip_near=lambda corners: reference.clip_near(corners)[:3]),
    ),
    Mistake(
        "Aliasing",
        "Only the finest image is read. Give trilinear the level from mip_level.",
        without(mip_level=lambda *_: 0),
    ),
    Mistake(
        "Linear light is shown as it is",
        "A screen takes sRGB, in which the dark tones have more of the levels. Use to_byte.",
        without(to_byte=lambda linear: min(round(255 * linear), 255)),
    ),
]


def sketch(function: Function, *case: Any) -> Sketch:
    drawing = Sketch.of_pixels([(0, 0), (WIDTH, HEIGHT)], f"{WIDTH} by {HEIGHT} pixels")
    image = function(*case)
    for x, y in drawing.pixels():
        drawing.cell(x, y, css(image[y][x]))
    return drawing


def teapot(book: ModuleType, degrees: float = -25, width: int = models.WIDTH) -> Picture:
    model = (1, degrees, (0, 0, 0))
    given = models.setup(book, models.porcelain(), (0, 1.9, 5), (0, 0.08, 0), model, fov=30)
    height = width * 3 // 4
    image: Picture = call(book.render, (models.teapot(), given, width, height))
    if not has_size(image, width, height):
        raise results.ResultError(f"{height} rows of {width} pixels", image)
    return image


EXERCISE = Exercise(
    "render",
    "The whole renderer",
    LESSON,
    STARTER,
    HINT,
    [
        Check(
            "render",
            read,
            cases,
            sketch,
            MISTAKES,
            judge,
            caption=caption,
            rounds=1_000_000,
        )
    ],
    None,
    teapot,
    helpers=("bounding_box", "trilinear", "to_byte"),
)
