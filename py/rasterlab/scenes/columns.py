"""Points as kernels want them: one flat array for each of x, y and z."""

from typing import Any

from ..arguments import Array
from ..fuser import Index, put, take
from ..vec import Vec

Columns = tuple[Array, ...]
"""`tuple(points)` of a (3, N) float32 array."""


def take_vec(columns: Columns, index: Index) -> Vec:
    return Vec(take(column, index) for column in columns)


def put_vec(columns: Columns, index: Index, value: Any) -> None:
    for column, part in zip(columns, value, strict=True):
        put(column, index, part)
