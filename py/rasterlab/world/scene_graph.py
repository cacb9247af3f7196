"""A scene as a tree of nodes, and what it shows at any moment of its animations."""

import copy
import dataclasses
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from typing import Any, overload

import numpy as np

from ..core import arguments
from ..core.arguments import Array
from .animation import Animation
from .camera import Camera
from .deformation import deformed
from .hierarchy import Hierarchy, Pose
from .light import Light
from .mesh import Mesh
from .model import IDENTITY, Model, bounds_of
from .node import SceneNode

_NOTHING = Mesh(np.zeros((0, 3)))
"""Stands in for a hidden mesh, so that the parts after it keep their numbers."""


class SceneGraph(Sequence[Model]):
    """Nodes and their animations. As a sequence, it is the nodes' meshes in their places.

    Args:
        nodes: Those that carry a mesh, camera or light. Their parents and joints come with them.
        animations: For `at` to choose from.
    """

    nodes: tuple[SceneNode, ...]
    animations: tuple[Animation, ...]

    def __init__(self, nodes: Iterable[SceneNode], animations: Iterable[Animation] = ()) -> None:
        self.animations = tuple(animations)
        self._hierarchy = Hierarchy(nodes)
        self.nodes = self._hierarchy.nodes
        self._pose = self._hierarchy.rest
        self._carriers = [_Carrier(n, n.model, self._hierarchy) for n in self.nodes if n.model]
        self._models = tuple(carrier.at_rest for carrier in self._carriers)

    @cached_property
    def parts(self) -> tuple[Model, ...]:
        """A named `Model` for each `frame.object_id`, so one for each instance too."""
        return tuple(part for model in self._models for part in _each_instance(model))

    @cached_property
    def cameras(self) -> tuple[Camera, ...]:
        """In the world."""
        world, row_of = self._pose.world, self._hierarchy.row_of
        return tuple(_placed_camera(n.camera, world[row_of[n]]) for n in self.nodes if n.camera)

    @cached_property
    def lights(self) -> tuple[Light, ...]:
        """In the world, without those that are hidden."""
        pose, row_of = self._pose, self._hierarchy.row_of
        lamps = [(node.light, row_of[node]) for node in self.nodes if node.light]
        return tuple(
            placed_light(lamp, pose.world[row]) for lamp, row in lamps if pose.is_shown[row]
        )

    @property
    def bounds(self) -> Array:
        """(2, 3) the corners of a box in the world that holds every part, in this pose."""
        return bounds_of(self._models)

    def transform_of(self, node: SceneNode) -> Array:
        """(4, 4) from a node's coordinates to the world's, in this pose."""
        if node not in self._hierarchy.row_of:
            raise ValueError(f"node: wanted one of this scene's nodes, got {node!r}")
        return np.array(self._pose.world[self._hierarchy.row_of[node]])

    def at(self, seconds: float, animation: int | str | Animation = 0) -> "SceneGraph":
        """The scene as an animation has it after `seconds`. What doesn't move is shared.

        The last pose holds after the end; to loop, pass `seconds % duration`. A scene with no
        animations is the same at any time.

        Args:
            animation: Its number in `animations`, its name, or an `Animation` of these nodes.
        """
        seconds = arguments.within("seconds", seconds)
        if not self.animations and animation == 0:
            return self
        pose = self._hierarchy.pose(self._chosen(animation), seconds)
        is_changed = pose.differs_from(self._hierarchy.rest).tolist()
        posed = copy.copy(self)
        for derived in ("parts", "cameras", "lights"):
            vars(posed).pop(derived, None)
        posed._pose = pose
        posed._models = tuple(
            carrier.posed(pose) if any(is_changed[row] for row in carrier.rows) else carrier.at_rest
            for carrier in self._carriers
        )
        return posed

    def _chosen(self, animation: int | str | Animation) -> Animation:
        if isinstance(animation, Animation):
            return animation
        for number, candidate in enumerate(self.animations):
            if animation in (number, candidate.name):
                return candidate
        choices = ", ".join(f"{n} ({each.name!r})" for n, each in enumerate(self.animations))
        wanted = f"wanted one of {choices}" if choices else "this scene has none"
        raise ValueError(f"animation: {wanted}, got {animation!r}")

    @overload
    def __getitem__(self, index: int) -> Model: ...
    @overload
    def __getitem__(self, index: slice) -> Sequence[Model]: ...
    def __getitem__(self, index: int | slice) -> Model | Sequence[Model]:
        return self._models[index]

    def __iter__(self) -> Iterator[Model]:
        return iter(self._models)

    def __len__(self) -> int:
        return len(self._models)

    def __repr__(self) -> str:
        parts = sum(len(model.transforms) for model in self)
        return f"<SceneGraph of {parts:,} parts and {len(self.animations):,} animations>"


