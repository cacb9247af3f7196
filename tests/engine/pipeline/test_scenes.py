"""Many models, many lights, many layers: none of it may depend on how the work is grouped."""

import numpy as np
import pytest

import rasterlab as rl
from geometry import FRONT, quiet_render, square, srgb_levels
from rasterlab import shapes
from rasterlab.pipeline import joining, rasterize, tiles

pytestmark = pytest.mark.usefixtures("either_path")
OUTPUTS = ("color", "depth", "face_id", "object_id", "normals", "barycentrics")


def jumble(rng):
    image = rng.integers(0, 256, (5, 4, 3), np.uint8)
    makers = [
        lambda: shapes.cube(0.5, materials=rl.Material(rng.random(3))),
        lambda: shapes.sphere(0.3, 6, 4, colors=rng.random((35, 3))),
        lambda: shapes.cube(0.4, materials=rl.Material(texture=image, is_double_sided=False)),
        lambda: shapes.cube(0.6, materials=rl.Material(opacity=0.5)),
        lambda: rl.Lines(rng.normal(0, 0.3, (4, 3)), colors=rng.random((4, 3))),
        lambda: rl.Mesh(rng.normal(0, 0.3, (5, 3)), materials=rl.Material(rng.random(3))),
    ]
    return [
        rl.Model(
            makers[n % len(makers)](),
            rl.translate(rng.uniform(-1, 1, 3))
            @ rl.rotate(rng.normal(size=3), 60)
            @ rl.scale((1, 1, rng.choice([-1, 2]))),
            colors=rng.random(3),
        )
        for n in rng.permutation(24)
    ]


def assert_same(one, other):
    for name in OUTPUTS:
        np.testing.assert_array_equal(getattr(one, name), getattr(other, name), name)


def test_joined_models_equal_models_drawn_one_by_one(monkeypatch):
    joined = quiet_render(jumble(np.random.default_rng(1)), None, 64, 48)
    monkeypatch.setattr(joining, "SMALL_MESH", 0)
    apart = quiet_render(jumble(np.random.default_rng(1)), None, 64, 48)
    assert [len(frame.visibility.render_pass.batches) for frame in (joined, apart)] == [3, 24]
    assert len(np.unique(joined.object_id)) > 18
    assert_same(joined, apart)


@pytest.mark.parametrize("options", [{}, {"wireframe": "overlay", "samples": 2, "ground": True}])
def test_tiles_and_threads_change_no_byte(monkeypatch, options):
    scene = jumble(np.random.default_rng(2))
    whole = quiet_render(scene, None, 64, 48, threads=1, **options)
    monkeypatch.setattr(tiles, "MOST_TILE_SAMPLES", 700)
    monkeypatch.setattr(tiles, "FEWEST_THREAD_SAMPLES", 50)
    monkeypatch.setattr(rasterize, "MOST_LAYER_FRAGMENTS", 24)
    assert_same(whole, quiet_render(scene, None, 64, 48, threads=3, **options))


def test_positions_and_interpolated_values_over_a_whole_scene():
    ball, places = shapes.sphere(0.4, 8, 6), [rl.translate((x, 0.3, 0)) for x in (-0.5, 0.5)]
    frame = quiet_render([square(-1, 0.5), rl.Model(ball, places)], FRONT, 24, 24)
    local = frame.interpolate([square(-1, 0.5).vertices, ball.vertices])
    shifts = np.array([(0, 0, 0), (-0.5, 0.3, 0), (0.5, 0.3, 0), (0, 0, 0)])[frame.object_id]
    assert len(np.unique(frame.object_id)) == 4
    np.testing.assert_allclose(frame.positions, local + shifts, atol=1e-5)
    alone = quiet_render(ball, FRONT, 24, 24)
    np.testing.assert_allclose(
        alone.interpolate(ball.vertices[:, 1]), alone.positions[..., 1], atol=1e-5
    )
    with pytest.raises(ValueError, match="an array for each of 2 meshes, got 1"):
        frame.interpolate([ball.vertices])


def test_geometric_normals_leave_out_the_normal_map():
    frame = quiet_render(square(materials=rl.Material(normal_map=[[(255, 128, 255)]])), FRONT, 2, 2)
    np.testing.assert_allclose(frame.normals[0, 0], (0.5**0.5, 0, 0.5**0.5), atol=1e-3)
    np.testing.assert_allclose(frame.geometric_normals[0, 0], (0, 0, 1), atol=1e-6)


