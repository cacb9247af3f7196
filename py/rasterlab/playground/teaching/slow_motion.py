"""The reference rasterizer's walk over a coarse picture, which can be stopped at any step."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from ...api.outputs import Visibility
from ...core.arguments import Array
from ...pipeline import reference
from ...pipeline.depth import DepthRule
from .fragments import candidates
from .table import hex_of, number

SIZE = 40, 30
"""The same in every window, so that a step in a link is the same step for everyone."""


class Step(NamedTuple):
    """One pixel of a bounding box."""

    x: int
    y: int
    edges: reference.Vector
    """The edge function opposite each corner, in square pixels; positive inside."""
    weights: reference.Vector
    is_covered: bool


def walk(corners: reference.Triangle, width: int, height: int) -> Iterator[Step]:
    """What the textbook finds at each pixel of a triangle's bounding box, covered or not."""
    a, b, c = reference.snapped(corners)
    doubled_area = abs(reference.edge_function(a, b, c))
    columns, rows = reference.bounding_box(corners, width, height)
    for y in rows if doubled_area else ():
        for x in columns:
            centre = x + 0.5, y + 0.5
            weights = reference.barycentric(a, b, c, centre)
            edges = [weight * doubled_area for weight in weights]
            yield Step(x, y, edges, weights, reference.covers(a, b, c, centre))


class Walk:
    """Triangles in draw order, and in each the pixels of its bounding box.

    Only the triangle under way is walked. The others' fragments come from the fast fill, which
    covers the same pixels, so a jump to any step is quick. Triangles that cover none are left out.
    """

    def __init__(self, seen: Visibility) -> None:
        viewport, self._has_depth_test = seen.render_pass.view.viewport, seen.render_pass.depth_test
        self.size, rule = viewport[:2], DepthRule(viewport.is_perspective, self._has_depth_test)
        tables = [(np.zeros((0, 7)), np.zeros(0, np.int32), np.zeros(0, np.int64))]
        for drawable, _, found, corners, _, is_solid in candidates(
            seen, seen.render_pass.view.whole
        ):
            if drawable.primitives.vertices.batch.mesh.kind == "triangles":
                keys = np.where(is_solid, rule.key_of(found), 0)
                tables.append((np.c_[found.label, corners.reshape(-1, 6)], found.pixel, keys))
        owners, self._pixels, self._keys = map(np.concatenate, zip(*tables, strict=True))
        triangles, self._triangle_of_fragment = np.unique(owners, axis=0, return_inverse=True)
        self._triangle_of_fragment = self._triangle_of_fragment.ravel()
        self._corners = triangles[:, 1:].reshape(-1, 3, 2).tolist()
        self._boxes = [reference.bounding_box(corners, *self.size) for corners in self._corners]
        self._starts = np.cumsum([0, *(len(xs) * len(ys) for xs, ys in self._boxes)])
        self._steps_of = lru_cache(1)(lambda t: list(walk(self._corners[t], *self.size)))

    def __len__(self) -> int:
        return int(self._starts[-1])

    def end_of_triangle(self, done: int) -> int:
        """The step at which the next unfinished triangle is finished."""
        return int(self._starts.take(self._starts.searchsorted(done, side="right"), mode="clip"))

    def _place(self, done: int) -> tuple[int, list[Step]]:
        """The triangle of step number `done`, counted from 1, and its steps up to that one."""
        triangle = int(self._starts.searchsorted(done)) - 1
        return triangle, self._steps_of(triangle)[: done - self._starts[triangle]]

    def _is_done(self, done: int) -> Array:
        """Which fragments the first `done` steps have made."""
        if not done:
            return np.zeros(len(self._pixels), bool)
        triangle, steps = self._place(done)
        is_covered = np.zeros(self.size[0] * self.size[1], bool)
        is_covered[[s.y * self.size[0] + s.x for s in steps if s.is_covered]] = True
        owner = self._triangle_of_fragment
        return np.asarray((owner < triangle) | ((owner == triangle) & is_covered[self._pixels]))

    def z_buffer(self, done: int) -> Array:
        """The keys after `done` steps."""
        keys, is_done = np.zeros(self.size[0] * self.size[1], np.int64), self._is_done(done)
        np.maximum.at(keys, self._pixels[is_done], self._keys[is_done])
        return keys

    def overdraw(self, done: int) -> Array:
        """How many fragments each pixel has had after `done` steps."""
        return np.bincount(self._pixels[self._is_done(done)], minlength=self.size[0] * self.size[1])

    def describe(self, done: int) -> dict[str, Any]:
        """The latest of `done` steps, for the page."""
        moment: dict[str, Any] = {"step": done, "steps": len(self), "pixel": None, "edges": []}
        if not done:
            news = "Press Play, or take a step." if len(self) else "No triangle covers a pixel."
            return moment | {"place": "Nothing is drawn yet", "verdict": news}
        triangle, (*_, step) = self._place(done)
        columns, rows = self._boxes[triangle]
        return moment | {
            "place": f"Triangle {triangle + 1:,} of {len(self._boxes):,}, pixel {step.x}, {step.y}",
            "verdict": self._verdict(done, step),
            "corners": self._corners[triangle],
            "box": [columns.start, rows.start, len(columns), len(rows)],
            "pixel": [step.x, step.y],
            "edges": [number(value) for value in step.edges],
        }

    def _verdict(self, done: int, step: Step) -> str:
        if not step.is_covered:
            if min(step.edges) < 0:
                return "Outside: an edge value is negative."
            return "Outside: the centre is on an edge, but not on a top or left one."
        pixel = step.y * self.size[0] + step.x
        before, after = (self.z_buffer(count)[pixel] for count in (done - 1, done))
        if after == before:
            return "Inside, but hidden by a nearer one." if before else "Inside, but cut out."
        if not before:
            return "Inside, and the first to get here: drawn."
        if self._has_depth_test:
            return "Inside, and nearer than what was here: drawn."
        return "Inside. With no depth test, it is drawn over what was here."


def filled(corners: Sequence[Sequence[float]], width: int, height: int) -> dict[str, Any]:
    """One red, green and blue triangle for the guide: its pixels, each with its weights."""
    steps = list(walk(corners, width, height))
    cells = [
        (s.x, s.y, hex_of(s.weights), "Weights " + ", ".join(f"{w:.2f}" for w in s.weights))
        for s in steps
        if s.is_covered
    ]
    return {"cells": cells, "summary": f"{len(cells)} of the {len(steps)} in the box are inside."}
