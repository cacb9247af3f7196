"""An installed copy works outside the checkout. Dependencies come from the test environment."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

CHECKOUT = Path(__file__).parents[2]


def as_git_url(folder):
    """A repository of the checkout as it is now, without the files that Git ignores."""
    listing = ["git", "ls-files", "-z", "--cached", "--others", "--exclude-standard"]
    for name in subprocess.check_output(listing, cwd=CHECKOUT, text=True).split("\0"):
        if (CHECKOUT / name).is_file():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(CHECKOUT / name, folder / name)
    identity = ["-c", "user.name=test", "-c", "user.email=test@example.invalid"]
    for words in (["init", "-q"], ["add", "."], ["commit", "-qm", "test"]):
        subprocess.run(["git", *identity, *words], cwd=folder, check=True)
    return f"git+{folder.as_uri()}"


@pytest.mark.parametrize("origin", ["folder", "git"])
def test_pip_install_gives_a_working_command(tmp_path, origin):
    site = tmp_path / "site"
    source = CHECKOUT if origin == "folder" else as_git_url(tmp_path / "repository")
    offline = ["--no-deps", "--no-build-isolation", "--no-index", "--no-compile", "--quiet"]
    pip = [sys.executable, "-m", "pip", "install", *offline, "--target", site, source]
    subprocess.run(pip, check=True)

    def output_of(*words):
        environment = {"PYTHONPATH": str(site), "PATH": os.devnull}  # so no Node either
        environment["XDG_CACHE_HOME"] = str(tmp_path)
        return subprocess.check_output(words, cwd=tmp_path, env=environment, text=True)

    where = output_of(sys.executable, "-c", "import rasterlab; print(rasterlab.__file__)")
    assert Path(where.strip()).is_relative_to(site)
    command = site / "bin/rasterlab"
    assert output_of(command, "render", "-o", "out.ppm") == "wrote out.ppm (640x480)\n"
    assert (tmp_path / "out.ppm").stat().st_size == 921615
    assert "model.png" in output_of(command, "render", "--scene", "model", "-o", "model.png")
