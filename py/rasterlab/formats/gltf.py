"""glTF 2.0 and GLB: the default scene, at rest, as one mesh."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache, partial

import numpy as np

from ..core.arguments import Array
from ..world.material import Material
from ..world.mesh import Mesh
from .errors import LoadError
from .gltf_document import Document, Json
from .gltf_materials import UvSet, read_material
from .gltf_nodes import instance_matrices, joint_matrices, world_matrices
from .parts import Part, merge
from .pbr import srgb_of
from .source import Source

_POINTS, _TRIANGLES, _STRIP, _FAN = 0, 4, 5, 6
_MALFORMED = (ValueError, LookupError, TypeError, AttributeError, ArithmeticError, RecursionError)


@dataclass(frozen=True)
class _Use:
    """A primitive, and how the nodes that use it place and bend it."""

    primitive: Json
    placements: Array
    morph_weights: tuple[float, ...]
    joints: Array | None

    @property
    def mode(self) -> int:
        return int(self.primitive.get("mode", _TRIANGLES))


def read_gltf(data: bytes, source: Source) -> Mesh:
    with _faults_as_load_errors(source):
        document = Document(data, source)
        uses = _drawn(list(_uses(document)), source)
        material_of = cache(partial(read_material, document))
        looks = [material_of(use.primitive.get("material"), _painted_by(use)) for use in uses]
    parts: list[Part] = []
    for use, look in zip(uses, looks, strict=True):
        source.progress(0.3 + 0.5 * len(parts) / len(uses))
        with _faults_as_load_errors(source):
            parts.append(_part(document, use, *look))
    if not (parts := [part for part in parts if len(part.vertices)]):
        raise source.error("holds no triangles or points")
    with _faults_as_load_errors(source):
        mesh = merge(parts)
    if not np.isfinite(mesh.vertices).all():
        raise source.error("a position or a node's transform is not a finite number")
    return mesh


@contextmanager
def _faults_as_load_errors(source: Source) -> Iterator[None]:
    """The readers trust the JSON to follow the schema. This reports where it doesn't."""
    try:
        yield
    except LoadError:
        raise
    except OSError as error:
        raise source.error(f"can't read {error.filename}: {error.strerror}") from None
    except _MALFORMED as error:
        cause = f"{error} is missing or unknown" if isinstance(error, KeyError) else error
        raise source.error(f"is not valid glTF: {cause!s:.200}") from None


def _drawn(uses: list[_Use], source: Source) -> list[_Use]:
    """The surfaces, or the points if there are none."""
    surfaces = [use for use in uses if use.mode in (_TRIANGLES, _STRIP, _FAN)]
    drawn = surfaces or [use for use in uses if use.mode == _POINTS]
    if len(drawn) < len(uses):
        source.warn(f"its {'lines and points' if surfaces else 'lines'} are not drawn")
    return drawn


