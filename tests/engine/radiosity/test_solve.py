"""Whole solutions: energy, leaks, cracks, and models as they really come."""

import tracemalloc

import numpy as np
import pytest

import rasterlab as rl
from rasterlab import fuser, radiosity, shapes
from rasterlab.radiosity import meshing
from rasterlab.radiosity.triangles import TriangleSoup
from rooms import (
    GREY,
    GREY_REFLECTANCE,
    LAMP,
    box,
    lit_room,
    mean_radiances,
    model,
    points_of,
    square,
    to_a_wall,
)

QUICK = {"patches": 150, "resolution": 32, "lamp_samples": 16}
BOX = box(0.7, (0.2, -0.65, 0), 25)
INSIDE = rl.Camera.look_at((-0.3, 0.2, 0.95), (0.1, -0.4, 0), fov=90)


def picture(mesh, camera=INSIDE, size=96):
    return rl.render(mesh, camera, size, size, shading="unlit")


@pytest.fixture(scope="module")
def furnished():
    return radiosity.solved(lit_room((BOX, GREY)), patches=600, resolution=48, lamp_samples=32)


@pytest.mark.parametrize("level", [0.5, 0.95])
@pytest.mark.parametrize("winding", [1, -1])
def test_furnace(level, winding):
    glowing = rl.Material((level,) * 3, emission=(1, 2, 3))
    mesh = model((box(2)[:, ::winding], glowing), (box(0.5, (0.2, 0, 0), 25), glowing))
    reflectance = ((level + 0.055) / 1.055) ** 2.4
    solution = radiosity.solved(mesh, **QUICK)
    shining = solution.layout.emits[solution.skin.tile]
    assert solution.skin.areas[shining].sum() * 12 == pytest.approx(24 + 1.5)
    np.testing.assert_allclose(
        solution.radiance()[shining] / (1, 2, 3), 1 / (1 - reflectance), 0.01
    )


def test_a_closed_room_absorbs_all_that_its_lamp_gives(furnished):
    is_grey = ~np.isin(furnished.skin.face, [12, 13])
    areas = furnished.skin.areas[is_grey] * furnished.layout.placement.size**2
    absorbed = areas @ furnished.radiance()[is_grey] * (1 / GREY_REFLECTANCE - 1)
    # The black lamp takes back about its share of the room's area.
    assert absorbed == pytest.approx([20 * 0.16 * (1 - 0.16 / 26)] * 3, rel=0.015)


def test_a_white_room_still_settles():
    solution = radiosity.solved(lit_room(walls=rl.Material("white")), **QUICK)
    assert solution.unshot[-1] < 1e-3


def distances_from_box(points):
    """Negative under it."""
    local = (points - (0.2, 0, 0)) @ rl.rotate((0, 1, 0), 25)[:3, :3]
    return np.maximum(abs(local[:, 0]), abs(local[:, 2])) - 0.35


def test_no_light_leaks_under_a_box():
    lit = radiosity.solve(lit_room((BOX, GREY)), **QUICK)
    centres = lit.vertices[lit.faces].mean(axis=1)
    on_floor, brightest = centres[:, 1] < -0.9999, lit.colors[lit.faces].max(axis=(1, 2))
    assert brightest[on_floor & (distances_from_box(centres) < -1e-3)].max() == 0
    assert brightest[on_floor & (distances_from_box(centres) > 1e-3)].min() > 0.1


def test_no_shadow_leaks_out_from_under_a_box():
    """In a furnace nothing may be darker than anything else, however near the box it is."""
    glowing = rl.Material("#bcbcbc", emission=1)
    solution = radiosity.solved(model((box(2)[:, ::-1], glowing), (BOX, glowing)), **QUICK)
    points = points_of(solution)
    centres = points[solution.skin.of_corner].mean(axis=1)
    outside = solution.skin.of_corner[(centres[:, 1] < -0.9999) & (distances_from_box(centres) > 0)]
    assert distances_from_box(points[outside.ravel()]).min() < 1e-3
    np.testing.assert_allclose(solution.radiance()[outside], 1 / (1 - GREY_REFLECTANCE), 0.01)


@pytest.mark.parametrize("x", [0.5, 0.53])
def test_a_thin_partition_keeps_the_next_room_dark(x):
    lit = radiosity.solve(lit_room((square((x, -1, -1), (0, 2, 0), (0, 0, 2)), GREY)), **QUICK)
    beyond = lit.vertices[lit.faces].mean(axis=1)[:, 0] > x + 1e-3
    assert lit.colors[lit.faces[beyond]].max() == 0


def test_each_side_of_a_panel_has_its_own_light():
    panel = square((-0.5, 0, -0.5), (1, 0, 0), (0, 0, 1))
    lit = radiosity.solve(lit_room((panel, GREY)), **QUICK)
    above, below = (
        picture(lit, rl.Camera.look_at((0, y, 0.01), (0, 0, 0), fov=30), 8).color[..., 0]
        for y in (0.8, -0.8)
    )
    assert above.min() > 2 * int(below.max()) > 0


