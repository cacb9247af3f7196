"""A table of the inspector's numbers, as the page lays it out."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

RGB_COLUMNS = ("Red", "Green", "Blue")


@dataclass(frozen=True)
class Row:
    label: str
    cells: list[str]
    color: str | None = None
    is_marked: bool = False


@dataclass(frozen=True)
class InspectorTable:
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


def row_of(label: str, values: Iterable[float], color: Iterable[float] | None = None) -> Row:
    return Row(label, [number(v) for v in values], None if color is None else hex_of(color))
