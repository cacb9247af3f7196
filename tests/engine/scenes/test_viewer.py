import json

import numpy as np
import pytest

import rasterlab as rl
from rasterlab import shapes
from rasterlab.playground.opening import OwnModel
from rasterlab.playground.session import Session
from rasterlab.scenes.exhibit import Exhibit
from rasterlab.scenes.model import ModelFile
from rasterlab.world.placement import extent_of, moved_models

SCREEN = (64, 64, 1)


def traveller(*names):
    """A cube that dashes to x = 30 and back in the middle of two seconds, for each name."""
    node = rl.SceneNode(mesh=shapes.cube())
    places = [(0, 0, 0), (0, 0, 0), (30, 0, 0), (0, 0, 0), (0, 0, 0)]
    dash = rl.Channel(node, "translation", [0, 1.01, 1.03, 1.05, 2], places)
    return rl.SceneGraph([node], [rl.Animation([dash], name) for name in names])


def showing(scene, session=None):
    session = session or Session()
    session.show_model(OwnModel(ModelFile("a.glb", "1"), Exhibit(scene)))
    session.tick(0, SCREEN)
    return session


def test_an_animation_loops_at_the_chosen_speed_and_the_model_does_not_spin():
    session = showing(traveller("dash"))
    session.choose("speed", 3.0)
    for _ in range(3):
        session.tick(0.25, SCREEN)
    assert session.stage.scene.values["time"] == pytest.approx(0.25)
    np.testing.assert_array_equal(session.stage.scene.pose, np.eye(4))


def test_the_whole_motion_fills_the_unit_sphere_even_if_its_end_is_brief():
    scene = showing(traveller("dash")).stage.scene
    poses = []
    for seconds in (0, 1.03):
        scene.set("time", seconds)
        poses.append(scene.models())
    bounds, radius = extent_of(poses)
    np.testing.assert_allclose(bounds.mean(axis=0), 0, atol=1e-6)
    assert radius == pytest.approx(1)
    assert bounds[1, 0] > 0.95


@pytest.mark.parametrize("is_chosen", [False, True])
def test_the_floor_stays_under_the_whole_motion(is_chosen):
    session = showing(traveller("dash"))
    session.set("up", "+X")
    if is_chosen:
        session.choose("ground", True)
    floors = []
    for seconds in (0, 1.03):
        session.set("time", seconds)
        session.tick(0, SCREEN)
        floors.append((session.job.options["ground"][0][1], session.job.models[0].bounds[0, 1]))
    (low_floor, low_cube), (high_floor, high_cube) = floors
    assert low_floor == high_floor == pytest.approx(low_cube)
    assert high_cube > 0.8


@pytest.mark.parametrize("is_double_sided", [False, True])
def test_a_back_is_culled_as_its_material_says_until_the_user_chooses(is_double_sided):
    material = rl.Material(is_double_sided=is_double_sided)
    session = showing([rl.Mesh(np.eye(3), [(0, 2, 1)], materials=material)])
    is_culled = session.report()["settings"]["cull"]
    assert session.frame.mask.any() == is_double_sided == (not is_culled)
    session.choose("cull", not is_culled)
    session.tick(0, SCREEN)
    assert session.frame.mask.any() == is_culled


def test_a_single_sided_dome_neither_hides_nor_shades_what_is_in_it():
    ball = shapes.sphere(2)
    dome = rl.Mesh(ball.vertices, ball.faces[:, ::-1], materials=rl.Material(is_double_sided=False))
    session = showing([shapes.cube(), dome])
    shadowed = session.pixels[32, 32].copy()
    session.choose("shadows", False)
    session.tick(0, SCREEN)
    assert session.frame.object_id[32, 32] == 0
    np.testing.assert_allclose(shadowed, session.pixels[32, 32], atol=1)


def test_few_points_are_drawn_large_until_the_user_chooses():
    session = showing([rl.Mesh([(-1, 0, 0), (0, 0, 0), (1, 0, 0)])])
    assert session.frame.mask.sum() == 3 * 8**2
    session.set("point_size", 3)
    session.tick(0, SCREEN)
    assert session.frame.mask.sum() == 3 * 3**2


def test_every_animation_can_be_chosen_whatever_it_is_called():
    session = showing(traveller("", "run", "run", "None"))
    choices = session.stage.control("animation").choices
    assert choices == ("Animation 1", "run", "run (3)", "None (4)", "None")
    session.set("animation", "None")
    session.tick(0.25, SCREEN)
    assert "time" not in [control.name for control in session.stage.scene.offered_controls()]
    assert not np.allclose(session.stage.scene.pose, np.eye(4))


def test_the_moment_is_restored_also_when_the_file_comes_later():
    session = showing(traveller("walk", "run"))
    session.set("animation", "run")
    session.set("time", 1.02)
    session.tick(0, SCREEN)
    state = json.loads(json.dumps(session.report()["state"]))
    later = Session()
    with pytest.warns(UserWarning, match=r"a\.glb"):
        later.restore(state)
    later.tick(0, SCREEN)
    showing(traveller("walk", "run"), later)
    np.testing.assert_array_equal(later.pixels, session.pixels)
    session.restore(state | {"settings": {}})
    assert (session.stage.scene.values, session.report()["isMoving"]) == (state["values"], True)


@pytest.mark.parametrize("size", [0.01, 50])
def test_a_file_s_lamp_lights_it_the_same_at_any_size_and_turn(size):
    wall = rl.SceneNode(mesh=shapes.cube(size).with_materials(rl.Material(specular=0)))
    bulb = rl.PointLight((0, 0, 0), intensity=0.5 * size**2, range=4 * size)
    scene = rl.SceneGraph([wall, rl.SceneNode(light=bulb, translation=(0, 0, 1.5 * size))])
    camera = rl.Camera.orbit((0, 0, 0), 3 * size, 0, 0)
    expected = rl.render(scene, camera, 63, 63, lights=scene.lights).color[31, 31]

    session = showing(scene)
    turn = rl.rotate((0, 1, 0), 90)[:3, :3].tolist()
    view = {"pose": turn, "camera": {"azimuth": 90, "elevation": 0}}
    session.restore(json.loads(json.dumps(session.report()["state"])) | view)
    session.tick(0, SCREEN)
    np.testing.assert_allclose(session.pixels[32, 32], expected, atol=2)


def test_moved_models_keep_their_looks_and_instances():
    places = [rl.translate((x, 0, 0)) for x in (1, 2)]
    models = [rl.Model(shapes.cube(), places, colors="red"), rl.Model(shapes.cube(), name="b")]
    first, second = moved_models(models, rl.scale(3))
    assert first.transforms[:, 0, 3].tolist() == [3, 6]
    assert (first.colors is models[0].colors, second.name) == (True, "b")
    np.testing.assert_allclose(second.bounds, 3 * models[1].bounds)


def test_the_material_grid_is_labelled_where_its_extremes_are():
    session = Session()
    session.restore({"scene": "model", "values": {"sample": "Material grid"}})
    labels = session.tick(0, SCREEN)["labels"]
    assert {(label["u"] > 0.5, label["v"] < 0.5): label["text"] for label in labels} == {
        (False, False): "Roughness 0\nMetallic 0",
        (True, False): "Roughness 1\nMetallic 0",
        (False, True): "Roughness 0\nMetallic 1",
        (True, True): "Roughness 1\nMetallic 1",
    }
