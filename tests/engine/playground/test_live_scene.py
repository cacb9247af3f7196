import json
from pathlib import Path

import numpy as np
import pytest

from rasterlab.playground import live_scene
from rasterlab.playground.session import Session

STARTERS = sorted((Path(__file__).parents[3] / "assets/scenes").glob("*.py"))
SCREEN = (80, 60)
HEAD = """import numpy as np, rasterlab as rl
from rasterlab.scenes.base import *
class Mine(FlatScene):
    controls = (Control("red", "Red", "slider", 10, 0, 255, 1),)
    def paint(self, width, height, background):
        return np.full((height, width, 4), (self.values["red"], 0, 0, 255), np.uint8)
"""
SOLID = HEAD.replace("FlatScene", "SolidScene") + (
    "    def models(self): return [rl.Model(rl.shapes.cube(self.values['red'] / 10))]\n"
)


def running(text):
    session = Session()
    session.select("own")
    assert session.use_scene(text), verdict(session)
    session.tick(0.1, SCREEN)
    return session


def verdict(session):
    return json.loads(json.dumps(session.report()))["ownScene"]


@pytest.mark.parametrize("starter", STARTERS, ids=lambda path: path.stem)
def test_starters_move_and_draw_at_both_ends_of_each_slider(starter):
    session = running(starter.read_text("utf-8"))
    first = session.pixels.copy()
    session.tick(0.2, SCREEN)
    assert (session.pixels != first).any()
    for control in session.stage.scene.controls:
        for value in (control.low, control.high, control.default):
            session.set(control.name, value)
            assert session.tick(0.1, SCREEN)["notes"] == []
    assert verdict(session) == {"status": "Running.", "remarks": [], "printed": []}


def test_controls_appear_and_keep_their_values_through_an_edit():
    session = running(HEAD)
    assert session.report()["layout"]["groups"][0]["controls"][0]["label"] == "Red"
    session.set("red", 200)
    session.use_scene(HEAD.replace(", 0, 0, 255)", ", 7, 0, 255)"))
    session.picture()
    assert session.pixels[0, 0].tolist() == [200, 7, 0, 255]
    session.use_scene(HEAD.replace('"slider", 10', '"slider", 30'))
    assert session.stage.scene.values == {"red": 30}


@pytest.mark.parametrize(
    ("text", "line", "cause"),
    [
        (HEAD + "oops(", 7, "SyntaxError"),
        (HEAD + "while True: pass", 7, "loop"),
        (HEAD.replace("self.values[", "self.value["), 6, "Did you mean values?"),
        (HEAD.replace("np.uint8", "float"), 5, "paint must give a (height, width, 4) array"),
        (HEAD.replace("def paint", "def piant"), 5, "needs a method called paint, and has piant"),
        (HEAD.replace("1),)", "1))"), None, "needs a comma"),
        (HEAD.replace('"slider"', '"dial"'), None, "dial"),
        (HEAD.replace("10, 0,", "-1, 0,"), None, "Red"),
        (HEAD + "    def __init__(self): pass", 7, "super().__init__()"),
        (SOLID + "    def models(self): return rl.shapes.cube()", 8, "a list of rl.Model"),
        (SOLID + "    def render_options(self): return {'shadow': 1}", None, "shadow"),
        (SOLID + "    def render_options(self): return {'shading': lambda f: f.u}", 8, "uv"),
        (SOLID + "    featured = ('shade',)", None, "shade"),
        ("x = 1", None, "found none"),
    ],
)
def test_a_faulty_text_names_its_line_and_the_last_good_scene_goes_on(
    monkeypatch, text, line, cause
):
    session = running(HEAD)
    if cause == "loop":
        monkeypatch.setattr(live_scene, "SECONDS_FOR_A_CALL", 0.05)
    assert not session.use_scene(text)
    (remark,) = verdict(session)["remarks"]
    assert (remark["line"], cause in remark["message"]) == (line, True), remark
    session.picture()
    assert session.pixels[0, 0].tolist() == [10, 0, 0, 255]


@pytest.mark.parametrize("method", ["advance(self, s)", "status(self)", "pointer(self, event)"])
@pytest.mark.parametrize("fault", ["raise SystemExit", "while True: pass"])
def test_a_later_fault_stops_the_scene_until_a_control_changes(monkeypatch, method, fault):
    body = f"        if self.values['red'] > 99:\n            {fault}\n        return {{}}"
    session = running(f"{HEAD}    def {method}:\n{body}")
    monkeypatch.setattr(live_scene, "SECONDS_FOR_A_CALL", 0.05)
    session.set("red", 100)
    session.tick(0.1, SCREEN, [{"action": "move", "x": 0.5, "y": 0.5}])
    assert [remark["line"] for remark in verdict(session)["remarks"]] == [9]
    assert not session.report()["isMoving"]
    session.set("red", 50)
    session.tick(0.1, SCREEN)
    assert verdict(session)["status"] == "Running."
    assert session.pixels[0, 0, 0] == 50


def test_a_value_error_from_a_control_is_a_message_and_no_fault():
    session = running(HEAD + "    def set(self, name, value): raise ValueError('too red')")
    with pytest.raises(ValueError, match="too red"):
        session.set("red", 99)
    assert verdict(session)["status"] == "Running."
    session = running(HEAD + "    def set(self, name, value): np.ones(2) + np.ones(3)")
    session.set("red", 99)
    assert verdict(session)["remarks"][0]["line"] == 7


def test_the_end_of_what_it_prints_is_kept():
    session = running(HEAD + "    def advance(self, s): print(s)\nprint('start')")
    assert verdict(session)["printed"] == ["start", "0.1"]
    for _ in range(100):
        session.tick(0.2, SCREEN)
    assert verdict(session)["printed"] == ["0.2"] * 40


def test_a_links_values_and_camera_wait_for_its_code():
    author = running(SOLID)
    author.set("red", 15)
    author.tick(0.2, SCREEN, keys=["ArrowLeft"])
    author.picture()
    visitor = running(HEAD)
    for state in (author.shared, visitor.shared):  # the link, then a reload
        visitor.restore(json.loads(json.dumps(state())))
    assert "once its code runs" in visitor.tick(0, SCREEN)["notes"][0]
    visitor.use_scene(SOLID)
    visitor.picture()
    np.testing.assert_array_equal(visitor.pixels, author.pixels)
