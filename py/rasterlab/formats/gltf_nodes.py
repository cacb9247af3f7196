"""Where glTF's nodes put things: the hierarchy, instances and skins."""

import numpy as np

from ..core.arguments import Array
from .gltf_document import Document, Json


def world_matrices(document: Document) -> dict[int, Array]:
    """(4, 4) for each node of the default scene, by its index, in the order of the file."""
    nodes = document.json.get("nodes", ())
    if document.json.get("scenes"):
        roots = document.item("scenes", document.json.get("scene", 0)).get("nodes", ())
    else:
        children = {child for node in nodes for child in node.get("children", ())}
        roots = [index for index in range(len(nodes)) if index not in children]
    matrices: dict[int, Array] = {}
    waiting = [(root, np.identity(4)) for root in reversed(roots)]
    while waiting:
        index, parent = waiting.pop()
        if index in matrices:
            raise ValueError(f"node {index} has two parents or is its own ancestor")
        node = document.item("nodes", index)
        matrices[index] = parent @ _local_matrix(node)
        waiting += [(child, matrices[index]) for child in reversed(node.get("children", ()))]
    return matrices


def instance_matrices(document: Document, node: Json) -> Array:
    """(I, 4, 4) the copies of a node's mesh, in the node's own space."""
    given = node.get("extensions", {}).get("EXT_mesh_gpu_instancing", {}).get("attributes", {})
    defaults = {"TRANSLATION": (0, 0, 0), "ROTATION": (0, 0, 0, 1), "SCALE": (1, 1, 1)}
    if not given:
        return np.identity(4)[None]
    return _composed(
        *(
            document.accessor(given[name], len(default)) if name in given else np.array([default])
            for name, default in defaults.items()
        )
    )


def joint_matrices(document: Document, skin_index: int, world: dict[int, Array]) -> Array:
    """(J, 4, 4) from the pose in which a mesh was bound to the pose of the nodes."""
    skin = document.item("skins", skin_index)
    joints = np.array([world.get(joint, np.identity(4)) for joint in skin["joints"]])
    if "inverseBindMatrices" not in skin:
        return joints
    columns_first = document.accessor(skin["inverseBindMatrices"], 16)[: len(joints)]
    return np.asarray(joints @ columns_first.reshape(-1, 4, 4).transpose(0, 2, 1))


def _local_matrix(node: Json) -> Array:
    if "matrix" in node:
        return np.array(node["matrix"], np.float64).reshape(4, 4).T
    defaults = {"translation": (0, 0, 0), "rotation": (0, 0, 0, 1), "scale": (1, 1, 1)}
    if defaults.keys().isdisjoint(node):
        return np.identity(4)
    terms = (np.array([node.get(name, default)], np.float64) for name, default in defaults.items())
    return np.asarray(_composed(*terms)[0])


def _composed(translations: Array, quaternions: Array, scales: Array) -> Array:
    """(I, 4, 4) that scale, rotate, then move. Each argument has I rows, or one for all."""
    x, y, z, w = quaternions.T.astype(np.float64)
    twice = 2 / np.maximum(x * x + y * y + z * z + w * w, 1e-30)
    turned = [
        [-y * y - z * z, x * y - z * w, x * z + y * w],
        [x * y + z * w, -x * x - z * z, y * z - x * w],
        [x * z - y * w, y * z + x * w, -x * x - y * y],
    ]
    rotations = np.identity(3) + (twice * np.array(turned)).transpose(2, 0, 1)
    matrices = np.zeros((max(len(translations), len(quaternions), len(scales)), 4, 4))
    matrices[:, :3, :3] = rotations * scales[:, None, :]
    matrices[:, :3, 3] = translations
    matrices[:, 3, 3] = 1
    return matrices
