"""The examples of docs/vision.md. The notebook is run by tests/page/notebook.spec.js."""

import json
import subprocess
import sys
from pathlib import Path

import av
import cv2
import numpy as np
import pytest
import trimesh
from PIL import Image

EXAMPLES = Path(__file__).parents[2] / "examples"


def run(example, *words):
    subprocess.run([sys.executable, "-W", "error", EXAMPLES / example, *words], check=True)


def test_poses_on_a_photo_agree_with_opencv(tmp_path):
    K = np.array([[400, 0, 150.5], [0, 390, 125.2], [0, 0, 1]])
    brick = trimesh.creation.box((120, 80, 60))
    brick.export(tmp_path / "obj_000007.ply")
    photo = np.random.default_rng(0).integers(0, 256, (240, 320, 3), np.uint8)
    (tmp_path / "rgb").mkdir()
    Image.fromarray(photo).save(tmp_path / "rgb/000003.png")
    turns = [cv2.Rodrigues(np.array(v))[0] for v in ((0.4, 0.7, 0.1), (-0.5, 0.2, 0.9))]
    places = np.array([(-30.0, 0, 700), (50, 20, 520)])
    poses = [
        {"obj_id": 7, "cam_R_m2c": R.ravel().tolist(), "cam_t_m2c": t.tolist()}
        for R, t in zip(turns, places, strict=True)
    ]
    (tmp_path / "scene_gt.json").write_text(json.dumps({"3": poses}))
    (tmp_path / "scene_camera.json").write_text(json.dumps({"3": {"cam_K": K.ravel().tolist()}}))
    out = tmp_path / "labels"
    run("pose_overlay.py", tmp_path, tmp_path, out, "--image", "3")

    visible, full = (
        [np.asarray(Image.open(out / f"{kind}_{n}.png")) for n in (0, 1)]
        for kind in ("visible", "full")
    )
    np.testing.assert_array_equal(visible, [full[0] & ~full[1], full[1]])
    boxes, xyz = json.loads((out / "boxes.json").read_text()), np.load(out / "xyz.npy")
    assert 0.3 < boxes[0]["seen"] == visible[0].sum() / full[0].sum() < 0.9
    for n, (R, t) in enumerate(zip(turns, places, strict=True)):
        corners = cv2.projectPoints(np.array(brick.vertices), R, t, K, None)[0]
        outline = cv2.convexHull(corners.astype(np.float32))
        inside = [
            [cv2.pointPolygonTest(outline, (x, y), True) for x in range(320)] for y in range(240)
        ]
        is_clear = np.abs(inside) > 0.01
        np.testing.assert_array_equal(full[n][is_clear], np.greater(inside, 0)[is_clear])
        assert boxes[n]["full"] == list(cv2.boundingRect(np.uint8(full[n])))
        assert boxes[n]["visible"] == list(cv2.boundingRect(np.uint8(visible[n])))
        pixels = np.argwhere(visible[n])[:, ::-1].astype(float)
        _, found_turn, found_place = cv2.solvePnP(xyz[visible[n]], pixels, K, None)
        np.testing.assert_allclose(cv2.Rodrigues(found_turn)[0], R, atol=1e-3)
        np.testing.assert_allclose(found_place.ravel(), t, atol=0.1)

    is_changed = (np.asarray(Image.open(out / "overlay.png"))[..., :3] != photo).any(axis=2)
    covered = full[0] | full[1]
    assert is_changed[covered].mean() > 0.99
    assert not is_changed[cv2.dilate(np.uint8(covered), np.ones((41, 41))) == 0].any()


def test_the_film_shows_a_moving_skeleton_among_still_cameras(tmp_path):
    run("motion_capture.py", tmp_path / "walk.mp4", "--fps", "5")
    with av.open(tmp_path / "walk.mp4") as video:
        frames = np.array([each.to_ndarray(format="rgb24") for each in video.decode()], int)
    saved = np.load(tmp_path / "walk.npz")
    joints, pixels, cameras = saved["joints"], saved["pixels"], saved["cameras"]
    assert frames.shape == (len(joints), 480, 720, 3)
    assert len(joints) > 4

    red, green, blue = np.moveaxis(frames, -1, 0)
    bones, frusta = (green - red > 35) & (blue - red > 35), (red - blue > 120) & (green > 110)
    assert bones.sum(axis=(1, 2)).min() > 200
    assert (bones[0] & bones[2]).sum() < 0.8 * bones[0].sum()
    assert (frusta[0] & frusta[2]).sum() > 0.8 * frusta[0].sum() > 500

    found = cv2.triangulatePoints(*cameras[:2], *(each.reshape(-1, 2).T for each in pixels[:2]))
    np.testing.assert_allclose((found[:3] / found[3]).T, joints.reshape(-1, 3), atol=1e-6)
    hip, knee = joints[:, 3], joints[:, 4]
    assert np.ptp(knee[:, 2]) > 0.1
    assert np.ptp(np.linalg.norm(knee - hip, axis=1)) == pytest.approx(0, abs=1e-6)
