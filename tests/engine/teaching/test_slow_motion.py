import numpy as np
import pytest

import rasterlab as rl
from rasterlab.pipeline.depth import label_of
from rasterlab.playground.teaching import slow_motion
from rasterlab.playground.teaching.slow_motion import Walk, filled


def test_every_step_equals_drawing_in_order():
    corners = np.random.default_rng(3).integers(0, 49, (5, 3, 3)) / 4  # x, y in pixels, and depth
    vertices = (corners * (1, -1, -1)).reshape(-1, 3)
    camera = rl.Camera.orthographic((6, -6, 5), (6, -6, 0), height=12)
    walk = Walk(rl.render((vertices, np.arange(15).reshape(5, 3)), camera, 12, 12).visibility)
    owners, nearest, done = np.full((12, 12), -1), np.full((12, 12), np.inf), 0
    for face, triangle in enumerate(corners):
        for x, y, _, weights, is_covered in slow_motion.walk(triangle, 12, 12):
            is_drawn = is_covered and weights @ triangle[:, 2] < nearest[y, x]
            if is_drawn:
                owners[y, x], nearest[y, x] = face, weights @ triangle[:, 2]
            done += 1
            keys, moment = walk.z_buffer(done), walk.describe(done)
            assert (np.where(keys, label_of(keys), -1) == owners.ravel()).all()
            assert moment["pixel"] == [x, y]
            assert moment["verdict"].startswith("Inside") == is_covered
            assert moment["verdict"].endswith("drawn.") == is_drawn
        assert walk.end_of_triangle(done - 1) == done
    assert len(walk) == done > 100


@pytest.mark.parametrize(
    ("scene", "settings"),
    [("cube", {"near": 2.45}), ("boids", {}), ("cube", {"depth_test": False})],
)
def test_it_starts_empty_and_ends_at_the_frame(show, scene, settings):
    session = show(scene, slow_motion=True, **settings)
    assert len(np.unique(session.pixels.view(np.int32))) == 1
    session.teaching.seek(10**9)
    session.picture()
    assert (session.pixels == session.frame.color).all()


def test_playing_moves_the_walk_and_not_the_scene(show):
    session = show(slow_motion=True, playing=True)
    pose = session.stage.scene.pose.copy()
    assert session.tick(0.2, (96, 72))["lesson"]["walk"]["step"] == 6
    assert (session.stage.scene.pose == pose).all()
    session.teaching.step(-1)
    assert session.tick(0.2, (96, 72))["lesson"]["walk"]["step"] == 5
    session.teaching.seek(10**9)
    session.choose("playing", True)
    assert not session.report()["isMoving"]


def test_the_guides_triangle():
    result = filled([(0, 0), (4, 0), (0, 4)], 24, 13)
    assert result["summary"] == "6 of the 25 in the box are inside."
    assert result["cells"][0] == (0, 0, "#bf2020", "Weights 0.75, 0.12, 0.12")
    assert filled([(0, 0), (1, 1), (2, 2)], 24, 13)["cells"] == []


def test_overdraw_builds_up_with_the_walk(show):
    session = show(slow_motion=True, stage="Overdraw")
    assert len(np.unique(session.pixels.view(np.int32))) == 1
    session.teaching.skip_triangle()
    session.picture()
    once = (session.pixels[..., :3] == (0x2C, 0x4A, 0x8F)).all(2)
    assert once.any()
    assert len(np.unique(session.pixels.view(np.int32))) == 2
    session.teaching.seek(10**9)
    session.picture()
    assert (session.pixels == show(stage="Overdraw", size=(40, 30)).pixels).all()


@pytest.mark.parametrize("stage", ["Vertices", "Edges", "Culled faces", "Clipped triangles"])
def test_a_stage_before_the_fill_lies_under_the_walk(show, stage):
    session, whole = show(slow_motion=True, stage=stage), show(stage=stage, size=(40, 30)).pixels
    assert (session.pixels == whole).all()
    session.teaching.seek(10**9)
    session.picture()
    assert ((session.pixels != whole).any(2) <= session.frame.mask).all()
    assert (session.pixels != whole).any()


def test_nothing_of_the_cameras_is_laid_over_the_lights_view(show):
    session = show(slow_motion=True, stage="Shadow map")
    session.teaching.seek(10**9)
    assert session.picture()["lesson"]["isFromCamera"] is False
    assert (session.pixels == show(stage="Shadow map", size=(40, 30)).pixels).all()
    assert show("shading", stage="Shadow map").picture()["labels"] == []
    session.teaching.inspect(0.5, 0.5)
    assert session.picture()["lesson"]["view"] is None
