"""A link opens on what its author saw, in a window of any shape."""

import json

import pytest

from rasterlab.playground.session import Session

PHONE = (39, 70)


def followed(session, shader=""):
    visitor = Session()
    visitor.restore(json.loads(json.dumps(session.shared())))
    visitor.teaching.use_shader(shader)
    return visitor, visitor.tick(0, PHONE)


def test_the_step_of_slow_motion(show):
    session = show(slow_motion=True)
    session.teaching.seek(700)
    seen = session.picture()["lesson"]["walk"]
    visitor, picture = followed(session)
    assert picture["lesson"]["walk"] == seen
    assert seen["step"] == 700
    assert (visitor.pixels == session.pixels).all()


def test_a_walk_at_its_start_says_why_it_is_empty(show):
    assert "nothing is drawn yet" in show(slow_motion=True).picture()["notes"][0]


def test_the_inspected_pixel(show):
    session = show()
    session.teaching.inspect(0.45, 0.6)
    session.picture()
    visitor, _ = followed(session)
    assert visitor.teaching.findings()["pixel"] == session.teaching.findings()["pixel"]
    assert visitor.teaching.findings()["tables"] == session.teaching.findings()["tables"]
    visitor.teaching.stop_inspecting()
    assert visitor.tick(0, PHONE)["width"] == PHONE[0]


def test_a_shaders_time_and_pointer(show):
    session, shader = show(playing=True), "def fragment(f):\n    return f.time, *f.pointer"
    session.tick(0.2, (96, 72), [{"action": "move", "x": 0.4, "y": 1}])
    session.choose("playing", False)
    assert followed(session, shader)[0].pixels[35, 19].tolist() == [51, 102, 255, 255]


@pytest.mark.parametrize(
    "lesson",
    [3, {"time": "soon"}, {"step": -1}, {"inspected": [1]}, {"size": [1e5, 1e5]}, {"size": [0, 1]}],
)
def test_a_damaged_lesson_is_refused_and_changes_nothing(show, lesson):
    session = show("triangle")
    before = session.shared()
    with pytest.raises(ValueError, match=r"\w"):
        session.restore({"scene": "cube", "lesson": lesson})
    assert session.shared() == before
