"""Vectors as kernels read them quickest: every x, then every y, then every z."""

from typing import Any

from ..core.arguments import Array
from ..fuser import Index, indices, length, put, take
from ..vec import Vec

Columns = Array
"""`points.ravel()` of a (3, N) array."""


def places(columns: Columns, index: Index) -> list[Any]:
    """Where the x, y and z of some points are."""
    return [indices(index) + axis * (length(columns) // 3) for axis in range(3)]


def take_vec(columns: Columns, index: Index) -> Vec:
    return Vec(take(columns, place) for place in places(columns, index))


def put_vec(columns: Columns, index: Index, value: Vec) -> None:
    for place, part in zip(places(columns, index), value, strict=True):
        put(columns, place, part)
