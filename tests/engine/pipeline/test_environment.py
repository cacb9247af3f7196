"""Environments: where their directions are, how they blur, and the shadows that they cast."""

import pickle

import numpy as np
import pytest

import rasterlab as rl
from geometry import FRONT, linear_light, square, srgb_levels
from rasterlab import fuser, shapes
from reflectance import unit

CHROME = rl.Material(metallic=1, roughness=0)
MATTE = rl.Material(roughness=1, specular_weight=0)


def directions(height, width):
    """As the manual has it: u = 0.5 + atan2(z, x) / 2π, and +y on top."""
    around = ((np.arange(width) + 0.5) / width - 0.5) * 2 * np.pi
    above = (0.5 - (np.arange(height)[:, None] + 0.5) / height) * np.pi
    parts = (
        np.cos(above) * np.cos(around),
        np.sin(above) + 0 * around,
        np.cos(above) * np.sin(around),
    )
    return np.dstack(parts), np.cos(above) * (2 * np.pi**2 / (width * height))


COMPASS = rl.Environment(0.5 + 0.4 * directions(75, 190)[0])
"""Its colour tells the direction."""
SUN = unit((0.5, 0.7, 0.4))
SUNNY = rl.Environment(
    0.1 + 2500.0 * (directions(128, 256)[0] @ SUN > 0.9998)[..., None] * (1, 1, 1)
)


@pytest.fixture(autouse=True)
def _unfused():
    with fuser.enabled(False):
        yield


def ball_under(sky, material, eye=(2, 1, 2), **options):
    """The linear light, normals and the direction to the eye, away from the outline."""
    camera = rl.Camera.orthographic(eye, (0, 0, 0))
    ball = shapes.sphere(materials=material)
    frame = rl.render(ball, camera, 64, 64, environment=sky, tone_map="none", **options)
    inner = frame.normals @ unit(eye) > 0.5
    return linear_light(frame.color[inner, :3] / 255), frame.normals[inner], unit(eye)


@pytest.mark.parametrize("eye", [(2, 1, 2), (-2, -2, 1), (0.1, 3, -0.2)])
def test_a_mirror_shows_the_reflected_direction(eye):
    light, normals, view = ball_under(COMPASS, CHROME, eye)
    reflected = 2 * (normals @ view)[:, None] * normals - view
    np.testing.assert_allclose(light, 0.5 + 0.4 * reflected, atol=0.015)


@pytest.mark.parametrize("material", [MATTE, rl.Material(specular=0)], ids=["physical", "phong"])
def test_a_matte_surface_gets_two_thirds_of_a_gradient(material):
    light, normals, _ = ball_under(COMPASS, material)
    np.testing.assert_allclose(light, 0.5 + 0.4 * normals * 2 / 3, atol=0.007)


@pytest.mark.parametrize(
    ("rotation", "up", "look", "in_sky"),
    [
        (0, (0, 1, 0), (1, 0, 0), (1, 0, 0)),
        (0, (0, 1, 0), (-1, 0.5, 0), (-1, 0.5, 0)),  # on the seam
        (90, (0, 1, 0), (0, 0, -1), (1, 0, 0)),
        (0, (0, 0, 1), (0.2, 0, 1), (0.2, 1, 0)),
        (90, (0, 0, 1), (0, 1, 0), (1, 0, 0)),
        (0, (0, -1, 0), (0.5, -1, 0), (0.5, 1, 0)),
    ],
)
def test_the_background_and_a_mirror_turn_alike(rotation, up, look, in_sky):
    options = {"environment": rl.Environment(COMPASS, 0.5, rotation), "tone_map": "none", "up": up}
    ball, look = shapes.sphere(materials=CHROME), unit(look)
    expected = srgb_levels(0.5 * (0.5 + 0.4 * unit(in_sky)))
    for target in (6 * look, 0 * look):  # away from the ball, then at it
        camera = rl.Camera.look_at(3 * look, target, (0.3, 0.5, 0.8), fov=2)
        frame = rl.render(ball, camera, 3, 3, background="environment", **options)
        np.testing.assert_allclose(frame.color[1, 1, :3], expected, atol=1.5)


