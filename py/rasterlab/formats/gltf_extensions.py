"""Which of glTF's extensions are read, which can be passed over, and which change the picture."""

from collections.abc import Iterable
from typing import Any

from .source import Source

MESHOPT = ("KHR_meshopt_compression", "EXT_meshopt_compression")
DRACO = "KHR_draco_mesh_compression"

_READ = (
    *(DRACO, *MESHOPT, "KHR_mesh_quantization", "KHR_accessor_float", "EXT_mesh_gpu_instancing"),
    *("KHR_lights_punctual", "KHR_node_visibility", "KHR_animation_pointer"),
)
_REPORTED_WHERE_USED = ("KHR_materials_", "KHR_texture_", "EXT_texture_", "MSFT_texture_")
_UNSEEN = (
    *("KHR_xmp", "KHR_audio", "KHR_physics", "KHR_collision", "KHR_implicit_shapes", "OMI_"),
    *("KHR_node_selectability", "KHR_node_hoverability", "MSFT_lod", "MSFT_audio", "MSFT_packing"),
    *("EXT_mesh_features", "EXT_instance_features", "EXT_structural_metadata", "EXT_feature_"),
    *("EXT_mesh_manifold", "FB_geometry_metadata", "FB_ngon_encoding", "AGI_", "CESIUM_RTC"),
)
"""How the names start of extensions for sound, physics, metadata and the like."""

_MATERIALS_READ = (
    *("unlit", "emissive_strength", "pbrSpecularGlossiness", "ior", "specular", "clearcoat"),
    "transmission",
)
_SWITCHES = {
    "KHR_materials_anisotropy": "anisotropyStrength",
    "KHR_materials_diffuse_transmission": "diffuseTransmissionFactor",
    "KHR_materials_dispersion": "dispersion",
    "KHR_materials_iridescence": "iridescenceFactor",
    "KHR_materials_sheen": "sheenColorFactor",
    "KHR_materials_volume": "thicknessFactor",
}
"""Effects that are left out, and what turns each on. Exporters write them even when off."""


def check_extensions(json: dict[str, Any], source: Source) -> None:
    """Refuse a file that needs an unknown extension, and warn of one that it merely uses."""
    required = json.get("extensionsRequired", ())
    for name in _unknown(required):
        if not name.startswith(("KHR_lights_", "EXT_lights_")):
            raise source.error(f"needs the extension {name[:80]}, which can't be read")
    for name in _unknown([*json.get("extensionsUsed", ()), *required]):
        _warn(name, source)


def check_material_extensions(extensions: dict[str, Any], source: Source) -> None:
    for name, values in extensions.items():
        level = values.get(_SWITCHES[name], 0) if name in _SWITCHES else 1
        is_on = any(level) if isinstance(level, list) else level
        kind = name.removeprefix("KHR_materials_")
        if is_on and kind != name and kind not in _MATERIALS_READ:
            _warn(name, source)


def _unknown(names: Iterable[str]) -> list[str]:
    return [name for name in names if not name.startswith(_READ + _REPORTED_WHERE_USED + _UNSEEN)]


def _warn(name: str, source: Source) -> None:
    source.warn(f"its extension {name[:80]} is left out, so it may look different elsewhere")
