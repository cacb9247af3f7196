import itertools
import json
import os
import runpy
import shutil
import subprocess
import sys
from pathlib import Path

import cv2
import numpy as np
import pytest
import trimesh
from numpy.testing import assert_allclose

from cli_samples import pixels, run, write_box

SMALL = "--width 24 --height 24"


@pytest.fixture(autouse=True)
def _beside_a_box(tmp_path, monkeypatch):
    write_box(tmp_path / "box.obj")
    monkeypatch.chdir(tmp_path)


def levels(path):
    return cv2.imread(str(path), cv2.IMREAD_UNCHANGED)


class View:
    """One frame of a data set, read by NeRF's conventions alone."""

    def __init__(self, folder, header, frame):
        self.color = pixels(folder / frame["file_path"])
        self.depth = levels(folder / frame["depth_file_path"]) / header["depth_scale"]
        self.normals = levels(folder / frame["normal_file_path"])[..., ::-1] / 65535 * 2 - 1
        self.pose = np.array(frame["transform_matrix"])
        self.centre = np.array(self.depth.shape[::-1]) / 2
        self.focal = self.centre[0] / np.tan(header["camera_angle_x"] / 2)
        self.mask = self.depth > 0
        across = (np.argwhere(self.mask)[:, ::-1] + 0.5 - self.centre) * (1, -1) / self.focal
        local = np.c_[across, -np.ones(len(across))] * self.depth[self.mask][:, None]
        self.points = local @ self.pose[:3, :3].T + self.pose[:3, 3]

    def look_up(self, points):
        """The row and column at which each point lies, and its depth."""
        local = (points - self.pose[:3, 3]) @ self.pose[:3, :3]
        place = self.centre + local[:, :2] * (1, -1) * self.focal / -local[:, 2:]
        return tuple(place.astype(int).T[::-1]), -local[:, 2]


def views_in(name):
    header = json.loads(Path(name, "transforms.json").read_text())
    return header, [View(Path(name), header, frame) for frame in header["frames"]]


def times(folder):
    return {path: path.stat().st_mtime_ns for path in Path(folder).rglob("*") if path.is_file()}


def test_each_views_depth_reprojects_into_the_others():
    egg = trimesh.creation.icosphere(4).apply_scale((30, 40, 20)).apply_translation((500, 0, -70))
    egg.export("egg.obj")
    Path("egg.mtl").write_text("newmtl matte\nKd .8 .8 .8\nillum 1\n")
    Path("egg.obj").write_text("mtllib egg.mtl\nusemtl matte\n" + Path("egg.obj").read_text())
    assert run("views egg.obj -o set --count 8 --width 160 --height 128 --up z") == 0
    header, views = views_in("set")
    assert_allclose(np.array(header["model_to_world"]) @ (500, 40, -70, 1), (0, 0.5, 0, 1))
    compared = 0
    for view in views:
        radii = np.linalg.norm(view.points / (0.375, 0.5, 0.25), axis=1)
        assert_allclose(radii, 1, atol=0.004)
        assert abs(view.color[..., 3].sum() / 255 / view.mask.sum() - 1) < 0.01
    for one, other in itertools.permutations(views, 2):
        normals = one.normals[one.mask]
        to_eyes = [view.pose[:3, 3] - one.points for view in (one, other)]
        facing = [(normals * to).sum(axis=1) / np.linalg.norm(to, axis=1) for to in to_eyes]
        is_shared = np.minimum(*facing) > 0.5
        place, depth = other.look_up(one.points[is_shared])
        assert_allclose(other.depth[place], depth, atol=0.02)  # within a pixel's slope
        assert_allclose(other.normals[place], normals[is_shared], atol=0.15)
        shades = other.color[place].astype(int) - one.color[one.mask][is_shared]
        assert abs(shades).sum() <= 3 * shades.size  # the lights stay put
        compared += is_shared.sum()
    assert compared > 3000


