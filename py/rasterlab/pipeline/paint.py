"""What is painted on a mesh, laid out as tables that a fragment can look up."""

from collections.abc import Sequence
from itertools import accumulate
from typing import Any, NamedTuple, cast

import numpy as np

from ..core.arguments import Array
from ..core.color import srgb_to_linear
from ..world.material import ALPHA_MODES, AlphaMode, Material
from ..world.mesh import Mesh, derived_from
from ..world.texture import Filter, Texture
from .atlas import Encoding, Sampler, sampler_of
from .joining import has_clear_vertices
from .normals import per_corner

_WIDTHS = {
    "color": 3,
    "opacity": 1,
    "specular": 3,
    "shininess": 1,
    "emission": 3,
    "alpha_cutoff": 1,
    "is_unlit": 1,
    "is_textured": 1,
    "normal_scale": 1,
    "occlusion_strength": 1,
}
_ALL_WIDTHS = _WIDTHS | {
    "metallic": 1,
    "roughness": 1,
    "is_physical": 1,
    "ior": 1,
    "specular_tint": 3,
    "specular_weight": 1,
    "clearcoat": 1,
    "clearcoat_roughness": 1,
    "transmission": 1,
    "glass_cutoff": 1,
}
"""A mesh with no physically based material does without these further columns."""
COLUMNS = {
    name: slice(end - width, end)
    for (name, width), end in zip(
        _ALL_WIDTHS.items(), accumulate(_ALL_WIDTHS.values()), strict=True
    )
}
"""Where each attribute of a `Material` is in a row of `Paint.materials`. Colour is linear there."""

_WHITE, _LEVEL = Texture([[[255, 255, 255]]]), Texture([[[128, 128, 255]]])
_MAPS: dict[str, tuple[str, Encoding, Texture]] = {
    "color": ("texture", "color", _WHITE),
    "alpha": ("texture", "alpha", _WHITE),
    "opacity": ("opacity_map", "data", _WHITE),
    "normal": ("normal_map", "data", _LEVEL),
    "emission": ("emission_map", "color", _WHITE),
    "occlusion": ("occlusion_map", "data", _WHITE),
    "metallic_roughness": ("metallic_roughness_map", "data", _WHITE),
    "specular_weight": ("specular_weight_map", "alpha", _WHITE),
    "specular_tint": ("specular_tint_map", "color", _WHITE),
    "clearcoat": ("clearcoat_map", "data", _WHITE),
    "clearcoat_roughness": ("clearcoat_roughness_map", "data", _WHITE),
    "clearcoat_normal": ("clearcoat_normal_map", "data", _LEVEL),
    "transmission": ("transmission_map", "data", _WHITE),
}
"""By what they give: the material's map, how it is read, and what stands in for a missing one."""


class Features(NamedTuple):
    """What some of a mesh's materials have. No time is spent on the rest."""

    lit: bool = False
    unlit: bool = False
    emissive: bool = False
    blinn_phong: bool = False
    shiny: bool = False
    physical: bool = False
    tinted: bool = False
    clearcoat: bool = False
    glass: bool = False
    normal_maps: bool = False


class Paint(NamedTuple):
    """None stands for what a mesh lacks."""

    materials: Array
    """(M, n) float32; see `COLUMNS`."""
    material_ids: Array | None
    colors: Array | None
    """(T, 9) or (T, 12)."""
    are_colors_linear: bool
    uv_sets: tuple[Array, ...]
    """(T, 6) each."""
    has: Features
    maps: tuple[tuple[str, Sampler], ...] = ()
    """With a word for each use. One image often holds both occlusion and roughness."""
    alike: tuple[tuple[str, ...], ...] = ()
    """Groups of those that light depends on, and that have the same sizes and placing."""

    def map(self, name: str) -> Sampler | None:
        return next((sampler for uses, sampler in self.maps if name in uses.split()), None)


def paint_of(mesh: Mesh, filter: Filter, textures: bool) -> Paint:
    """Without `textures`, the mesh keeps only its plain colours."""
    known = _known_paints(mesh)
    key = filter if textures and mesh.uvs is not None else None
    if key not in known:
        paint = _plain_paint(mesh)
        if key and (maps := _maps(mesh, key)):
            has = paint.has._replace(normal_maps=any("normal" in uses for uses, _ in maps))
            paint = paint._replace(has=has, maps=maps, alike=_alike(maps))
        known[key] = paint
    return known[key]


@derived_from("paint")
def _known_paints(_: Mesh) -> dict[Filter | None, Paint]:
    return {}


def _plain_paint(mesh: Mesh) -> Paint:
    materials, colors = mesh.materials, mesh.colors
    if colors is not None and mesh.color_mixing == "linear":
        colors = np.concatenate([srgb_to_linear(colors[..., :3]), colors[..., 3:]], axis=-1)
    widths = _ALL_WIDTHS if has_physical_material(mesh) else _WIDTHS
    table = np.hstack(
        [
            np.array([_value(m, name) for m in materials], np.float32).reshape(-1, width)
            for name, width in widths.items()
        ]
    )
    table[:, COLUMNS["color"]] = srgb_to_linear(table[:, COLUMNS["color"]])
    return Paint(
        materials=table,
        material_ids=mesh.material_ids if len(materials) > 1 else None,
        colors=None if colors is None else per_corner(mesh, colors),
        are_colors_linear=mesh.color_mixing == "linear",
        uv_sets=_uv_sets(mesh),
        has=Features(*map(any, zip(*map(_features, materials), strict=True))),
    )


