"""An image on a surface, and how it is read."""

import math
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np

from ..core import arguments
from ..core.arguments import Array
from ..core.limits import MAX_TEXTURE_SIDE

Wrap = Literal["repeat", "clamp", "mirror"]
WRAPS: tuple[Wrap, ...] = ("repeat", "clamp", "mirror")
Filter = Literal["nearest", "bilinear", "trilinear"]
FILTERS: tuple[Filter, ...] = ("nearest", "bilinear", "trilinear")


@dataclass(frozen=True, eq=False, init=False, repr=False)
class Texture:
    """An image to wrap around a mesh. Texture coordinate (0, 0) is its bottom left corner.

    Args:
        image: A Pillow image, or an array (H, W) or (H, W, 1 to 4) in 0-1 or 0-255, row 0 on top.
            Or another `Texture`, whose pixels are then shared.
        wrap: What lies outside 0-1: `"repeat"`, `"clamp"` or `"mirror"`, or a pair for u and v.
        scale, offset: The image is read at `uv * scale + offset`.
        rotation: Degrees counter-clockwise by which uv turns, between the scale and the offset.
        uv_set: 0 for the mesh's `uvs`, and from 1 for its `extra_uvs`.
        is_pixelated: Up close, texels show as sharp squares, whatever the `filter` of `render`.
        is_pixelated_afar: Further off, each mipmap level gives its nearest texel, and not a blend.
        has_mipmaps: If not, it is read at full size even from afar, so that the colours of a
            palette never bleed into each other, but fine detail aliases.
    """

    image: Array
    """(H, W, 4) uint8."""
    wrap: tuple[Wrap, Wrap]
    scale: tuple[float, float]
    offset: tuple[float, float]
    rotation: float
    uv_set: int
    is_pixelated: bool
    is_pixelated_afar: bool
    has_mipmaps: bool

    def __init__(
        self,
        image: Any,
        wrap: Wrap | tuple[Wrap, Wrap] = "repeat",
        scale: tuple[float, float] = (1, 1),
        offset: tuple[float, float] = (0, 0),
        *,
        rotation: float = 0,
        uv_set: int = 0,
        is_pixelated: bool = False,
        is_pixelated_afar: bool = False,
        has_mipmaps: bool = True,
    ) -> None:
        wrap_u, wrap_v = (wrap, wrap) if isinstance(wrap, str) else wrap
        for mode in (wrap_u, wrap_v):
            arguments.one_of("wrap", mode, WRAPS)
        vars(self).update(
            image=image.image if isinstance(image, Texture) else _rgba_image(image),
            wrap=(wrap_u, wrap_v),
            scale=tuple(arguments.numbers("scale", scale, (2,), finite=True).tolist()),
            offset=tuple(arguments.numbers("offset", offset, (2,), finite=True).tolist()),
            rotation=arguments.within("rotation", rotation),
            uv_set=arguments.whole("uv_set", uv_set, 0, 7),
            is_pixelated=bool(is_pixelated),
            is_pixelated_afar=bool(is_pixelated_afar),
            has_mipmaps=bool(has_mipmaps),
        )

    def with_image(self, image: Any) -> "Texture":
        """Other pixels, placed and read in the same way."""
        return Texture(**vars(self) | {"image": image})

    @property
    def uv_matrix(self) -> tuple[float, ...]:
        """Scale, rotation and offset as the two rows of an affine map, end to end."""
        cos, sin = math.cos(math.radians(self.rotation)), math.sin(math.radians(self.rotation))
        (scale_u, scale_v), (offset_u, offset_v) = self.scale, self.offset
        return cos * scale_u, -sin * scale_v, offset_u, sin * scale_u, cos * scale_v, offset_v

    def __repr__(self) -> str:
        return f"<Texture {self.image.shape[1]}x{self.image.shape[0]}>"


def _rgba_image(image: Any) -> Array:
    if hasattr(image, "convert"):  # Pillow's own conversion clips 16-bit and float images
        white = 1 if image.mode == "F" else 65535 if image.mode.startswith("I;16") else None
        image = np.asarray(image) / white if white else image.convert("RGBA")
    shapes = [("H", "W"), *(("H", "W", channels) for channels in (1, 2, 3, 4))]
    pixels = np.atleast_3d(arguments.numbers("image", image, *shapes))
    height, width, channels = pixels.shape
    if not (0 < width <= MAX_TEXTURE_SIDE and 0 < height <= MAX_TEXTURE_SIDE):
        raise ValueError(
            f"image: wanted 1 to {MAX_TEXTURE_SIDE} pixels a side, got {width}x{height}"
        )
    if pixels.dtype != np.uint8:
        pixels = np.rint(arguments.unit_colors(pixels) * 255).astype(np.uint8)
    if channels == 4 and _cannot_change(pixels):  # a copy may take hundreds of megabytes
        return pixels
    rgba = np.full((height, width, 4), 255, np.uint8)
    rgba[..., :3] = pixels[..., :3] if channels > 2 else pixels[..., :1]
    if channels in (2, 4):
        rgba[..., 3] = pixels[..., -1]
    rgba.flags.writeable = False
    return rgba


def _cannot_change(pixels: Array) -> bool:
    """Whether it is read-only, in C order, and no view of memory that could be written."""
    owner: Any = pixels
    while isinstance(owner, np.ndarray) and not owner.flags.writeable:
        owner = owner.base
    return pixels.flags.c_contiguous and (owner is None or isinstance(owner, bytes))
