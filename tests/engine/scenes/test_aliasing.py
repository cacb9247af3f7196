import json

import numpy as np
import pytest

from rasterlab.playground.session import Session
from rasterlab.scenes.aliasing import Aliasing
from rasterlab.scenes.still import render_scene

WIDTH, HEIGHT = 160, 120
FAR_FLOOR = slice(36, 41), slice(0, 60)
"""Just under the horizon, and left of the poles."""


def picture(**values):
    scene = Aliasing()
    scene.values.update(values)
    return render_scene(scene, WIDTH, HEIGHT).color[..., :3].astype(int)


def test_each_side_is_drawn_with_its_own_settings():
    split, left, right = (picture(split=share) for share in (25, 100, 0))
    np.testing.assert_array_equal(split[:, :40], left[:, :40])
    np.testing.assert_array_equal(split[:, 41:], right[:, 41:])
    assert (left != right).any(axis=2).mean() > 0.1


@pytest.mark.parametrize(
    ("squares", "filter", "samples", "is_cured"),
    [
        ("A texture", "Nearest", "1", False),
        ("A texture", "Nearest", "8", False),
        ("A texture", "Trilinear", "1", True),
        ("Triangles", "Trilinear", "1", False),
        ("Triangles", "Nearest", "8", True),
    ],
)
def test_mipmaps_cure_the_texture_and_samples_the_triangles(squares, filter, samples, is_cured):
    far = picture(squares=squares, split=0, right_filter=filter, right_samples=samples)[FAR_FLOOR]
    assert (far[..., 0].std() < 55) == is_cured


def test_both_floors_have_their_squares_in_the_same_places():
    textured, tiled = (picture(squares=kind, split=100) for kind in ("A texture", "Triangles"))
    assert (textured != tiled)[HEIGHT // 2 :].mean() < 0.01


def test_the_line_is_dragged_and_a_link_opens_on_the_same_picture():
    session, other, screen = Session(), Session(), (2 * WIDTH, 2 * HEIGHT)
    session.select("aliasing")
    session.tick(0.2, screen)
    steps = [("down", 0.51), ("move", 0.3), ("up", 0.3)]
    session.tick(0, screen, [{"action": a, "x": x, "y": 0.5, "button": "left"} for a, x in steps])
    assert session.stage.viewpoint == session.stage.home()
    other.restore(json.loads(json.dumps(session.shared())))
    labels = other.tick(0, screen)["labels"]
    assert other.pixels.shape == (HEIGHT, WIDTH, 4)
    np.testing.assert_array_equal(other.pixels, session.pixels)
    assert [(label["text"], label["u"]) for label in labels] == [
        ("Nearest, 1 sample", 0.3),
        ("Trilinear, 4 samples", 0.3),
    ]
