"""Physically based shading, against closed forms and the conservation of energy."""

import numpy as np
import pytest

import rasterlab as rl
from geometry import FRONT, linear_light, square, srgb_levels
from rasterlab import fuser, shapes
from rasterlab.pipeline.split_sum import albedo_table
from reflectance import khronos_neutral, schlick, single_bounce_albedo, specular_brdf, unit

NORMAL = np.array([0, 0, 1.0])
COLOR = (0.8, 0.5, 0.2)
BASE = linear_light(np.array(COLOR))
GREY_SKY = rl.Environment(np.full((4, 8, 3), 0.5))
HALF = 188
"""The level of a linear 0.5."""


@pytest.fixture(autouse=True)
def _unfused():
    """Compiling would take most of the time. One test shows that it changes no byte."""
    with fuser.enabled(False):
        yield


def seen(material, view=NORMAL, behind=(), **options):
    """The levels at the middle of a square that faces +z."""
    camera = rl.Camera.orthographic(np.multiply(view, 3), (0, 0, 0), height=0.1)
    scene = [square(materials=material), *behind]
    return rl.render(scene, camera, 3, 3, **{"tone_map": "none", **options}).color[1, 1, :3]


def assert_light(levels, light, tolerance=0.7):
    np.testing.assert_allclose(levels, srgb_levels(np.minimum(light, 1)), atol=tolerance)


def sun(towards, intensity=1):
    return {"lights": [rl.DirectionalLight(-towards, intensity=intensity)], "ambient": 0}


@pytest.mark.parametrize(
    "material",
    [
        {"metallic": 0},
        {"metallic": 1},
        {"metallic": 0.5, "ior": 2.2, "specular_weight": 0.6},
        {"metallic": 1, "clearcoat": 1, "clearcoat_roughness": 0.3},
        {"transmission": 0.7},
    ],
    ids=str,
)
def test_white_furnace(material):
    """What absorbs no light can't be seen against an even sky, at any roughness or angle."""
    ball = shapes.sphere(0.45, 24, 12)
    balls = [
        rl.Model(ball.with_materials(rl.Material(roughness=r, **material)), rl.translate((x, 0, 0)))
        for x, r in enumerate((0, 0.2, 0.5, 0.8, 1), -2)
    ]
    options = {"environment": GREY_SKY, "background": "environment", "tone_map": "none"}
    frame = rl.render(balls, FRONT, 200, 40, **options)
    assert frame.mask.sum() > 1000
    np.testing.assert_allclose(frame.color[..., :3], HALF, atol=1)


@pytest.mark.parametrize("seed", range(8))
def test_a_light_on_any_material(seed):
    random = np.random.default_rng(seed)
    view, light = unit(random.uniform((-0.8, -0.8, 0.5), (0.8, 0.8, 1), (2, 3)))
    metallic, weight, coat = random.choice([0, 0.4, 1], 3)
    roughness, coat_roughness = random.uniform(0.25, 1, 2)
    ior, tint = random.uniform(1, 2.5), random.uniform(0, 3, 3)
    material = rl.Material(
        COLOR,
        metallic=metallic,
        roughness=roughness,
        ior=ior,
        specular_weight=weight,
        specular_tint=tint,
        clearcoat=coat,
        clearcoat_roughness=coat_roughness,
        emission=0.03,
    )

    mirrors, v_h = specular_brdf(roughness, NORMAL, view, light), unit(view + light) @ view
    fresnel = weight * schlick(np.minimum(((ior - 1) / (ior + 1)) ** 2 * tint, 1), v_h)
    dielectric = (1 - fresnel.max()) * BASE / np.pi + fresnel * mirrors
    lost = (1 - single_bounce_albedo(roughness, view)) * (BASE + (1 - BASE) / 21)
    metal = schlick(BASE, v_h) * mirrors / (1 - lost)
    irradiance = 0.6 * np.pi * light[2]
    base = (dielectric * (1 - metallic) + metal * metallic) * irradiance + 0.03
    varnish = specular_brdf(coat_roughness, NORMAL, view, light) * irradiance
    share = coat * schlick(0.04, view[2])
    assert_light(seen(material, view, **sun(light, 0.6)), base * (1 - share) + varnish * share)


def test_intensity_1_shows_a_matte_surface_in_its_own_colour():
    matte = rl.Material(COLOR, roughness=1, specular_weight=0)
    for light in (sun(NORMAL), {"lights": [], "ambient": 1}):
        assert_light(seen(matte, **light), BASE)
    assert_light(seen(matte, environment=rl.Environment(GREY_SKY, intensity=2)), BASE)


@pytest.mark.parametrize(("row", "column"), [(8, 32), (16, 16), (16, 4), (32, 8), (32, 32)])
def test_the_albedo_table_against_a_plain_sum(row, column):
    view = np.array([np.sqrt(1 - (column / 32) ** 2), 0, column / 32])
    scale, bias = albedo_table()[33 * row + column]
    for f0 in (0.04, 1):
        expected = single_bounce_albedo(row / 32, view, f0)
        assert f0 * scale + bias == pytest.approx(expected, abs=0.006)


