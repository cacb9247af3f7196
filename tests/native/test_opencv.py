"""`Camera.from_opencv` and `from_pose` against OpenCV itself."""

import cv2
import numpy as np
import pytest

import rasterlab as rl
from geometry import soup
from rasterlab import shapes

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
    np.testing.assert_allclose(shown[frame.mask][:, :3], 255 * (points + 0.5), atol=0.6)
