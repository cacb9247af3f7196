"""Divides a model twice: into patches, which exchange light, and finer elements, which show it.

Bounced light changes slowly over a surface, so hemicubes at the patches' nodes capture it. Shadows
of lamps are sharper, and are worked out at the elements' nodes.
"""

import math
from collections.abc import Generator
from dataclasses import dataclass

import numpy as np

from ..core.arguments import Array
from ..core.vectors import lengths
from ..world.mesh import Mesh
from . import contacts, meshing, paint
from .clusters import clusters, simplified, smoothed
from .nodes import Nodes, adjacent_edges, nodes_of, smooth_surfaces
from .sides import lit_sides
from .triangles import NEXT, TriangleSoup, means, numbered

MOST_FORM_FACTORS = 1 << 28
"""Of 4 bytes each."""


@dataclass(frozen=True)
class Placement:
    """The move that brings a model into the solver's space, where its diagonal is 1."""

    centre: Array
    size: float

    def inward(self, points: Array) -> Array:
        return np.asarray((points - self.centre) / self.size)

    def outward(self, points: Array) -> Array:
        return points * self.size + self.centre


@dataclass(frozen=True)
class Layout:
    """All the geometry of a solution. No colour enters it, so it outlives repainting.

    A tile is one lit side of a piece of a face. Each is a patch, except that the tiles of a dense
    mesh share patches. In the same way each of the tiles' nodes has or shares a probe: a hemicube.
    """

    placement: Placement
    faces: TriangleSoup
    """The model's distinct faces. Their parents are rows of `mesh.faces`."""
    tiles: TriangleSoup
    """Their parents are rows of `faces`."""
    emits: Array
    """Whether each tile is the side on which its material's emission leaves."""
    other_side: Array
    """The tile on the other side of each, or -1."""
    surface: Array
    """The smooth surface that each tile is part of."""
    patch_of_tile: Array
    proxies: TriangleSoup
    """What hemicubes draw: the tiles, or fewer for a dense mesh. Parents are rows of `tiles`."""
    tile_nodes: Nodes
    probes: Array
    """Rows of `tile_nodes`."""
    probe_of_node: Array
    elements: TriangleSoup
    """Their parents are rows of `tiles`."""
    element_nodes: Nodes
    tile_weights: tuple[Array, Array]
    """(N, 3) each: for an element node, the tile nodes around it and their weights."""
    unlit: TriangleSoup
    """Pieces that light reaches on neither side. Their parents are rows of `faces`."""

    @property
    def patch_count(self) -> int:
        return int(self.patch_of_tile.max()) + 1

    def patches_from_probes(self, values: Array) -> Array:
        """(P, C) the mean over each patch of values at the probes."""
        a, b, c = self.probe_of_node[self.tile_nodes.of_corner].T
        return means(self.patch_of_tile, (values[a] + values[b] + values[c]) / 3, self.tiles.areas)

    def patches_from_elements(self, values: Array, of_corner: Array) -> Array:
        """(P, C) the mean over each patch of values at the elements' corners."""
        a, b, c = of_corner.T
        patch = self.patch_of_tile[self.elements.parent]
        return means(patch, (values[a] + values[b] + values[c]) / 3, self.elements.areas)

    def element_nodes_from_probes(self, values: Array) -> Array:
        """(N, C) values at the probes, interpolated."""
        nodes, at_nodes = self.tile_nodes, values[self.probe_of_node]
        is_shared = np.bincount(self.probe_of_node)[self.probe_of_node] > 1
        if is_shared.any():  # smooth away the steps between clusters
            edges = np.stack([nodes.of_corner, nodes.of_corner[:, NEXT]], axis=-1).reshape(-1, 2)
            at_nodes = smoothed(at_nodes, edges, is_shared, passes=32)
        # At the foot of a wall one patch fills half of a probe's view, which makes it noisy.
        at_nodes = smoothed(at_nodes, nodes.boundary, np.ones_like(is_shared), passes=2).astype(
            np.float32
        )
        around, weights = self.tile_weights
        a, b, c = (at_nodes.take(around[:, k], axis=0) * weights[:, k, None] for k in range(3))
        return np.asarray(a + b + c)


