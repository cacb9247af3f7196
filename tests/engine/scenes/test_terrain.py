from dataclasses import replace

import numpy as np
import pytest

import rasterlab as rl
from rasterlab.playground.session import Session
from rasterlab.scenes.base import Viewpoint
from rasterlab.scenes.picking import first_hit
from rasterlab.scenes.still import render_scene
from rasterlab.scenes.terrain import PACE, REACH, Terrain
from rasterlab.scenes.terrain.land import SIDE, SUN, doubled, sunlit
from rasterlab.scenes.terrain.limits import FARTHEST


def test_doubling_a_map_follows_a_smooth_wave():
    def wave(size):
        z, x = np.indices((size, size)) * 2 * np.pi / size
        return np.sin(z + 1) * np.cos(2 * x)

    np.testing.assert_allclose(doubled(wave(32)), wave(64), atol=1e-3)


def test_a_wall_casts_a_shadow_as_long_as_trigonometry_says():
    height = np.zeros((512, 512), np.float32)
    height[96:104] = 4
    shaded_rows = (sunlit(height)[104:, 7] < 1).sum()
    assert shaded_rows * SIDE / 512 == pytest.approx(4 * -SUN[2] / SUN[1], rel=0.05)
    assert (sunlit(height)[:104] == 1).all()


@pytest.mark.parametrize("seed", range(3))
def test_the_lowest_flight_stays_over_the_river(seed):
    scene = Terrain(seed)
    for _ in range(100):
        scene.advance(0.26)
        x, _, z = np.rint(scene.place()).astype(int)
        assert scene.height[z % SIDE, np.arange(x - 1, x + 2) % SIDE].max() == 0


def picture(scene, **options):
    frame = render_scene(scene, 160, 100, **options)
    assert not frame.fallbacks
    return frame


def test_nothing_jumps_when_the_land_moves_on_a_cell_or_starts_over():
    scene = Terrain()
    for flown in (20.5, SIDE):
        scene.flown = flown - 1e-3
        before = picture(scene).color.astype(int)
        scene.advance(2e-3 / PACE)
        assert (np.abs(picture(scene).color - before) > 6).mean() < 0.002


def test_the_rim_of_the_land_is_lost_in_fog():
    scene = Terrain()
    camera = rl.Camera.look_at((0, 30, 0), (0, 0, -40), fov=70)
    frame = picture(scene, camera=camera)
    land, _, sky = scene.models()
    is_far = np.linalg.norm(land.mesh.vertices[:, [0, 2]], axis=1) >= REACH - 0.5
    is_rim = (frame.object_id == 0) & is_far[land.mesh.faces].all(axis=1)[frame.face_id]
    assert is_rim.sum() > 5
    only_sky = rl.render(sky, camera, 160, 100).color.astype(int)
    assert np.abs(frame.color - only_sky)[is_rim].max() <= 1


def test_depth_agrees_with_the_heights_where_the_near_plane_cuts_the_land():
    scene = Terrain()
    scene.set("altitude", 1.5)
    scene.advance(3600.3)
    camera = rl.Camera.look_at((0, -1.3, 0), (0, -1.8, -1), fov=60, near=0.1)
    frame = picture(scene, camera=camera)
    assert (frame.object_id[60:] == 0).all()
    for x in (5, 80, 150):
        _, direction = camera.ray(x + 0.5, 95.5, 160, 100)
        to_the_water = 0.2 / -direction[1]
        assert frame.depth[95, x] == pytest.approx(
            to_the_water * -direction @ camera.view[2, :3], 1e-3
        )


def test_mipmaps_bring_the_picture_nearer_to_a_supersampled_one():
    scene = Terrain()
    camera = rl.Camera.look_at((0, 60, 1), (0, 0, 0))
    fine = render_scene(scene, 480, 480, camera=camera, filter="nearest").color
    truth = fine.reshape(60, 8, 60, 8, 4).mean(axis=(1, 3))

    def error(filter):
        return np.abs(
            render_scene(scene, 60, 60, camera=camera, filter=filter).color - truth
        ).mean()

    assert error("trilinear") < 0.7 * error("nearest")


def steered(camera, values=None, **settings):
    session = Session()
    state = {"settings": {"playing": False, **settings}, "camera": camera, "values": values or {}}
    session.restore({"scene": "terrain", **state})
    session.tick(0, (80, 60))
    return session


def test_the_camera_stays_above_the_land_and_within_sight_of_it():
    random, session = np.random.default_rng(0), steered({}, values={"altitude": 1.5})
    scene = session.stage.scene
    for _ in range(40):
        scene.advance(random.uniform(0, 9))
        target = tuple(random.normal(size=3) * random.choice([0, 5, 500]))
        angles = random.uniform(0, 360), random.uniform(-89, 20)
        session.stage.viewpoint = Viewpoint(target, 10 ** random.uniform(0, 4), *angles)
        eye = session.stage.job(scene, *random.permutation([40, 90]), True).camera.eye
        land = scene.models()[0]
        below = first_hit(land.mesh, eye - land.transforms[0, :3, 3], np.array([0.0, -1, 0]))
        assert below is not None


@pytest.mark.parametrize("altitude", [1.5, 20])
@pytest.mark.parametrize(
    ("camera", "fog", "projection"),
    [({}, 1, "Perspective"), ({}, 0, "Orthographic"), ({"distance": 1e4}, 0, "Perspective")],
)
def test_land_shows_in_full_fog_in_parallel_and_from_afar(camera, fog, projection, altitude):
    session = steered(camera, values={"fog": fog, "altitude": altitude}, projection=projection)
    only_sky = replace(session.job, models=session.job.models[2:]).render().color
    assert (np.abs(session.pixels - only_sky.astype(int)).max(axis=2) > 10).mean() > 0.08


def test_zooming_back_from_the_limit_takes_effect_at_once():
    session = steered({})
    for zoom in (1e-3, 2):
        session.tick(0, (80, 60), [{"action": "zoom", "x": 0.5, "y": 0.5, "zoom": zoom}])
    assert session.stage.viewpoint.distance == pytest.approx(FARTHEST / 2)
