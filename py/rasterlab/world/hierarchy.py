"""Where N nodes are in the world, at rest or in the middle of an animation."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from ..core.arguments import Array
from ..core.quaternions import compose
from .animation import Animation
from .node import SceneNode


@dataclass(frozen=True)
class Pose:
    """The state of every node at one moment, by its row in the `Hierarchy`."""

    world: Array
    """(N, 4, 4) from each node's coordinates to the world's."""
    is_shown: Array
    """(N,) whether it and all its ancestors are visible."""
    weights: dict[SceneNode, Array]
    """Of morph targets, for the nodes whose weights are animated."""
    is_morphed: Array
    """(N,) whether it is among those."""

    def differs_from(self, rest: "Pose") -> Array:
        """(N,) for each node."""
        is_moved = (self.world != rest.world).any(axis=(1, 2))
        return np.asarray(is_moved | (self.is_shown != rest.is_shown) | self.is_morphed)


class Hierarchy:
    """Nodes as rows of arrays. Row 0 is the world itself, and its own parent."""

    def __init__(self, nodes: Iterable[SceneNode]) -> None:
        self.nodes = _with_relatives(nodes)
        rows = (SceneNode(), *self.nodes)
        self.row_of = {node: row for row, node in enumerate(rows)}
        self._parents = np.array([self.row_of[n.parent] if n.parent else 0 for n in rows])
        self._attributes = {
            name: np.array([getattr(node, name) for node in rows], float).reshape(len(rows), -1)
            for name in ("translation", "rotation", "scale", "is_visible")
        }
        self._fixed_rows = np.flatnonzero([node.matrix is not None for node in rows])
        self._fixed = np.reshape([n.matrix for n in rows if n.matrix is not None], (-1, 4, 4))
        self.rest = self.pose(Animation(()), 0)

    def pose(self, animation: Animation, seconds: float) -> Pose:
        attributes = {name: values.copy() for name, values in self._attributes.items()}
        weights: dict[SceneNode, Array] = {}
        is_morphed = np.zeros(len(self._parents), bool)
        for group in animation.groups:
            # A channel for a node that is not in the scene goes to row 0, which is put back below.
            rows = [self.row_of.get(node, 0) for node in group.nodes]
            if group.attribute == "weights":
                weights.update(zip(group.nodes, group.at(seconds), strict=True))
                is_morphed[rows] = True
            else:
                attributes[group.attribute][rows] = group.at(seconds)
        for name, values in attributes.items():
            values[0] = self._attributes[name][0]

        world = compose(attributes["translation"], attributes["rotation"], attributes["scale"])
        world[self._fixed_rows] = self._fixed @ world[self._fixed_rows]
        is_shown = attributes["is_visible"][:, 0] != 0
        # Each pass doubles the number of generations that every node has taken in.
        ancestors = self._parents
        while ancestors.any():
            world, is_shown = world[ancestors] @ world, is_shown[ancestors] & is_shown
            ancestors = ancestors[ancestors]
        return Pose(world, is_shown, weights, is_morphed)


def _with_relatives(nodes: Iterable[SceneNode]) -> tuple[SceneNode, ...]:
    """`nodes` in their order, and then any parents and joints of theirs that were left out."""
    found = list(dict.fromkeys(nodes))
    known = set(found)
    for node in found:  # which grows on the way
        if not isinstance(node, SceneNode):
            raise TypeError(f"nodes: wanted rl.SceneNode, got {type(node).__name__}")
        for relative in (node.parent, *(node.skin.joints if node.skin else ())):
            if relative and relative not in known:
                known.add(relative)
                found.append(relative)
    return tuple(found)
