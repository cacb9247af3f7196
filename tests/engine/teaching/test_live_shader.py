from pathlib import Path

import numpy as np
import pytest

import rasterlab as rl
from rasterlab import fuser, shapes
from rasterlab.playground.teaching import live_shader

EXAMPLES = sorted((Path(__file__).parents[3] / "assets/shaders").glob("*.py"))
RED = "def fragment(f):\n    return 1, 0, 0\n"
needs_fuser = pytest.mark.skipif(not fuser.is_active(), reason="needs the fuser")


def run(session, text):
    session.teaching.use_shader(text)
    return session.picture()["lesson"]["shader"]


@pytest.mark.parametrize("example", EXAMPLES, ids=lambda path: path.stem)
def test_examples_are_fused_and_equal_to_the_library(show, example):
    session = show(fused=True)
    usual = session.pixels
    verdict = run(session, example.read_text())
    assert verdict == {"status": "Running, fused.", "remarks": [], "printed": []}
    shader = rl.Shader.from_source(example.read_bytes())
    frame = session.job.render(shading=shader, uniforms={"pointer": (0.5, 0.5)})
    assert (session.pixels == frame.color).all()
    assert (session.pixels != usual).any()


@pytest.mark.parametrize(
    ("text", "line", "cause"),
    [
        ("def fragment(f):\n    return (1,\n", 2, "SyntaxError"),
        ("def fragment(f):\n    a = 1\n    return oops", 3, "NameError"),
        ("\ndef fragment(f):\n    return 1, 0", 2, "components"),
        ("def vertex(v):\n    return v.colour", 2, "colour"),
        ("x = 1", None, "found none"),
        ("def fragment(f):\n    while True: pass", 2, "loop"),
        ("x = 0\nwhile True: x += 1", 2, "loop"),
        ("x = 0\nx = max(0 for _ in range(2**30) for _ in range(2**30))", 2, "loop"),
        ("def fragment(f):\n    return f.depth / f.depth.max()", 2, "depends on the others"),
    ],
)
def test_a_fault_names_its_line_and_the_last_good_shader_goes_on(
    show, monkeypatch, text, line, cause
):
    session = show()
    run(session, RED)
    if cause == "loop":
        monkeypatch.setattr(live_shader, "TRIAL_SECONDS", 0.05)
    (remark,) = run(session, text)["remarks"]
    assert remark["line"] == line
    assert cause in remark["message"]
    assert session.pixels[36, 48].tolist() == [255, 0, 0, 255]


def test_a_fault_that_comes_later_falls_back_too(show):
    session = show(playing=True)
    run(session, RED)
    assert not run(session, "def fragment(f):\n    assert f.time < 0.1\n    return 1")["remarks"]
    assert session.tick(0.2, (96, 72))["lesson"]["shader"]["remarks"][0]["line"] == 2
    assert session.pixels[36, 48].tolist() == [255, 0, 0, 255]


@needs_fuser
def test_an_untraceable_line_is_named(show):
    verdict = run(
        show(fused=True), "def fragment(f):\n    d = f.depth\n    return np.random.random(len(d))"
    )
    assert [(r["line"], r["severity"]) for r in verdict["remarks"]] == [(3, "warning")]


def test_time_and_pointer_reach_the_shader(show):
    session = show(playing=True)
    run(session, "def fragment(f):\n    return f.time, *f.pointer")
    session.tick(0.2, (96, 72))
    session.choose("playing", False)
    session.tick(0, (96, 72))
    assert session.tick(0.2, (96, 72), [{"action": "move", "x": 0.4, "y": 1}])
    assert session.pixels[36, 48].tolist() == [51, 102, 255, 255]


def test_a_scenes_own_shaders_stay_under_a_vertex_shader(show):
    session = show("terrain")
    usual = session.pixels.astype(int)
    assert not run(session, "def vertex(v):\n    return v.position")["remarks"]
    assert np.abs(session.pixels - usual).mean() < 2


def test_every_input_on_offer_exists():
    def check(letter, inputs):
        assert all(hasattr(inputs, name) for name in live_shader.INPUTS[letter])
        checked.add(letter)
        return inputs.position

    checked = set()
    rl.render(
        shapes.cube(), None, 8, 8, rl.Shader(lambda f: check("f", f), lambda v: check("v", v))
    )
    assert checked == {"f", "v"}


@pytest.mark.parametrize("is_fused", [True, False])
def test_what_a_shader_prints_is_shown_once(show, is_fused):
    session = show(fused=is_fused)
    text = "print('start')\ndef fragment(f):\n    print(*f.resolution, len(f.x))\n    return 1"
    assert run(session, text)["printed"] == ["start", f"96 72 {session.frame.mask.sum()}"]
    assert run(session, "def fragment(f):\n    print('so far')\n    1 / 0")["printed"] == ["so far"]
    text = "def fragment(f):\n    print('n', np.arange(900))\n    return 1"
    assert run(session, text)["printed"] == ["n [  0   1   2 ... 897 898 899]"]
