"""glTF's materials and textures."""

import math
from collections.abc import Iterator
from typing import Any

import numpy as np

from ..core.arguments import Array
from ..world.material import Material
from ..world.texture import Texture, Wrap
from .bumps import scaled_normal_map
from .colors import srgb_of
from .gltf_document import Document, Json, extension
from .gltf_extensions import check_material_extensions

_WRAPS: dict[Any, Wrap] = {33071: "clamp", 33648: "mirror"}
_NEAREST, _LINEAR = 9728, 9729
_NEAREST_IN_MIPMAPS = 9984, 9986
_ROUGHEST_CLEAR_GLASS = 0.1
_SPECULAR_GLOSSINESS = "KHR_materials_pbrSpecularGlossiness"


def read_material(document: Document, index: int | None) -> Material:
    """None stands for the default material, which is that of an empty description."""
    material = {} if index is None else document.item("materials", index)
    check_material_extensions(material.get("extensions", {}), document.source)
    maps: dict[str, Any] = {
        slot: _texture(document, info) for slot, info in _texture_infos(material).items()
    }
    pbr, older = material.get("pbrMetallicRoughness", {}), extension(material, _SPECULAR_GLOSSINESS)
    color = pbr.get("baseColorFactor") if older is None else older.get("diffuseFactor")
    common: dict[str, Any] = {
        "color": srgb_of(color or (1, 1, 1, 1)),
        "name": str(material.get("name", "")),
        "alpha_mode": material.get("alphaMode", "OPAQUE").lower(),
        "alpha_cutoff": max(material.get("alphaCutoff", 0.5), 0),
        "is_double_sided": material.get("doubleSided", False),
    }
    if _is_unlit(material):
        return Material(is_unlit=True, **common, **maps)

    terms = _layers(material) | (
        _metallic_roughness(material) if older is None else _specular_glossiness(older)
    )
    if older is not None and (glossy := maps.get("specular_tint_map")):
        pixels = document.source.converted(
            _roughness_from_alpha, glossy.image, 1 - terms["roughness"]
        )
        maps["metallic_roughness_map"], terms["roughness"] = glossy.with_image(pixels), 1
    if varnish := maps.get("clearcoat_normal_map"):  # `Material` has no scale for this map
        scale = _effect(material, "clearcoat")["clearcoatNormalTexture"].get("scale", 1)
        if scale != 1:
            pixels = document.source.converted(scaled_normal_map, varnish.image, scale)
            maps["clearcoat_normal_map"] = varnish.with_image(pixels)
    if terms["transmission"] and _roughest(terms, maps) > _ROUGHEST_CLEAR_GLASS:
        document.source.warn("its rough glass (KHR_materials_transmission) is drawn with no blur")
    # The factor scales the map, so with the map missing it would make the whole surface glow.
    if maps.get("emission_map", True) is None:
        terms["emission"] = 0
    return Material(**common, **terms, **maps)


def _roughest(terms: dict[str, Any], maps: dict[str, Any]) -> float:
    texture = maps.get("metallic_roughness_map")
    return float(terms["roughness"] * (texture.image[..., 1].max() / 255 if texture else 1))


def images_of(document: Document, index: int | None) -> Iterator[int]:
    """Those that `read_material` uses."""
    for info in _texture_infos({} if index is None else document.item("materials", index)).values():
        if (image := _image_of(document.item("textures", info["index"]))) is not None:
            yield image


def _is_unlit(material: Json) -> bool:
    return extension(material, "KHR_materials_unlit") is not None


def _effect(material: Json, name: str) -> Json:
    return extension(material, f"KHR_materials_{name}") or {}


def _share(given: Json, name: str, default: float) -> float:
    return float(min(max(given.get(name, default), 0), 1))


def _texture_infos(material: Json) -> dict[str, Json]:
    """By the names of `Material`'s maps."""
    pbr, older = material.get("pbrMetallicRoughness", {}), extension(material, _SPECULAR_GLOSSINESS)
    specular, clearcoat = _effect(material, "specular"), _effect(material, "clearcoat")
    infos = {
        "normal_map": material.get("normalTexture"),
        "occlusion_map": material.get("occlusionTexture"),
        "emission_map": material.get("emissiveTexture"),
        "clearcoat_map": clearcoat.get("clearcoatTexture"),
        "clearcoat_roughness_map": clearcoat.get("clearcoatRoughnessTexture"),
        "clearcoat_normal_map": clearcoat.get("clearcoatNormalTexture"),
        "transmission_map": _effect(material, "transmission").get("transmissionTexture"),
    }
    if older is None:
        infos["texture"] = pbr.get("baseColorTexture")
        infos["metallic_roughness_map"] = pbr.get("metallicRoughnessTexture")
        infos["specular_weight_map"] = specular.get("specularTexture")
        infos["specular_tint_map"] = specular.get("specularColorTexture")
    else:
        infos["texture"] = older.get("diffuseTexture")
        infos["specular_tint_map"] = older.get("specularGlossinessTexture")
    slots = ["texture"] if _is_unlit(material) else infos
    return {slot: info for slot in slots if (info := infos[slot])}


