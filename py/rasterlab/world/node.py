"""The nodes of a scene graph, and the skins that tie a mesh to several of them."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from ..core import arguments
from ..core.arguments import Array
from .camera import Camera
from .deformation import Influences, MorphTarget
from .light import Light
from .mesh import Mesh
from .model import Model

_NO_TRANSFORM = {
    "translation": arguments.frozen((0, 0, 0), np.float64),
    "rotation": arguments.frozen((0, 0, 0, 1), np.float64),
    "scale": arguments.frozen((1, 1, 1), np.float64),
}


@dataclass(frozen=True, eq=False, init=False, repr=False)
class SceneNode:
    """A frame of reference inside its parent's, and what it carries.

    Args:
        name: Also the name of its part.
        parent: None for a node that is placed in the world.
        translation, rotation, scale: What animations change. The scale acts first, and the
            translation last. The rotation is a quaternion (x, y, z, w).
        matrix: (4, 4), which acts after those three and is never animated.
        mesh: A `Mesh` or `Lines`, or a `Model` for instances and tints.
        skin: Bends the mesh.
        morph_targets, weights: Other shapes of the mesh, and how much of each is added at rest.
        camera, light: In the node's own coordinates. They move and turn with it, but don't scale.
        is_visible: If not, the meshes and lights of the node and of all below it are hidden.
    """

    name: str
    parent: "SceneNode | None"
    translation: Array
    rotation: Array
    scale: Array
    matrix: Array | None
    model: Model | None
    skin: "Skin | None"
    morph_targets: tuple[MorphTarget, ...]
    weights: Array
    camera: Camera | None
    light: Light | None
    is_visible: bool

    def __init__(
        self,
        name: str = "",
        parent: "SceneNode | None" = None,
        *,
        translation: ArrayLike | None = None,
        rotation: ArrayLike | None = None,
        scale: ArrayLike | None = None,
        matrix: ArrayLike | None = None,
        mesh: Mesh | Model | None = None,
        skin: "Skin | None" = None,
        morph_targets: Iterable[MorphTarget] = (),
        weights: ArrayLike | None = None,
        camera: Camera | None = None,
        light: Light | None = None,
        is_visible: bool = True,
    ) -> None:
        if not isinstance(parent, SceneNode | None):
            raise TypeError(f"parent: wanted a SceneNode, got {type(parent).__name__}")
        terms = {"translation": translation, "rotation": rotation, "scale": scale}
        for term, default in _NO_TRANSFORM.items():
            given = terms[term]
            vars(self)[term] = default if given is None else _finite(term, given, default.shape)
        targets = tuple(morph_targets)
        count = (len(targets),)
        vars(self).update(
            name=name,
            parent=parent,
            matrix=None if matrix is None else _finite("matrix", matrix, (4, 4)),
            model=mesh if isinstance(mesh, Model | None) else Model(mesh, name=name),
            skin=skin,
            morph_targets=targets,
            weights=np.zeros(count) if weights is None else _finite("weights", weights, count),
            camera=camera,
            light=light,
            is_visible=bool(is_visible),
        )
        if skin or targets:
            self._check_deformation()

    def _check_deformation(self) -> None:
        if self.model is None:
            raise ValueError("mesh: wanted one for the skin or morph targets to act on")
        mesh = self.model.mesh
        tables = [("morph_targets", t) for each in self.morph_targets for t in vars(each).values()]
        tables += [("mesh", mesh.normals), ("mesh", mesh.tangents)]
        tables += [("skin", self.skin.influences.weights)] if self.skin else []
        for name, table in tables:
            if table is not None and table.shape[:-1] != (len(mesh.vertices),):
                raise ValueError(
                    f"{name}: wanted a row for each of {len(mesh.vertices)} vertices, "
                    f"got shape {table.shape}"
                )

    def __repr__(self) -> str:
        return f"<SceneNode {self.name!r}>"


@dataclass(frozen=True, eq=False, init=False, repr=False)
class Skin:
    """Ties each of a mesh's V vertices to K of J joints.

    Args:
        joints: The nodes that bend the mesh.
        joint_ids: (V, K) rows of `joints`.
        weights: (V, K) how much each pulls. A vertex with none at all follows the mesh's own node.
        inverse_bind_matrices: (J, 4, 4) from the mesh's coordinates to each joint's. By default
            they are such that the mesh has its own shape while the nodes are at rest.
    """

    joints: tuple[SceneNode, ...]
    influences: Influences
    """Row J, one past the joints, is the mesh's own node."""
    inverse_bind_matrices: Array | None

    def __init__(
        self,
        joints: Iterable[SceneNode],
        joint_ids: ArrayLike,
        weights: ArrayLike,
        inverse_bind_matrices: ArrayLike | None = None,
    ) -> None:
        nodes = tuple(joints)
        rows = arguments.row_numbers("joint_ids", joint_ids, ("V", "K"), len(nodes), "joints")
        pulls = _finite("weights", weights, rows.shape)
        sums = pulls.sum(axis=1, keepdims=True)
        shares = np.divide(pulls, sums, out=np.full(rows.shape, 1 / rows.shape[1]), where=sums > 0)
        if (binds := inverse_bind_matrices) is not None:
            binds = _finite("inverse_bind_matrices", binds, (len(nodes), 4, 4))
        vars(self).update(
            joints=nodes,
            influences=Influences(np.where(sums > 0, rows, np.int32(len(nodes))), shares),
            inverse_bind_matrices=binds,
        )


def _finite(name: str, given: ArrayLike, shape: tuple[int, ...]) -> Array:
    return arguments.frozen(arguments.numbers(name, given, shape, finite=True), np.float64)