def test_the_splits_are_as_nerf_reads_them_and_a_ring_is_even():
    assert run(f"views box.obj -o set --count 16 --elevations 30 30 --no-normals {SMALL}") == 0
    train, test, every = (
        json.loads(Path(f"set/transforms{part}.json").read_text())["frames"]
        for part in ("_train", "_test", "")
    )
    assert (len(train), len(test), Path("set/normals").exists()) == (14, 2, False)
    assert sorted(f"{frame['file_path']}.png" for frame in train + test) == [
        frame["file_path"] for frame in every
    ]
    x, y, z = np.array([frame["transform_matrix"] for frame in every])[:, :3, 3].T
    assert_allclose(np.degrees(np.arctan2(y, np.hypot(x, z))), 30)
    assert_allclose(np.diff(np.unwrap(np.arctan2(x, z))), np.pi / 8)


def test_a_bad_file_stops_no_other_and_a_rerun_draws_only_what_is_missing(capsys):
    write_box(Path("in/a.obj"))
    write_box(Path("in/c.obj"))
    Path("in/b.glb").write_text("nonsense")
    line = f"views in -o sets --count 3 -j 2 {SMALL}"
    assert run(line) == 1
    out, err = capsys.readouterr()
    assert (out, err.count("\n")) == ("wrote sets (2 of 3 models, 3 views each)\n", 1)
    assert sorted(os.listdir("sets")) == ["a", "c"]

    lost = [Path("sets/c/depth/0001.png"), Path("sets/c/transforms.json")]
    contents = [path.read_bytes() for path in lost]
    for path in lost:
        path.unlink()
    before = times("sets")
    trimesh.creation.box().export("in/b.glb")
    assert run(line) == 0
    assert before.items() < times("sets").items()
    assert [path.read_bytes() for path in lost] == contents
    assert len(views_in("sets/b")[1]) == 3


def test_changed_options_or_files_renew_the_whole_set():
    line = f"views box.obj -o set {SMALL} --mode unlit --count"
    assert run(f"{line} 4") == 0
    assert run(f"{line} 2") == 0
    assert sorted(os.listdir("set/depth")) == ["0000.png", "0001.png"]
    Path("box.mtl").write_text(
        "newmtl red\nKd 1 1 0\nnewmtl green\nKd 1 1 0\nnewmtl blue\nKd 1 1 0"
    )
    assert run(f"{line} 2") == 0
    assert [view.color[12, 12].tolist() for view in views_in("set")[1]] == [[255, 255, 0, 255]] * 2


def test_a_file_that_was_missing_renews_the_set_once_it_is_there():
    line = f"views box.obj -o set {SMALL} --mode unlit --count 1 --elevations 0 0"
    os.rename("box.mtl", "away")
    assert run(line) == 0
    os.rename("away", "box.mtl")
    assert run(line) == 0
    assert pixels("set/images/0000.png")[12, 12].tolist() == [255, 0, 0, 255]


def test_another_data_set_is_never_replaced(capsys):
    Path("capture").mkdir()
    Path("capture/transforms.json").write_text("{}")
    assert run(f"views box.obj -o set --count 1 {SMALL}") == 0
    shutil.copy("box.obj", "other.obj")
    before = times(".")
    assert run(f"views box.obj -o capture --count 1 {SMALL}") == 1
    assert run(f"views other.obj -o set --count 1 {SMALL}") == 1
    assert run(f"views box.obj -o set --depth-scale 30000 {SMALL}") == 2
    first, second, third = capsys.readouterr().err.splitlines()
    assert ("not made by" in first, "views of" in second, "16 bits" in third) == (True,) * 3
    assert times(".") == before


def test_the_example_fuses_each_data_set_into_its_models_surface():
    example = Path(__file__).parents[2] / "examples/multi_view.py"
    Path("models").mkdir()
    trimesh.creation.box((4, 2, 1)).export("models/brick.glb")
    trimesh.creation.icosphere(4, radius=0.01).export("models/pea.glb")
    subprocess.run([sys.executable, example, "models", "sets", "--count", "3"], check=True)
    point_cloud = runpy.run_path(str(example))["point_cloud"]
    brick, pea = (
        point_cloud(Path(folder), views_in(folder)[0]).vertices
        for folder in ("sets/brick", "sets/pea")
    )
    assert_allclose((abs(brick) - (0.5, 0.25, 0.125)).max(axis=1), 0, atol=0.001)
    assert_allclose(np.linalg.norm(pea, axis=1), 0.5, atol=0.002)
    tiles = pixels("sets/sheet.png").reshape(2, 200, 6, 200, 4)
    assert (tiles.std(axis=(1, 3, 4)) > 3).all()
