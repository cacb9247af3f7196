"""The inspector's numbers in words and tables, for the page to lay out."""

from collections.abc import Iterator
from dataclasses import asdict
from typing import Any

import numpy as np

from ...api.outputs import Visibility
from ...core.arguments import Array
from ...pipeline.fragment import lit, unlit
from ...pipeline.resolve import encoded
from ...pipeline.shade import color_of
from .inspector import Contender, contenders, plain
from .light_tables import light_tables
from .table import RGB_COLUMNS, InspectorTable, Row, hex_of, number, row_of

WINDOW = (15, 9)
"""The magnified part of the picture, in pixels."""
MOST_CONTENDERS = 200


def findings(seen: Visibility, rendered: Array, shown: Array, x: int, y: int) -> dict[str, Any]:
    """`rendered` is the frame's picture, and `shown` that or a stage view of it."""
    height, width = shown.shape[:2]
    across, down = min(WINDOW[0], width), min(WINDOW[1], height)
    left = min(max(x - across // 2, 0), width - across)
    top = min(max(y - down // 2, 0), height - down)
    rivals = contenders(seen, x, y)
    winner = next((rival for rival in rivals if rival.is_winner), None)
    triangle = winner if winner and winner.is_triangle else None
    steps = triangle.steps(left, top, across, down) if triangle else []
    covered = {(left + step.x, top + step.y) for step in steps if step.is_covered}
    tables = [_contest(rivals)] if rivals else []
    if winner:
        tables += _tables_of(winner, x, y)
    tables.append(_outcome(winner, rendered[y, x, :3], shown[y, x, :3]))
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
    name = f"{claim.model.mesh.kind[:-1].capitalize()} {claim.face:,}"
    model, instance = claim.place
    if len(claim.model.transforms) > 1:
        name += f", copy {instance:,}"
    return name + (f" of mesh {model}" if len(claim.seen.models) > 1 else "")


def _summary(winner: Contender | None, count: int) -> str:
    if winner is None:
        return "No surface covers this pixel's centre, so it shows the background or the ground."
    if count == 1:
        return f"{_name(winner)} was alone here."
    why = "the nearest" if winner.seen.render_pass.depth_test else "the last drawn"
    return f"{_name(winner)} won, as {why} of {count:,} fragments."


def _contest(rivals: list[Contender]) -> InspectorTable:
    rows, is_hidden = [], False
    has_depth_test = rivals[0].seen.render_pass.depth_test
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
        cells = ["front" if plain(f.is_front)[0] else "back", number(plain(f.depth)[0]), fate]
        rows.append(Row(_name(claim), cells, hex_of(plain(f.color)), claim.is_winner))
    note = f"The nearest {MOST_CONTENDERS}." if len(rivals) > MOST_CONTENDERS else ""
    return InspectorTable("Fragments", ("Side", "Depth", "Result"), rows, note)


def _tables_of(winner: Contender, x: int, y: int) -> Iterator[InspectorTable]:
    yield _vertices(winner)
    if winner.is_triangle:
        yield _weights(winner, x, y)
    yield _surface(winner)
    if winner.drawable.shader is not unlit and winner.drawable.surface.paint.has.lit:
        yield from light_tables(winner)


def _vertices(winner: Contender) -> InspectorTable:
    rows = []
    for space, corners in winner.spaces().items():
        columns = ["\n".join(map(number, column)) for column in corners.T]
        letters = "\n".join("ABC"[: len(corners)])
        rows.append(Row(space, [letters, *columns, *[""] * (4 - len(columns))]))
    return InspectorTable("Vertices", ("Corner", "x", "y", "z", "w"), rows)


def _weights(winner: Contender, x: int, y: int) -> InspectorTable:
    (step,) = winner.steps(x, y, 1, 1)
    is_corrected = winner.seen.render_pass.perspective_correct
    rows = [
        row_of("Edge value", step.edges),
        row_of("Weight on the screen", step.weights),
        row_of(
            "Weight in space" if is_corrected else "Weight used", plain(winner.fragment.barycentric)
        ),
    ]
    note = "Each edge value is twice the area between the pixel's centre and the opposite edge."
    if winner.is_clipped:
        note += (
            " This triangle was clipped: the first two rows are those of the piece that is left."
        )
    return InspectorTable("Edges and weights", ("A", "B", "C"), rows, note)


def _surface(winner: Contender) -> InspectorTable:
    f = winner.fragment
    rows = [row_of("Position", plain(f.position))]
    if f.surface.face_normals is not None:
        rows.append(row_of("Normal", plain(f.normal)))
    if f.surface.paint.uv_sets:
        rows.append(row_of("u, v", plain(f.uv)))
    note = ""
    if (sampler := f.surface.paint.map("color")) and plain(f.material("is_textured"))[0]:
        texel = plain(f.texture())
        rows += [row_of("Mip level", plain(f.mip_level)), row_of("Texel", texel, texel)]
        note = f"The texel is what the {sampler.filter} filter read at u, v."
    rows.append(row_of("Unlit colour", plain(f.color), plain(f.color)))
    if winner.alpha_mode != "opaque":
        rows.append(row_of("Alpha", plain(f.alpha)))
    return InspectorTable("Surface", ("x, r", "y, g", "z, b"), rows, note)


def _outcome(winner: Contender | None, in_frame: Array, on_canvas: Array) -> InspectorTable:
    levels, notes = {}, []
    if winner:
        function = winner.drawable.shader
        if function not in (lit, unlit):
            notes.append("A shader chose this colour. The light above is what it got as f.lit.")
        linear, _ = color_of(winner.fragment, function, needs_alpha=False)
        levels["Shaded"] = np.ravel(encoded(linear))[:1].view(np.uint8)[:3]
        if winner.alpha_mode == "blend":
            notes.append("It is see-through, so the frame mixes it with what is behind.")
        elif (levels["Shaded"] != in_frame).any():
            notes.append("Wireframe is on, so the frame shows a line or nothing instead.")
    levels["In the frame"] = in_frame
    if (on_canvas != in_frame).any():
        levels["On the canvas"] = on_canvas
        notes.append("A stage view is on, so the canvas shows that in place of the frame.")
    last = list(levels)[-1]
    rows = [
        Row(name, list(map(str, rgb)), hex_of(rgb / 255), name == last)
        for name, rgb in levels.items()
    ]
    return InspectorTable("Final bytes", RGB_COLUMNS, rows, " ".join(notes))
