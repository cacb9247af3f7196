import io
import json
import sys
from pathlib import Path

import cv2
import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from PIL import Image

from cli_samples import BOX, pixels, run, write_box
from rasterlab.scenes import SCENES

SMALL = "--width 64 --height 48"
FRONT = f"render box.obj {SMALL} --eye 0 0 4.25"


@pytest.fixture(autouse=True)
def _beside_a_box(tmp_path, monkeypatch):
    write_box(tmp_path / "project/work/box.obj")
    monkeypatch.chdir(tmp_path / "project/work")


def drawn(options):
    assert run(f"render {SMALL} -o out.png {options}") == 0
    return pixels("out.png")


def test_the_default_is_a_lit_cube_as_binary_ppm(capsys):
    assert run("render -o out.ppm") == 0
    assert capsys.readouterr() == ("wrote out.ppm (640x480)\n", "")
    data = Path("out.ppm").read_bytes()
    assert (len(data), data[:15]) == (921615, b"P6\n640 480\n255\n")
    _, areas = np.unique(pixels("out.ppm").copy().view(np.uint32), return_counts=True)
    assert (areas > 2000).sum() == 4  # three sides and the background


@pytest.mark.parametrize(("ending", "kind"), [("png", "PNG"), ("JPG", "JPEG"), ("webp", "WEBP")])
def test_the_ending_chooses_the_format(ending, kind):
    assert run(f"render box.obj {SMALL} -o out.{ending}") == 0
    with Image.open(f"out.{ending}") as image:
        assert (image.format, image.size) == (kind, (64, 48))


def test_pipes_carry_only_the_image(capsysbinary, monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(BOX.encode())))
    assert run(f"render - --folder . {SMALL} -o - --mask mask.npy") == 0
    out, err = capsysbinary.readouterr()
    assert (out[-8:-4], err.startswith(b"wrote mask.npy")) == (b"IEND", True)
    assert_array_equal(pixels(io.BytesIO(out)), drawn("box.obj"))


@pytest.mark.parametrize(
    ("view", "color"),
    [
        ("--azimuth 0 --elevation 0", (255, 0, 0)),
        ("--azimuth -1.8e2 --elevation 0", (0, 0, 255)),
        ("--elevation 90", (0, 255, 0)),
        ("--elevation 90 --up z", (255, 0, 0)),
        ("--elevation -90 --up -y", (0, 255, 0)),
        ("--eye 0 3 0", (0, 255, 0)),
        ("--eye 0 0 -3 --projection orthographic", (0, 0, 255)),
    ],
)
def test_views(view, color):
    assert drawn(f"box.obj --mode unlit {view}")[24, 32].tolist() == [*color, 255]


def test_edges_are_smooth_by_default():
    options = "box.obj --background transparent"
    assert len(np.unique(drawn(options)[..., 3])) > 2
    assert np.unique(drawn(f"{options} --samples 1")[..., 3]).tolist() == [0, 255]


def test_each_mode_and_switch_changes_the_picture():
    modes = [f"--mode {mode}" for mode in ("unlit", "wireframe", "hidden-line", "overlay")]
    choices = ["", *modes, "--shadows", "--fov 90", "--projection orthographic"]
    choices += ["--distance 9", "--target 1 0 0", "--mode wireframe --line-color red"]
    pictures = {drawn(f"box.obj {choice}").tobytes() for choice in choices}
    assert len(pictures) == len(choices)


def test_maps_are_exact_in_npy_and_scaled_in_png(capsys):
    assert run(f"{FRONT} --depth d.npy --mask m.npy --normals n.npy --shadows") == 0
    assert run(f"{FRONT} --depth d.png --mask m.png --normals n.png") == 0
    mask, depth = np.load("m.npy"), np.load("d.npy")
    half_width = 24 / np.tan(np.radians(22.5)) / 4
    assert mask[24].sum() == 2 * round(half_width)
    assert_allclose(depth, np.where(mask, 4, np.inf), rtol=1e-6)
    assert_allclose(np.load("n.npy")[24, 32], [0, 0, 1], atol=1e-6)

    def levels(name):
        return cv2.imread(name, cv2.IMREAD_UNCHANGED)

    assert_array_equal(levels("d.png"), mask * 40000)
    assert_array_equal(levels("m.png"), mask * 65535)
    assert_allclose(levels("n.png")[..., ::-1], mask[..., None] * [32768, 32768, 65535], atol=1)
    with Image.open("d.png") as image:
        assert image.info["depth_scale"] == "10000"
    assert "depth x 10000" in capsys.readouterr().out


