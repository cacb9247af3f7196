"""Where on the picture a scene's words go."""

from typing import Any

from .job import RenderJob


def placed_labels(job: RenderJob) -> list[dict[str, Any]]:
    """Those in view, with `u` and `v` from 0 to 1 from the top left."""
    placed = []
    for label in job.labels:
        x, y = job.camera.project(label.at, job.width, job.height).tolist()
        u, v = (x + 0.5) / job.width, (y + 0.5) / job.height
        if 0 <= u <= 1 and 0 <= v <= 1:
            placed.append(_label(label.text, u, v, label.side, label.color))
    if job.comparison:
        for name, side in (("left", job.comparison.left), ("right", job.comparison.right)):
            placed.append(_label(side.title, job.comparison.split, 0, name))
    return placed


def _label(text: str, u: float, v: float, side: str, color: str = "#ffffff") -> dict[str, Any]:
    return {"text": text, "u": round(u, 4), "v": round(v, 4), "side": side, "color": color}
