"""The one place where image files become pixels: by Pillow, or by a decoder that is installed."""

import io
from collections.abc import Callable

import numpy as np

from ..core.arguments import Array
from ..core.limits import MAX_TEXTURE_SIDE

Decoder = Callable[[bytes], Array]

# Named, because Pillow would hand some other formats to an outside program.
_FORMATS = ("PNG", "JPEG", "BMP", "GIF", "PPM", "WEBP", "TIFF", "DDS", "PSD", "TGA")


class ImageTooLargeError(ValueError):
    """An image is past the limit for textures."""


def decode_image(data: bytes) -> Array:
    """(H, W, 4) uint8 with row 0 on top and straight alpha. `ValueError` if it can't be read."""
    pixels = _decoder(data)
    check_texture_size(pixels.shape[1], pixels.shape[0])
    return pixels


def use_decoder(decoder: Decoder | None) -> None:
    """Decode with `decoder` from now on, or with Pillow again if None.

    It raises `ValueError` for a damaged image. Any other exception passes out through `load`, which
    decodes images before it reads geometry: an asynchronous decoder can stop a load and retry it.
    """
    global _decoder
    _decoder = decoder or _decode_with_pillow


def check_texture_size(width: int, height: int) -> None:
    if max(width, height) > MAX_TEXTURE_SIDE:
        raise ImageTooLargeError(
            f"it is {width}x{height}, and the limit is {MAX_TEXTURE_SIDE:,} pixels a side"
        )


def _decode_with_pillow(data: bytes) -> Array:
    try:
        from PIL import Image, UnidentifiedImageError
    except ImportError:
        raise ValueError("Pillow is not installed") from None
    try:
        with Image.open(io.BytesIO(data), formats=_FORMATS) as image:
            check_texture_size(*image.size)
            if image.mode.startswith("I"):  # 16-bit grey, which `convert` would clip to white
                levels = (np.asarray(image) >> 8).astype(np.uint8)
                return np.asarray(Image.fromarray(levels).convert("RGBA"))
            return np.asarray(image.convert("RGBA"))
    except Image.DecompressionBombError as error:
        raise ImageTooLargeError(str(error)) from None
    except UnidentifiedImageError:
        raise ValueError("it is not an image of a known kind") from None
    except (OSError, SyntaxError, EOFError, NotImplementedError) as error:
        raise ValueError(f"it is damaged ({error})") from None


_decoder: Decoder = _decode_with_pillow