def test_neighbours_on_a_wall_share_their_colours(furnished):
    points, radiance = points_of(furnished), furnished.radiance()
    on_wall = np.isin(furnished.skin.face, [0, 1])
    _, first, place = np.unique(points[on_wall], axis=0, return_index=True, return_inverse=True)
    assert len(first) < on_wall.sum()
    np.testing.assert_array_equal(radiance[on_wall], radiance[on_wall][first][place.ravel()])


def test_bounced_light_has_no_stripes(furnished):
    """Away from the lamp the ceiling is smooth, so a polynomial fits it closely."""
    x, y, z = points_of(furnished).T
    chosen = (y > 0.9999) & (x < -0.4) & (x > -0.8) & (abs(z) < 0.8)
    terms = np.polynomial.polynomial.polyvander2d(x[chosen], z[chosen], (3, 4))
    light = furnished.radiance()[chosen, 0]
    assert abs(terms @ np.linalg.lstsq(terms, light)[0] / light - 1).max() < 0.02


def test_no_cracks(furnished):
    """Each edge of the room's shell belongs to exactly two triangles."""
    lit = furnished.skin.mesh(furnished.radiance())
    shell = lit.vertices[lit.faces[lit.material_ids == 0]].reshape(-1, 3)
    ids = np.unique(shell.round(9) + 0.0, axis=0, return_inverse=True)[1].reshape(-1, 3)
    edges = np.sort(np.stack([ids, np.roll(ids, 1, axis=1)], axis=-1).reshape(-1, 2))
    assert set(np.unique(edges, axis=0, return_counts=True)[1]) == {2}


@pytest.mark.parametrize("seed", range(3))
def test_winding_copies_units_and_bad_faces_change_nothing(seed):
    random = np.random.default_rng(seed)
    clean = lit_room((BOX, GREY))
    rows = random.permutation(np.r_[: len(clean.faces), random.integers(0, len(clean.faces), 9)])
    faces = np.where(
        random.random((len(rows), 1)) < 0.5, clean.faces[rows], clean.faces[rows, ::-1]
    )
    vertices = np.vstack([clean.vertices * 1000.0 ** (seed - 1) + 50 * seed, [np.nan] * 3])
    messy = rl.Mesh(
        vertices,
        np.vstack([faces, (0, 0, 1), (0, 1, len(clean.vertices))]),
        materials=clean.materials,
        material_ids=np.r_[clean.material_ids[rows], 0, 0],
    )
    got, wanted = (mean_radiances(m, radiosity.solved(m, **QUICK)) for m in (messy, clean))
    np.testing.assert_allclose(got, wanted, rtol=0.04)


def test_a_dense_mesh_shares_patches_and_matches_the_closed_form():
    """Inside a sphere every point gets the same light: that of the glowing share of its area."""
    ball = shapes.sphere(columns=64, rows=32)
    is_cap = ball.vertices[ball.faces].mean(axis=1)[:, 1] > 0
    materials = [GREY, rl.Material("#bcbcbc", emission=1)]
    mesh = rl.Mesh(ball.vertices, ball.faces[:, ::-1], materials=materials, material_ids=is_cap)
    solution = radiosity.solved(mesh, patches=600, resolution=32)
    assert solution.layout.patch_count <= 600
    assert len(solution.layout.proxies) < len(mesh.faces) / 2
    exact = 0.5 * GREY_REFLECTANCE / (1 - GREY_REFLECTANCE)
    assert mean_radiances(mesh, solution)[0] == pytest.approx([exact] * 3, rel=0.02)


def test_a_finely_divided_room_leaks_nothing_at_its_corners():
    shell = meshing.refined(TriangleSoup(box(2), np.arange(12)), lambda points: 0.2).corners
    solution = radiosity.solved(model((shell, rl.Material("#bcbcbc", emission=1))), **QUICK)
    assert len(solution.layout.proxies) < len(shell) / 2
    np.testing.assert_allclose(solution.radiance(), 1 / (1 - GREY_REFLECTANCE), 0.01)


def test_a_mirror_reflects_as_a_matte_surface():
    mirror = rl.Material("black", specular=GREY_REFLECTANCE)
    got, wanted = (radiosity.solve(lit_room((BOX, m)), **QUICK) for m in (mirror, GREY))
    np.testing.assert_allclose(got.colors, wanted.colors, atol=1e-3)


def test_textures_and_vertex_colours_tint_the_light():
    plain = lit_room(walls=rl.Material("#c04020"))
    corners = (len(plain.faces), 3)
    textured = rl.Mesh(
        plain.vertices,
        plain.faces,
        uvs=np.full((*corners, 2), 0.5),
        materials=[rl.Material(texture=np.uint8([[[0xC0, 0x40, 0x20]]])), LAMP],
        material_ids=plain.material_ids,
    )
    painted = plain.with_materials([rl.Material(), LAMP]).with_colors(
        np.tile([0xC0, 0x40, 0x20], (*corners, 1))
    )
    wanted, *others = (radiosity.solved(mesh, **QUICK) for mesh in (plain, textured, painted))
    for got in others:
        np.testing.assert_allclose(got.bounces[1], wanted.bounces[1], rtol=0.01, atol=1e-6)
    shown, expected = (picture(radiosity.solve(m, exposure=1, **QUICK)) for m in (textured, plain))
    assert abs(shown.color.astype(int) - expected.color).max() <= 1


