"""`fidelity.py FOLDER [SKY.hdr] [MODEL.glb ...]`: how far our pictures are from three.js's.

It draws generated models and any that are given, and leaves each pair side by side in FOLDER.
"""

import json
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
import three
from gltf_samples import FIVE_MAPS, write_five_maps, write_samples, write_sky
from PIL import Image
from versus import row

import rasterlab as rl

MOST_LEVELS = 8


def cameras_around(scene: rl.SceneGraph) -> list[rl.Camera]:
    cameras = [rl.Camera.framing(scene, 1, *angles) for angles in ((30, 20), (-70, -10))]
    reach = float(np.linalg.norm(cameras[0].eye - cameras[1].eye))
    return [rl.Camera(c.view, fov=c.fov, near=reach / 10, far=reach * 3) for c in cameras]


def rows(folder: Path, given: list[Path]) -> Iterator[dict[str, Any]]:
    samples = folder / "samples"
    samples.mkdir(exist_ok=True)
    write_sky(sky_file := samples / "sky.hdr")
    sky_file = next((path for path in given if path.suffix == ".hdr"), sky_file)
    write_five_maps(samples / f"{FIVE_MAPS}.glb", 512)
    models = [*write_samples(samples), *(p for p in given if p.suffix in (".glb", ".gltf"))]

    scenes, sky = [rl.load_scene(path) for path in models], rl.Environment.load(sky_file)
    jobs = [
        three.Job(path, cameras_around(scene), sky_file, shows_environment=_has_glass(scene))
        for path, scene in zip(models, scenes, strict=True)
    ]
    for job, scene, theirs in zip(jobs, scenes, three.pictures(jobs), strict=True):
        background = "environment" if job.shows_environment else "black"
        frames = [
            rl.render(scene, camera, *job.size, environment=sky, background=background)
            for camera in job.cameras
        ]
        ours, theirs = np.array(frames)[..., :3], theirs[..., :3]
        apart = np.abs(ours.astype(np.int16) - theirs)
        sheet = np.hstack([np.vstack(p) for p in (ours, theirs, np.minimum(4 * apart, 255))])
        Image.fromarray(sheet.astype(np.uint8)).save(folder / f"{job.model.stem}.png")
        worst = max(part[frame.mask].mean() for part, frame in zip(apart, frames, strict=True))
        unit = "levels from three.js, in the worse of two views"
        yield row(job.model.stem, worst, unit, f"≤ {MOST_LEVELS}", bool(worst <= MOST_LEVELS))


def _has_glass(scene: rl.SceneGraph) -> bool:
    """With nothing behind it, three.js shows white through glass."""
    return any(material.transmission for model in scene for material in model.mesh.materials)


if __name__ == "__main__":
    for each in rows(Path(sys.argv[1]), [Path(name) for name in sys.argv[2:]]):
        print(json.dumps(each), flush=True)
