"""What each feature costs, and how cost grows. Runs in `worker.js`."""

import statistics
import time
import tracemalloc
from collections.abc import Callable, Iterator
from typing import Any

from cases import Case, knot, turning
from versus import row

import rasterlab as rl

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


def _timed(mesh: rl.Mesh, size: tuple[int, int] = (800, 800), **options: Any) -> float:
    return milliseconds(
        lambda n: rl.render(mesh, turning(n), *size, uniforms={"time": n}, **options)
    )


def _peak_bytes(mesh: rl.Mesh, size: tuple[int, int]) -> int:
    tracemalloc.start()
    rl.render(mesh, turning(0), *size)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak


def rows() -> Iterator[dict[str, Any]]:
    textured, fine = Case("", knot(6000), True).mesh(), Case("", knot(70_000), False).mesh()
    glass = textured.with_materials(rl.Material("#8cf", opacity=0.4))
    lamps = [rl.PointLight(place, intensity=3) for place in ((2, 2, 2), (-2, 1, 1), (0, -2, 2))]
    modes = [
        ("6k knot, defaults", textured, {}, True),
        ("6k knot, shadows", textured, {"shadows": True}, True),
        ("6k knot, shadows and ground", textured, {"ground": True}, False),
        ("6k knot, three point lights", textured, {"lights": lamps}, False),
        ("6k knot, 4 samples", textured, {"samples": 4}, False),
        ("6k knot, transparent", glass, {}, False),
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

    few, many = (Case("", knot(count), False).mesh() for count in (100_000, 1_000_000))
    growths = {
        "Ten times the triangles (100k to 1M)": ((few, (800, 800)), (many, (800, 800))),
        "Ten times the pixels (0.3M to 3M)": ((textured, (640, 480)), (textured, (2024, 1518))),
    }
    for name, (small, large) in growths.items():
        for measure, label in ((_timed, "time"), (_peak_bytes, "memory")):
            ratio = measure(*large) / measure(*small)
            yield row(name, ratio, f"x the {label}", "≤ 10", ratio <= 10)
