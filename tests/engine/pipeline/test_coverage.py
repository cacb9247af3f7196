"""Which pixels a triangle covers, and which triangle wins: exact by the Direct3D rules."""

import tracemalloc

import numpy as np
import pytest

import rasterlab as rl
from geometry import FRONT, quiet_render, render_in_pixels, soup, square
from rasterlab import fuser, shapes
from rasterlab.api.counts import overdraw
from rasterlab.pipeline import reference

pytestmark = pytest.mark.usefixtures("either_path")
WIDTH, HEIGHT = 37, 29


def textbook_face_ids(triangles, width=WIDTH, height=HEIGHT):
    face_ids, z_buffer = np.full((height, width), -1), np.full((height, width), np.inf).tolist()
    for number, triangle in enumerate(triangles):
        for x, y, _ in reference.rasterize(triangle, z_buffer):
            face_ids[y, x] = number
    return face_ids


def anywhere(rng, count):
    return rng.uniform(-8, 45, (count, 3, 2))


def tiny(rng, count):
    return rng.uniform(0, 29, (count * 20, 1, 2)) + rng.uniform(-0.7, 0.7, (count * 20, 3, 2))


def slivers(rng, count):
    corners = anywhere(rng, count)
    corners[:, 2] = corners[:, :2].mean(axis=1) + rng.normal(0, 0.1, (count, 2))
    return corners


