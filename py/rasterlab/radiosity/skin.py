"""The mesh that shows a solution: the elements, with a colour at each vertex."""

import numpy as np

from ..core.arguments import Array
from ..core.vectors import unit
from ..core.welding import weld
from ..pipeline.fast_math import to_srgb
from ..world.mesh import Mesh
from . import paint
from .layout import Layout
from .nodes import LIFT
from .triangles import WELD_SIZE, means, numbered, totals

THICKNESS = 3e-4
"""Where both sides are lit, the dimmer one is offset by this much, so that they do not z-fight."""
OVERLAP = 1e-4


class LitSurface:
    """V vertices: one for each element node on each of the model's faces."""

    def __init__(self, mesh: Mesh, layout: Layout) -> None:
        self._mesh, self._layout = mesh, layout
        elements = layout.elements
        nodes = layout.element_nodes.of_corner.ravel()
        faces = layout.tiles.parent[elements.parent].repeat(3)
        corner, vertex = numbered(nodes.astype(np.int64) * len(layout.faces) + faces)
        self.of_corner = vertex.reshape(-1, 3)
        self.node = nodes[corner]
        self.tile = elements.parent[corner // 3]
        self.face = layout.faces.parent[faces[corner]]
        """Rows of `mesh.faces`."""
        self.points = elements.corners.reshape(-1, 3)[corner]
        self.weights = layout.faces.barycentrics(faces[corner], self.points)
        self.texture_colors = paint.texture_colors(mesh, self.face, self.weights)
        self.areas = np.bincount(vertex, elements.areas.repeat(3) / 3)
        """The surface that each vertex stands for."""

    def mesh(self, radiance: Array) -> Mesh:
        """In the model's own coordinates, with `radiance` as its vertex colours."""
        layout, unlit = self._layout, self._layout.unlit
        unlit_points, unlit_faces = unlit.corners.reshape(-1, 3), unlit.parent.repeat(3)
        face = np.concatenate([self.face, layout.faces.parent[unlit_faces]])
        weights = np.vstack([self.weights, layout.faces.barycentrics(unlit_faces, unlit_points)])

        points = self._overlapping_the_unlit(np.vstack([self.points, unlit_points]))
        dimmer = np.flatnonzero(self._is_dimmer_side(radiance))
        points[dimmer] += THICKNESS * layout.element_nodes.normals[self.node[dimmer]]
        # A pane drawn twice would be twice as opaque.
        spare = dimmer[~paint.is_solid(self._mesh)[self.face[dimmer]]]
        shown = self.of_corner[~np.isin(self.of_corner[:, 0], spare)]
        triangles = np.vstack([shown, np.arange(len(self.points), len(face)).reshape(-1, 3)])
        ids = self._mesh.material_ids
        return Mesh(
            layout.placement.outward(points),
            triangles,
            colors=self.colors(radiance),
            uvs=paint.interpolated(self._mesh, self._mesh.uvs, face, weights),
            materials=map(paint.baked, self._mesh.materials),
            material_ids=None if ids is None else ids[face[triangles[:, 0]]],
        )

    def _is_dimmer_side(self, radiance: Array) -> Array:
        """(V,) whether the other side of each vertex is lit too, and more brightly."""
        surface, other_side = numbered(self._layout.surface)[1], self._layout.other_side
        brightness = means(surface[self.tile], radiance, self.areas).sum(axis=1)
        rank = brightness.argsort().argsort()[surface]
        return np.asarray(((other_side >= 0) & (rank < rank[other_side]))[self.tile])

    def _overlapping_the_unlit(self, points: Array) -> Array:
        """The lit and then the unlit vertices, with the lit area enlarged by `OVERLAP`.

        Otherwise rounding would now and then show a black pixel at the foot of a box.
        """
        nodes, place = self._layout.element_nodes, weld(points, WELD_SIZE)[1]
        lit, unlit = np.split(place, [len(self.points)])
        inward = nodes.eyes[self.node] - LIFT * nodes.normals[self.node] - self.points
        shifts = -OVERLAP * unit(totals(lit, inward, len(place)).round(9))
        return np.asarray(points + shifts[place] * np.isin(place, unlit)[:, None])

    def colors(self, radiance: Array) -> Array:
        """sRGB for the vertices of `mesh`. A radiance of 1 is white, and unlit pieces are black."""
        colors = np.zeros((len(radiance) + 3 * len(self._layout.unlit), 3), np.float32)
        colors[: len(radiance)] = to_srgb(radiance.clip(0, 1))
        return colors