@pytest.mark.parametrize("roughness", [0.25, 0.36, 0.64, 1])
def test_a_sun_blurs_into_the_ggx_lobe(roughness):
    towards, areas = directions(128, 256)
    towards, areas = towards.reshape(-1, 3), areas.repeat(256)
    metal = square(materials=rl.Material(metallic=1, roughness=roughness))
    for facing in unit([SUN, (0.6, 0.7, 0.3), (0.8, 0.5, 0.1)]):
        half, alpha = unit(towards + facing) @ facing, roughness**2
        weights = np.maximum(towards @ facing, 0) * areas / (half**2 * (alpha**2 - 1) + 1) ** 2
        expected = weights @ SUNNY.image[..., 0].ravel() / weights.sum()
        camera = rl.Camera.orthographic(3 * facing, (0, 0, 0), height=0.1)
        turned = rl.Model(metal, rl.translate(-3 * facing) @ camera.pose)
        options = {"environment": SUNNY, "tone_map": "none", "exposure": 0.5 / expected}
        got = linear_light(rl.render(turned, camera, 1, 1, **options).color[0, 0, 0] / 255)
        assert got == pytest.approx(0.5, rel=0.07)


def test_shadows_take_away_the_sun_and_leave_the_sky():
    floor = shapes.grid(size=6, materials=MATTE)
    scene = [floor, rl.Model(shapes.sphere(0.5), rl.translate(2 * SUN))]
    camera = rl.Camera.orthographic((0, 5, 0), (0, 0, 0), (0, 0, -1), height=6)
    plain, shadowed = (
        rl.render(scene, camera, 33, 33, environment=SUNNY, tone_map="none", shadows=on).color
        for on in (False, True)
    )
    assert plain[16, 16, 0] > 200
    np.testing.assert_allclose(shadowed[3, 3], plain[3, 3], atol=1)
    np.testing.assert_allclose(shadowed[16, 16, :3], srgb_levels(np.float64(0.1)), atol=2)


@pytest.mark.parametrize("level", [0, 0.5])
def test_an_even_sky_lights_the_same_with_a_ground(level):
    sky = rl.Environment(np.full((1, 1, 3), level))
    np.testing.assert_allclose(ball_under(sky, MATTE, ground=True)[0], level, atol=0.005)


def test_a_blinn_phong_highlight_is_where_the_sun_is_mirrored():
    light, normals, view = ball_under(SUNNY, rl.Material("black", specular=0.5, shininess=60))
    assert normals[light[:, 0].argmax()] @ unit(SUN + view) > 0.995
    power = ((SUNNY.image[..., 0] - 0.1) * directions(128, 256)[1]).sum() / np.pi
    assert light.max() == pytest.approx(0.5 * power, rel=0.4)  # the two lobes differ in shape


def test_it_keeps_its_own_pixels_and_is_prepared_once():
    pixels = np.ones((4, 8, 4))
    pixels[0, :2, 0] = np.inf, -1e-3
    sky = rl.Environment(pixels)
    pixels[:] = 0
    assert sky.image[0, :3, 0].tolist() == [pytest.approx(1e12), 0, 1]
    assert not vars(sky.panorama).keys() - {"image"}
    assert rl.Environment(COMPASS, 2, 30).panorama.levels is COMPASS.panorama.levels
    copy = pickle.loads(pickle.dumps(rl.Environment(COMPASS, rotation=30)))
    assert copy.rotation == 30
    np.testing.assert_array_equal(copy.image, COMPASS.image)


def test_bytes_are_srgb():
    assert rl.Environment(np.full((2, 4, 3), 188, np.uint8)).image == pytest.approx(0.503, abs=1e-3)


def test_a_scene_without_physical_materials_prepares_nothing(monkeypatch):
    monkeypatch.setattr(rl.Environment, "studio", None)
    assert rl.render(square(), FRONT, 4, 4).mask.all()
    assert rl.render(square(materials=CHROME), FRONT, 4, 4, "unlit").mask.all()


@pytest.mark.parametrize("image", [np.ones((4, 8)), np.ones((0, 8, 3)), np.full((2, 4, 3), np.nan)])
def test_a_bad_image_is_refused(image):
    with pytest.raises(ValueError, match=r"^image: wanted"):
        rl.Environment(image)
