"""`Camera.from_opencv` and `from_pose` against OpenCV itself."""

import cv2
import numpy as np
import pytest

import rasterlab as rl
from geometry import soup
from rasterlab import shapes
from rasterlab.world import lens

K = np.array([[210.0, 0, 71.3], [0, 185, 66.8], [0, 0, 1]])
TURN, SHIFT = np.array([0.3, -0.5, 0.2]), np.array([0.1, -0.2, 4])
R = cv2.Rodrigues(TURN)[0]
TO_WORLD = np.linalg.inv(np.vstack([np.column_stack([R, SHIFT]), (0, 0, 0, 1)]))
CAMERAS = {
    "matrix": rl.Camera.from_opencv(K, R, SHIFT),
    "vectors": rl.Camera.from_opencv(K, TURN[:, None], SHIFT[:, None]),
    "opencv pose": rl.Camera.from_pose(TO_WORLD, axes="opencv", K=K),
    "opengl pose": rl.Camera.from_pose(TO_WORLD * (1, -1, -1, 1), axes="opengl", K=K),
}


@pytest.mark.parametrize("name", CAMERAS)
def test_points_project_to_the_pixel_that_shows_them(name):
    corners = np.random.default_rng(1).uniform(-1, 1, (20, 3, 3))
    frame = rl.render(soup(corners), CAMERAS[name], 160, 120)
    points = np.einsum(
        "nk,nkc->nc", frame.barycentrics[frame.mask], corners[frame.face_id[frame.mask]]
    )
    projected = cv2.projectPoints(points, TURN, SHIFT, K, None)[0][:, 0]
    assert len(points) > 3000
    np.testing.assert_allclose(projected, np.argwhere(frame.mask)[:, ::-1], atol=0.01)


def test_depth_back_projects_onto_the_surface_with_skew():
    skewed = K + np.array([[0, 17, 0], [0, 0, 0], [0, 0, 0]])
    camera = rl.Camera.from_opencv(skewed, R, SHIFT)
    frame = rl.render(shapes.cube(), camera, 160, 120)
    rows, columns = np.nonzero(frame.mask)
    seen = np.linalg.solve(skewed, [columns, rows, np.ones_like(rows)]) * frame.depth[frame.mask]
    points = (seen.T - SHIFT) @ R
    np.testing.assert_allclose(abs(points).max(axis=1), 0.5, atol=1e-4)
    shown = rl.render(shapes.cube(), camera, 160, 120, lambda f: f.position + 0.5).color
    np.testing.assert_allclose(shown[frame.mask][:, :3], 255 * (points + 0.5), atol=0.7)


LENSES = {
    "barrel": [-0.28, 0.07, 0.002, -0.001],
    "pincushion that folds": [0.26, -0.95, -0.005, 0.003, 0.3],
    "rational": [0.5, -2.7, 0.001, -0.002, 1.6, 0.39, -2.5, 1.5],
    "prism": [-0.2, 0.05, 0.002, 0.001, 0.01, 0.02, 0.01, 0.003, 0.004, -0.003, 0.002, 0.005],
    "tilted": [-0.2, 0.05, 0.002, 0.001, 0, 0, 0, 0, 0.004, 0, 0.002, 0, 0.05, -0.08],
}
POINTS = np.random.default_rng(2).uniform(-0.8, 0.8, (50, 3))


@pytest.mark.parametrize("name", LENSES)
def test_a_lens_projects_as_opencv_does_and_its_rays_lead_back(name):
    coefficients = np.array([LENSES[name]])
    camera = rl.Camera.from_opencv(K, R, SHIFT, size=(160, 120), distortion=coefficients)
    expected = cv2.projectPoints(POINTS, TURN, SHIFT, K, coefficients)[0][:, 0]
    np.testing.assert_allclose(camera.project(POINTS), expected, atol=1e-9)
    for point, pixel in zip(POINTS[:9], expected + 0.5, strict=False):
        origin, direction = camera.ray(*pixel, 160, 120)
        np.testing.assert_allclose(np.cross(point - origin, direction), 0, atol=1e-8)


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
@pytest.mark.parametrize("name", LENSES)
def test_undistorting_undoes_distorting(name, dtype):
    ideal = np.random.default_rng(3).uniform(-0.5, 0.5, (2, 2000)).astype(dtype)
    found = lens.undistort(*lens.distort(*ideal, LENSES[name]), LENSES[name])
    assert found[0].dtype == dtype
    np.testing.assert_allclose(found, ideal, atol=100 * np.finfo(dtype).eps)


