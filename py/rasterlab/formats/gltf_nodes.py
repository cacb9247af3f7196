"""glTF's nodes: their hierarchy, instances, cameras and lights."""

import math
from collections.abc import Collection, Iterator
from typing import Any

import numpy as np

from ..core.arguments import Array
from ..core.quaternions import compose, decompose
from ..world.camera import Camera
from ..world.light import DirectionalLight, Light, PointLight, SpotLight
from ..world.node import SceneNode
from .colors import srgb_of
from .gltf_document import Document, Json, extension

_TERMS = {"translation": (0, 0, 0), "rotation": (0, 0, 0, 1), "scale": (1, 1, 1)}
_FORWARD = (0, 0, -1)


def parents_in_scene(document: Document) -> dict[int, int | None]:
    """The parent of each node of the default scene, depth first."""
    if not document.json.get("scenes"):
        return _parents_below(document, _roots(document))
    scene = document.item("scenes", document.json.get("scene", 0))
    return _parents_below(document, list(dict.fromkeys(scene.get("nodes", ()))))


def read_nodes(
    document: Document, parents: dict[int, int | None], animated: Collection[int]
) -> dict[int, SceneNode]:
    """The scene's nodes, without their meshes. Also those outside it, if any could be a joint."""
    others = _parents_below(document, _roots(document)) if "skins" in document.json else {}
    nodes: dict[int, SceneNode] = {}
    for index, parent in [*parents.items(), *(o for o in others.items() if o[0] not in parents)]:
        node, is_in_scene = document.item("nodes", index), index in parents
        nodes[index] = SceneNode(
            str(node.get("name", "")),
            None if parent is None else nodes[parent],
            camera=_camera(document, node) if is_in_scene else None,
            light=_light(document, node) if is_in_scene else None,
            is_visible=(extension(node, "KHR_node_visibility") or {}).get("visible", True),
            **_transform(node, index in animated),
        )
    return nodes


def instance_count(document: Document, node: Json) -> int:
    return max(map(document.count, _instance_accessors(node).values()), default=1)


def read_instances(document: Document, node: Json) -> tuple[Array | None, Array | None]:
    """(I, 4, 4) the copies of a node's mesh in its own space, and their tints, if it has any."""
    if not (given := _instance_accessors(node)):
        return None, None
    terms = [
        document.accessor(given[name.upper()], len(default))
        if name.upper() in given
        else np.broadcast_to(default, (instance_count(document, node), len(default)))
        for name, default in _TERMS.items()
    ]
    tints = srgb_of(document.accessor(given["_COLOR_0"], 3, 4)) if "_COLOR_0" in given else None
    return compose(*terms), tints


def matrices_of(columns_first: Any) -> Array:
    """(N, 4, 4) from glTF's lists of 16 numbers. The last rows are often a little off."""
    matrices = np.array(columns_first, np.float64).reshape(-1, 4, 4).transpose(0, 2, 1)
    matrices[:, 3] = 0, 0, 0, 1
    return matrices


def _instance_accessors(node: Json) -> Json:
    return dict((extension(node, "EXT_mesh_gpu_instancing") or {}).get("attributes", {}))


def _roots(document: Document) -> list[int]:
    nodes = document.json.get("nodes", ())
    children = {child for node in nodes for child in node.get("children", ())}
    return [index for index in range(len(nodes)) if index not in children]


def _parents_below(document: Document, roots: list[int]) -> dict[int, int | None]:
    def children_of(index: int) -> Iterator[int]:
        return reversed(document.item("nodes", index).get("children", ()))

    parents: dict[int, int | None] = {}
    waiting: list[tuple[int, int | None]] = [(root, None) for root in reversed(roots)]
    while waiting:
        index, parent = waiting.pop()
        if index in parents:
            raise ValueError(f"node {index} has two parents or is its own ancestor")
        parents[index] = parent
        waiting += [(child, index) for child in children_of(index)]
    return parents


def _transform(node: Json, is_animated: bool) -> dict[str, Any]:
    if "matrix" not in node:
        return {name: node.get(name) for name in _TERMS}
    (matrix,) = matrices_of(node["matrix"])
    # An animated node may not have a matrix, but some exporters write one.
    return dict(zip(_TERMS, decompose(matrix), strict=True)) if is_animated else {"matrix": matrix}


def _camera(document: Document, node: Json) -> Camera | None:
    if "camera" not in node or document.source.is_flat:
        return None
    with document.leaving_out_if_malformed(f"camera {node['camera']!r:.20}"):
        camera = document.item("cameras", node["camera"])
        lens = camera[camera["type"]]
        near, far = lens.get("znear"), lens.get("zfar") or None
        if camera["type"] == "orthographic":
            return Camera(np.identity(4), height=2 * abs(lens["ymag"]), near=near, far=far)
        return Camera(np.identity(4), fov=math.degrees(lens["yfov"]), near=near or None, far=far)
    return None


def _light(document: Document, node: Json) -> Light | None:
    if not (lamp := extension(node, "KHR_lights_punctual")):
        return None
    with document.leaving_out_if_malformed("a light"):
        light = document.json["extensions"]["KHR_lights_punctual"]["lights"][lamp["light"]]
        # A white matte surface sends back 1/pi of its lux. Our intensity 1 shows it as white.
        glow = srgb_of(light.get("color", (1, 1, 1))), light.get("intensity", 1) / math.pi
        reach = light.get("range") or None
        if light["type"] == "directional":
            return DirectionalLight(_FORWARD, *glow)
        if light["type"] == "point":
            return PointLight((0, 0, 0), *glow, reach)
        cone = light[light["type"]]
        outer = min(math.degrees(cone.get("outerConeAngle", math.pi / 4)), 90)
        inner = min(math.degrees(cone.get("innerConeAngle", 0)), outer)
        return SpotLight((0, 0, 0), _FORWARD, *glow, reach, inner, outer)
    return None
