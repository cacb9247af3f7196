import json
import os
import signal
import subprocess
import sys
import time
from argparse import Namespace
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from PIL import Image, ImageSequence

from cli_samples import pixels, run, write_box
from rasterlab.cli import batch, inputs
from rasterlab.cli.collecting import output_names

SMALL = "--width 48 --height 48"
TURN = f"turntable box.obj {SMALL} --frames 4 --fps 5 --azimuth 0 --elevation 0 --mode unlit"


@pytest.fixture(autouse=True)
def _beside_a_box(tmp_path, monkeypatch):
    write_box(tmp_path / "box.obj")
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize("ending", ["gif", "webp", "png", "apng"])
@pytest.mark.parametrize("background", ["white", "transparent"])
def test_animations_go_once_around_and_leave_no_trail(ending, background):
    assert run(f"{TURN} --background {background} -o spin.{ending}") == 0
    with Image.open(f"spin.{ending}") as image:
        frames = [np.asarray(frame.convert("RGBA")) for frame in ImageSequence.Iterator(image)]
        assert (len(frames), image.info["duration"], image.info["loop"]) == (4, 200, 0)
    centres = [frame[24, 24] for frame in frames]
    assert_allclose(centres, [(255, 0, 0, 255), *[(0, 0, 255, 255)] * 3], atol=12)
    beside = frames[1][24, 11]  # where the wide side of the box was, a frame before
    assert frames[0][24, 11, 1] < 60
    assert beside[3] == 0 if background == "transparent" else beside.min() > 240


@pytest.mark.parametrize(
    ("pattern", "last"),
    [("a/b/f%03d.png", "a/b/f003.png"), ("a/f-##.ppm", "a/f-03.ppm"), ("a/", "a/frame-0003.png")],
)
def test_numbered_frames(pattern, last):
    assert run(f"{TURN} -o {pattern}") == 0
    names = sorted(Path(last).parent.iterdir())
    assert (len(names), names[-1]) == (4, Path(last))


def test_a_turntable_keeps_one_distance_and_the_whole_model_in_view():
    options = "--width 32 --height 64 --elevation 0 --azimuth 0 --background transparent"
    Path("pole.obj").write_text("v 0 -1 0\nv 0 1 0\nv 1 0 0\nv -1 0 0\nv 0 0 .2\nv 0 0 -.2\n")
    with open("pole.obj", "a") as file:
        file.write("f 1 2 3\nf 1 2 4\nf 1 2 5\nf 1 2 6\n")
    assert run(f"turntable pole.obj {options} --frames 8 -o frames/") == 0
    masks = np.array([pixels(path)[..., 3] > 0 for path in Path("frames").iterdir()])
    assert np.ptp(masks.any(axis=2).sum(axis=1)) <= 4
    assert not masks[:, :, [0, -1]].any()


def test_a_bad_thumbnail_is_reported_and_the_rest_go_on(capsys):
    for name in ("in/a/box.obj", "in/b/box.obj", "in/zebra.obj"):
        write_box(Path(name))
    Path("in/bad.stl").write_text("nonsense")
    Path("in/b/box.mtl").unlink()
    assert run(f"thumbnails in gone.obj in/zebra.obj -o out --jobs 2 {SMALL}") == 1
    out, err = capsys.readouterr()
    assert sorted(os.listdir("out")) == ["in-a-box.obj.png", "in-b-box.obj.png", "zebra.obj.png"]
    assert out == "wrote out (3 of 5 thumbnails)\n"
    assert [line.split(": ")[1:3] for line in err.splitlines()] == [
        ["error", "in/bad.stl"],
        ["warning", "in/b/box.obj"],
        ["error", "gone.obj"],
    ]
    assert run(f"render box.obj {SMALL} -o one.png") == 0
    assert_array_equal(pixels("out/zebra.obj.png"), pixels("one.png"))