def huge(rng, count):
    corners = rng.uniform(-30_000, 30_000, (count // 4, 3, 2))
    corners[:, 1] = 30 - corners[:, 0] + rng.uniform(-9, 9, (count // 4, 2))
    return corners


def on_centres(rng, count):
    return rng.integers(0, 8, (count, 3, 2)) * 4 + 0.5


def on_subpixels(rng, count):
    return on_centres(rng, count) + rng.integers(-1, 2, (count, 3, 2)) / 256


@pytest.mark.parametrize("kind", [anywhere, tiny, slivers, huge, on_centres, on_subpixels])
@pytest.mark.parametrize("seed", range(3))
def test_face_ids_and_overdraw_equal_the_reference(kind, seed):
    rng = np.random.default_rng(seed)
    flat = kind(rng, 24)
    layers = rng.integers(0, 5, (len(flat), 1, 1)) / 4  # few, so that order must settle ties
    corners = np.concatenate([flat, layers.repeat(3, axis=1)], axis=2)
    frame = render_in_pixels(corners, WIDTH, HEIGHT)
    wanted = textbook_face_ids(corners.tolist())
    assert (wanted >= 0).any()
    np.testing.assert_array_equal(frame.face_id, wanted)
    counts = sum(textbook_face_ids([triangle]) == 0 for triangle in corners.tolist())
    np.testing.assert_array_equal(overdraw(frame.visibility), counts)


@pytest.mark.parametrize("seed", range(3))
def test_crossing_triangles_equal_the_reference(seed):
    rng = np.random.default_rng(seed)
    corners = np.concatenate([anywhere(rng, 16), rng.random((16, 3, 1))], axis=2)
    wanted = textbook_face_ids(corners.tolist())
    np.testing.assert_array_equal(render_in_pixels(corners, WIDTH, HEIGHT).face_id, wanted)


def test_the_top_left_rule_by_hand():
    upper = [(0.5, 0.5, 0), (3.5, 0.5, 0), (3.5, 3.5, 0)]
    lower = [(0.5, 3.5, 0), (0.5, 0.5, 0), (3.5, 3.5, 0)]
    wanted = [[0, 0, 0, -1], [1, 0, 0, -1], [1, 1, 0, -1], [-1, -1, -1, -1]]
    assert render_in_pixels([upper, lower], 4, 4).face_id.tolist() == wanted
    assert textbook_face_ids([upper, lower], 4, 4).tolist() == wanted


@pytest.mark.parametrize("reach", [1e5, 1e7, 1e9])
def test_edges_stay_in_place_past_the_guard_band(reach):
    corners = [[(-reach, 0.2 - reach / 2, 0), (reach, 0.2 + reach / 2, 0), (-reach, reach, 0)]]
    y, x = np.mgrid[:HEIGHT, :WIDTH] + 0.5
    np.testing.assert_array_equal(render_in_pixels(corners, WIDTH, HEIGHT).mask, y > 0.2 + x / 2)


def jittered_grid(rng, step):
    points = np.stack(np.mgrid[-2:12, -2:12][::-1], axis=-1).reshape(-1, 2) * 4.0
    points += np.round(rng.uniform(-0.9, 0.9, points.shape) / step) * step + 0.5
    return points[shapes.grid_faces(13, 13)]


def fan(rng, step):
    angles = np.sort(rng.uniform(0, 2 * np.pi, 60))
    rim = np.round(90 * np.column_stack([np.cos(angles), np.sin(angles)]) / step) * step + 0.5
    return np.stack([np.full_like(rim, 14.5), rim, np.roll(rim, 1, axis=0)], axis=1)


@pytest.mark.parametrize("tiling", [jittered_grid, fan])
@pytest.mark.parametrize("step", [1, 1e-6])
def test_tilings_hit_each_pixel_once(tiling, step):
    flat = tiling(np.random.default_rng(1), step)
    frame = render_in_pixels(np.pad(flat, ((0, 0), (0, 0), (0, 1))), WIDTH, HEIGHT)
    assert (overdraw(frame.visibility) == 1).all()


@pytest.mark.parametrize("seed", range(6))
def test_a_closed_room_hits_each_pixel_once_though_clipped(seed):
    rng = np.random.default_rng(seed)
    room = [shapes.cube(2), shapes.sphere(columns=7, rows=4)][seed % 2]
    camera = rl.Camera.look_at(rng.uniform(-0.3, 0.3, 3), rng.normal(size=3), fov=120)
    frame = quiet_render(room, camera, 61, 47)
    assert frame.counts["clipped"] > 0
    assert (overdraw(frame.visibility) == 1).all()


@pytest.mark.parametrize("tiling", [jittered_grid, fan])
def test_near_and_far_cut_a_tiling_without_gaps(tiling):
    flat = tiling(np.random.default_rng(2), 1e-6)
    depth = (flat[..., :1] - 15) / 10 + 0.5  # the planes, at -0.5 and 1.5, cross x = 5 and x = 25
    counts = overdraw(render_in_pixels(np.concatenate([flat, depth], 2), WIDTH, HEIGHT).visibility)
    assert (counts == ((np.arange(WIDTH) >= 5) & (np.arange(WIDTH) < 25))).all()


@pytest.mark.parametrize(
    ("depths", "pieces"), [((-1, -1, -1), 0), ((0, -1, -1), 1), ((0, 0, -1), 2)]
)
def test_the_near_plane_leaves_none_one_or_two(depths, pieces):
    corners = np.column_stack([[(2, 2), (30, 4), (9, 25)], depths])
    assert render_in_pixels([corners], WIDTH, HEIGHT).counts["drawn"] == pieces


@pytest.mark.parametrize("bad", [np.nan, np.inf, -np.inf])
def test_degenerate_triangles_draw_nothing(bad):
    good = [(1, 1, 0.5), (20, 2, 0.5), (3, 20, 0.5)]
    line, dot = [(0.5, 0.5, 0), (9.5, 9.5, 0), (4.5, 4.5, 0)], [(2.5, 2.5, 0)] * 3
    broken = [np.where(np.arange(9).reshape(3, 3) == k, bad, good) for k in range(9)]
    frame = render_in_pixels([line, dot, *broken, good], WIDTH, HEIGHT)
    alone = render_in_pixels([good], WIDTH, HEIGHT)
    np.testing.assert_array_equal(frame.face_id, np.where(alone.mask, 11, -1))


def test_culling_follows_the_winding_and_survives_mirrors():
    front = square()
    back = rl.Mesh(front.vertices, front.faces[:, ::-1])
    assert quiet_render(front, FRONT, 8, 8, cull=True).mask.all()
    assert not quiet_render(back, FRONT, 8, 8, cull=True).mask.any()
    np.testing.assert_array_equal(*(rl.render(m, FRONT, 8, 8).color for m in (front, back)))
    for size in (1, 1e6):  # the larger one is clipped
        assert quiet_render(
            rl.Model(front, rl.scale((-size, 1, 1))), FRONT, 8, 8, cull=True
        ).mask.all()


def test_samples_lie_on_the_standard_pattern():
    def alpha(right):
        corners = [[(right, -9, 0), (right, 9, 0), (-20, 0, 0)]]
        return render_in_pixels(corners, 1, 1, samples=4, background="transparent").color[0, 0, 3]

    assert [alpha(x / 16) for x in (2, 3, 6, 7, 10, 11, 14, 15)] == [
        0,
        64,
        64,
        128,
        128,
        191,
        191,
        255,
    ]


def test_memory_is_bounded_under_heavy_overdraw():
    def peak(layers):
        sheets = soup([[(-9, -9, z), (9, -9, z), (0, 9, z)] for z in np.linspace(0, 1, layers)])
        rl.render(sheets, FRONT, 8, 8, "unlit")
        tracemalloc.start()
        frame = rl.render(sheets, FRONT, 128, 128, "unlit")
        most = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        assert (frame.face_id == layers - 1).all()
        return most

    with fuser.enabled(False):  # fused loops store no fragments at all
        assert peak(2200) < 1.1 * peak(1100) < 16e6  # both have more rows than two chunks hold
