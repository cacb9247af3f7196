"""The inspector's numbers in words and tables, for the page to lay out."""

from collections.abc import Iterable, Iterator
from dataclasses import asdict, dataclass
from typing import Any

import numpy as np

from ...core.arguments import Array
from ...pipeline import shade
from ...pipeline.color import to_srgb
from ...pipeline.draw import Drawing
from ...world.shader import run
from .inspector import Contender, contenders, plain

WINDOW = (15, 9)
"""The magnified part of the picture, in pixels."""
MOST_CONTENDERS = 200
RGB_COLUMNS = ("Red", "Green", "Blue")


@dataclass(frozen=True)
class Row:
    label: str
    cells: list[str]
    color: str | None = None
    is_marked: bool = False


@dataclass(frozen=True)
class Table:
    title: str
    columns: tuple[str, ...]
    rows: list[Row]
    note: str = ""


def number(value: float) -> str:
    """Four digits or so, with a true minus sign."""
    if not np.isfinite(value):
        return "clipped"
    size = abs(value)
    digits = 3 if size < 10 else 2 if size < 1000 else 0
    text = f"{size:,.{digits}f}" if size < 1e7 else f"{size:.2e}"
    return ("\N{MINUS SIGN}" if value < 0 and text != "0.000" else "") + text


def hex_of(color: Iterable[float]) -> str:
    """From sRGB in 0-1."""
    levels = np.rint(np.clip(np.nan_to_num(list(color)[:3]), 0, 1) * 255)
    return "#" + bytes(levels.astype(np.uint8)).hex()


def _row(label: str, values: Iterable[float], color: Iterable[float] | None = None) -> Row:
    return Row(label, [number(v) for v in values], None if color is None else hex_of(color))


