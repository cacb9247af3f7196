"""What each feature costs, and how cost grows. Runs in `worker.js`, and natively."""

import json
import statistics
import time
import tracemalloc
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
from cases import Case, knot, turning
from versus import row

import rasterlab as rl
from rasterlab import shapes

FRAME_AT_60_FPS = 1000 / 60
MARBLE = """
def fragment(f):
    p = f.local * 5
    swirl = np.sin(p.y * 2.1 + f.time) + np.sin(p.z * 3.7) / 2 + np.sin(p.x * 7.3) / 4
    return f.light(mix((0.9, 0.9, 0.85), (0.2, 0.3, 0.4), abs(np.sin(p.x + swirl)) ** 8))
"""
WAVES = "def vertex(v): return v.position + v.normal * 0.03 * np.sin(v.position.y * 20 + v.time)"


def milliseconds(draw: Callable[[int], object], frames: int = 15) -> float:
    times = []
    for frame in range(frames + 4):
        start = time.perf_counter()
        draw(frame)
        times.append(1000 * (time.perf_counter() - start))
    return statistics.median(times[4:])


def _timed(mesh: Any, size: tuple[int, int] = (800, 800), **options: Any) -> float:
    cameras = [turning(n) for n in range(20)]
    return milliseconds(
        lambda n: rl.render(mesh, cameras[n], *size, uniforms={"time": n}, **options)
    )


def _peak_bytes(mesh: rl.Mesh, size: tuple[int, int]) -> int:
    tracemalloc.start()
    rl.render(mesh, turning(0), *size)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak


def _scaling_rows(textured: rl.Mesh) -> Iterator[dict[str, Any]]:
    cube, camera = shapes.cube(), turning(0)
    fixed = milliseconds(lambda _: [rl.render(cube, camera, 8, 8) for _ in range(20)]) / 20
    yield row("The fixed cost of a frame: a cube at 8x8", fixed, "ms", "≤ 0.3", fixed <= 0.3)

    places = [rl.translate(np.subtract(p, 4.5) / 8) for p in np.ndindex(10, 10, 10)]
    tints = np.random.default_rng(0).random((len(places), 3))
    copies = rl.Model(shapes.cube(0.07), places, colors=tints)
    separate = [
        rl.Model(shapes.cube(0.07, materials=rl.Material(tint)), place)
        for place, tint in zip(places, tints, strict=True)
    ]
    ratio = _timed(separate) / _timed(copies)
    yield row("1,000 separate cubes", ratio, "x the same as instances", "≤ 10", ratio <= 10)

    def panes(count: int) -> rl.Model:
        pane = shapes.grid(size=1.2, materials=rl.Material("#8cf", opacity=0.1))
        heights = np.random.default_rng(0).permutation(np.linspace(-0.2, 0.2, count))
        return rl.Model(pane, [rl.rotate((1, 0, 0), 70) @ rl.translate((0, y, 0)) for y in heights])

    ratio = _timed(panes(60), (400, 400)) / _timed(panes(6), (400, 400))
    yield row("Ten times the glass (6 to 60 layers)", ratio, "x the time", "≤ 12", ratio <= 12)

    still = Case("", knot(12_000), "smooth").mesh()
    still = rl.Mesh(still.vertices, still.faces)
    poses = [still.vertices * (1 + 0.01 * n) for n in range(2)]
    cameras = [turning(n) for n in range(20)]
    moving = milliseconds(
        lambda n: rl.render(still.with_vertices(poses[n % 2]), cameras[n], 800, 800)
    )
    ratio = moving / _timed(still)
    yield row(
        "12k knot with new vertices each frame", ratio, "x a still one", "≤ 1.5", ratio <= 1.5
    )

    lamps = [
        rl.PointLight(p, intensity=0.05) for p in np.random.default_rng(0).normal(size=(400, 3))
    ]
    start = time.perf_counter()
    rl.render(textured, camera, 64, 64, lights=lamps)
    yield row("400 lights, first frame at 64x64", time.perf_counter() - start, "s")


def rows() -> Iterator[dict[str, Any]]:
    textured, fine = Case("", knot(6000), "textured").mesh(), Case("", knot(70_000), "flat").mesh()
    glass = textured.with_materials(rl.Material("#8cf", opacity=0.4))
    lamps = [rl.PointLight(place, intensity=3) for place in ((2, 2, 2), (-2, 1, 1), (0, -2, 2))]
    modes = [
        ("6k knot, defaults", textured, {}, True),
        ("6k knot, shadows", textured, {"shadows": True}, True),
        ("6k knot, shadows and ground", textured, {"ground": True}, True),
        ("6k knot, three point lights", textured, {"lights": lamps}, False),
        ("6k knot, 4 samples", textured, {"samples": 4}, True),
        ("6k knot, transparent", glass, {}, True),
        ("6k knot, marble shader", textured, {"shading": rl.Shader.from_source(MARBLE)}, True),
        ("6k knot, vertex shader", textured, {"shading": rl.Shader.from_source(WAVES)}, True),
        ("70k knot, smooth", fine, {}, True),
        ("70k knot, wireframe", fine, {"wireframe": True}, True),
        ("70k knot, hidden lines", fine, {"wireframe": "hidden"}, True),
    ]
    for name, mesh, options, has_target in modes:
        spent = _timed(mesh, **options)
        target = ("≤ 16.7", spent <= FRAME_AT_60_FPS) if has_target else ()
        yield row(f"{name}, 800x800", spent, "ms", *target)

    yield from _scaling_rows(textured)
    few, many = (Case("", knot(count), "flat").mesh() for count in (100_000, 1_000_000))
    growths = {
        "Ten times the triangles (100k to 1M)": ((few, (800, 800)), (many, (800, 800))),
        "Ten times the pixels (0.3M to 3M)": ((textured, (640, 480)), (textured, (2024, 1518))),
    }
    for name, (small, large) in growths.items():
        for measure, label in ((_timed, "time"), (_peak_bytes, "memory")):
            ratio = measure(*large) / measure(*small)
            yield row(name, ratio, f"x the {label}", "≤ 10", ratio <= 10)


if __name__ == "__main__":
    for each in rows():
        print(json.dumps(each), flush=True)
