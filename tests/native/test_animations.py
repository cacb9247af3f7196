"""`save_animation` and `save_depth`, read back by Pillow and OpenCV."""

import io
import sys

import cv2
import numpy as np
import pytest
from numpy.testing import assert_allclose
from PIL import Image, ImageSequence

import rasterlab as rl
from rasterlab import shapes

COLORS = [(200, 30, 30), (30, 200, 30), (30, 30, 200), (240, 240, 20)] * 3


def plain_frames():
    """All in one array, as a simulation might give them."""
    frame = np.empty((21, 33, 3), np.uint8)
    for color in COLORS:
        frame[:] = color
        yield frame


def read_back(file):
    with Image.open(file) as image:
        return [
            (np.asarray(frame.convert("RGBA")), frame.info["duration"])
            for frame in ImageSequence.Iterator(image)
        ]


@pytest.mark.parametrize("ending", ["gif", "webp", "apng"])
@pytest.mark.parametrize("fps", [40, 30, 24])
def test_an_animation_plays_at_the_rate_asked_for(tmp_path, ending, fps):
    rl.save_animation(plain_frames(), tmp_path / f"a.{ending}", fps)
    pictures, durations = zip(*read_back(tmp_path / f"a.{ending}"), strict=True)
    assert_allclose([picture[9, 9, :3] for picture in pictures], COLORS, atol=6)
    assert sum(durations) == pytest.approx(12_000 / fps)
    assert min(durations) >= 20


def test_a_gif_keeps_see_through_surfaces_and_has_no_fringe():
    frame = np.zeros((8, 12, 4), np.uint8)
    frame[1:7, 1:11] = 0, 0, 255, 255
    frame[1:7, [1, 2], 3] = 60, 190  # the smoothed outline of something opaque
    frame[1:7, 6:11, 3] = 51  # glass
    rl.save_animation([frame], file := io.BytesIO())
    ((picture, _),) = read_back(file)
    assert picture[4, :, 3].tolist() == [0, 0, *[255] * 9, 0]
    assert picture[4, 3:11, 0].tolist() == [0] * 3 + [204] * 5
    rl.save_animation([frame[:, [0, 2, 3]]], file := io.BytesIO())
    assert read_back(file)[0][0][4, 1].tolist() == [0, 0, 255, 255]


def test_mp4_has_every_frame_in_its_colour_at_an_even_size(tmp_path):
    rl.save_animation(plain_frames(), tmp_path / "a.mp4", fps=29.97)
    video = cv2.VideoCapture(str(tmp_path / "a.mp4"))
    pictures = np.array([video.read()[1] for _ in COLORS])
    assert (pictures.shape, video.read()[0]) == ((12, 22, 34, 3), False)
    assert video.get(cv2.CAP_PROP_FPS) == pytest.approx(29.97, abs=0.01)
    assert_allclose(pictures[:, 9, 9, ::-1], COLORS, atol=6)


def test_without_pyav_the_refusal_names_the_extra(tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "av", None)
    with pytest.raises(ValueError, match=r"rasterlab\[video\]"):
        rl.save_animation(plain_frames(), tmp_path / "a.mp4")


@pytest.mark.parametrize(
    ("shapes", "name", "fps", "message"),
    [
        ([], "a.gif", 20, "at least one"),
        ([(4, 4, 3), (4, 5, 3)], "a.mp4", 20, "4x4 then 5x4"),
        ([(4, 4)], "a.gif", 20, "wanted shape"),
        ([(4, 4, 3)], "a.gif", 60, "gif plays at 0.1 to 50"),
        ([(1, 16384, 3)], "a.webp", 20, "16,383"),
        ([(4, 4, 3)], "a.avi", 20, "'mp4', got 'avi'"),
    ],
)
def test_a_bad_animation_leaves_the_old_file(tmp_path, shapes, name, fps, message):
    (tmp_path / name).write_text("old")
    with pytest.raises(ValueError, match=message):
        rl.save_animation([np.zeros(shape, np.uint8) for shape in shapes], tmp_path / name, fps)
    assert (tmp_path / name).read_text() == "old"


def test_depth_is_written_in_millimetres(tmp_path):
    frame = rl.render(shapes.cube(), rl.Camera.look_at((0, 0, 3), (0, 0, 0)), 32, 32)
    rl.save_depth(frame.depth, path := tmp_path / "depth.png")
    assert (cv2.imread(str(path), cv2.IMREAD_UNCHANGED) == 2500 * frame.mask).all()
    rl.save_depth([[0, np.nan, 1e-9, 6.5535]], path, scale=9999.99)
    assert cv2.imread(str(path), cv2.IMREAD_UNCHANGED).tolist() == [[0, 0, 1, 65535]]
    with pytest.raises(ValueError, match="use a scale of 100 or less"):
        rl.save_depth([[70]], path)
