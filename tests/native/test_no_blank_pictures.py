"""No control, at either end, may leave a blank picture with no word of why."""

import pytest

import rasterlab as rl
from rasterlab.playground.blank import why_blank
from rasterlab.playground.session import Session
from rasterlab.scenes import SCENES

SCREEN = (96, 72)


def ends_of(control):
    if control.name == "resolution":
        return []
    return {
        "slider": [control.low, control.high],
        "toggle": [False, True],
        "choice": control.choices,
        "color": ["#000000", "#ffffff"],
        "button": [None],
    }.get(control.kind, [])


def is_blank_without_a_word(session):
    picture = session.picture()
    words = picture["notes"] or picture["lesson"]["view"] or picture["lesson"]["walk"]
    return session.pixels[..., :3].std(axis=(0, 1)).max() < 1 and not words


@pytest.fixture(scope="module", params=SCENES)
def session(request):
    session = Session()
    # At this size, plain numpy is quicker than compiling a kernel for every setting.
    settings = {"playing": False, "antialias": "Off", "fused": False}
    session.restore({"scene": request.param, "settings": settings})
    session.stage.scene.run_for(0)
    session.tick(0, SCREEN)
    return session


def test_the_shared_settings(session):
    settings, blank = session.stage.settings, []
    chosen = dict(settings.chosen)
    for control in [c for group in settings.groups() for c in group.controls]:
        for value in ends_of(control):
            session.choose(control.name, value)
            if is_blank_without_a_word(session):
                blank.append((control.name, value))
            settings.chosen = dict(chosen)
            session.reset_view()
    assert blank == []


def test_the_zoom(session):
    for zoom in (1e-6, 1e6):
        session.tick(0, SCREEN, [{"action": "zoom", "x": 0.5, "y": 0.5, "zoom": zoom}])
        assert not is_blank_without_a_word(session), zoom
        session.reset_view()


def test_the_scenes_own_controls(session):
    scene, blank = session.stage.scene, []
    for control in scene.controls:
        for value in ends_of(control):
            if control.kind == "button":
                session.press(control.name)
            else:
                session.set(control.name, value)
            while scene.is_working:
                scene.work()
            for seconds in (0.0, 0.2):
                scene.advance(seconds)
                if is_blank_without_a_word(session):
                    blank.append((control.name, value))
        if control.kind != "button":
            session.set(control.name, control.default)
    assert blank == []


@pytest.mark.parametrize(
    ("state", "cause"),
    [
        ({"scene": "triangle", "camera": {"distance": 0.01}}, "fills the picture"),
        ({"scene": "cube", "camera": {"distance": 60}}, "a few pixels"),
    ],
)
def test_the_words_name_the_cause(state, cause):
    session = Session()
    assert session.tick(0, SCREEN)["notes"] == []
    session.restore(state)
    (note,) = session.tick(0, SCREEN)["notes"]
    assert cause in note


def test_a_model_in_the_colour_of_the_background_is_called_that():
    cube = rl.shapes.cube(materials=rl.Material("#406080"))
    frame = rl.render(cube, None, *SCREEN, shading="unlit", background="#406080")
    assert "colour of the background" in why_blank(frame)
