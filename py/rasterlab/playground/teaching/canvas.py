"""A picture to paint the stages' records on, with the pipeline's own stages."""

from collections.abc import Iterable
from typing import Any

import numpy as np

from ...api.outputs import Visibility, with_normals
from ...core import arguments
from ...core.arguments import Array, Color
from ...core.color import over, srgb_to_linear
from ...effects.wireframe import edges_of
from ...fuser import each, fused, only, take
from ...pipeline.assembly import Projected
from ...pipeline.clip import Primitives, clip
from ...pipeline.colors import Colors, Samples, linear_background, paint_over
from ...pipeline.depth import DepthRule, keep_nearest
from ...pipeline.fragment import Fragment
from ...pipeline.ink import coverage_of, ink_of
from ...pipeline.rasterize import LINE_BIAS, z_buffer
from ...pipeline.resolve import resolve
from ...pipeline.setup import FragmentShader
from ...pipeline.shade import shade_into
from ...pipeline.uniforms import uniforms_of
from ...pipeline.vertex import vertex
from ...vec import Vec, dot

CORAL, TEAL, YELLOW, BLUE, VIOLET = "#ff7a59", "#3fc7b4", "#ffd166", "#4ea3ff", "#8f7bff"
SLATE, GREY, WHITE = "#59606e", "#9fa5b1", "#ffffff"


def rgb(color: Color) -> Vec:
    return Vec(arguments.rgba("color", color)[:3])


def relief(f: Fragment) -> Any:
    """Enough shading to show a shape, and no more: brightest where it faces the viewer."""
    return 0.45 + 0.55 * abs(dot(f.face_normal, f.view))


def _tinted(f: Fragment) -> Any:
    return f.uniforms["tint"] * relief(f)


class Canvas:
    """Starts as the frame's background."""

    def __init__(self, seen: Visibility) -> None:
        self.seen, self.tile = seen, seen.render_pass.view.whole
        self.rule = DepthRule(seen.render_pass.view.viewport.is_perspective)
        background = linear_background(seen.render_pass.background)
        self._colors = Colors(Vec(np.empty((len(background), self.tile.size), np.float32)))
        paint_over(self._colors, background)

    @property
    def pixels(self) -> Array:
        """(H, W, 4) uint8."""
        image = np.empty((self.tile.height, self.tile.width), np.int32)
        resolve(image, Samples((self._colors,)), self.tile, self.seen.render_pass.background)
        return image.view(np.uint8).reshape(*image.shape, 4)

    # The stages again, with other settings

    def z_buffer(self, parts: Iterable[Projected]) -> Array:
        """The keys of just these triangles or points."""
        keys = np.zeros(self.tile.size, np.int64)
        for part in parts:
            keep_nearest(keys, part, self.tile, self.rule)
        return keys

    def occluders(self, slope_bias: float = LINE_BIAS) -> Array:
        """A z-buffer that hides the lines and dots behind a surface, but not those on it."""
        rule = self.rule._replace(slope_bias=slope_bias)
        return z_buffer(self.seen.scene, self.tile, rule, self.seen.render_pass, 0.0)

    def triangles(self, cull: bool | None, as_edges: bool = False) -> list[Primitives]:
        """The clip stage's records for the scene's triangles, or for their edges."""
        render_pass = self.seen.render_pass._replace(cull=cull)
        batches = [batch for batch in render_pass.batches if batch.mesh.kind == "triangles"]
        if as_edges:
            batches = [edges_of(batch, (1, 1, 1, 1), cull is not None) for batch in batches]
        return clip([vertex(batch, render_pass.view) for batch in batches], render_pass)

    def ink(self, edges: Iterable[Projected], occluders: Array | None = None) -> Array:
        """How much of each pixel some edges cover."""
        hiding = np.zeros(self.tile.size, np.int64) if occluders is None else occluders
        return np.asarray(coverage_of(ink_of(edges, hiding, self.tile, self.rule)))

    # Painting

    def shade_as_drawn(self, keys: Array) -> None:
        """Give the winners in `keys` the colours that they have in the frame."""
        constants = self.seen.render_pass.constants
        shade_into(self._colors, keys, self.seen.scene, self.tile, constants)

    def shade(
        self,
        keys: Array,
        function: FragmentShader,
        batches: list[Primitives] | None = None,
        **uniforms: Any,
    ) -> None:
        """Run a fragment shader for the winners in `keys`, among the frame's batches or these."""
        render_pass = self.seen.render_pass._replace(uniforms=uniforms_of(uniforms, "nearest"))
        batches = [each.primitives for each in self.seen.scene] if batches is None else batches
        scene = [with_normals(each, render_pass)._replace(shader=function) for each in batches]
        shade_into(self._colors, keys, scene, self.tile, render_pass.constants)

    def tint(self, keys: Array, color: Color, batches: list[Primitives] | None = None) -> None:
        self.shade(keys, _tinted, batches, tint=rgb(color))

    def paint(self, ink: Array, color: Color, opacity: float = 1, is_bold: bool = False) -> None:
        """Lay a colour over each pixel by its share of `ink`, which may be a mask.

        `opacity` is as the eye sees it, which is more than its share of the light.
        """
        ink = ink.astype(np.float32).reshape(self.tile.height, self.tile.width)
        if is_bold:
            ink[1:] += ink[:-1].copy()
            ink[:, 1:] += ink[:, :-1].copy()
        linear = Vec((*srgb_to_linear(tuple(rgb(color))).tolist(), 1.0))
        _paint(self._colors, ink.ravel(), linear, opacity**1.5)


@fused
def _paint(colors: Colors, ink: Array, color: Vec, opacity: float) -> None:
    for pixel in each(ink):
        for keep in only(take(ink, pixel) > 0):
            alpha, behind = np.minimum(take(ink, keep(pixel)), 1) * opacity, colors.at(keep(pixel))
            colors.put(keep(pixel), over(Vec(color[: len(behind)]) * alpha, alpha, behind))
