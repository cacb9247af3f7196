import random
import re

import numpy as np
import pytest

from rasterlab.navigation.gestures import Contact, Gestures
from rasterlab.playground.session import Session

SCREEN = (100, 100)
SLIP_THEN_PINCH = [("down", 1, 0.5), ("move", 1, 0.55), ("down", 2, 0.7), ("up", 2, 0.7)]


def fingers(steps, y=0.5):
    return [
        {"action": action, "id": finger, "x": x, "y": y, "button": "left", "is_touch": True}
        for action, finger, x in steps
    ]


def drags(*steps):
    """What a scene is told, leaving out hovering."""
    gestures = Gestures()
    events = [e for c in fingers(steps) for e in gestures.events(Contact(**c), *SCREEN)]
    return [(e.action, e.button, round(e.x)) for e in events if e.button]


def test_a_first_finger_at_rest_is_never_a_stroke():
    steps = ("down", 1, 0.4), ("move", 1, 0.41), ("down", 2, 0.59)
    assert drags(*steps) == [("down", "middle", 50)]


def test_a_stroke_begins_where_the_finger_landed():
    steps = ("down", 1, 0.4), ("move", 1, 0.41), ("move", 1, 0.5), ("up", 1, 0.5)
    assert drags(*steps) == [("down", "left", 40), ("move", "left", 50), ("up", "left", 50)]


def test_a_tap_is_a_click_unless_the_browser_takes_it_back():
    assert drags(("down", 1, 0.4), ("up", 1, 0.4)) == [("down", "left", 40), ("up", "left", 40)]
    assert drags(("down", 1, 0.4), ("cancel", 1, 0.4)) == []


@pytest.mark.parametrize(("x", "ending"), [(0.2, "cancel"), (0.6, "up")])
def test_a_second_finger_cancels_a_slip_but_not_a_long_stroke(x, ending):
    events = drags(("down", 1, 0.1), ("move", 1, x), ("move", 1, 0.15), ("down", 2, 0.9))
    assert [event[:2] for event in events[-2:]] == [(ending, "left"), ("down", "middle")]


def test_every_drag_that_begins_also_ends():
    pick = random.Random(0)
    for _ in range(200):
        steps, down = [], set()
        for finger in pick.choices(range(3), k=12):
            action = pick.choice(["move", "move", "up", "cancel"]) if finger in down else "down"
            down = down | {finger} if action in ("down", "move") else down - {finger}
            steps.append((action, finger, pick.choice([0.5, 0.51, 0.6, 0.9])))
        events = drags(*steps, *(("up", finger, 0.5) for finger in down))
        assert re.fullmatch("(d[mz]*[uc])*", "".join(event[0][0] for event in events))


def showing(scene, **state):
    session = Session()
    session.restore({"scene": scene, "settings": {"playing": False}, **state})
    session.tick(0, SCREEN)
    return session


@pytest.mark.parametrize(
    ("name", "state"), [("cube", {}), ("reaction-diffusion", {"camera": {"elevation": -40}})]
)
def test_a_slip_before_a_pinch_leaves_no_trace(name, state):
    session = showing(name, **state)
    before = session.pixels.copy()
    session.tick(0, SCREEN, fingers(SLIP_THEN_PINCH[:2]))
    session.picture()
    assert (session.pixels != before).any()
    session.tick(0, SCREEN, fingers(SLIP_THEN_PINCH[2:]))
    session.picture()
    np.testing.assert_array_equal(session.pixels, before)


def test_a_slip_before_a_pinch_does_not_tear_the_flag_from_its_pole():
    session = showing("cloth", camera={"target": [-1.07, 1.5, 0], "azimuth": 0})
    scene = session.stage.scene
    pins = scene.rig.sheet.is_pinned.sum()
    session.tick(0, SCREEN, fingers(SLIP_THEN_PINCH[:2]))
    assert scene.rig.sheet.is_pinned.sum() == pins - 1
    session.tick(0, SCREEN, fingers(SLIP_THEN_PINCH[2:]))
    assert scene.rig.sheet.is_pinned.sum() == pins


@pytest.mark.parametrize("effect", ["Scares", "Is ignored"])
def test_a_finger_sweeps_the_boids_or_else_orbits(effect):
    session = showing("boids", values={"pointer": effect})
    scene, camera = session.stage.scene, session.job.camera
    origin, direction = camera.ray(50, 50, *SCREEN)

    def birds_in_line():
        offsets = scene.flock.position.T / scene.flock.radius - origin
        return (np.linalg.norm(np.cross(offsets, direction), axis=1) < 0.2).sum()

    assert birds_in_line() > 20
    session.tick(0, SCREEN, fingers([("down", 1, 0.1), ("move", 1, 0.5)]))
    scene.run_for(1.5)
    is_sweep = effect == "Scares"
    assert (birds_in_line() < 3) == is_sweep
    assert (session.stage.viewpoint == scene.viewpoint) == is_sweep
