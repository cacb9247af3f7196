"""Small diagrams of one case, as SVG."""

import math
from collections.abc import Iterable, Sequence
from html import escape

from ..pipeline.reference import Vector, to_byte

WIDTH, HEIGHT = 320, 240
PAPER, FAINT, GREY, PALE, INK = "#16181d", "#3a404c", "#747b8c", "#b9bec9", "#eceef2"
CORAL, TEAL, GOLD, BLUE = "#ff7a59", "#3fc7b4", "#ffd166", "#4ea3ff"
DEEP_CORAL, DEEP_BLUE = "#b5533a", "#2d6cb3"
"""For pixels that lines are drawn over."""
_MARGIN, _CAPTION_HEIGHT = 26, 22


def css(levels: Vector) -> str:
    """A colour given in sRGB bytes."""
    return "#" + bytes(int(min(max(level, 0), 255)) for level in levels).hex()


def css_of_linear(color: Vector) -> str:
    return css([to_byte(part) for part in color])


def obliquely(point: Vector) -> Vector:
    """Space on paper, seen from above and to the right: y is up, and z comes towards us."""
    x, y, z = point[:3]
    return 0.87 * x - 0.5 * z, -y + 0.25 * x + 0.43 * z


class Sketch:
    """Shows the region around `points`. x runs right and y down, as on the screen."""

    def __init__(self, points: Iterable[Vector], caption: str = "") -> None:
        xs, ys = zip(*(point[:2] for point in points), strict=True)
        self._low, self._high = (min(xs), min(ys)), (max(xs), max(ys))
        self._scale = min(
            (WIDTH - 2 * _MARGIN) / max(max(xs) - min(xs), 1e-3),
            (HEIGHT - 2 * _MARGIN - _CAPTION_HEIGHT) / max(max(ys) - min(ys), 1e-3),
        )
        self._shapes: list[str] = []
        self.caption = caption

    @classmethod
    def of_pixels(cls, points: Sequence[Vector], caption: str = "") -> "Sketch":
        """With a grid of the pixels that hold `points`."""
        low = [math.floor(min(point[k] for point in points)) for k in (0, 1)]
        high = [math.ceil(max(point[k] for point in points)) for k in (0, 1)]
        sketch = cls([low, high], caption)
        for x in range(low[0], high[0] + 1):
            sketch.path([(x, low[1]), (x, high[1])], FAINT, 1)
        for y in range(low[1], high[1] + 1):
            sketch.path([(low[0], y), (high[0], y)], FAINT, 1)
        return sketch

    def pixels(self) -> list[tuple[int, int]]:
        """All that a sketch `of_pixels` shows."""
        columns, rows = (range(int(self._low[k]), int(self._high[k])) for k in (0, 1))
        return [(x, y) for y in rows for x in columns]

    def cell(self, x: float, y: float, color: str, side: float = 1, gap: float = 0.5) -> None:
        left, top = self._place((x, y))
        size = max(side * self._scale - 2 * gap, 0)
        self._add("rect", x=left + gap, y=top + gap, width=size, height=size, fill=color)

    def path(self, points: Iterable[Vector], color: str = INK, width: float = 1.5) -> None:
        self._add("polyline", points=self._listed(points), stroke=color, stroke_width=width)

    def polygon(self, points: Iterable[Vector], color: str = INK, opacity: float = 0) -> None:
        corners = self._listed(points)
        self._add("polygon", points=corners, stroke=color, fill=color, fill_opacity=opacity)

    def arrow(self, start: Vector, end: Vector, color: str = INK, label: str = "") -> None:
        heading = math.atan2(end[1] - start[1], end[0] - start[0])

        def beside_tip(distance: float, turn: float) -> Vector:
            reach = distance / self._scale
            return (
                end[0] + reach * math.cos(heading + turn),
                end[1] + reach * math.sin(heading + turn),
            )

        self.path([start, end], color)
        self.path([beside_tip(-9, 0.4), end, beside_tip(-9, -0.4)], color)
        self.text(beside_tip(14, 0), label, color)

    def dot(self, point: Vector, label: str = "", color: str = INK, radius: float = 3.5) -> None:
        x, y = self._place(point)
        self._add("circle", cx=x, cy=y, r=radius, fill=color, stroke=PAPER, stroke_width=1)
        is_at_bottom = point[1] == self._high[1] > self._low[1]
        self.text(point, label, color, rise=-radius - 10 if is_at_bottom else radius + 11)

    def ring(self, point: Vector, label: str = "", color: str = INK) -> None:
        x, y = self._place(point)
        self._add("circle", cx=x, cy=y, r=7, stroke=PAPER, stroke_width=5)
        self._add("circle", cx=x, cy=y, r=7, stroke=color, stroke_width=2)
        self.text(point, label, color, rise=20)

    def text(self, point: Vector, words: str, color: str = INK, rise: float = 0) -> None:
        x, y = self._place(point)
        if words:
            self._add("text", escape(words), x=x, y=y - rise + 5, fill=color, stroke=PAPER)

    def svg(self) -> str:
        return (
            f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {WIDTH} {HEIGHT}" fill="none" '
            'stroke-width="1.5" stroke-linejoin="round" text-anchor="middle">'
            "<style>text{font:17px sans-serif;paint-order:stroke;stroke-width:3px}</style>"
            f'<rect width="{WIDTH}" height="{HEIGHT}" fill="{PAPER}"/>{"".join(self._shapes)}'
            f'<text x="{WIDTH / 2}" y="{HEIGHT - 12}" fill="{PALE}" style="font-size:15px">'
            f"{escape(self.caption)}</text></svg>"
        )

    def _place(self, point: Vector) -> Vector:
        middles = WIDTH / 2, (HEIGHT - _CAPTION_HEIGHT) / 2 + 2
        return [
            middles[k] + (point[k] - (self._low[k] + self._high[k]) / 2) * self._scale
            for k in (0, 1)
        ]

    def _listed(self, points: Iterable[Vector]) -> str:
        return " ".join("{:.1f},{:.1f}".format(*self._place(point)) for point in points)

    def _add(self, tag: str, content: str = "", **attributes: float | str) -> None:
        listed = " ".join(
            f'{key.replace("_", "-")}="{value if isinstance(value, str) else round(value, 2)}"'
            for key, value in attributes.items()
        )
        self._shapes.append(f"<{tag} {listed}>{content}</{tag}>")
