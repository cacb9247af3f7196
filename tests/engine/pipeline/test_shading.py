"""Colours, against closed forms."""

import numpy as np
import pytest

import rasterlab as rl
from geometry import FRONT, linear_light, pixel_rays, quiet_render, square, srgb_levels
from rasterlab import shapes
from rasterlab.pipeline.fast_math import to_linear, to_srgb

pytestmark = pytest.mark.usefixtures("either_path")
HEAD_ON = {"lights": [rl.DirectionalLight((0, 0, -1))], "ambient": 0}


def rgb(*arguments, **options):
    return quiet_render(*arguments, **options).color[..., :3].astype(int)


def painted(z=0, size=1, **material):
    return square(z, size, materials=rl.Material(**{"specular": 0, **material}))


def test_the_srgb_curves():
    levels = np.arange(256, dtype=np.float32)
    np.testing.assert_allclose(srgb_levels(to_linear(levels / 255)), levels, atol=0.1)
    np.testing.assert_allclose(255 * to_srgb(linear_light(levels / 255)), levels, atol=0.1)


@pytest.mark.parametrize("filter", ["nearest", "bilinear", "trilinear"])
def test_texels_come_out_as_authored(filter):
    image = np.random.default_rng(1).integers(0, 256, (16, 16, 3), np.uint8)
    for shading in ("unlit", "smooth"):
        got = rgb(painted(texture=image), FRONT, 16, 16, shading, filter=filter, **HEAD_ON)
        np.testing.assert_array_equal(got, image)


@pytest.mark.parametrize("shininess", [1, 12, 300])
def test_blinn_phong_with_several_lights(shininess):
    eye, lamp, sun = np.array([0.5, 0.2, 2]), np.array([-0.4, 0.3, 1]), np.array([0.6, 0, 0.8])
    wall = painted(size=9, color=(0.8, 0.5, 0.2), specular=0.3, shininess=shininess, emission=0.02)
    lights = [rl.PointLight(lamp, (1, 0.5, 1), 0.7), rl.DirectionalLight(-sun, intensity=0.3)]
    got = rgb(wall, rl.Camera.look_at(eye, (0, 0, 0)), 32, 24, lights=lights, ambient=0.1)

    def unit(vectors):
        return vectors / np.linalg.norm(vectors, axis=-1, keepdims=True)

    rays = pixel_rays(eye, (0, 0, 0), 45, 32, 24)
    to_lamp = lamp - (eye - rays * eye[2] / rays[..., 2:])
    lamplight = 0.7 * linear_light((1, 0.5, 1)) / (to_lamp**2).sum(-1, keepdims=True)
    albedo = linear_light((0.8, 0.5, 0.2))
    wanted = 0.02 + 0.1 * albedo
    for toward, light in ((unit(to_lamp), lamplight), (sun, 0.3)):
        highlight = unit(toward - unit(rays))[..., 2:] ** shininess
        wanted = wanted + light * (albedo * toward[..., 2:] + 0.3 * highlight)
    np.testing.assert_allclose(got, srgb_levels(wanted), atol=0.75)


def test_an_orthographic_highlight():
    ball = shapes.sphere(materials=rl.Material("black", specular=1, shininess=4))
    y, x = 1 - (np.mgrid[:20, :20] + 0.5) / 10
    inner = x * x + y * y < 0.8
    got = rgb(ball, FRONT, 20, 20, **HEAD_ON)[inner, 0]
    np.testing.assert_allclose(got, srgb_levels((1 - x * x - y * y)[inner] ** 2), atol=2)


@pytest.mark.parametrize("side", [1, 24], ids=["by pixel", "by face"])
def test_flat_shading_is_lambert(side):
    tilted = rl.Model(painted(size=9, color="white"), rl.rotate((0, 1, 0), 60))
    camera = rl.Camera.look_at((0, 0, 5), (0, 0, 0), fov=10)
    assert (
        rgb(tilted, camera, side, side, "flat", **HEAD_ON) == round(srgb_levels(0.5).item())
    ).all()


@pytest.mark.parametrize(
    ("wrap", "wanted"),
    [
        ("repeat", [0, 240, 0, 240, 0, 240]),
        ("clamp", [0, 0, 0, 240, 240, 240]),
        ("mirror", [240, 0, 0, 240, 240, 0]),
    ],
)
def test_wrapping_scale_and_offset(wrap, wanted):
    texture = rl.Texture([[0, 240]], wrap, scale=(3, 1), offset=(-1, 0))
    others = [
        rl.Material(texture=rl.Texture([[9]], mode)) for mode in ("repeat", "clamp", "mirror")
    ]
    mesh = square(materials=[*others, rl.Material(texture=texture)], material_ids=[3, 3])
    assert rgb(mesh, FRONT, 6, 6, "unlit", filter="bilinear")[0, :, 0].tolist() == wanted


