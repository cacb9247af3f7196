"""The Dask example, on a cluster of two local processes."""

import runpy
import subprocess
import sys
from pathlib import Path

import numpy as np
import psutil
import trimesh
from PIL import Image

import rasterlab as rl

EXAMPLE = Path(__file__).parents[2] / "examples/dask_renders.py"


def test_the_local_cluster_stays_on_loopback_and_renders_as_one_process_does(tmp_path, monkeypatch):
    model, folder = tmp_path / "model.obj", tmp_path / "views"
    trimesh.creation.box((1, 2, 3)).export(model)
    main = runpy.run_path(str(EXAMPLE))["main"]
    render_views, hosts = main.__globals__["render_views"], set()

    def watched(*args):
        for process in [psutil.Process(), *psutil.Process().children(recursive=True)]:
            hosts.update(c.laddr.ip for c in process.net_connections() if c.status == "LISTEN")
        render_views(*args)

    monkeypatch.setitem(main.__globals__, "render_views", watched)
    options = ["--views", "5", "--side", "48", "--workers", "2"]
    monkeypatch.setattr(sys, "argv", [str(EXAMPLE), str(model), str(folder), *options])
    main()

    assert hosts == {"127.0.0.1"}
    assert len(list(folder.iterdir())) == 10
    for number in range(5):
        camera = rl.Camera.framing(model, 1, azimuth=72 * number)
        frame = rl.render(model, camera, 48, 48, samples=4, background="transparent")
        with Image.open(folder / f"{number:04}.png") as picture:
            np.testing.assert_array_equal(picture, frame.color)
        with np.load(folder / f"{number:04}.npz") as arrays:
            np.testing.assert_array_equal(arrays["depth"], frame.depth)
            np.testing.assert_array_equal(arrays["mask"], frame.mask)
            np.testing.assert_array_equal(arrays["pose"], camera.pose)


def test_earlier_results_are_not_overwritten(tmp_path):
    trimesh.creation.box().export(tmp_path / "model.obj")
    words = [sys.executable, EXAMPLE, tmp_path / "model.obj", tmp_path]
    result = subprocess.run(words, capture_output=True, text=True)
    assert result.returncode == 2
    assert str(tmp_path) in result.stderr.splitlines()[-1]
