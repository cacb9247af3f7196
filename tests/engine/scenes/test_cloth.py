import numpy as np
import pytest

from rasterlab import fuser
from rasterlab.scenes.base import Pointer
from rasterlab.scenes.cloth import Cloth
from rasterlab.scenes.cloth.rigs import COLUMNS, RIGS, ROWS, SPACING
from rasterlab.scenes.cloth.sheet import GRAVITY, STEPS_PER_SECOND, Conditions, Sheet

VACUUM = Conditions(drag=0.0, skin_drag=0.0)


def run(sheet, seconds, conditions):
    sheet.run(round(seconds * STEPS_PER_SECOND), np.zeros_like(sheet.position), conditions)


def level_sheet(height):
    z, x = np.indices((4, 5)) * 0.05
    return Sheet(np.stack([x, 0 * x + height, z]), 0.05)


def test_free_fall():
    sheet = level_sheet(3)
    run(sheet, 0.5, VACUUM)
    np.testing.assert_allclose(3 - sheet.position[1], GRAVITY * 0.5**2 / 2, rtol=0.003)


def test_terminal_velocity():
    sheet = level_sheet(5)
    run(sheet, 1.5, Conditions(drag=6.0, skin_drag=1.0))
    np.testing.assert_allclose(sheet.velocity[1], -GRAVITY / 7, rtol=0.01)


def test_friction_stops_a_slide_where_coulomb_says():
    sheet = level_sheet(0.012)
    sheet.velocity[0] = 2
    start = sheet.position[0].copy()
    run(sheet, 0.6, VACUUM)
    np.testing.assert_allclose(sheet.position[0] - start, 2**2 / (2 * 0.6 * GRAVITY), rtol=0.01)


def test_a_strip_hangs_as_a_catenary():
    # y = a cosh(x / a) has length 2 a sinh(x / a). The strip starts as a V of that length.
    a, half_span = 0.8, 0.8
    half_length = a * np.sinh(half_span / a)
    along, spacing = np.linspace(-1, 1, 31), half_length / 15
    v_shape = 3 - np.sqrt(half_length**2 - half_span**2) * (1 - np.abs(along))
    points = np.broadcast_arrays(along * half_span, v_shape, np.array([[0], [spacing]]))
    sheet = Sheet(np.stack(points), spacing)
    sheet.is_pinned[[0, 30, 31, 61]] = True
    run(sheet, 2.5, Conditions(drag=0.0, skin_drag=6.0))
    x, y, _ = sheet.position
    np.testing.assert_allclose(y - 3, a * (np.cosh(x / a) - np.cosh(half_span / a)), atol=0.01)


def test_fused_and_plain_agree():
    positions = []
    for is_fused in (True, False):
        with fuser.enabled(is_fused):
            scene = Cloth()
            scene.advance(0.03)
        positions.append(scene.rig.sheet.position)
    np.testing.assert_allclose(*positions, atol=1e-5)


def longest_thread(sheet):
    grid = sheet.position.reshape(3, ROWS, COLUMNS)
    return max(np.linalg.norm(np.diff(grid, axis=axis), axis=0).max() for axis in (1, 2)) / SPACING


def test_it_rests_on_the_ball_and_not_in_it():
    scene = Cloth()
    scene.set("rig", "Dropped on a ball")
    scene.run_for(2)
    centre, radius = scene.rig.conditions.ball
    gaps = np.linalg.norm(scene.rig.sheet.position.T - tuple(centre), axis=1) - radius
    assert 0 < gaps.min() < 0.02


def test_the_grabbed_place_follows_the_pointer():
    scene = Cloth()
    camera = scene.viewpoint.camera(1)

    def send(action, x, y):
        return scene.pointer(Pointer(action, x, y, 400, 400, camera, "left"))

    assert not send("down", 5, 395)
    assert send("down", 280, 150)
    mass, _ = scene.rig.sheet.held
    send("move", 200, 110)
    scene.run_for(0.5)
    origin, direction = camera.ray(200, 110, 400, 400)
    off_the_ray = np.cross(scene.rig.sheet.position[:, mass] - origin, direction)
    assert np.linalg.norm(off_the_ray) < 0.01
    send("up", 200, 110)
    assert scene.rig.sheet.held is None


@pytest.mark.parametrize("rig", RIGS)
def test_it_survives_a_gale_wild_pulls_and_long_pauses(rig):
    scene, random = Cloth(), np.random.default_rng(0)
    scene.set("rig", rig)
    scene.set("wind", 15)
    sheet = scene.rig.sheet
    pins = sheet.position[:, sheet.is_pinned]
    for seconds in [1.0, 0, 1e-4, 3600, 1 / 60] * 10:
        sheet.held = 20 * COLUMNS + 40, random.normal(0, 30, 3)
        scene.advance(seconds)
        assert np.abs(sheet.velocity).max() < 80
    sheet.held = None
    scene.run_for(1)
    assert longest_thread(sheet) < 1.3
    assert sheet.position[1].min() > 0
    np.testing.assert_array_equal(sheet.position[:, sheet.is_pinned], pins)
