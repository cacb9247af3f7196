"""All the numbers behind one pixel, read from the stages' records."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from ...api.outputs import Visibility
from ...core.arguments import Array
from ...pipeline.blinn_phong import blinn_phong, highlight
from ...pipeline.depth import DepthRule, label_of
from ...pipeline.fragment import Fragment
from ...pipeline.lighting import Incoming, Surroundings
from ...pipeline.setup import Drawable
from ...pipeline.tiles import SUBPIXELS, Tile
from ...pipeline.vertex import MUST_CLIP
from ...vec import Vec
from ...world.material import AlphaMode
from ...world.model import Model
from .fragments import candidates
from .slow_motion import Step, walk


def plain(value: Any) -> Array:
    """A one-pixel `Fragment`'s attribute as numbers: (n,) for a vector, (1,) for a scalar."""
    parts = value if isinstance(value, tuple) else [value]
    return np.array([np.ravel(part)[0] for part in parts], np.float64)


@dataclass(frozen=True)
class LightShare:
    """What one light adds to a fragment's linear colour."""

    light: Incoming
    diffuse: Array
    highlight: Array | None
    highlight_factor: float


@dataclass(frozen=True)
class Contender:
    """One primitive's claim to the pixel."""

    seen: Visibility
    drawable: Drawable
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
        render_pass = self.seen.render_pass
        constants = render_pass.constants
        return Fragment(self.drawable.surface, constants, render_pass.view.whole, label, pixel)

    @property
    def face(self) -> int:
        return int(plain(self.fragment.face)[0])

    @property
    def place(self) -> tuple[int, int]:
        """Which of the scene's models it belongs to, and which instance of that."""
        members = self.drawable.primitives.vertices.batch.members
        instance = int(plain(self.fragment.instance)[0])
        return (members[0], instance) if len(members) == 1 else (members[instance], 0)

    @property
    def model(self) -> Model:
        return self.seen.models[self.place[0]]

    @property
    def is_triangle(self) -> bool:
        return self.model.mesh.kind == "triangles"

    @property
    def is_winner(self) -> bool:
        return bool(label_of(self.seen.keys[self.pixel]) == self.label)

    def steps(self, left: int, top: int, width: int, height: int) -> list[Step]:
        """The reference rasterizer's tests within a window, counted from the window's corner."""
        return list(walk((self.corners - (left, top)).tolist(), width, height))

    def spaces(self) -> dict[str, Array]:
        """The corners, a row each, in every space. NaN stands for one that was clipped away."""
        view, mesh, primitives = (
            self.seen.render_pass.view,
            self.model.mesh,
            self.drawable.primitives,
        )
        count = {"triangles": 3, "lines": 2, "points": 1}[mesh.kind]
        local = np.c_[mesh.vertices[mesh.primitives[self.face, :count]], np.ones(count)]
        world = local @ self.model.transforms[self.place[1]].T
        clip = world @ view.world_to_clip.T
        rows = primitives.corners[self.label - primitives.first_label, :count]
        screen = primitives.vertices.screen[rows]
        is_gone = (screen[:, 3:] & MUST_CLIP) != 0
        return {
            "Model": local,
            "World": world,
            "View": world @ view.camera.view.T,
            "Clip": clip,
            "NDC": np.where(is_gone, np.nan, clip[:, :3] / clip[:, 3:]),
            "Screen": np.where(is_gone, np.nan, screen[:, :2] / SUBPIXELS),
        }

    @property
    def is_physical(self) -> bool:
        f = self.fragment
        return f.surface.paint.has.physical and bool(plain(f.material("is_physical"))[0])

    @property
    def surroundings(self) -> Surroundings:
        lighting = self.seen.render_pass.lighting
        return lighting.physical if self.is_physical and lighting.physical else lighting.blinn_phong

    def light_shares(self) -> list[LightShare]:
        f, black, shares = self.fragment, Vec((0.0, 0.0, 0.0)), []
        for light in f.lights:
            diffuse = plain(blinn_phong(light, f.linear_color, None))
            if f.gloss is None or light.is_fill:
                shares.append(LightShare(light, diffuse, None, 0.0))
            else:  # a black surface reflects nothing but the highlight
                factor = plain(highlight(light, f.gloss))[0]
                shine = plain(blinn_phong(light, black, f.gloss))
                shares.append(LightShare(light, diffuse, shine, factor))
        return shares


def contenders(seen: Visibility, x: int, y: int) -> list[Contender]:
    """Every fragment at a pixel, nearest first."""
    viewport, claims = seen.render_pass.view.viewport, []
    rule, pixel = DepthRule(viewport.is_perspective), y * viewport.width + x
    for drawable, mode, found, *columns in candidates(seen, Tile(x, y, 1, 1)):
        for key, label, *facts in zip(
            rule.key_of(found), found.label.tolist(), *columns, strict=True
        ):
            claims.append((key, Contender(seen, drawable, mode, label, pixel, *facts)))
    return [claim for _, claim in sorted(claims, key=lambda entry: entry[0], reverse=True)]
