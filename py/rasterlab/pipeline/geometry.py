"""One model taken through the vertex and clip stages, ready to be filled."""

import itertools
import math
import operator
from dataclasses import dataclass
from functools import cached_property, lru_cache, reduce

import numpy as np

from ..core.arguments import Array
from ..fuser import empty
from ..vec import Vec
from ..world.material import AlphaMode
from ..world.model import Model
from .clip import pieces_of
from .normals import faces_of
from .setup import Triangles
from .surface import parts_of
from .vertex import FRUSTUM, MUST_CLIP, Projection, plane_distances, transform_vertices
from .view import View

_BOX_CORNERS = np.array(list(itertools.product((0, 3), (1, 4), (2, 5)))).T
"""Where the coordinates of a box's eight corners are, in its flattened (2, 3) bounds."""

# Each entry of a 3x3 cofactor matrix is a * b - c * d. These are their places in a flat 4x4.
_COFACTOR_TERMS = np.array(
    [
        [4 * ((row + i) % 3) + (column + j) % 3 for row in range(3) for column in range(3)]
        for i, j in ((1, 1), (2, 2), (1, 2), (2, 1))
    ]
)


@dataclass(eq=False)
class Geometry:
    """Each step runs when its result is first read."""

    model: Model
    view: View
    first_id: int = 0
    near_clip: bool = True
    point_size: float = 2.0

    @cached_property
    def projection(self) -> Projection:
        return Projection(self.view.viewport, self.view.camera.is_perspective, self.near_clip)

    @property
    def instances(self) -> int | None:
        count = len(self.model.transforms)
        return None if count == 1 else count

    @cached_property
    def matrices(self) -> Array:
        """(I, 4, 4) model-view-projection."""
        return np.asarray(self.view.world_to_clip @ self.model.transforms)

    @cached_property
    def _box(self) -> Array:
        """(4, 8) the clip coordinates of the corners of the bounding box."""
        matrix = self.view.world_to_clip
        return np.asarray(matrix[:, :3] @ self.model.bounds.take(_BOX_CORNERS) + matrix[:, 3:])

    @cached_property
    def box_outcodes(self) -> tuple[int, int]:
        """The planes that all of the bounding box is outside of, and those that any of it is."""
        if not self.near_clip:
            return 0, MUST_CLIP
        bits, planes = _planes(self.projection)
        codes = (bits @ (planes @ self._box < 0)).tolist()
        return reduce(operator.and_, codes), reduce(operator.or_, codes)

    @property
    def is_out_of_view(self) -> bool:
        return not self.model.primitive_count or bool(self.box_outcodes[0] & FRUSTUM)

    @cached_property
    def pixels(self) -> tuple[int, int]:
        """The range of pixels, in whole rows, outside of which nothing is drawn."""
        width, height, *_ = self.view.viewport
        if self.box_outcodes[1] & MUST_CLIP:
            return 0, width * height
        rows = [(1 - y / w) * (height / 2) for y, w in self._box[1::2].T.tolist()]
        top, bottom = min(rows) - self.point_size - 1, max(rows) + self.point_size + 1
        return width * max(math.floor(top), 0), width * min(math.ceil(bottom), height)

    def transformed(self, dtype: type) -> tuple[Array, Array]:
        """The vertex stage: (I * V, 4) clip coordinates of `dtype`, and screen positions."""
        vertices = self.model.mesh.vertices
        shape = (len(self.matrices) * len(vertices), 4)
        clip, screen = empty(shape, dtype), empty(shape, np.int32)
        may_cross = bool(self.box_outcodes[1] & MUST_CLIP)
        transform_vertices(
            clip, screen, vertices, self.matrices, self.instances, self.projection, may_cross
        )
        return clip, screen

    @cached_property
    def vertices(self) -> tuple[Array, Array]:
        return self.transformed(np.float32)

    @cached_property
    def orientation(self) -> tuple[Array | None, Array | None]:
        """(I, 9) matrices for normals, and (I,) flags for mirroring; None where not needed."""
        if self.model.is_in_place:
            return None, None
        flat = self.model.transforms.reshape(-1, 16)
        a, b, c, d = flat.take(_COFACTOR_TERMS, axis=1).swapaxes(0, 1)
        cofactors = a * b - c * d  # the inverse transpose, times the determinant
        is_mirrored = (cofactors[:, :3] * flat[:, :3]).sum(axis=1) < 0
        size = np.abs(cofactors).sum(axis=1) + 1e-300
        normal_matrices = (cofactors / np.where(is_mirrored, -size, size)[:, None]).astype(
            np.float32
        )
        return normal_matrices, is_mirrored.astype(np.int32) if is_mirrored.any() else None

    @cached_property
    def batches(self) -> list[tuple[AlphaMode, Triangles]]:
        """What there is to fill: each part of the mesh, and after it the pieces clipped from it."""
        mesh, batches = self.model.mesh, []
        for alpha_mode, faces, face_ids in parts_of(mesh):
            batch = Triangles(
                screen=self.vertices[1],
                faces=faces,
                first_id=self.first_id,
                face_ids=face_ids,
                instances=self.instances,
                vertices_per_instance=len(mesh.vertices),
                ids_per_instance=len(faces_of(mesh)),
                mirrors=self.orientation[1],
                point_size=self.point_size if mesh.is_point_cloud else None,
            )
            batches.append((alpha_mode, batch))
            may_cross = self.box_outcodes[1] & MUST_CLIP
            pieces = may_cross and pieces_of(batch, mesh.vertices, self.matrices, self.projection)
            if pieces and len(pieces.faces):
                batches.append((alpha_mode, pieces))
        return batches


@lru_cache(maxsize=8)
def _planes(projection: Projection) -> tuple[Array, Array]:
    """The planes' outcode bits, and the (10, 4) matrix that gives the distances from them."""
    distances = plane_distances(Vec(np.eye(4)), projection)
    return np.array(list(distances)), np.array(list(distances.values()))


def geometries_of(
    models: list[Model], view: View, near_clip: bool = True, point_size: float = 2.0
) -> list[Geometry]:
    """One for each model, with triangle ids that count on from one to the next."""
    first_ids = itertools.accumulate((model.primitive_count for model in models), initial=0)
    return [
        Geometry(model, view, first_id, near_clip, point_size)
        for model, first_id in zip(models, first_ids, strict=False)
    ]
