import json

import numpy as np
import pytest

import rasterlab as rl
from rasterlab.playground.session import Session
from rasterlab.scenes.still import render_scene
from rasterlab.scenes.transforms import Transforms, diagrams
from rasterlab.scenes.transforms.chain import HEIGHT, WIDTH
from rasterlab.scenes.transforms.house import CORNERS

IDENTITY = "1 0 0 0; 0 1 0 0; 0 0 1 0; 0 0 0 1"
SHEAR = "1 0.123456 0 0; 0 1 0 0; 0 0 1 0; 0 0 0 1"


def scene_with(**values):
    scene = Transforms()
    for name, value in values.items():
        scene.set(name, value)
    return scene


def followed(scene):
    return {name: [float(n) for n in text.split()] for name, text in scene.status().items()}


def test_steps_apply_from_the_top_so_their_order_matters():
    moved_first = scene_with(steps="translate 2 0 0; rotate y 90")
    turned_first = scene_with(steps="rotate y 90; translate 2 0 0")
    assert followed(moved_first)["World"] == [0.5, 1.2, -2, 1]
    assert followed(turned_first)["World"] == [2.5, 1.2, 0, 1]
    assert turned_first.values["M"] == "0 0 1 2; 0 1 0 0; -1 0 0 0; 0 0 0 1"


def test_the_vertex_is_followed_through_every_space():
    scene = scene_with(steps="translate 1 0 0.5", elevation=0, distance=5, fov=90, near=2, far=6)
    assert followed(scene) == {
        "Model": [0, 1.2, 0.5, 1],
        "World": [1, 1.2, 1, 1],
        "View": [1, 1.2, -4, 1],
        "Clip": [0.75, 1.2, 2, 4],
        "NDC": [0.19, 0.3, 0.5],
        "Screen": [190, 84],
    }


def test_a_vertex_behind_the_eye_has_no_place_on_the_screen():
    scene = scene_with(steps="translate 0 0 9", space="Screen")
    assert "w is not above 0" in scene.status()["Screen"]
    assert "None of the house" in scene.note()


@pytest.mark.parametrize("near", [2, 4])
def test_the_lessons_screen_shows_what_the_pipeline_draws(near):
    scene = scene_with(azimuth=25, near=near)
    camera = rl.Camera.orbit((0, 0, 0), 4, 25, 15, near=near, far=6)
    house = rl.Model(diagrams.HOUSE, scene.chain.model)
    wanted = rl.render(house, camera, WIDTH, HEIGHT, "unlit", background=diagrams.SCREEN)
    shown = diagrams.picture_of(scene.chain)
    assert wanted.mask.sum() > 1000
    assert (shown.color != wanted.color).any(axis=2).sum() < 10


def test_the_frustum_has_the_corners_that_trigonometry_gives():
    scene = scene_with(space="View", fov=90, near=1.5, far=3)
    (frustum,) = (m for m in scene.models() if m.mesh.kind == "lines" and len(m.mesh.vertices) == 8)
    to_view = np.linalg.inv(scene.diagram.placing) @ frustum.transforms[0]
    corners = frustum.mesh.vertices @ to_view[:3, :3].T + to_view[:3, 3]
    wanted = [(x * d * 4 / 3, y * d, -d) for x in (-1, 1) for y in (-1, 1) for d in (1.5, 3)]
    np.testing.assert_allclose(corners, wanted, atol=1e-6)


def test_an_edited_matrix_holds_until_it_is_undone_or_its_controls_move():
    scene = scene_with(M=SHEAR, V="1 0 0 0; 0 1 0 0; 0 0 1 -3; 0 0 0 1", fov=60)
    assert followed(scene)["View"] == [0.15, 1.2, -2.5, 1]
    buttons = {control.name for control in scene.offered_controls() if control.kind == "button"}
    assert buttons == {"reset_M", "reset_V"}
    scene.press("reset_M")
    scene.set("distance", 4.0)
    assert scene.values == scene_with(fov=60).values


def test_an_edit_that_a_control_took_over_from_comes_back_even_after_a_reload():
    session, reloaded = Session(), Session()
    session.restore({"scene": "transforms", "values": {"M": SHEAR}})
    session.stage.set("steps", "scale 2 2 2")
    reloaded.restore(json.loads(json.dumps(session.report()["state"])))
    reloaded.stage.set("M", IDENTITY)
    for wanted in SHEAR, IDENTITY:
        reloaded.press("recall_M")
        assert reloaded.stage.scene.values["M"] == wanted


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("steps", "shear 1 2 3", "wanted translate"),
        ("steps", "rotate w 3", "wanted translate"),
        ("steps", "scale 1 nan 1", "scale"),
        ("steps", "scale 1 1 1;" * 9, "at most 8"),
        ("P", "1 2 3", "four rows of four"),
        ("P", IDENTITY.replace("1", "one"), "wanted numbers"),
        ("P", IDENTITY.replace("1", "1e300"), "P"),
        ("M", "1 0 0 0; 0 1 0 0; 0 0 1 0; 1 2 3 1", "last row"),
    ],
)
def test_bad_text_is_refused_and_changes_nothing(name, text, message):
    scene = Transforms()
    with pytest.raises(ValueError, match=message):
        scene.set(name, text)
    assert scene.values == Transforms().values


@pytest.mark.parametrize("space", diagrams.SPACES)
def test_any_matrices_can_be_drawn(space):
    random, scene = np.random.default_rng(0), scene_with(space=space)
    for _ in range(8):
        for name in "MVP":
            rows = random.choice([0, 0, 0, 1, -1, 0.001, 1000], (4, 4))
            rows[3] = rows[3] if name == "P" else (0, 0, 0, 1)
            scene.set(name, ";".join(" ".join(map(str, row)) for row in rows))
        scene.set("vertex", random.integers(len(CORNERS)))
        scene.advance(0.4)
        assert render_scene(scene, 48, 36).mask.any()


@pytest.mark.parametrize("edits", [{}, {"M": SHEAR}])
def test_a_link_opens_on_the_same_numbers_and_picture(edits):
    session, other = Session(), Session()
    session.select("transforms")
    for name, value in {"steps": "rotate x 33; scale 1 2 1", "azimuth": 70, **edits}.items():
        session.set(name, value)
    session.tick(0.25, (120, 90))
    other.restore(json.loads(json.dumps(session.shared(), sort_keys=True)))
    other.tick(0, (120, 90))
    assert other.report()["state"] == session.report()["state"]
    np.testing.assert_array_equal(
        other.stage.scene.chain.to_clip, session.stage.scene.chain.to_clip
    )
    np.testing.assert_array_equal(other.pixels, session.pixels)
