"""The one place where image files become pixels: by Pillow, or by a decoder that is installed."""

import io
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import numpy as np

from ..core.arguments import Array
from ..core.limits import MAX_TEXTURE_SIDE
from ..world.texture import Texture
from .colors import white_level

Decoder = Callable[[bytes], Array]

# Named, because Pillow would hand some other formats to an outside program.
_FORMATS = ("PNG", "JPEG", "BMP", "GIF", "PPM", "WEBP", "TIFF", "DDS", "PSD", "AVIF", "TGA")
_JPEG_FRAME_MARKERS = (0xC0, 0xC1, 0xC2)
_BAND_PIXELS = 1 << 20


class ImageTooLargeError(ValueError):
    """An image is past the limit for textures."""


def decode_image(data: bytes) -> Array:
    """(H, W, 4) uint8 with row 0 on top and straight alpha. `ValueError` if it can't be read."""
    pixels = _decoder(data)
    check_texture_size(pixels.shape[1], pixels.shape[0])
    return pixels


def decode_photo(data: bytes) -> Array:
    """Like `decode_image`, but turned upright as its EXIF says, as viewers and OpenCV show it."""
    with _opened(data) as image:
        from PIL import ImageOps

        return Texture(ImageOps.exif_transpose(image)).image


def count_pixels(stored: bytes | Path) -> int:
    """From an image's header, without decoding it. 0 if that can't be read."""
    with suppress(ValueError, OSError):
        if _decoder is not _decode_with_pillow:  # a browser tells a size only once it has decoded
            return _count_png_or_jpeg(stored if isinstance(stored, bytes) else stored.read_bytes())
        with _opened(stored) as image:
            return int(image.width * image.height)
    return 0


def _count_png_or_jpeg(data: bytes) -> int:
    def number(start: int, size: int) -> int:
        return int.from_bytes(data[start : start + size])

    if data.startswith(b"\x89PNG"):
        return number(16, 4) * number(20, 4)
    place = 2 if data.startswith(b"\xff\xd8") else len(data)
    while number(place, 1) == 0xFF:  # each segment has a marker and then its length
        if number(place + 1, 1) in _JPEG_FRAME_MARKERS:
            return number(place + 5, 2) * number(place + 7, 2)
        place += 2 + number(place + 2, 2)
    return 0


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
    with _opened(data) as image:
        pixels = np.empty((image.height, image.width, 4), np.uint8)
        if not _decoded_into(pixels, image):
            _convert_into(pixels, image)
    pixels.flags.writeable = False
    return pixels


def _decoded_into(pixels: Array, image: Any) -> bool:
    """Have Pillow decode a plain colour image straight into `pixels`, which halves the memory."""
    from PIL import Image

    is_plain = image.mode in ("RGB", "RGBA") and "transparency" not in image.info
    if not (is_plain and image.format in ("PNG", "JPEG", "WEBP")):
        return False
    # Pillow keeps RGB in four bytes too. It is free to replace this storage with its own.
    image.im = storage = Image.frombuffer("RGBA", image.size, pixels, "raw", "RGBA", 0, 1).im
    image.load()
    if image.mode == "RGB":
        pixels[..., 3] = 255
    return image.im is storage


def _convert_into(pixels: Array, image: Any) -> None:
    """In bands, since converting it whole would make two more copies."""
    white, rows = _white_of_wide(image), _BAND_PIXELS // image.width
    for top in range(0, image.height, rows):
        band = image.crop((0, top, image.width, min(top + rows, image.height)))
        levels = (np.asarray(band) / white).clip(0, 1) if white else band
        pixels[top : top + rows] = Texture(levels).image


def _white_of_wide(image: Any) -> int | None:
    """What white is in an image of 16-bit or float greys. None for any other."""
    if image.mode != "F":
        return 65535 if image.mode.startswith("I") else None
    sample = image.resize((min(image.width, 256), min(image.height, 256)), resample=0)
    return white_level(np.nan_to_num(np.asarray(sample)).reshape(-1, 1))


@contextmanager
def _opened(stored: bytes | Path) -> Iterator[Any]:
    """A Pillow image. Whatever goes wrong with it becomes a `ValueError`."""
    try:
        from PIL import Image, UnidentifiedImageError
    except ImportError:
        raise ValueError("Pillow is not installed") from None
    try:
        file = io.BytesIO(stored) if isinstance(stored, bytes) else stored
        with Image.open(file, formats=_FORMATS) as image:
            check_texture_size(*image.size)
            yield image
    except Image.DecompressionBombError as error:
        raise ImageTooLargeError(str(error)) from None
    except UnidentifiedImageError:
        raise ValueError("it is not an image of a known kind") from None
    except (OSError, SyntaxError, EOFError, NotImplementedError) as error:
        raise ValueError(f"it is damaged ({error})") from None


_decoder: Decoder = _decode_with_pillow