@pytest.mark.parametrize("form", ["Rt", "pose"])
def test_a_calibrated_camera(form):
    turn, shift = np.diag([1, -1, -1]), [0.5, 0, 4.25]
    pose = np.linalg.inv(np.block([[turn, np.c_[shift]], [np.array([0, 0, 0, 1])]]))
    place = (
        {"R": turn.tolist(), "t": shift}
        if form == "Rt"
        else {"pose": pose.tolist(), "axes": "opencv"}
    )
    Path("c.json").write_text(json.dumps({"K": [[40, 0, 20.5], [0, 80, 23.5], [0, 0, 1]], **place}))
    assert run(f"render box.obj {SMALL} --camera c.json --mask m.npy") == 0
    rows, columns = np.nonzero(np.load("m.npy"))
    assert (columns.min(), columns.max(), rows.min(), rows.max()) == (16, 35, 14, 33)


@pytest.mark.parametrize("name", SCENES)
def test_every_scene_draws(name):
    assert len(np.unique(drawn(f"--scene {name} --time 0.1").reshape(-1, 4), axis=0)) > 1


def test_time_and_controls_change_a_scene_the_same_way_each_time():
    assert_array_equal(drawn("--time 1"), drawn("--scene cube --time 1"))
    assert (drawn("--time 1") != drawn("")).any()
    assert (drawn("--scene model --set up=+z") != drawn("--scene model")).any()


def test_a_shader_file_gets_the_time_and_its_faults_name_the_line(capsys):
    Path("glow.py").write_text("def fragment(f):\n    return f.time, 0, 1\n")
    assert drawn("box.obj --shader glow.py --time 0.2")[24, 32].tolist() == [51, 0, 255, 255]
    Path("glow.py").write_text("def fragment(f):\n    red = 1\n    return red, green, 0\n")
    assert run("render -o out.png --shader glow.py") == 1
    assert capsys.readouterr().err.startswith("rasterlab: error: glow.py, line 3: NameError")


def test_a_shader_works_beside_a_scenes_own():
    Path("still.py").write_text("def vertex(v):\n    return v.position\n")
    assert drawn("--scene terrain --shader still.py").std() > 0


def test_radiosity_lights_a_room_by_its_lamp(capsys):
    inside = "box.obj --radiosity --eye 0.9 0 0 --target 0 -0.5 0"
    assert run(f"render {inside} -o out.png") == 1
    assert "emiss" in capsys.readouterr().err
    Path("box.mtl").write_text("newmtl red\nnewmtl blue\nKd .5 .5 .5\nnewmtl green\nKe 0 9 0\n")
    red, green, blue, _ = drawn(inside)[24, 32]
    assert (red, green > 50, blue) == (0, True, 0)


def test_missing_textures_and_empty_pictures_warn(capsys):
    Path("box.mtl").rename("../../box.mtl")
    drawn("box.obj --eye 0 0 5 --target 0 0 9")
    first, second = capsys.readouterr().err.splitlines()
    assert first.startswith(
        "rasterlab: warning: box.obj: can't find the material library 'box.mtl'"
    )
    assert "behind the camera" in second
    assert drawn("box.obj --folder ../.. --mode unlit --eye 0 0 5")[24, 32, 0] == 255


