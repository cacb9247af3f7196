"""A file's own animations, cameras and lights, from the command line."""

import json
from pathlib import Path

import cv2
import numpy as np
import pytest
from numpy.testing import assert_allclose

from cli_samples import pixels, run
from format_samples import SQUARE, Gltf

SMALL = "--width 40 --height 40"


@pytest.fixture(autouse=True)
def _beside_a_moving_square(tmp_path, monkeypatch):
    """It rests at z = -1. In 2 s "near" takes it from z = 0 to 2, and "slide" from x = 0 to 8."""
    gltf = Gltf()
    times = gltf.accessor([[0], [2]], min=[0], max=[2])
    gltf.json["animations"] = [
        {
            "name": name,
            "samplers": [{"input": times, "output": gltf.accessor([(0, 0, 0), end])}],
            "channels": [{"sampler": 0, "target": {"node": 0, "path": "translation"}}],
        }
        for name, end in {"near": (0, 0, 2), "slide": (8, 0, 0)}.items()
    ]
    gltf.primitive["material"] = 0
    lamp = {"type": "directional", "color": [1, 0, 0], "intensity": 3}
    gltf.json.update(
        materials=[{"pbrMetallicRoughness": {"metallicFactor": 0}}],
        cameras=[{"type": "perspective", "perspective": {"yfov": 0.5, "znear": 0.1}}],
        extensions={"KHR_lights_punctual": {"lights": [lamp]}},
        nodes=[
            {"name": "square", "mesh": 0, "translation": [0, 0, -1]},
            {"name": "front", "camera": 0, "translation": [0.5, 0.5, 5]},
            {"extensions": {"KHR_lights_punctual": {"light": 0}}},
        ],
        scenes=[{"nodes": [0, 1, 2]}],
    )
    monkeypatch.chdir(tmp_path)
    Path("m.glb").write_bytes(gltf.glb())


@pytest.mark.parametrize(
    ("options", "depth"),
    [
        ("", 6),
        ("--time 0", 5),
        ("--time 0.5", 4.5),
        ("--time 2", 3),
        ("--time 2.5 --animation near", 4.5),
        ("--time 0.05 --animation 1", 5),
        ("--time 1 --animation none", 6),
    ],
)
def test_the_files_camera_sees_the_pose_at_a_time(options, depth):
    assert run(f"render m.glb --camera 0 --depth d.npy {SMALL} {options}") == 0
    assert np.load("d.npy")[20, 20] == pytest.approx(depth)


def test_a_turntable_plays_and_keeps_all_the_movement_in_view():
    view = "--elevation 80 --background transparent --no-cull --width 80 --height 80"
    assert run(f"turntable m.glb -o f/ --animation slide --frames 4 --fps 2 {view}") == 0
    masks = [pixels(path)[..., 3] > 0 for path in sorted(Path("f").iterdir())]
    assert not any(mask[[0, -1]].any() or mask[:, [0, -1]].any() for mask in masks)
    from_middle = [np.linalg.norm(np.argwhere(mask).mean(axis=0) - 39.5) for mask in masks]
    assert_allclose(np.divide(from_middle, from_middle[0]), [1, 0.5, 0, 0.5], atol=0.15)


def test_views_centre_the_pose_that_they_show():
    assert run(f"views m.glb -o set --count 1 --time 1 --animation slide --no-cull {SMALL}") == 0
    to_world = np.array(json.loads(Path("set/transforms.json").read_text())["model_to_world"])
    middle = (np.min(SQUARE, axis=0) + np.max(SQUARE, axis=0)) / 2 + (4, 0, 0)
    assert_allclose(to_world @ (*middle, 1), (0, 0, 0, 1), atol=1e-9)


@pytest.mark.parametrize(
    ("options", "mentions"),
    [
        ("m.glb --animation run", "it has 0 'near', 1 'slide'"),
        ("m.glb --camera 1", "from 0 to 0"),
        ("m.glb --camera 0 --fov 30", "give one"),
        ("--scene cube --camera 0", "only a model"),
    ],
)
def test_what_the_file_lacks_is_named(capsys, options, mentions):
    assert run(f"render -o out.png {options}") == 2
    assert mentions in capsys.readouterr().err