def test_bilinear_weights_apply_in_linear_light():
    mixed = srgb_levels(linear_light(240 / 255) * np.array([0.25, 0.25, 0.75, 0.75]))
    got = rgb(painted(texture=[[0, 240]]), FRONT, 4, 4, "unlit")
    assert got[0, :, 0].tolist() == pytest.approx(mixed, abs=0.7)


def test_mipmaps_average_what_a_pixel_spans():
    checks = painted(texture=255 * (np.indices((128, 128)).sum(axis=0) % 2))
    assert (rgb(checks, FRONT, 7, 7, "unlit") == 188).all()  # half the light, not half of 255
    assert np.ptp(rgb(checks, FRONT, 7, 7, "unlit", filter="bilinear")) > 50
    levels = [
        rgb(checks, FRONT, side, side, lambda f: f.mip_level / 8)[0, 0, 0] for side in (128, 32, 11)
    ]
    np.testing.assert_allclose(np.array(levels) * 8 / 255, [0, 2, np.log2(128 / 11)], atol=0.06)


@pytest.mark.parametrize("shape", [(5, 3), (1, 9), (33, 64)])
def test_a_plain_image_of_any_shape_keeps_its_colour_at_every_level(shape):
    plain = painted(texture=rl.Texture(np.full((*shape, 3), (3, 77, 250)), scale=(3, 3)))
    for side in (1, 5, 17):
        assert (rgb(plain, FRONT, side, side, "unlit") == (3, 77, 250)).all()


def test_a_normal_map_tilts_along_u_and_v():
    tilt = np.array([0.48, -0.6, 0.64])
    frame = quiet_render(painted(normal_map=[[128 + 127 * tilt]]), FRONT, 4, 4)
    np.testing.assert_allclose(frame.normals - tilt, 0, atol=0.01)


def test_cut_outs_show_and_shade_what_is_behind():
    fence = painted(1, color="red", opacity_map=[[0, 255]])
    frame = quiet_render([fence, painted(color="blue")], FRONT, 8, 8, "unlit", filter="nearest")
    assert frame.color[0, [1, 6], :3].tolist() == [[0, 0, 255], [255, 0, 0]]
    assert frame.depth[0, [1, 6]] == pytest.approx([5, 4])


@pytest.mark.parametrize("order", [1, -1])
def test_crossing_panes_blend_in_the_right_order_at_each_pixel(order):
    panes = [
        rl.Model(painted(size=2, color=color, opacity=0.6), rl.rotate((0, 1, 0), angle))
        for color, angle in (("red", 30), ("blue", -30))
    ]
    got = rgb([*panes[::order], painted(-2, color=(0, 1, 0))], FRONT, 8, 8, "unlit")
    red_in_front = srgb_levels([0.6, 0.16, 0.24])
    np.testing.assert_allclose(got[:, :4] - red_in_front, 0, atol=1)
    np.testing.assert_allclose(got[:, 4:] - red_in_front[::-1], 0, atol=1)


def test_each_transparent_layer_counts_once_however_many_there_are():
    def alpha(count):
        panes = rl.Model(painted(opacity=5 / 255), [np.eye(4)] * count)
        return quiet_render(panes, FRONT, 2, 2, background="transparent").color[0, 0, 3]

    for count in (20, 150):
        assert alpha(count) == round(255 * (1 - (250 / 255) ** count))


def test_transparent_backgrounds_have_clean_edges():
    turned = rl.Model(painted(size=0.6, color="#ff8020"), rl.rotate((0, 0, 1), 41))
    color = quiet_render(turned, FRONT, 24, 24, "unlit", samples=4, background="transparent").color
    assert set(color[..., 3].ravel().tolist()) == {0, 64, 128, 191, 255}
    assert (color[color[..., 3] > 0][:, :3] == (255, 128, 32)).all()


def test_a_shadow_falls_where_the_light_is_blocked_and_has_a_soft_edge():
    scene = [painted(color="white"), rl.Model(painted(size=0.25), rl.translate((-0.5, 0, 1)))]
    light = {"lights": [rl.DirectionalLight((1, 0, -1))], "ambient": 0.05}
    got = rgb(scene, FRONT, 200, 200, shadows=True, **light)[..., 0]
    lit, dark = np.round(srgb_levels([0.05 + 0.5**0.5, 0.05]))
    assert (got[80:120, 130:170] == dark).all()
    close_up = rl.Camera.orthographic((0.75, 0, 5), (0.75, 0, 0), height=0.03)
    edge = rgb(scene, close_up, 30, 30, shadows=True, **light)[15, :, 0]
    assert (edge[0], edge[-1]) == (dark, lit)
    assert len(set(edge.tolist())) > 6
    assert (np.diff(edge) >= 0).all()
    got[70:130, 120:180] = lit
    assert (got == lit).all()


