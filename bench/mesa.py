"""The native library against one of Mesa's drivers. Prints a JSON row per line."""

import json
import os
import re
import sys
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import moderngl
import numpy as np
from cases import Case, all_cases, turning
from versus import SIZES, mean_row, programs, race, row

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


def softpipe_rows(cases: Iterator[Case], pattern: str) -> Iterator[dict]:
    """A plain install, which has no compiler, against the driver that has none."""
    context = context_of("softpipe")
    for case in cases:
        if case.camera is turning and "1M" not in case.name and re.search(pattern, case.name):
            mesh = case.mesh()
            peers = [Mesa(context, program) for program in programs(case, mesh, "330")]
            times = race(case, mesh, (800, 800), peers, with_numpy=True)
            ratio = times["peer"] / times["numpy"]
            unit = f"x softpipe ({times['numpy']:.1f} ms against {times['peer']:.1f})"
            yield row(f"{case.name}, plain numpy", ratio, unit, "≥ 3", ratio >= 3)


def llvmpipe_rows(cases: Iterator[Case], pattern: str) -> Iterator[dict]:
    """`[fast]` against llvmpipe, both on every core."""
    context, ratios, ordinary = context_of("llvmpipe"), [], []
    for case in cases:
        sizes = [size for size in SIZES if re.search(pattern, f"{case.name}, {size[0]}x{size[1]}")]
        if not sizes:
            continue
        mesh = case.mesh()
        peers = [Mesa(context, program) for program in programs(case, mesh, "330")]
        for size in sizes:
            times = race(case, mesh, size, peers, with_numpy=False)
            ratios.append(ratio := times["peer"] / times["fused"])
            ordinary += [ratio] * case.is_ordinary(mesh)
            unit = f"x llvmpipe ({times['fused']:.2f} ms against {times['peer']:.2f})"
            yield row(f"{case.name}, {size[0]}x{size[1]}", ratio, unit, "≥ 1", ratio >= 1)
    if ordinary:
        yield mean_row("the ordinary rows", ordinary, "llvmpipe", 2)
    yield mean_row("all rows", ratios, "llvmpipe", 3)


def main(folder: str, pattern: str, driver: str) -> None:
    rows = llvmpipe_rows if driver == "llvmpipe" else softpipe_rows
    for each in rows(all_cases(Path(folder, "models.pickle")), pattern):
        print(json.dumps(each), flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
