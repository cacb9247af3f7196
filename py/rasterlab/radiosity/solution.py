"""Solves the radiosity equation L = E + rho F L, one bounce at a time.

L is radiance, which for a matte surface is radiosity over pi. F is kept whole, so a change of
colour costs only a few products of a matrix and a vector.
"""

from collections.abc import Iterator

import numpy as np

from ..core.arguments import Array
from ..world.mesh import Mesh
from . import hemicube, lamps, paint
from .lamp_samples import Lamps
from .layout import Layout
from .skin import LitSurface
from .triangles import means

MOST_BOUNCES = 1000
MOST_REFLECTANCE = 0.98
"""A closed room that absorbed nothing would brighten for ever."""


class Solution:
    """The light in one model. Methods that yield do so often, to let a live view draw."""

    def __init__(self, mesh: Mesh, layout: Layout) -> None:
        self.layout = layout
        self.skin = LitSurface(mesh, layout)
        self.form_factors = np.zeros((len(layout.probes), layout.patch_count), np.float32)
        """The share of each probe's view that each patch fills."""
        self.bounces: list[Array] = []
        """(probes, 3) each: what arrives after 0, 1, 2... reflections, but for lamplight."""
        self.unshot: list[float] = []
        """The share of the emitted power that is still to be passed on after each of those."""
        self.patch_areas = np.bincount(layout.patch_of_tile, layout.tiles.areas)
        self.set_lamplight(np.zeros((len(layout.element_nodes), 3), np.float32), np.zeros(3))
        self.repaint(mesh)

    def repaint(self, mesh: Mesh) -> None:
        """Take the colours of `mesh`, which has the same shape as before. Then call `spread`."""
        layout, skin = self.layout, self.skin
        self._mesh = mesh
        self._reflectance = paint.reflectances(mesh, skin.face, skin.weights)
        self._patch_reflectance = layout.patches_from_elements(
            self._reflectance * skin.texture_colors, skin.of_corner
        ).clip(max=MOST_REFLECTANCE)
        face_of_tile = layout.faces.parent[layout.tiles.parent]
        self.emission = paint.emissions(mesh)[face_of_tile] * layout.emits[:, None]
        self._is_lamp = lamps.is_lamp(self.emission, layout.tiles.areas)

    def set_lamplight(self, light: Array, power: Array) -> None:
        """Take what `lamps.shine` gave for lamps whose areas times emissions add up to `power`."""
        self._lamplight, self._lamp_power = light, power

    def light_lamps(self, samples: int) -> None:
        """Work out the lamplight from the model's own lamps."""
        if self._is_lamp.any():
            own = Lamps(self.layout.tiles, self.emission, self.layout.surface)[self._is_lamp]
            for light in self.shine(own, samples, seed=0):
                self.set_lamplight(light, own.triangles.areas @ own.emission)

    def shine(self, emitters: Lamps, samples: int, seed: int) -> Iterator[Array]:
        """`lamps.shine` on this model."""
        faces, nodes = self.layout.faces, self.layout.element_nodes
        occluders = faces[paint.is_solid(self._mesh)[faces.parent]].with_backs()
        return lamps.shine(emitters, occluders, nodes.eyes, nodes.normals, samples, seed)

    def draw_hemicubes(self, resolution: int, order: Array | None = None) -> Iterator[Array]:
        """Fill `form_factors`, and yield the rows as they are done."""
        layout = self.layout
        is_solid = paint.is_solid(self._mesh)[layout.faces.parent[layout.tiles.parent]]
        drawn = layout.proxies[is_solid[layout.proxies.parent]]
        renderer, patch = (
            hemicube.HemicubeRenderer(drawn, resolution),
            layout.patch_of_tile[drawn.parent],
        )
        eyes, normals = layout.tile_nodes.eyes, layout.tile_nodes.normals
        for batch in renderer.batches(len(layout.probes)):
            rows = batch if order is None else order[batch]
            nodes = layout.probes[rows]
            self.form_factors[rows] = renderer.form_factors(
                eyes[nodes], normals[nodes], patch, layout.patch_count
            )
            yield rows

    def spread(self, tolerance: float) -> Iterator[None]:
        """Bounce the light until under `tolerance` of it is unshot, in every colour.

        Bounces from before a change are replaced one by one, so a live view never goes dark.
        """
        layout = self.layout
        broad = self.emission * ~self._is_lamp[:, None]
        leaving = means(layout.patch_of_tile, broad, layout.tiles.areas)
        emitted = np.maximum(self._lamp_power + self.patch_areas @ leaving, 1e-30)
        lamplight = layout.patches_from_elements(self._lamplight, layout.element_nodes.of_corner)
        for count in range(MOST_BOUNCES):
            gathered = self._gather(leaving)
            arriving = layout.patches_from_probes(gathered) + (0 if count else lamplight)
            leaving = self._patch_reflectance * arriving
            if not count:
                self._first_reflected = leaving
            self.bounces[count : count + 1] = [gathered]
            self.unshot[count : count + 1] = [float((self.patch_areas @ leaving / emitted).max())]
            if self.unshot[count] < tolerance:
                break
            yield
        del self.bounces[count + 1 :], self.unshot[count + 1 :]

    def preview(self, rows: Array) -> None:
        """Bring the first bounce up to date at probes whose hemicubes were drawn after `spread`."""
        if len(self.bounces) > 1:
            self.bounces[1][rows] = self.form_factors[rows] @ self._first_reflected

    def _gather(self, leaving: Array) -> Array:
        if not leaving.any():
            return np.zeros((len(self.form_factors), 3), np.float32)
        return np.asarray(self.form_factors @ leaving.astype(np.float32))

    def radiance(self, shares: Array | None = None) -> Array:
        """(V, 3) at the skin's vertices, before textures. `shares` weighs each of `bounces`."""
        shares = np.ones(len(self.bounces)) if shares is None else shares
        gathered = np.zeros((len(self.form_factors), 3), np.float32)
        for share, bounce in zip(shares.tolist(), self.bounces, strict=False):
            gathered += share * bounce
        arriving = self.layout.element_nodes_from_probes(gathered) + self._lamplight * shares[0]
        reflected = self._reflectance * arriving.take(self.skin.node, axis=0)
        return np.asarray(reflected + self.emission.take(self.skin.tile, axis=0) * shares[0])
