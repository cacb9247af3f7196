"""All the numbers behind one pixel, read from the drawing that made it."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from ...core.arguments import Array
from ...pipeline import depth, reference
from ...pipeline.color import to_linear
from ...pipeline.draw import Drawing
from ...pipeline.fragment import Fragment
from ...pipeline.geometry import Geometry
from ...pipeline.lighting import Lighting, Source, Term, reflected, terms
from ...pipeline.vertex import MUST_CLIP
from ...pipeline.view import SUBPIXELS
from ...vec import Vec
from ...world.material import AlphaMode
from .contest import entrants


def plain(value: Any) -> Array:
    """A one-pixel `Fragment`'s attribute as numbers: (n,) for a vector, (1,) for a scalar."""
    parts = value if isinstance(value, tuple) else [value]
    return np.array([np.ravel(part)[0] for part in parts], np.float64)


@dataclass(frozen=True)
class Contender:
    """One triangle's claim to the pixel."""

    drawing: Drawing
    geometry: Geometry
    alpha_mode: AlphaMode
    label: int
    pixel: int
    corners: Array
    """(3, 2) in pixels: of the triangle, or of the piece of it that clipping left."""
    is_clipped: bool
    is_solid: bool

    @cached_property
    def fragment(self) -> Fragment:
        """What the shader was given."""
        label, pixel = np.array([[self.label], [self.pixel]], np.int32)
        return Fragment(self.drawing.surface(self.geometry), self.drawing.environment, label, pixel)

    @property
    def face(self) -> int:
        return int(plain(self.fragment.face)[0])

    @property
    def is_point(self) -> bool:
        return self.geometry.model.mesh.is_point_cloud

    @property
    def is_winner(self) -> bool:
        return bool(depth.label_of(self.drawing.centre_keys[self.pixel]) == self.label)

    def steps(self, left: int, top: int, width: int, height: int) -> list[reference.Step]:
        """The reference rasterizer's tests within a window, counted from the window's corner."""
        return list(reference.walk((self.corners - (left, top)).tolist(), width, height))

    def spaces(self) -> dict[str, Array]:
        """The corners, a row each, in every space. NaN stands for one that was clipped away."""
        view, model = self.drawing.view, self.geometry.model
        instance = int(plain(self.fragment.instance)[0])
        rows = np.array([self.face]) if self.is_point else model.mesh.faces[self.face]
        local = np.c_[model.mesh.vertices[rows], np.ones(len(rows))]
        world = local @ model.transforms[instance].T
        clip, screen = (
            t[rows + instance * len(model.mesh.vertices)] for t in self.geometry.vertices
        )
        is_gone = (screen[:, 3:] & MUST_CLIP) != 0
        return {
            "Model": local,
            "World": world,
            "View": world @ view.camera.view.T,
            # The stages scale all four by 1 / far. Undo that, for the textbook's numbers.
            "Clip": clip.astype(np.float64) * (view.far if view.camera.is_perspective else 1),
            "NDC": np.where(is_gone, np.nan, clip[:, :3] / clip[:, 3:]),
            "Screen": np.where(is_gone, np.nan, screen[:, :2] / SUBPIXELS),
        }

    def light(self) -> "Light":
        f, lighting = self.fragment, self.drawing.environment.lighting
        assert lighting is not None
        albedo, dark = Vec(to_linear(f.color)), Vec((0.0, 0.0, 0.0))

        def under(ambient: Vec, *sources: Source, color: Vec = albedo) -> Array:
            return plain(reflected(f, color, Lighting(ambient, sources), f.is_shiny))

        # A black surface reflects nothing but the highlight.
        highlights = [under(dark, source, color=dark) for source in lighting.sources]
        return Light(
            terms=list(terms(f, lighting, f.is_shiny)),
            ambient=under(lighting.ambient),
            diffuse=[under(dark, s) - h for s, h in zip(lighting.sources, highlights, strict=True)],
            highlights=highlights,
            emission=plain(f.finish[8:11]),
        )


@dataclass(frozen=True)
class Light:
    """What adds up to a fragment's linear colour. The lists have an entry for each light."""

    terms: list[Term]
    ambient: Array
    diffuse: list[Array]
    highlights: list[Array]
    emission: Array

    @property
    def total(self) -> Array:
        return np.asarray(sum([*self.diffuse, *self.highlights], self.ambient + self.emission))


def contenders(drawing: Drawing, x: int, y: int) -> list[Contender]:
    """Every fragment at a pixel, nearest first."""
    pixel = y * drawing.view.viewport.width + x
    found = []
    for (geometry, alpha_mode, batch), fragments, corners, is_solid in entrants(drawing, pixel):
        is_clipped = batch.original_edges is not None
        for key, label, own, solid in zip(
            depth.key_of(fragments), fragments.label.tolist(), corners, is_solid, strict=True
        ):
            claim = Contender(drawing, geometry, alpha_mode, label, pixel, own, is_clipped, solid)
            found.append((key, claim))
    return [claim for _, claim in sorted(found, key=lambda entry: entry[0], reverse=True)]
