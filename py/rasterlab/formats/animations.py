"""Pictures as an animation: GIF, WebP and APNG through Pillow, and MP4 through PyAV."""

import io
from collections.abc import Iterable, Iterator
from fractions import Fraction
from importlib.util import find_spec
from itertools import chain
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ..core import arguments
from ..core.arguments import Array
from .writers import Target, check_size, ending_of, over_white, write_to

ANIMATION_ENDINGS = {"gif": "gif", "webp": "webp", "png": "png", "apng": "png", "mp4": "mp4"}
"""Formats, by the ending of a file's name."""
MAX_ANIMATION_PIXELS = 1 << 27
"""In all frames together, since Pillow holds them at once. MP4 has no such limit."""

_MAX_FPS = {"gif": 50, "webp": 90, "png": 90, "mp4": 240}
"""Browsers show a frame of 10 ms or less for 100 ms, and GIF counts in steps of 10."""
_CLEAR = 255
"""The entry of a GIF's palette that is kept for transparent pixels."""
_BT601, _BT709, _SRGB = 6, 1, 13
"""ITU-T H.273's numbers for a video's colour matrix, primaries and curve."""


def save_animation(
    frames: Iterable[ArrayLike], target: Target, fps: float = 20, format: str | None = None
) -> None:
    """Write frames as a GIF, WebP or APNG that loops, or as an MP4.

    Args:
        frames: `Frame`s or (H, W, 3 or 4) uint8 arrays of one size. A generator will do.
        target: A path or a binary file.
        fps: Frames a second: up to 50 for GIF, 90 for WebP and APNG, and 240 for MP4.
        format: `"gif"`, `"webp"`, `"apng"` or `"mp4"`, which needs `rasterlab[video]`. By default
            it is the ending of the name, or GIF for an open file that has no ending.
    """
    ending = ending_of(target, format, "gif")
    arguments.one_of("format", ending, ANIMATION_ENDINGS)
    write_to(target, encode_animation(frames, ANIMATION_ENDINGS[ending], fps))


def check_animation(format: str, fps: float, width: int, height: int, count: int) -> None:
    """Refuse what the format can't hold, or what can't be written here."""
    check_size(format, width, height)
    if arguments.positive("fps", fps) < 0.1 or fps > _MAX_FPS[format]:
        raise ValueError(f"fps: {format} plays at 0.1 to {_MAX_FPS[format]}, got {fps:g}")
    if format == "mp4":
        if not find_spec("av"):
            raise ValueError("mp4 needs PyAV: pip install 'rasterlab[video]'")
    elif not find_spec("PIL"):
        raise ValueError(f"an animated {format} needs Pillow")
    elif count * width * height > MAX_ANIMATION_PIXELS:
        limit = f"{MAX_ANIMATION_PIXELS:,} pixels"
        raise ValueError(f"{format} holds at most {limit}; write mp4 or numbered frames instead")


def encode_animation(frames: Iterable[ArrayLike], format: str, fps: float) -> bytes:
    pictures = _checked(frames, format, fps)
    first = next(pictures, None)
    if first is None:
        raise ValueError("frames: wanted at least one, got none")
    if format == "mp4":
        return _video(chain([first], pictures), first.shape, fps)
    return _looping([first, *pictures], format, fps)


def _checked(frames: Iterable[ArrayLike], format: str, fps: float) -> Iterator[Array]:
    """Each as an (H, W, 4) copy, since a generator may draw every frame into one array."""
    size = None
    for count, frame in enumerate(frames, 1):
        given = arguments.numbers("frames", frame, ("H", "W", 4), ("H", "W", 3))
        if given.dtype != np.uint8:
            raise TypeError(f"frames: wanted uint8, got {given.dtype}")
        height, width, channels = given.shape
        size = size or f"{width}x{height}"
        if size != f"{width}x{height}":
            raise ValueError(f"frames: wanted all of one size, got {size} then {width}x{height}")
        check_animation(format, fps, width, height, count)
        rgba = np.full((height, width, 4), 255, np.uint8)
        rgba[..., :channels] = given
        yield rgba


def _looping(frames: list[Array], format: str, fps: float) -> bytes:
    from PIL import Image

    # Rounding each frame's start, not its length, keeps the rate right over the whole animation.
    tick = 10 if format == "gif" else 1  # milliseconds
    starts = np.floor(np.arange(len(frames) + 1) * 1000 / fps / tick + 0.5).astype(int) * tick
    durations = np.diff(starts).tolist()
    settings: dict[str, Any] = {"duration": durations if frames[1:] else durations[0], "loop": 0}
    if format == "gif":
        if any(frame[..., 3].min() < 255 for frame in frames):
            frames = [_clear_or_opaque(frame) for frame in frames]
            settings |= {"transparency": _CLEAR, "disposal": 2, "optimize": False}
        first, *rest = _in_one_palette(frames)
    else:
        first, *rest = map(Image.fromarray, frames)
        settings |= {"quality": 90} if format == "webp" else {}
    file = io.BytesIO()
    first.save(file, format, save_all=True, append_images=rest, **settings)
    return file.getvalue()


def _clear_or_opaque(rgba: Array) -> Array:
    """GIF has no partial alpha, so see-through surfaces are shown as they look over white.

    A pixel of the outline is partial because it is partly covered. It becomes clear, or else as
    dense as the surface beside it, which leaves no white fringe.
    """
    alpha = rgba[..., 3]
    height, width = alpha.shape
    padded = np.pad(alpha, 1, "edge")
    around = np.stack([padded[y : y + height, x : x + width] for y in range(3) for x in range(3)])
    densest, is_outline = around.max(axis=0), around.min(axis=0) == 0
    alpha = np.where(is_outline, densest * (alpha > densest // 2), alpha)
    colors = over_white(np.dstack([rgba[..., :3], alpha]))
    return np.dstack([colors, np.uint8(255) * (alpha > 0)])


def _in_one_palette(frames: list[Array]) -> Iterator[Any]:
    """Frames as Pillow images that share their 255 colours, so that none flickers."""
    from PIL import Image

    height, width, _ = frames[0].shape
    strip = Image.fromarray(np.concatenate([frame[..., :3] for frame in frames])).quantize(_CLEAR)
    strip.putpalette([*(strip.getpalette() or ()), *bytes(768)][:768])  # so that it has _CLEAR
    for row, frame in enumerate(frames):
        image = strip.crop((0, row * height, width, (row + 1) * height))
        image.paste(_CLEAR, mask=Image.fromarray(frame[..., 3] == 0))
        yield image


def _video(frames: Iterable[Array], shape: tuple[int, ...], fps: float) -> bytes:
    """H.264 in 4:2:0, which every player shows. That needs even sides, so an odd one grows."""
    import av

    height, width, _ = shape
    padding = (0, height % 2), (0, width % 2), (0, 0)
    file = io.BytesIO()
    with av.open(file, "w", format="mp4") as container:
        rate = Fraction(float(fps)).limit_denominator(1001)
        stream = container.add_stream("libx264", rate, {"crf": "18", "preset": "fast"})
        assert isinstance(stream, av.VideoStream)
        codec = stream.codec_context
        codec.width, codec.height = width + width % 2, height + height % 2
        codec.pix_fmt = "yuv420p"
        # Untagged, players would guess the colours from the size.
        codec.colorspace, codec.color_primaries, codec.color_trc = _BT601, _BT709, _SRGB
        for rgba in frames:
            rgb = np.pad(over_white(rgba), padding, "edge")
            container.mux(stream.encode(av.VideoFrame.from_ndarray(rgb, "rgb24")))
        container.mux(stream.encode())
    return file.getvalue()