def test_info_lists_parts_cameras_lights_and_animations(capsys):
    assert run("info m.glb --json") == 0
    facts = json.loads(capsys.readouterr().out)
    (part,), (camera,), (light,) = facts["parts"], facts["cameras"], facts["lights"]
    assert (part["name"], part["triangles"], facts["warnings"]) == ("square", 2, [])
    assert (camera["name"], camera["pose"][2][3]) == ("front", 5)
    assert (light["type"], light["color"]) == ("directional", "#ff0000")
    assert facts["animations"] == [{"name": name, "duration": 2} for name in ("near", "slide")]
    assert run("info m.glb") == 0
    assert "animation 1 slide: 2 s\n" in capsys.readouterr().out


def middle_color(options):
    assert run(f"render m.glb -o out.png --camera 0 {SMALL} {options}") == 0
    return pixels("out.png")[20, 20, :3].astype(int)


def test_a_files_own_lights_shine_unless_others_are_chosen():
    own, default, none = map(middle_color, ("", "--lights default", "--lights none"))
    assert own[0] > none[0] + 20
    assert own[0] > own[1] + 20  # its lamp is red
    assert np.ptp(default) < 20


def test_a_single_sided_material_is_culled_by_default():
    def covered(options):
        assert run(f"render m.glb --azimuth 180 --mask m.npy {SMALL} {options}") == 0
        return np.load("m.npy").sum()

    assert (covered(""), covered("--no-cull") > 100) == (0, True)


def write_sky(name, east, west):
    """One linear colour in the half towards +z, and another in the half towards -z."""
    sky = np.float32([[west] * 32 + [east] * 32] * 32)
    Path(name).write_bytes(cv2.imencode(".hdr", sky[..., ::-1])[1].tobytes())


def test_an_environment_lights_the_model_and_shows_behind_it():
    write_sky("sky.hdr", (0, 0.5, 0), (0, 0, 0.25))
    shown = "--environment sky.hdr --lights none --background environment --tone-map none"
    assert_allclose(middle_color(shown), (0, 188, 0), atol=20)  # 0.5 in sRGB
    assert_allclose(pixels("out.png")[0, 0], (0, 0, 137, 255), atol=1)
    middle_color(f"{shown} --exposure 2")
    assert_allclose(pixels("out.png")[0, 0], (0, 0, 188, 255), atol=1)
    middle_color(f"{shown} --environment-rotation 180")
    assert_allclose(pixels("out.png")[0, 0], (0, 188, 0, 255), atol=1)
    middle_color(f"{shown} --exposure 8 --tone-map neutral")
    assert 200 < pixels("out.png")[0, 0, 2] < 255  # twice white, but not cut off


@pytest.mark.parametrize(
    "command",
    ["render m.glb -o m.glb.png", "turntable m.glb -o m.glb.png", "thumbnails m.glb -o ."],
)
def test_no_output_replaces_the_environment(capsys, command):
    write_sky("m.glb.png", (1, 1, 1), (1, 1, 1))
    assert run(f"{command} --environment m.glb.png {SMALL}") != 0
    assert "is also an input" in capsys.readouterr().err
    assert Path("m.glb.png").read_bytes().startswith(b"#?")


def test_the_studio_stays_put_in_views_and_a_changed_sky_renews_them():
    line = f"views m.glb -o set --count 4 --elevations -80 80 --lights default --no-cull {SMALL}"
    assert run(line) == 0
    default = pixels("set/images/0002.png")
    assert run(f"{line} --environment studio") == 0
    assert (pixels("set/images/0002.png") == default).all()
    for channel, color in enumerate(np.eye(3)[:2]):
        write_sky("sky.hdr", color, color)
        assert run(f"{line} --environment sky.hdr") == 0
        assert pixels("set/images/0000.png")[..., :3].sum(axis=(0, 1)).argmax() == channel
