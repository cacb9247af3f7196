"""Draws the speed chart from the benchmark's table: `python docs/images/chart.py TABLE.md`."""

import math
import re
import sys
from html import escape
from pathlib import Path

PEERS = {
    "SwiftShader": "In Chromium, against SwiftShader",
    "llvmpipe": "Natively, against llvmpipe",
}
COLORS = {"640x480": "#e8a33d", "800x800": "#2f9e8f", "1920x1080": "#5873d9"}
LABELS, PANEL, GAP, ROW, TOP = 210, 290, 30, 19, 46
TICKS = (1, 2, 4, 8, 16, 32)


def text(x: float, y: float, words: str, anchor: str = "middle") -> str:
    return f'<text x="{x:.0f}" y="{y:.0f}" text-anchor="{anchor}">{escape(words)}</text>'


def dot(x: float, y: float, size: str) -> str:
    return f'<circle cx="{x:.1f}" cy="{y:.0f}" r="4.5" fill="{COLORS[size]}" opacity=".85"/>'


def across(peer: str, ratio: float) -> float:
    """The scale is logarithmic, so that twice as fast is the same step everywhere."""
    left = LABELS + list(PEERS).index(peer) * (PANEL + GAP)
    return left + PANEL * math.log(ratio / 0.8) / math.log(40 / 0.8)


def chart(table: str) -> str:
    found = re.findall(r"^\| (.*), (\d+x\d+) \| ([\d.]+) x (SwiftShader|llvmpipe) ", table, re.M)
    scenes = list(dict.fromkeys(scene for scene, *_ in found))
    width, bottom = LABELS + 2 * PANEL + GAP + 10, TOP + ROW * len(scenes)
    parts = [f'<rect width="{width}" height="{bottom + 30}" rx="8" fill="#fff"/>']
    for row, scene in enumerate(scenes):
        y = TOP + ROW * row
        if row % 2 == 0:
            parts.append(f'<rect y="{y}" width="{width}" height="{ROW}" fill="#f4f5f7"/>')
        parts.append(text(LABELS - 8, y + 14, scene, "end"))
    for peer, title in PEERS.items():
        parts.append(text(across(peer, 5.6), 20, title))
        for tick in TICKS:
            x, ink = across(peer, tick), "#555" if tick == 1 else "#d5d8dd"
            parts.append(f'<path d="M{x:.0f} {TOP}V{bottom}" stroke="{ink}"/>')
            parts.append(text(x, TOP - 6, f"{tick}\N{MULTIPLICATION SIGN}"))
    for scene, size, ratio, peer in found:
        parts.append(dot(across(peer, float(ratio)), TOP + ROW * (scenes.index(scene) + 0.5), size))
    for number, size in enumerate(COLORS):
        x = LABELS + 110 * number
        parts += dot(x, bottom + 15, size), text(x + 10, bottom + 19, size, "start")
    head = (
        f'viewBox="0 0 {width} {bottom + 30}" font-family="sans-serif" font-size="12" fill="#222"'
    )
    return "\n".join([f'<svg xmlns="http://www.w3.org/2000/svg" {head}>', *parts, "</svg>\n"])


if __name__ == "__main__":
    table = Path(sys.argv[1]).read_text(encoding="utf-8")
    Path(__file__).with_name("speed.svg").write_text(chart(table), encoding="utf-8")
