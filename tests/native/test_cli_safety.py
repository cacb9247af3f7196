"""No command destroys a file, leaves a mix of old and new, or fails without saying so."""

import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import psutil
import pytest
from PIL import Image

from cli_samples import pixels, run, write_box
from format_samples import zipped

SMALL = "--width 16 --height 16"
COMMAND = f"{sys.executable} -m rasterlab"


@pytest.fixture(autouse=True)
def _beside_a_box(tmp_path, monkeypatch):
    write_box(tmp_path / "box.obj")
    monkeypatch.chdir(tmp_path)


def write_textured(model, texture):
    Path(texture).parent.mkdir(parents=True, exist_ok=True)
    Image.new("RGB", (2, 2), "orange").save(texture, "png")
    Path(f"{model}.mtl").write_text(f"newmtl skin\nmap_Kd {texture}\n")
    corners = "v 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nf 1/1 2/1 3/1\n"
    Path(f"{model}.obj").write_text(f"mtllib {model}.mtl\nusemtl skin\n{corners}")


def contents():
    return {path: path.read_bytes() for path in Path().rglob("*") if path.is_file()}


def in_shell(line):
    result = subprocess.run(["sh", "-c", line], capture_output=True, text=True)
    return result.returncode, result.stderr


@pytest.mark.parametrize(
    "line",
    [
        "render m.obj -o m1.png",
        "render m.obj -o m1.png --no-textures",
        "render m.obj -o new.png --mask ./m1.png",
        "render m.obj --depth soft.png",
        "render m.obj --normals hard.png",
        "render m.obj -o m.mtl --format png",
        "render . -o m1.png",
        "render box.obj -o m1.png --shader reads.py",
        "turntable m.obj -o m1.png --frames 2",
        "turntable m.obj -o m%d.png --frames 3",
        "turntable box.obj -o m%d.png --frames 3 --shader reads.py",
    ],
)
def test_no_output_replaces_an_input(capsys, line):
    write_textured("m", "m1.png")
    with open("m.obj", "a") as file:
        file.write("#" * 999)  # the largest model in a folder is the one that is read
    os.symlink("m1.png", "soft.png")
    os.link("m1.png", "hard.png")
    Path("reads.py").write_text("def fragment(f):\n    open('m1.png').close()\n    return 1, 1, 1")
    before = contents()
    assert run(f"{line} {SMALL}") == 2
    assert "is also an input" in capsys.readouterr().err
    assert contents() == before


def test_a_thumbnail_does_not_replace_a_later_models_texture(capsys):
    write_textured("zebra", "box.obj.png")
    Path("zebra.obj.png").write_text("an earlier thumbnail")
    texture = Path("box.obj.png").read_bytes()
    assert run(f"thumbnails . -o . -j 1 {SMALL}") == 1
    assert "box.obj.png: is also an input" in capsys.readouterr().err
    assert (Path("box.obj.png").read_bytes(), len(pixels("zebra.obj.png"))) == (texture, 16)
    assert not list(Path().glob(".*"))


@pytest.mark.parametrize(
    "line",
    [
        "render box.obj -o new.png --mask box.obj.png",
        "turntable box.obj -o box.obj.png --frames 2",
        "thumbnails box.obj -o .",
    ],
)
def test_a_read_only_output_stays(capsys, line):
    Path("box.obj.png").write_text("old")
    Path("box.obj.png").chmod(0o444)
    before = contents()
    assert run(f"{line} {SMALL}") == 1
    assert "box.obj.png: is read-only" in capsys.readouterr().err
    assert contents() == before


def test_a_picture_stays_if_its_depth_cannot_be_written(capsys):
    Path("old.png").write_text("old")
    os.symlink("gone/depth.npy", "depth.npy")
    before = contents()
    assert run(f"render box.obj -o old.png --depth depth.npy {SMALL}") == 1
    assert (capsys.readouterr().out, contents()) == ("", before)


