"""What a surface is made of."""

import copy
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal

from ..core import arguments
from ..core.arguments import RGB, Color
from .texture import Texture

AlphaMode = Literal["opaque", "mask", "blend"]
ALPHA_MODES: tuple[AlphaMode, ...] = ("opaque", "mask", "blend")

MAPS = (
    "texture",
    "opacity_map",
    "normal_map",
    "emission_map",
    "occlusion_map",
    "metallic_roughness_map",
    "specular_weight_map",
    "specular_tint_map",
    "clearcoat_map",
    "clearcoat_roughness_map",
    "clearcoat_normal_map",
    "transmission_map",
)
"""The attributes of a material that hold a `Texture` or None."""


@dataclass(frozen=True, eq=False, init=False)
class Material:
    """A Blinn-Phong surface or, if `metallic` or `roughness` is given, a physically based one.

    Each map is a `Texture` or what `Texture` accepts, and multiplies the value of its name. The
    physically based model, and the channel that each of its maps uses, are glTF's.

    Args:
        color: Base colour in sRGB, as it appears unlit. Multiplies `texture` and vertex colours.
        specular: Blinn-Phong: strength of the highlight in linear light, one number or RGB.
        shininess: Blinn-Phong: the exponent; larger is tighter.
        emission: Light given off, as linear RGB. May exceed 1.
        opacity: 0 to 1. Multiplies the alpha of `color`, `texture` and vertex colours.
        texture: Base colour and alpha.
        opacity_map: Its red channel multiplies the opacity.
        normal_map: Tangent-space normals; red follows u and green follows v, as in OpenGL.
        alpha_mode: `"opaque"` ignores alpha, `"mask"` cuts out where it is under `alpha_cutoff`,
            and `"blend"` shows what is behind. By default it is chosen from the alpha values.
        is_double_sided: If not, its back is culled, unless `render` is given `cull=False`.
        is_unlit: It shows in its own colours, whatever the lights.
        normal_scale: Multiplies the sideways part of `normal_map`.
        emission_map: sRGB.
        occlusion_map, occlusion_strength: Red dims ambient light, by this share from 0 to 1.
        metallic: 0 for paint, plastic or stone, which is the default, to 1 for bare metal.
        roughness: 0 for a mirror to 1 for matte; 0.5 by default.
        metallic_roughness_map: Green is roughness, and blue is metallic.
        ior: The index of refraction, which sets how much a non-metal reflects. 0 reflects all.
        specular_weight, specular_tint: Scale that reflection, and tint it in linear RGB. Their
            maps use alpha, and sRGB.
        clearcoat, clearcoat_roughness: A layer of varnish, 0 to 1. Their maps use red, and green.
        transmission: The share of light that passes through, as in thin glass. Its map uses red.
    """

    color: RGB
    specular: RGB
    shininess: float
    emission: RGB
    opacity: float
    texture: Texture | None
    opacity_map: Texture | None
    normal_map: Texture | None
    alpha_mode: AlphaMode | None
    alpha_cutoff: float
    name: str
    is_double_sided: bool
    is_unlit: bool
    normal_scale: float
    emission_map: Texture | None
    occlusion_map: Texture | None
    occlusion_strength: float
    is_physical: bool
    metallic: float
    roughness: float
    metallic_roughness_map: Texture | None
    ior: float
    specular_weight: float
    specular_weight_map: Texture | None
    specular_tint: RGB
    specular_tint_map: Texture | None
    clearcoat: float
    clearcoat_map: Texture | None
    clearcoat_roughness: float
    clearcoat_roughness_map: Texture | None
    clearcoat_normal_map: Texture | None
    transmission: float
    transmission_map: Texture | None

    def __init__(
        self,
        color: Color = (1, 1, 1),
        *,
        specular: float | RGB = 0.12,
        shininess: float = 40,
        emission: float | RGB = 0,
        opacity: float = 1,
        texture: Any = None,
        opacity_map: Any = None,
        normal_map: Any = None,
        alpha_mode: AlphaMode | None = None,
        alpha_cutoff: float = 0.5,
        name: str = "",
        is_double_sided: bool = True,
        is_unlit: bool = False,
        normal_scale: float = 1,
        emission_map: Any = None,
        occlusion_map: Any = None,
        occlusion_strength: float = 1,
        metallic: float | None = None,
        roughness: float | None = None,
        metallic_roughness_map: Any = None,
        ior: float = 1.5,
        specular_weight: float = 1,
        specular_weight_map: Any = None,
        specular_tint: float | RGB = 1,
        specular_tint_map: Any = None,
        clearcoat: float = 0,
        clearcoat_map: Any = None,
        clearcoat_roughness: float = 0,
        clearcoat_roughness_map: Any = None,
        clearcoat_normal_map: Any = None,
        transmission: float = 0,
        transmission_map: Any = None,
    ) -> None:
        given = locals()
        arguments.one_of("alpha_mode", alpha_mode, (*ALPHA_MODES, None))
        *rgb, alpha = arguments.rgba("color", color)
        has_map = metallic_roughness_map is not None
        shares = {
            "metallic": float(has_map) if metallic is None else metallic,
            "roughness": (1 if has_map else 0.5) if roughness is None else roughness,
            "occlusion_strength": occlusion_strength,
            "specular_weight": specular_weight,
            "clearcoat": clearcoat,
            "clearcoat_roughness": clearcoat_roughness,
            "transmission": transmission,
        }
        vars(self).update(
            {slot: _texture(given[slot]) for slot in MAPS}
            | {share: arguments.within(share, value, 0, 1) for share, value in shares.items()},
            color=tuple(rgb),
            specular=arguments.amounts("specular", specular),
            shininess=arguments.within("shininess", shininess, 0),
            emission=arguments.amounts("emission", emission),
            opacity=arguments.within("opacity", opacity, 0, 1) * alpha,
            alpha_mode=alpha_mode,
            alpha_cutoff=arguments.within("alpha_cutoff", alpha_cutoff, 0),
            name=name,
            is_double_sided=bool(is_double_sided),
            is_unlit=bool(is_unlit),
            normal_scale=arguments.within("normal_scale", normal_scale),
            is_physical=(metallic, roughness) != (None, None)
            or bool(has_map or clearcoat or transmission),
            ior=arguments.within("ior", ior, 0),
            specular_tint=arguments.amounts("specular_tint", specular_tint),
        )

    @property
    def is_textured(self) -> bool:
        return self.texture is not None

    @cached_property
    def without_color(self) -> "Material":
        """This material in plain white, for a mesh that is painted over."""
        blank = copy.copy(self)
        mode = None if self.alpha_mode == "opaque" and self.opacity == 1 else self.alpha_mode
        vars(blank).update(color=(1.0, 1.0, 1.0), texture=None, alpha_mode=mode)
        return blank


def _texture(given: Any) -> Texture | None:
    return given if given is None or isinstance(given, Texture) else Texture(given)
