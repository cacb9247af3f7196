"""The examples in docs/cli.md and in `--help` run as written."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

from cli_samples import write_box
from exercise_solutions import SOLVED
from rasterlab import cli
from rasterlab.cli import commands
from rasterlab.exercises import workfile

MANUAL = (Path(__file__).parents[2] / "docs/cli.md").read_text(encoding="utf-8")
EXAMPLES = {
    **{
        f"manual {n}": block for n, block in enumerate(re.findall(r"```sh\n(.*?)```", MANUAL, re.S))
    },
    **{
        f"help {name}": module.EXAMPLES
        for name, module in {"": commands, **commands.COMMANDS}.items()
    },
}


@pytest.mark.parametrize("name", EXAMPLES)
def test_examples(tmp_path, name):
    write_box(tmp_path / "model.obj")
    write_box(tmp_path / "models/box.obj")
    (tmp_path / "work.py").write_text(workfile.write(SOLVED))
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    result = subprocess.run(
        ["sh", "-ec", EXAMPLES[name]],
        cwd=tmp_path,
        env={**os.environ, "PATH": path},
        capture_output=True,
        text=True,
    )
    assert (result.returncode, result.stderr) == (0, "")


@pytest.mark.parametrize("command", commands.COMMANDS)
def test_help_has_examples_and_the_manual_has_every_option(capsys, command):
    with pytest.raises(SystemExit, match="0"):
        cli.main([command, "--help"])
    usage, examples = capsys.readouterr().out.split("examples:")
    assert f"rasterlab {command}" in examples
    options = set(re.findall(r"\[--([a-z-]+)", usage))
    assert [name for name in options if not re.search(f"--(no-)?{name}", MANUAL)] == []