def test_a_far_lamp_lights_a_small_object_in_the_open():
    lamp = square((-0.05, 10, -0.05), (0.1, 0, 0), (0, 0, 0.1))
    solution = radiosity.solved(model((box(0.3, (0, -0.15, 0)), GREY), (lamp, LAMP)), **QUICK)
    brightest = solution.radiance()[solution.skin.face < 12].max()
    assert brightest == pytest.approx(GREY_REFLECTANCE * 20 * 0.01 / (np.pi * 100), rel=0.01)


def test_glass_casts_no_shadow():
    pane = square((-0.5, 0, -0.5), (1, 0, 0), (0, 0, 1))
    meshes = lit_room((pane, rl.Material(opacity=0.2))), lit_room()
    got, wanted = (mean_radiances(m, radiosity.solved(m, **QUICK))[0] for m in meshes)
    np.testing.assert_allclose(got, wanted, rtol=0.02)


def test_a_dim_lamp_is_exposed_as_well_as_a_bright_one():
    bright = lit_room()
    dim = bright.with_materials([GREY, rl.Material("black", emission=0.01)])
    got, wanted = (picture(radiosity.solve(mesh, **QUICK)).color for mesh in (dim, bright))
    assert abs(got.astype(int) - wanted).max() <= 1
    assert 120 < np.median(got[..., :3]) < 230


def test_numpy_gives_what_the_fuser_does():
    with fuser.fallbacks() as fallbacks:
        fused = radiosity.solve(lit_room((BOX, GREY)), **QUICK)
    with fuser.enabled(False):
        plain = radiosity.solve(lit_room((BOX, GREY)), **QUICK)
    assert fallbacks == []
    np.testing.assert_allclose(fused.colors, plain.colors, atol=1e-4)


@pytest.mark.parametrize(
    ("size", "is_sunk", "samples"), [(0.3, False, 256), (0.6, False, 16), (0.3, True, 64)]
)
def test_the_light_at_the_foot_of_a_glowing_box(size, is_sunk, samples):
    height = size / 2 if is_sunk else size
    glowing = box(size, (0, height - size / 2, 0))
    mesh = model((square((-1, 0, -1), (0, 0, 2), (2, 0, 0)), GREY), (glowing, LAMP))
    solution = radiosity.solved(mesh, patches=200, resolution=16, lamp_samples=samples)
    eyes = solution.layout.element_nodes.eyes[solution.skin.node]
    x, y, z = solution.layout.placement.outward(eyes).T
    gap = x - size / 2
    beside = (solution.skin.face < 2) & (y > 0) & (gap > 1e-3) & (abs(z) < size / 2)
    assert (gap[beside] < 0.004).sum() > 3
    exact = sum(to_a_wall(gap[beside], height, size / 2 + way * z[beside]) for way in (1, -1))
    light = solution.radiance()[beside, 0] / (20 * GREY_REFLECTANCE)
    np.testing.assert_allclose(light, exact, rtol=0.02, atol=2e-4)


def test_form_factors_of_over_a_gigabyte_are_refused_before_they_are_stored():
    """Thousands of loose tiles need a patch and three hemicubes on each side."""
    tile = square((0, 0, 0), (0, 0, 0.9), (0.9, 0, 0))[:1]
    offsets = np.indices((90, 1, 90)).reshape(3, -1).T
    mesh = model((tile + offsets[:, None], GREY), (square((40, 9, 40), (9, 0, 0), (0, 0, 9)), LAMP))
    tracemalloc.start()
    try:
        with pytest.raises(ValueError, match="over 1 GB; ask for fewer"):
            radiosity.solve(mesh, patches=8000)
        assert tracemalloc.get_traced_memory()[1] < 200e6
    finally:
        tracemalloc.stop()


def test_a_lone_light_just_glows():
    lit = radiosity.solve(model((square((0, 0, 0), (1, 0, 0), (0, 1, 0)), LAMP)), **QUICK)
    assert lit.colors.min() > 0.75


@pytest.mark.parametrize(
    ("mesh", "options", "message"),
    [
        (shapes.cube(), {}, "no face has an emissive material"),
        (rl.Mesh(np.eye(3), materials=LAMP), {}, "no face has an emissive material"),
        (rl.Mesh(np.zeros((3, 3)), [(0, 1, 2)], materials=LAMP), {}, "no face has an emissive"),
        (rl.Mesh(np.eye(3), np.zeros((200_001, 3), int)), {}, "at most 200,000 triangles"),
        (lit_room(), {"patches": 10**6}, "patches: wanted"),
        (lit_room(), {"resolution": 33}, "resolution: wanted an even"),
        (lit_room(), {"exposure": 0}, "exposure: wanted"),
    ],
)
def test_refusals(mesh, options, message):
    with pytest.raises(ValueError, match=message):
        radiosity.solve(mesh, **options)
