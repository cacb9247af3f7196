"""`rasterlab views` against pyrender on llvmpipe, from start to files on disk. Prints JSON rows."""

import compileall
import io
import json
import os
import shutil
import subprocess
import sys
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import trimesh
from cases import knot
from jobs import interleaved
from PIL import Image
from versus import row

import rasterlab as rl

HERE = Path(__file__).parent


def write_glb(path: Path) -> Path:
    """As much as Khronos's DamagedHelmet: 15,000 triangles and five JPEG maps of 2048x2048."""
    y, x = np.mgrid[:2048, :2048].astype(np.float32) * (2 * np.pi / 2048)
    waves = np.dstack([np.sin(9 * x + 3 * np.sin(4 * y) + n) * np.cos(7 * y) for n in range(3)])
    grain = np.random.default_rng(0).normal(0, 0.05, waves.shape)

    def jpeg(middle: Any, swing: float) -> Image.Image:
        levels = 255 * (np.array(middle) + swing * (waves + grain)).clip(0, 1)
        Image.fromarray(levels.astype(np.uint8)).save(file := io.BytesIO(), "jpeg", quality=90)
        return Image.open(file)

    material = trimesh.visual.material.PBRMaterial(
        baseColorTexture=jpeg(0.6, 0.35),
        metallicRoughnessTexture=jpeg(0.5, 0.3),
        normalTexture=jpeg((0.5, 0.5, 1), 0.1),
        occlusionTexture=jpeg(0.9, 0.1),
        emissiveTexture=jpeg(0, 0.2),
        emissiveFactor=(1, 1, 1),
    )
    mesh = knot(15_000)()
    visual = trimesh.visual.TextureVisuals(mesh.uvs, material)
    shape = trimesh.Trimesh(mesh.vertices, mesh.faces, vertex_normals=mesh.normals, visual=visual)
    shape.export(path, include_normals=True)
    return path


def pyrender_environment() -> dict[str, str]:
    requirements, site = HERE / "requirements-pyrender.txt", Path(sys.prefix, "pyrender")
    receipt = site / requirements.name
    if not receipt.exists() or receipt.read_text() != requirements.read_text():
        shutil.rmtree(site, ignore_errors=True)
        install = ["install", "--quiet", "--no-deps", "--target", site, "-r", requirements]
        subprocess.run([sys.executable, "-m", "pip", *install], check=True, stdout=sys.stderr)
        shutil.copy(requirements, receipt)
    return os.environ | {
        "PYTHONPATH": str(site),
        "PYOPENGL_PLATFORM": "egl",
        "GALLIUM_DRIVER": "llvmpipe",
        "LIBGL_ALWAYS_SOFTWARE": "1",
    }


def check_same_views(ours: Path, theirs: Path) -> None:
    for path in (ours / "depth").iterdir():
        one, other = (np.asarray(Image.open(f / "depth" / path.name), int) for f in (ours, theirs))
        if np.median(abs(one - other)[(one > 0) | (other > 0)]) > 3:
            raise RuntimeError(f"pyrender drew something else in {path.name}")


def rows(folder: Path, given: str) -> Iterator[dict[str, Any]]:
    compileall.compile_dir(Path(rl.__file__).parent, quiet=1)  # as pip does when it installs
    model = Path(given or write_glb(folder / "knot.glb"))
    ours, theirs, cache = folder / "our views", folder / "their views", folder / "cache"
    jobs = [
        (
            ["-m", "rasterlab", "views", model, "--count=24", "--no-normals", "-o", ours],
            dict(os.environ),
        ),
        (
            [HERE / "views_pyrender.py", model, ours / "transforms.json", theirs],
            pyrender_environment(),
        ),
    ]

    def run(words: list[Any], environment: dict[str, str], is_first: bool) -> None:
        """Both keep compiled shaders on disk. A machine's first run finds none."""
        own_cache = cache / words[-1].name
        for stale in [words[-1], own_cache] if is_first else [words[-1]]:
            shutil.rmtree(stale, ignore_errors=True)
        own_cache.mkdir(parents=True, exist_ok=True)
        environment = environment | {"XDG_CACHE_HOME": str(own_cache)}
        subprocess.run(
            [sys.executable, *words], check=True, stdout=subprocess.DEVNULL, env=environment
        )

    for is_first in (True, False):
        our_time, their_time = interleaved(*(partial(run, *job, is_first) for job in jobs))
        check_same_views(ours, theirs)
        name = f"24 views of {model.name} at 512x512, with depth" + ", empty caches" * is_first
        unit = f"x pyrender ({our_time:.0f} ms against {their_time:.0f})"
        ratio = their_time / our_time
        yield row(name, ratio, unit, "≥ 2", ratio >= 2)


if __name__ == "__main__":
    for found in rows(Path(sys.argv[1]), sys.argv[2]):
        print(json.dumps(found), flush=True)
