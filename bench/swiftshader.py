"""The headline: `rl.render` in Pyodide against WebGL2 on SwiftShader. Runs in `worker.js`."""

import re
from collections.abc import Iterator
from typing import Any

import numpy as np
from cases import all_cases
from js import Object
from pyodide.ffi import to_js
from versus import SIZES, mean_row, programs, race, row


class WebGL:
    """`webgl.js` as `race` wants it."""

    def __init__(self, make_peer: Any, program: dict[str, Any]) -> None:
        self.peer = make_peer(to_js(program, dict_converter=Object.fromEntries))
        self.resize = self.peer.resize

    def draw(self, frames: list[Any]) -> float:
        return self.peer.draw(to_js(frames, dict_converter=Object.fromEntries))

    def pixels(self) -> np.ndarray:
        return np.frombuffer(self.peer.pixels().to_bytes(), np.uint8)


def rows(make_peer: Any, pattern: str) -> Iterator[dict[str, Any]]:
    ratios, ordinary = [], []
    for case in all_cases("/bench/models.pickle"):
        sizes = [size for size in SIZES if re.search(pattern, f"{case.name}, {size[0]}x{size[1]}")]
        if not sizes:
            continue
        mesh = case.mesh()
        peers = [WebGL(make_peer, program) for program in programs(case, mesh, "300 es")]
        for size in sizes:
            name = f"{case.name}, {size[0]}x{size[1]}"
            with_numpy = size == (800, 800) and case.cull and len(mesh.faces) < 20_000
            times = race(case, mesh, size, peers, with_numpy and "overdraw" not in name)
            ratios.append(times["peer"] / times["fused"])
            detail = f"{times['fused']:.1f} ms against {times['peer']:.1f}"
            ordinary += ratios[-1:] * case.is_ordinary(mesh)
            least = 1.5 if case.is_ordinary(mesh) else 1
            yield row(
                name, ratios[-1], f"x SwiftShader ({detail})", f"≥ {least}", ratios[-1] >= least
            )
            if "numpy" in times:
                gain = times["numpy"] / times["fused"]
                unit = f"x unfused ({times['numpy']:.1f} ms)"
                yield row(name, gain, unit, "≥ 4, in 16 ms", gain >= 4 and times["fused"] < 16)
        for peer in peers:
            peer.peer.release()
    if ordinary:
        yield mean_row("the ordinary rows", ordinary, "SwiftShader", 2)
    yield mean_row("all rows", ratios, "SwiftShader", 2)