def test_no_ray_reaches_past_the_fold():
    # r - r^3 / 2 + r^5 / 10 peaks at 0.6 when r is 1, falls, and later rises for good.
    x, _ = lens.undistort(np.array([0.59, 0.61, 0.8, 3]), np.zeros(4), [-0.5, 0.1, 0, 0])
    assert 0.8 < x[0] < 1
    assert np.isnan(x[1:]).all()


@pytest.mark.parametrize(
    "camera", [rl.Camera.orbit((0, 0.2, 0), 4, fov=38), CAMERAS["opengl pose"]], ids=["fov", "K"]
)
def test_any_perspective_camera_can_be_told_to_opencv(camera):
    intrinsics, turn, shift = camera.to_opencv(160, 120)
    expected = cv2.projectPoints(POINTS, cv2.Rodrigues(turn)[0], shift, intrinsics, None)[0]
    np.testing.assert_allclose(camera.project(POINTS[:, None], 160, 120), expected, atol=1e-9)
    flat = rl.Camera.from_opencv(intrinsics.ravel().tolist(), turn.ravel().tolist(), shift)
    depths = [rl.render(shapes.cube(), each, 160, 120).depth for each in (camera, flat)]
    np.testing.assert_allclose(*depths, rtol=1e-6)


def test_an_orthographic_camera_projects_but_has_no_k():
    camera = rl.Camera.orthographic((0, 0, 5), (0, 0, 0), height=2)
    assert camera.project((2, 1, 0), 200, 100).tolist() == [199.5, -0.5]  # the top right corner
    with pytest.raises(ValueError, match="orthographic"):
        camera.to_opencv(200, 100)


def test_a_point_behind_the_camera_has_no_pixel():
    assert np.isnan(rl.Camera.look_at((0, 0, 5), (0, 0, 0)).project([(1, 1, 6), (1, 1, 5)])).all()


def test_a_camera_with_a_size_scales_its_k():
    camera = rl.Camera.from_opencv(K, R, SHIFT, size=(160, 120))
    sizes = [camera.picture_size(*given) for given in [(), (80,), (None, 30), (7, 9)]]
    assert sizes == [(160, 120), (80, 60), (40, 30), (7, 9)]
    # The centre of each pixel is the centre of a block of nine in a picture three times as large.
    small, large = (rl.render(shapes.cube(), camera, 160 * n, 120 * n).depth for n in (1, 3))
    np.testing.assert_allclose(small, large[1::3, 1::3], rtol=1e-4)


def test_k_alone_gets_the_default_size_only_if_it_was_made_for_it():
    def centred_on(cx, cy):
        return rl.Camera.from_opencv([[600, 0, cx], [0, 600, cy], [0, 0, 1]], R, SHIFT)

    assert centred_on(325.3, 242).picture_size() == (640, 480)
    assert centred_on(960, 540).picture_size(1920, 1080) == (1920, 1080)
    for given in [(), (1920,)]:
        with pytest.raises(ValueError, match="give the width and height"):
            centred_on(960, 540).picture_size(*given)


@pytest.mark.parametrize(
    ("pose", "more", "message"),
    [
        (TO_WORLD.T, {}, "transpose"),
        (TO_WORLD, {"K": K.T}, "K: wanted"),
        (TO_WORLD, {"K": K, "distortion": [0.1] * 6}, "4, 5, 8, 12 or 14"),
        (TO_WORLD, {"distortion": [0.1] * 5}, "needs the K"),
        (TO_WORLD, {"size": (640.5, 480)}, "size: wanted a whole number"),
    ],
)
def test_a_doubtful_camera_is_refused(pose, more, message):
    with pytest.raises(ValueError, match=message):
        rl.Camera.from_pose(pose, axes="opencv", **more)


def test_an_hdr_that_opencv_wrote(tmp_path):
    light = np.random.default_rng(0).lognormal(0, 3, (20, 30, 3)).astype(np.float32)
    path = str(tmp_path / "sky.hdr")
    cv2.imwrite(path, light.repeat([1, 200, *[1] * 28], axis=1))
    expected = cv2.imread(path, cv2.IMREAD_UNCHANGED)[..., ::-1]
    np.testing.assert_array_equal(rl.Environment.load(path).image, expected)
