"""What a surface is made of: colours and images."""

from dataclasses import dataclass
from typing import Any, Literal

import numpy as np

from ..core import arguments
from ..core.arguments import RGB, Array, Color
from ..core.limits import MAX_TEXTURE_SIDE

Wrap = Literal["repeat", "clamp", "mirror"]
WRAPS: tuple[Wrap, ...] = ("repeat", "clamp", "mirror")
AlphaMode = Literal["opaque", "mask", "blend"]
ALPHA_MODES: tuple[AlphaMode, ...] = ("opaque", "mask", "blend")


@dataclass(frozen=True, eq=False, init=False, repr=False)
class Texture:
    """An image to wrap around a mesh. Texture coordinate (0, 0) is its bottom left corner.

    Args:
        image: A Pillow image, or an array (H, W) or (H, W, 1 to 4) in 0-1 or 0-255, row 0 on top.
        wrap: What lies outside 0-1: `"repeat"`, `"clamp"` or `"mirror"`, or a pair for u and v.
        scale, offset: The image is read at `uv * scale + offset`.
    """

    image: Array
    """(H, W, 4) uint8."""
    wrap: tuple[Wrap, Wrap]
    scale: tuple[float, float]
    offset: tuple[float, float]

    def __init__(
        self,
        image: Any,
        wrap: Wrap | tuple[Wrap, Wrap] = "repeat",
        scale: tuple[float, float] = (1, 1),
        offset: tuple[float, float] = (0, 0),
    ) -> None:
        wrap_u, wrap_v = (wrap, wrap) if isinstance(wrap, str) else wrap
        for mode in (wrap_u, wrap_v):
            arguments.one_of("wrap", mode, WRAPS)
        vars(self).update(
            image=_rgba_image(image),
            wrap=(wrap_u, wrap_v),
            scale=tuple(arguments.numbers("scale", scale, (2,), finite=True).tolist()),
            offset=tuple(arguments.numbers("offset", offset, (2,), finite=True).tolist()),
        )

    def __repr__(self) -> str:
        return f"<Texture {self.image.shape[1]}x{self.image.shape[0]}>"


def _rgba_image(image: Any) -> Array:
    if hasattr(image, "convert"):  # Pillow's own conversion clips 16-bit and float images
        is_wide = image.mode.startswith(("I;16", "F"))
        image = (
            np.asarray(image) / (1 if image.mode == "F" else 65535)
            if is_wide
            else image.convert("RGBA")
        )
    shapes = [("H", "W"), *(("H", "W", channels) for channels in (1, 2, 3, 4))]
    pixels = np.atleast_3d(arguments.numbers("image", image, *shapes))
    height, width, channels = pixels.shape
    if not (0 < width <= MAX_TEXTURE_SIDE and 0 < height <= MAX_TEXTURE_SIDE):
        raise ValueError(
            f"image: wanted 1 to {MAX_TEXTURE_SIDE} pixels a side, got {width}x{height}"
        )
    if pixels.dtype != np.uint8:
        pixels = np.rint(arguments.unit_colors(pixels) * 255).astype(np.uint8)
    if channels < 4:
        colors = pixels if channels == 3 else pixels[..., [0, 0, 0]]
        alpha = pixels[..., 1] if channels == 2 else np.full((height, width), 255, np.uint8)
        pixels = np.dstack([colors, alpha])
    return arguments.frozen(pixels, np.uint8)


@dataclass(frozen=True, eq=False, init=False)
class Material:
    """A Blinn-Phong surface.

    Args:
        color: Base colour in sRGB, as it appears unlit. Multiplies `texture` and vertex colours.
        specular: Strength of the highlight in linear light, one number or RGB.
        shininess: The Blinn-Phong exponent; larger is tighter.
        emission: Light given off, as linear RGB. May exceed 1.
        opacity: 0 to 1. Multiplies the alpha of `color`, `texture` and vertex colours.
        texture: Base colour and alpha. Each map is a `Texture` or what `Texture` accepts.
        opacity_map: Its red channel multiplies the opacity.
        normal_map: Tangent-space normals; red follows u and green follows v, as in OpenGL.
        alpha_mode: `"opaque"` ignores alpha, `"mask"` cuts out where it is under `alpha_cutoff`,
            and `"blend"` shows what is behind. By default it is chosen from the alpha values.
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
    ) -> None:
        arguments.one_of("alpha_mode", alpha_mode, (*ALPHA_MODES, None))
        *rgb, alpha = arguments.rgba("color", color)
        vars(self).update(
            color=tuple(rgb),
            specular=arguments.amounts("specular", specular),
            shininess=arguments.within("shininess", shininess, 0),
            emission=arguments.amounts("emission", emission),
            opacity=arguments.within("opacity", opacity, 0, 1) * alpha,
            texture=_texture(texture),
            opacity_map=_texture(opacity_map),
            normal_map=_texture(normal_map),
            alpha_mode=alpha_mode,
            alpha_cutoff=arguments.within("alpha_cutoff", alpha_cutoff, 0),
            name=name,
        )


def _texture(given: Any) -> Texture | None:
    return given if given is None or isinstance(given, Texture) else Texture(given)
