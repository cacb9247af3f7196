"""Pictures through a distorting lens, against OpenCV's own projection."""

import cv2
import numpy as np
import pytest

import rasterlab as rl
from geometry import quiet_render, square
from rasterlab import fuser, shapes

K = np.array([[130.0, 0, 77], [0, 128, 62], [0, 0, 1]])
TURN, SHIFT = np.array([0.3, -0.2, 0.1]), np.array([0.1, 0, 2.0])
LENSES = {
    "barrel": [-0.28, 0.07, 0.002, -0.001, 0],
    "pincushion": [0.3, 0.1, 0, 0],
    "rational, tilted": [0.4, -0.1, 0, 0.002, 0.01, 0.7, 0, 0, 0.003, 0, 0, 0.002, 0.02, -0.01],
}


def camera_with(name):
    return rl.Camera.from_opencv(K, TURN, SHIFT, size=(160, 120), distortion=LENSES[name])


def projected(points, name):
    return cv2.projectPoints(np.array(points, float), TURN, SHIFT, K, np.array(LENSES[name]))[0][
        :, 0
    ]


@pytest.mark.parametrize("name", LENSES)
def test_each_pixel_shows_the_point_that_opencv_projects_to_it(name):
    wall, knot = square(0.6, 99), shapes.torus_knot(columns=60, rows=8)
    frame = quiet_render([wall, knot], camera_with(name))
    assert frame.mask.all()
    pixels = np.indices((120, 160)).reshape(2, -1).T[:, ::-1]
    on_faces = frame.interpolate([wall.vertices, knot.vertices])
    for points in (frame.positions, on_faces):  # the second is clamped to the face that won
        assert abs(projected(points.reshape(-1, 3), name) - pixels).max() < 0.02


@pytest.mark.parametrize("samples", [1, 4])
def test_colour_and_outline_bend_with_the_lens(samples):
    frame = quiet_render(
        square(0, 0.8),
        camera_with("barrel"),
        shading=lambda f: f.uv.x,
        samples=samples,
        background="transparent",
    )
    steps = np.linspace(-0.8, 0.8, 200)
    sides = [(steps, -0.8), (0.8, steps), (-steps, 0.8), (-0.8, -steps)]
    outline = np.vstack([np.column_stack(np.broadcast_arrays(x, y, 0)) for x, y in sides])
    contour = projected(outline, "barrel").astype(np.float32)
    inside = [[cv2.pointPolygonTest(contour, (x, y), True) for x in range(160)] for y in range(120)]
    is_clear = np.abs(inside) > (0.02 if samples == 1 else 0.6)
    np.testing.assert_array_equal(
        (frame.color[..., 3] == 255)[is_clear], np.greater(inside, 0)[is_clear]
    )
    wanted = (frame.positions[..., 0] / 1.6 + 0.5) * 255
    assert abs(frame.color[..., 0] - wanted)[np.greater(inside, 1)].max() < 0.7


def test_lines_points_and_glass_bend_too_and_fuse_to_the_same_bytes():
    ends = np.array([(-1, -0.6, 0), (1, -0.6, 0)])
    glass = square(0.2, 0.4, materials=rl.Material(opacity=0.5))
    scene = [rl.Lines(ends, width=1.5), rl.Mesh([(0.8, 0.6, 0)]), glass]
    frames = []
    for is_fused in (True, False):
        with fuser.enabled(is_fused):
            frames.append(quiet_render(scene, camera_with("barrel"), point_size=5, threads=2))
    np.testing.assert_array_equal(frames[0].color, frames[1].color)
    curve = projected(np.linspace(*ends, 500), "barrel")
    drawn = np.argwhere(frames[0].object_id == 0)[:, ::-1]
    assert len(drawn) > 100
    assert np.linalg.norm(drawn[:, None] - curve, axis=2).min(axis=1).max() < 1
    dot = np.argwhere(frames[0].object_id == 1)[:, ::-1].mean(axis=0)
    np.testing.assert_allclose(dot, projected([(0.8, 0.6, 0)], "barrel")[0], atol=0.6)
