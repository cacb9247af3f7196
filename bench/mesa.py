"""The native library against one of Mesa's drivers. Prints a JSON row per line."""

import json
import os
import re
import sys
import time
from pathlib import Path
from typing import Any

import moderngl
import numpy as np

SIZE = 800, 800
BACKGROUND = (0x16 / 255, 0x18 / 255, 0x1D / 255, 1)


def context_of(driver: str) -> moderngl.Context:
    os.environ.update(GALLIUM_DRIVER=driver, LIBGL_ALWAYS_SOFTWARE="1")
    context = moderngl.create_standalone_context(backend="egl")
    if driver not in context.info["GL_RENDERER"]:
        raise RuntimeError(f"wanted {driver}, got {context.info['GL_RENDERER']}")
    return context


class Mesa:
    """A peer for `versus.race`."""

    def __init__(self, context: moderngl.Context, program: dict[str, Any]) -> None:
        self.context = context
        self.program = context.program(program["vertex"], program["fragment"])
        inputs = {"a_position": "3f", "a_normal": "3f", "a_uv": "2f"}
        used = [name for name in inputs if self.program.get(name, None)]
        layout = " ".join(size if name in used else f"{size[0]}x4" for name, size in inputs.items())
        content = [(context.buffer(program["vertices"]), layout, *used)]
        self.array = context.vertex_array(self.program, content, context.buffer(program["indices"]))
        context.enable_only(moderngl.DEPTH_TEST | (moderngl.CULL_FACE if program["cull"] else 0))
        if program["texels"] is not None:
            texture = context.texture(program["textureSize"], 4, program["texels"])
            if program["hasMipmaps"]:
                texture.build_mipmaps()
            texture.use()

    def resize(self, width: int, height: int) -> None:
        self.target = self.context.simple_framebuffer((width, height))
        self.read = np.empty(4 * width * height, np.uint8)

    def draw(self, frames: list[dict[str, list[float]]]) -> float:
        self.target.use()
        start = time.perf_counter()
        for frame in frames:
            for name, value in frame.items():
                if uniform := self.program.get(name, None):
                    uniform.value = tuple(value)
            self.target.clear(*BACKGROUND)
            self.array.render()
            self.target.read_into(self.read, components=4)
        return 1000 * (time.perf_counter() - start)

    def pixels(self) -> np.ndarray:
        return self.read


def main(folder: str, pattern: str, driver: str) -> None:
    from cases import all_cases, turning
    from versus import programs, race, row

    context = context_of(driver)
    for case in all_cases(Path(folder, "models.pickle")):
        if case.camera is not turning or "1M" in case.name or not re.search(pattern, case.name):
            continue
        mesh = case.mesh()
        peers = [Mesa(context, program) for program in programs(case, mesh, "330")]
        times = race(case, mesh, SIZE, peers, with_numpy=True)
        for path, label in (("numpy", "numpy"), ("fused", "wasmtime")):
            ratio = times["peer"] / times[path]
            unit = f"x {driver} ({times[path]:.1f} ms against {times['peer']:.1f})"
            target = ("≥ 3", ratio >= 3) if driver == "softpipe" else ()
            print(json.dumps(row(f"{case.name}, {label}", ratio, unit, *target)), flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
