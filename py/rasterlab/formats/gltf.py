"""glTF 2.0 and GLB: the default scene and its animations."""

from collections import Counter
from collections.abc import Iterator

import numpy as np

from ..core.limits import MAX_INSTANCES, MAX_MORPHED_VERTICES, MAX_VERTICES
from ..world.model import Model
from ..world.node import SceneNode, Skin
from ..world.scene_graph import SceneGraph
from .gltf_animations import animated_nodes, read_animations
from .gltf_document import Document, faults_as_load_errors
from .gltf_materials import images_of, read_material
from .gltf_meshes import Deformable, MeshSize, primitives_of, read_mesh, size_of
from .gltf_nodes import instance_count, matrices_of, parents_in_scene, read_instances, read_nodes
from .source import Source


def read_gltf(data: bytes, source: Source) -> SceneGraph:
    with faults_as_load_errors(source):
        document = Document(data, source)
        if "nodes" not in document.json:  # a library of meshes, with nothing to place them
            count = len(document.json.get("meshes", ()))
            document.json.update(nodes=[{"mesh": index} for index in range(count)], scenes=[])
        parents = parents_in_scene(document)
        users = {i: node for i in parents if "mesh" in (node := document.item("nodes", i))}
        copies: Counter[int] = Counter()
        for node in users.values():
            copies[node["mesh"]] += instance_count(document, node)
        primitives = {index: primitives_of(document, index) for index in copies}
        # From the counts that the file states, before any of it is made.
        source.check_count(copies.total(), "instances", MAX_INSTANCES)
        stated = [(copies[i], size_of(document, p)) for i in copies for p in primitives[i]]
        _check_limits(stated, source)
        used = dict.fromkeys(p.get("material") for same in primitives.values() for p in same)
        document.read_images({image for index in used for image in images_of(document, index)})
        materials = {index: read_material(document, index) for index in used}

    # Progress is reported outside the guard, which would take what it raises for a fault. And it
    # comes after every image: a decoder that works between attempts stops the load at this point.
    meshes: dict[int, list[Deformable]] = {}
    for index in primitives:
        source.progress(0.3 + 0.6 * len(meshes) / len(primitives))
        with faults_as_load_errors(source):
            meshes[index] = read_mesh(document, index, materials)
    if not any(meshes.values()):
        raise source.error("holds no triangles, lines or points")
    # Again, since compressed data may hold more than was stated.
    _check_limits([(copies[i], piece.size) for i in copies for piece in meshes[i]], source)

    with faults_as_load_errors(source):
        nodes = read_nodes(document, parents, animated_nodes(document))
        parts = {i: list(_parts(document, i, meshes[n["mesh"]], nodes)) for i, n in users.items()}
        in_order = [node for index in parents for node in (nodes[index], *parts.get(index, ()))]
        return SceneGraph(in_order, read_animations(document, nodes, parts))


def _check_limits(placed: list[tuple[int, MeshSize]], source: Source) -> None:
    """`placed` has the number of copies of each piece, and its size."""
    source.check_count(sum(copies * size.primitives for copies, size in placed))
    vertices = sum(copies * size.vertices for copies, size in placed)
    source.check_count(vertices, "vertices", MAX_VERTICES)
    morphed = sum(size.vertices * size.morph_targets for _, size in placed)
    source.check_count(morphed, "vertices in morph targets", MAX_MORPHED_VERTICES)


def _parts(
    document: Document, index: int, pieces: list[Deformable], nodes: dict[int, SceneNode]
) -> Iterator[SceneNode]:
    """Children that carry a node's mesh: it may be of several kinds, and hold its own joints."""
    node = document.item("nodes", index)
    mesh = document.item("meshes", node["mesh"])
    name = nodes[index].name or str(mesh.get("name") or f"node {index}")
    weights = node.get("weights") or mesh.get("weights", [])
    transforms, tints = read_instances(document, node)
    for piece in pieces:
        count = len(piece.morph_targets)
        yield SceneNode(
            name,
            nodes[index],
            mesh=Model(piece.mesh, transforms, colors=tints),
            skin=_skin(document, node["skin"], piece, nodes) if "skin" in node else None,
            morph_targets=piece.morph_targets,
            weights=(weights + [0] * count)[:count] if count else None,
        )


def _skin(
    document: Document, index: int, piece: Deformable, nodes: dict[int, SceneNode]
) -> Skin | None:
    if piece.joint_ids is None or piece.joint_weights is None:
        return None
    skin = document.item("skins", index)
    joints = [nodes[joint] for joint in skin["joints"]]
    binds = np.broadcast_to(np.identity(4), (len(joints), 4, 4))
    if "inverseBindMatrices" in skin:
        binds = matrices_of(document.accessor(skin["inverseBindMatrices"], 16)[: len(joints)])
    # Where the weight is 0, exporters leave anything as the joint.
    joint_ids = piece.joint_ids.astype(np.int32).clip(0, len(joints) - 1)
    return Skin(joints, joint_ids, np.nan_to_num(piece.joint_weights), binds)