@pytest.mark.parametrize("order", [1, -1])
def test_a_blended_decal_shows_on_the_surface_that_it_lies_in(order):
    decal = shapes.grid(3, 2, 1, materials=rl.Material("red", opacity=0.5))
    scene = [shapes.grid(1, 1, 3, colors="black"), decal]
    camera = rl.Camera.look_at((0.7, 0.9, 1.6), (0, 0, 0))
    color = quiet_render(scene[::order], camera, 60, 60, "unlit", background="black").color
    np.testing.assert_array_equal(color[..., 0] == 188, quiet_render(decal, camera, 60, 60).mask)


@pytest.mark.parametrize("order", [1, -1])
def test_orthographic_depth_keeps_its_digits_beside_something_far_off(order):
    scene = [*[square(0), square(0.01)][::order], square(-1e6)]
    assert (quiet_render(scene, FRONT, 4, 4).object_id == (order == 1)).all()


def test_materials_say_which_backs_are_culled_unless_render_does():
    paints = [rl.Material(is_double_sided=sides) for sides in (False, True)]
    turned = rl.Model(square(materials=paints, material_ids=[0, 1]), rl.rotate((0, 1, 0), 180))
    seen = [
        np.unique(quiet_render(turned, FRONT, 8, 8, cull=c).face_id).tolist()
        for c in (None, False, True)
    ]
    assert seen == [[-1, 1], [0, 1], [-1]]


def test_four_hundred_lamps_add_up():
    places = np.random.default_rng(3).uniform(0.5, 2, (400, 3))
    lamps = [rl.PointLight(place, intensity=0.01) for place in places]
    wall = square(materials=rl.Material(specular=0))
    got = quiet_render(wall, FRONT, 1, 1, lights=lamps, ambient=0).color[0, 0, 0]
    wanted = (0.01 * places[:, 2] / np.linalg.norm(places, axis=1) ** 3).sum()
    assert got == pytest.approx(srgb_levels(wanted), abs=0.6)


def test_a_spot_light_fades_between_its_angles_and_with_its_range():
    spot = rl.SpotLight((0, 0, 1), (0, 0, -1), range=2, inner_angle=15, outer_angle=35)
    wall = square(materials=rl.Material(specular=0))
    got = quiet_render(wall, FRONT, 41, 41, lights=[spot], ambient=0).color[20, :, 0]
    distance = np.hypot((np.arange(41) - 20) * 2 / 41, 1)
    inner, outer = np.cos(np.radians([15, 35]))
    cone = np.clip((1 / distance - outer) / (inner - outer), 0, 1) ** 2
    np.testing.assert_allclose(
        got, srgb_levels(cone * (1 - (distance / 2) ** 4) / distance**3), atol=0.6
    )


@pytest.mark.parametrize(
    "lights",
    [
        [rl.PointLight((-1.5, 0, 1), intensity=9)],
        [rl.SpotLight((-1.5, 0, 1), (1.5, 0, -1), intensity=9, inner_angle=50, outer_angle=55)],
        [rl.PointLight((-1.5, 0, 1), intensity=4), rl.PointLight((-1.5, 0, 1), intensity=5)],
    ],
)
def test_a_lamp_s_shadow_is_the_occluder_s_projection(lights):
    scene = [square(size=2), rl.Model(square(size=0.2), rl.translate((-1, 0, 0.5)))]
    plain, shadowed = (
        quiet_render(scene, FRONT, 100, 100, lights=lights, ambient=0, shadows=on)
        .color[..., 0]
        .astype(int)
        for on in (False, True)
    )
    y, x = abs(np.mgrid[:100, :100] + 0.5 - np.reshape((50, 25), (2, 1, 1))) / 50
    is_wall = np.arange(100) > 10
    assert (shadowed[(np.maximum(x, y) < 0.32) & is_wall] == 0).all()
    assert abs(shadowed - plain)[np.maximum(x, y) > 0.46].max() <= 1
    assert plain[:, 11:].min() > 20


def test_a_shader_can_go_through_the_lights():
    lights = [rl.DirectionalLight((0, 0, -1), "red"), rl.DirectionalLight((0, -3, -4), "lime")]

    def fragment(f):
        return sum(light.color * light.direction.z for light in f.lights)

    assert quiet_render(square(), FRONT, 1, 1, fragment, lights=lights).color.tolist() == [
        [[255, 204, 0, 255]]
    ]
