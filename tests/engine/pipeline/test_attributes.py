"""Depth, weights and normals, against rays and planes."""

import numpy as np
import pytest

import rasterlab as rl
from geometry import FRONT, pixel_rays, quiet_render, ray_hits, soup, square
from rasterlab import shapes

pytestmark = pytest.mark.usefixtures("either_path")
EYE, TARGET = np.array([0.3, 0.4, 2.0]), (0, 0, 0)


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("planes", [{}, {"near": 1.5, "far": 3}])
def test_depth_weights_and_colours_agree_with_rays(seed, planes):
    rng = np.random.default_rng(seed)
    corners, colors = rng.uniform(-3, 3, (12, 3, 3)), rng.random((12, 3, 3))
    camera = rl.Camera.look_at(EYE, TARGET, fov=70, **planes)
    frame = quiet_render(soup(corners, colors=colors), camera, 64, 48, "unlit")
    assert frame.counts["clipped"] > 0
    rays, seen = pixel_rays(EYE, TARGET, 70, 64, 48), frame.mask
    depth, weights = ray_hits(EYE, rays[seen], corners[frame.face_id[seen]])
    np.testing.assert_allclose(frame.depth[seen], depth, rtol=1e-3)
    assert np.median(abs(frame.depth[seen] / depth - 1)) < 1e-6
    np.testing.assert_allclose(frame.barycentrics[seen], weights, atol=1e-3)
    mixed = np.einsum("nk,nkc->nc", weights, colors[frame.face_id[seen]])
    np.testing.assert_allclose(frame.color[seen][:, :3], 255 * mixed, atol=0.7)

    depths, weights = ray_hits(
        EYE, rays[:, :, None], corners[None, None] + 0 * rays[:, :, None, None]
    )
    in_range = (depths > planes.get("near", 0)) & (depths < planes.get("far", np.inf))
    depths = np.where((weights >= 0).all(axis=-1) & in_range, depths, np.inf)
    nearest = np.where(np.isinf(depths).all(axis=-1), -1, depths.argmin(axis=-1))
    assert np.mean(nearest == frame.face_id) > 0.997  # snapping moves edges by 1/512 pixel


def test_orthographic_depth_and_empty_values():
    ramp = rl.Model(square(size=0.5), rl.rotate((0, 1, 0), 45))
    frame = quiet_render(ramp, FRONT, 20, 20)
    x = np.broadcast_to((np.arange(20) + 0.5) / 10 - 1, (20, 20))
    np.testing.assert_allclose(frame.depth[frame.mask], 5 + x[frame.mask], rtol=1e-6)
    np.testing.assert_allclose(frame.normals[frame.mask] - (0.5**0.5, 0, 0.5**0.5), 0, atol=1e-6)
    corner = [
        getattr(frame, name)[0, 0].tolist() for name in ("depth", "face_id", "object_id", "normals")
    ]
    assert corner == [np.inf, -1, -1, [0, 0, 0]]
    assert (frame.depth.dtype, frame.face_id.dtype, frame.color.shape) == ("f4", "i4", (20, 20, 4))


def test_geometry_is_never_blended():
    scene = [shapes.torus_knot(columns=40, rows=6), square(-1, materials=rl.Material(opacity=0.5))]
    plain, smoothed = (quiet_render(scene, None, 40, 30, samples=n) for n in (1, 4))
    assert (plain.color != smoothed.color).any()
    for name in ("depth", "face_id", "object_id", "mask", "normals", "barycentrics"):
        np.testing.assert_array_equal(getattr(plain, name), getattr(smoothed, name))