@pytest.mark.parametrize(
    ("slot", "texel", "mapped", "plain"),
    [
        ("metallic_roughness_map", (0, 102, 204), {}, {"roughness": 0.4, "metallic": 0.8}),
        ("specular_weight_map", (255, 255, 255, 51), {}, {"specular_weight": 0.2}),
        ("specular_tint_map", (255, 188, 0), {}, {"specular_tint": (1, 0.503, 0)}),
        ("emission_map", (0, 188, 255), {"emission": 0.5}, {"emission": (0, 0.251, 0.5)}),
        ("clearcoat_map", (51, 0, 0), {"clearcoat": 1}, {"clearcoat": 0.2}),
        ("clearcoat_roughness_map", (0, 102, 0), {}, {"clearcoat_roughness": 0.1}),
        ("transmission_map", (102, 0, 0), {"transmission": 1}, {"transmission": 0.4}),
    ],
)
def test_each_map_scales_its_value_by_its_own_channel(slot, texel, mapped, plain):
    common = {"roughness": 0.3, "clearcoat": 0.6, "clearcoat_roughness": 0.25}
    mapped = common | ({"roughness": 1} if "metallic" in plain else {}) | mapped
    light = sun(NORMAL, 0.1)
    got = seen(rl.Material(COLOR, **mapped, **{slot: np.uint8([[texel]])}), **light)
    np.testing.assert_allclose(got, seen(rl.Material(COLOR, **common | plain), **light), atol=1)
    assert np.abs(got.astype(int) - seen(rl.Material(COLOR, **mapped), **light)).max() > 5


def test_occlusion_dims_the_sky_and_not_the_lights():
    matte = {"roughness": 1, "specular_weight": 0}
    material = rl.Material(**matte, occlusion_map=[[0.2]], occlusion_strength=0.5)
    assert_light(seen(material, environment=GREY_SKY, **sun(NORMAL, 0.25)), [0.5 * 0.6 + 0.25] * 3)


def test_the_clearcoat_has_normals_of_its_own():
    black = {"specular_weight": 0, "clearcoat": 1, "clearcoat_roughness": 0.3}
    tilted, light = unit((0.3, 0, 1)), sun(unit((0.6, 0, 0.91)), 0.1)
    bumps = [[(128 + 127 * tilted) / 255]]
    assert seen(rl.Material("black", **black, clearcoat_normal_map=bumps), **light).min() > 90
    assert seen(rl.Material("black", **black, normal_map=bumps), **light).max() < 10


@pytest.mark.parametrize("mode", [None, "opaque", "mask", "blend"])
def test_glass_tints_each_channel_of_what_is_behind(mode):
    opacity = 1 if mode is None else 0.75
    glass = rl.Material(COLOR, transmission=1, roughness=0, alpha_mode=mode, opacity=opacity)
    wall = square(-1, materials=rl.Material(is_unlit=True))
    alpha = opacity if mode == "blend" else 1
    got = seen(glass, behind=[wall], lights=[], ambient=0)
    assert_light(got, 0.96 * BASE * alpha + (1 - alpha))


def test_clear_glass_has_depth_but_no_shadow_and_shows_through_shaders():
    pane = square(1, 0.3, materials=rl.Material(transmission=1, roughness=0))
    light = sun(unit((1, 0, 1)))
    plain = rl.render([square(size=2), pane], FRONT, 32, 32, **light)
    shadowed = rl.render([square(size=2), pane], FRONT, 32, 32, shadows=True, **light)
    np.testing.assert_array_equal(shadowed.color, plain.color)
    assert plain.object_id[16, 16] == 1
    shaded = rl.render([square(size=2), pane], FRONT, 32, 32, lambda f: f.lit, **light)
    np.testing.assert_allclose(shaded.color, plain.color, atol=1)


def test_glass_is_see_through_on_a_transparent_background():
    pane = square(materials=rl.Material(transmission=1, roughness=0))
    options = {"environment": GREY_SKY, "background": "transparent"}
    assert rl.render(pane, FRONT, 3, 3, **options).color[1, 1, 3] == round(0.04 * 255)

    pane = square(materials=rl.Material(COLOR, transmission=1, roughness=0))
    *rgb, alpha = (
        rl.render(
            pane, FRONT, 3, 3, lights=[], ambient=0, tone_map="none", background="transparent"
        ).color[1, 1]
        / 255
    )
    over_white = linear_light(np.array(rgb)) * alpha + 1 - alpha
    np.testing.assert_allclose(over_white, 0.96 * BASE, atol=0.01)