def _metallic_roughness(material: Json) -> dict[str, Any]:
    pbr, specular = material.get("pbrMetallicRoughness", {}), _effect(material, "specular")
    return {
        "metallic": _share(pbr, "metallicFactor", 1),
        "roughness": _share(pbr, "roughnessFactor", 1),
        "ior": max(_effect(material, "ior").get("ior", 1.5), 0),
        "specular_weight": _share(specular, "specularFactor", 1),
        "specular_tint": np.maximum(specular.get("specularColorFactor", (1, 1, 1)), 0),
    }


def _specular_glossiness(older: Json) -> dict[str, Any]:
    """The same surface as a non-metal: with an index of 0, it reflects just its specular tint."""
    return {
        "metallic": 0,
        "roughness": 1 - _share(older, "glossinessFactor", 1),
        "ior": 0,
        "specular_tint": np.clip(older.get("specularFactor", (1, 1, 1)), 0, 1),
    }


def _roughness_from_alpha(pixels: Array, glossiness: float) -> Array:
    """(H, W) from an image whose alpha multiplies the glossiness."""
    return np.asarray(np.rint(255 - glossiness * np.arange(256)).astype(np.uint8)[pixels[..., 3]])


def _layers(material: Json) -> dict[str, Any]:
    """What both kinds of lit material have."""
    clearcoat = _effect(material, "clearcoat")
    strength = _effect(material, "emissive_strength").get("emissiveStrength", 1)
    return {
        "emission": np.maximum(np.multiply(material.get("emissiveFactor", (0, 0, 0)), strength), 0),
        "normal_scale": material.get("normalTexture", {}).get("scale", 1),
        "occlusion_strength": _share(material.get("occlusionTexture", {}), "strength", 1),
        "clearcoat": _share(clearcoat, "clearcoatFactor", 0),
        "clearcoat_roughness": _share(clearcoat, "clearcoatRoughnessFactor", 0),
        "transmission": _share(_effect(material, "transmission"), "transmissionFactor", 0),
    }


def _image_of(texture: Json) -> int | None:
    """The image in the most widely read of the formats on offer."""
    names = ("EXT_texture_webp", "EXT_texture_avif", "MSFT_texture_dds")
    offers = (texture, *(extension(texture, name) or {} for name in names))
    return next((offer["source"] for offer in offers if "source" in offer), None)


def _texture(document: Document, info: Json) -> Texture | None:
    texture = document.item("textures", info["index"])
    if (image := _image_of(texture)) is None:
        for name in texture.get("extensions", ()):
            kind = "KTX2" if name == "KHR_texture_basisu" else "encoded"
            document.source.warn(f"its {kind} textures ({name[:80]}) can't be read")
        return None
    if (pixels := document.images.get(image)) is None:
        return None
    sampler = document.item("samplers", texture["sampler"]) if "sampler" in texture else {}
    transform = extension(info, "KHR_texture_transform") or {}
    scale_u, scale_v = transform.get("scale", (1, 1))
    offset_u, offset_v = transform.get("offset", (0, 0))
    angle = transform.get("rotation", 0)
    # glTF's v runs down from the image's top, so its transform is about our (0, 1).
    offset = offset_u + scale_v * math.sin(angle), 1 - offset_v - scale_v * math.cos(angle)
    return document.source.texture(
        pixels,
        wrap=tuple(_WRAPS.get(sampler.get(axis), "repeat") for axis in ("wrapS", "wrapT")),
        scale=(scale_u, scale_v),
        offset=offset,
        rotation=math.degrees(angle),
        uv_set=transform.get("texCoord", info.get("texCoord", 0)),
        is_pixelated=sampler.get("magFilter") == _NEAREST,
        is_pixelated_afar=sampler.get("minFilter") in _NEAREST_IN_MIPMAPS,
        has_mipmaps=sampler.get("minFilter") not in (_NEAREST, _LINEAR),
    )