def test_instances_equal_separate_models():
    rng = np.random.default_rng(3)
    matrices = [
        rl.translate(rng.uniform(-1.5, 1.5, 3))
        @ rl.rotate(rng.normal(size=3), 50)
        @ rl.scale((1, 0.5, side))
        for side in (1, -1, 1, -2, 0.5)
    ]
    ball, camera = shapes.sphere(columns=9, rows=5), rl.Camera.look_at((0, 0, 3), TARGET, near=2)
    together = quiet_render([square(-9), rl.Model(ball, matrices)], camera, 48, 48, cull=True)
    apart = quiet_render(
        [square(-9), *(rl.Model(ball, m) for m in matrices)], camera, 48, 48, cull=True
    )
    assert together.counts["clipped"] > 0
    assert len(np.unique(together.object_id)) > 4
    for name in ("color", "depth", "face_id", "object_id", "normals"):
        np.testing.assert_array_equal(getattr(together, name), getattr(apart, name))


def test_normals_of_a_stretched_sphere():
    axes = np.array([2, 1, -0.5])
    frame = quiet_render(rl.Model(shapes.sphere(), rl.scale(axes)), FRONT, 16, 16)
    y, x = 1 - (np.mgrid[:16, :16] + 0.5) / 8
    gradient = (np.dstack([-x, y, 5 - frame.depth]) / axes**2)[3:13]
    wanted = gradient / np.linalg.norm(gradient, axis=2, keepdims=True)
    np.testing.assert_allclose(frame.normals[3:13], wanted, atol=0.01)


@pytest.mark.parametrize(("unit", "offset"), [(1e-12, 0), (1e12, 0), (1, 5_412_345.678)])
def test_units_and_far_origins_change_nothing(unit, offset):
    knot = shapes.torus_knot(columns=60, rows=12)
    home, away = (
        quiet_render(rl.Mesh(vertices, knot.faces), None, 64, 48, ground=True)
        for vertices in (knot.vertices, knot.vertices * unit + offset)
    )
    assert np.mean(home.face_id == away.face_id) > 0.999
    assert np.mean(abs(home.color.astype(int) - away.color) <= 1) > 0.999
    np.testing.assert_allclose(
        np.median(away.depth[away.mask]) / unit, np.median(home.depth[home.mask]), 1e-4
    )


def test_close_surfaces_are_told_apart_from_inside_a_vast_scene():
    scene = [square(-1e5, 1e5), square(0), square(0.001), square(100)]
    assert (quiet_render(scene, rl.Camera.look_at((0, 0, 2), TARGET), 9, 9).object_id == 2).all()


def test_points_are_squares_with_depth_and_colour():
    cloud = rl.Mesh([(0, 0, 0), (0.25, 0, 1), (0, 0, 9)], colors=np.eye(3))
    frame = quiet_render(cloud, FRONT, 8, 8)
    assert frame.face_id[3:5, 2:7].tolist() == [[-1, 0, 1, 1, -1]] * 2
    assert frame.depth[3, 3:5] == pytest.approx([5, 4])
    assert frame.color[3, 3:5, :3].tolist() == [[255, 0, 0], [0, 255, 0]]


def test_switching_stages_off():
    assert (
        quiet_render([square(1), square(0)], FRONT, 4, 4, depth_test=False).object_id == 1
    ).all()
    wall = soup([[(0, -9, 0), (0, 9, 0), (9, 0, -8)]], colors=[(0, 0, 0), (0, 0, 0), (1, 1, 1)])
    camera = rl.Camera.look_at((0, 0, 1), TARGET, fov=90)
    right, wrong = (
        quiet_render(wall, camera, 11, 11, "unlit", perspective_correct=on).color[5, 8, 0]
        for on in (True, False)
    )
    across = 6 / 11
    assert (right, wrong) == (round(255 * across / (9 - 8 * across)), round(255 * across))
    floor = soup([[(-2, -1, -2), (2, -1, -2), (0, -1, 3)]])
    clipped, unclipped = (
        quiet_render(floor, camera, 20, 20, near_clip=on).mask for on in (True, False)
    )
    assert clipped[-1].all()
    assert not clipped[:10].any()
    assert unclipped[:10].any()
