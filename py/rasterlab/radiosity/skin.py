"""The mesh that shows a solution: the elements, with a colour at each vertex."""

import numpy as np

from ..arguments import Array
from ..mesh import Mesh
from ..pipeline.color import to_srgb
from . import paint
from .layout import Layout
from .triangles import means, numbered

THICKNESS = 3e-4
"""Where both sides are lit, the dimmer one stands off by this much, so that each can be seen."""


class Skin:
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
        """In the model's own coordinates, without colours. Give it those from `colors`."""
        layout, unlit = self._layout, self._layout.unlit
        sheet = numbered(layout.sheet)[1]
        brightness = means(sheet[self.tile], radiance, self.areas)
        rank = brightness.sum(axis=1).argsort().argsort()[sheet]
        is_dimmer = (layout.twin >= 0) & (rank < rank[layout.twin])
        stand_off = THICKNESS * layout.element_nodes.normals[self.node] * is_dimmer[self.tile, None]
        is_solid = paint.is_solid(self._mesh)[self.face]
        # A pane drawn twice would be twice as opaque.
        shown = self.of_corner[(is_solid | ~is_dimmer[self.tile])[self.of_corner[:, 0]]]

        unlit_points, unlit_faces = unlit.corners.reshape(-1, 3), unlit.parent.repeat(3)
        face = np.concatenate([self.face, layout.faces.parent[unlit_faces]])
        weights = np.vstack([self.weights, layout.faces.barycentrics(unlit_faces, unlit_points)])
        triangles = np.vstack([shown, np.arange(len(self.points), len(face)).reshape(-1, 3)])
        ids = self._mesh.material_ids
        return Mesh(
            layout.placement.outward(np.vstack([self.points + stand_off, unlit_points])),
            triangles,
            uvs=paint.interpolated(self._mesh, self._mesh.uvs, face, weights),
            materials=map(paint.baked, self._mesh.materials),
            material_ids=None if ids is None else ids[face[triangles[:, 0]]],
        )

    def colors(self, radiance: Array) -> Array:
        """sRGB for the vertices of `mesh`. A radiance of 1 is white, and unlit pieces are black."""
        colors = np.zeros((len(radiance) + 3 * len(self._layout.unlit), 3), np.float32)
        colors[: len(radiance)] = to_srgb(radiance.clip(0, 1))
        return colors
