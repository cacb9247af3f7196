import json
import math
import random

import numpy as np
import pytest

from rasterlab.playground.session import Session
from rasterlab.playground.settings import GROUPS
from rasterlab.scenes import SCENES

SCREEN = (80, 60, 1)


def showing(scene="cube", **settings):
    session = Session()
    session.restore({"scene": scene, "settings": {"playing": False, **settings}})
    session.tick(0, SCREEN)
    return session


def drag(session, start, end, **how):
    steps = [("down", start), ("move", end), ("up", end)]
    return session.tick(0, SCREEN, [{"action": a, "x": x, "y": y, **how} for a, (x, y) in steps])


def test_a_paused_scene_draws_only_when_something_changes():
    session = showing()
    assert session.tick(0.1, SCREEN) is None
    assert session.tick(0.1, SCREEN, [{"action": "move", "x": 0.5, "y": 0.5}]) is None
    assert session.tick(0.1, (90, 60, 1))["width"] == 90


def test_a_drag_is_drawn_roughly_and_then_well():
    session = showing()
    assert drag(session, (0.5, 0.5), (0.6, 0.5), button="left")["samples"] == 1
    assert session.tick(0, SCREEN) is None
    assert session.tick(0, SCREEN, is_at_rest=True)["samples"] == 4
    assert session.tick(0, SCREEN, is_at_rest=True) is None


def test_motion_follows_time_and_not_the_number_of_frames():
    few, many = showing(playing=True), showing(playing=True, speed=2.0)
    few.tick(0.2, SCREEN)
    for _ in range(5):
        many.tick(0.02, SCREEN)
    assert not np.allclose(few.stage.scene.pose, np.eye(4))
    np.testing.assert_allclose(few.stage.scene.pose, many.stage.scene.pose, atol=1e-12)


@pytest.mark.parametrize("how", [{"button": "middle"}, {"button": "left", "shift": True}])
def test_a_pan_keeps_the_target_under_the_pointer(how):
    session = showing()
    drag(session, (0.5, 0.5), (0.75, 0.25), **how)
    origin, direction = session.job.camera.ray(60, 15, 80, 60)
    assert np.linalg.norm(np.cross(origin, direction)) < 0.03


def test_in_flight_looking_keeps_the_eye_and_w_follows_the_gaze():
    session = showing(fly=True)
    eye = session.job.camera.eye
    drag(session, (0.5, 0.5), (0.6, 0.4), button="left")
    np.testing.assert_allclose(session.job.camera.eye, eye, atol=1e-9)
    gaze = -session.job.camera.view[2, :3]
    session.tick(0.2, SCREEN, keys=["KeyW"])
    np.testing.assert_allclose(session.job.camera.eye - eye, gaze * 0.2 * 2.9 / 2, atol=1e-9)


@pytest.mark.parametrize("screen", [(40, 100), (100, 40)])
def test_looking_and_panning_suit_a_window_of_any_shape(screen):
    def dragged(button):
        steps = [("down", 0.5, 0.5), ("move", 0.75, 0.4), ("up", 0.75, 0.4)]
        session = showing(fly=True)
        session.tick(0, screen)
        before = session.job.camera
        session.tick(
            0, screen, [{"action": a, "x": x, "y": y, "button": button} for a, x, y in steps]
        )
        return before, session.job.camera

    before, after = dragged("left")
    assert not np.allclose(before.view, after.view)
    np.testing.assert_allclose(after.eye, before.eye, atol=1e-9)
    origin, direction = dragged("middle")[1].ray(0.75 * screen[0], 0.4 * screen[1], *screen)
    assert np.linalg.norm(np.cross(origin, direction)) < 1e-9


@pytest.mark.parametrize("is_culled", [True, False])
def test_each_scene_starts_with_its_own_culling(is_culled):
    session = showing(cull=is_culled)
    session.select("triangle")
    assert not session.report()["settings"]["cull"]
    session.select("radiosity")
    assert session.report()["settings"]["cull"]


def test_a_pinch_zooms_by_the_change_in_spread():
    session = showing()
    steps = [("down", 1, 0.4), ("down", 2, 0.6), ("move", 1, 0.3), ("move", 2, 0.7)]
    contacts = [{"action": a, "id": n, "x": x, "y": 0.5, "button": "left"} for a, n, x in steps]
    session.tick(0, SCREEN, contacts)
    assert session.stage.viewpoint.distance == pytest.approx(2.9 / 2)
    assert session.stage.viewpoint.azimuth == 30


def test_the_lens_is_forgotten_with_the_scene_but_wireframe_is_not():
    session = showing(wireframe=True, fov=90)
    session.select("triangle")
    settings = session.report()["settings"]
    assert (settings["wireframe"], settings["fov"], settings["shading"]) == (True, 45, "Unlit")


@pytest.mark.parametrize("name", SCENES)
def test_every_scene_can_be_saved_and_restored(name):
    session, other = Session(), Session()
    session.select(name)
    state = json.loads(json.dumps(session.report()["state"]))
    other.restore(state)
    assert json.loads(json.dumps(other.report()["state"])) == state


def test_any_settings_draw_and_are_restored_to_the_same_picture():
    pick = random.Random(1)
    ours = [c for group in GROUPS if group.place == "view" for c in group.controls]
    for _ in range(8):
        session = showing()
        for control in ours:
            options = {
                "slider": [control.low, control.high, control.default],
                "toggle": [False, True],
                "color": ["#102030"],
            }.get(control.kind, control.choices[:4])
            session.choose(control.name, pick.choice(options))
        drag(session, (0.5, 0.5), (pick.random(), pick.random()), button="left")
        session.picture()
        other = showing()
        other.restore(json.loads(json.dumps(session.report()["state"])))
        other.picture()
        np.testing.assert_array_equal(other.pixels, session.pixels)


@pytest.mark.parametrize(
    "state",
    [
        None,
        [],
        {"scene": "still"},
        {"scene": "cube", "settings": {"speed": math.inf}},
        {"scene": "cube", "settings": {"wireframe": "yes"}},
        {"scene": "cube", "settings": {"background": "url(x)"}},
        {"scene": "cube", "settings": {"unheard_of": 1}},
        {"scene": "cube", "settings": 3},
        {"scene": "cube", "camera": {"distance": 0}},
        {"scene": "cube", "camera": {"target": [0, 0]}},
        {"scene": "cube", "camera": {"azimuth": 10**400}},
        {"scene": "cube", "pose": [[0, 0, 0]] * 3},
        {"scene": "model", "values": {"scale": 100}},
    ],
)
def test_a_bad_state_is_refused_and_changes_nothing(state):
    session = showing("triangle")
    before = session.report()["state"]
    with pytest.raises(ValueError, match=r"\w"):
        session.restore(state)
    assert session.report()["state"] == before