@derived_from("paint")
def has_physical_material(mesh: Mesh) -> bool:
    return any(material.is_physical and not material.is_unlit for material in mesh.materials)


def _value(material: Material, column: str) -> Any:
    if column == "transmission" and material.is_unlit:
        return 0
    if column != "glass_cutoff":
        return getattr(material, column)
    # Glass is blended whatever its alpha mode, so it has to apply that itself. -1 is for "blend".
    cutoffs = {"opaque": 0, "mask": material.alpha_cutoff} if _is_glass(material) else {}
    return cutoffs.get(str(material.alpha_mode), -1)


def _is_glass(material: Material) -> bool:
    return material.transmission > 0 and not material.is_unlit


def _features(material: Material) -> Features:
    if material.is_unlit:
        return Features(unlit=True)
    lit = Features(lit=True, emissive=max(material.emission) > 0)
    if not material.is_physical:
        is_shiny = max(material.specular) > 0 and material.shininess > 0
        return lit._replace(blinn_phong=True, shiny=is_shiny)
    return lit._replace(
        physical=True,
        tinted=len(set(material.specular_tint)) > 1 or bool(material.specular_tint_map),
        clearcoat=material.clearcoat > 0,
        glass=_is_glass(material),
    )


@derived_from("topology")
def _uv_sets(mesh: Mesh) -> tuple[Array, ...]:
    given = () if mesh.uvs is None else (mesh.uvs, *mesh.extra_uvs)
    return tuple(per_corner(mesh, uvs) for uvs in given)


def _maps(mesh: Mesh, filter: Filter) -> tuple[tuple[str, Sampler], ...]:
    uses: dict[tuple[tuple[Texture, ...], Encoding], list[str]] = {}
    for name, (slot, encoding, blank) in _MAPS.items():
        textures: list[Texture | None] = [getattr(material, slot) for material in mesh.materials]
        if name == "alpha":  # most images have none worth the memory
            textures = [
                t if t and m.alpha_mode != "opaque" and t.image[..., 3].min() < 255 else None
                for t, m in zip(textures, mesh.materials, strict=True)
            ]
        if any(textures):
            uses.setdefault((tuple(t or blank for t in textures), encoding), []).append(name)
    return tuple((" ".join(names), sampler_of(*source, filter)) for source, names in uses.items())


def _alike(maps: tuple[tuple[str, Sampler], ...]) -> tuple[tuple[str, ...], ...]:
    groups: dict[tuple[bytes, bytes], list[str]] = {}
    for uses, sampler in maps:
        if uses not in ("alpha", "opacity"):
            layout = sampler.levels.tobytes(), sampler.settings.tobytes()
            groups.setdefault(layout, []).append(uses)
    return tuple(tuple(group) for group in groups.values() if len(group) > 1 or " " in group[0])


def culled_faces(mesh: Mesh, cull: bool | None) -> bool | Array:
    """Whose backs are dropped: one answer for all faces, or (T,) 1 or 0 by their materials."""
    return _single_sided_faces(mesh) if cull is None else cull


@derived_from("paint")
def _single_sided_faces(mesh: Mesh) -> bool | Array:
    answers = [not material.is_double_sided for material in mesh.materials]
    of_faces = _by_face(mesh, answers)
    return bool(of_faces[0]) if len(of_faces) == 1 else np.asarray(of_faces)


@derived_from("paint")
def alpha_modes_of(mesh: Mesh) -> Sequence[int]:
    """Each face's place in `ALPHA_MODES`, or just one for all."""
    if mesh.kind == "lines":  # their edges are always soft
        return [ALPHA_MODES.index("blend")]
    is_faded = has_clear_vertices(mesh)
    modes = [_alpha_mode(material, is_faded, mesh.uvs is not None) for material in mesh.materials]
    return _by_face(mesh, [ALPHA_MODES.index(mode) for mode in modes])


def is_faded_by_tint(tints: Array) -> Sequence[bool]:
    """Whether each instance's tint lets what is behind show, or just one answer for all."""
    if tints.shape[1] < 4:
        return [False]
    is_faded: Any = tints[:, 3] < 1
    return is_faded[:1] if is_faded.all() or not is_faded.any() else is_faded  # type: ignore[no-any-return]


def _by_face(mesh: Mesh, of_materials: Sequence[int]) -> Sequence[int]:
    if mesh.material_ids is None or len(set(of_materials)) == 1:
        return of_materials[:1]
    return cast(Sequence[int], np.array(of_materials, np.int32)[mesh.material_ids])


def _alpha_mode(material: Material, is_faded: bool, has_uvs: bool) -> AlphaMode:
    if _is_glass(material):
        return "blend"
    if material.alpha_mode:
        return material.alpha_mode
    if material.opacity < 1 or is_faded:
        return "blend"
    mode: AlphaMode = "opaque"
    for texture, channel in ((material.texture, 3), (material.opacity_map, 0)):
        if texture and has_uvs and (alpha := texture.image[..., channel]).min() < 255:
            # A cut-out is clear or solid nearly everywhere, with only a soft rim between.
            clear = np.count_nonzero(alpha < 16)
            if np.count_nonzero(alpha < 240) - clear > clear / 2:
                return "blend"
            mode = "mask"
    return mode