class _Carrier:
    """A node that has a mesh, which it shapes and places for any pose."""

    def __init__(self, node: SceneNode, model: Model, hierarchy: Hierarchy) -> None:
        self._node, self._model = node, model
        joints = node.skin.joints if node.skin else ()
        self.rows = [hierarchy.row_of[each] for each in (*joints, node)]
        """Of the nodes that it depends on: any joints, then its own."""
        if node.skin:
            binds = node.skin.inverse_bind_matrices
            if binds is None:
                world = hierarchy.rest.world[self.rows]
                binds = np.linalg.pinv(world[:-1]) @ world[-1]
            self._inverse_binds = np.concatenate([binds, IDENTITY])
        self._latest: tuple[bytes, Mesh] | None = None
        self.at_rest = self.posed(hierarchy.rest)

    def posed(self, pose: Pose) -> Model:
        node, model, row = self._node, self._model, self.rows[-1]
        mesh, world = model.mesh, pose.world[row]
        if not pose.is_shown[row]:
            mesh = _NOTHING
        elif node.skin:
            # Joints alone place a skin. It is bent in its node's space all the same, since that
            # node says whether it is mirrored, and keeps its coordinates small.
            world = world if np.linalg.det(world) else IDENTITY[0]
            joints = np.linalg.inv(world) @ pose.world[self.rows] @ self._inverse_binds
            mesh = self._shaped(pose.weights.get(node, node.weights), joints)
        elif node.morph_targets:
            mesh = self._shaped(pose.weights.get(node, node.weights), IDENTITY)
        is_in_place = model.is_in_place and (world == IDENTITY).all()
        return _like(model, mesh, None if is_in_place else world @ model.transforms, node.name)

    def _shaped(self, weights: Array, joints: Array) -> Mesh:
        """The very mesh of last time if nothing has changed, with all that was derived from it."""
        node, key, latest = self._node, weights.tobytes() + joints.tobytes(), self._latest
        if latest is None or latest[0] != key:
            influences = node.skin.influences if node.skin else None
            mesh = deformed(self._model.mesh, node.morph_targets, weights, influences, joints)
            self._latest = latest = key, mesh
        return latest[1]


def _like(model: Model, mesh: Mesh, transform: Array | None, name: str, **changes: Any) -> Model:
    looks: dict[str, Any] = {
        "colors": model.colors,
        "shading": model.shading,
        "wireframe": model.wireframe,
    }
    return Model(mesh, transform, name=name or model.name, **looks | changes)


def _each_instance(model: Model) -> Iterator[Model]:
    if len(model.transforms) == 1:
        yield model
        return
    for number, transform in enumerate(model.transforms):
        tint = None if model.colors is None else model.colors[number % len(model.colors)]
        yield _like(model, model.mesh, transform, model.name, colors=tint)


def _without_scale(world: Array) -> Array:
    """(4, 4) that only turns and moves. It keeps the direction of z, along which things look."""
    axes, stretches = np.linalg.qr(world[:3, 2::-1])
    z, y, _ = (axes * np.copysign(1, stretches.diagonal())).T
    rigid = world.copy()
    rigid[:3, :3] = np.transpose([np.cross(y, z), y, z])
    return rigid


def _placed_camera(camera: Camera, world: Array) -> Camera:
    return dataclasses.replace(camera, view=camera.view @ np.linalg.inv(_without_scale(world)))


def placed_light(light: Light, world: Array) -> Light:
    """The light moved and turned by a (4, 4) transform."""
    placed: dict[str, Any] = {}
    if hasattr(light, "position"):
        placed["position"] = world[:3, :3] @ light.position + world[:3, 3]
    if hasattr(light, "direction"):
        placed["direction"] = _without_scale(world)[:3, :3] @ light.direction
    return dataclasses.replace(light, **placed)