@pytest.mark.parametrize("keeps_ending", [False, True])
def test_output_names_never_collide(keeps_ending):
    models = ["a/x.obj", "b/x.obj", "a-x.obj", "a/X.OBJ", "a/x.stl", "a-x.obj-2"]
    names = output_names(models, keeps_ending=keeps_ending).values()
    assert len({name.lower() for name in names}) == len(models)


def test_a_worker_that_dies_costs_only_its_own_model(capsys):
    Path("tetra.obj").write_text("v 0 0 900\nv 1 0 900\nv 0 1 900\nf 1 2 3\n")
    write_box(Path("last.obj"))
    Path("fatal.py").write_text(
        "import os\nimport numpy as np\n\n"
        "def fragment(f):\n"
        "    if np.asarray(f.position[2]).max() > 100:\n"
        "        os._exit(9)\n"
        "    return 1, 1, 1\n"
    )
    assert run(f"thumbnails box.obj tetra.obj last.obj -o out {SMALL} --shader fatal.py") == 1
    assert sorted(os.listdir("out")) == ["box.obj.png", "last.obj.png"]
    assert "tetra.obj: the process that drew it was killed" in capsys.readouterr().err


@pytest.mark.parametrize("command", ["turntable box.obj --frames 9999", "thumbnails many -j 2"])
def test_ctrl_c_is_clean(command):
    for number in range(300):
        write_box(Path(f"many/{number}.obj"))
    words = [sys.executable, "-m", "rasterlab", *command.split(), "-o", "out/", "--width", "900"]
    with subprocess.Popen(words, stderr=subprocess.PIPE, text=True, start_new_session=True) as job:
        while job.poll() is None and not list(Path("out").glob("*.png")):
            time.sleep(0.01)
        os.killpg(job.pid, signal.SIGINT)  # as a terminal does: to the workers too
        assert (job.communicate()[1], job.wait()) == ("rasterlab: interrupted\n", 130)
    assert {pixels(path).shape[1] for path in Path("out").iterdir()} == {900}


def test_ctrl_c_inside_a_finalizer_still_stops(monkeypatch, capsys):
    class Interrupted:
        def __del__(self):
            raise KeyboardInterrupt

    def work(_):
        Interrupted()
        for _ in range(500):
            time.sleep(0.01)
        return 0

    monkeypatch.setattr("rasterlab.cli.scenes.run", work)
    assert (run("scenes"), capsys.readouterr().err) == (130, "rasterlab: interrupted\n")


def test_an_escaped_space_is_no_frame_number():
    assert run("turntable box.obj -o my%20dog.gif --frames 2 --width 16 --height 16") == 0
    assert Image.open("my%20dog.gif").n_frames == 2


def test_info(capsys):
    assert run("info box.obj --json") == 0
    facts = json.loads(capsys.readouterr().out)
    assert (facts["vertices"], facts["triangles"], facts["size"]) == (8, 12, [2, 1, 0.5])
    assert [material["color"] for material in facts["materials"]] == [
        "#ff0000",
        "#00ff00",
        "#0000ff",
    ]
    assert run("info box.obj") == 0
    assert "bounds      -1 -0.5 -0.25 to 1 0.5 0.25\n" in capsys.readouterr().out


def test_workers_share_the_cores(monkeypatch):
    def note_threads(model, place, options, drafts):
        drafts.write(place, str(options.threads).encode())

    monkeypatch.setattr(batch, "thread_count", lambda: 12)
    monkeypatch.setattr(batch, "map_in_workers", lambda work, tasks, _: (work(t) for t in tasks))
    for jobs, models, threads in [(3, "abcd", "4"), (None, "ab", "6"), (24, "abcd", "3")]:
        options = Namespace(output="out", jobs=jobs, threads=None)
        with inputs.recording():
            batch.draw_all(note_threads, {name: f"out/{name}" for name in models}, options)
        assert Path("out/a").read_text() == threads
