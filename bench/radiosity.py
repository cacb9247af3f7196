"""How soon the radiosity room is solved while the playground draws it and the user orbits."""

import time

from rasterlab.playground.session import Session

SCREEN = (800, 800)
GIVE_UP_SECONDS = 60


def rows():
    session = Session()
    session.choose("resolution", "Full")
    session.tick(0, SCREEN)
    start = previous = time.perf_counter()
    session.select("radiosity")
    scene, frames = session.stage.scene, [0.0]
    while scene.unshot >= 0.01 and previous - start < GIVE_UP_SECONDS:
        session.tick(
            frames[-1], SCREEN, keys=["ArrowLeft"] if len(frames) % 20 < 10 else ["ArrowRight"]
        )
        now = time.perf_counter()
        frames.append(now - previous)
        previous = now
    seconds, patches = previous - start, scene.solution.layout.patch_count
    rate, longest = (len(frames) - 1) / seconds, 1000 * max(frames)
    return [
        _row("Radiosity: patches", patches, "", "at least 2,000", patches >= 2000),
        _row("Radiosity: until under 1% is unshot", seconds, "s", "under 5", seconds < 5),
        _row("Radiosity: frame rate meanwhile", rate, "FPS", "at least 15", rate >= 15),
        _row("Radiosity: longest frame meanwhile", longest, "ms", "under 250", longest < 250),
    ]


def _row(name, value, unit, target, met):
    return {"name": name, "value": value, "unit": unit, "target": target, "met": bool(met)}


if __name__ == "__main__":
    print(*rows(), sep="\n")