def findings(drawing: Drawing, rendered: Array, shown: Array, x: int, y: int) -> dict[str, Any]:
    """`rendered` is the drawing's picture, and `shown` that or a stage view of it."""
    height, width = shown.shape[:2]
    across, down = min(WINDOW[0], width), min(WINDOW[1], height)
    left = min(max(x - across // 2, 0), width - across)
    top = min(max(y - down // 2, 0), height - down)
    rivals = contenders(drawing, x, y)
    winner = next((rival for rival in rivals if rival.is_winner), None)
    triangle = winner if winner and not winner.is_point else None
    steps = triangle.steps(left, top, across, down) if triangle else []
    covered = {(left + step.x, top + step.y) for step in steps if step.is_covered}
    tables = [_contest(rivals)] if rivals else []
    if winner:
        tables += _tables_of(winner, x, y)
    tables.append(_outcome(winner, rendered[y, x, :3]))
    return {
        "pixel": [x, y],
        "size": [width, height],
        "color": hex_of(shown[y, x] / 255),
        "summary": _summary(winner, len(rivals)),
        "window": [left, top, across, down],
        "cells": [
            (i, j, hex_of(shown[j, i] / 255), (i, j) in covered)
            for j in range(top, top + down)
            for i in range(left, left + across)
        ],
        "corners": triangle.corners.tolist() if triangle else [],
        "tables": [asdict(table) for table in tables],
    }


def _name(claim: Contender) -> str:
    name = f"{'Point' if claim.is_point else 'Triangle'} {claim.face:,}"
    if claim.geometry.instances:
        name += f", copy {int(plain(claim.fragment.instance)[0]):,}"
    geometries = claim.drawing.geometries
    return name + (f" of mesh {geometries.index(claim.geometry)}" if len(geometries) > 1 else "")


def _summary(winner: Contender | None, count: int) -> str:
    if winner is None:
        return "No surface covers this pixel's centre, so it shows the background or the ground."
    if count == 1:
        return f"{_name(winner)} was alone here."
    why = "the nearest" if winner.drawing.options.depth_test else "the last drawn"
    return f"{_name(winner)} won, as {why} of {count:,} fragments."


def _contest(rivals: list[Contender]) -> Table:
    rows, is_hidden = [], False
    has_depth_test = rivals[0].drawing.options.depth_test
    for claim in rivals[:MOST_CONTENDERS]:
        if not claim.is_solid:
            fate = "cut out"
        elif claim.is_winner:
            fate = "won"
        elif not has_depth_test:
            fate = "drawn over"
        else:
            fate = "hidden" if is_hidden else "shows through"
        is_hidden = is_hidden or (claim.is_solid and claim.alpha_mode != "blend")
        f = claim.fragment
        cells = ["back" if claim.label & 1 else "front", number(plain(f.depth)[0]), fate]
        rows.append(Row(_name(claim), cells, hex_of(plain(f.color)), claim.is_winner))
    note = f"The nearest {MOST_CONTENDERS}." if len(rivals) > MOST_CONTENDERS else ""
    return Table("Fragments", ("Side", "Depth", "Result"), rows, note)


def _tables_of(winner: Contender, x: int, y: int) -> Iterator[Table]:
    yield _vertices(winner)
    if not winner.is_point:
        yield _weights(winner, x, y)
    yield _surface(winner)
    if winner.drawing.fragment_shader(winner.geometry) is not shade.unlit:
        yield from _light(winner)


def _vertices(winner: Contender) -> Table:
    rows = []
    for space, corners in winner.spaces().items():
        columns = ["\n".join(map(number, column)) for column in corners.T]
        letters = "\n".join("ABC"[: len(corners)])
        rows.append(Row(space, [letters, *columns, *[""] * (4 - len(columns))]))
    return Table("Vertices", ("Corner", "x", "y", "z", "w"), rows)


def _weights(winner: Contender, x: int, y: int) -> Table:
    (step,) = winner.steps(x, y, 1, 1)
    is_corrected = winner.drawing.options.perspective_correct
    rows = [
        _row("Edge value", step.edges),
        _row("Weight on the screen", step.weights),
        _row(
            "Weight in space" if is_corrected else "Weight used", plain(winner.fragment.barycentric)
        ),
    ]
    note = "Each edge value is twice the area between the pixel's centre and the opposite edge."
    if winner.is_clipped:
        note += (
            " This triangle was clipped: the first two rows are those of the piece that is left."
        )
    return Table("Edges and weights", ("A", "B", "C"), rows, note)


def _surface(winner: Contender) -> Table:
    f = winner.fragment
    rows = [_row("Position", plain(f.position))]
    if f.surface.face_normals is not None:
        rows.append(_row("Normal", plain(f.normal)))
    if f.surface.paint.uvs is not None:
        rows.append(_row("u, v", plain(f.uv)))
    note = ""
    if atlas := f.surface.paint.texture:
        texel = plain(f.texture())
        rows += [_row("Mip level", plain(f.mip_level)), _row("Texel", texel, texel)]
        note = f"The texel is what the {atlas.filter} filter read at u, v."
    rows.append(_row("Unlit colour", plain(f.color), plain(f.color)))
    if winner.alpha_mode != "opaque":
        rows.append(_row("Alpha", plain(f.alpha)))
    return Table("Surface", ("x, r", "y, g", "z, b"), rows, note)


def _light(winner: Contender) -> Iterator[Table]:
    light = winner.light()
    factors, shares = [], [("Ambient", light.ambient)]
    for index, term in enumerate(light.terms):
        name = f"Light {index + 1}"
        arriving = 1.0 if term.arriving is None else term.arriving
        highlight = 0.0 if term.highlight is None else term.highlight
        factors.append(_row(name, plain((arriving, term.diffuse, highlight))))
        shares.append((f"{name}, diffuse", light.diffuse[index]))
        if term.highlight is not None:
            shares.append((f"{name}, highlight", light.highlights[index]))
    if light.emission.any():
        shares.append(("Emission", light.emission))
    if factors:
        note = "The share that shadow and distance leave, Lambert's cosine, and Blinn's highlight."
        yield Table("Lights", ("Arriving", "n · l", "(n · h)ˢ"), factors, note)
    rows = [_row(name, part, to_srgb(part)) for name, part in [*shares, ("Sum", light.total)]]
    yield Table("Linear light", RGB_COLUMNS, rows)


def _outcome(winner: Contender | None, in_frame: Array) -> Table:
    rows, note = [], ""
    if winner:
        function = winner.drawing.fragment_shader(winner.geometry)
        if function not in (shade.lit, shade.unlit):
            note = "A shader chose this colour. The light above is what it was offered as f.lit."
        if winner.drawing.options.wireframe:
            note += " Wireframe is on, so the frame may show a line or nothing instead."
        if winner.alpha_mode == "blend":
            note += " The surface is transparent, so the frame mixes it with what is behind."
        color = hex_of(np.resize(plain(run(function, winner.fragment, (1, 3, 4))), 3))
        rows.append(Row("Shaded", [str(level) for level in bytes.fromhex(color[1:])], color))
    rows.append(Row("In the frame", list(map(str, in_frame)), hex_of(in_frame / 255), True))
    return Table("Final bytes", RGB_COLUMNS, rows, note.strip())
