import numpy as np

from rasterlab.scenes.base import Control, FlatScene
from rasterlab.vec import dot, mix, normalize, reflect, vec

SUN = normalize(vec(-0.6, 0.9, 0.5))
COLORS = vec(1, 0.2, 0.1), vec(0.05, 0.6, 0.5), vec(1, 0.65, 0.1)


def nearest_hit(eye, ray, balls):
    """Distance, normal and colour, for all rays at once."""
    far = np.where(ray.y < 0, -eye.y / (ray.y - 1e-9), 1e4)
    floor = eye + ray * far
    check = (np.floor(floor.x) + np.floor(floor.z)) % 2
    normal, color = (
        vec(0, 1, 0),
        vec(1, 1, 1) * (0.1 + 0.6 * check),
    )
    for centre, paint in zip(balls, COLORS, strict=True):
        offset = centre - eye
        along = dot(offset, ray)
        square = along**2 - dot(offset, offset) + 1
        t = along - np.sqrt(abs(square))
        hit = (square > 0) & (t > 0) & (t < far)
        far = np.where(hit, t, far)
        normal = np.where(hit, ray * t - offset, normal)
        color = np.where(hit, paint, color)
    return far, normal, color


def trace(eye, ray, balls, mirror, bounces):
    far, normal, color = nearest_hit(eye, ray, balls)
    point = eye + ray * far + normal * 0.002
    is_lit = nearest_hit(point, SUN, balls)[0] > 1e3
    color = color * (
        0.15 + is_lit * np.maximum(dot(normal, SUN), 0)
    )
    if bounces:
        onward = reflect(ray, normal)
        seen = trace(point, onward, balls, mirror, bounces - 1)
        color = mix(color, seen, mirror)
    sky = mix(
        vec(1, 0.8, 0.65), vec(0.1, 0.3, 0.9), abs(ray.y) ** 0.5
    )
    return mix(sky, color, np.exp(-((far / 30) ** 2)))


class RayTracer(FlatScene):
    summary = "No triangles: each pixel follows a ray."
    controls = (
        Control("mirror", "Mirror", "slider", 0.2),
        Control("bounces", "Bounces", "slider", 1, 0, 4, 1),
        Control("rows", "Rows", "slider", 240, 30, 600, 10),
    )
    time = 0.5

    def advance(self, seconds):
        self.time += 0.5 * seconds

    def paint(self, width, height, background):
        rows = min(self.values["rows"], height)
        columns = max(rows * width // height, 1)
        y, x = np.indices((rows, columns), np.float32)
        back = -1.3 * min(rows, columns)
        ray = normalize(
            vec(x - columns / 2, 0.3 * rows - y, back)
        )
        turns = (self.time + np.arange(3) * 2 * np.pi / 3).astype(
            "f"
        )
        balls = [
            vec(1.6 * np.cos(a), 1, 1.6 * np.sin(a))
            for a in turns
        ]
        mirror, bounces = (
            self.values["mirror"],
            self.values["bounces"],
        )
        color = trace(vec(0, 2.4, 8), ray, balls, mirror, bounces)
        rgba = np.dstack(
            [*np.clip(color, 0, 1) ** 0.45, 1 + 0 * x]
        )
        return (rgba * 255).astype(np.uint8)