@pytest.mark.parametrize(
    ("line", "status", "mentions"),
    [
        ("", 2, "COMMAND"),
        ("render", 2, "-o out.png"),
        ("render -o old.png --width 0", 2, "--width: wanted a whole number from 1 to 16384"),
        ("render -o old.png --width 16384 --height 16384", 2, "pixels"),
        ("render -o old.png --azimuth nan", 2, "finite"),
        ("render -o old.png --background mauve", 2, "mauve"),
        ("render -o old.png --scene opera", 2, "cube"),
        ("render -o old.png --set size=1", 2, "size=1"),
        ("render -o old.png --scene model --set scale=99", 2, "0.1 to 4"),
        ("render -o old.png --eye 1 2 3 --azimuth 4", 2, "--azimuth"),
        ("render box.obj -o old.png --scene cube", 2, "cube"),
        ("render box.obj -o old.png --set a=1", 2, "--scene"),
        ("render -o out.bmp", 2, ".png"),
        ("render -o nowhere/out.png", 2, "no folder nowhere"),
        ("render -o old.png --mask ./old.png", 2, "another output"),
        ("render box.obj -o box.obj --format png", 2, "an input"),
        ("render gone.obj -o old.png", 1, "gone.obj"),
        ("render bad.obj -o old.png", 1, "bad.obj, line 2"),
        ("render box.obj -o old.png --camera bad.obj", 1, "bad.obj, line 1"),
        ("render box.obj -o old.png --shader gone.py", 1, "gone.py"),
        ("render box.obj -o old.png --depth d.png --depth-scale 1e6", 1, "16 bits"),
        ("turntable bad.obj -o old.png", 1, "bad.obj, line 2"),
        ("turntable -o old.png --frames 9999", 2, "numbered frames"),
        ("turntable -o a.webp --width 16384 --height 2", 2, "16,383"),
        ("render -o a.webp --width 16384 --height 2", 1, "16,383"),
        ("info bad.obj --json", 1, "bad.obj, line 2"),
    ],
)
def test_a_mistake_gets_one_line_and_loses_nothing(capsys, line, status, mentions):
    Path("bad.obj").write_text("v 0 0 0\nf 1 2 3\n")
    Path("old.png").write_text("old")
    before = {path: path.read_bytes() for path in Path().iterdir()}
    assert run(line) == status
    out, err = capsys.readouterr()
    assert (out, err.count("\n"), err.startswith("rasterlab: error: ")) == ("", 1, True)
    assert mentions in err
    assert {path: path.read_bytes() for path in Path().iterdir()} == before


def test_a_scene_reads_a_file_in_the_models_place():
    Path("blinker.rle").write_text("x = 3, y = 1\n3o!")
    Path("upright.rle").write_text("x = 1, y = 3\no$o$o!")
    shapes = []
    for name in ("blinker", "upright"):
        assert run(f"render {name}.rle --scene life -o life.png") == 0
        rows, columns = np.nonzero(pixels("life.png")[..., :3].max(axis=2) > 128)
        shapes.append(np.ptp(columns) / np.ptp(rows))
    assert shapes[0] > 2  # three cells wide, then three tall
    assert shapes[1] < 1 / 2


def write_camera(**fields):
    wide = {"K": [[90, 0, 47.5], [0, 90, 26.5], [0, 0, 1]], "R": [np.pi, 0, 0], "t": [0, 0, 4.25]}
    Path("c.json").write_text(json.dumps(wide | fields))


@pytest.mark.parametrize(("size", "shape"), [("", (54, 96)), ("--width 192", (108, 192))])
def test_a_camera_file_gives_the_size(size, shape):
    write_camera(width=96, height=54)
    assert run(f"render box.obj --camera c.json --mask m.npy {size}") == 0
    mask = np.load("m.npy")
    assert mask.shape == shape
    assert_allclose(np.argwhere(mask).mean(axis=0) + 0.5, np.divide(shape, 2), atol=0.51)


@pytest.mark.parametrize(
    ("fields", "mentions"),
    [
        ({}, "not made for 640x480"),
        ({"width": 96}, "both width and height"),
        ({"width": 96, "height": 54, "dist": [0.1]}, "4, 5, 8, 12 or 14"),
        ({"model": "fisheye"}, "can't use the field 'model'"),
        ({"pose": np.eye(4).tolist()}, "can't use the field 'pose'"),
    ],
)
def test_what_a_camera_file_leaves_in_doubt_is_refused(capsys, fields, mentions):
    write_camera(**fields)
    assert run("render box.obj --camera c.json -o out.png") != 0
    assert mentions in capsys.readouterr().err


def test_a_camera_files_distortion_bends_the_picture():
    barrel = np.array([-1.5, 0, 0, 0])
    write_camera(width=96, height=54, dist=barrel.tolist())
    assert run("render box.obj --camera c.json --mask m.npy") == 0
    camera = [np.array(json.loads(Path("c.json").read_text())[name], float) for name in "RtK"]
    sides = cv2.projectPoints(np.array([(-1, 0, 0.25), (1, 0, 0.25)]), *camera, barrel)[0]
    left, right = sides[:, 0, 0]
    columns = np.flatnonzero(np.load("m.npy")[26])
    assert (columns[0], columns[-1]) == (np.ceil(left), np.floor(right))
