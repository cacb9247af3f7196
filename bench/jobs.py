"""Whole native jobs: loading, the command line and memory. Prints a JSON row per line."""

import compileall
import json
import os
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import numpy as np
import trimesh
from cases import Case, knot
from PIL import Image
from versus import row

import rasterlab as rl

PEER_JOB = """
import sys, moderngl, numpy as np, trimesh
from PIL import Image
mesh = trimesh.load(sys.argv[1], force="mesh")
context = moderngl.create_standalone_context(backend="egl")
program = context.program('''#version 330
in vec3 p, n; in vec2 t; out vec3 normal; out vec2 uv;
void main() { gl_Position = vec4(p.xy * 2.4, -p.z, 2.7 - p.z); normal = n; uv = t; }''',
'''#version 330
uniform sampler2D image; in vec3 normal; in vec2 uv; out vec4 color;
void main() { color = vec4(texture(image, uv).rgb * abs(normalize(normal).z), 1); }''')
image = mesh.visual.material.image.convert("RGBA").transpose(Image.FLIP_TOP_BOTTOM)
context.texture(image.size, 4, image.tobytes()).use()
fitted = (mesh.vertices - mesh.bounds.mean(0)) / (mesh.scale / 2)
normals = np.zeros_like(fitted)  # by hand: trimesh's own way imports scipy, which is slower
np.add.at(normals, mesh.faces, mesh.face_normals[:, None])
vertices = context.buffer(np.hstack([fitted, normals, mesh.visual.uv]).astype("f4"))
target = context.simple_framebuffer((800, 800))
target.use(), target.clear(), context.enable(moderngl.DEPTH_TEST)
faces = context.buffer(mesh.faces.astype("i4"))
context.vertex_array(program, [(vertices, "3f 3f 2f", "p", "n", "t")], faces).render()
Image.frombytes("RGB", (800, 800), target.read()).save(sys.argv[2])
"""
WITHOUT_LLVMLITE = "import sys; sys.modules['llvmlite'] = None; "
COMMAND = "import sys; from rasterlab.cli import main; sys.exit(main())"
REPEATED = """
import resource, rasterlab as rl
from rasterlab import shapes
mesh = shapes.sphere(columns=16, rows=8)
for count in (1000, 9000):
    for n in range(count):
        rl.render(mesh, rl.Camera.orbit((0, 0, 0), 3, n), 64, 64)
    print(resource.getrusage(resource.RUSAGE_SELF).ru_maxrss)
"""


def write_obj(path: Path, triangles: int, is_textured: bool) -> Path:
    mesh = Case("", knot(triangles), is_textured).mesh()
    with path.open("w") as file:
        np.savetxt(file, mesh.vertices, "v %.6f %.6f %.6f")
        if is_textured:
            Image.fromarray(mesh.materials[0].texture.image).save(path.with_name("skin.png"))
            path.with_name("skin.mtl").write_text("newmtl skin\nmap_Kd skin.png\n")
            file.write("mtllib skin.mtl\nusemtl skin\n")
            np.savetxt(file, mesh.uvs, "vt %.6f %.6f")
            np.savetxt(file, mesh.faces.repeat(2, axis=1) + 1, "f %d/%d %d/%d %d/%d")
        else:
            np.savetxt(file, mesh.faces + 1, "f %d %d %d")
    return path


def interleaved(*jobs: Callable[[], object]) -> list[float]:
    """The median milliseconds of each job."""
    times = [[] for _ in jobs]
    for _ in range(5):
        for job, spent in zip(jobs, times, strict=True):
            start = time.perf_counter()
            job()
            spent.append(1000 * (time.perf_counter() - start))
    return [statistics.median(spent) for spent in times]


def peak_mebibytes(program: str, *args: Any) -> float:
    """Run a Python program in a process of its own."""
    child = subprocess.Popen([sys.executable, "-c", program, *args], stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(child.pid, 0)
    if status:
        raise RuntimeError(f"failed: {args}")
    return usage.ru_maxrss / 1024


def against(name: str, ours: float, theirs: float, peer: str) -> dict[str, Any]:
    unit = f"x {peer} ({ours:.0f} ms against {theirs:.0f})"
    return row(name, theirs / ours, unit, "≥ 1", theirs >= ours)


def rows(folder: Path, large: str, textured: str) -> Iterator[dict[str, Any]]:
    compileall.compile_dir(Path(rl.__file__).parent, quiet=1)  # as pip does when it installs
    large_path = Path(large or write_obj(folder / "70k.obj", 70_000, False))
    times = interleaved(lambda: rl.load(large_path), lambda: trimesh.load(large_path))
    yield against(f"Load {large_path.name}", *times, "trimesh")

    model, out = Path(textured or write_obj(folder / "6k.obj", 6000, True)), folder / "out.png"
    million = write_obj(folder / "1M.obj", 1_000_000, False)
    for path, program in (("numpy", WITHOUT_LLVMLITE + COMMAND), ("llvmlite", COMMAND)):
        arguments = ["render", model, "-o", out, "--width=800", "--height=800"]
        *ours, theirs = interleaved(
            lambda p=program, a=arguments: peak_mebibytes(p, *a, "--samples=1"),
            lambda p=program, a=arguments: peak_mebibytes(p, *a),
            lambda: peak_mebibytes(PEER_JOB, model, out),
        )
        name = f"Start to PNG of {model.name}, {path}"
        yield against(name, ours[0], theirs, "trimesh and moderngl")
        yield row(f"{name}, 4 samples", ours[1], "ms")
        peak = peak_mebibytes(
            program, "render", million, "-o", out, "--width=4096", "--height=4096"
        )
        name = f"1M triangles at 4096x4096, 4 samples, {path}"
        yield row(name, peak, "MiB", "≤ 1430 (1.5 GB)", peak <= 1430)

    # A child's peak starts from its parent's, so this process must not hold the image.
    subprocess.run(
        [sys.executable, Path(__file__).with_name("gltf_samples.py"), folder / "8k.glb"], check=True
    )
    peak = peak_mebibytes(COMMAND, "render", folder / "8k.glb", "-o", out)
    yield row("A glTF with one 8192x8192 PNG", peak, "MiB", "≤ 667 (0.7 GB)", peak <= 667)

    first, last = map(int, subprocess.check_output([sys.executable, "-c", REPEATED]).split())
    growth = (last - first) / 1024
    yield row("Growth from render 1,000 to 10,000", growth, "MiB", "≤ 2", growth <= 2)


if __name__ == "__main__":
    for found in rows(Path(sys.argv[1]), *sys.argv[2:]):
        print(json.dumps(found), flush=True)
