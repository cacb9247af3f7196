"""The way from a model's own coordinates to the screen."""

from dataclasses import dataclass

import numpy as np

from ...core.arguments import Array
from ...pipeline import reference
from ...world.mesh import Mesh

WIDTH, HEIGHT = 320, 240
"""Of the lesson's screen."""
SMALLEST_W = 1e-6


@dataclass(frozen=True)
class MatrixChain:
    model: Array
    view: Array
    projection: Array

    @property
    def to_clip(self) -> Array:
        return np.asarray(self.projection @ self.view @ self.model)

    def follow(self, point: Array) -> dict[str, Array]:
        """A point of the model in each space. Without a positive w, it stops at clip space."""
        places = {"Model": np.append(point, 1)}
        places["World"] = self.model @ places["Model"]
        places["View"] = self.view @ places["World"]
        clip = places["Clip"] = self.projection @ places["View"]
        if clip[3] > SMALLEST_W:
            places["NDC"] = clip[:3] / clip[3]
            places["Screen"] = np.array(reference.to_screen(clip.tolist(), WIDTH, HEIGHT)[:2])
        return places

    def in_ndc(self, mesh: Mesh) -> Mesh:
        """The mesh after the divide by w, for which it must first be cut at the near plane."""
        clip = np.insert(mesh.vertices, 3, 1, axis=1) @ self.to_clip.T
        corners, source = [], []
        for face, triangle in enumerate(clip[mesh.faces].tolist()):
            kept = np.array(reference.clip_near(triangle)).reshape(-1, 4)
            if (kept[:, 3] > SMALLEST_W).all():
                for k in range(1, len(kept) - 1):
                    corners += [kept[n, :3] / kept[n, 3] for n in (0, k, k + 1)]
                    source.append(face)
        return Mesh(
            np.reshape(corners, (-1, 3)),
            np.arange(len(corners)).reshape(-1, 3),
            materials=mesh.materials,
            material_ids=np.asarray(mesh.material_ids)[source],
        )


def unprojected(ndc: Array, to_clip: Array) -> Array | None:
    """(N, 3) the points that `to_clip` and the divide by w take to `ndc`.

    None if there are none: the matrix flattens space, or one of them would have no positive w.
    """
    if np.linalg.cond(to_clip) > 1e9:
        return None
    points = np.linalg.solve(to_clip, np.insert(ndc, 3, 1, axis=1).T).T
    return points[:, :3] / points[:, 3:] if (points[:, 3] > SMALLEST_W).all() else None
