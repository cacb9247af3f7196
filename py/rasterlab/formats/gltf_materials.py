"""glTF's physically based materials, as the nearest Blinn-Phong ones."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from ..core.arguments import Array
from ..world.material import Material
from ..world.mesh import CLAY
from ..world.texture import Texture, Wrap
from .bumps import scaled_normal_map
from .gltf_document import Document, Json
from .pbr import alpha_arguments, highlight, srgb_of

_WRAPS: dict[Any, Wrap] = {33071: "clamp", 33648: "mirror"}


@dataclass(frozen=True)
class UvSet:
    """Which texture coordinates a map reads, and their KHR_texture_transform."""

    number: int = 0
    offset: tuple[float, ...] = (0, 0)
    scale: tuple[float, ...] = (1, 1)
    rotation: float = 0

    @staticmethod
    def of(info: Json) -> "UvSet":
        transform = info.get("extensions", {}).get("KHR_texture_transform", {})
        return UvSet(
            transform.get("texCoord", info.get("texCoord", 0)),
            tuple(transform.get("offset", (0, 0))),
            tuple(transform.get("scale", (1, 1))),
            transform.get("rotation", 0),
        )

    def placed(self, uvs: Array) -> Array:
        """(V, 2) transformed, with v from the image's bottom; glTF counts it from the top."""
        u, v = (uvs * self.scale).T
        cos, sin = np.cos(self.rotation), np.sin(self.rotation)
        u, v = cos * u + sin * v + self.offset[0], cos * v - sin * u + self.offset[1]
        return np.stack([u, 1 - v], axis=1)


def read_material(
    document: Document, index: int | None, attributes: tuple[str, ...]
) -> tuple[Material, UvSet]:
    """A material as it applies to a primitive that has these attributes."""
    if index is None:
        return Material() if "COLOR_0" in attributes else CLAY, UvSet()
    material = document.item("materials", index)
    extensions = material.get("extensions", {})
    pbr = material.get("pbrMetallicRoughness", {})
    factor, color_info = pbr.get("baseColorFactor", (1, 1, 1, 1)), pbr.get("baseColorTexture")
    roughness = None if "metallicRoughnessTexture" in pbr else pbr.get("roughnessFactor", 1)
    if (older := extensions.get("KHR_materials_pbrSpecularGlossiness")) is not None:
        factor, color_info = older.get("diffuseFactor", (1, 1, 1, 1)), older.get("diffuseTexture")
        roughness = None

    normal_info = material.get("normalTexture")
    uv_set = UvSet.of(color_info or normal_info or {})
    maps: dict[str, Any] = {}
    if f"TEXCOORD_{uv_set.number}" in attributes:
        if color_info:
            maps["texture"] = _texture(document, color_info, None)
        if normal_info and UvSet.of(normal_info) == uv_set:
            maps["normal_map"] = _texture(document, normal_info, normal_info.get("scale", 1))
        elif normal_info:
            document.source.warn("a normal map with texture coordinates of its own was left out")

    # The factor scales the emissive texture, so alone it would make the whole surface glow.
    glow = (0, 0, 0) if "emissiveTexture" in material else material.get("emissiveFactor", (0, 0, 0))
    strength = extensions.get("KHR_materials_emissive_strength", {}).get("emissiveStrength", 1)
    red, green, blue = (max(level * strength, 0) for level in glow)
    return Material(
        srgb_of(factor),
        emission=(red, green, blue),
        name=str(material.get("name", "")),
        **highlight(roughness),
        **alpha_arguments(material.get("alphaMode"), material.get("alphaCutoff")),
        **maps,
    ), uv_set


def _texture(document: Document, info: Json, normal_scale: float | None) -> Texture | None:
    texture = document.item("textures", info["index"])
    extensions = texture.get("extensions", {})
    if "source" not in texture and "KHR_texture_basisu" in extensions:
        document.source.warn("its KTX2 (Basis Universal) textures can't be read")
        return None
    image = next((t["source"] for t in (texture, *extensions.values()) if "source" in t), None)
    if image is None or (pixels := document.image(image)) is None:
        return None
    if normal_scale is not None:
        pixels = document.source.converted(scaled_normal_map, pixels, normal_scale)
    sampler = document.item("samplers", texture["sampler"]) if "sampler" in texture else {}
    wrap_u, wrap_v = (_WRAPS.get(sampler.get(axis), "repeat") for axis in ("wrapS", "wrapT"))
    return document.source.texture(pixels, (wrap_u, wrap_v))
