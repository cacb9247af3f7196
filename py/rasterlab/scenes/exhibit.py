"""A model as the viewer shows it: in the unit sphere, through the whole of any animation."""

from collections.abc import Sequence

import numpy as np

from ..core.arguments import Array
from ..core.matrices import scale, translate
from ..pipeline.paint import has_physical_material
from ..world.animation import Animation
from ..world.mesh import Mesh
from ..world.node import SceneNode
from ..world.placement import Extent, extent_of
from ..world.scene_graph import SceneGraph

AT_REST = "None"
_FEWEST_POSES, _MOST_POSES = 5, 25
_VERTICES_TO_POSE = 1_000_000
"""In all the poses that measure one animation. More would delay its first frame."""
_VERTICES_WORTH_A_NODE = 500
"""Posing a part takes about as long as posing this many vertices."""


class Exhibit:
    def __init__(self, content: SceneGraph | Sequence[Mesh]) -> None:
        if not isinstance(content, SceneGraph):
            content = SceneGraph([SceneNode(mesh=mesh) for mesh in content])
        self.scene = content
        self.animations = _by_label(content.animations)
        materials = (material for model in content for material in model.mesh.materials)
        self.is_single_sided = not any(material.is_double_sided for material in materials)
        self.is_physical = any(has_physical_material(model.mesh) for model in content)
        self.point_count = sum(m.primitive_count for m in content if m.mesh.is_point_cloud)
        self._extents: dict[str, Extent] = {}

    def duration(self, label: str) -> float:
        return self.animations[label].duration if label in self.animations else 0

    def at(self, seconds: float, label: str) -> SceneGraph:
        """Posed by the animation with this label, or at rest if there is none."""
        is_posed = label in self.animations
        return self.scene.at(seconds, self.animations[label]) if is_posed else self.scene

    def extent(self, label: str) -> Extent:
        """Of the whole animation, in the model's own coordinates."""
        if label not in self._extents:
            poses = (self.at(seconds, label) for seconds in self._moments(label))
            self._extents[label] = extent_of(poses)
        return self._extents[label]

    def fit(self, label: str) -> Array:
        """The transform that centres and scales it, whatever its units and place."""
        bounds, radius = self.extent(label)
        return scale(1 / (radius or 1)) @ translate(-bounds.mean(axis=0))

    def _moments(self, label: str) -> list[float]:
        """Times spread evenly, and others spread over the keyframes, where motion turns round."""
        if not self.duration(label):
            return [0]
        work = sum(len(model.mesh.vertices) + _VERTICES_WORTH_A_NODE for model in self.scene)
        count = min(max(_VERTICES_TO_POSE // (2 * work), _FEWEST_POSES), _MOST_POSES)
        keys = np.unique(np.concatenate([c.times for c in self.animations[label].channels]))
        chosen = keys[np.linspace(0, len(keys) - 1, count).round().astype(int)]
        return sorted({*np.linspace(0, self.duration(label), count).tolist(), *chosen.tolist()})


def _by_label(animations: Sequence[Animation]) -> dict[str, Animation]:
    """Files may leave animations without a name, or give several the same one."""
    labelled: dict[str, Animation] = {}
    for number, animation in enumerate(animations, 1):
        label = animation.name[:80].strip() or f"Animation {number}"
        while label in labelled or label == AT_REST:
            label += f" ({number})"
        labelled[label] = animation
    return labelled
