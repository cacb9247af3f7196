"""The radiosity room as the playground drives it."""

from dataclasses import replace

import numpy as np
import pytest

from rasterlab import fuser, scenes
from rasterlab.playground.session import Session
from rasterlab.scenes.radiosity import ALL, BOUNCE, DEPTH, DIRECT, PATCH_VIEW
from rasterlab.scenes.still import render_scene

SIZE = 100
CEILING, LEFT_WALL = (8, 50), (40, 10)


@pytest.fixture(scope="module")
def solved():
    """The scene after a live run, and the brightness of each frame on the way."""
    scene, brightness = scenes.create("radiosity"), []
    while scene.is_moving:
        scene.advance(0.05)
        brightness.append(render_scene(scene, 24, 24).color[..., :3].mean())
    return scene, brightness


@pytest.fixture
def scene(solved):
    scene, _ = solved
    before = dict(scene.values)
    yield scene
    for name, value in before.items():
        if scene.values[name] != value:
            scene.set(name, value)
    scene.run_for(0)


def colors(scene):
    return render_scene(scene, SIZE, SIZE, background="black").color[..., :3].astype(int)


def test_the_light_spreads_over_many_frames_and_then_rests(solved):
    scene, brightness = solved
    assert len(set(brightness)) > 10
    assert brightness[-1] > 2 * brightness[0]
    assert scene.solution.layout.patch_count >= 2000
    assert scene.unshot < 0.01


def test_opened_while_paused_it_is_solved_over_many_frames(scene):
    session = Session()
    session.restore({"scene": "radiosity", "settings": {"playing": False}})
    assert session.tick(0, (24, 24))["notes"] == ["Working out the light\N{HORIZONTAL ELLIPSIS}"]
    assert session.stage.scene.unshot == 1
    while session.report()["isMoving"]:
        picture = session.tick(0, (24, 24))
    assert picture["notes"] == []
    assert abs(colors(session.stage.scene) - colors(scene)).max() <= 1


def test_no_light_reaches_inside_the_boxes(scene):
    layout = scene.solution.layout
    footprints = layout.unlit.areas.sum() * layout.placement.size**2
    assert footprints == pytest.approx(2 * 0.58**2, rel=1e-3)
    assert (layout.other_side == -1).all()


def test_the_ceiling_is_lit_only_by_bounces(scene):
    assert colors(scene)[CEILING].min() > 60
    scene.set("view", DIRECT)
    assert colors(scene)[CEILING].max() == 0
    scene.set("view", BOUNCE)
    assert colors(scene)[CEILING].min() > 60


def test_the_bounces_add_up_to_the_whole(scene):
    solution = scene.solution
    parts = [solution.radiance(shares) for shares in np.eye(len(solution.bounces))]
    np.testing.assert_allclose(sum(parts), solution.radiance(), rtol=1e-4, atol=1e-6)


def test_repainting_a_wall_tints_the_room_even_while_paused(scene):
    before = colors(scene)
    scene.set("left", "#2040ff")
    after = colors(scene)
    assert after[LEFT_WALL].argmax() == 2
    assert after[CEILING][2] > before[CEILING][2]
    assert after[CEILING][0] < before[CEILING][0]


def test_light_is_in_proportion_to_the_lamp(scene):
    before = scene.solution.radiance()
    scene.set("brightness", 2.0)
    scene.run_for(0)
    np.testing.assert_allclose(scene.solution.radiance(), 2 * before, rtol=1e-4)


def test_moving_the_lamp_moves_the_light(scene):
    before = colors(scene)
    scene.set("lamp_x", -1.0)
    assert colors(scene)[25, 10, 0] > before[25, 10, 0] + 30


def test_a_black_lamp_leaves_the_room_dark(scene):
    scene.set("light", "#000000")
    assert colors(scene).max() == 0
    assert "lamp is black" in scene.note()


def test_replay_starts_from_direct_light(scene):
    whole = colors(scene)
    scene.set("view", DIRECT)
    direct = colors(scene)
    scene.set("view", ALL)
    scene.press("replay")
    np.testing.assert_array_equal(colors(scene), direct)
    assert "Press Play" in scene.note()
    scene.run_for(0.15)
    assert scene.is_moving
    assert not scene.note()
    assert colors(scene)[CEILING].max() < whole[CEILING].min()
    scene.run_for(10)
    np.testing.assert_array_equal(colors(scene), whole)


def test_the_z_buffer_view_is_a_function_of_depth(scene):
    scene.set("view", DEPTH)
    frame = render_scene(scene, SIZE, SIZE)
    assert np.corrcoef(frame.depth[frame.mask], frame.color[frame.mask, 0])[0, 1] < -0.999


@pytest.mark.parametrize("view", [ALL, DIRECT, BOUNCE, PATCH_VIEW, DEPTH])
def test_every_view_is_fused_and_has_no_holes(scene, view):
    scene.set("view", view)
    with fuser.fallbacks() as fallbacks:
        frame = render_scene(scene, 301, 301)
    assert fallbacks == []
    assert frame.mask[20:-20, 20:-20].all()


def test_no_black_specks_at_the_foot_of_a_box(scene):
    for azimuth in range(-40, 41, 4):
        view = replace(scene.viewpoint, target=(0, 0, 0), distance=2, azimuth=azimuth, elevation=35)
        frame = render_scene(scene, 500, 400, camera=view.camera(1))
        assert frame.color[..., 0].min() > 0
