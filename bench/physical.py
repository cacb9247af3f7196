"""A glTF under an environment: `rl.render` in Pyodide against three.js on SwiftShader.

`physical.py FOLDER [SKY.hdr] [MODEL.glb]` puts the files there, and `rows` runs in `worker.js`.
"""

import pickle
import shutil
import statistics
import sys
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
from three import shot
from versus import row

import rasterlab as rl

SIZE = (800, 800)
ROUNDS, FRAMES = 5, 4
MOST_LEVELS = 8


def prepare(folder: Path, given: list[Path]) -> None:
    from gltf_samples import FIVE_MAPS, write_five_maps, write_sky

    sky, model = (next((p for p in given if p.suffix == end), None) for end in (".hdr", ".glb"))
    if sky:
        shutil.copyfile(sky, folder / "sky.hdr")
    else:
        write_sky(folder / "sky.hdr")
    if model:
        shutil.copyfile(model, folder / "model.glb")
    else:
        write_five_maps(folder / "model.glb")
    # Pyodide has no image decoder of its own.
    loaded = model.stem if model else FIVE_MAPS, rl.load(folder / "model.glb")
    (folder / "model.physical").write_bytes(pickle.dumps(loaded))


def rows(make_three: Any) -> Iterator[dict[str, Any]]:
    from js import Object
    from pyodide.ffi import run_sync, to_js

    def plain(value: Any) -> Any:
        return to_js(value, dict_converter=Object.fromEntries)

    start = time.perf_counter()
    sky = rl.Environment.load("/bench/sky.hdr")
    read = time.perf_counter() - start
    sky.panorama.levels  # noqa: B018
    seconds = time.perf_counter() - start
    name = f"Reading and preparing a {sky.image.shape[1]}x{sky.image.shape[0]} environment"
    yield row(name, seconds, f"s ({read:.2f} to read)", "< 0.5", seconds < 0.5)

    name, mesh = pickle.loads(Path("/bench/model.physical").read_bytes())
    setting = {"model": "model.glb", "environment": "sky.hdr", "size": SIZE, "toneMap": "neutral"}
    peer = run_sync(make_three(plain(setting)))

    def camera(frame: int) -> rl.Camera:
        """The model's bounding sphere fills the picture."""
        centre, radius = mesh.bounds.mean(axis=0), mesh.radius
        return rl.Camera.orbit(centre, 2.6 * radius, 17 * frame, 20, near=radius, far=4 * radius)

    def render(camera: rl.Camera) -> rl.Frame:
        return rl.render(mesh, camera, *SIZE, environment=sky, background="black")

    frame = render(camera(0))
    peer.draw(plain([shot(camera(0), SIZE)]))
    theirs = np.frombuffer(peer.pixels().to_bytes(), np.uint8).reshape(frame.color.shape)[::-1]
    if (
        apart := np.abs(frame.color.astype(np.int16) - theirs)[frame.mask, :3].mean()
    ) > MOST_LEVELS:
        raise AssertionError(f"{name}: the picture is {apart:.1f} levels from the peer's")

    our_times, their_times = [], []
    for round_ in range(ROUNDS):
        cameras = [camera(round_ * FRAMES + n) for n in range(FRAMES)]
        start = time.perf_counter()
        for each in cameras:
            render(each)
        our_times.append(1000 * (time.perf_counter() - start) / FRAMES)
        their_times.append(peer.draw(plain([shot(each, SIZE) for each in cameras])) / FRAMES)
    peer.release()
    ours, theirs = statistics.median(our_times), statistics.median(their_times)
    name = f"{name} under it, {SIZE[0]}x{SIZE[1]}"
    unit = f"x three.js on SwiftShader ({ours:.1f} ms against {theirs:.1f})"
    yield row(name, theirs / ours, unit, "≥ 2", theirs / ours >= 2)
    covered = f"FPS, with {frame.mask.mean():.0%} of the pixels covered"
    yield row(name, 1000 / ours, covered, "≥ 30", 1000 / ours >= 30)


if __name__ == "__main__":
    prepare(Path(sys.argv[1]), [Path(name) for name in sys.argv[2:]])
