"""Drawing over a photo, and points that have a size in the scene."""

import numpy as np
import pytest
from PIL import Image

from cli_samples import pixels, run, write_box

PHOTO = np.random.default_rng(0).integers(0, 256, (60, 90, 3), np.uint8)


@pytest.fixture(autouse=True)
def _among_files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_box(tmp_path / "box.obj")
    Image.fromarray(PHOTO).save("photo.png")


@pytest.mark.parametrize(("orientation", "turns"), [(1, 0), (6, -1)])
def test_a_model_is_drawn_over_an_upright_photo(orientation, turns):
    exif = Image.Exif()
    exif[0x0112] = orientation
    Image.fromarray(PHOTO).save("photo.png", exif=exif)
    assert run("render box.obj -o a.png --mask a.npy --samples 1 --background-image photo.png") == 0
    is_changed = (pixels("a.png")[..., :3] != np.rot90(PHOTO, turns)).any(axis=2)
    assert is_changed.sum() > 300
    np.testing.assert_array_equal(is_changed, np.load("a.npy") != 0)


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("box.obj -o photo.png --background-image photo.png", "photo.png"),
        ("box.obj -o a.png --background-image box.mtl", "box.mtl: it is not an image"),
        ("box.obj -o a.png --background-image gone.png", "gone.png"),
        ("box.obj -o a.png --background-image photo.png --width 50", "is 90x60"),
        ("box.obj -o a.png --background-image photo.png --background red", "give one"),
        ("--scene life -o a.png --background-image photo.png", "is flat"),
        ("box.obj -o a.png --point-size 0.01", "--point-units scene"),
        ("box.obj -o a.png --point-units scene", "needs a --point-size"),
    ],
)
def test_refusals_name_the_cause_and_spare_the_photo(capsys, words, cause):
    assert run(f"render {words}") != 0
    assert cause in capsys.readouterr().err
    np.testing.assert_array_equal(pixels("photo.png")[..., :3], PHOTO)


def test_points_in_scene_units(tmp_path):
    (tmp_path / "two.obj").write_text("v -0.5 0 0\nv 0.5 0 0\np 1 2\n")
    view = "--azimuth 0 --elevation 0 --distance 1 --fov 90 --width 100 --height 100"
    assert run(f"render two.obj --mask a.npy {view} --point-size 0.2 --point-units scene") == 0
    assert np.count_nonzero(np.load("a.npy")) == 2 * 10 * 10
