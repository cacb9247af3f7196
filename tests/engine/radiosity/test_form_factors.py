"""Hemicubes against closed forms and against ray casting."""

import numpy as np
import pytest

import rasterlab as rl
from rasterlab import fuser, radiosity
from rasterlab.core.vectors import unit
from rasterlab.radiosity import form_factors, hemicube
from rasterlab.radiosity.triangles import TriangleSoup
from rasterlab.vec import Vec
from rooms import GREY, GREY_REFLECTANCE, box, mean_radiances, model, square

FLOOR = square((0, 0, 0), (1, 0, 0), (0, 1, 0))
GLOW = rl.Material("black", emission=1)


def test_weights_of_top_and_sides():
    shares = hemicube.weights(64).sum(axis=(1, 2))
    assert shares[:2].sum() == pytest.approx(0.5541264, rel=1e-3)
    assert shares[2:] == pytest.approx([0.1114684] * 4, rel=1e-3)


@pytest.mark.parametrize(
    ("other", "exact"),
    [
        (square((0, 0, 0.5), (0, 1, 0), (1, 0, 0)), 0.4152533),
        (square((0, 0, 1), (0, 1, 0), (1, 0, 0)), 0.1998249),
        (square((0, 0, 2), (0, 1, 0), (1, 0, 0)), 0.0685896),
        (square((0, 0, 0), (0, 1, 0), (0, 0, 1)), 0.2000438),
    ],
)
def test_unit_squares_match_closed_forms(other, exact):
    mesh = model((FLOOR, GREY), (other, GLOW))
    radiance = mean_radiances(mesh, radiosity.solved(mesh, patches=400))[0]
    assert radiance / GREY_REFLECTANCE == pytest.approx([exact] * 3, rel=0.01)


def test_a_small_lamp_matches_the_closed_form_under_its_centre():
    lamp = square((0.4, 0.4, 0.5), (0, 0.2, 0), (0.2, 0, 0))
    solution = radiosity.solved(model((FLOOR, GREY), (lamp, GLOW)), patches=60)
    slope = 0.1 / np.hypot(0.1, 0.5)
    exact = 4 / np.pi * slope * np.arctan(slope)
    on_floor = solution.skin.face < 2
    assert solution.radiance()[on_floor].max() == pytest.approx(GREY_REFLECTANCE * exact, rel=0.01)


def test_closed_room_sums_to_one_and_is_reciprocal():
    mesh = model((box(2)[:, ::-1], GLOW), (box(0.7, (0.2, -0.65, 0), 25), GREY))
    solution = radiosity.solved(mesh, patches=600, resolution=48)
    layout = solution.layout
    assert solution.form_factors.sum(axis=1) == pytest.approx(1, abs=1e-3)

    wall = np.empty(layout.patch_count, int)
    wall[layout.patch_of_tile] = layout.faces.parent[layout.tiles.parent] // 2
    is_on_wall = wall == np.c_[:6]
    to_walls = layout.patches_from_probes(solution.form_factors @ is_on_wall.T)
    exchanged = (is_on_wall * solution.patch_areas) @ to_walls  # A_i F_ij
    np.testing.assert_allclose(exchanged, exchanged.T, rtol=0.02, atol=1e-6)


def nearest_hits(corners, eye, rays):
    """The triangle that each ray meets first, or -1, by solving for every pair."""
    sides = np.broadcast_to(corners[:, 1:] - corners[:, :1], (len(rays), len(corners), 2, 3))
    backwards = np.broadcast_to(-rays[:, None, None], (len(rays), len(corners), 1, 3))
    systems = np.concatenate([sides, backwards], axis=2).swapaxes(2, 3)
    u, v, t = np.linalg.solve(systems, (eye - corners[:, 0])[None, ..., None])[..., 0].T
    t = np.where((u >= 0) & (v >= 0) & (u + v <= 1) & (t > 0), t, np.inf)
    return np.where(np.isfinite(t).any(axis=0), t.argmin(axis=0), -1)


@pytest.mark.parametrize("is_fused", [True, False])
def test_pictures_agree_with_ray_casting(is_fused):
    random = np.random.default_rng(1)
    corners = random.uniform(-0.3, 0.3, (21, 3, 3))
    eyes, normals = random.uniform(-0.1, 0.1, (3, 3)), unit(random.normal(size=(3, 3)))
    frames = hemicube.frames(normals, eyes)
    renderer = hemicube.HemicubeRenderer(TriangleSoup(corners, np.arange(21)).with_backs(), 16)
    with fuser.enabled(is_fused), fuser.fallbacks() as fallbacks:
        pictures = renderer.draw(eyes, frames)
    assert fallbacks == []
    right, up = np.meshgrid(np.arange(-15, 16, 2) / 16, np.arange(15, 0, -2) / 16)
    rays = np.stack([right, up, np.ones_like(up)], axis=-1).reshape(-1, 3) @ hemicube.VIEWS
    for picture, eye, frame in zip(pictures, eyes, frames, strict=True):
        picture = np.where(picture < 0, -1, picture % 21)
        assert np.mean(picture == nearest_hits(corners, eye, rays.reshape(-1, 3) @ frame)) > 0.995


def test_a_direction_finds_its_own_pixel():
    right, up = np.meshgrid(np.arange(-15, 16, 2) / 16, np.arange(15, 0, -2) / 16)
    rays = np.stack([right, up, np.full_like(up, 1.001)], axis=-1).reshape(-1, 3) @ hemicube.VIEWS
    around = hemicube.pixels_around(*rays.reshape(-1, 3).T, 16)
    assert (np.array(around) == np.arange(6 * 8 * 16)).any(axis=0).all()


@pytest.mark.parametrize("seed", range(12))
def test_a_triangle_across_the_horizon_agrees_with_ray_casting(seed):
    random = np.random.default_rng(seed)
    corners, normal = random.normal(size=(3, 3)), unit(random.normal(size=3))
    # The normal plus a random unit vector is spread by the cosine.
    rays = normal + unit(random.normal(size=(20_000, 3)))
    share = np.mean(nearest_hits(corners[None], np.zeros(3), rays) == 0)
    windings = ([Vec(corner) for corner in corners[::way]] for way in (1, -1))
    back, front = sorted(form_factors.to_triangle(Vec(normal), winding) for winding in windings)
    assert (front, back) == (pytest.approx(share, abs=0.01), 0)