def test_a_curved_surface_does_not_shadow_itself():
    plain, shadowed = (rgb(shapes.sphere(), None, 96, 96, shadows=on) for on in (False, True))
    assert abs(plain - shadowed).max() <= 6


def test_the_ground_catches_a_shadow_but_is_no_object():
    options = {"background": "white", "lights": [rl.DirectionalLight((1, -1, 0))]}
    above = rl.Camera.orthographic((0, 5, 0), (0, 0, 0), up=(0, 0, -1), height=4)
    frame = quiet_render(shapes.cube(), above, 40, 40, ground=True, **options)
    assert frame.mask.sum() == 100
    assert frame.color[20, 28, 0] < 140
    assert (frame.color[:, :14] == 255).all()


def test_wireframes_draw_all_edges_or_only_those_in_sight():
    scene = [square(1, 0.85), square(0, 0.45)]
    options = {"background": "black", "line_color": "white"}
    every, in_sight = (
        rgb(scene, FRONT, 20, 20, wireframe=w, **options)[7, :, 0] for w in (True, "hidden")
    )
    assert np.flatnonzero(every > 250).tolist() == [1, 5, 12, 14, 18]
    assert np.flatnonzero(in_sight > 5).tolist() == [1, 12, 18]
    overlay = rgb(scene, FRONT, 20, 20, "unlit", wireframe="overlay", **options)
    assert overlay[7, [1, 5], 0].tolist() == [255, 0xC9]


def test_a_wireframe_leaves_out_the_edges_that_clipping_made():
    floor = rl.Mesh([(-1, -1, -3), (1, -1, -3), (0, -1, 3)], [(0, 1, 2)])
    cut, whole = (
        rgb(
            floor,
            rl.Camera.look_at((0, 0, 0), (0, 0, -1), fov=90, near=near),
            32,
            32,
            wireframe=True,
        )
        for near in (2, 0.1)
    )
    assert (cut != cut[0, 0]).any()
    assert (cut <= whole + 2).all()


def test_a_wireframe_shows_a_face_that_is_edge_on():
    edge_on = rl.Model(square(size=0.5), rl.translate((0, 0.05, 0)) @ rl.rotate((1, 0, 0), 90))
    got = rgb(edge_on, FRONT, 20, 20, wireframe=True, background="black", line_color="white")
    assert np.argwhere(got[..., 0] > 128).tolist() == [[9, x] for x in range(5, 15)]


@pytest.mark.parametrize("floor_is", ["a model", "a turned model", "in the mesh"])
def test_a_vast_floor_keeps_a_small_shadow(floor_is):
    roof, floor = painted(1, 0.25), painted(0, 500, color="white")
    both = rl.Mesh(
        [*roof.vertices, *floor.vertices],
        [*roof.faces, *floor.faces + 4],
        materials=floor.materials,
    )
    turned = rl.Model(floor, rl.rotate((0, 0, 1), 30))
    scene = {"a model": [roof, floor], "a turned model": [roof, turned], "in the mesh": both}[
        floor_is
    ]
    light = {"lights": [rl.DirectionalLight((0.7, 0, -1))], "ambient": 0}
    got = rgb(scene, FRONT, 40, 40, shadows=True, **light)[..., 0]
    assert np.flatnonzero(got[20] < 10).tolist() == list(range(29, 39))


def test_samples_change_only_the_pixels_on_an_edge():
    noise = np.random.default_rng(2).integers(0, 256, (32, 32, 3), np.uint8)
    scene = [painted(size=0.77, texture=noise), painted(1, 9, opacity=0.3)]
    one, four = (rgb(scene, FRONT, 20, 20, samples=n) for n in (1, 4))
    np.testing.assert_allclose(one[3:-3, 3:-3], four[3:-3, 3:-3], atol=1)
    assert (one[2, 3:-3] != four[2, 3:-3]).any()


def test_wholly_clear_texels_are_no_surface_and_no_layer():
    leaves = rl.Model(painted(1, opacity_map=[[0, 255]], alpha_mode="blend"), [np.eye(4)] * 99)
    scene = [leaves, painted(color="blue", opacity=0.999)]
    frame = quiet_render(scene, FRONT, 8, 8, "unlit", filter="nearest")
    assert frame.color[0, [1, 6], :3].tolist() == [[0, 0, 255], [255, 255, 255]]
    assert frame.object_id[0, [1, 6]].tolist() == [99, 0]