def _uses(document: Document) -> Iterator[_Use]:
    """Every primitive in the scene. Refuses too many triangles before any is made."""
    world = world_matrices(document)
    placed: dict[tuple[int, int | None, tuple[float, ...]], list[Array]] = {}
    copies = 0
    for index, matrix in world.items():
        node = document.item("nodes", index)
        if "mesh" in node:
            weights = node.get("weights") or document.item("meshes", node["mesh"]).get(
                "weights", ()
            )
            placements = matrix @ instance_matrices(document, node)
            placed.setdefault((node["mesh"], node.get("skin"), tuple(weights)), []).append(
                placements
            )
            copies += len(placements)
            document.source.check_count(copies, "instances")
    if "nodes" not in document.json:  # a library of meshes, with nothing to place them
        meshes = range(len(document.json.get("meshes", ())))
        placed = {(mesh, None, ()): [np.identity(4)[None]] for mesh in meshes}

    count = 0
    for (mesh, skin, weights), stacks in placed.items():
        placements = np.concatenate(stacks)
        joints = None if skin is None else joint_matrices(document, skin, world)
        for primitive in document.item("meshes", mesh)["primitives"]:
            if "POSITION" not in primitive["attributes"]:
                continue
            # Joints alone place a skinned mesh.
            is_skinned = joints is not None and "JOINTS_0" in primitive["attributes"]
            use = _Use(primitive, placements, weights, None)
            if is_skinned:
                use = _Use(primitive, np.identity(4)[None], weights, joints)
            listed = primitive.get("indices", primitive["attributes"]["POSITION"])
            corners = max(document.item("accessors", listed)["count"], 0)
            count += len(use.placements) * (corners // 3 if use.mode == _TRIANGLES else corners)
            document.source.check_count(count)
            yield use


def _painted_by(use: _Use) -> tuple[str, ...]:
    return tuple(sorted(n for n in use.primitive["attributes"] if n.startswith(("TEX", "COLOR"))))


def _part(document: Document, use: _Use, material: Material, uv_set: UvSet) -> Part:
    attributes = use.primitive["attributes"]
    count = len(document.accessor(attributes["POSITION"], 3))
    if "indices" in use.primitive:
        indices = document.accessor(use.primitive["indices"], 1)[:, 0].astype(np.int64)
    else:
        indices = np.arange(count)
    if (is_past := (indices < 0) | (indices >= count)).any():
        raise ValueError(
            f"a face has the index {indices[is_past][0]}, but there are {count} vertices"
        )
    # Primitives may share one long list of vertices. Each keeps only its own.
    rows: Array | slice = slice(None)
    faces = _faces(indices, use.mode)
    if use.mode == _POINTS:
        rows = indices
    elif faces.size < count:
        rows, faces = np.unique(faces, return_inverse=True)

    def read(name: str, *widths: int, among: Json = attributes) -> Array | None:
        if name not in among:
            return None
        values = document.accessor(among[name], *widths)
        if len(values) < count:
            raise ValueError(f"a primitive has {count} positions, but {len(values)} of {name}")
        return values[:count][rows].astype(np.float64)

    shape = {
        name: values for name in ("POSITION", "NORMAL") if (values := read(name, 3)) is not None
    }
    for weight, target in zip(use.morph_weights, use.primitive.get("targets", ()), strict=False):
        for name, values in shape.items():
            if weight and (shift := read(name, 3, among=target)) is not None:
                values += weight * shift
    if use.joints is not None:
        influences = [(read(f"JOINTS_{n}", 4), read(f"WEIGHTS_{n}", 4)) for n in range(2)]
        _bend(shape, use.joints, influences)

    uvs, colors = read(f"TEXCOORD_{uv_set.number}", 2), read("COLOR_0", 3, 4)
    if colors is not None:
        colors = srgb_of(np.pad(colors, ((0, 0), (0, 4 - colors.shape[1])), constant_values=1))
    return Part(
        shape["POSITION"],
        faces.reshape(-1, 3).astype(np.int32),
        use.placements,
        material,
        normals=shape.get("NORMAL"),
        uvs=None if uvs is None else uv_set.placed(uvs),
        colors=colors,
    )


def _faces(indices: Array, mode: int) -> Array:
    """(T, 3) from a list of triangles, a strip or a fan."""
    if mode == _TRIANGLES:
        return indices[: len(indices) // 3 * 3].reshape(-1, 3)
    n = np.arange(0 if mode == _POINTS else len(indices) - 2)
    places = (n, n + 1 + n % 2, n + 2 - n % 2) if mode == _STRIP else (0 * n, n + 1, n + 2)
    return np.asarray(indices[np.stack(places, axis=1)])


def _bend(
    shape: dict[str, Array], joints: Array, influences: list[tuple[Array | None, Array | None]]
) -> None:
    """Move each position and normal in `shape` by the weighted mean of its joints' matrices."""
    blend = np.zeros((len(shape["POSITION"]), 4, 4))
    for numbers, weights in influences:
        if numbers is not None and weights is not None:
            for number, weight in zip(numbers.T.astype(np.intp), weights.T, strict=True):
                blend += joints.take(number, axis=0, mode="clip") * weight[:, None, None]
    blend[blend[:, 3, 3] == 0] = np.identity(4)
    blend /= blend[:, 3:, 3:]
    for name, values in shape.items():
        shape[name] = np.einsum("vij,vj->vi", blend[:, :3, :3], values)
    shape["POSITION"] += blend[:, :3, 3]
