"""A picture to paint a drawing's tables on, with the pipeline's own stages."""

from collections.abc import Iterable
from typing import Any

import numpy as np

from ...core import arguments
from ...core.arguments import Array, Color
from ...pipeline import lines, shade
from ...pipeline.color import pixel_of
from ...pipeline.draw import Batch, Drawing
from ...pipeline.fill import Fill
from ...pipeline.fragment import Fragment
from ...pipeline.setup import Triangles
from ...pipeline.uniforms import uniforms_of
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
    """Starts as the drawing's background, or as a copy of `picture`."""

    def __init__(self, drawing: Drawing, picture: Array | None = None) -> None:
        self.drawing = drawing
        self.fill = Fill(drawing.view.viewport, drawing.options.cull)
        self.colors = np.empty(self.fill.viewport.size, np.int32)
        """Packed, as the stages have them."""
        if picture is None:
            shade.clear(self.colors, pixel_of(drawing.options.background))
        else:
            self.pixels[...] = picture

    @property
    def pixels(self) -> Array:
        """(H, W, 4) uint8."""
        width, height, *_ = self.fill.viewport
        return self.colors.view(np.uint8).reshape(height, width, 4)

    def z_buffer(self, batches: list[Batch], **changes: Any) -> Array:
        """The keys of some of the batches, with `changes` to the fill."""
        fill = self.fill._replace(**changes)
        return self.drawing.z_buffer(batches, fill, self.drawing.environment)

    def hiders(self) -> Array:
        """A z-buffer that hides the lines and dots behind a surface, but not those on it."""
        return self.z_buffer(self.drawing.batches, slope_bias=lines.SLOPE_BIAS)

    def shade(self, keys: Array, function: shade.FragmentShader, **uniforms: Any) -> None:
        """Run a fragment shader for the winners in `keys`."""
        environment = self.drawing.environment._replace(uniforms=uniforms_of(uniforms, "nearest"))
        for geometry in self.drawing.in_view:
            surface = self.drawing.surface(geometry)
            if surface.face_normals is None:
                surface = self.drawing.surface(geometry, "smooth")
            shade.shade(self.colors, keys, geometry.pixels, surface, environment, function, False)

    def tint(self, keys: Array, color: Color) -> None:
        self.shade(keys, _tinted, tint=rgb(color))

    def mark(self, is_marked: Array, color: Color) -> None:
        """Give one colour to the pixels of a flat mask."""
        self.paint(is_marked.astype(np.float32), color)

    def edges(
        self,
        batches: Iterable[Triangles],
        hiders: Array | None = None,
        cuts: bool = False,
        **changes: Any,
    ) -> Array:
        """How much of each pixel the edges cover; with `cuts`, the edges that clipping made."""
        ink = np.zeros(len(self.colors), np.float32)
        for batch in batches:
            if batch.point_size is None:
                lines.ink_edges(ink, batch, self.fill._replace(**changes), hiders, cuts, None)
        return ink

    def paint(self, ink: Array, color: Color, opacity: float = 1, is_bold: bool = False) -> None:
        if is_bold:
            image = ink.reshape(self.pixels.shape[:2])
            image[1:] += image[:-1].copy()
            image[:, 1:] += image[:, :-1].copy()
            image[image > 1] = 1
        lines.paint_ink(self.colors, ink, Vec((*rgb(color), opacity)))