def lay_out(
    mesh: Mesh, patches: int, detail: float, has_outside_lamps: bool = False
) -> Generator[None, None, Layout]:
    """Make a layout, pausing between steps. An element is `detail` times smaller than a patch.

    With `has_outside_lamps`, the mesh needs no emission: light is taken to fall on its first face.
    """
    placement = Placement(mesh.bounds.mean(axis=0), math.dist(*mesh.bounds) or 1)
    faces, is_emissive = _distinct_faces(mesh, placement)
    is_emissive[:1] |= has_outside_lamps
    if not is_emissive.any():
        raise ValueError(
            "radiosity needs a light, but no face has an emissive material "
            "(Ke in an MTL file, emissiveFactor in glTF, emission= in rl.Material)"
        )

    # Halving leaves triangles of an eighth to a quarter of the square on the limit.
    longest = math.sqrt(5.5 * faces.areas.sum() / patches)
    is_boundary = adjacent_edges(faces.with_backs())[: 3 * len(faces)].reshape(-1, 3) < 0
    lines = contacts.find(faces, is_boundary, shortest=longest / 8)
    yield

    # Light changes fastest where things stand on each other, and shadows are sharpest near there.
    def patch_limit(points: Array) -> Array:
        return np.where(lines.distances(points) < 0.04, 0.72 * longest, longest)

    def element_limit(points: Array) -> Array:
        return np.asarray((0.2 + 2 * lines.distances(points)).clip(0.5, 1) * longest / detail)

    pieces = meshing.refined(faces.as_parents(), patch_limit)
    yield
    pieces = meshing.cut(pieces, lines, longest)
    yield
    sides = pieces.with_backs()
    surface = smooth_surfaces(adjacent_edges(sides, lines))
    yield
    is_solid = paint.is_solid(mesh)[faces.parent[sides.parent]]
    is_lit, emits = yield from lit_sides(sides, surface, is_emissive[sides.parent], is_solid)
    tiles, surface, emits = sides[is_lit], surface[is_lit], emits[is_lit]
    tile_of_side = np.where(is_lit, np.cumsum(is_lit) - 1, -1)
    tile_nodes = nodes_of(tiles, adjacent_edges(tiles, lines))
    is_small = (2 * faces.areas / lengths(faces.edges).max(axis=1) < longest / 4)[tiles.parent]
    patch_of_tile, probes, probe_of_node = _patches_and_probes(
        tiles, tile_nodes, 2 * surface + emits, is_small, longest, patches
    )
    patch_count = int(patch_of_tile.max()) + 1
    if len(probes) * patch_count > MOST_FORM_FACTORS:
        raise ValueError(
            f"patches: {patches:,} came to {patch_count:,} on this model, whose form factors "
            "would take over 1 GB; ask for fewer"
        )
    proxies = simplified(tiles, is_small & ~_on_outline(tiles, emits), longest / 2, 2 * patches)
    yield
    elements = meshing.refined(tiles.as_parents(), element_limit)
    yield
    joins = adjacent_edges(elements, lines)
    yield
    element_nodes = nodes_of(elements, joins)
    yield
    corner = numbered(element_nodes.of_corner.ravel())[0]
    tile = elements.parent[corner // 3]
    weights = tiles.barycentrics(tile, elements.corners.reshape(-1, 3)[corner])
    unlit = pieces[~is_lit.reshape(2, -1).any(axis=0)]
    return Layout(
        placement=placement,
        faces=faces,
        tiles=tiles,
        emits=emits,
        other_side=np.roll(tile_of_side, len(pieces))[is_lit],
        surface=surface,
        patch_of_tile=patch_of_tile,
        proxies=proxies,
        tile_nodes=tile_nodes,
        probes=probes,
        probe_of_node=probe_of_node,
        elements=elements,
        element_nodes=element_nodes,
        tile_weights=(tile_nodes.of_corner[tile], weights.clip(0, 1).astype(np.float32)),
        unlit=meshing.refined(unlit, element_limit),
    )


def _distinct_faces(mesh: Mesh, placement: Placement) -> tuple[TriangleSoup, Array]:
    """The faces that can be seen, and whether each is emissive."""
    is_emissive = np.asarray(paint.emissions(mesh).any(axis=1))
    corners = placement.inward(mesh.vertices[mesh.faces])
    rows = np.argsort(~is_emissive, kind="stable")  # of two faces in one place, the light stays
    rows = rows[np.isfinite(corners[rows]).all(axis=(1, 2))]
    faces = meshing.distinct(TriangleSoup(corners[rows], rows))
    return faces, is_emissive[faces.parent]


def _on_outline(tiles: TriangleSoup, emits: Array) -> Array:
    """The tiles that touch the border of a light. Moving that would change the light's power."""
    ids = tiles.vertex_ids
    return np.asarray(np.isin(ids, np.intersect1d(ids[emits], ids[~emits])).any(axis=1))


def _patches_and_probes(
    tiles: TriangleSoup, nodes: Nodes, surface: Array, is_small: Array, longest: float, most: int
) -> tuple[Array, Array, Array]:
    """The patch of each tile, the nodes that are probes, and the probe of each node."""
    is_wide = np.bincount(surface, tiles.areas)[surface] > longest**2
    surface = np.where(is_wide, surface, -1)
    _, patch = clusters(tiles.centres, tiles.normals, surface, is_small, longest / 2, most)
    node_surface, is_node_small = np.empty(len(nodes), int), np.ones(len(nodes), bool)
    node_surface[nodes.of_corner] = surface[:, None]
    is_node_small[nodes.of_corner[~is_small]] = False
    probes = clusters(nodes.eyes, nodes.normals, node_surface, is_node_small, longest / 2, most)
    return patch, *probes