@pytest.mark.parametrize("light", [(0.02, 0.3, 0.6), (0.5, 0.5, 0.2), (3, 1, 0.4), (40, 30, 9)])
def test_tone_curves(light):
    glow = rl.Material("black", emission=light, roughness=1)
    dark = {"lights": [], "ambient": 0}
    assert_light(seen(glow, tone_map=None, **dark), khronos_neutral(np.array(light)))
    assert_light(seen(glow, exposure=0.25, **dark), np.array(light) / 4)
    exposed = seen(glow, tone_map="neutral", exposure=2, **dark)
    assert_light(exposed, khronos_neutral(2 * np.array(light)))


def test_aces_maps_its_middle_grey():
    glow = rl.Material("black", emission=0.18 * 0.6)
    got = seen(glow, tone_map="aces", lights=[], ambient=0)
    assert_light(got, [0.1056] * 3)  # the reference transform gives about 0.10


def test_what_is_unlit_stays_as_authored():
    scene = [
        square(size=0.3, materials=rl.Material("#c86432", is_unlit=True, metallic=1)),
        rl.Lines([(-1, 0.75, 0), (1, 0.75, 0)], colors="#fff0a0", width=6),
    ]
    options = {"environment": GREY_SKY, "tone_map": "aces", "exposure": 3, "background": "#123456"}
    color = rl.render(scene, FRONT, 32, 32, **options).color[..., :3]
    assert [color[row, 16].tobytes().hex() for row in (16, 4, 30)] == ["c86432", "fff0a0", "123456"]


@pytest.mark.parametrize("shading", ["smooth", "flat"])
@pytest.mark.parametrize("maps", [{}, {"normal_map": [[(0.6, 0.5, 1)]], "transmission": 0.5}])
def test_blinn_phong_is_untouched_by_a_physical_neighbour(shading, maps):
    left = rl.Model(shapes.sphere(0.45, 16, 8), rl.translate((-0.5, 0, 0)))
    ball = shapes.sphere(0.45, 16, 8, materials=rl.Material(COLOR, metallic=0.5, **maps))
    right = rl.Model(ball, rl.translate((0.5, 0, 0)))
    both, *alone = (
        rl.render(scene, FRONT, 64, 64, shading).color for scene in ([left, right], left, right)
    )
    np.testing.assert_array_equal(both[:, :32], alone[0][:, :32])
    np.testing.assert_allclose(both[:, 32:], alone[1][:, 32:], atol=1)


def test_the_studio_stands_in_for_the_default_ambient_light():
    chrome = rl.Material(metallic=1, roughness=0)
    assert seen(chrome, lights=[]).min() > 150
    assert not seen(chrome, lights=[], ambient=0).any()
    assert_light(seen(chrome, lights=[], ambient=0.5), [0.5] * 3)


def test_light_in_a_shader_is_the_same_material_in_another_colour():
    def ball(color):
        return shapes.sphere(materials=rl.Material(color, metallic=0.7, roughness=0.3))

    repainted = rl.render(ball("blue"), FRONT, 24, 24, lambda f: f.light(COLOR))
    np.testing.assert_allclose(repainted.color, rl.render(ball(COLOR), FRONT, 24, 24).color, atol=1)


@pytest.mark.parametrize("is_orthographic", [False, True])
def test_fused_gives_numpys_bytes(is_orthographic):
    random = np.random.default_rng(2)
    slots = ("texture", "normal_map", "metallic_roughness_map", "specular_tint_map", "emission_map")
    maps = {slot: random.uniform(0.3, 1, (16, 16, 3)) for slot in slots}
    everything = rl.Material(**maps, emission=0.1, clearcoat=0.5, transmission=0.4)
    scene = [shapes.torus(materials=everything), shapes.sphere(0.3), shapes.cube(0.45)]
    camera = rl.Camera.framing(scene, 1, orthographic=is_orthographic)
    sky = rl.Environment(random.uniform(0, 1.5, (16, 32, 3)) ** 4, rotation=40)
    options = {"shading": "flat", "tone_map": "aces"}
    if not is_orthographic:
        options = {"environment": sky, "ground": True, "lights": [rl.PointLight((1, 2, 1))]}
    plain = rl.render(scene, camera, 48, 48, background="environment", **options)
    with fuser.enabled(True):
        fused = rl.render(scene, camera, 48, 48, background="environment", **options)
    assert fused.fallbacks == []
    np.testing.assert_array_equal(fused.color, plain.color)


@pytest.mark.parametrize(
    ("options", "kind"),
    [
        ({"tone_map": "filmic"}, ValueError),
        ({"exposure": 0}, ValueError),
        ({"exposure": float("nan")}, ValueError),
        ({"environment": np.ones((4, 8, 3))}, TypeError),
    ],
)
def test_a_bad_argument_is_named(options, kind):
    with pytest.raises(kind, match=f"^{next(iter(options))}: wanted"):
        rl.render(square(), **options)
