"""Pictures by three.js on SwiftShader, to compare with."""

import json
import shutil
import subprocess
import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

import rasterlab as rl


class Job(NamedTuple):
    """A GLB, or a glTF with its files beside it, from cameras that have `near` and `far`."""

    model: Path
    cameras: Sequence[rl.Camera]
    environment: Path | None = None
    size: tuple[int, int] = (400, 400)
    tone_map: str = "neutral"
    shows_environment: bool = False
    times: Sequence[float] | None = None
    """For each camera, the seconds into the first animation."""


def shot(camera: rl.Camera, size: tuple[int, int], time: float | None = None) -> dict[str, Any]:
    """A `Shot` of three-peer.js."""
    projection = camera.projection(*size, camera.near, camera.far)
    matrices = {"pose": camera.pose, "projection": projection}
    return {name: matrix.T.ravel().tolist() for name, matrix in matrices.items()} | {"time": time}


def pictures(jobs: Sequence[Job]) -> list[np.ndarray]:
    """For each job, (cameras, H, W, 4) uint8, with colour times alpha."""
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        listed = [_served(job, folder / str(number)) for number, job in enumerate(jobs)]
        (folder / "jobs.json").write_text(json.dumps(listed))
        subprocess.run(["node", Path(__file__).with_suffix(".js"), folder], check=True)
        drawn = [np.fromfile(folder / f"{n}.rgba", np.uint8) for n in range(len(jobs))]
    return [
        pixels.reshape(-1, *job.size[::-1], 4)[:, ::-1]
        for job, pixels in zip(jobs, drawn, strict=True)
    ]


def _served(job: Job, folder: Path) -> dict[str, Any]:
    folder.mkdir()
    if job.model.suffix == ".gltf":
        shutil.copytree(job.model.parent, folder, copy_function=shutil.copyfile, dirs_exist_ok=True)
        folder.chmod(0o700)
    shutil.copyfile(job.model, folder / f"model{job.model.suffix}")
    if job.environment:
        shutil.copyfile(job.environment, folder / "sky.hdr")
    times = job.times or [None] * len(job.cameras)
    return {
        "model": f"{folder.name}/model{job.model.suffix}",
        "environment": job.environment and f"{folder.name}/sky.hdr",
        "size": job.size,
        "toneMap": job.tone_map,
        "showsEnvironment": job.shows_environment,
        "shots": [shot(c, job.size, time) for c, time in zip(job.cameras, times, strict=True)],
    }
