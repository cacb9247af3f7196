"""Speed targets of the simulations. A frame is a step of 1/60 s, then the whole picture."""

import statistics
import time
from collections.abc import Callable
from typing import Any

from rasterlab import scenes
from rasterlab.scenes.base import Scene
from rasterlab.scenes.life import Life
from rasterlab.scenes.still import render_scene

PAGE_SIZE = 906, 560
"""The playground's picture in a 1280x720 window."""
WARM_UP, FRAMES = 15, 45


def milliseconds(work: Callable[[], object]) -> float:
    """The median time of `work`."""
    times = []
    for _ in range(WARM_UP + FRAMES):
        start = time.perf_counter()
        work()
        times.append((time.perf_counter() - start) * 1000)
    return statistics.median(times[WARM_UP:])


def frame_time(scene: Scene, size: tuple[int, int] = PAGE_SIZE) -> float:
    def frame() -> object:
        scene.advance(1 / 60)
        picture = render_scene(scene, *size)
        return getattr(picture, "color", picture), scene.status()

    return milliseconds(frame)


def flock(count: int) -> Scene:
    """Boids that have had time to gather, which makes each one's neighbours many."""
    scene = scenes.create("boids")
    scene.set("count", count)
    for _ in range(60):
        scene.advance(1 / 15)
    return scene


def whole_board() -> Scene:
    """Random soup, one generation a frame, with a pixel for each of its 1024x1024 cells."""
    scene = Life()
    scene.set("rate", 60)
    scene.view.span = scene.board.height
    return scene


def rows() -> list[dict[str, Any]]:
    def row(name: str, value: float, unit: str, target: float, met: bool) -> dict[str, Any]:
        return {"name": name, "value": round(value, 1), "unit": unit, "target": target, "met": met}

    def rate(name: str, frame_ms: float, unit: str = "FPS") -> dict[str, Any]:
        return row(name, 1000 / frame_ms, unit, 60, 1000 / frame_ms >= 60)

    def growth(name: str, few_ms: float, many_ms: float) -> dict[str, Any]:
        return row(name, many_ms / few_ms, "times", 15, many_ms / few_ms <= 15)

    few, many = flock(2000), flock(20_000)
    few_ms, many_ms = frame_time(few), frame_time(many)
    steps = milliseconds(lambda: few.advance(1 / 60)), milliseconds(lambda: many.advance(1 / 60))
    return [
        rate("2,000 boids", few_ms),
        growth("20,000 boids against 2,000, whole frame", few_ms, many_ms),
        growth("20,000 boids against 2,000, simulation", *steps),
        rate("Life, 1024x1024, drawn", frame_time(whole_board(), (1024, 1024)), "generations/s"),
        *(
            rate(scenes.SCENES[name], frame_time(scenes.create(name)))
            for name in ("cloth", "terrain", "reaction-diffusion")
        ),
    ]


if __name__ == "__main__":
    for result in rows():
        print("{name}: {value} {unit} (target {target})".format_map(result))
