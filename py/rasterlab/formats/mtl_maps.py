"""The image maps of an MTL material: colour, opacity and bumps."""

import re
from dataclasses import dataclass
from pathlib import Path

from ..core.arguments import Array
from ..world.texture import Texture, Wrap
from .bumps import as_normal_map
from .source import Source
from .wavefront import readings, without_comment

_NUMBER = r"[-+]?(?:\d+(?:[.,]\d*)?|[.,]\d+)(?:e[-+]?\d+)?,?"
_OPTION = re.compile(
    rf"-(?:(s|o|t|mm|bm|boost|texres)((?:\s+{_NUMBER}(?=\s+[^\s#])){{1,3}})"
    r"|(clamp|blendu|blendv|cc|imfchan|type|colorspace)\s+(\S+))\s+",
    re.IGNORECASE,
)
_BUMP_KEYWORDS = ("norm", "map_norm", "map_normal", "map_kn", "map_bump", "bump")


@dataclass(frozen=True)
class _Map:
    """A decoded image, and the options written before its name."""

    pixels: Array
    options: dict[str, str]

    def numbers(self, option: str, *defaults: float) -> list[float]:
        words = self.options.get(option, "").split()
        given = [float(word.rstrip(",").replace(",", ".")) for word in words[: len(defaults)]]
        return [min(max(number, -1e9), 1e9) for number in (*given, *defaults[len(given) :])]

    def texture(self, pixels: Array, source: Source) -> Texture:
        """`pixels`, placed as the options say."""
        is_clamped = self.options.get("clamp", "").lower() == "on"
        scale_u, scale_v = self.numbers("s", 1, 1)
        offset_u, offset_v = self.numbers("o", 0, 0)
        wrap: Wrap = "clamp" if is_clamped else "repeat"
        return source.texture(
            pixels, wrap=wrap, scale=(scale_u, scale_v), offset=(offset_u, offset_v)
        )


def read_maps(lines: dict[str, str], folder: Path, source: Source) -> dict[str, Texture]:
    """The maps among a material's lines, by their argument names in `Material`."""
    maps = {}
    if color := _read_map(lines.get("map_kd", ""), folder, source):
        maps["texture"] = color.texture(color.pixels, source)
    opacity = _read_map(lines.get("map_d", ""), folder, source)
    # Naming the colour map again means "use its alpha", which happens anyway.
    if opacity and not (color and opacity.pixels is color.pixels):
        channel = opacity.options.get("imfchan", "").lower()
        levels = source.converted(_opacity_levels, opacity.pixels, channel)
        maps["opacity_map"] = opacity.texture(levels, source)
    bump_line = next((lines[keyword] for keyword in _BUMP_KEYWORDS if keyword in lines), "")
    if bump := _read_map(bump_line, folder, source):
        normals = source.converted(as_normal_map, bump.pixels, *bump.numbers("bm", 1))
        maps["normal_map"] = bump.texture(normals, source)
    return maps


def _read_map(line: str, folder: Path, source: Source) -> _Map | None:
    options, start = {}, 0
    while match := _OPTION.match(line, start):
        options[(match[1] or match[3]).lower()] = match[2] or match[4]
        start = match.end()
    names = readings(line[start:])
    path = source.companions.find_any(names, folder)
    if path is None:
        if without_comment(line[start:]).strip("\"'."):
            source.warn_missing("texture", re.split(r"\s#", names[0])[0].strip("\"' "))
        return None
    pixels = source.image_file(path)
    return None if pixels is None else _Map(pixels, options)


def _opacity_levels(pixels: Array, channel: str) -> Array:
    """(H, W) the channel that `-imfchan` names; else alpha if the image uses it; else red."""
    default = 3 if pixels[..., 3].min() < 255 else 0
    return pixels[..., {"r": 0, "g": 1, "b": 2}.get(channel, default)]