def test_numbered_frames_are_replaced_together_and_leftovers_are_named(capsys):
    line = f"turntable box.obj -o f%d.png {SMALL}"
    assert run(f"{line} --frames 3") == 0
    Path("late.py").write_text("def fragment(f):\n    assert float(f.time) < 1\n    return 1, 1, 1")
    before = contents()
    assert run(f"{line} --frames 3 --fps 1 --shader late.py") == 1
    assert contents() == before
    assert run(f"{line} --frames 2") == 0
    assert "f2.png and any frames after it are left" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("line", "status", "message"),
    [
        ("ulimit -f 8; PYTHONUNBUFFERED=1 {} render -o - --format ppm > cut", 1, "too large"),
        ("{} scenes > /dev/full", 1, "standard output: No space"),
        ("{} --help > /dev/full", 1, "standard output: No space"),
        ("{} render -o - >&-", 1, "standard output: is closed"),
        ("{} info - <&-", 1, "standard input: is closed"),
        ("{} info gone.obj 2>&- > said; [ $? = 1 ] && [ ! -s said ]", 0, ""),
        ("{} turntable -o a.gif --frames 2 <&- >&- 2>&- && [ -s a.gif ]", 0, ""),
        ("{} render - -o box.obj --format png < box.obj", 2, "also an input"),
    ],
)
def test_standard_streams_that_fail(line, status, message):
    found, said = in_shell(line.format(COMMAND))
    assert (found, said.count("\n"), message in said) == (status, bool(message), True)


def test_workers_end_when_the_command_is_killed():
    write_box(Path("other.obj"))
    Path("slow.py").write_text(
        "import os, time\ndef fragment(f):\n    os.mkdir(f'busy{os.getpid()}')\n    time.sleep(99)"
    )
    with subprocess.Popen(f"{COMMAND} thumbnails . -o out -j 2 --shader slow.py".split()) as job:
        while job.poll() is None and len(list(Path().glob("busy*"))) < 2:
            time.sleep(0.01)
        workers = psutil.Process(job.pid).children(recursive=True)
        job.send_signal(signal.SIGKILL)

    def is_working(worker):
        try:
            return worker.status() != psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            return False

    deadline = time.monotonic() + 30
    while any(map(is_working, workers)) and time.monotonic() < deadline:
        time.sleep(0.01)
    assert len(workers) >= 2
    assert not any(map(is_working, workers))


def test_models_that_cannot_be_read_are_counted(capsys):
    Path("rig.fbx").write_text("Kaydara")
    Path("notes.txt").write_text("not a model")
    Path("zipped.zip").write_bytes(zipped({"a.obj": "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3"}))
    Path("textures.zip").write_bytes(zipped({"a.png": ""}))
    assert run(f"thumbnails . -o out {SMALL}") == 1
    out, err = capsys.readouterr()
    assert (out, "rig.fbx: is an FBX model" in err) == ("wrote out (2 of 3 thumbnails)\n", True)


def test_ctrl_c_while_numpy_is_imported_is_clean():
    Path("sitecustomize.py").write_text(
        "import signal, sys\n"
        "def interrupt(event, details):\n"
        "    if event == 'import' and details[0] == 'numpy':\n"
        "        signal.raise_signal(signal.SIGINT)\n"
        "sys.addaudithook(interrupt)\n"
    )
    for command in (COMMAND, Path(sys.executable).with_name("rasterlab")):
        assert in_shell(f"PYTHONPATH=. {command} scenes") == (130, "rasterlab: interrupted\n")


def test_a_map_that_is_not_drawn_is_kept_too(capsys):
    write_textured("m", "gloss.png")
    Path("m.mtl").write_text("newmtl skin\ndisp gloss.png\n")
    assert run(f"render m.obj -o gloss.png {SMALL}") == 2
    assert "is also an input" in capsys.readouterr().err
